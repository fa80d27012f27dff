//! What a GPU says of one soup. `shaders/search/records.wgsl` describes the words.

use crate::Point;

/// The words before a record's lists.
pub const HEADING: usize = 6;
const WORDS_PER_SHIP: usize = 10;

#[derive(Clone, Copy)]
pub struct Record<'a>(pub &'a [u32]);

/// Places count from the soup's origin.
pub struct Parts<S, C, R> {
    pub generation: u64,
    /// The generations of the trail that the clusters were told apart by.
    pub span: u64,
    /// Those that were lifted out: the rows, their corner, and the generation.
    pub ships: S,
    /// The rows of each cluster at rest.
    pub clusters: C,
    /// The cells that are left for the CPU to run on: single rows, with their places.
    pub rest: R,
}

fn place(word: u32) -> Point {
    Point::new((word as i16).into(), (word as i32 >> 16).into())
}

impl<'a> Record<'a> {
    /// Takes the first record off `words`, with its soup's ticket.
    pub fn split_off(words: &mut &'a [u32]) -> Option<(u32, Self)> {
        let &[ticket, _, _, ships, clusters, rest] = words.first_chunk::<HEADING>()?;
        let length =
            [ships, clusters, rest].into_iter().try_fold(HEADING, |sum, words| sum.checked_add(words as usize))?;
        Some((ticket, Self(words.split_off(..length)?)))
    }

    /// In the order of their tickets.
    pub fn all_in(mut words: &'a [u32]) -> Vec<Self> {
        let mut records = Vec::from_iter(std::iter::from_fn(|| Self::split_off(&mut words)));
        records.sort_unstable_by_key(|&(ticket, _)| ticket);
        records.into_iter().map(|(_, record)| record).collect()
    }

    /// `None` if the GPU has given the soup up.
    #[expect(clippy::type_complexity)]
    pub fn parts(
        self,
    ) -> Option<
        Parts<
            impl Iterator<Item = (&'a [u32], Point, u64)>,
            impl Iterator<Item = &'a [u32]>,
            impl ExactSizeIterator<Item = (u32, Point)>,
        >,
    > {
        let (&[_, generation, span, ships, clusters, _], mut lists) = self.0.split_first_chunk::<HEADING>()?;
        let (ships, mut clusters) = (lists.split_off(..ships as usize)?, lists.split_off(..clusters as usize)?);
        (span > 0).then(|| Parts {
            generation: generation.into(),
            span: span.into(),
            ships: ships.chunks_exact(WORDS_PER_SHIP).map(|ship| (&ship[2..], place(ship[1]), ship[0].into())),
            clusters: std::iter::from_fn(move || {
                let height = *clusters.split_off_first()?;
                clusters.split_off(..height as usize)
            }),
            rest: lists.chunks_exact(2).map(|pair| (pair[1], place(pair[0]))),
        })
    }
}
