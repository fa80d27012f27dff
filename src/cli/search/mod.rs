//! `teralife search` and `teralife merge`: the census of many soups.

mod store;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use teralife::search::{Haul, Listing, Search, Terms};
use teralife::{Error, invalid};

use self::store::Store;
use super::args::{HaulOutputArgs, MergeArgs, SearchArgs};
use super::census::print_table;
use super::progress::{Progress, TICK};
use super::{Failure, ignoring_closed_pipe, print, usage};
use crate::console::{Interruption, tell};

/// The first save comes soon, and later ones at twice the interval up to the last.
const SAVE_INTERVALS: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(30)];

pub fn search(args: &SearchArgs) -> Result<(), Failure> {
    let end = args.first.checked_add(args.soups).ok_or_else(|| usage("the last soup's index would pass 2^64 - 1"))?;
    let mut store = args.report.output.as_deref().map(Store::claim).transpose()?;
    let earlier = store.as_ref().map(Store::earlier).transpose()?.flatten();
    let terms =
        Terms::chosen(args.rule.as_deref(), args.symmetry, args.root.as_deref(), earlier.as_ref().map(Haul::terms))
            .map_err(usage)?;
    let haul = earlier.unwrap_or_else(|| Haul::new(terms.clone()));
    if let Some(store) = store.as_ref().filter(|_| *haul.terms() != terms) {
        let (path, other) = (store.json_path().display(), haul.terms());
        return Err(invalid!("{path} holds a search of {other}, which this one would replace; give another -o").into());
    }
    let (soups_before, started) = (haul.soups(), Instant::now());
    if soups_before > 0 {
        tell(format_args!("Resuming, with {soups_before} soups counted already."));
    } else if args.root.is_none() {
        tell(format_args!("root {}", terms.root()));
    }
    let (backend, interruption) = (args.backend.open(args.adapter.as_deref())?, Interruption::catch());
    let mut search = if args.each { Search::start_listing } else { Search::start }(haul, args.first..end, &backend)?;
    search.leave_gpu_behind();
    let ended = follow(&mut search, &terms, store.as_mut(), interruption);
    let (is_complete, device) = (search.remaining() == 0, search.gpu_name().unwrap_or("the CPU").to_owned());
    let haul = search.stop()?;
    let (soups, seconds) = (haul.soups() - soups_before, started.elapsed().as_secs_f64());
    tell(format_args!("{soups} soups in {seconds:.2} s on {device}: {:.0} a second", soups as f64 / seconds));
    let saved = store.as_mut().map_or(Ok(()), |store| store.save(&haul, is_complete));
    if !args.each && haul.soups() > 0 || is_complete && (args.report.json || args.report.csv) {
        report(&haul, &args.report)?;
    }
    saved?;
    if ended.is_err() && !is_complete {
        tell(if store.is_some() {
            "To resume, run the same command again."
        } else {
            "To be able to resume, give -o FILE.json."
        });
    }
    Ok(ended?)
}

/// Shows and saves the search as it goes. It ends early, with no error, only if there is no one left to read it.
fn follow(
    search: &mut Search,
    terms: &Terms,
    mut store: Option<&mut Store>,
    interruption: Interruption,
) -> teralife::Result<()> {
    let (total, mut interval) = (search.remaining(), SAVE_INTERVALS[0]);
    let (mut progress, mut saved) = (Progress::of_soups(total), Instant::now());
    loop {
        let has_more = search.wait(TICK)?;
        progress.reach(&(total - search.remaining()).into());
        search.take_notice().into_iter().for_each(|notice| progress.tell(notice));
        for (object, index) in search.take_rare_finds() {
            let name = object.name().map_or(String::new(), |name| format!("{name}, "));
            progress.tell(format_args!(
                "Found in {}: {name}{}, {}",
                terms.id(index),
                object.describe(),
                object.apgcode
            ));
        }
        let listed = list(&search.take_listings());
        if !has_more || listed.is_err() && store.is_none() {
            return ignoring_closed_pipe(listed);
        }
        ignoring_closed_pipe(listed)?;
        if interruption.has_come() {
            return Err(invalid!("interrupted"));
        }
        if let Some(store) = store.as_mut().filter(|_| saved.elapsed() >= interval) {
            // A full disk may have room again by the next time.
            store.save(search.haul()?, false).unwrap_or_else(|error| progress.tell(format_args!("warning: {error}")));
            (saved, interval) = (Instant::now(), SAVE_INTERVALS[1].min(2 * interval));
        }
    }
}

fn list(listings: &[Listing]) -> teralife::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    let write = |Listing { index, objects }: &Listing| {
        let entries = Vec::from_iter(objects.iter().map(|(object, count)| format!("{}:{count}", object.apgcode)));
        writeln!(out, "{index}\t{}", entries.join(" "))
    };
    listings
        .iter()
        .try_for_each(write)
        .and_then(|()| out.flush())
        .map_err(|cause| Error::writing("standard output", cause))
}

pub fn merge(args: &MergeArgs) -> Result<(), Failure> {
    let mut store = args.report.output.as_deref().map(Store::claim).transpose()?;
    let mut all = Haul::open(&args.files[0])?;
    for path in &args.files[1..] {
        all.merge(Haul::open(path)?).map_err(|cause| invalid!("{}: {cause}", path.display()))?;
    }
    if let Some(store) = &mut store {
        let is_within = |old: &Haul| {
            old.terms() == all.terms() && old.ranges().iter().all(|range| all.lacks(range.clone()).is_empty())
        };
        if store.earlier()?.is_some_and(|old| !is_within(&old)) {
            let path = store.json_path().display();
            return Err(
                invalid!("{path} holds other soups, which would be lost; merge it too, or give another -o").into()
            );
        }
        store.save(&all, true)?;
    }
    report(&all, &args.report)
}

fn report(haul: &Haul, args: &HaulOutputArgs) -> Result<(), Failure> {
    if args.json || args.csv {
        return print(if args.json { haul.to_json() } else { haul.to_csv() });
    }
    let (terms, finds) = (haul.terms(), haul.finds());
    let objects: u128 = finds.iter().map(|find| u128::from(find.count)).sum();
    print(format_args!("{} soups of {terms} left {objects} objects of {} kinds", haul.soups(), finds.len()))?;
    let sample = |samples: &[u64]| samples.first().map_or(String::new(), |&index| terms.id(index));
    print_table(Some("soup"), finds.iter().map(|find| (&find.object, find.count, sample(&find.samples))))?;
    if !haul.longest_lived().is_empty() {
        print("\nlongest-lived soups")?;
    }
    haul.longest_lived()
        .iter()
        .try_for_each(|life| print(format_args!("{:>7} generations  {}", life.generations, terms.id(life.index))))
}
