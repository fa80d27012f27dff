//! All the logic of a rule of range 1, and one generation of it on the CPU. Tiles and HashLife's leaves share this.

use fearless_simd::prelude::*;

use super::circuit::Circuit;
use super::diagram::Diagram;
use super::lookup::{Lookup, Room};
use super::sequel::{self, Ageing, Sequel};
use super::{Around, Bits, MIDDLE, Row, Wide, choose, counting, each_word, in_column, never};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Program {
    /// A circuit for even generations and one for odd, and then the other states.
    Circuits([Circuit; 2], Sequel),
    Diagram(&'static Diagram),
    Lookup(&'static Lookup),
}

/// Three consecutive rows of cells, and a place for the next generation of the middle one.
/// Storing a bitplane may overwrite that bitplane's rows.
pub trait Sheet<B> {
    fn load(&self, row: usize, bitplane: usize) -> Row<B>;
    fn store(&mut self, bitplane: usize, cells: Row<B>);
}

/// A sheet's cells a row at a time.
pub struct Rows<'a, T>(pub &'a T);
/// The same for one of the words.
struct Word<'a, T>(&'a T, usize);
/// The live cells of three rows.
struct Alive<B>([Row<B>; 3]);

impl<B: Bits, T: Sheet<B>> Around<Wide<B>> for Rows<'_, T> {
    #[inline(always)]
    fn get(&self, place: usize, bitplane: usize) -> Wide<B> {
        Wide(in_column(self.0.load(place / 3, bitplane), place % 3))
    }
}

impl<B: Bits, T: Sheet<B>> Around<B> for Word<'_, T> {
    #[inline(always)]
    fn get(&self, place: usize, bitplane: usize) -> B {
        Rows(self.0).get(place, bitplane).0[self.1]
    }
}

impl<B: Bits> Around<Wide<B>> for Alive<B> {
    #[inline(always)]
    fn get(&self, place: usize, _: usize) -> Wide<B> {
        Wide(in_column(self.0[place / 3], place % 3))
    }
}

impl<B: Bits> Alive<B> {
    #[inline(always)]
    fn block(&self, word: usize) -> [B; 9] {
        let mut block = [self.0[0][0]; 9];
        for (place, cells) in block.iter_mut().enumerate() {
            *cells = self.get(place, 0).0[word];
        }
        block
    }
}

/// A thread's working memory for one program.
pub struct Workspace<B> {
    signals: Vec<Wide<B>>,
    room: Option<Box<Room>>,
}

impl Program {
    pub fn is_life(&self) -> bool {
        matches!(self, Self::Circuits([Circuit::Life, Circuit::Life], Sequel::None))
    }

    /// Whether a sheet needs one bitplane beyond the states, for the cells that changed in the last generation.
    /// It must be all set at first.
    pub fn tracks_changes(&self) -> bool {
        matches!(self, Self::Lookup(_))
    }

    /// Roughly, for each word.
    pub fn gates(&self) -> usize {
        match self {
            Self::Circuits([circuit, _], sequel) => circuit.gates() + sequel.gates(),
            Self::Diagram(diagram) => diagram.gates(),
            Self::Lookup(lookup) => 1000 * lookup.steps.len(),
        }
    }

    #[inline(always)]
    pub fn workspace<B: Bits>(&self, any: B) -> Workspace<B> {
        let signals_in = |circuit: &Circuit| if let Circuit::Diagram(diagram) = circuit { diagram.signals() } else { 0 };
        let length = match self {
            Self::Circuits([even, odd], _) => signals_in(even).max(signals_in(odd)),
            Self::Diagram(diagram) => diagram.signals(),
            Self::Lookup(lookup) => 9 * lookup.bitplanes,
        };
        let mut signals = vec![Wide([!never(any); 4]); length];
        if let Some(first) = signals.first_mut() {
            *first = !*first;
        }
        Workspace { signals, room: self.tracks_changes().then(Box::default) }
    }

    /// Stores the generation that follows an `odd` or even one.
    #[inline(always)]
    pub fn step<S: Simd, B: SimdInt<S, Element = u32> + Bits>(
        &self,
        simd: S,
        odd: bool,
        sheet: &mut impl Sheet<B>,
        workspace: &mut Workspace<B>,
    ) {
        match self {
            Self::Circuits(circuits, sequel) => {
                let alive = match *sequel {
                    // With the number of bitplanes known, the commonest case has no loops.
                    Sequel::Ageing { last: 2 | 3 } => alive_rows(Sequel::Ageing { last: 3 }, sheet),
                    sequel => alive_rows(sequel, sheet),
                };
                let by_rule = by_circuit(&circuits[usize::from(odd)], alive, &mut workspace.signals);
                finish(*sequel, by_rule, sheet);
            }
            Self::Diagram(diagram) => {
                diagram.evaluate(&Rows(sheet), &mut workspace.signals);
                for (bitplane, &signal) in diagram.results.iter().enumerate() {
                    sheet.store(bitplane, workspace.signals[usize::from(signal)].0);
                }
            }
            Self::Lookup(lookup) => look_up(simd, lookup, sheet, workspace),
        }
    }
}

#[inline(always)]
fn alive_rows<B: Bits>(sequel: Sequel, sheet: &impl Sheet<B>) -> Alive<B> {
    let cells = &Rows(sheet);
    Alive([sequel.alive(cells, MIDDLE - 3).0, sequel.alive(cells, MIDDLE).0, sequel.alive(cells, MIDDLE + 3).0])
}

#[inline(always)]
fn by_circuit<B: Bits>(circuit: &Circuit, alive: Alive<B>, signals: &mut [Wide<B>]) -> Row<B> {
    match circuit {
        Circuit::Life => counting::life(alive.0),
        Circuit::Total(total) => total.next(alive.0),
        Circuit::Hexagonal(few) => each_word!(word => few.hexagonal(alive.block(word))),
        Circuit::VonNeumann(few) => each_word!(word => few.von_neumann(alive.block(word))),
        Circuit::Isotropic(isotropic) => each_word!(word => isotropic.next(alive.block(word))),
        Circuit::Diagram(diagram) => {
            diagram.evaluate(&alive, signals);
            signals[usize::from(diagram.results[0])].0
        }
    }
}

/// Stores the next states, given which cells would be alive `by_rule`.
#[inline(always)]
pub fn finish<B: Bits>(sequel: Sequel, by_rule: Row<B>, sheet: &mut impl Sheet<B>) {
    match sequel {
        Sequel::None => sheet.store(0, by_rule),
        Sequel::Ageing { last: 2 } => age(2, by_rule, sheet),
        Sequel::Ageing { last: 3 } => age(3, by_rule, sheet),
        Sequel::Ageing { last } => age(last, by_rule, sheet),
        Sequel::History(neighbourhood) => {
            let masks = sequel::masks(neighbourhood, by_rule[0]);
            store_words(each_word!(word => sequel::history(&Word(sheet, word), masks, by_rule[word])), sheet);
        }
        Sequel::Super(neighbourhood) => {
            let (masks, mut words) = (sequel::masks(Some(neighbourhood), by_rule[0]), [[by_rule[0]; 5]; 4]);
            for (word, next) in words.iter_mut().enumerate() {
                *next = sequel::super_history(&Word(sheet, word), masks, by_rule[word]);
            }
            store_words(words, sheet);
        }
    }
}

#[inline(always)]
fn age<B: Bits>(last: u8, by_rule: Row<B>, sheet: &mut impl Sheet<B>) {
    let mut ageing = Ageing::new(&Rows(sheet), last, Wide(by_rule));
    for bitplane in 0..sequel::bits_in(last) {
        sheet.store(bitplane, ageing.next(Wide(sheet.load(1, bitplane))).0);
    }
}

#[inline(always)]
fn store_words<B: Bits, const BITS: usize>(words: [[B; BITS]; 4], sheet: &mut impl Sheet<B>) {
    for bitplane in 0..BITS {
        sheet.store(bitplane, each_word!(word => words[word][bitplane]));
    }
}

/// Only cells that have something around them, and saw a change there, are looked up.
#[inline(always)]
fn look_up<S: Simd, B: SimdInt<S, Element = u32> + Bits>(
    simd: S,
    lookup: &Lookup,
    sheet: &mut impl Sheet<B>,
    workspace: &mut Workspace<B>,
) {
    let (Workspace { signals: block, room: Some(room) }, bitplanes) = (workspace, lookup.bitplanes) else { return };
    let mut occupied = Wide([B::splat(simd, 0); 4]);
    let mut changed = occupied;
    for bitplane in 0..bitplanes {
        occupied = occupied | in_any_row(sheet, bitplane);
    }
    let wanted = widened(occupied) & widened(in_any_row(sheet, bitplanes));
    let is_wanted = each_word!(word => wanted.0[word].simd_ne(B::splat(simd, 0)).any_true());
    if is_wanted == [false; 4] {
        for bitplane in 0..bitplanes {
            sheet.store(bitplane, sheet.load(1, bitplane));
        }
        return sheet.store(bitplanes, changed.0);
    }
    for bitplane in 0..bitplanes {
        for row in 0..3 {
            let cells = sheet.load(row, bitplane);
            for column in 0..3 {
                block[(3 * row + column) * bitplanes + bitplane] = Wide(in_column(cells, column));
            }
        }
    }
    for word in (0..4).filter(|&word| is_wanted[word]) {
        let next = lookup.next(simd, block, word, wanted.0[word], room);
        for (own, next) in block[MIDDLE * bitplanes..][..bitplanes].iter_mut().zip(next) {
            let (before, after) = (own.0[word], choose(wanted.0[word], own.0[word], next));
            (own.0[word], changed.0[word]) = (after, changed.0[word] | before ^ after);
        }
    }
    for bitplane in 0..bitplanes {
        sheet.store(bitplane, block[MIDDLE * bitplanes + bitplane].0);
    }
    sheet.store(bitplanes, changed.0);
}

#[inline(always)]
fn in_any_row<B: Bits>(sheet: &impl Sheet<B>, bitplane: usize) -> Wide<B> {
    Wide(sheet.load(0, bitplane)) | Wide(sheet.load(1, bitplane)) | Wide(sheet.load(2, bitplane))
}

#[inline(always)]
fn widened<B: Bits>(cells: Wide<B>) -> Wide<B> {
    Wide(in_column(cells.0, 0)) | cells | Wide(in_column(cells.0, 2))
}
