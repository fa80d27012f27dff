//! The thread that keeps a GPU supplied with soups, and passes its records on to those that count them.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use rayon::prelude::*;

use super::assay::Assayer;
use super::incubator::Incubator;
use super::queue::{Job, Queue};
use super::record::Record;
use super::{Message, Terms};
use crate::census::law::Law;
use crate::gpu::Reading;
use crate::simulation::scout;
use crate::{Backend, Gpu, Result};

/// A GPU is worth opening if the CPU has done less than a fifth of the soups in this time.
const TRIAL_TIME: Duration = Duration::from_millis(400);
const SOUPS_PER_JOB: u32 = 1024;
/// Both backends count so many, and must agree, before a GPU gets any that matter.
const PROOF_SOUPS: u64 = 64;

pub fn run(backend: &Backend, soups: u64, terms: &Terms, queue: &Queue, sender: &SyncSender<Message>) -> Result<()> {
    let is_long = || queue.unclaimed_after(TRIAL_TIME) > soups - soups / 5;
    let gpu = match backend {
        Backend::Gpu(gpu, _) => Some(gpu.clone()),
        Backend::Prefer(gpu) if is_long() => Some(gpu.clone()),
        Backend::Auto if is_long() => scout::any_hardware_gpu(),
        _ => None,
    };
    let Some(gpu) = gpu else { return Ok(()) };
    let mut unfinished = Vec::new();
    let outcome = Feeder::proven(&gpu, terms, soups).and_then(|mut feeder| {
        _ = sender.send(Message::Joined(gpu.info().name));
        let outcome = feeder.serve(terms, queue);
        unfinished.extend(feeder.pending.drain(..).map(|pending| pending.job.soups));
        outcome
    });
    queue.give_back(unfinished);
    match outcome {
        Err(error) if !matches!(backend, Backend::Gpu(..)) => {
            _ = sender.send(Message::Notice(format!("{error}; the search goes on without it")))
        }
        outcome => outcome?,
    }
    Ok(())
}

/// A job whose soups are on the GPU, with consecutive tickets.
struct Pending {
    job: Job,
    first_ticket: u32,
    records_due: u32,
}

pub struct Feeder {
    incubator: Incubator,
    /// For its fleet.
    assayer: Assayer,
    /// In the order of their tickets.
    pending: VecDeque<Pending>,
    /// The next ticket to give out, and the first that no dish is known to have taken.
    issued: u32,
    taken: u32,
    in_flight: VecDeque<Reading>,
}

impl Feeder {
    pub fn proven(gpu: &Gpu, terms: &Terms, soups: u64) -> Result<Self> {
        let terms = &terms.for_trials();
        let (incubator, assayer) = (Incubator::new(gpu, &Law::of(&terms.rule)?, soups)?, Assayer::new(terms)?);
        let mut feeder =
            Self { incubator, assayer, pending: VecDeque::new(), issued: 0, taken: 0, in_flight: VecDeque::new() };
        let expected = feeder.assayer.count(0..PROOF_SOUPS, &[], true, || true)?;
        feeder.incubator.learn(&feeder.assayer.fleet);
        let words = feeder.run_alone(terms, 0..PROOF_SOUPS)?;
        let found = feeder.assayer.count(0..PROOF_SOUPS, &Record::all_in(&words), true, || true)?;
        if found.listings != expected.listings || feeder.assayer.refuted_records > PROOF_SOUPS / 4 {
            return Err(gpu.unfit(format!("it gets test soups wrong under {}", terms.rule)));
        }
        Ok(feeder)
    }

    /// The records of so few soups that the ring holds them.
    pub fn run_alone(&mut self, terms: &Terms, soups: Range<u64>) -> Result<Vec<u32>> {
        self.issue(terms, soups);
        loop {
            if let Some(job) = self.turn(1)?.pop() {
                return Ok(job.words);
            }
        }
    }

    #[cfg(test)]
    pub fn skip_to_ticket(&mut self, ticket: u32) {
        (self.issued, self.taken) = (ticket, ticket);
        self.incubator.skip_to_ticket(ticket);
    }

    fn serve(&mut self, terms: &Terms, queue: &Queue) -> Result<()> {
        let per_job = SOUPS_PER_JOB.min(self.incubator.capacity() / 4);
        while !queue.is_stopped() {
            while self.issued.wrapping_sub(self.taken) + per_job <= self.incubator.capacity()
                && let Some(soups) = queue.claim_for_gpu(per_job.into())
            {
                self.issue(terms, soups);
            }
            if self.pending.is_empty() {
                break;
            } else if self.assayer.learn(&queue.take_ships()) {
                self.incubator.learn(&self.assayer.fleet);
            }
            // One dispatch runs while the records of the one before are sorted.
            self.turn(2)?.into_iter().for_each(|job| queue.deliver(job));
        }
        Ok(())
    }

    fn issue(&mut self, terms: &Terms, soups: Range<u64>) {
        let count = (soups.end - soups.start) as u32;
        let rows =
            (0..count).into_par_iter().with_min_len(256).map(|offset| terms.rows(soups.start + u64::from(offset)));
        self.incubator.load(self.issued, &rows.collect::<Vec<_>>());
        self.pending.push_back(Pending {
            job: Job { soups, words: Vec::new() },
            first_ticket: self.issued,
            records_due: count,
        });
        self.issued = self.issued.wrapping_add(count);
    }

    /// Keeps so many dispatches in flight, and waits for the oldest. Gives the jobs that are then complete.
    fn turn(&mut self, dispatches: usize) -> Result<Vec<Job>> {
        while self.in_flight.len() < dispatches {
            self.in_flight.push_back(self.incubator.dispatch(self.issued)?);
        }
        let (pending, issued) = (&mut self.pending, self.issued);
        let sort = |mut words: &[u32]| {
            while !words.is_empty() {
                let (ticket, Record(record)) = Record::split_off(&mut words)?;
                // Ages go on in order where tickets wrap around.
                let newer =
                    pending.partition_point(|job| issued.wrapping_sub(job.first_ticket) >= issued.wrapping_sub(ticket));
                let Pending { job, first_ticket, records_due } = pending.get_mut(newer.checked_sub(1)?)?;
                job.words.push(ticket.wrapping_sub(*first_ticket));
                job.words.extend_from_slice(&record[1..]);
                *records_due = records_due.checked_sub(1)?;
            }
            Some(())
        };
        if let Some(oldest) = self.in_flight.pop_front() {
            self.taken = self.incubator.collect(oldest, sort)?;
        }
        let (complete, rest): (VecDeque<_>, _) = self.pending.drain(..).partition(|pending| pending.records_due == 0);
        self.pending = rest;
        Ok(complete.into_iter().map(|pending| pending.job).collect())
    }
}
