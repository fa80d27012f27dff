//! What the window has to tell the user, until it is read or out of date.

use std::time::Duration;

use web_time::Instant;

const MOST_REMARKS: usize = 4;
/// A failure is not swept away by a key that was already on its way down.
const TIME_TO_NOTICE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    /// It stays true, and goes with time.
    News,
    /// It is about the present moment, and goes with the user's next action.
    Hint,
    Failure,
}

pub struct Remark {
    pub text: String,
    pub tone: Tone,
    made: Instant,
}

impl Remark {
    pub fn until(&self) -> Instant {
        self.made + Duration::from_secs(if self.tone == Tone::Failure { 12 } else { 4 })
    }
}

/// The newest is last.
#[derive(Default)]
pub struct Remarks(pub Vec<Remark>);

impl Remarks {
    pub fn add(&mut self, tone: Tone, text: impl ToString) {
        let text = sentence(text.to_string());
        self.0.retain(|remark| remark.text != text);
        self.0.push(Remark { text, tone, made: Instant::now() });
        self.0.drain(..self.0.len().saturating_sub(MOST_REMARKS));
    }

    /// The user has gone on to something else.
    pub fn move_on(&mut self) {
        self.0.retain(|remark| match remark.tone {
            Tone::News => true,
            Tone::Hint => false,
            Tone::Failure => remark.made.elapsed() < TIME_TO_NOTICE,
        });
    }

    /// Something has been opened, saved or picked up, so any earlier try is of no more interest.
    pub fn succeed(&mut self) {
        self.0.retain(|remark| remark.tone == Tone::News);
    }
}

/// With a capital and a full stop, except where those would change the name of a file.
pub fn sentence(mut text: String) -> String {
    let words = || text.split_whitespace();
    let starts_with_word =
        words().next().is_some_and(|word| word.trim_end_matches(',').chars().all(char::is_lowercase));
    let is_finished =
        words().next_back().is_none_or(|word| word.contains(std::path::is_separator) && word.contains('.'))
            || text.ends_with(['.', '?', '…']);
    if let Some(first) = text.get_mut(..1).filter(|_| starts_with_word) {
        first.make_ascii_uppercase();
    }
    if is_finished { text } else { text + "." }
}
