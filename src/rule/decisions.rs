//! A rule table as a decision tree in which equal subtrees are shared, with one level for each cell that it reads.

use rustc_hash::FxHashMap;

/// A level has at most so many nodes, and all levels together so many children.
const MOST_NODES: usize = 1 << 16;
const MOST_CHILDREN: usize = 1 << 23;

#[derive(Debug, PartialEq, Eq)]
pub struct Decisions {
    pub states: usize,
    /// The first has one node, the root.
    pub levels: Vec<Level>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Level {
    /// The cell that it reads, from 0 to 8 in reading order.
    pub place: usize,
    /// For each node and state: a node of the next level or, in the last, the next state.
    pub children: Vec<u16>,
}

impl Decisions {
    pub fn next_state(&self, block: [u8; 9]) -> u8 {
        let follow = |node: u16, level: &Level| {
            level.children[usize::from(node) * self.states + usize::from(block[level.place])]
        };
        self.levels.iter().fold(0, follow) as u8
    }
}

/// Collects nodes, children first.
pub struct Builder {
    decisions: Decisions,
    known: Vec<FxHashMap<Vec<u16>, u16>>,
    children: usize,
}

impl Builder {
    pub fn new(states: usize, places: &[usize]) -> Self {
        let levels = places.iter().map(|&place| Level { place, children: Vec::new() }).collect();
        Self { decisions: Decisions { states, levels }, known: vec![FxHashMap::default(); places.len()], children: 0 }
    }

    /// The number of the node with these `children`, in the level at that `depth`.
    pub fn node(&mut self, depth: usize, children: Vec<u16>) -> Result<u16, String> {
        let known = &mut self.known[depth];
        if let Some(&node) = known.get(&children) {
            return Ok(node);
        }
        self.children += children.len();
        if known.len() == MOST_NODES || self.children > MOST_CHILDREN {
            return Err(format!(
                "it is too large: as a tree it passes the limit of {MOST_NODES} nodes a level or {MOST_CHILDREN} branches"
            ));
        }
        self.decisions.levels[depth].children.extend(&children);
        let node = known.len() as u16;
        known.insert(children, node);
        Ok(node)
    }

    pub fn finish(mut self, root: u16) -> Decisions {
        let (states, top) = (self.decisions.states, &mut self.decisions.levels[0].children);
        *top = top[usize::from(root) * states..][..states].to_vec();
        self.decisions
    }
}
