//! Squares of cells, each stored once however often it occurs.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::leaf::{self, Leaf};
use super::table::{self, Full, Lease, Table};
use crate::error::invalid;
use crate::{Result, memory};

/// A square of `2^level` cells a side: a leaf, or a branch with four squares of the level below.
/// Equal squares are the same node, and [`EMPTY`] stands for those of every level that hold nothing.
pub type Node = u32;
pub const EMPTY: Node = 0;
/// Set in every other leaf, so that branches of different levels never look alike.
pub const LEAF: Node = 1 << 31;

/// North-west, north-east, south-west, south-east.
pub type Quarters = [Node; 4];

/// A branch has two words of quarters, and one for its note.
const BRANCH_WORDS: usize = 3;

pub struct Forest {
    pub bitplanes: usize,
    pub branches: Table,
    pub leaves: Table,
    /// For the owner, who adds nodes with no other thread at work.
    leases: Leases,
}

#[derive(Default)]
pub struct Leases {
    branches: Lease,
    leaves: Lease,
}

#[inline(always)]
pub fn is_leaf(node: Node) -> bool {
    node & LEAF != 0
}

/// A node's number among the leaves or the branches.
#[inline(always)]
pub fn number(node: Node) -> usize {
    (node & !LEAF) as usize
}

/// Quarters in the form that is stored: the northern two and the southern two, each with the western in the lower half.
pub type Key = [u64; 2];

#[inline(always)]
pub fn key([nw, ne, sw, se]: Quarters) -> Key {
    [u64::from(nw) | u64::from(ne) << 32, u64::from(sw) | u64::from(se) << 32]
}

#[inline(always)]
pub fn quarters_of([north, south]: Key) -> Quarters {
    [north as Node, (north >> 32) as Node, south as Node, (south >> 32) as Node]
}

/// A forest's branches, in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub struct Branches<'a>(&'a [[AtomicU64; BRANCH_WORDS]]);

impl<'a> Branches<'a> {
    #[inline(always)]
    pub fn key(self, branch: Node) -> Key {
        let [north, south, _] = &self.0[branch as usize];
        [north.load(Relaxed), south.load(Relaxed)]
    }

    /// A word that an engine may keep with a branch. It starts as 0.
    #[inline(always)]
    pub fn note(self, branch: Node) -> &'a AtomicU64 {
        &self.0[branch as usize][2]
    }

    #[inline(always)]
    pub fn prefetch(self, branch: Node) {
        let start = self.0.as_ptr().wrapping_add(branch as usize).cast::<AtomicU64>();
        memory::prefetch(start);
        memory::prefetch(start.wrapping_add(BRANCH_WORDS - 1));
    }
}

impl Forest {
    pub fn new(bitplanes: usize) -> Self {
        let (branches, leaves) = (Table::new(2, BRANCH_WORDS), Table::new(4 * bitplanes, 4 * bitplanes));
        Self { bitplanes, branches, leaves, leases: Leases::default() }
    }

    pub fn bytes(&self) -> u64 {
        self.branches.bytes_with(self.branches.len()) + self.leaves.bytes_with(self.leaves.len())
    }

    #[inline(always)]
    pub fn branches(&self) -> Branches<'_> {
        Branches(self.branches.words().as_chunks().0)
    }

    #[inline(always)]
    pub fn quarters(&self, branch: Node) -> Quarters {
        quarters_of(self.branches().key(branch))
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, leaf: Node) {
        memory::prefetch(self.leaves.words().as_ptr().wrapping_add(number(leaf) * 4 * self.bitplanes));
    }

    #[inline(always)]
    pub fn bitplane(&self, leaf: Node, bitplane: usize) -> leaf::Bitplane {
        let [a, b, c, d] = &self.leaves.words().as_chunks().0[number(leaf) * self.bitplanes + bitplane];
        [a.load(Relaxed), b.load(Relaxed), c.load(Relaxed), d.load(Relaxed)]
    }

    pub fn all_leaves(&self) -> impl Iterator<Item = Node> {
        (1..self.leaves.len() as Node).map(|number| number | LEAF)
    }

    pub fn leaf(&self, leaf: Node) -> Leaf {
        let mut bitplanes = leaf::EMPTY;
        (0..self.bitplanes).for_each(|bitplane| bitplanes[bitplane] = self.bitplane(leaf, bitplane));
        bitplanes
    }

    /// A leaf's cells in any state but 0.
    #[inline]
    pub fn occupied(&self, leaf: Node) -> leaf::Bitplane {
        (1..self.bitplanes)
            .fold(self.bitplane(leaf, 0), |all, bitplane| leaf::occupied(&[all, self.bitplane(leaf, bitplane)]))
    }

    /// The branch with this key and its hash. Any thread may ask.
    #[inline(always)]
    pub fn share_branch(&self, key: Key, hash: u64, leases: &mut Leases) -> Result<Node, Full> {
        if key[0] | key[1] == 0 { Ok(EMPTY) } else { self.branches.intern::<1>(&key, hash, &mut leases.branches) }
    }

    /// The same for a leaf's words.
    #[inline(always)]
    pub fn share_leaf(&self, words: &[u64], hash: u64, leases: &mut Leases) -> Result<Node, Full> {
        if words.iter().fold(0, |bits, word| bits | word) == 0 {
            return Ok(EMPTY);
        }
        Ok(self.leaves.intern::<0>(words, hash, &mut leases.leaves)? | LEAF)
    }

    pub(super) fn forget_leases(&mut self) {
        self.leases = Leases::default();
    }

    /// The branch with these quarters. The forest grows if it must.
    pub fn add_branch(&mut self, quarters: Quarters) -> Result<Node> {
        add::<1>(&mut self.branches, &key(quarters), &mut self.leases.branches)
    }

    /// The same for a leaf. Bitplanes beyond the forest's must be empty.
    pub fn add_leaf(&mut self, bitplanes: &[leaf::Bitplane]) -> Result<Node> {
        let number = add::<0>(&mut self.leaves, bitplanes[..self.bitplanes].as_flattened(), &mut self.leases.leaves)?;
        Ok(if number == 0 { EMPTY } else { number | LEAF })
    }
}

#[inline(always)]
fn add<const SPARE: usize>(table: &mut Table, key: &[u64], lease: &mut Lease) -> Result<u32> {
    while key.iter().any(|&word| word != 0) {
        if let Ok(number) = table.intern::<SPARE>(key, table::hash(key), lease) {
            return Ok(number);
        }
        if !table.grow(None)? {
            return Err(invalid!("too many different squares: a tree holds 2^31"));
        }
    }
    Ok(0)
}
