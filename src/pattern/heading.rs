//! What every format writes above its cells.

use std::io::{self, Write};

use super::Credits;
use super::draft::{SETTINGS_TAG, SETTINGS_VERSION};
use crate::{BigPoint, Count, Point, Rule, Topology};

/// In bytes. Golly refuses a macrocell line of 10,000, and takes the rest of a long RLE comment for cells.
const LONGEST_COMMENT: usize = 8000;

/// All that a file says besides its cells.
pub struct Heading<'a> {
    pub rule: Rule,
    pub topology: Topology,
    pub generation: Count,
    pub credits: &'a Credits,
    /// Where the cells' origin lies in the world.
    pub offset: BigPoint,
}

impl Heading<'_> {
    pub fn rule_text(&self) -> String {
        self.topology.rule_text(&self.rule)
    }

    /// Writes the name, the author and the comments, each line after its own prefix.
    pub fn write_credits(&self, [name, author, comment]: [&str; 3], out: &mut dyn Write) -> io::Result<()> {
        let credits = self.credits;
        let named =
            credits.name.iter().map(|text| (name, text)).chain(credits.author.iter().map(|text| (author, text)));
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

    /// Writes the rule's table, unless it has none or that is built in, each line after the `prefix`.
    pub fn write_table(&self, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
        let text = self.rule.table().and_then(|table| table.text.as_deref());
        text.unwrap_or_default().lines().try_for_each(|line| writeln!(out, "{prefix}{line}"))
    }

    /// For a format that is taken to mean Life on the plane: a comment with the rest, if the pattern is anything else.
    /// The generation counts too, because under B0 its parity says what the cells mean.
    pub fn write_settings(&self, position: Point, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
        if (self.rule, self.topology) == (Rule::life(), Topology::Plane) {
            return Ok(());
        }
        let (BigPoint { x, y }, generation, rule) =
            (&self.offset + &position.into(), &self.generation, self.rule_text());
        writeln!(out, "{prefix}{SETTINGS_TAG}{SETTINGS_VERSION} Pos={x},{y} Gen={generation} Rule={rule}")
    }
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
