//! `teralife census`: run a pattern until it has settled, and list its objects.

use teralife::census::{Census, Object, Outcome};

use super::args::CensusArgs;
use super::progress::Progress;
use super::{Failure, print, usage};

pub fn census(args: &CensusArgs) -> Result<(), Failure> {
    let (pattern, backend) = args.world.open_to_watch("census")?;
    Census::check_rule(&pattern.rule).map_err(usage)?;
    let mut progress = Progress::with_no_end("");
    let outcome = Outcome::of(&pattern, args.limit, &backend, |generation| progress.pass(generation))?;
    drop(progress);
    if args.json {
        return print(outcome.report(&pattern)?);
    }
    let census = outcome.objects()?;
    let counts = census.entries.iter().map(|entry| (&entry.object, entry.count()));
    print(&outcome)?;
    print_table(None, counts.map(|(object, count)| (object, count, String::new())))?;
    match census.other_cells {
        0 => Ok(()),
        cells => print(format_args!("{cells} cells belong to no object")),
    }
}

/// A line for each object, with its count and, if there is a heading for that, one more column.
pub fn print_table<'a>(
    extra: Option<&str>,
    objects: impl Iterator<Item = (&'a Object, u64, String)>,
) -> Result<(), Failure> {
    let heading = ["count", "name", "kind", extra.unwrap_or_default(), "apgcode"].map(str::to_owned);
    let rows = objects.map(|(object, count, extra)| {
        [count.to_string(), object.name().unwrap_or_default().into(), object.describe(), extra, object.apgcode.clone()]
    });
    let rows = Vec::from_iter([heading].into_iter().chain(rows));
    let [counts, names, kinds, extras] =
        [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let extras = if extra.is_some() { extras + 2 } else { 0 };
    rows.iter().filter(|_| rows.len() > 1).try_for_each(|[count, name, kind, extra, apgcode]| {
        print(format_args!("{count:>counts$}  {name:names$}  {kind:kinds$}  {extra:extras$}{apgcode}"))
    })
}
