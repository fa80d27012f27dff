//! Writes a tree or a bitmap as a macrocell file. For the same cells, both give the same nodes in the same order.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::{PICTURE_LEVEL, ROOT_LEVEL_TAG, TABLE_TAG, root_square};
use crate::pattern::heading::Heading;
use crate::world::tile::{self, MOST_BITPLANES};
use crate::world::tree::{EMPTY, Forest, Node, Quarters, Tree, leaf};
use crate::{Bitmap, Point, Rect};

/// The largest node that is sure to be smaller than a tile.
const BLOCK_LEVEL: u32 = 6;
const LOWEST_ROOT: u32 = BLOCK_LEVEL + 1;
/// Enough for any bitmap.
const HIGHEST_BITMAP_ROOT: u32 = Point::LIMIT.ilog2() + 2;

/// The corners of a node's four children: north-west, north-east, south-west, south-east.
fn quarters(corner: Point, level: u32) -> [Point; 4] {
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| corner + Point::new(x << (level - 1), y << (level - 1)))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content {
    /// A row to a byte, the top-left cell lowest.
    Picture(u64),
    /// At level 1, four states. Above, four node numbers, of which 0 is empty.
    Quarters([u32; 4]),
}

pub fn write_bitmap(heading: &Heading, cells: &Bitmap, out: &mut dyn Write) -> io::Result<()> {
    let level = cells.bounds().map_or(0, |bounds| {
        let encloses = |&level: &u32| root_square(level).encloses(bounds);
        (LOWEST_ROOT..HIGHEST_BITMAP_ROOT).find(encloses).unwrap_or(HIGHEST_BITMAP_ROOT)
    });
    let tiles: Vec<Rect> = cells.tile_areas().collect();
    Writer::start(heading, level, out)?.write_square(cells, root_square(level).min, level, &tiles).map(drop)
}

pub fn write_tree(heading: &Heading, Tree { forest, root }: &Tree, out: &mut dyn Write) -> io::Result<()> {
    let level = if root.is_empty() { 0 } else { LOWEST_ROOT.max(root.level + 1) };
    let (mut writer, mut written, mut numbers) = (Writer::start(heading, level, out)?, FxHashMap::default(), [0; 4]);
    for (place, number) in numbers.iter_mut().enumerate().filter(|&(place, _)| root.quarters[place] != EMPTY) {
        *number = writer.write_subtree(forest, root.quarters[place], root.level, &mut written)?;
        for level in root.level + 1..level {
            let around = std::array::from_fn(|part| if part == 3 - place { *number } else { 0 });
            *number = writer.write_node(level, Content::Quarters(around))?;
        }
    }
    writer.write_children(level, numbers).map(drop)
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    /// Golly runs tables in an engine that cannot read pictures, even with two states.
    has_pictures: bool,
    numbers: FxHashMap<(u32, Content), u32>,
    count: u32,
}

/// The rows of a block in each bitplane, the left cell lowest.
type Block = [[u64; 1 << BLOCK_LEVEL]];

impl<'a> Writer<'a> {
    fn start(heading: &Heading, level: u32, out: &'a mut dyn Write) -> io::Result<Self> {
        writeln!(
            out,
            "[M2] (teralife {}{ROOT_LEVEL_TAG}{level})\n#R {}",
            env!("CARGO_PKG_VERSION"),
            heading.rule_text()
        )?;
        if heading.generation.bits() > 0 {
            writeln!(out, "#G {}", heading.generation)?;
        }
        heading.write_credits(["#N ", "#O ", "#C "], out)?;
        heading.write_table(TABLE_TAG, out)?;
        let has_pictures = heading.rule.states() == 2 && !heading.rule.is_table();
        Ok(Self { out, has_pictures, numbers: FxHashMap::default(), count: 0 })
    }

    /// Returns the node's number.
    fn write_subtree(
        &mut self,
        forest: &Forest,
        node: Node,
        level: u32,
        written: &mut FxHashMap<Node, u32>,
    ) -> io::Result<u32> {
        let number = match written.get(&node) {
            Some(&number) => return Ok(number),
            None if node == EMPTY => 0,
            None if level == leaf::LEVEL => self.write_leaf(forest, node)?,
            None => {
                let mut children: Quarters = forest.quarters(node);
                for child in &mut children {
                    *child = self.write_subtree(forest, *child, level - 1, written)?;
                }
                self.write_children(level, children)?
            }
        };
        written.insert(node, number);
        Ok(number)
    }

    #[inline(never)]
    fn write_leaf(&mut self, forest: &Forest, node: Node) -> io::Result<u32> {
        let mut block = [[0; 1 << BLOCK_LEVEL]; MOST_BITPLANES];
        for (bitplane, rows) in block[..forest.bitplanes].iter_mut().enumerate() {
            rows[..leaf::SIDE].copy_from_slice(&leaf::to_rows(forest.bitplane(node, bitplane)).map(u64::from));
        }
        self.write_in_block(&block[..forest.bitplanes], Point::default(), leaf::LEVEL)
    }

    /// Returns the node's number. `tiles` includes all that touch the square.
    fn write_square(&mut self, bitmap: &Bitmap, corner: Point, level: u32, tiles: &[Rect]) -> io::Result<u32> {
        let square = Rect::new(corner, 1 << level, 1 << level);
        let tiles: Vec<Rect> = tiles.iter().copied().filter(|tile| tile.intersection(square).is_some()).collect();
        if tiles.is_empty() {
            return Ok(0);
        }
        if level > BLOCK_LEVEL {
            return self.write_quarters(corner, level, |writer, corner| {
                writer.write_square(bitmap, corner, level - 1, &tiles)
            });
        }
        let mut block = vec![[0; 1 << BLOCK_LEVEL]; bitmap.bitplanes];
        for cells in tiles {
            let bitplanes = &bitmap.tiles[&tile::locate(cells.min - bitmap.origin).0];
            let offset = cells.min.x - corner.x;
            for (rows, bitplane) in block.iter_mut().zip(bitplanes) {
                for y in cells.min.y.max(corner.y)..cells.end.y.min(square.end.y) {
                    let row = bitplane.row((y - cells.min.y) as usize);
                    rows[(y - corner.y) as usize] |= (if offset >= 0 { row << offset } else { row >> -offset }) as u64;
                }
            }
        }
        self.write_in_block(&block, Point::default(), level)
    }

    fn write_in_block(&mut self, block: &Block, corner: Point, level: u32) -> io::Result<u32> {
        let (x, y) = (corner.x as u32, corner.y as usize);
        let columns = u64::MAX >> (64 - (1 << level)) << x;
        if block.iter().all(|rows| rows[y..][..1 << level].iter().all(|row| row & columns == 0)) {
            Ok(0)
        } else if level == 0 {
            Ok(block.iter().rev().fold(0, |bits, rows| bits << 1 | (rows[y] >> x & 1) as u32))
        } else if level == PICTURE_LEVEL && self.has_pictures {
            let rows = std::array::from_fn(|row| (block[0][y + row] >> x) as u8);
            self.write_node(level, Content::Picture(u64::from_le_bytes(rows)))
        } else {
            self.write_quarters(corner, level, |writer, corner| writer.write_in_block(block, corner, level - 1))
        }
    }

    fn write_quarters(
        &mut self,
        corner: Point,
        level: u32,
        mut write: impl FnMut(&mut Self, Point) -> io::Result<u32>,
    ) -> io::Result<u32> {
        let [a, b, c, d] = quarters(corner, level);
        let children = [write(self, a)?, write(self, b)?, write(self, c)?, write(self, d)?];
        self.write_children(level, children)
    }

    fn write_children(&mut self, level: u32, children: [u32; 4]) -> io::Result<u32> {
        if children == [0; 4] { Ok(0) } else { self.write_node(level, Content::Quarters(children)) }
    }

    #[inline(never)]
    fn write_node(&mut self, level: u32, content: Content) -> io::Result<u32> {
        /// Forgetting a node only means writing it twice, and it keeps memory small for a huge soup.
        const MOST_REMEMBERED: usize = 1 << 20;
        if let Some(&number) = self.numbers.get(&(level, content)) {
            return Ok(number);
        }
        match content {
            Content::Quarters([a, b, c, d]) => writeln!(self.out, "{level} {a} {b} {c} {d}")?,
            Content::Picture(bits) => {
                let mut line = Vec::with_capacity(80);
                for row in bits.to_le_bytes().into_iter().take(bits.ilog2() as usize / 8 + 1) {
                    line.extend((0..u8::BITS - row.leading_zeros()).map(|x| b".*"[usize::from(row >> x & 1)]));
                    line.push(b'$');
                }
                line.push(b'\n');
                self.out.write_all(&line)?;
            }
        }
        if self.numbers.len() == MOST_REMEMBERED {
            self.numbers.clear();
        }
        self.count =
            self.count.checked_add(1).ok_or_else(|| io::Error::other("too many nodes for the macrocell format"))?;
        self.numbers.insert((level, content), self.count);
        Ok(self.count)
    }
}
