use fearless_simd::Level;
use pollster::block_on;

use super::CpuStepper;
use crate::world::sample::{self, Values};
use crate::world::stepper::{Pass, Stepper};
use crate::world::summary::Summary;
use crate::world::tile::{self, Tile};
use crate::world::tile_map::{Slot, TileMap};
use crate::{Bitmap, Edges, Fill, Rule, Size, Topology};

/// The tiles, their summaries, and their samples at each level.
type Outcome = (Vec<Tile>, Vec<(Slot, Summary)>, Vec<Vec<u8>>);

/// Runs passes of every length.
fn run(rule: &Rule, edges: Edges, vectors: Level) -> Outcome {
    let size = Size::new(250, 270).unwrap();
    let map = TileMap::new(Topology::Grid(size, edges));
    let mut soup = Bitmap::soup(size.centred(), Fill::Density(0.4), 5).unwrap();
    soup.scatter_states(rule.states(), 5).unwrap();
    let mut stepper = CpuStepper::with_vectors(rule, vectors);
    stepper.resize(map.slot_count());
    block_on(stepper.write(&map, soup.tiles.into_iter().map(|(position, tile)| (map.slot(position), tile)).collect()))
        .unwrap();
    for (generations, count) in [(8, 12), (4, 2), (2, 2), (1, 1)] {
        let longest = Pass::longest(8, rule, None);
        stepper.wake_all(&map);
        block_on(stepper.run(&map, Pass::new(generations.min(longest), longest, rule, false), count.min(longest * 2)))
            .unwrap();
    }
    let slots: Vec<_> = map.slots().collect();
    let samples =
        (0..sample::Level::SUMMARIES.0).map(|level| match block_on(stepper.sample(sample::Level(level), &slots, 3)) {
            Ok(Values::Host(bytes)) => bytes,
            _ => panic!("the CPU's samples are in main memory"),
        });
    let samples = samples.collect();
    (block_on(stepper.read(&slots)).unwrap(), block_on(stepper.survey(&map, 0)).unwrap(), samples)
}

/// From the narrowest vectors that this processor has to the widest.
pub fn levels() -> Vec<Level> {
    let widest = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let between = [widest.as_sse4_2().map(Level::Sse4_2), widest.as_avx2().map(Level::Avx2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let between = [None];
    [Level::baseline()].into_iter().chain(between.into_iter().flatten()).chain([widest]).collect()
}

/// The other tests run only the widest vectors, and judge those by the reference.
#[test]
fn every_width_of_vector_agrees_with_the_widest() {
    let near = ["B3/S23", "B36/S23", "B03/S23", "B2-a/S12", "B2/S34H", "W30", "345/2/4", "2/13/200"];
    let with_states = ["LifeHistory", "LifeSuper", "WireWorld", "Langtons-Loops"];
    let squares =
        ["R3,C0,S1-20,B1-20", "R9,C3,S1-300,B60-80", "R70,C0,S0-19000,B7900-7990", "R130,C0,S0-68000,B27100-27300"];
    let others = ["R4,C0,S1-14,B1-14,NN", "R9,C0,S1-200,B1-200,NL", "R20,C0,S1-78000,B1-78000,NG"];
    for rule in [&near[..], &with_states, &squares, &others].concat() {
        for edges in [Edges::Wrap, Edges::Dead, Edges::TwistedSides] {
            let rule = rule.parse().unwrap();
            let widest = run(&rule, edges, Level::new());
            assert!(widest.0.iter().any(|tile| !tile::is_empty(tile)), "{rule} died out");
            for level in levels() {
                assert!(run(&rule, edges, level) == widest, "{rule} with {edges:?} at {level:?}");
            }
        }
    }
}
