//! Reads the three notations: `R5,C0,M1,S34..58,B34..45,NM`, `R5,C0,S33-57,B34-45` and `5,34,45,34,58`.

use super::shape::Shape;
use super::{Ranged, Sums};
use crate::rule::kept::{Keeper, Kept};

/// Golly's limit too. It bounds the cells of a listed neighbourhood.
const LONGEST_RULE: usize = 2000;
const MALFORMED: &str = "Larger than Life is written R5,C0,M1,S34..58,B34..45,NM or R5,C0,S33-57,B34-45";

/// `text` has no spaces.
pub fn looks_like(text: &str) -> bool {
    text.contains(',') && text.trim_start_matches(['r', 'R']).starts_with(|c: char| c.is_ascii_digit())
}

pub fn parse(text: &str) -> Result<Kept<Ranged>, String> {
    if text.len() >= LONGEST_RULE {
        return Err(format!("a rule is shorter than {LONGEST_RULE} characters"));
    }
    let text = match text.split(',').collect::<Vec<_>>()[..] {
        [range, b1, b2, s1, s2] if range.starts_with(char::is_numeric) => {
            format!("R{range},C0,M1,S{s1}..{s2},B{b1}..{b2},NM")
        }
        _ => text.to_uppercase(),
    };
    let (head, shape_text) = text.split_once(",N").unwrap_or((&text, "M"));
    let (head, birth) = head.split_once(",B").ok_or(MALFORMED)?;
    let (head, survival) = head.split_once(",S").ok_or(MALFORMED)?;
    let field = |letter: char| head.split(',').find_map(|field| field.strip_prefix(letter)).map(number).transpose();
    if head.split(',').count() != ['R', 'C', 'M'].iter().filter(|&&letter| head.contains(letter)).count() {
        return Err(MALFORMED.into());
    }
    let (range, middle) = (field('R')?.ok_or(MALFORMED)?, field('M')?);
    let states = match field('C')?.unwrap_or(0) {
        states @ ..=256 => states.max(2) as u16,
        _ => return Err("the number of states must be from 0 to 256".into()),
    };
    if middle.is_some_and(|middle| middle > 1) {
        return Err("M is 1 if a cell counts itself, or else 0".into());
    }
    let (birth, survival) = (counts(birth)?, counts(survival)?);

    // Golly's own spelling, which has an M only beside single runs.
    let head = format!("R{range},C{}", if states > 2 { states } else { 0 });
    let spelling = match (middle, &survival.0[..], &birth.0[..]) {
        (Some(middle), [[s1, s2]], [[b1, b2]]) => format!("{head},M{middle},S{s1}..{s2},B{b1}..{b2},N{shape_text}"),
        (Some(1), ..) => return Err("with M1, birth and survival are one range each, such as S34..58".into()),
        _ if shape_text == "M" => format!("{head},S{},B{}", spell(&survival), spell(&birth)),
        _ => format!("{head},S{},B{},N{shape_text}", spell(&survival), spell(&birth)),
    };
    static KEPT: Keeper<Ranged> = Keeper::new();
    KEPT.keep(&spelling, || {
        let (shape, weights) = Shape::read(shape_text, range)?;
        if weights.as_ref().is_some_and(|weights| weights.len() != usize::from(states)) {
            return Err(format!("there must be a weight for each of the {states} states"));
        }
        let ([negative, positive], excess) = (shape.totals(), shape.excess(middle == Some(1)));
        let most = positive * i64::from(weights.iter().flatten().copied().max().unwrap_or(1)) - excess;
        if let Some(count) =
            birth.0.iter().chain(&survival.0).map(|run| run[1]).find(|&count| count > most.max(positive - 1))
        {
            return Err(format!("the count reaches only {most} in this neighbourhood, so {count} is too many"));
        }
        let of_dead = weights.as_ref().map_or(0, |weights| weights[0]);
        let values = weights.map(|weights| weights.iter().map(|weight| weight - of_dead).collect());
        let in_empty_space = i64::from(of_dead) * (positive + negative);
        let as_sums =
            |counts: &Sums, excess: i64| counts.mapped(|run| run.map(|count| count + excess - in_empty_space));
        Ranged::new(spelling.clone(), shape, states, values, [as_sums(&birth, 0), as_sums(&survival, excess)])
    })
}

fn number(text: &str) -> Result<i64, String> {
    text.parse::<u32>().map(i64::from).map_err(|_| MALFORMED.into())
}

fn counts(list: &str) -> Result<Sums, String> {
    let run = |text: &str| {
        let (first, last) = text.split_once("..").or_else(|| text.split_once('-')).unwrap_or((text, text));
        match [number(first)?, number(last)?] {
            [first, last] if first > last => Err(format!("the counts {text} run backwards")),
            run => Ok(run),
        }
    };
    list.split(',').filter(|text| !text.is_empty()).map(run).collect::<Result<Vec<_>, String>>().map(Sums::new)
}

fn spell(counts: &Sums) -> String {
    let run = |&[first, last]: &[i64; 2]| if first == last { first.to_string() } else { format!("{first}-{last}") };
    counts.0.iter().map(run).collect::<Vec<_>>().join(",")
}
