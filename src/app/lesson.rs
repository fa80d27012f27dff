//! The running rule in words, and which of its sentences applies to a cell.

use std::ops::RangeInclusive;

use teralife::{CellForecast, Conditions, Rule, excerpt};

/// What is about to happen to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Born,
    Survives,
    /// It dies with too few neighbours, under a rule that has such a limit.
    Lonely,
    Dies,
    /// From one of a table's states to another.
    Changes,
}

pub struct Lesson {
    rule: Rule,
    /// A live cell with fewer neighbours is lonely.
    least_company: u32,
    pub clauses: Vec<(Fate, String)>,
    /// What else there is to know.
    pub note: Option<String>,
}

impl Lesson {
    pub fn of(rule: Rule) -> Self {
        let conditions = rule.conditions().filter(|_| !rule.has_b0());
        let least_company = match conditions.as_ref().map(|conditions| &conditions.survival[..]) {
            Some([only]) => *only.start(),
            _ => 0,
        };
        let in_general = |clauses: &[(Fate, &str)]| clauses.iter().map(|&(fate, text)| (fate, text.into())).collect();
        let clauses = match conditions {
            Some(conditions) => by_counts(&conditions),
            None if rule.is_table() || rule.has_b0() => in_general(
                &[
                    (Fate::Born, "An empty cell is filled."),
                    (Fate::Survives, "A cell stays as it is."),
                    (Fate::Dies, "A cell becomes empty."),
                    (Fate::Changes, "A cell takes another state."),
                ][..if rule.is_table() && rule.states() > 2 { 4 } else { 3 }],
            ),
            None => in_general(&[
                (Fate::Born, "A dead cell is born if its neighbours are arranged for birth."),
                (Fate::Survives, "A live cell survives if they are arranged for survival."),
                (Fate::Dies, "Any other live cell dies."),
            ]),
        };
        Self { rule, least_company, clauses, note: note_on(rule) }
    }

    pub fn fate_of(&self, cell: &CellForecast) -> Option<Fate> {
        match [cell.state, cell.next_state].map(|state| self.rule.is_live_state(state)) {
            [false, false] => None,
            [false, true] => Some(Fate::Born),
            [true, true] if self.rule.is_table() && cell.state != cell.next_state => Some(Fate::Changes),
            [true, true] => Some(Fate::Survives),
            [true, false] if cell.neighbours.is_some_and(|count| count < self.least_company) => Some(Fate::Lonely),
            [true, false] => Some(Fate::Dies),
        }
    }
}

/// Its common name if it has one, or else its notation.
pub fn title_of(rule: Rule) -> String {
    rule.name().map_or_else(|| excerpt(&rule.to_string()), str::to_owned)
}

fn by_counts(Conditions { neighbours, birth, survival }: &Conditions) -> Vec<(Fate, String)> {
    let mut clauses = Vec::new();
    if !birth.is_empty() {
        let noun = if birth[..] == [1..=1] { "neighbour" } else { "neighbours" };
        clauses.push((Fate::Born, format!("A dead cell with {} live {noun} is born.", listed(birth))));
    }
    let survives = (Fate::Survives, format!("A live cell with {} survives.", listed(survival)));
    match &survival[..] {
        [] => clauses.push((Fate::Dies, "Every live cell dies.".into())),
        [only] => {
            let (least, most) = (*only.start(), *only.end());
            clauses.push(survives);
            clauses.extend(
                (least > 0).then(|| (Fate::Lonely, format!("With fewer than {least}, it dies of loneliness."))),
            );
            clauses.extend(
                (most < *neighbours).then(|| (Fate::Dies, format!("With more than {most}, it dies of crowding."))),
            );
        }
        _ => clauses.extend([survives, (Fate::Dies, "Any other live cell dies.".into())]),
    }
    clauses
}

/// Such as "3 or 6 to 8".
fn listed(runs: &[RangeInclusive<u32>]) -> String {
    let words = |run: &RangeInclusive<u32>| match run.end() - run.start() {
        ..2 => run.clone().map(|count| count.to_string()).collect(),
        _ => vec![format!("{} to {}", run.start(), run.end())],
    };
    match Vec::from_iter(runs.iter().flat_map(words)).split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        only => only.map(|(only, _)| only.clone()).unwrap_or_default(),
    }
}

fn note_on(rule: Rule) -> Option<String> {
    let neighbours = rule.conditions().map(|conditions| conditions.neighbours).filter(|&count| count != 8);
    let fading =
        (rule.states() > 2 && rule.annotation().is_none() && !rule.is_table()).then(|| match rule.states() - 2 {
            1 => "A cell that dies fades for a generation, and cannot be born meanwhile.".to_owned(),
            stages => format!("A cell that dies fades for {stages} generations, and cannot be born meanwhile."),
        });
    let notes = [
        rule.is_table().then(|| "A table gives each cell's next state from the states around it.".into()),
        neighbours.map(|count| format!("Each cell has {count} neighbours.")),
        fading,
        rule.has_b0().then(|| "Cells are born in empty space, so only those that differ from it are shown.".into()),
        rule.annotation().map(|_| "Trails and marks are only a record, but a wall kills what touches it.".into()),
    ];
    notes.into_iter().flatten().reduce(|text, next| format!("{text} {next}"))
}
