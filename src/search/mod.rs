//! Runs many of Catagolue's soups and counts what they leave.
//!
//! ```
//! use teralife::search::{Haul, Search, Symmetry, Terms};
//! use teralife::{Backend, Rule};
//!
//! let terms = Terms::new(Rule::life(), Symmetry::default(), Some("k_demo"))?;
//! let haul = Search::start(Haul::new(terms), 0..1000, &Backend::Auto)?.finish()?;
//! let commonest = haul.finds()[0];
//! assert_eq!(commonest.object.name(), Some("block"));
//! println!("{} of them, the first in {}", commonest.count, haul.terms().id(commonest.samples[0]));
//! # Ok::<(), teralife::Error>(())
//! ```

mod assay;
mod dish;
mod feeder;
mod file;
mod fleet;
mod haul;
pub(crate) mod incubator;
mod queue;
mod record;
mod register;
mod soup;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread::JoinHandle;
use std::time::Duration;

use rayon::prelude::*;
use web_time::Instant;

pub use self::assay::Listing;
use self::assay::{Assayer, Batch};
pub use self::haul::{Find, Haul, Lifespan, Terms};
use self::queue::Queue;
use self::record::Record;
pub use self::soup::Symmetry;
use crate::census::{Kind, Object};
use crate::error::invalid;
use crate::simulation::scout::InDriver;
use crate::{Backend, Error, Result};

/// With more soups than this whose lifespans are not yet exact, those are worked out.
const MOST_CANDIDATES: usize = 200_000;
/// What first appears within so many soups is not rare.
const COMMON_WITHIN: u64 = 1000;

/// A thread reports this often at least, however slow its soups.
const LONGEST_BATCH: Duration = Duration::from_millis(100);
/// So many explosions, if they are at least one soup in so many, are worth a notice.
const TELLING_EXPLOSIONS: [u64; 2] = [3, 100];

/// From a search's threads.
enum Message {
    Counted(Box<Batch>),
    Failed(Error),
    Notice(String),
    /// The name of the GPU that has set to work.
    Joined(String),
}

/// What one of those threads does.
type Work = Box<dyn FnOnce(&Terms, &Queue, &SyncSender<Message>) -> Result<()> + Send>;

/// A search under way, on threads of its own. It stops when it is dropped.
pub struct Search {
    haul: Haul,
    queue: Arc<Queue>,
    messages: Receiver<Message>,
    feeder: Option<JoinHandle<()>>,
    /// In the place of threads.
    own_assayer: Option<Box<Assayer>>,
    /// The soups that it has yet to count.
    remaining: u64,
    /// Soups that may be among the longest-lived, each with a generation by which it has settled.
    candidates: Vec<Lifespan>,
    /// The soups that have yet to be listed, and the listings that have come.
    unlisted: VecDeque<Range<u64>>,
    listings: BTreeMap<u64, Listing>,
    rare_finds: Vec<(Object, u64)>,
    notices: Vec<String>,
    gpu_name: Option<String>,
}

impl Search {
    /// Starts on those of the `soups` that `haul` lacks. It fails if the rule is explosive.
    ///
    /// With [`Backend::Auto`], a long search shares its soups between the CPU and a hardware GPU, and goes on without
    /// that if it fails. Every backend, and any number of threads, gives the same haul.
    pub fn start(haul: Haul, soups: Range<u64>, backend: &Backend) -> Result<Self> {
        Self::launch(haul, soups, backend, false)
    }

    /// The same, but each soup's objects are also kept for [`Self::take_listings`].
    pub fn start_listing(haul: Haul, soups: Range<u64>, backend: &Backend) -> Result<Self> {
        Self::launch(haul, soups, backend, true)
    }

    /// The same as [`Self::start`] on the CPU, with no thread of its own: soups are counted within [`Self::wait`].
    pub fn start_alone(haul: Haul, soups: Range<u64>) -> Result<Self> {
        let mut search = Self::prepare(haul, soups, false)?;
        search.own_assayer = Some(Assayer::new(search.haul.terms())?.into());
        Ok(search)
    }

    fn launch(haul: Haul, soups: Range<u64>, backend: &Backend, lists: bool) -> Result<Self> {
        let mut search = Self::prepare(haul, soups, matches!(backend, Backend::Gpu(..)))?;
        let ((sender, messages), remaining) = (sync_channel(1024), search.remaining);
        search.messages = messages;
        let spawn = |work: Work| {
            let (terms, queue, sender) = (search.haul.terms().clone(), search.queue.clone(), sender.clone());
            let run =
                move || work(&terms, &queue, &sender).unwrap_or_else(|error| _ = sender.send(Message::Failed(error)));
            let spawned = std::thread::Builder::new().name("search".into()).spawn(run);
            spawned.map_err(|cause| invalid!("cannot start a thread: {cause}"))
        };
        for _ in 0..rayon::current_num_threads() {
            spawn(Box::new(move |terms, queue, sender| count_jobs(terms, queue, sender, lists)))?;
        }
        let (backend, in_driver) = (backend.clone(), InDriver::enter());
        search.feeder = Some(spawn(Box::new(move |terms, queue, sender| {
            let _held = in_driver;
            feeder::run(&backend, remaining, terms, queue, sender)
        }))?);
        Ok(search)
    }

    /// One at which nobody works yet.
    fn prepare(haul: Haul, soups: Range<u64>, is_for_gpu: bool) -> Result<Self> {
        let lacking = haul.lacks(soups);
        check_for_explosions(haul.terms())?;
        Ok(Self {
            haul,
            queue: Arc::new(Queue::new(lacking.clone(), is_for_gpu)),
            messages: sync_channel(0).1,
            feeder: None,
            own_assayer: None,
            remaining: lacking.iter().map(|range| range.end - range.start).sum(),
            candidates: Vec::new(),
            unlisted: lacking.into(),
            listings: BTreeMap::new(),
            rare_finds: Vec::new(),
            notices: Vec::new(),
            gpu_name: None,
        })
    }

    /// The soups that it has yet to count.
    pub fn remaining(&self) -> u64 {
        self.remaining
    }

    /// Takes in what its threads have counted, for so much `time` or until none remain. Gives whether any do.
    pub fn wait(&mut self, time: Duration) -> Result<bool> {
        let started = Instant::now();
        while self.remaining > 0 {
            let message = match &mut self.own_assayer {
                Some(assayer) => Ok(Message::Counted(count_some(assayer, &self.queue)?.into())),
                None => self.messages.recv_timeout(time.saturating_sub(started.elapsed())),
            };
            match message {
                Ok(Message::Counted(batch)) => self.take_in(*batch)?,
                Ok(Message::Notice(notice)) => self.notices.push(notice),
                Ok(Message::Joined(name)) => self.gpu_name = Some(name),
                Ok(Message::Failed(error)) => return Err(error),
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return Err(invalid!("the search's threads have stopped")),
            }
            if started.elapsed() >= time {
                break;
            }
        }
        Ok(self.remaining > 0)
    }

    fn take_in(&mut self, batch: Batch) -> Result<()> {
        if self.haul.soups() >= COMMON_WITHIN {
            let is_rare = |find: &&Find| self.haul.find(&find.object.apgcode).is_none() && is_notable(&find.object);
            self.rare_finds
                .extend(batch.haul.finds.values().filter(is_rare).map(|find| (find.object.clone(), find.samples[0])));
        }
        self.remaining -= batch.haul.soups();
        let explosions = |haul: &Haul| haul.find(&Object::explosive().apgcode).map_or(0, |find| find.count);
        let (before, [enough, one_in]) = (explosions(&self.haul), TELLING_EXPLOSIONS);
        self.haul.merge(batch.haul)?;
        let (now, soups, rule) = (explosions(&self.haul), self.haul.soups(), self.haul.terms.rule);
        if before < enough && now >= enough && now * one_in >= soups {
            self.notices.push(format!(
                "{rule} is partly explosive: {now} of {soups} soups grew without end. That makes the search slow"
            ));
        }
        self.listings.extend(batch.listings.into_iter().map(|listing| (listing.index, listing)));
        let to_beat = self.haul.lifespan_to_beat();
        self.candidates.extend(batch.bounds.into_iter().filter(|bound| bound.generations >= to_beat));
        if self.candidates.len() > MOST_CANDIDATES {
            self.haul()?;
        }
        Ok(())
    }

    /// The objects so far, at no cost. Its longest-lived soups may be out of date.
    pub fn counts(&self) -> &Haul {
        &self.haul
    }

    /// All that it has counted so far. A few soups are run again for this, to find their exact lifespans.
    pub fn haul(&mut self) -> Result<&Haul> {
        self.candidates.sort_unstable_by_key(|bound| Reverse(bound.generations));
        for some in self.candidates.chunks(rayon::current_num_threads().min(Haul::SAMPLES)) {
            if some[0].generations < self.haul.lifespan_to_beat() {
                break;
            }
            let exact: Result<Vec<_>> =
                some.par_iter().map(|bound| assay::lifespan(&self.haul.terms, bound.index)).collect();
            self.haul.add_lifespans(exact?.into_iter().flatten());
        }
        self.candidates.clear();
        Ok(&self.haul)
    }

    /// Waits for all the soups.
    pub fn finish(mut self) -> Result<Haul> {
        self.wait(Duration::MAX)?;
        self.stop()
    }

    /// Stops at once, with the soups that have been taken in.
    pub fn stop(mut self) -> Result<Haul> {
        self.queue.stop();
        self.haul().cloned()
    }

    /// The notable objects that have turned up for the first time since the last call, each with its soup's index:
    /// ships, growth, periods above 2, and still lifes of 30 cells or more.
    pub fn take_rare_finds(&mut self) -> Vec<(Object, u64)> {
        std::mem::take(&mut self.rare_finds)
    }

    /// The next soups, in order. See [`Self::start_listing`].
    pub fn take_listings(&mut self) -> Vec<Listing> {
        let mut listings = Vec::new();
        while let Some(range) = self.unlisted.front_mut()
            && let Some(listing) = self.listings.remove(&range.start)
        {
            listings.push(listing);
            range.start += 1;
            self.unlisted.pop_front_if(|range| range.is_empty());
        }
        listings
    }

    /// Why the search is slower than it might be, if that has come to light since the last call.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notices.pop()
    }

    /// Lets it end without waiting for a shader to compile, which can take ten seconds on DX12. The process must then
    /// heed [`is_any_gpu_being_prepared`](crate::is_any_gpu_being_prepared).
    pub fn leave_gpu_behind(&mut self) {
        self.feeder = None;
    }

    /// The name of the GPU that has had a part in it.
    pub fn gpu_name(&self) -> Option<&str> {
        self.gpu_name.as_deref()
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.queue.stop();
        // A process must not end while a thread is inside a graphics driver. With no receiver, that one cannot block.
        self.messages = sync_channel(0).1;
        _ = self.feeder.take().map(JoinHandle::join);
    }
}

fn is_notable(object: &Object) -> bool {
    const LARGE_STILL_LIFE: u64 = 30;
    match object.kind() {
        Kind::StillLife => object.cells().is_none_or(|cells| cells.population() >= LARGE_STILL_LIFE),
        Kind::Oscillator => object.period > Some(2),
        _ => true,
    }
}

fn count_jobs(terms: &Terms, queue: &Queue, sender: &SyncSender<Message>, lists: bool) -> Result<()> {
    let mut assayer = Assayer::new(terms)?;
    while let Some(job) = queue.next_job() {
        let (records, mut rest) = (Record::all_in(&job.words), job.soups.clone());
        while !rest.is_empty() && !queue.is_stopped() {
            let (started, done) = (Instant::now(), (rest.start - job.soups.start) as usize);
            let keep_going = || !queue.is_stopped() && started.elapsed() < LONGEST_BATCH;
            let batch = assayer.count(rest.clone(), records.get(done..).unwrap_or_default(), lists, keep_going)?;
            rest.start += batch.haul.soups();
            queue.tell_of_ships(&batch.ships);
            _ = sender.send(Message::Counted(batch.into()));
        }
    }
    Ok(())
}

/// One batch, for a search with no threads.
fn count_some(assayer: &mut Assayer, queue: &Queue) -> Result<Batch> {
    let (started, soups) = (Instant::now(), queue.next_job().map_or(0..0, |job| job.soups));
    let batch = assayer.count(soups.clone(), &[], false, || started.elapsed() < LONGEST_BATCH)?;
    queue.give_back(Some(soups.start + batch.haul.soups()..soups.end).filter(|rest| !rest.is_empty()));
    Ok(batch)
}

fn check_for_explosions(terms: &Terms) -> Result<()> {
    const TRIALS: u64 = 12;
    const MOST_EXPLOSIONS: u64 = 8;
    let mut assayer = Assayer::new(&terms.for_trials())?;
    for trials in 1..=TRIALS {
        assayer.count(trials - 1..trials, &[], false, || true)?;
        match assayer.explosions {
            explosions if explosions > MOST_EXPLOSIONS => {
                let rule = terms.rule;
                return Err(invalid!(
                    "{rule} is explosive: {explosions} of {trials} trial soups grew without end, so there is nothing to count"
                ));
            }
            explosions if explosions + TRIALS - trials <= MOST_EXPLOSIONS => break,
            _ => {}
        }
    }
    Ok(())
}
