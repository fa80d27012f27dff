//! A soup search behind the page, with a worker for each spare core.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use teralife::Result;
use teralife::search::Haul;
use web_time::Instant;

use crate::app::messages::{Event, Reporter};
use crate::app::prospect::WORTH_KEEPING;
use crate::browser;
use crate::mailbox::Helper;
use crate::tasks::Task;

/// Each worker has so many soups to itself, which is days of work.
const SHARE: u64 = 10_000_000_000;

pub async fn run(haul: Haul, is_wanted: Rc<Cell<bool>>, reporter: Reporter) {
    search(haul, &is_wanted, &reporter).await.unwrap_or_else(|error| reporter.outcome(Err(error)));
    reporter.send(Event::SearchEnded);
}

async fn search(earlier: Haul, is_wanted: &Cell<bool>, reporter: &Reporter) -> Result<()> {
    let first = earlier.ranges().last().map_or(0, |range| range.end);
    let start = |index| {
        let start = first + u64::from(index) * SHARE;
        Helper::on(&Task::Search(Haul::new(earlier.terms().clone()), start..start + SHARE))
    };
    let (helpers, mut time) = ((0..browser::spare_cores()).map(start).collect::<Result<Vec<_>>>()?, Duration::ZERO);
    loop {
        browser::until_visible().await;
        let (goes_on, started, mut haul) = (is_wanted.get(), Instant::now(), earlier.clone());
        helpers.iter().try_for_each(|helper| helper.0.send(&goes_on))?;
        for helper in &helpers {
            let (share, notice): (Haul, Option<String>) = helper.outcome().await?;
            haul.merge(share)?;
            notice.into_iter().for_each(|notice| reporter.send(Event::Failed(notice)));
        }
        time += started.elapsed();
        if time >= WORTH_KEEPING {
            browser::ask_before_leaving(true);
        }
        let rate = (haul.soups() - earlier.soups()) as f64 / time.as_secs_f64();
        reporter.send(Event::Searched(haul.into(), rate));
        if !goes_on {
            return Ok(());
        }
    }
}
