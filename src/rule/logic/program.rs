//! All the logic of a rule of range 1, and one generation of it on the CPU. Tiles and HashLife's leaves share this.
//!
//! A generation is one or two sweeps down a sheet. Each kind of sweep is compiled as a function of its own,
//! because in one large function the compiler leaves the vectors in memory.

use fearless_simd::prelude::*;

use super::circuit::{Circuit, with_circuit};
use super::diagram::Diagram;
use super::lookup::{Lookup, Room};
use super::sequel::{self, Sequel};
use super::sheet::{Cells, CellsMut, Rows, Sheet};
use super::{Bits, MIDDLE, Wide, annotation, never};
use crate::rule::Neighbourhood;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Program {
    /// A circuit for even generations and one for odd, and then the other states.
    Circuits([Circuit; 2], Sequel),
    Diagram(&'static Diagram),
    Lookup(&'static Lookup),
}

/// A thread's working memory for one program.
pub struct Workspace<B> {
    pub signals: Vec<Wide<B>>,
    room: Option<Box<Room>>,
}

/// Runs `$body` for each vector's worth of the sheet's rows.
macro_rules! sweep {
    ($simd:expr, $sheet:ident => $body:expr) => {{
        let mut $sheet = $sheet.restarted();
        apart(
            $simd,
            #[inline(always)]
            move || {
                while $sheet.has_rows() {
                    $body;
                    $sheet.move_down();
                }
            },
        )
    }};
}

/// Compiles `work` with the vector features, as a function of its own.
#[inline(never)]
pub fn apart<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

impl Program {
    pub fn is_life(&self) -> bool {
        matches!(self, Self::Circuits([Circuit::Life, Circuit::Life], Sequel::None))
    }

    /// Whether a sheet needs a *spare* bitplane after those of the states. A sequel keeps the live cells there,
    /// and a lookup the cells that changed in the last generation.
    pub fn needs_spare(&self) -> bool {
        !matches!(self, Self::Circuits(_, Sequel::None) | Self::Diagram(_))
    }

    /// Roughly, for each word.
    pub fn gates(&self) -> usize {
        match self {
            Self::Circuits([circuit, _], sequel) => circuit.gates() + sequel.gates(),
            Self::Diagram(diagram) => diagram.gates(),
            Self::Lookup(Lookup { checklist: Some(_), .. }) => 100_000,
            Self::Lookup(lookup) => 1000 * lookup.steps.len(),
        }
    }

    #[inline(always)]
    pub fn workspace<B: Bits>(&self, any: B) -> Workspace<B> {
        let signals_in =
            |circuit: &Circuit| if let Circuit::Diagram(diagram) = circuit { diagram.signals() } else { 0 };
        let length = match self {
            Self::Circuits([even, odd], _) => signals_in(even).max(signals_in(odd)),
            Self::Diagram(diagram) => diagram.signals(),
            Self::Lookup(lookup) => 9 * lookup.bitplanes,
        };
        let mut signals = vec![Wide([!never(any); 4]); length];
        if let Some(first) = signals.first_mut() {
            *first = !*first;
        }
        Workspace { signals, room: matches!(self, Self::Lookup(_)).then(Box::default) }
    }

    /// Fills the spare bitplane of a sheet that has just been given its cells.
    #[inline(always)]
    pub fn prepare<S: Simd, B: SimdInt<S, Element = u32> + Bits>(&self, simd: S, sheet: &mut impl Sheet<B>) {
        match *self {
            Self::Circuits(_, sequel @ Sequel::Ageing { .. }) => sweep!(simd, sheet => {
                sheet.store(sequel.bitplanes(), sequel.alive(&Rows(&sheet), MIDDLE - 3).0)
            }),
            Self::Lookup(lookup) => sweep!(simd, sheet => sheet.store(lookup.bitplanes, [B::splat(simd, u32::MAX); 4])),
            _ => {}
        }
    }

    /// Replaces the sheet's cells by the generation that follows an `odd` or even one.
    #[inline(always)]
    pub fn step<S: Simd, B: SimdInt<S, Element = u32> + Bits>(
        &self,
        simd: S,
        odd: bool,
        sheet: &mut impl Sheet<B>,
        Workspace { signals, room }: &mut Workspace<B>,
    ) {
        let signals = &mut signals[..];
        match (self, room) {
            (Self::Circuits(circuits, sequel), _) => {
                let to = if *sequel == Sequel::None { 0 } else { sequel.bitplanes() };
                let from = if let Sequel::Ageing { .. } = sequel { to } else { 0 };
                by_circuit(simd, &circuits[usize::from(odd)], [from, to], sheet, signals);
                by_sequel(simd, *sequel, sheet);
            }
            (&Self::Diagram(diagram), _) => sweep!(simd, sheet => {
                diagram.evaluate(&Rows(&sheet), signals);
                for (bitplane, &signal) in diagram.results.iter().enumerate() {
                    sheet.store(bitplane, signals[usize::from(signal)].0);
                }
            }),
            (&Self::Lookup(lookup), Some(room)) => sweep!(simd, sheet => lookup.step(simd, &mut sheet, signals, room)),
            (Self::Lookup(_), None) => unreachable!("a lookup's workspace has room"),
        }
    }
}

/// Reads the live cells `from` one bitplane, and stores those that live next `to` another or the same.
#[inline(always)]
fn by_circuit<S: Simd, B: Bits>(
    simd: S,
    circuit: &Circuit,
    [from, to]: [usize; 2],
    sheet: &mut impl Sheet<B>,
    signals: &mut [Wide<B>],
) {
    macro_rules! judge {
        ($alive:ident => $next:expr) => {
            sweep!(simd, sheet => {
                let $alive = Loaded(sheet.rows(from));
                sheet.store(to, $next)
            })
        };
    }
    with_circuit!(circuit, signals, judge)
}

/// The circuit's verdicts are in the spare bitplane, and have moved up a row already.
#[inline(always)]
fn by_sequel<S: Simd, B: SimdInt<S, Element = u32> + Bits>(simd: S, sequel: Sequel, sheet: &mut impl Sheet<B>) {
    macro_rules! age {
        ($last:expr) => {
            sweep!(simd, sheet => {
                let spare = sequel::bits_in($last);
                let alive = sheet.age($last, sheet.load(0, spare));
                sheet.store(spare, alive)
            })
        };
    }
    match sequel {
        Sequel::None => {}
        // With the last state known, the commonest cases have no loops.
        Sequel::Ageing { last: 2 } => age!(2),
        Sequel::Ageing { last: 3 } => age!(3),
        Sequel::Ageing { last } => age!(last),
        Sequel::History(neighbourhood) => sweep!(simd, sheet => by_history(simd, neighbourhood, 3, &mut sheet)),
        Sequel::Super(neighbourhood) => sweep!(simd, sheet => {
            let (cells, zero) = (&Rows(&sheet), [B::splat(simd, 0); 4]);
            let [above, middle] = [annotation::beyond_history(cells, 1), annotation::beyond_history(cells, MIDDLE)];
            if is_any(simd, above | middle | annotation::beyond_history(cells, 7)) {
                let next = annotation::super_history(cells, neighbourhood, Wide(sheet.load(0, 5)));
                for (bitplane, cells) in next.iter().enumerate() {
                    sheet.store(bitplane, cells.0);
                }
            } else {
                by_history(simd, Some(neighbourhood), 5, &mut sheet);
                sheet.store(3, zero);
                sheet.store(4, zero);
            }
        }),
    }
}

#[inline(always)]
fn by_history<S: Simd, B: SimdInt<S, Element = u32> + Bits>(
    simd: S,
    neighbourhood: Option<Neighbourhood>,
    spare: usize,
    sheet: &mut impl CellsMut<B>,
) {
    let ([a, b, c], mut beside_walls) = (sheet.rows(2), Wide([B::splat(simd, 0); 4]));
    // Most of a pattern has no state above 3, and so no walls.
    if is_any(simd, Wide(a) | Wide(b) | Wide(c)) {
        beside_walls = annotation::beside_walls(&Rows(sheet), annotation::masks(neighbourhood, beside_walls));
    }
    sheet.record_history(beside_walls.0, sheet.load(0, spare));
}

#[inline(always)]
fn is_any<S: Simd, B: SimdInt<S, Element = u32> + Bits>(simd: S, Wide([a, b, c, d]): Wide<B>) -> bool {
    (a | b | c | d).simd_ne(B::splat(simd, 0)).any_true()
}
