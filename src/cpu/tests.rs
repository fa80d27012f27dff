use fearless_simd::Level;

use super::CpuStepper;
use crate::world::stepper::{Pass, Stepper};
use crate::world::tile::{self, Tile};
use crate::world::tile_map::TileMap;
use crate::{Bitmap, Edges, Fill, Rule, Size, Topology};

fn run(rule: &Rule, vectors: Level) -> Vec<Tile> {
    let size = Size::new(250, 270).unwrap();
    let map = TileMap::new(Topology::Grid(size, Edges::Wrap));
    let soup =
        Bitmap::soup(size.centred(), Fill::Density(0.4), 5).unwrap().with_planes(tile::planes_for(rule.states()));
    let mut stepper = CpuStepper::with_vectors(rule, vectors);
    stepper.reserve(map.slot_count()).unwrap();
    stepper.write(&map, soup.tiles.into_iter().map(|(position, tile)| (map.slot(position), tile)).collect()).unwrap();
    stepper.run(&map, Pass { generations: 8, odd: false }, 12).unwrap();
    stepper.read(&map.slots().collect::<Vec<_>>()).unwrap()
}

/// The other tests run only the widest vectors that this machine has.
#[test]
fn the_narrowest_vectors_agree_with_the_widest() {
    for rule in ["B3/S23", "B36/S23", "B2-a/S12", "345/2/4"] {
        let rule = rule.parse().unwrap();
        let widest = run(&rule, Level::new());
        assert!(widest.iter().any(|tile| !tile::is_empty(tile)), "{rule} died out");
        assert!(run(&rule, Level::baseline()) == widest, "{rule}");
    }
}
