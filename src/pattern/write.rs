//! Picks a format by a file's ending, and saves a pattern in it.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::draft::{SETTINGS_TAG, SETTINGS_VERSION};
use super::{Credits, Pattern, gzip, life, macrocell, plaintext, rle};
use crate::error::invalid;
use crate::whole_file::WholeFile;
use crate::{Error, Point, Result, Rule, Topology};

/// Plaintext spells out every dead cell, so a sparse pattern could fill a disk.
const LARGEST_PLAINTEXT_AREA: u64 = 1 << 32;
const LONGEST_PLAINTEXT_ROW: i64 = 1 << 25;
/// In bytes. Golly refuses a macrocell line of 10,000, and takes the rest of a long RLE comment for cells.
const LONGEST_COMMENT: usize = 8000;

/// A format that patterns can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `.rle`, which holds everything.
    Rle,
    /// `.cells`: two states, no position.
    Plaintext,
    /// `.lif`: two states, no comments.
    Life106,
    /// `.mc`, which holds everything.
    Macrocell,
}

impl Format {
    /// The format that a name ends in, before any `.gz`.
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy().to_lowercase();
        match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map(|(_, ending)| ending) {
            Some("rle") => Ok(Self::Rle),
            Some("cells") => Ok(Self::Plaintext),
            Some("lif" | "life") => Ok(Self::Life106),
            Some("mc") => Ok(Self::Macrocell),
            _ => Err(invalid!(
                "cannot tell the format of {}: patterns end in .rle, .cells, .lif or .mc, with or without .gz",
                path.display()
            )),
        }
    }

    /// Fails if the format cannot hold the rule's states. Otherwise, says what other programs will miss, if anything.
    pub fn check(self, rule: &Rule, topology: Topology) -> Result<Option<String>> {
        let name = match self {
            Self::Macrocell if rule.alternates() => {
                return Ok(Some(format!(
                    "Golly cannot open macrocell files under {rule}, or any rule with B0 and no S8; it can open .rle"
                )));
            }
            Self::Rle | Self::Macrocell => return Ok(None),
            Self::Plaintext => "plaintext",
            Self::Life106 => "Life 1.06",
        };
        if rule.states() > 2 {
            return Err(invalid!("{name} holds 2 states, and {rule} has {}; use .rle or .mc", rule.states()));
        }
        let lost = match (*rule != Rule::life(), topology != Topology::Plane) {
            (true, true) => format!("the rule {rule} and the grid {}", topology.suffix()),
            (true, false) => format!("the rule {rule}"),
            (false, true) => format!("the grid {}", topology.suffix()),
            (false, false) => return Ok(None),
        };
        Ok(Some(format!("in {name}, only teralife will find {lost}; other programs need .rle")))
    }
}

impl Pattern {
    /// Writes the pattern in the format that `path` ends in. If that fails, an old file is left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let format = Format::of(path)?;
        self.check_fits(format)?;
        let file = WholeFile::create(path)?;
        let mut out = BufWriter::with_capacity(1 << 16, file.handle());
        let written = if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz")) {
            let mut packed = BufWriter::new(gzip::Packer::new(&mut out));
            self.encode(format, &mut packed).and_then(|()| packed.into_inner()?.finish())
        } else {
            self.encode(format, &mut out).and_then(|()| out.flush())
        };
        drop(out);
        written.map_err(|cause| file.error(cause))?;
        file.commit()
    }

    /// Writes the pattern to a stream. Errors call it `name`.
    pub fn write(&self, format: Format, out: impl Write, name: &str) -> Result<()> {
        self.check_fits(format)?;
        let mut out = BufWriter::new(out);
        self.encode(format, &mut out).and_then(|()| out.flush()).map_err(|cause| Error::writing(name, cause))
    }

    /// The pattern as RLE text.
    pub fn to_rle(&self) -> Result<String> {
        let mut text = Vec::new();
        self.write(Format::Rle, &mut text, "text")?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    fn check_fits(&self, format: Format) -> Result<()> {
        self.validate()?;
        format.check(&self.rule, self.topology)?;
        match self.cells.bounds() {
            Some(bounds)
                if format == Format::Plaintext
                    && (bounds.area() > LARGEST_PLAINTEXT_AREA || bounds.width() > LONGEST_PLAINTEXT_ROW) =>
            {
                Err(invalid!(
                    "{}x{} cells are too large for plaintext; use .rle or .mc",
                    bounds.width(),
                    bounds.height()
                ))
            }
            Some(bounds) if format == Format::Rle && bounds.width().max(bounds.height()) > Point::LIMIT => {
                Err(invalid!("a pattern more than 2^60 cells across is too large for RLE; use .mc"))
            }
            _ => Ok(()),
        }
    }

    fn encode(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Rle => rle::write(self, out),
            Format::Plaintext => plaintext::write(self, out),
            Format::Life106 => life::write_106(self, out),
            Format::Macrocell => macrocell::write(self, out),
        }
    }
}

/// Writes the name, the author and the comments, each line after its own prefix.
pub fn write_credits(credits: &Credits, [name, author, comment]: [&str; 3], out: &mut dyn Write) -> io::Result<()> {
    let named = credits.name.iter().map(|text| (name, text)).chain(credits.author.iter().map(|text| (author, text)));
    for (prefix, text) in named.chain(credits.comments.iter().map(|text| (comment, text))) {
        // A line break in the text must not let the rest be read as cells.
        for mut line in text.replace("\r\n", "\n").split(['\n', '\r']) {
            loop {
                let (piece, rest) = split_comment(line);
                let gap = if prefix == "!" && piece.starts_with(SETTINGS_TAG) { " " } else { "" };
                writeln!(out, "{}", format!("{prefix}{gap}{piece}").trim_end())?;
                let Some(rest) = rest else { break };
                line = rest;
            }
        }
    }
    Ok(())
}

/// As much of a comment as fits in a line, cut at a space if there is one, and the rest.
fn split_comment(text: &str) -> (&str, Option<&str>) {
    if text.len() <= LONGEST_COMMENT {
        return (text, None);
    }
    let most = text.floor_char_boundary(LONGEST_COMMENT);
    match text[..most].rfind(' ') {
        Some(space) => (&text[..space], Some(&text[space + 1..])),
        None => (&text[..most], Some(&text[most..])),
    }
}

/// For a format that is taken to mean Life on the plane: a comment with the rest, if the pattern is anything else.
/// The generation counts too, because under B0 its parity says what the cells mean.
pub fn write_settings(pattern: &Pattern, position: Point, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
    if (pattern.rule, pattern.topology) == (Rule::life(), Topology::Plane) {
        return Ok(());
    }
    let (Point { x, y }, generation, rule) = (position, pattern.generation, pattern.rule_text());
    writeln!(out, "{prefix}{SETTINGS_TAG}{SETTINGS_VERSION} Pos={x},{y} Gen={generation} Rule={rule}")
}
