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
