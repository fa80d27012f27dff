//! Reads a rule in any of the spellings in use.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig, general_purpose::NO_PAD};

use super::block::Block;
use super::table::{Flaw, Table, built_in, folders};
use super::truth::{CENTRE, FULL, Truth};
use super::{Annotation, Family, Neighbourhood, Rule, hensel, names, ranged};
use crate::error::RuleError;

/// Takes any notation, a name, or the path of a `.rule` file. A table is looked for in the working folder too.
impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        match Path::new(text.trim()) {
            path if Self::is_table_file(path) => Self::load(path),
            _ => Self::find(text, Path::new("")),
        }
    }
}

impl Rule {
    /// Whether `path` ends in `.rule`.
    pub fn is_table_file(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rule"))
    }

    /// Reads a `.rule` file.
    pub fn load(path: &Path) -> Result<Self, RuleError> {
        Self::from_file(path, folders::read_text(path))
    }

    /// The same from its `bytes`. In a browser, which has no folders, the table can then be found by its name.
    pub fn read(bytes: impl Read, path: &Path) -> Result<Self, RuleError> {
        Self::from_file(path, folders::decode(Ok(bytes), path))
    }

    fn from_file(path: &Path, text: Result<String, String>) -> Result<Self, RuleError> {
        let refusal = |cause| RuleError::new(&path.file_name().unwrap_or_default().to_string_lossy(), cause);
        let table = text.and_then(|text| folders::load(path, text, |name| Self::spelled(name).is_some()));
        Ok(Family::Table(table.map_err(refusal)?).into())
    }

    /// The rule that `text` spells out, or names without the help of any file.
    pub(crate) fn built_in(text: &str) -> Option<Self> {
        Self::spelled(text).or_else(|| by_name(text))
    }

    pub(crate) fn from_table(name: &str, text: &str) -> Result<Self, Flaw> {
        Ok(Family::Table(Table::read(name, text)?).into())
    }

    /// The rule that `text` spells out, if it does. No table can take such a name.
    pub(crate) fn spelled(text: &str) -> Option<Self> {
        parse_notation(text.trim()).ok()
    }

    /// The rule that `text` spells out or names, for a pattern in `folder`.
    pub(crate) fn find(text: &str, folder: &Path) -> Result<Self, RuleError> {
        let text = text.trim();
        let cause = match parse_notation(text) {
            Ok(rule) => return Ok(rule),
            Err(cause) if !folders::is_name(text) => return Err(RuleError::new(text, cause)),
            Err(cause) => cause,
        };
        if crate::IS_IN_BROWSER {
            let found = Table::latest(text).map(|table| Family::Table(table).into()).or_else(|| by_name(text));
            return found
                .ok_or_else(|| RuleError::new(text, format!("{cause}; if it is a table, open its .rule file first")));
        }
        let own = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let (mut places, of_golly) = (vec![own.to_owned()], folders::of_golly());
        places.extend(folders::chosen());
        let look_in = |places: &[PathBuf]| match folders::find(text, places) {
            Ok(table) => Ok(table.map(|table| Self::from(Family::Table(table)))),
            Err(cause) => Err(RuleError::new(text, cause)),
        };
        if let Some(rule) = look_in(&places)?.or_else(|| by_name(text)) {
            return Ok(rule);
        }
        look_in(&of_golly)?.ok_or_else(|| {
            let places: Vec<_> = places.iter().chain(&of_golly).map(|place| place.display().to_string()).collect();
            RuleError::new(text, format!("{cause}; and there is no table of that name in {}", places.join(", ")))
        })
    }
}

fn by_name(name: &str) -> Option<Rule> {
    let wolfram = name.to_lowercase().strip_prefix("rule").map(|number| format!("W{number}"));
    let meaning = names::meaning(name).or(wolfram.as_deref())?;
    built_in::find(meaning).map(|table| Family::Table(table).into()).or_else(|| parse_notation(meaning).ok())
}

fn parse_notation(text: &str) -> Result<Rule, String> {
    for (suffix, annotation) in [("history", Annotation::History), ("super", Annotation::Super)] {
        if let Some((base, ending)) = text.split_at_checked(text.len().saturating_sub(suffix.len()))
            && ending.eq_ignore_ascii_case(suffix)
        {
            let base = base.trim_end();
            let named = if base.is_empty() { Some(Rule::life()) } else { by_name(base) };
            let base = named.map_or_else(|| parse_plain(base, true), Ok)?;
            return base.with_annotation(Some(annotation)).map_err(RuleError::into_cause);
        }
    }
    parse_plain(text, false)
}

fn parse_plain(text: &str, is_annotated: bool) -> Result<Rule, String> {
    let tight = text.replace(char::is_whitespace, "");
    let lower = tight.to_lowercase();
    let wolfram = lower.strip_prefix('w').and_then(|number| number.parse::<u32>().ok());
    let block = match (text.split_at_checked(3), wolfram) {
        (Some((prefix, rest)), _) if prefix.eq_ignore_ascii_case("map") => parse_map(rest, is_annotated)?,
        (_, Some(number @ ..256)) if number % 2 == 0 => {
            Block { truth: Truth::wolfram(number as u8), neighbourhood: Neighbourhood::Moore, states: 2 }
        }
        (_, Some(_)) => return Err("Wolfram's rules are the even numbers up to 254; an odd one fills the plane".into()),
        _ if names::meaning(text) == Some("B3/S23") => return Ok(Rule::life()),
        _ if ranged::looks_like(&tight) => return Ok(Family::Ranged(ranged::parse(&tight)?).into()),
        _ => parse_counts(&lower)?,
    };
    if block.states > 2 && block.truth.get(0) {
        return Err("Generations rules with B0 are not supported".into());
    }
    Ok(Family::Block(block).into())
}

/// Reads what follows `MAP`: a table in base64, then perhaps `/states`.
fn parse_map(text: &str, is_annotated: bool) -> Result<Block, String> {
    const LENIENT: GeneralPurposeConfig = NO_PAD.with_decode_allow_trailing_bits(true);
    // Base64 has slashes of its own, so only the length tells where the table ends.
    let (neighbourhood, length) = match text.len() {
        86.. => (Neighbourhood::Moore, 86),
        22.. => (Neighbourhood::Hexagonal, 22),
        _ => (Neighbourhood::VonNeumann, 6),
    };
    let malformed = || "a MAP rule has 86, 22 or 6 base64 characters".to_owned();
    let (digits, rest) = text.split_at_checked(length).ok_or_else(malformed)?;
    let decoder = GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT);
    let bytes = decoder.decode(digits).map_err(|_| malformed())?;
    let states = match rest.strip_prefix("==").unwrap_or(rest) {
        "" => 2,
        rest => parse_states(rest.strip_prefix('/').ok_or_else(malformed)?)?,
    };
    let truth = Truth::from_fn(|block| {
        let cells = neighbourhood.map_order(states > 2 || is_annotated).iter().enumerate();
        let entry: usize = cells.map(|(to, from)| usize::from(block >> from & 1) << to).sum();
        bytes[entry / 8] << (entry % 8) & 0x80 != 0
    });
    Ok(Block { truth, states, neighbourhood })
}

/// `text` is in lower case, with no spaces.
fn parse_counts(text: &str) -> Result<Block, String> {
    let text = text.replace('_', "/");
    if let Some(family) = unsupported_family(&text) {
        return Err(format!("{family} are not supported"));
    }
    let is_notation = |c: char| c.is_ascii_digit() || "/-bsghvaceijknqrtwyz".contains(c);
    if !text.chars().all(is_notation) || !text.contains(|c: char| c.is_ascii_digit() || c == '/') {
        return Err(UNKNOWN.into());
    }
    let (text, neighbourhood) = split_neighbourhood(&text);
    let [birth, survival, states] = split_parts(&text).ok_or(UNKNOWN)?;
    let birth = parse_conditions(birth, neighbourhood)?;
    let survival = parse_conditions(survival, neighbourhood)?;
    let truth = Truth::from_fn(|block| {
        let conditions = if block & CENTRE == 0 { &birth } else { &survival };
        conditions.contains(&(block & neighbourhood.mask()))
    });
    Ok(Block { truth, states: parse_states(states)?, neighbourhood })
}

const UNKNOWN: &str = "not a known name, nor a rule such as B3/S23";

fn unsupported_family(text: &str) -> Option<&'static str> {
    if text.ends_with("investigator") {
        Some("Investigator rules")
    } else if text.starts_with('b') && text.ends_with('h') && text.contains(['o', 'm', 'p']) {
        Some("non-totalistic hexagonal rules")
    } else {
        None
    }
}

/// Takes off an `h` or `v`, which stands last or just before the number of states.
fn split_neighbourhood(text: &str) -> (String, Neighbourhood) {
    for (letter, neighbourhood) in [('h', Neighbourhood::Hexagonal), ('v', Neighbourhood::VonNeumann)] {
        if let Some((before, after)) = text.split_once(letter)
            && (after.is_empty() || after.starts_with('/'))
        {
            return (format!("{before}{after}"), neighbourhood);
        }
    }
    (text.to_owned(), Neighbourhood::Moore)
}

/// Splits into birth, survival and states. A letter says which is which; without, survival is first.
fn split_parts(text: &str) -> Option<[&str; 3]> {
    let mut parts: Vec<&str> = Vec::new();
    for mut piece in text.split('/') {
        while let Some(at) = piece.rfind(['b', 's', 'g']).filter(|&at| at > 0) {
            parts.push(&piece[at..]);
            piece = &piece[..at];
        }
        parts.push(piece);
    }
    let count = parts.len();
    let mut take = |letters: &[char]| {
        let at = parts.iter().position(|part| part.starts_with(letters))?;
        Some(&parts.remove(at)[1..])
    };
    let (birth, survival, states) = (take(&['b']), take(&['s']), take(&['c', 'g']));
    if count == 1 && birth.or(survival).is_none() {
        return None;
    }
    let mut unlabelled = parts.into_iter();
    let survival = survival.or_else(|| unlabelled.next()).unwrap_or("");
    let birth = birth.or_else(|| unlabelled.next()).unwrap_or("");
    let states = states.or_else(|| unlabelled.next()).unwrap_or("2");
    unlabelled.next().is_none().then_some([birth, survival, states])
}

fn parse_states(text: &str) -> Result<u16, String> {
    let states = text.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| "the number of states must be from 2 to 256".into())
}

/// The arrangements of neighbours that text such as `2-a34q` stands for.
fn parse_conditions(mut text: &str, neighbourhood: Neighbourhood) -> Result<Vec<u16>, String> {
    let mask = neighbourhood.mask();
    let mut blocks = Vec::new();
    while let Some(first) = text.chars().next() {
        let count = first.to_digit(10).ok_or(UNKNOWN)?;
        if count > mask.count_ones() {
            return Err(format!("a cell has {} neighbours, so {count} is too many", mask.count_ones()));
        }
        let rest = &text[1..];
        let (letters, rest) = rest.split_at(rest.find(char::is_numeric).unwrap_or(rest.len()));
        text = rest;
        if !letters.is_empty() && neighbourhood != Neighbourhood::Moore {
            return Err("letters after a count need all eight neighbours".into());
        }
        let excluding = letters.is_empty() || letters.starts_with('-');
        let mut named = Vec::new();
        for letter in letters.strip_prefix('-').unwrap_or(letters).chars() {
            let found = hensel::letters(count).find(|&(known, _)| known == letter);
            let (_, block) = found.ok_or_else(|| format!("{count}{letter} is no arrangement of neighbours"))?;
            named.extend(hensel::orientations(block));
        }
        let with_count = (0..=FULL).filter(|block| block & !mask == 0 && block.count_ones() == count);
        blocks.extend(with_count.filter(|block| named.contains(block) != excluding));
        blocks.sort_unstable();
        blocks.dedup();
    }
    Ok(blocks)
}
