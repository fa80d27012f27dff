//! Reads a macrocell file straight into a tree.

use super::{PICTURE_LEVEL, ROOT_LEVEL_TAG, TABLE_TAG, root_square};
use crate::error::{excerpt, invalid};
use crate::pattern::draft::Draft;
use crate::pattern::source::Source;
use crate::world::tile::{self, MOST_BITPLANES};
use crate::world::tree::{Forest, HIGHEST_LEVEL, Root, Tree, leaf};
use crate::{BigPoint, Point, Result, memory};

/// A line of the file. Line 0 stands for an empty node of any level.
#[derive(Clone, Copy)]
struct Line {
    level: u16,
    is_used: bool,
    /// From a leaf's level up, the node. Below, which of the pictures it is.
    value: u32,
}

struct Reader {
    lines: Vec<Line>,
    /// A word for each bitplane of each picture: a row to a byte, the top-left cell lowest.
    pictures: Vec<u64>,
    forest: Forest,
}

pub fn read(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let (mut line, mut reader) = (String::new(), None);
    source.read_line(&mut line)?;
    let root_level =
        line.split_once(ROOT_LEVEL_TAG).and_then(|(_, level)| level.trim_end().trim_end_matches(')').parse().ok());
    while source.read_line(&mut line)? {
        if let Some(text) = line.strip_prefix(TABLE_TAG.trim_end()).filter(|text| !text.starts_with(char::is_numeric)) {
            // Under another rule the table is of no use.
            draft.take_table_line(text.strip_prefix(' ').unwrap_or(text), source.line())?;
            continue;
        } else if !line.trim().is_empty() && !line.trim().starts_with('#') {
            draft.settle_rule()?;
        }
        match line.trim() {
            "" => {}
            line if line.starts_with("#G") => draft.set_generation(&line[2..])?,
            line if line.starts_with("#FRAME") => return Err(invalid!("macrocell timelines are not supported")),
            line if line.starts_with('#') => draft.note(line)?,
            line => match reader.get_or_insert_with(|| Reader::new(draft)).read_node(line, draft) {
                Err(_) if line.split_whitespace().count() < 5 && source.ended_within_line() && !is_picture(line) => {
                    return Err(invalid!("the file is cut short: it ends within a node"));
                }
                outcome => outcome?,
            },
        }
    }
    draft.position = Some(BigPoint::default());
    reader.unwrap_or_else(|| Reader::new(draft)).finish(root_level, draft)
}

fn is_picture(line: &str) -> bool {
    line.starts_with(['.', '*', '$'])
}

impl Reader {
    fn new(draft: &Draft) -> Self {
        let bitplanes = tile::bitplanes_for(draft.states.rule.states());
        let empty = Line { level: 0, is_used: true, value: 0 };
        Self { lines: vec![empty], pictures: vec![0; bitplanes], forest: Forest::new(bitplanes) }
    }

    fn read_node(&mut self, line: &str, draft: &Draft) -> Result<()> {
        if self.lines.len() == self.lines.capacity() {
            memory::check(2 * (size_of_val(&self.lines[..]) + size_of_val(&self.pictures[..])) as u64)?;
        }
        let (level, value) = if is_picture(line) {
            let mut bitplanes = [0; MOST_BITPLANES];
            bitplanes[0] = read_picture(line)?;
            (PICTURE_LEVEL, self.add_picture(bitplanes))
        } else {
            let mut numbers = line.split_ascii_whitespace().map(|number| number.parse::<u32>().ok());
            let [Some(Some(level @ 1..)), Some(Some(a)), Some(Some(b)), Some(Some(c)), Some(Some(d)), None] =
                [(); 6].map(|()| numbers.next())
            else {
                return Err(invalid!("\"{}\" is not a node: it needs a level and four children", excerpt(line)));
            };
            (level, self.join(level, [a, b, c, d], draft)?)
        };
        self.lines.push(Line { level: level as u16, is_used: false, value });
        Ok(())
    }

    fn join(&mut self, level: u32, mut children: [u32; 4], draft: &Draft) -> Result<u32> {
        if level > HIGHEST_LEVEL + 1 {
            return Err(invalid!("a node of level {level} is too large: the limit is {}", HIGHEST_LEVEL + 1));
        }
        for child in children.iter_mut().filter(|child| **child != 0) {
            *child = if level == 1 { self.bits_of_state(*child, draft)? } else { self.use_line(*child, level)? };
        }
        if level >= leaf::LEVEL {
            return if level > leaf::LEVEL { self.forest.add_branch(children) } else { self.add_leaf(children) };
        }
        let (mut bitplanes, side) = ([0; MOST_BITPLANES], 1 << (level - 1));
        for (bitplane, bits) in bitplanes.iter_mut().enumerate().take(self.forest.bitplanes) {
            let part =
                |child: u32| if level == 1 { u64::from(child >> bitplane & 1) } else { self.picture(child, bitplane) };
            let [nw, ne, sw, se] = children.map(part);
            *bits = nw | ne << side | (sw | se << side) << (8 * side);
        }
        Ok(self.add_picture(bitplanes))
    }

    fn bits_of_state(&self, written: u32, draft: &Draft) -> Result<u32> {
        match u32::from(draft.states.meaning(written.into())?) {
            bits if bits >> self.forest.bitplanes == 0 => Ok(bits),
            _ => Err(invalid!("the rule must come before the first node")),
        }
    }

    fn use_line(&mut self, child: u32, level: u32) -> Result<u32> {
        let line =
            self.lines.get_mut(child as usize).ok_or_else(|| invalid!("node {child} is used before it is defined"))?;
        if u32::from(line.level) != level - 1 {
            return Err(invalid!("node {child} has level {}, so it is no child of level {level}", line.level));
        }
        line.is_used = true;
        Ok(line.value)
    }

    fn picture(&self, number: u32, bitplane: usize) -> u64 {
        self.pictures[number as usize * self.forest.bitplanes + bitplane]
    }

    fn add_picture(&mut self, bitplanes: [u64; MOST_BITPLANES]) -> u32 {
        self.pictures.extend(&bitplanes[..self.forest.bitplanes]);
        (self.pictures.len() / self.forest.bitplanes - 1) as u32
    }

    fn add_leaf(&mut self, pictures: [u32; 4]) -> Result<u32> {
        let mut bitplanes = leaf::EMPTY;
        for (bitplane, cells) in bitplanes.iter_mut().enumerate().take(self.forest.bitplanes) {
            let rows = pictures.map(|number| self.picture(number, bitplane).to_le_bytes());
            let row = |y: usize| u16::from_le_bytes([rows[y / 8 * 2][y % 8], rows[y / 8 * 2 + 1][y % 8]]);
            *cells = leaf::from_rows(std::array::from_fn(row));
        }
        self.forest.add_leaf(&bitplanes)
    }

    fn finish(mut self, root_level: Option<u32>, draft: &mut Draft) -> Result<()> {
        let (root, others) = (self.lines[self.lines.len() - 1], &self.lines[..self.lines.len() - 1]);
        let level = u32::from(root.level);
        if root_level.is_some_and(|expected| expected != level) || others.iter().any(|line| !line.is_used) {
            return Err(invalid!("the file is cut short: its last node is not the root of all the others"));
        }
        if level > leaf::LEVEL {
            let root = self.forest.tightened(Root { quarters: self.forest.quarters(root.value), level: level - 1 })?;
            draft.tree = Some(Tree { forest: self.forest, root });
            return Ok(());
        }
        // The centre lies within this one leaf.
        let node = if level == leaf::LEVEL { root.value } else { self.add_leaf([root.value, 0, 0, 0])? };
        for (y, row) in (0..).zip(leaf::to_states(&self.forest.leaf(node))) {
            for (x, state) in (0..).zip(row).filter(|&(_, state)| state != 0) {
                draft.cells.set(root_square(level).min + Point::new(x, y), 1, state)?;
            }
        }
        Ok(())
    }
}

fn read_picture(line: &str) -> Result<u64> {
    let (mut bits, mut x, mut y) = (0, 0, 0);
    for symbol in line.bytes() {
        match symbol {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => (bits, x) = (bits | u64::from(symbol == b'*') << (8 * y + x), x + 1),
            _ => return Err(invalid!("a leaf node is at most 8 x 8 cells, in '.', '*' and '$'")),
        }
    }
    Ok(bits)
}
