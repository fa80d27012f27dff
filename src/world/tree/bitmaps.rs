//! From tiles to a tree and back. On the lattice through the tree's centre, a tile is exactly 7 x 8 leaves.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::leaf::{self, SIDE};
use super::walk::Walk;
use super::{CENTRE, EMPTY, Forest, Node, Quarters, Root, Tallies};
use crate::world::tile::{self, HEIGHT, Tile, WIDTH};
use crate::world::{Bitmap, Point};
use crate::{Result, memory};

const COLUMNS: usize = WIDTH / SIDE;
const ROWS: usize = HEIGHT / SIDE;

impl Forest {
    /// Bitplanes beyond the forest's must be empty.
    pub fn add_bitmap(&mut self, bitmap: &Bitmap) -> Result<Root> {
        let bitmap = match bitmap.origin {
            CENTRE => Cow::Borrowed(bitmap),
            _ => Cow::Owned(bitmap.copy_aligned_to(CENTRE)?),
        };
        let mut tiles: Vec<(&Point, &Tile)> = bitmap.tiles.iter().collect();
        tiles.sort_unstable_by_key(|&(position, _)| position);
        // A line of tiles at a time becomes squares as high as they are, which keeps the lists short.
        let (mut squares, mut level) = (Vec::new(), HEIGHT.ilog2());
        for line in tiles.chunk_by(|a, b| a.0.y == b.0.y) {
            let mut nodes = Vec::new();
            for &(position, tile) in line {
                self.add_tile(*position, tile, &mut nodes)?;
            }
            squares.extend((leaf::LEVEL..level).try_fold(nodes, |nodes, _| self.joined(nodes))?);
        }
        while squares.iter().any(|(place, _)| !(-1..1).contains(&place.x) || !(-1..1).contains(&place.y)) {
            (squares, level) = (self.joined(squares)?, level + 1);
        }
        let mut quarters = [EMPTY; 4];
        squares.iter().for_each(|&(place, node)| quarters[(2 * place.y + place.x + 3) as usize] = node);
        self.tightened(Root { quarters, level })
    }

    fn add_tile(&mut self, position: Point, tile: &Tile, leaves: &mut Vec<(Point, Node)>) -> Result<()> {
        let (occupied, mut bitplanes) = (tile::occupied(tile), leaf::EMPTY);
        for row in 0..ROWS {
            let columns =
                occupied.0.iter().flat_map(|word| &word[row * SIDE..][..SIDE]).fold(0, |all, bits| all | bits);
            for column in (0..COLUMNS).filter(|&column| columns >> leaf::first_bit(column) & 15 != 0) {
                bitplanes.iter_mut().zip(&**tile).for_each(|(bitplane, from)| *bitplane = leaf::cut(from, column, row));
                let place =
                    Point::new(position.x * COLUMNS as i64 + column as i64, position.y * ROWS as i64 + row as i64);
                leaves.push((place, self.add_leaf(&bitplanes)?));
            }
        }
        Ok(())
    }

    /// The squares of the level above, each with its place in their lattice.
    fn joined(&mut self, squares: Vec<(Point, Node)>) -> Result<Vec<(Point, Node)>> {
        let mut parents: FxHashMap<Point, Quarters> = FxHashMap::default();
        parents.reserve(squares.len() / 2);
        for (Point { x, y }, node) in squares {
            parents.entry(Point::new(x >> 1, y >> 1)).or_default()[(2 * (y & 1) + (x & 1)) as usize] = node;
        }
        parents.into_iter().map(|(place, quarters)| Ok((place, self.add_branch(quarters)?))).collect()
    }

    /// Fails at once if the cells are too many for memory, or reach past [`Point::LIMIT`].
    pub fn to_bitmap(&self, root: Root) -> Result<Bitmap> {
        let mut bitmap = Bitmap { origin: CENTRE, bitplanes: self.bitplanes, tiles: FxHashMap::default() };
        let Some(bounds) = self.bounds(root) else { return Ok(bitmap) };
        // A few nodes can stand for more cells than any memory holds. This count is rough, and the next is exact.
        memory::check(tile::bytes(Tallies::default().tiles(self, root), self.bitplanes))?;
        let area = bounds.near()?.moved(Point::default() - CENTRE).blocks(SIDE as i64, SIDE as i64);
        let mut leaves: FxHashMap<Point, [Node; COLUMNS * ROWS]> = FxHashMap::default();
        let visit = |leaf: Node, place: Point| {
            let Point { x, y } = place + area.min;
            let position = Point::new(x.div_euclid(COLUMNS as i64), y.div_euclid(ROWS as i64));
            let index = y.rem_euclid(ROWS as i64) as usize * COLUMNS + x.rem_euclid(COLUMNS as i64) as usize;
            leaves.entry(position).or_insert([EMPTY; COLUMNS * ROWS])[index] = leaf;
        };
        Walk { forest: self, unit: leaf::LEVEL, level: leaf::LEVEL, visit }.over(root, &area.into());
        memory::check(tile::bytes(leaves.len() as u64, self.bitplanes))?;
        let assemble = |&(&position, leaves): &(&Point, &[Node; COLUMNS * ROWS])| {
            let mut tile = tile::empty(self.bitplanes);
            for (index, &node) in leaves.iter().enumerate().filter(|&(_, &node)| node != EMPTY) {
                for (bitplane, to) in tile.iter_mut().enumerate() {
                    leaf::paste(self.bitplane(node, bitplane), to, index % COLUMNS, index / COLUMNS);
                }
            }
            (position, tile)
        };
        bitmap.tiles = Vec::from_iter(&leaves).par_iter().with_min_len(256).map(assemble).collect();
        Ok(bitmap)
    }
}
