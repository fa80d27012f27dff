//! MCell's `.mcl` files, read as Golly does. Every line has a tag, and those of the cells hold a dialect of RLE.

use super::draft::Draft;
use super::rle::LETTERS;
use super::source::Source;
use crate::error::{excerpt, invalid};
use crate::{BigPoint, Point, Rect, Result, Size};

/// The families whose rules MCell spells as Golly does.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];
/// How two of MCell's own tables start. The longer form of the first numbers its marks differently.
const HISTORICAL_LIFE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
const LIFE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";

#[derive(Default)]
struct Settings {
    game: String,
    rule: String,
    /// A name for the rule that Golly knows.
    for_golly: Option<String>,
    board: Option<Size>,
    wraps: bool,
}

/// How far the cells have been read. A run may go on in the next line.
#[derive(Default)]
struct Cursor {
    at: Point,
    count: u64,
    page: u8,
    /// Around the live cells so far.
    bounds: Option<Rect>,
    has_other_marks: bool,
}

pub fn read(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let (mut line, mut settings, mut cursor) = (String::new(), Settings::default(), None);
    while source.read_line(&mut line)? {
        let line = line.trim();
        let (tag, text) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (&*tag.to_uppercase(), text.trim()) {
            ("#L", cells) => match &mut cursor {
                Some(cursor) => cursor,
                None => cursor.insert(settings.apply(draft)?),
            }
            .read(cells, draft)?,
            ("#GAME" | "#RULE" | "#GOLLY" | "#BOARD" | "#WRAP", _) if cursor.is_some() => {
                return Err(invalid!("{tag} must come before the cells"));
            }
            ("#GAME", game) => settings.game = game.to_owned(),
            ("#RULE", part) => settings.rule += part,
            ("#GOLLY", rule) => settings.for_golly = Some(rule.to_owned()),
            ("#BOARD", size) => settings.board = Some(size.parse()?),
            ("#WRAP", flag) => settings.wraps = flag != "0",
            ("#D", _) => draft.remark(text)?,
            // The others are for MCell's window.
            _ if line.is_empty() || line.starts_with('#') => {}
            _ => return Err(invalid!("every line of an MCell file starts with a tag such as #L")),
        }
    }
    let cursor = cursor.ok_or_else(|| invalid!("there are no cells: those are in lines that start with #L"))?;
    if let Some((board, bounds)) = settings.board.map(Size::centred).zip(cursor.bounds) {
        let corner = board.min
            + Point::new((board.width() + 1 - bounds.width()) / 2, (board.height() + 1 - bounds.height()) / 2);
        draft.position = board.encloses(bounds.moved(corner)).then(|| BigPoint::from(corner));
    }
    Ok(())
}

impl Settings {
    fn apply(&self, draft: &mut Draft) -> Result<Cursor> {
        let is_known_game = self.game.is_empty() || GAMES.iter().any(|game| game.eq_ignore_ascii_case(&self.game));
        let rule = match (&self.for_golly, &*self.rule) {
            (Some(rule), _) => rule,
            (None, rule) if rule.starts_with(HISTORICAL_LIFE) => "LifeHistory",
            (None, rule) if rule.starts_with(LIFE) => "Life",
            (None, rule) if is_known_game => rule,
            _ if draft.has_other_rule() => "",
            _ => {
                let game = excerpt(&self.game);
                return Err(invalid!(
                    "MCell's \"{game}\" rules are not supported; a line \"#GOLLY name\" can name a table"
                ));
            }
        };
        let kind = if self.wraps { 'T' } else { 'P' };
        let grid = self.board.map_or(String::new(), |size| format!(":{kind}{},{}", size.width(), size.height()));
        draft.set_rule(&format!("{rule}{grid}"))?;
        draft.settle_rule()?;
        let has_other_marks = self.rule.strip_prefix(HISTORICAL_LIFE).is_some_and(|rest| rest.starts_with(','));
        Ok(Cursor { has_other_marks, ..Cursor::default() })
    }
}

impl Cursor {
    fn read(&mut self, text: &str, draft: &mut Draft) -> Result<()> {
        for symbol in text.chars().filter(|symbol| !symbol.is_whitespace()) {
            let length = self.count.clamp(1, Point::LIMIT as u64 + 1) as i64;
            match (symbol, self.page) {
                ('0'..='9', 0) => self.count = self.count.saturating_mul(10).saturating_add(symbol as u64 - '0' as u64),
                ('a'..='j', 0) => self.page = symbol as u8 - b'a' + 1,
                ('.', 0) => self.move_to(self.at + Point::new(length, 0))?,
                ('$', 0) => self.move_to(Point::new(0, self.at.y + length))?,
                ('A'..='X', page) => {
                    let state = match u64::from(page) * u64::from(LETTERS) + (symbol as u64 - 'A' as u64 + 1) {
                        8 if self.has_other_marks => 4,
                        state @ (3 | 5) if self.has_other_marks => 8 - state,
                        state => state,
                    };
                    // MCell colours the live cells of a two-state rule by their age, and saves those colours.
                    draft.cells.set(self.at, length as u64, draft.states.meaning(state).unwrap_or(1))?;
                    let run = Rect::new(self.at, length, 1);
                    self.bounds = Some(self.bounds.map_or(run, |bounds| bounds.union(run)));
                    self.move_to(self.at + Point::new(length, 0))?;
                }
                _ => return Err(invalid!("{symbol:?} is not part of MCell's format")),
            }
        }
        Ok(())
    }

    fn move_to(&mut self, place: Point) -> Result<()> {
        (self.at, self.count, self.page) = (place.within_limit()?, 0, 0);
        Ok(())
    }
}
