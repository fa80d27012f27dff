//! Frees the nodes that are no longer wanted, in place: those that stay slide down over them.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use super::forest::{LEAF, is_leaf, number};
use super::{Forest, Node, Root, key, quarters_of};

/// The nodes that are to stay. With each, its quarters do.
pub struct Marks {
    /// A bit for each branch, and for each leaf.
    bits: [Vec<u64>; 2],
    counts: [usize; 2],
}

impl Marks {
    pub fn new(forest: &Forest) -> Self {
        let mut bits = [&forest.branches, &forest.leaves].map(|table| vec![0; table.len().div_ceil(64)]);
        bits.iter_mut().for_each(|bits| bits[0] = 1);
        Self { bits, counts: [1; 2] }
    }

    /// Marks `nodes` and all within them.
    pub fn add(&mut self, forest: &Forest, nodes: impl IntoIterator<Item = Node>) {
        // Breadth first, so that each branch has time to reach the cache.
        let mut waiting = VecDeque::new();
        nodes.into_iter().for_each(|node| self.mark(forest, node, &mut waiting));
        while let Some(branch) = waiting.pop_front() {
            forest.quarters(branch).into_iter().for_each(|quarter| self.mark(forest, quarter, &mut waiting));
        }
    }

    #[inline(always)]
    fn mark(&mut self, forest: &Forest, node: Node, waiting: &mut VecDeque<Node>) {
        if !self.has(node) {
            self.bits[usize::from(is_leaf(node))][number(node) / 64] |= 1 << (number(node) % 64);
            self.counts[usize::from(is_leaf(node))] += 1;
            if !is_leaf(node) {
                forest.branches().prefetch(node);
                waiting.push_back(node);
            }
        }
    }

    #[inline]
    fn has(&self, node: Node) -> bool {
        self.bits[usize::from(is_leaf(node))][number(node) / 64] >> (number(node) % 64) & 1 == 1
    }

    /// How many branches are marked, and how many leaves.
    pub fn counts(&self) -> [usize; 2] {
        self.counts
    }
}

impl Forest {
    /// Keeps only the marked nodes, which get new numbers, and returns what `root` has become. The lower half of a
    /// branch's note is taken for a node, and the note is cleared unless that stays too.
    pub fn collect(&mut self, marks: &Marks, root: Root) -> Root {
        let marked_before = marks.bits.each_ref().map(|bits| {
            let sums = bits.iter().scan(0, |sum, word| Some(std::mem::replace(sum, *sum + word.count_ones())));
            sums.collect::<Vec<u32>>()
        });
        let renumbered = |node: Node| {
            let (kind, word) = (usize::from(is_leaf(node)), number(node) / 64);
            let lower = marks.bits[kind][word] & ((1 << (number(node) % 64)) - 1);
            (marked_before[kind][word] + lower.count_ones()) | node & LEAF
        };
        self.leaves.retain(&marks.bits[1], |_| ());
        self.branches.retain(&marks.bits[0], |record| {
            let ([nw, ne, sw, se], note) =
                (quarters_of([record[0].load(Relaxed), record[1].load(Relaxed)]), record[2].load(Relaxed));
            let [north, south] = key([renumbered(nw), renumbered(ne), renumbered(sw), renumbered(se)]);
            let is_kept = marks.has(note as Node);
            let note = if is_kept { note >> 32 << 32 | u64::from(renumbered(note as Node)) } else { 0 };
            record.iter().zip([north, south, note]).for_each(|(word, value)| word.store(value, Relaxed));
        });
        self.forget_leases();
        Root { quarters: root.quarters.map(renumbered), ..root }
    }
}
