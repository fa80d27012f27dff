//! Finds the pattern in a text, and tells its format by its content.
//!
//! The pattern starts at the first line that can only be one, or failing that at the first lines that could be.
//! What stands around it in a post or a mail is left out: sentences, quote marks, tags and fences.

use super::draft::Draft;
use super::source::Source;
use super::{apgcode, npy, numbers, pbm, plaintext, png, rle};
use crate::Result;
use crate::error::{excerpt, invalid};

/// More than the comments that a pattern can hold.
const MOST_HEADER_LINES: usize = 1_000_000;
/// Further down than this, cells with no header are more likely a drawing in some document, or a part of a program.
const MOST_LINES_OF_INTRODUCTION: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Apgcode,
    Life105,
    Life106,
    Macrocell,
    MCell,
    Npy,
    Numbers,
    Pbm,
    Picture,
    Png,
    Rle,
}

impl Kind {
    /// The format that `line` starts, if nothing else looks like that.
    fn marked_by(line: &str) -> Option<Self> {
        let line = line.trim();
        let start = line[..line.floor_char_boundary(32)].to_lowercase().replace(char::is_whitespace, "");
        let magic = [
            ("[m2]", Self::Macrocell),
            ("#mcell", Self::MCell),
            ("#life1.06", Self::Life106),
            ("#life1.0", Self::Life105),
        ];
        match magic.into_iter().find(|(magic, _)| start.starts_with(magic)) {
            Some((_, kind)) => Some(kind),
            None if pbm::looks_like(line) => Some(Self::Pbm),
            None if apgcode::looks_like(line) => Some(Self::Apgcode),
            None => rle::is_unmistakable(line).then_some(Self::Rle),
        }
    }

    /// The format whose cells `line` could be.
    fn suggested_by(line: &str) -> Option<Self> {
        if plaintext::is_row(line) {
            Some(Self::Picture)
        } else if matches!(numbers::count_fields(line), (1.., 0)) {
            Some(Self::Numbers)
        } else {
            rle::looks_like(line.trim()).then_some(Self::Rle)
        }
    }
}

/// Takes in the comments before the pattern, and leaves `source` at its first line.
pub fn seek_pattern(source: &mut Source, draft: &mut Draft) -> Result<Kind> {
    match source.peek(npy::MAGIC.len())? {
        start if start.starts_with(npy::MAGIC) => return Ok(Kind::Npy),
        start if start.starts_with(png::MAGIC) => return Ok(Kind::Png),
        [b'P', b'K', 3, 4, ..] => {
            return Err(invalid!("this is a zip archive, as .npz is; take the pattern or array out first"));
        }
        _ => {}
    }
    let mut line = String::new();
    let mut is_empty = true;
    for _ in 0..MOST_HEADER_LINES {
        let Some(ahead) = source.peek_line()? else {
            return Err(invalid!(
                "{}",
                if is_empty { "the file is empty" } else { "there are comments, but no pattern" }
            ));
        };
        if let Some(kind) = Kind::marked_by(&ahead) {
            return Ok(kind);
        } else if !ahead.is_empty() && (!is_comment(&ahead) || plaintext::is_row(&ahead)) {
            return seek_among_other_text(source, draft);
        }
        source.read_line(&mut line)?;
        if !ahead.is_empty() {
            draft.note(line.trim())?;
            is_empty = false;
        }
    }
    Err(invalid!("the pattern does not start within the limit of {MOST_HEADER_LINES} lines"))
}

fn seek_among_other_text(source: &mut Source, draft: &mut Draft) -> Result<Kind> {
    let ahead = source.peek_lines()?;
    let is_binary = ahead.iter().any(|line| line.contains('\0') && !is_comment(line));
    let lines: Vec<Line> =
        ahead.iter().take(if is_binary { 1 } else { usize::MAX }).map(|line| Line::first(line)).collect();
    let (first, kind) = match find_start(&lines) {
        Ok(start) => start,
        Err(unknown) => {
            (0..=unknown).try_for_each(|_| source.read_line(&mut String::new()).map(drop))?;
            return Err(invalid!("not a pattern in any known format: \"{}\"", excerpt(ahead[unknown].trim())));
        }
    };
    let mut is_alone = lines[first].text == ahead[first];
    for (line, whole) in lines[..first].iter().zip(&ahead) {
        source.read_line(&mut String::new())?;
        is_alone &= whole.trim().is_empty() || is_comment(whole);
        match line.text.trim() {
            comment if is_comment(comment) => draft.note(comment)?,
            // A script for LifeViewer, which also finds it in a comment.
            script if script.starts_with("[[") => draft.remark(script)?,
            _ => {}
        }
    }
    if !is_alone {
        draft.is_among_other_text = true;
        let mut is_first = true;
        source.narrow(|line| {
            let line = if std::mem::take(&mut is_first) { Line::first(line) } else { Line::later(line, kind) };
            (line.text, line.closes)
        })?;
    }
    Ok(kind)
}

/// The pattern's first line and its format, or else the line that is in the way.
fn find_start(lines: &[Line]) -> Result<(usize, Kind), usize> {
    let suggested = |index: usize| lines.get(index).and_then(|line| Kind::suggested_by(line.text));
    let marked = |index: usize| Some((index, Kind::marked_by(lines[index].text)?));
    // Below sentences, one line that could be cells is too little to go by.
    let plausible = |index: usize| {
        let (kind, line) = (suggested(index)?, &lines[index]);
        let is_topmost = lines[..index].iter().all(|above| above.text.trim().is_empty() || is_comment(above.text));
        let is_whole = kind == Kind::Rle && line.text.contains('!') || line.text.contains("]]");
        let is_fenced = lines[index.saturating_sub(1)..=index].iter().any(|line| line.opens);
        (is_topmost || is_whole || is_fenced || suggested(index + 1) == Some(kind)).then_some((index, kind))
    };
    let (mut first, kind) = (0..lines.len())
        .find_map(marked)
        .or_else(|| (0..lines.len()).filter(|&index| !is_comment(lines[index].text)).find_map(plausible))
        .or_else(|| (0..lines.len()).find_map(plausible))
        .ok_or(0usize)?;
    if suggested(first) != Some(kind) {
        return Ok((first, kind));
    }
    let is_introduction = |line: &&Line| {
        !line.text.trim().is_empty() && !is_comment(line.text) && Kind::suggested_by(line.text).is_none()
    };
    if lines[..first].iter().filter(is_introduction).count() > MOST_LINES_OF_INTRODUCTION {
        return Err(0);
    }
    // With no header to mark the start, nothing above may look like more of the pattern.
    let has_only_hashes = plaintext::is_row_of_hashes(lines[first].text);
    for (index, line) in lines[..first].iter().enumerate().rev() {
        let is_more = match is_comment(line.text) {
            true => has_only_hashes && plaintext::is_row_of_hashes(line.text),
            false if kind == Kind::Rle => rle::looks_like(line.text.trim()),
            false => suggested(index) == Some(kind),
        };
        if lines[index + 1].opens {
            break;
        } else if is_more {
            first = index;
        } else if line.opens || is_comment(line.text) || is_prose(line.text, kind) {
            break;
        } else if !line.text.trim().is_empty() {
            return Err(index);
        }
    }
    Ok((first, kind))
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '!']) && !numbers::starts_with_error_value(line)
}

/// Whether `line` is plainly words, and no damaged header or row of a pattern of this `kind`.
fn is_prose(line: &str, kind: Kind) -> bool {
    let is_cell = |c: char| c.is_ascii_digit() || ".*$#boOxX".contains(c);
    let symbols = || line.chars().filter(|c| !c.is_whitespace());
    let is_word = |word: &str| word.len() > 3 && word.chars().filter(|&c| !is_cell(c)).count() > 1;
    let is_wordy = line.split(|c: char| !c.is_alphabetic()).any(is_word)
        || 2 * symbols().filter(|&c| is_cell(c)).count() < symbols().count();
    match kind {
        Kind::Numbers => match numbers::count_fields(line) {
            (0, others) => others > 1 || is_wordy,
            (numbers, others) => numbers <= others && !line.contains([',', ';', '\t']),
        },
        Kind::Rle => is_wordy && !line.contains('$') && (!line.contains('=') || line.contains("[[")),
        _ => {
            is_wordy && !line.split_whitespace().next().is_some_and(|start| start.len() > 1 && plaintext::is_row(start))
        }
    }
}

/// A line without the quote marks, tags and fences around it.
struct Line<'a> {
    text: &'a str,
    /// Whether a tag or a fence stands before the text, and whether the pattern ends after it.
    opens: bool,
    closes: bool,
}

impl<'a> Line<'a> {
    fn of(mut text: &'a str) -> Self {
        let mut opens = false;
        loop {
            let start = text.trim_start();
            if let Some(rest) = start.strip_prefix('>') {
                text = rest.strip_prefix(' ').unwrap_or(rest);
            } else if let Some(rest) = start.strip_prefix(['`', '~']).or_else(|| after_tag(start)) {
                (text, opens) = (rest, true);
            } else {
                break;
            }
        }
        let closing_tag = ["[/", "</"].iter().filter_map(|tag| text.find(tag)).min();
        // A comment may quote anything, but a lone `!` is the end of RLE.
        let end = closing_tag
            .into_iter()
            .chain(text.find('`'))
            .min()
            .filter(|&end| !is_comment(text) || text[..end].trim() == "!");
        Self { text: &text[..end.unwrap_or(text.len())], opens, closes: end.is_some() }
    }

    /// One in which a pattern might start. RLE may do so in the middle of a sentence.
    fn first(text: &'a str) -> Self {
        let line = Self::of(text);
        let start = rle::find_after_words(text).filter(|_| !is_comment(line.text) && !rle::is_unmistakable(line.text));
        start.map_or(line, |start| Self { opens: true, ..Self::of(&text[start..]) })
    }

    /// Any after that. RLE has an end mark of its own, and other patterns end where words begin.
    fn later(text: &'a str, kind: Kind) -> Self {
        let line = Self::of(text);
        let are_words =
            || !is_comment(line.text) && Kind::suggested_by(line.text).is_none() && is_prose(line.text, kind);
        if line.opens || kind != Kind::Rle && are_words() { Self { text: "", closes: true, ..line } } else { line }
    }
}

/// What follows an opening tag such as `[code]`, `[quote="Someone"]` or `<pre>`.
fn after_tag(text: &str) -> Option<&str> {
    let in_brackets = text.strip_prefix('[').and_then(|text| text.split_once(']'));
    let (tag, rest) = in_brackets.or_else(|| text.strip_prefix('<')?.split_once('>'))?;
    let name = tag.split(['=', ' ']).next()?;
    let is_name = name.chars().all(|c| c.is_ascii_alphabetic()) && numbers::count_fields(name) == (0, 1);
    is_name.then_some(rest)
}
