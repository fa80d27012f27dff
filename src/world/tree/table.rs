//! Records of a few words, each stored once and known by its number. Many threads can add to it at a time.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use rayon::prelude::*;

use crate::memory::{self, prefetch};
use crate::{Error, Result};

/// Numbers leave one bit free, for the forest to mark leaves with.
const MOST_RECORDS: usize = 1 << 31;
const FEWEST_RECORDS: usize = 1 << 8;
/// Up to so many records, a table is quick to move and its memory does not matter.
const SMALL: usize = 1 << 16;
/// How many numbers a thread takes at a time.
const LEASE: u32 = 64;

/// Records lie in the order of their making, so those that are used together share cache lines.
/// Each starts with its *key*. Record 0 is all zeros, and so is any other that is not in use.
pub struct Table {
    key_words: usize,
    record_words: usize,
    words: Box<[AtomicU64]>,
    /// Open addressing, at most half full. A slot holds a record's number, and in the bits above that part of its hash.
    index: Box<[AtomicU32]>,
    /// The numbers from here on have not been leased.
    leased: OwnCacheLine,
    /// The number that leases must stay below.
    capacity: u32,
}

#[repr(align(128))]
struct OwnCacheLine(AtomicU32);

/// Numbers that only one thread may give to new records.
pub type Lease = Range<u32>;

/// The table must grow before it can take another record.
#[derive(Debug)]
pub struct Full;

const HASH_START: u64 = 0x243f_6a88_85a3_08d3;

#[inline(always)]
pub fn hash(key: &[u64]) -> u64 {
    key.as_chunks().0.iter().fold(HASH_START, |hash, &[a, b]| mixed(hash, a, b))
}

#[inline(always)]
fn mixed(hash: u64, a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ hash) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    product as u64 ^ (product >> 64) as u64
}

/// A table's index, in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub struct Index<'a> {
    slots: &'a [AtomicU32],
    number_mask: u32,
}

impl Index<'_> {
    #[inline(always)]
    fn first_slot(self, hash: u64) -> usize {
        (hash >> 32) as usize & (self.slots.len() - 1)
    }

    /// What a slot for this hash holds above the number.
    #[inline(always)]
    fn mark(self, hash: u64) -> u32 {
        hash as u32 & !self.number_mask
    }

    /// Brings what [`Self::guess`] reads into the cache.
    #[inline(always)]
    pub fn prefetch(self, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(self.first_slot(hash)));
    }

    /// The record that a key with this hash most likely has, or 0. It takes no branch.
    #[inline(always)]
    pub fn guess(self, hash: u64) -> u32 {
        let number = self.slots[self.first_slot(hash)].load(Acquire) ^ self.mark(hash);
        std::hint::select_unpredictable(number <= self.number_mask, number, 0)
    }
}

impl Table {
    /// `key_words` is even.
    pub fn new(key_words: usize, record_words: usize) -> Self {
        Self {
            key_words,
            record_words,
            words: bytemuck::zeroed_slice_box(FEWEST_RECORDS * record_words),
            index: bytemuck::zeroed_slice_box(2 * FEWEST_RECORDS),
            leased: OwnCacheLine(AtomicU32::new(1)),
            capacity: FEWEST_RECORDS as u32,
        }
    }

    /// One more than the highest number that may be in use.
    pub fn len(&self) -> usize {
        self.leased.0.load(Relaxed) as usize
    }

    pub fn capacity(&self) -> usize {
        self.capacity as usize
    }

    pub fn is_full(&self) -> bool {
        self.len() == self.capacity()
    }

    /// The memory that the table takes when it holds so many records.
    pub fn bytes_with(&self, records: usize) -> u64 {
        records as u64 * self.record_bytes() + size_of_val(&*self.index) as u64
    }

    /// With a typical share of the index.
    pub fn bytes_per_record(&self) -> u64 {
        self.record_bytes() + 12
    }

    fn record_bytes(&self) -> u64 {
        8 * self.record_words as u64
    }

    /// All records, one after another.
    #[inline(always)]
    pub fn words(&self) -> &[AtomicU64] {
        &self.words
    }

    #[inline(always)]
    pub fn index(&self) -> Index<'_> {
        Index { slots: &self.index, number_mask: (self.index.len() / 2 - 1) as u32 }
    }

    /// The number of the record with this key, which is not all zeros. `SPARE` is the words of a record after its key.
    #[inline(always)]
    pub fn intern<const SPARE: usize>(&self, key: &[u64], hash: u64, lease: &mut Lease) -> Result<u32, Full> {
        let index = self.index();
        let (mark, mut slot) = (index.mark(hash), index.first_slot(hash));
        let key_of = |number: u32| &self.words[number as usize * (key.len() + SPARE)..][..key.len()];
        let has_key = |number| key_of(number).iter().zip(key).fold(0, |bits, (a, b)| bits | a.load(Relaxed) ^ b) == 0;
        loop {
            let entry = index.slots[slot].load(Acquire);
            if entry == 0 {
                if lease.start == lease.end {
                    *lease = self.lease()?;
                }
                let record = key_of(lease.start);
                record.iter().zip(key).for_each(|(word, &value)| word.store(value, Relaxed));
                if index.slots[slot].compare_exchange(0, mark | lease.start, Release, Relaxed).is_ok() {
                    lease.start += 1;
                    return Ok(lease.start - 1);
                }
                // Another thread took the slot, perhaps for the same key.
                record.iter().for_each(|word| word.store(0, Relaxed));
            } else if entry ^ mark <= index.number_mask && has_key(entry ^ mark) {
                return Ok(entry ^ mark);
            } else {
                slot = (slot + 1) & (index.slots.len() - 1);
            }
        }
    }

    #[cold]
    fn lease(&self) -> Result<Lease, Full> {
        let end = |start: u32| (start + LEASE).min(self.capacity);
        let start = self.leased.0.fetch_update(Relaxed, Relaxed, |start| (start < self.capacity).then(|| end(start)));
        start.map(|start| start..end(start)).map_err(|_| Full)
    }

    /// Makes room for more records, and returns whether any worth having fit within `limit` bytes.
    /// A large table with a limit takes all its addresses at once, which cost no memory until they are used.
    pub fn grow(&mut self, limit: Option<u64>) -> Result<bool> {
        let (capacity, old_slots) = (self.capacity(), self.index.len());
        let fitting = |slots: usize| {
            // An index that is replaced is still there while the next is made.
            let index_bytes = 4 * (slots + if slots > old_slots { old_slots } else { 0 }) as u64;
            let records = limit.unwrap_or(u64::MAX).saturating_sub(index_bytes) / self.record_bytes();
            usize::try_from(records).unwrap_or(usize::MAX).min(MOST_RECORDS)
        };
        let wanted = if capacity < SMALL { 4 * capacity } else { capacity + capacity / 2 };
        let factors: &[usize] = match limit {
            _ if 2 * capacity < old_slots => &[1],
            // Filling an index takes a fifth as long as making the records did, so it is done seldom.
            Some(_) if old_slots < 1 << 23 => &[4, 2],
            _ => &[2],
        };
        let sizes = factors.iter().map(|factor| factor * old_slots);
        let mut sizes = sizes.map(|slots| (wanted.min(slots / 2).min(fitting(slots)), slots));
        let Some((records, slots)) =
            sizes.find(|&(records, slots)| records > capacity + capacity / 8 || records == slots / 2)
        else {
            return Ok(false);
        };
        let needed = records as u64 * self.record_bytes() + 4 * slots as u64;
        let refusal = Error::Memory { needed, free: self.bytes_with(capacity) };
        memory::check_growth(self.bytes_with(capacity), needed)?;
        if records * self.record_words > self.words.len() {
            let ample = if limit.is_some() && records > SMALL { fitting(old_slots) } else { slots / 2 };
            let mut sizes = std::iter::successors(Some(ample), |&size| (size > records).then(|| records.max(size / 4)));
            let words = sizes.find_map(|size| memory::zeroed::<AtomicU64>(size.checked_mul(self.record_words)?));
            let Some(words) = words else { return Err(refusal) };
            let used = &self.words[..self.len() * self.record_words];
            words.iter().zip(used).for_each(|(new, old)| new.store(old.load(Relaxed), Relaxed));
            self.words = words;
        }
        if slots > old_slots {
            self.index = memory::zeroed(slots).ok_or(refusal)?;
            self.fill_index();
        }
        self.capacity = records as u32;
        Ok(true)
    }

    /// Keeps the records whose bits are set in `marks`, in their order, and lets `revise` change each.
    /// Record 0 must be among them. No lease is good afterwards.
    pub fn retain(&mut self, marks: &[u64], revise: impl Fn(&[AtomicU64]) + Sync) {
        let (width, mut kept) = (self.record_words, 0);
        for (first, mut bits) in (0..).step_by(64).zip(marks.iter().copied()) {
            while bits != 0 {
                let from = (first + bits.trailing_zeros() as usize) * width;
                (0..width).for_each(|word| {
                    self.words[kept * width + word].store(self.words[from + word].load(Relaxed), Relaxed)
                });
                (kept, bits) = (kept + 1, bits & (bits - 1));
            }
        }
        let (records, freed) = self.words[..self.len() * width].split_at(kept * width);
        records.par_chunks(width).with_min_len(1 << 14).for_each(&revise);
        freed.par_chunks(1 << 17).for_each(|part| part.iter().for_each(|word| word.store(0, Relaxed)));
        self.leased.0.store(kept as u32, Relaxed);
        self.fill_index();
    }

    /// Clears the index, and enters every record.
    fn fill_index(&self) {
        const AT_ONCE: usize = 128;
        let (index, words) = (self.index(), &self.words[..self.len() * self.record_words]);
        // Even a new one: a page that is read first gets mapped twice, to the system's zeros and then to its own.
        index.slots.par_chunks(1 << 19).for_each(|part| part.iter().for_each(|slot| slot.store(0, Relaxed)));
        let enter = |(part, records): (usize, &[AtomicU64])| {
            let (mut entries, mut count) = ([(0, 0); AT_ONCE], 0);
            for (number, record) in (part * AT_ONCE..).zip(records.chunks_exact(self.record_words)) {
                let (mut hash, mut bits) = (HASH_START, 0);
                for [a, b] in record[..self.key_words].as_chunks().0 {
                    let (a, b) = (a.load(Relaxed), b.load(Relaxed));
                    (hash, bits) = (mixed(hash, a, b), bits | a | b);
                }
                index.prefetch(hash);
                entries[count] = (hash, number as u32);
                count += usize::from(bits != 0);
            }
            for &(hash, number) in &entries[..count] {
                let (entry, mut slot) = (index.mark(hash) | number, index.first_slot(hash));
                while index.slots[slot].compare_exchange(0, entry, Relaxed, Relaxed).is_err() {
                    slot = (slot + 1) & (index.slots.len() - 1);
                }
            }
        };
        words.par_chunks(AT_ONCE * self.record_words).enumerate().with_min_len(256).for_each(enter);
    }
}
