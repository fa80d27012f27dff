//! A thread's working memory, and the look-ups that it does many at a time.
//!
//! HashLife mostly waits for memory. So each look-up is cut into passes over a whole batch: one asks for
//! the index slots, the next for the records that those name, and only then is anything compared.

use super::leaves::LeafRule;
use crate::world::tree::{Forest, Full, Key, Leases, Node, Quarters, leaf, table};

/// The most nodes that are evolved together. Each needs five keys at once.
pub const BATCH: usize = 48;
const MOST_KEYS: usize = 256;
/// The most of the stack that one level takes: a batch's nine parts, those that wait, and those that are claimed.
pub const STACK_PER_LEVEL: usize = 3 * 9 * BATCH + 1;

/// Nodes that have been evolved.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub all: u64,
    /// Those with less than their full span, which a longer step would have spared.
    pub short: u64,
}

pub struct Scratch {
    pub leases: Leases,
    /// Nodes, and places of nodes further down, for every level of the recursion.
    pub stack: Vec<Node>,
    /// The nodes whose results the unfinished batches have asked for. A descent that stops leaves them here.
    pub trail: Vec<Node>,
    pub keys: [Key; MOST_KEYS],
    pub blocks: Vec<Quarters>,
    pub work: Work,
    /// Like `work.all`, but with what other threads did for this one, and without what it did for them.
    pub caused: u64,
    /// For each level, about how many nodes are evolved for one that is asked for.
    pub weights: Vec<f32>,
    /// When `work.all` reaches this, it is time to look at the clock.
    pub next_look: u64,
    hashes: [u64; MOST_KEYS],
    misses: [u8; MOST_KEYS],
    bitplanes: Vec<leaf::Bitplane>,
}

impl Scratch {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            leases: Leases::default(),
            stack: Vec::new(),
            trail: Vec::new(),
            keys: [[0; 2]; MOST_KEYS],
            blocks: Vec::new(),
            work: Work::default(),
            caused: 0,
            weights: Vec::new(),
            next_look: 0,
            hashes: [0; MOST_KEYS],
            misses: [0; MOST_KEYS],
            bitplanes: Vec::new(),
        })
    }

    /// Makes room for a descent from that `level`.
    pub fn deepen(&mut self, level: u32) {
        /// Until it is known, work is taken to be worth sharing.
        const FIRST_WEIGHT: f32 = 1000.0;
        let levels = level as usize + 1;
        if self.weights.len() < levels {
            self.stack.resize(levels * STACK_PER_LEVEL, 0);
            self.weights.resize(levels, FIRST_WEIGHT);
        }
    }

    /// Puts the branches with the first `count` keys on the stack, from the place `first` on.
    #[inline(always)]
    pub fn find_branches(&mut self, forest: &Forest, first: usize, count: usize) -> Result<(), Full> {
        let (index, branches) = (forest.branches.index(), forest.branches());
        let (keys, hashes, nodes) = (&self.keys[..count], &mut self.hashes[..count], &mut self.stack[first..][..count]);
        for (key, hash) in keys.iter().zip(&mut *hashes) {
            *hash = table::hash(key);
            index.prefetch(*hash);
        }
        for (&hash, node) in hashes.iter().zip(&mut *nodes) {
            *node = index.guess(hash);
            branches.prefetch(*node);
        }
        // Most guesses are right, but no processor can foresee which, so the wrong ones are listed with no branch.
        let mut missed = 0u8;
        for (place, (key, &node)) in keys.iter().zip(&*nodes).enumerate() {
            let found = branches.key(node);
            self.misses[usize::from(missed)] = place as u8;
            missed += u8::from((found[0] ^ key[0]) | (found[1] ^ key[1]) != 0);
        }
        for place in self.misses[..missed.into()].iter().map(|&place| usize::from(place)) {
            nodes[place] = forest.share_branch(keys[place], hashes[place], &mut self.leases)?;
        }
        Ok(())
    }

    /// Runs the `blocks`, and puts the leaves at their middles on the stack, from the place `first` on.
    #[inline(never)]
    pub fn run_blocks(
        &mut self,
        forest: &Forest,
        rule: &LeafRule,
        (generations, odd): (u32, bool),
        first: usize,
    ) -> Result<(), Full> {
        self.blocks.as_flattened().iter().for_each(|&leaf| forest.prefetch_leaf(leaf));
        self.bitplanes.clear();
        rule.run(forest, &self.blocks, generations, odd, &mut self.bitplanes);
        let (index, hashes) = (forest.leaves.index(), &mut self.hashes[..self.blocks.len()]);
        self.blocks.clear();
        let leaves = || self.bitplanes.as_flattened().chunks_exact(4 * forest.bitplanes);
        for (leaf, hash) in leaves().zip(&mut *hashes) {
            *hash = table::hash(leaf);
            index.prefetch(*hash);
        }
        hashes.iter().for_each(|&hash| forest.prefetch_leaf(index.guess(hash)));
        for ((leaf, &hash), node) in leaves().zip(&*hashes).zip(&mut self.stack[first..]) {
            *node = forest.share_leaf(leaf, hash, &mut self.leases)?;
        }
        Ok(())
    }
}
