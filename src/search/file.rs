//! A haul as JSON, which is also its stored form, and as CSV.

use std::io::{Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Find, Haul, Lifespan, Terms};
use crate::census::Object;
use crate::error::{excerpt, invalid};
use crate::whole_file::WholeFile;
use crate::{Error, Result};

const FORMAT: &str = "teralife-search";
const VERSION: u64 = 1;
const LARGEST_FILE: u64 = 1 << 30;

/// What every version starts with.
#[derive(Serialize, Deserialize)]
struct Heading {
    format: String,
    version: u64,
}

/// The fields that are not read follow from the others.
#[derive(Serialize, Deserialize)]
struct Document {
    #[serde(flatten)]
    heading: Heading,
    rule: String,
    symmetry: String,
    root: String,
    soups: u64,
    ranges: Vec<Span>,
    objects: Vec<Row>,
    longest_lived: Vec<Life>,
}

#[derive(Serialize, Deserialize)]
struct Span {
    first: u64,
    soups: u64,
}

#[derive(Serialize, Deserialize)]
struct Row {
    #[serde(flatten)]
    object: Object,
    count: u64,
    samples: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Life {
    soup: String,
    generations: u64,
}

impl Haul {
    /// On one line.
    pub fn to_json(&self) -> String {
        let terms = &self.terms;
        let row = |find: &Find| Row {
            object: find.object.clone(),
            count: find.count,
            samples: find.samples.iter().map(|&index| terms.id(index)).collect(),
        };
        let life = |life: &Lifespan| Life { soup: terms.id(life.index), generations: life.generations };
        let document = Document {
            heading: Heading { format: FORMAT.into(), version: VERSION },
            rule: terms.rule.to_string(),
            symmetry: terms.symmetry.to_string(),
            root: terms.root.clone(),
            soups: self.soups(),
            ranges: self
                .ranges
                .iter()
                .map(|range| Span { first: range.start, soups: range.end - range.start })
                .collect(),
            objects: self.finds().into_iter().map(row).collect(),
            longest_lived: self.longest_lived.iter().map(life).collect(),
        };
        serde_json::to_string(&document).expect("it has no map whose keys could be refused")
    }

    /// The reverse of [`Self::to_json`].
    pub fn from_json(text: &str) -> Result<Self> {
        let damaged =
            |cause: &dyn std::fmt::Display| invalid!("not a whole search result: {}", excerpt(&cause.to_string()));
        let heading: Heading = serde_json::from_str(text).map_err(|cause| damaged(&cause))?;
        if heading.format != FORMAT {
            return Err(damaged(&format_args!("its format is not \"{FORMAT}\"")));
        } else if heading.version != VERSION {
            return Err(invalid!(
                "this search result has version {}, and this teralife reads version {VERSION}",
                heading.version
            ));
        }
        let document: Document = serde_json::from_str(text).map_err(|cause| damaged(&cause))?;
        let mut haul = Self::new(Terms::new(document.rule.parse()?, document.symmetry.parse()?, Some(&document.root))?);
        let ranges = document.ranges.iter().map(|span| Some(span.first..span.first.checked_add(span.soups)?));
        haul.cover(&ranges.collect::<Option<Vec<_>>>().ok_or_else(|| damaged(&"a range passes 2^64"))?)?;
        if haul.soups() != document.soups {
            return Err(damaged(&"its ranges do not add up to its soups"));
        }
        let ranges = haul.ranges.clone();
        let index_of = |id: &String| {
            let index = id.strip_prefix(&document.root).and_then(|index| index.parse().ok());
            let index = index.filter(|index| ranges.iter().any(|range| range.contains(index)));
            index.ok_or_else(|| damaged(&format_args!("\"{id}\" is not one of its soups")))
        };
        for Row { object, count, samples } in document.objects {
            let is_code = object.apgcode.starts_with(char::is_alphabetic)
                && object.apgcode.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !is_code || object.period == Some(0) || haul.finds.contains_key(&object.apgcode) {
                return Err(damaged(&format_args!("the entry for \"{}\" is wrong or repeated", object.apgcode)));
            }
            haul.add(Find { object, count, samples: samples.iter().map(index_of).collect::<Result<_>>()? });
        }
        for Life { soup, generations } in &document.longest_lived {
            haul.add_lifespans([Lifespan { index: index_of(soup)?, generations: *generations }]);
        }
        Ok(haul)
    }

    /// Reads a file of that JSON.
    pub fn open(path: &Path) -> Result<Self> {
        let mut text = String::new();
        std::fs::File::open(path)
            .and_then(|file| {
                encoding_rs_io::DecodeReaderBytesBuilder::new()
                    .strip_bom(true)
                    .build(file.take(LARGEST_FILE))
                    .read_to_string(&mut text)
            })
            .map_err(|cause| Error::reading(path.display(), cause))?;
        Self::from_json(&text).map_err(|cause| invalid!("{}: {cause}", path.display()))
    }

    /// A heading, and a row for each object. A soup's id is the `root` followed by one of the `samples`.
    pub fn to_csv(&self) -> String {
        // A spreadsheet takes text that starts with one of these for a formula.
        let guard = if self.terms.root.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        let root = format!("\"{guard}{}\"", self.terms.root.replace('"', "\"\""));
        let rows = self.finds().into_iter().map(|Find { object, count, samples }| {
            let (name, speed) = (object.name().unwrap_or_default(), object.speed().unwrap_or_default());
            let period = object.period.map_or(String::new(), |period| period.to_string());
            let samples = Vec::from_iter(samples.iter().map(u64::to_string)).join(" ");
            format!("\n{},{name},{},{period},\"{speed}\",{count},{root},{samples}", object.apgcode, object.kind())
        });
        format!("apgcode,name,kind,period,speed,count,root,samples{}", rows.collect::<String>())
    }

    /// Writes the file whole or not at all: as CSV if its name ends in `.csv`, and otherwise as JSON.
    pub fn save(&self, path: &Path) -> Result<()> {
        let file = WholeFile::create(path)?;
        let text = if Self::is_csv(path) { self.to_csv() } else { self.to_json() };
        writeln!(file.handle(), "{text}").map_err(|cause| file.error(cause))?;
        file.commit()
    }

    /// Whether [`Self::save`] writes CSV there, which cannot be opened again.
    pub fn is_csv(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"))
    }
}
