//! One thread's work in a search: from soups, or from what a GPU has made of them, to counts of objects.

use std::ops::Range;
use std::sync::Arc;

use super::dish::{CENTRE, Cluster, Dish};
use super::fleet::Fleet;
use super::record::Record;
use super::register::Register;
use super::soup::{CORNER, cells_of};
use super::{Find, Haul, Lifespan, Terms};
use crate::census::Object;
use crate::census::catalogue::Catalogue;
use crate::census::law::Law;
use crate::census::piece::Piece;
use crate::census::vigil::{Ending, Vigil};
use crate::{Backend, Options, Result};

/// Where a soup that has outgrown the dish is given up.
const LAST_GENERATION: u64 = 200_000;

/// What some consecutive soups hold.
pub struct Batch {
    /// It has no lifespans.
    pub haul: Haul,
    /// For each soup that settles, a generation by which it has.
    pub bounds: Vec<Lifespan>,
    /// If they are asked for, each soup's own objects.
    pub listings: Vec<Listing>,
    /// Ships that were new to this thread.
    pub ships: Vec<Piece>,
}

/// One soup's objects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    /// The soup's.
    pub index: u64,
    /// With their counts, in the order of their codes.
    pub objects: Vec<(Arc<Object>, u64)>,
}

pub struct Assayer {
    terms: Terms,
    dish: Dish,
    register: Register,
    pub fleet: Fleet,
    new_ships: Vec<Piece>,
    /// The soups so far that were too much for the dish, and those of them that exploded.
    pub soups_on_plane: u64,
    pub explosions: u64,
    /// The records so far that had to be thrown away.
    pub refuted_records: u64,
}

impl Assayer {
    pub fn new(terms: &Terms) -> Result<Self> {
        let law = Law::of(&terms.rule)?;
        let (dish, register) = (Dish::new(&law), Register::new(law));
        Ok(Self {
            terms: terms.clone(),
            dish,
            register,
            fleet: Fleet::default(),
            new_ships: Vec::new(),
            soups_on_plane: 0,
            explosions: 0,
            refuted_records: 0,
        })
    }

    /// Counts the `soups`, or as many as it gets to while it should `keep_going`. Either each has one of the `records`,
    /// or there are none.
    pub fn count(
        &mut self,
        soups: Range<u64>,
        records: &[Record],
        lists: bool,
        keep_going: impl Fn() -> bool,
    ) -> Result<Batch> {
        let mut batch =
            Batch { haul: Haul::new(self.terms.clone()), bounds: Vec::new(), listings: Vec::new(), ships: Vec::new() };
        // By each object's number.
        let mut tally: Vec<(u64, Vec<u64>)> = Vec::new();
        let mut end = soups.start;
        for index in soups.clone().take_while(|_| keep_going()) {
            let bound = self.assay(index, records.get((index - soups.start) as usize))?;
            batch.bounds.extend(bound.map(|generations| Lifespan { index, generations }));
            let Register { objects, found, .. } = &mut self.register;
            for &number in found.iter() {
                tally.resize(tally.len().max(number as usize + 1), Default::default());
                let (count, samples) = &mut tally[number as usize];
                *count += 1;
                samples.extend((samples.len() < Haul::SAMPLES && samples.last() != Some(&index)).then_some(index));
            }
            if lists {
                found.sort_by_key(|&number| &objects[number as usize].apgcode);
                let counted =
                    found.chunk_by(u32::eq).map(|same| (objects[same[0] as usize].clone(), same.len() as u64));
                batch.listings.push(Listing { index, objects: counted.collect() });
            }
            end = index + 1;
        }
        for (object, (count, samples)) in self.register.objects.iter().zip(tally).filter(|(_, (count, _))| *count > 0) {
            batch.haul.add(Find { object: Object::clone(object), count, samples });
        }
        batch.haul.cover(std::slice::from_ref(&(soups.start..end)))?;
        batch.ships = std::mem::take(&mut self.new_ships);
        Ok(batch)
    }

    /// Whether any of the `ships` was new to its fleet.
    pub fn learn(&mut self, ships: &[Piece]) -> bool {
        ships.iter().filter(|ship| self.fleet.learn(ship, &mut self.register.catalogue)).count() > 0
    }

    /// Finds one soup's objects, in the fastest way that works. Gives a generation by which it has settled, if it does.
    fn assay(&mut self, index: u64, record: Option<&Record>) -> Result<Option<u64>> {
        match record.and_then(|record| self.finish(record)).or_else(|| self.in_dish(index)) {
            Some(generation) => Ok(Some(generation)),
            None => self.on_plane(index),
        }
    }

    fn finish(&mut self, record: &Record) -> Option<u64> {
        self.register.found.clear();
        let mut record = record.parts()?;
        self.dish.field.reset(record.generation);
        for (rows, corner, generation) in record.ships {
            let cells = Vec::from_iter(cells_of(rows, corner + CENTRE));
            let ship = self.register.catalogue.find(&cells, generation, Fleet::LONGEST_PERIOD)?;
            if self.dish.field.ships.iter().any(|earlier| earlier.meets(&ship, generation)) {
                return None;
            }
            self.dish.field.ships.push(ship);
        }
        if !record.clusters.all(|rows| self.register.note_cluster(Cluster::Small(rows), record.span).is_some()) {
            self.refuted_records += 1;
            return None;
        }
        if record.rest.len() == 0 {
            self.dish.field.ships.iter().for_each(|ship| self.register.note_parts(ship));
            return Some(record.generation);
        }
        for (row, corner) in record.rest {
            self.dish.field.toggle(corner + CENTRE, &[row])?;
        }
        self.run_dish()
    }

    fn in_dish(&mut self, index: u64) -> Option<u64> {
        self.register.found.clear();
        self.dish.field.reset(0);
        self.dish.field.toggle(CENTRE + CORNER, &self.terms.rows(index))?;
        self.run_dish()
    }

    fn run_dish(&mut self) -> Option<u64> {
        let span = self.dish.settle(&self.fleet)?;
        self.dish.field.harvest(|cluster| self.register.note_cluster(cluster, span))?;
        self.dish.field.ships.iter().for_each(|ship| self.register.note_parts(ship));
        Some(self.dish.field.generation)
    }

    fn on_plane(&mut self, index: u64) -> Result<Option<u64>> {
        self.register.found.clear();
        let (mut vigil, ending) = watch(&self.terms, index, &mut self.register.catalogue)?;
        let (census, generation) = (vigil.census(&ending)?.unwrap_or_default(), vigil.world.generation());
        for entry in census.entries {
            let object = Arc::new(entry.object);
            entry.places.iter().for_each(|_| self.register.note(&object));
        }
        if census.other_cells > 0 {
            self.register.note(&Arc::new(Object::unknown()));
        }
        self.soups_on_plane += 1;
        self.explosions += u64::from(matches!(ending, Ending::Explodes));
        if let Ending::Settled(survey) = &ending {
            let is_new = |piece: &&Piece| self.fleet.learn(piece, &mut self.register.catalogue);
            self.new_ships.extend(survey.pieces.iter().filter(is_new).cloned());
        }
        Ok(matches!(ending, Ending::Dies | Ending::Settled(_) | Ending::Recurs(_)).then_some(generation))
    }
}

fn watch<'a>(terms: &Terms, index: u64, catalogue: &'a mut Catalogue) -> Result<(Vigil<'a>, Ending)> {
    let mut vigil = Vigil::new(terms.soup(index)?.into(), Options::for_watching(&Backend::Cpu), Some(catalogue))?;
    let ending = vigil.keep(LAST_GENERATION, &mut |_| true)?;
    Ok((vigil, ending))
}

/// To the generation.
pub fn lifespan(terms: &Terms, index: u64) -> Result<Option<Lifespan>> {
    let mut catalogue = Catalogue::new(Law::of(&terms.rule)?);
    let (vigil, ending) = watch(terms, index, &mut catalogue)?;
    Ok(vigil.onset(&ending)?.map(|(generations, _)| Lifespan { index, generations }))
}
