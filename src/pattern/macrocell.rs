//! Golly's macrocell format: a quadtree, children first, in which equal subtrees are written once.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::Pattern;
use super::draft::Draft;
use super::source::Source;
use super::write::write_credits;
use crate::error::{excerpt, invalid};
use crate::world::{BitmapBuilder, tile};
use crate::{Bitmap, Point, Rect, Result, memory};

/// Two-state leaves are 8 x 8 cells.
const LEAF_LEVEL: u32 = 3;
/// The largest node that is sure to be smaller than a tile.
const BLOCK_LEVEL: u32 = 6;
const HIGHEST_LEVEL: u32 = Point::LIMIT.ilog2() + 2;
/// Comes before the root's level in the first line, so that a file cut after a whole subtree is noticed.
const ROOT_LEVEL_TAG: &str = ", root level ";
/// The root is centred here.
const CENTRE: Point = Point::new(0, 1);

/// The corners of a node's four children: north-west, north-east, south-west, south-east.
fn quarters(corner: Point, level: u32) -> [Point; 4] {
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| corner + Point::new(x << (level - 1), y << (level - 1)))
}

fn root_square(level: u32) -> Rect {
    Rect::centred(1 << level, 1 << level).moved(CENTRE)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content {
    /// A row to a byte, the top-left cell lowest.
    Leaf(u64),
    /// At level 1, four states. Above, four node numbers, of which 0 is empty.
    Quarters([u32; 4]),
}

#[derive(Clone, Copy)]
struct Node {
    level: u32,
    content: Content,
    /// About how many tiles this expands to, and 0 only if it is empty.
    tiles: u64,
}

impl Node {
    /// The children other than 0, each with its corner.
    fn children(self, corner: Point) -> impl Iterator<Item = (u32, Point)> {
        let children = match self.content {
            Content::Quarters(children) if self.tiles > 0 => {
                Some(children.into_iter().zip(quarters(corner, self.level)))
            }
            _ => None,
        };
        children.into_iter().flatten().filter(|&(child, _)| child != 0)
    }
}

pub fn read(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let mut nodes = vec![Node { level: 0, content: Content::Leaf(0), tiles: 0 }];
    let mut line = String::new();
    source.read_line(&mut line)?;
    let root_level =
        line.split_once(ROOT_LEVEL_TAG).and_then(|(_, level)| level.trim_end().trim_end_matches(')').parse().ok());
    while source.read_line(&mut line)? {
        if nodes.len() == nodes.capacity() {
            memory::check(2 * size_of_val(&nodes[..]) as u64)?;
        }
        match line.trim() {
            "" => {}
            line if line.starts_with("#G") => draft.set_generation(&line[2..])?,
            line if line.starts_with("#FRAME") => return Err(invalid!("macrocell timelines are not supported")),
            line if line.starts_with('#') => draft.note(line)?,
            line if line.starts_with(['.', '*', '$']) => nodes.push(read_leaf(line)?),
            line => match read_node(line, &nodes, draft) {
                Ok(node) => nodes.push(node),
                Err(_) if line.split_whitespace().count() < 5 && source.ended_within_line() => {
                    return Err(invalid!("the file is cut short: it ends within a node"));
                }
                Err(error) => return Err(error),
            },
        }
    }
    draft.position = Some(Point::default());
    let root = nodes[nodes.len() - 1];
    if root_level.is_some_and(|level: u32| level != root.level) || !are_all_used(&nodes) {
        return Err(invalid!("the file is cut short: its last node is not the root of all the others"));
    }
    // A few lines can describe more cells than any memory holds.
    draft.cells.allow(root.tiles, 1)?;
    expand(&nodes, root, root_square(root.level).min, &mut draft.cells)
}

/// Whether every node before the last is a child of another, and so belongs to the last.
fn are_all_used(nodes: &[Node]) -> bool {
    let mut is_used = vec![false; nodes.len()];
    for node in nodes.iter().filter(|node| node.level > 1) {
        if let Content::Quarters(children) = node.content {
            children.into_iter().for_each(|child| is_used[child as usize] = true);
        }
    }
    (1..nodes.len() - 1).all(|number| is_used[number])
}

fn read_leaf(line: &str) -> Result<Node> {
    let mut bits = 0;
    for (y, row) in line.split('$').enumerate() {
        for (x, symbol) in row.chars().enumerate() {
            match symbol {
                '.' | '*' if x < 8 && y < 8 => bits |= u64::from(symbol == '*') << (8 * y + x),
                _ => return Err(invalid!("a leaf node is at most 8 x 8 cells, in '.', '*' and '$'")),
            }
        }
    }
    Ok(Node { level: LEAF_LEVEL, content: Content::Leaf(bits), tiles: (bits != 0).into() })
}

fn read_node(line: &str, nodes: &[Node], draft: &Draft) -> Result<Node> {
    let mut numbers = line.split_whitespace().map(|number| number.parse::<u32>().ok());
    let [Some(Some(level @ 1..)), Some(Some(a)), Some(Some(b)), Some(Some(c)), Some(Some(d)), None] =
        [(); 6].map(|()| numbers.next())
    else {
        return Err(invalid!("\"{}\" is not a node: it needs a level and four children", excerpt(line)));
    };
    if level > HIGHEST_LEVEL {
        return Err(invalid!("a node of level {level} is too large: the limit is {HIGHEST_LEVEL}"));
    }
    let (mut children, mut tiles) = ([a, b, c, d], 0u64);
    for child in children.iter_mut().filter(|child| **child != 0) {
        let occupied = if level == 1 {
            *child = draft.states.meaning((*child).into())?.into();
            (*child != 0).into()
        } else {
            let node =
                nodes.get(*child as usize).ok_or_else(|| invalid!("node {child} is used before it is defined"))?;
            if node.level != level - 1 {
                return Err(invalid!("node {child} has level {}, so it is no child of level {level}", node.level));
            }
            node.tiles
        };
        tiles = if level > BLOCK_LEVEL + 1 { tiles.saturating_add(occupied) } else { tiles | occupied };
    }
    Ok(Node { level, content: Content::Quarters(children), tiles })
}

fn expand(nodes: &[Node], node: Node, corner: Point, cells: &mut BitmapBuilder) -> Result<()> {
    if node.level > BLOCK_LEVEL {
        return node
            .children(corner)
            .try_for_each(|(child, corner)| expand(nodes, nodes[child as usize], corner, cells));
    }
    // Live cells go in a row at a time, which is many times faster than leaf by leaf.
    let mut alive = [0; 1 << BLOCK_LEVEL];
    expand_block(nodes, node, Point::default(), &mut alive, &mut |cell, state| cells.set(corner + cell, 1, state))?;
    (0..).zip(alive).try_for_each(|(y, row)| cells.set_alive(corner + Point::new(0, y), row))
}

fn expand_block(
    nodes: &[Node],
    node: Node,
    corner: Point,
    alive: &mut [u64],
    set_other: &mut impl FnMut(Point, u8) -> Result<()>,
) -> Result<()> {
    if let Content::Leaf(bits @ 1..) = node.content {
        alive[corner.y as usize..]
            .iter_mut()
            .zip(bits.to_le_bytes())
            .for_each(|(row, bits)| *row |= u64::from(bits) << corner.x);
    }
    for (child, corner) in node.children(corner) {
        match (node.level, child) {
            (1, 1) => alive[corner.y as usize] |= 1 << corner.x,
            (1, state) => set_other(corner, state as u8)?,
            _ => expand_block(nodes, nodes[child as usize], corner, alive, set_other)?,
        }
    }
    Ok(())
}

pub fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    let level = pattern.cells.bounds().map_or(0, |bounds| {
        (BLOCK_LEVEL + 1..HIGHEST_LEVEL).find(|&level| root_square(level).encloses(bounds)).unwrap_or(HIGHEST_LEVEL)
    });
    writeln!(out, "[M2] (teralife {}{ROOT_LEVEL_TAG}{level})\n#R {}", env!("CARGO_PKG_VERSION"), pattern.rule_text())?;
    if pattern.generation > 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    write_credits(&pattern.credits, ["#N ", "#O ", "#C "], out)?;
    let cells = &pattern.cells;
    let tiles: Vec<Rect> = cells.tiles.keys().map(|&position| tile::cells_of(position).moved(cells.origin)).collect();
    let mut tree = Tree { out, cells, two_states: pattern.rule.states() == 2, numbers: FxHashMap::default(), count: 0 };
    tree.write_square(root_square(level).min, level, &tiles).map(drop)
}

struct Tree<'a> {
    out: &'a mut dyn Write,
    cells: &'a Bitmap,
    two_states: bool,
    numbers: FxHashMap<(u32, Content), u32>,
    count: u32,
}

/// The rows of a block in each plane, the left cell lowest.
type Block = [[u64; 1 << BLOCK_LEVEL]];

impl Tree<'_> {
    /// Returns the node's number. `tiles` includes all that touch the square.
    fn write_square(&mut self, corner: Point, level: u32, tiles: &[Rect]) -> io::Result<u32> {
        let square = Rect::new(corner, 1 << level, 1 << level);
        let tiles: Vec<Rect> = tiles.iter().copied().filter(|tile| tile.intersection(square).is_some()).collect();
        if tiles.is_empty() {
            return Ok(0);
        }
        if level > BLOCK_LEVEL {
            return self.write_quarters(corner, level, |tree, corner| tree.write_square(corner, level - 1, &tiles));
        }
        let mut block = vec![[0; 1 << BLOCK_LEVEL]; self.cells.planes];
        for cells in tiles {
            let planes = &self.cells.tiles[&tile::locate(cells.min - self.cells.origin).0];
            let offset = cells.min.x - corner.x;
            for (rows, plane) in block.iter_mut().zip(planes) {
                for y in cells.min.y.max(corner.y)..cells.end.y.min(square.end.y) {
                    let row = plane.row((y - cells.min.y) as usize);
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
            Ok(tile::decode(block.iter().rev().fold(0, |bits, rows| bits << 1 | (rows[y] >> x & 1) as u16)).into())
        } else if level == LEAF_LEVEL && self.two_states {
            let rows = std::array::from_fn(|row| (block[0][y + row] >> x) as u8);
            self.write_node(level, Content::Leaf(u64::from_le_bytes(rows)))
        } else {
            self.write_quarters(corner, level, |tree, corner| tree.write_in_block(block, corner, level - 1))
        }
    }

    fn write_quarters(
        &mut self,
        corner: Point,
        level: u32,
        mut write: impl FnMut(&mut Self, Point) -> io::Result<u32>,
    ) -> io::Result<u32> {
        let [a, b, c, d] = quarters(corner, level);
        match [write(self, a)?, write(self, b)?, write(self, c)?, write(self, d)?] {
            [0, 0, 0, 0] => Ok(0),
            children => self.write_node(level, Content::Quarters(children)),
        }
    }

    fn write_node(&mut self, level: u32, content: Content) -> io::Result<u32> {
        /// Forgetting a node only means writing it twice, and it keeps memory small for a huge soup.
        const MOST_REMEMBERED: usize = 1 << 20;
        if let Some(&number) = self.numbers.get(&(level, content)) {
            return Ok(number);
        }
        match content {
            Content::Quarters([a, b, c, d]) => writeln!(self.out, "{level} {a} {b} {c} {d}")?,
            Content::Leaf(bits) => {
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
