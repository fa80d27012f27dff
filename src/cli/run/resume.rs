//! The command that finishes a run which has stopped, with the same files as if it never had.

use std::path::Path;

use clap::CommandFactory;
use clap::parser::ValueSource;

use super::places;
use super::shell::{self, Dialect};
use crate::cli::args::{Arguments, RunArgs};

/// The options that a saved world takes the place of.
const IN_THE_FILE: [&str; 9] = ["generations", "until", "size", "edges", "rule", "random", "cells", "soup", "symmetry"];

pub struct Resume<'a> {
    pub args: &'a RunArgs,
    pub end: &'a teralife::Count,
    pub seed: Option<u64>,
}

impl Resume<'_> {
    /// `purpose` and the command, for a world that is in `saved`.
    pub fn instructions(&self, purpose: &str, saved: &Path) -> String {
        // A recording's frames depend on all that came before, so only running again gives the same one.
        let starts_again = self.args.record.is_some() && !places::loses_its_input(self.args);
        // As it was called, because it may not be on the PATH.
        let program = std::env::args_os().next().unwrap_or_else(|| "teralife".into());
        let mut words = vec![program.to_string_lossy().into_owned(), "run".into()];
        let input = if starts_again { self.args.world.pattern.as_deref() } else { Some(saved) };
        // A leading dash would make the file an option.
        words.extend(input.map(|path| match path.to_string_lossy() {
            name if name.starts_with('-') => Path::new(".").join(path).to_string_lossy().into_owned(),
            name => name.into_owned(),
        }));
        if !starts_again {
            words.extend(["--until".into(), self.end.to_string()]);
        }
        for (name, value) in given_options() {
            match value {
                _ if name == "seed" || !starts_again && IN_THE_FILE.contains(&name.as_str()) => {}
                Some(path) if name == "record" && !starts_again => {
                    words.push(format!("--record={}", second_part(&path)))
                }
                Some(value) if value.starts_with('-') && value != "-" => words.push(format!("--{name}={value}")),
                value => words.extend(
                    [if name == "output" { "-o".into() } else { format!("--{name}") }].into_iter().chain(value),
                ),
            }
        }
        words.extend(self.seed.iter().flat_map(|seed| ["--seed".into(), seed.to_string()]));
        let purpose =
            if starts_again { &format!("{purpose}, from the start for the recording's sake") } else { purpose };
        shell::instructions(purpose, &words.iter().map(String::as_str).collect::<Vec<_>>(), Dialect::LIKELY)
    }
}

/// The long name of each option on the command line, with its value unless it is a flag.
fn given_options() -> Vec<(String, Option<String>)> {
    let mut grammar = Arguments::command();
    let matches = grammar.get_matches_mut();
    let Some((run, given)) = grammar.find_subcommand("run").zip(matches.subcommand_matches("run")) else {
        return Vec::new();
    };
    let mut options = Vec::new();
    for (id, option, name) in
        run.get_arguments().filter_map(|option| Some((option.get_id().as_str(), option, option.get_long()?)))
    {
        if given.ids().any(|known| known == id) && given.value_source(id) == Some(ValueSource::CommandLine) {
            let values = given.get_raw(id).into_iter().flatten().map(|value| value.to_string_lossy().into_owned());
            options.extend(values.map(|value| (name.to_owned(), option.get_action().takes_values().then_some(value))));
        }
    }
    options
}

/// A name for the rest of a recording, beside its first part.
fn second_part(path: &str) -> String {
    let (stem, ending) = path.rsplit_once('.').unwrap_or((path, ""));
    format!("{stem}-resumed.{ending}")
}
