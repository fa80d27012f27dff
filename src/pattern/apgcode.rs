//! Catagolue's apgcodes, such as `xq4_153` for the glider.

use super::draft::Draft;
use super::source::Source;
use crate::error::invalid;
use crate::{Point, Result};

const STRIP_HEIGHT: i64 = 5;

pub fn looks_like(text: &str) -> bool {
    let Some((prefix, cells)) = text.trim().split_once('_') else { return false };
    let number = ["xs", "xp", "xq"].iter().find_map(|kind| prefix.strip_prefix(kind));
    number.is_some_and(|number| number.parse::<u64>().is_ok()) && !cells.contains(['.', ' '])
}

/// The part of a code after its underscore, for `cells` whose top row and leftmost column are 0.
pub fn spell(cells: impl Iterator<Item = Point>) -> String {
    const LONGEST_BLANK: i64 = 39;
    let digit = |value: i64| char::from_digit(value as u32, 36).unwrap_or('?');
    let mut marks: Vec<_> =
        cells.map(|Point { x, y }| (Point::new(x, y / STRIP_HEIGHT), 1 << (y % STRIP_HEIGHT))).collect();
    marks.sort_unstable();
    let (mut text, mut at) = (String::new(), Point::default());
    for column in marks.chunk_by(|a, b| a.0 == b.0) {
        let place = column[0].0;
        text.extend((at.y..place.y).map(|_| 'z'));
        let mut blank = place.x - if place.y == at.y { at.x } else { 0 };
        while blank > 0 {
            let part = blank.min(LONGEST_BLANK);
            match part {
                1..=3 => text.push(['0', 'w', 'x'][part as usize - 1]),
                _ => text.extend(['y', digit(part - 4)]),
            }
            blank -= part;
        }
        text.push(digit(column.iter().map(|mark| mark.1).sum()));
        at = place + Point::new(1, 0);
    }
    text
}

pub fn read(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let mut line = String::new();
    source.read_line(&mut line)?;
    draft.note(&format!("#N {line}"))?;
    let mut symbols = line.trim().chars().skip_while(|&symbol| symbol != '_').skip(1);
    let mut at = Point::default();
    while let Some(symbol) = symbols.next() {
        match (symbol, symbol.to_digit(32)) {
            (_, Some(column)) => {
                for row in (0..STRIP_HEIGHT).filter(|row| column >> row & 1 == 1) {
                    draft.cells.set(at + Point::new(0, row), 1, 1)?;
                }
                at.x += 1;
            }
            ('w', _) => at.x += 2,
            ('x', _) => at.x += 3,
            ('y', _) => {
                let more = symbols.next().and_then(|digit| digit.to_digit(36));
                at.x += 4 + i64::from(more.ok_or_else(|| invalid!("in an apgcode, a digit or letter follows 'y'"))?);
            }
            ('z', _) => at = Point::new(0, at.y + STRIP_HEIGHT),
            ('_', _) => return Err(invalid!("apgcodes with more than two states are not supported")),
            (other, _) => return Err(invalid!("{other:?} is not part of an apgcode")),
        }
    }
    Ok(())
}
