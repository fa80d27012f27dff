//! Frees the nodes that are no longer wanted, in place: those that stay slide down over them.

use std::sync::atomic::Ordering::Relaxed;

use super::forest::{LEAF, is_leaf, number};
use super::{EMPTY, Forest, Node, Root, key};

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

    /// Marks `nodes` and all within them. With each branch, it also marks the node that `attached` gives for it.
    pub fn add(&mut self, forest: &Forest, nodes: impl IntoIterator<Item = Node>, attached: impl Fn(Node) -> Node) {
        let mut waiting = std::collections::VecDeque::new();
        let mut nodes = nodes.into_iter();
        loop {
            // A queue of some length gives each branch time to reach the cache.
            let found = match nodes.by_ref().take(usize::from(waiting.len() < 32)).next() {
                Some(node) => [node, EMPTY, EMPTY, EMPTY, EMPTY],
                None => {
                    let next = if waiting.len() < 4096 { waiting.pop_front() } else { waiting.pop_back() };
                    let Some(branch) = next else { return };
                    let [nw, ne, sw, se] = forest.quarters(branch);
                    [nw, ne, sw, se, attached(branch)]
                }
            };
            for node in found {
                if !self.has(node) {
                    self.bits[usize::from(is_leaf(node))][number(node) / 64] |= 1 << (number(node) % 64);
                    self.counts[usize::from(is_leaf(node))] += 1;
                    if !is_leaf(node) {
                        forest.branches().prefetch(node);
                        waiting.push_back(node);
                    }
                }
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
            let [north, south, note] = [0, 1, 2].map(|word| record[word].load(Relaxed));
            let [north, south] = key(super::quarters_of([north, south]).map(renumbered));
            let is_kept = marks.has(note as Node);
            let note = if is_kept { note >> 32 << 32 | u64::from(renumbered(note as Node)) } else { 0 };
            record.iter().zip([north, south, note]).for_each(|(word, value)| word.store(value, Relaxed));
        });
        self.forget_leases();
        Root { quarters: root.quarters.map(renumbered), ..root }
    }
}
