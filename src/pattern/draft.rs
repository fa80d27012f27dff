//! A pattern while it is being read: what all formats have in common, and where its cells end up.

use std::path::PathBuf;

use super::{Credits, Snapshot, check_state};
use crate::error::{excerpt, invalid};
use crate::rule::table::{self, folders};
use crate::world::BitmapBuilder;
use crate::world::tree::Tree;
use crate::{BigPoint, Bitmap, Cells, Count, Edges, Error, Point, Rect, Result, Rule, Size, Topology, parse_count};

const MOST_COMMENT_BYTES: usize = 16 << 20;

/// Starts the comment in which plaintext, Life 1.06 and PBM keep what they have no field for. A version follows.
pub const SETTINGS_TAG: &str = "teralife/";
pub const SETTINGS_VERSION: &str = "2";

/// What to use in place of a file's own rule and topology.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    /// With this, the file may name a rule that is not supported. History and Super marks that it lacks are stripped.
    pub rule: Option<Rule>,
    /// A pattern that would lie outside this grid is moved to its centre.
    pub topology: Option<Topology>,
}

/// A pattern that is being read.
pub struct Draft {
    pub cells: BitmapBuilder,
    /// A format that holds a tree puts it here instead.
    pub tree: Option<Tree>,
    pub generation: Count,
    /// Where the top-left cell is, if the file says so.
    pub position: Option<BigPoint>,
    /// The width and height that the file gives, which may be wrong.
    pub declared_size: Option<(i64, i64)>,
    /// The corner given by the last `#P` line.
    pub block: Option<Point>,
    pub is_among_other_text: bool,
    /// Whether a picture's or an array's shape is to be the grid, unless there is another.
    pub wants_grid: bool,
    credits: Credits,
    comment_bytes: usize,
    pub states: States,
    /// Where the file is, and so where a table may lie beside it.
    pub folder: PathBuf,
    /// The file's rule while that is only a name, which a table further on in the file may still claim.
    rule_name: Option<String>,
    /// The text of such a table, and the line before its first.
    table: Option<(String, u64)>,
    topology: Topology,
    overrides: Overrides,
}

/// What the states in a file mean.
#[derive(Clone, Copy)]
pub struct States {
    pub rule: Rule,
    /// The file's own rule, if that is a History or Super rule and another takes its place.
    written_for: Option<Rule>,
    /// Whether the rule is still to be found, so that any state may be right.
    are_open: bool,
}

impl States {
    /// The state of a cell that the file gives as `written`.
    pub fn meaning(&self, written: u64) -> Result<u8> {
        let written =
            written.try_into().map_err(|_| invalid!("a cell is in state {written}, past the limit of 255"))?;
        match &self.written_for {
            None if self.are_open => Ok(written),
            None => check_state(written, &self.rule).map(|()| written),
            Some(own) => check_state(written, own).map(|()| own.state_under(&self.rule, written)),
        }
    }
}

impl From<Overrides> for Draft {
    fn from(overrides: Overrides) -> Self {
        Self::new(overrides, Rule::life())
    }
}

impl Draft {
    /// `assumed_rule` holds unless the file or `overrides` name another.
    pub fn new(overrides: Overrides, assumed_rule: Rule) -> Self {
        Self {
            cells: BitmapBuilder::default(),
            tree: None,
            generation: Count::ZERO,
            position: None,
            declared_size: None,
            block: None,
            is_among_other_text: false,
            wants_grid: false,
            credits: Credits::default(),
            comment_bytes: 0,
            states: States { rule: overrides.rule.unwrap_or(assumed_rule), written_for: None, are_open: false },
            folder: PathBuf::new(),
            rule_name: None,
            table: None,
            topology: overrides.topology.unwrap_or_default(),
            overrides,
        }
    }

    pub fn set_rule(&mut self, text: &str) -> Result<()> {
        let rule = match self.overrides.topology {
            Some(_) => text.split(':').next().unwrap_or(text),
            None => {
                let (rule, topology) = Topology::split_rule(text)?;
                self.topology = topology.unwrap_or_default();
                rule
            }
        };
        let rule = rule.trim();
        self.rule_name = None;
        match (Rule::spelled(rule), self.overrides.rule) {
            (own, Some(_)) => self.states.written_for = own.filter(|own| own.annotation().is_some()),
            (Some(own), None) => self.states.rule = own,
            (None, None) if folders::is_name(rule) => self.rule_name = Some(rule.to_owned()),
            (None, None) if rule.is_empty() => {}
            (None, None) => self.states.rule = Rule::find(rule, &self.folder)?,
        }
        self.states.are_open = self.rule_name.is_some();
        Ok(())
    }

    /// For a format that spells out its dead cells, and so has a true size.
    pub fn set_shape(&mut self, size: Size) {
        self.declared_size = Some((size.width().into(), size.height().into()));
        if self.wants_grid && self.overrides.topology.is_none() && self.topology == Topology::Plane {
            self.topology = Topology::Grid(size, Edges::Wrap);
        }
    }

    /// The same for an array, which is a torus by default.
    pub fn set_shape_of_array(&mut self, size: Size) {
        self.wants_grid = true;
        self.set_shape(size);
    }

    /// Whether the caller has given a rule, so that the file's does not matter.
    pub fn has_other_rule(&self) -> bool {
        self.overrides.rule.is_some()
    }

    /// Takes in line `number` if it belongs to a table for the file's rule, and returns whether it does.
    pub fn take_table_line(&mut self, line: &str, number: u64) -> Result<bool> {
        match (table::name_in(line), &self.rule_name, &mut self.table) {
            (Some(name), Some(wanted), None) if name.eq_ignore_ascii_case(wanted) => {
                self.table = Some((format!("{line}\n"), number - 1));
            }
            // Another table ends this one.
            (Some(_), _, Some(_)) => return self.settle_rule().map(|()| false),
            (None, _, Some((text, _))) if text.len() + line.len() < table::LARGEST_TEXT => text.extend([line, "\n"]),
            (None, _, Some(_)) => {
                return Err(invalid!("the table is larger than the limit of {} MiB", table::LARGEST_TEXT >> 20));
            }
            (_, _, None) => return Ok(false),
        }
        Ok(true)
    }

    /// Finds the rule that the file has named, once no more of a table can follow.
    pub fn settle_rule(&mut self) -> Result<()> {
        let Some(name) = self.rule_name.take() else { return Ok(()) };
        self.states.are_open = false;
        self.states.rule = match self.table.take().filter(|(text, _)| table::has_transitions(text)) {
            Some((text, start)) => Rule::from_table(&name, &text).map_err(|flaw| Error::Pattern {
                file: String::new(),
                line: start + flaw.line as u64,
                cause: invalid!("in the table {name}, {}", flaw.cause).into(),
            })?,
            None => Rule::find(&name, &self.folder)?,
        };
        Ok(())
    }

    /// Takes in a line that starts with `#` or `!`.
    pub fn note(&mut self, line: &str) -> Result<()> {
        if let Some(fields) = line.strip_prefix("#CXRLE") {
            return self.set_fields(fields);
        } else if let Some(settings) =
            ["!", "#D "].iter().find_map(|tag| line.strip_prefix(tag)?.strip_prefix(SETTINGS_TAG))
        {
            return match settings.split_once(' ') {
                Some((SETTINGS_VERSION, fields)) => self.set_fields(fields),
                _ => Err(invalid!("this file was written by a newer teralife")),
            };
        } else if let Some(comment) = line.strip_prefix('!') {
            return self.remark(comment);
        }
        // A word such as "#Name:" is no tag.
        let is_tag = |(tag, text): &(&str, &str)| {
            !text.starts_with(char::is_alphabetic) || tag.eq_ignore_ascii_case("#r") && self.is_rule(text)
        };
        let (tag, text) = line.split_at_checked(2).filter(is_tag).unwrap_or_default();
        match (tag, Point::read(text)) {
            ("#P", Some(corner)) => self.block = Some(corner?),
            // In old RLE files this is a position, and Golly ignores it.
            ("#R", Some(_)) => {}
            ("#r" | "#R", _) => self.set_rule(text)?,
            ("#N", _) if text.trim().is_empty() => {}
            ("#N", _) if self.credits.name.is_none() => self.credits.name = Some(text.trim().to_owned()),
            ("#O", _) if self.credits.author.is_none() => self.credits.author = Some(text.trim().to_owned()),
            ("#C" | "#c" | "#D" | "#N" | "#O", _) => self.remark(text.strip_prefix(' ').unwrap_or(text))?,
            _ => self.remark(line[1..].trim_start())?,
        }
        Ok(())
    }

    fn is_rule(&self, text: &str) -> bool {
        Topology::split_rule(text).is_ok_and(|(rule, _)| Rule::find(rule, &self.folder).is_ok())
    }

    /// Takes in fields such as `Pos=x,y Gen=n`.
    fn set_fields(&mut self, fields: &str) -> Result<()> {
        let fields = fields.split('=').map(str::trim).collect::<Vec<_>>().join("=").replace(", ", ",");
        for (key, value) in fields.split_whitespace().filter_map(|field| field.split_once('=')) {
            match key.to_ascii_lowercase().as_str() {
                "gen" => self.set_generation(value)?,
                "rule" => self.set_rule(value)?,
                "pos" => {
                    let position =
                        BigPoint::read(value).ok_or_else(|| invalid!("position \"{}\" is not x,y", excerpt(value)))?;
                    self.position = Some(position?);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Takes in a comment's text, which in the older formats may be `Name: ...` or `Author: ...`.
    pub fn remark(&mut self, text: &str) -> Result<()> {
        self.comment_bytes += text.len() + size_of::<String>();
        if self.comment_bytes > MOST_COMMENT_BYTES {
            return Err(invalid!("the comments are larger than the limit of {} MiB", MOST_COMMENT_BYTES >> 20));
        }
        let text = text.trim_end();
        let Credits { name, author, comments } = &mut self.credits;
        match text.trim_start().split_once(':') {
            Some(("Name", value)) if name.is_none() => *name = Some(value.trim().to_owned()),
            Some(("Author", value)) if author.is_none() => *author = Some(value.trim().to_owned()),
            _ => comments.push(text.to_owned()),
        }
        Ok(())
    }

    /// Takes in a generation count, in which Golly may put commas.
    pub fn set_generation(&mut self, text: &str) -> Result<()> {
        self.generation = parse_count(&text.replace(',', "")).map_err(|cause| invalid!("generation {cause}"))?;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Snapshot> {
        self.settle_rule()?;
        let cells = self.tree.take().map_or_else(|| std::mem::take(&mut self.cells).finish().into(), Cells::from);
        if cells.is_empty() && self.is_among_other_text {
            return Err(invalid!("no pattern with live cells is in this text"));
        }
        let cells = match self.position.as_ref().filter(|position| **position != BigPoint::default()) {
            Some(position) => cells.moved(position)?,
            None => cells,
        };
        let cells = match self.topology.extent() {
            Some(grid) => self.placed_on(grid, cells.into_bitmap()?).into(),
            None => cells,
        };
        let Self { topology, generation, credits, .. } = self;
        let snapshot = Snapshot { cells, rule: self.states.rule, topology, generation, credits };
        snapshot.validate().map(|()| snapshot)
    }

    fn placed_on(&self, grid: Rect, cells: Bitmap) -> Bitmap {
        let Some(bounds) = cells.bounds() else { return cells };
        let centred = Rect::centred(bounds.width(), bounds.height());
        let is_own_grid = self.overrides.topology.is_none();
        let fits = |&(width, height): &(i64, i64)| {
            (1..=grid.width()).contains(&width) && (1..=grid.height()).contains(&height)
        };
        let as_golly = match (&self.position, self.declared_size) {
            (Some(_), _) => bounds,
            (None, Some(size @ (width, height))) if fits(&size) => bounds.moved(Rect::centred(width, height).min),
            (None, Some(_)) if is_own_grid => bounds.moved(grid.min),
            (None, None) if is_own_grid => bounds,
            (None, _) => centred,
        };
        // A file that names both its grid and its place in it is taken at its word.
        let fixed = self.position.is_some() && is_own_grid;
        let place = if grid.encloses(as_golly) || fixed { as_golly } else { centred };
        cells.moved(place.min - bounds.min)
    }
}
