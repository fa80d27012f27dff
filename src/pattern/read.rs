//! Recognises a format by its content, and gathers what the formats have in common.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::source::Source;
use super::{BuiltIn, Credits, Pattern, apgcode, check_state, life, macrocell, plaintext, rle};
use crate::error::{excerpt, invalid};
use crate::world::BitmapBuilder;
use crate::{Error, Point, Rect, Result, Rule, Topology};

/// The most lines before the cells, and the most bytes of comment.
const MOST_HEADER_LINES: usize = 200_000;
const MOST_COMMENT_BYTES: usize = 16 << 20;

/// What to use in place of a file's own rule and topology.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    /// With this, the file may name a rule that is not supported.
    pub rule: Option<Rule>,
    /// A pattern that would lie outside this grid is moved to its centre.
    pub topology: Option<Topology>,
}

impl Pattern {
    /// Reads a file in any supported format, gzipped or not.
    pub fn load(path: impl AsRef<Path>, overrides: Overrides) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        Self::read(File::open(path).map_err(|cause| Error::reading(&name, cause))?, &name, overrides)
    }

    /// Reads a stream in any supported format. Errors call it `name`.
    pub fn read(bytes: impl Read, name: &str, overrides: Overrides) -> Result<Self> {
        let mut source = Source::new(bytes, name)?;
        let mut draft = Draft::new(overrides);
        read_any(&mut source, &mut draft)
            .and_then(|()| source.finish())
            .and_then(|()| draft.finish())
            .map_err(|error| source.locate(error))
    }

    /// Reads a file if `text` is one's path, or else a built-in pattern's name or an apgcode.
    pub fn find(text: impl AsRef<Path>, overrides: Overrides) -> Result<Self> {
        let path = text.as_ref();
        let text = path.to_string_lossy();
        if !path.exists() || path.is_dir() {
            if let Some(built_in) = BuiltIn::named(&text) {
                return built_in.pattern(overrides);
            } else if apgcode::looks_like(&text) && path.extension().is_none() {
                return Self::read(text.as_bytes(), &excerpt(&text), overrides);
            } else if !path.exists() && !text.contains(['.', '/', '\\']) {
                return Err(invalid!(
                    "\"{}\" is not a file, an apgcode or a built-in pattern (see `teralife patterns`)",
                    excerpt(&text)
                ));
            }
        }
        Self::load(path, overrides)
    }
}

impl std::str::FromStr for Pattern {
    type Err = Error;

    /// ```
    /// let glider: teralife::Pattern = "x = 3, y = 3\nbo$2bo$3o!".parse()?;
    /// assert_eq!(glider.cells.population(), 5);
    /// # Ok::<(), teralife::Error>(())
    /// ```
    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes(), "text", Overrides::default())
    }
}

fn read_any(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let mut line = String::new();
    let mut is_empty = true;
    for _ in 0..MOST_HEADER_LINES {
        let Some(ahead) = source.peek_line()? else {
            return Err(invalid!(
                "{}",
                if is_empty { "the file is empty" } else { "there are comments, but no pattern" }
            ));
        };
        let start = ahead.to_lowercase().replace(char::is_whitespace, "");
        if start.starts_with("[m2]") {
            return macrocell::read(source, draft);
        } else if start.starts_with("#mcell") {
            return Err(invalid!("the MCell format is not supported"));
        } else if start.starts_with("#life1.06") || life::cell_in(&ahead).is_some() {
            return life::read_106(source, draft);
        } else if start.starts_with("#life1.0") {
            return life::read_105(source, draft);
        } else if start.starts_with('!') || plaintext::is_row(&start) {
            return if draft.block.is_some() { life::read_105(source, draft) } else { plaintext::read(source, draft) };
        } else if apgcode::looks_like(&ahead) {
            return apgcode::read(source, draft);
        } else if rle::looks_like(&start) {
            return rle::read(source, draft);
        }
        source.read_line(&mut line)?;
        match line.trim() {
            "" => continue,
            line if line.starts_with('#') => draft.note(line)?,
            line => return Err(invalid!("not a pattern in any known format: \"{}\"", excerpt(line))),
        }
        is_empty = false;
    }
    Err(invalid!("the pattern does not start within the limit of {MOST_HEADER_LINES} lines"))
}

/// A pattern that is being read.
pub struct Draft {
    pub cells: BitmapBuilder,
    pub generation: u64,
    /// Where the top-left cell is, if the file says so.
    pub position: Option<Point>,
    /// The width and height in an RLE header, which may be wrong.
    pub declared_size: Option<(i64, i64)>,
    /// The corner given by the last `#P` line.
    pub block: Option<Point>,
    credits: Credits,
    comment_bytes: usize,
    rule: Rule,
    topology: Topology,
    overrides: Overrides,
    /// Under LifeHistory and LifeSuper, the number of states, which only annotate life and death.
    annotated_states: Option<u8>,
}

impl Draft {
    fn new(overrides: Overrides) -> Self {
        Self {
            cells: BitmapBuilder::default(),
            generation: 0,
            position: None,
            declared_size: None,
            block: None,
            credits: Credits::default(),
            comment_bytes: 0,
            rule: overrides.rule.unwrap_or_default(),
            topology: overrides.topology.unwrap_or_default(),
            overrides,
            annotated_states: None,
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
        let annotated = [("history", 7), ("super", 26)].into_iter().find_map(|(suffix, states)| {
            let (base, ending) = rule.split_at_checked(rule.len().checked_sub(suffix.len())?)?;
            (ending.eq_ignore_ascii_case(suffix) && base.parse::<Rule>().is_ok()).then_some((base, states))
        });
        self.annotated_states = annotated.map(|(_, states)| states);
        if self.overrides.rule.is_none() && !rule.is_empty() {
            self.rule = annotated.map_or(rule, |(base, _)| base).parse()?;
        }
        Ok(())
    }

    /// What a state in the file means under its rule.
    pub fn state(&self, written: u8) -> Result<u8> {
        match self.annotated_states {
            None => check_state(written, &self.rule).map(|()| written),
            Some(_) if written == 6 => {
                Err(invalid!("state 6 is a wall that kills its neighbours, which is not supported"))
            }
            Some(states) if written >= states => {
                Err(invalid!("a cell is in state {written}, but the states end at {}", states - 1))
            }
            Some(_) => Ok(written % 2),
        }
    }

    /// Takes in a line that starts with `#`.
    pub fn note(&mut self, line: &str) -> Result<()> {
        if let Some(fields) = line.strip_prefix("#CXRLE") {
            return rle::read_extension(fields, self);
        }
        // A word such as "#Name:" is no tag.
        let is_tag = |(tag, text): &(&str, &str)| {
            !text.starts_with(char::is_alphabetic)
                || tag.eq_ignore_ascii_case("#r") && Topology::parse_rule(text).is_ok()
        };
        let (tag, text) = line.split_at_checked(2).filter(is_tag).unwrap_or_default();
        match (tag, life::cell_in(text)) {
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
        let generation = text.trim().replace(',', "").parse();
        self.generation = generation
            .map_err(|_| invalid!("generation \"{}\" is not a number up to the limit of 2^64 - 1", excerpt(text)))?;
        Ok(())
    }

    fn finish(self) -> Result<Pattern> {
        let mut cells = self.cells.finish().moved(self.position.unwrap_or_default());
        if let Some(bounds) = cells.bounds() {
            bounds.min.within_limit()?;
            bounds.end.within_limit()?;
            if let Some(grid) = self.topology.bounds() {
                let centred = Rect::centred(bounds.width(), bounds.height());
                let as_golly = match (self.position, self.declared_size) {
                    (Some(_), _) => bounds,
                    (None, Some((width, height))) => bounds.moved(Rect::centred(width, height).min),
                    (None, None) => centred,
                };
                // A file that names both its grid and its place in it is taken at its word.
                let fixed = self.position.is_some() && self.overrides.topology.is_none();
                let place = if grid.encloses(as_golly) || fixed { as_golly } else { centred };
                cells = cells.moved(place.min - bounds.min);
            }
        }
        let pattern = Pattern {
            cells,
            rule: self.rule,
            topology: self.topology,
            generation: self.generation,
            credits: self.credits,
        };
        pattern.validate().map(|()| pattern)
    }
}
