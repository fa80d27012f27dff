//! Gives each object that a thread meets a small number, and remembers the numbers in each small cluster.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::dish::Cluster;
use super::soup::cells_of;
use crate::Point;
use crate::census::Object;
use crate::census::catalogue::Catalogue;
use crate::census::law::Law;
use crate::census::piece::Piece;

/// A longer one is left to the general engine. That may get the soup anyway, and must then give the same answer.
const LONGEST_PERIOD: u64 = 256;
/// With more, it starts afresh.
const MOST_KNOWN_CLUSTERS: usize = 100_000;

/// A cluster that stays in its place.
struct Known {
    period: u64,
    numbers: Box<[u32]>,
}

pub struct Register {
    pub catalogue: Catalogue,
    /// By their numbers.
    pub objects: Vec<Arc<Object>>,
    numbers: FxHashMap<String, u32>,
    /// By their rows.
    clusters: FxHashMap<Box<[u32]>, Known>,
    /// The objects of the present soup.
    pub found: Vec<u32>,
}

impl Register {
    pub fn new(law: Law) -> Self {
        let (objects, numbers, clusters, found) = Default::default();
        Self { catalogue: Catalogue::new(law), objects, numbers, clusters, found }
    }

    pub fn note(&mut self, object: &Arc<Object>) {
        let number = self.numbers.get(&object.apgcode).copied().unwrap_or_else(|| {
            self.numbers.insert(object.apgcode.clone(), self.objects.len() as u32);
            self.objects.push(object.clone());
            self.objects.len() as u32 - 1
        });
        self.found.push(number);
    }

    pub fn note_parts(&mut self, piece: &Piece) {
        piece.parts().for_each(|(object, _)| self.note(object));
    }

    /// Fails unless the cluster recurs in its place within the `span` of its trail.
    pub fn note_cluster(&mut self, cluster: Cluster, span: u64) -> Option<()> {
        let rows = match cluster {
            Cluster::Large(cells) => return self.note_cells(cells, span).map(drop),
            Cluster::Small(rows) => rows,
        };
        if let Some(Known { period, numbers }) = self.clusters.get(rows) {
            self.found.extend_from_slice(numbers);
            return (*period <= span).then_some(());
        }
        let first = self.found.len();
        let period = self.note_cells(&Vec::from_iter(cells_of(rows, Point::default())), span)?;
        if self.clusters.len() >= MOST_KNOWN_CLUSTERS {
            self.clusters.clear();
        }
        self.clusters.insert(rows.into(), Known { period, numbers: self.found[first..].into() });
        Some(())
    }

    fn note_cells(&mut self, cells: &[Point], span: u64) -> Option<u64> {
        let piece = self.catalogue.find(cells, 0, span.min(LONGEST_PERIOD)).filter(|piece| !piece.cycle().moves())?;
        self.note_parts(&piece);
        Some(piece.cycle().period())
    }
}
