//! Reads a rule in any of the spellings in use.

use std::str::FromStr;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig, general_purpose::NO_PAD};

use super::table::{CENTRE, FULL, Table};
use super::{Neighbourhood, Rule, hensel};
use crate::error::RuleError;

/// Rules known by name. Case, spaces and punctuation in a name do not matter.
pub const NAMED_RULES: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Life without Death", "B3/S012345678"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Amoeba", "B357/S1358"),
    ("Anneal", "B4678/S35678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Coral", "B3/S45678"),
    ("Diamoeba", "B35678/S5678"),
    ("DryLife", "B37/S23"),
    ("Gnarl", "B1/S1"),
    ("Long Life", "B345/S5"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Morley", "B368/S245"),
    ("Pedestrian Life", "B38/S23"),
    ("Replicator", "B1357/S1357"),
    ("Serviettes", "B234/S"),
    ("Just Friends", "B2-a/S12"),
    ("tlife", "B3/S2-i34q"),
    ("Hexagonal Life", "B2/S34H"),
    ("Brian's Brain", "/2/3"),
    ("Star Wars", "345/2/4"),
    ("Bloomerang", "234/34678/24"),
    ("Fireworks", "2/13/21"),
    ("Frogs", "12/34/3"),
    ("Lava", "12345/45678/8"),
];

/// Further names, each beside the one in [`NAMED_RULES`] that it stands for.
const ALIASES: &[(&str, &str)] = &[
    ("Conway", "Life"),
    ("Conway's Life", "Life"),
    ("Game of Life", "Life"),
    ("Day and Night", "Day & Night"),
    ("Move", "Morley"),
];

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let text = text.trim();
        let rule = match text.split_at_checked(3) {
            Some((prefix, rest)) if prefix.eq_ignore_ascii_case("map") => parse_map(rest),
            _ => parse_counts(by_name(text).unwrap_or(text)),
        };
        match rule {
            Ok(rule) if rule.states > 2 && rule.table.get(0) => {
                Err(RuleError::new(text, "Generations rules with B0 are not supported"))
            }
            rule => rule.map_err(|cause| RuleError::new(text, cause)),
        }
    }
}

fn by_name(text: &str) -> Option<&'static str> {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let find = |table: &[(&str, &'static str)], name: &str| {
        let wanted = letters(name);
        table.iter().find(|(known, _)| letters(known) == wanted).map(|&(_, meaning)| meaning)
    };
    find(NAMED_RULES, find(ALIASES, text).unwrap_or(text))
}

/// Reads what follows `MAP`: a table in base64, then perhaps `/states`.
fn parse_map(text: &str) -> Result<Rule, String> {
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
    let table = Table::from_fn(|block| {
        let cells = neighbourhood.map_order(states).iter().enumerate();
        let entry: usize = cells.map(|(to, from)| usize::from(block >> from & 1) << to).sum();
        bytes[entry / 8] << (entry % 8) & 0x80 != 0
    });
    Ok(Rule { table, states, neighbourhood })
}

fn parse_counts(text: &str) -> Result<Rule, String> {
    let text = text.to_lowercase().replace(char::is_whitespace, "").replace('_', "/");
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
    let table = Table::from_fn(|block| {
        let conditions = if block & CENTRE == 0 { &birth } else { &survival };
        conditions.contains(&(block & neighbourhood.mask()))
    });
    Ok(Rule { table, states: parse_states(states)?, neighbourhood })
}

const UNKNOWN: &str = "not a known name, nor a rule such as B3/S23; rule tables are not supported";

fn unsupported_family(text: &str) -> Option<&'static str> {
    let digit_after = |prefix| text.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_numeric));
    if text.contains(',') && (digit_after('r') || text.starts_with(char::is_numeric)) {
        Some("Larger than Life rules")
    } else if digit_after('w') {
        Some("Wolfram's one-dimensional rules")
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
