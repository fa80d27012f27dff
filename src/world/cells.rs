//! Cells at rest in either form, so that editing need not know which engine runs.

use std::fmt;
use std::sync::Arc;

use super::tree::{self, Combination, Tree};
use super::{BigPoint, BigRect, Bitmap, Count, Point, Rect, Transform, tile};
use crate::{Result, Rule};

/// Cell states on the open plane: a [`Bitmap`], or a quadtree in which equal squares are stored once.
/// A tree can be far larger than memory, and lie beyond 64 bits.
#[derive(Clone)]
pub struct Cells(pub(crate) Form);

#[derive(Clone)]
pub(crate) enum Form {
    Bitmap(Bitmap),
    Tree(Arc<Tree>),
}

impl Default for Cells {
    fn default() -> Self {
        Bitmap::default().into()
    }
}

impl From<Bitmap> for Cells {
    fn from(bitmap: Bitmap) -> Self {
        Self(Form::Bitmap(bitmap))
    }
}

impl From<Tree> for Cells {
    fn from(tree: Tree) -> Self {
        Self(Form::Tree(tree.into()))
    }
}

impl Cells {
    /// Whether every cell is in state 0.
    pub fn is_empty(&self) -> bool {
        match &self.0 {
            Form::Bitmap(bitmap) => bitmap.is_empty(),
            Form::Tree(tree) => tree.root.is_empty(),
        }
    }

    /// Whether they are stored as a tree.
    pub fn is_tree(&self) -> bool {
        matches!(self.0, Form::Tree(_))
    }

    /// The number of cells in any state but 0.
    pub fn population(&self) -> Count {
        match &self.0 {
            Form::Bitmap(bitmap) => bitmap.population().into(),
            Form::Tree(tree) => tree::Tallies::default().population(&tree.forest, tree.root),
        }
    }

    /// The smallest rectangle around those cells.
    pub fn bounds(&self) -> Option<BigRect> {
        match &self.0 {
            Form::Bitmap(bitmap) => bitmap.bounds().map(BigRect::from),
            Form::Tree(tree) => tree.forest.bounds(tree.root),
        }
    }

    /// The memory that the cells take.
    pub fn bytes(&self) -> u64 {
        match &self.0 {
            Form::Bitmap(bitmap) => bitmap.bytes(),
            Form::Tree(tree) => tree.forest.bytes(),
        }
    }

    /// About the memory that they would take as a bitmap, or `u64::MAX` if it is more.
    pub fn bitmap_bytes(&self) -> u64 {
        match &self.0 {
            Form::Bitmap(bitmap) => bitmap.bytes(),
            Form::Tree(tree) => {
                tile::bytes(tree::Tallies::default().tiles(&tree.forest, tree.root), tree.forest.bitplanes)
            }
        }
    }

    /// Fails at once if a tree is too large for memory, or reaches past [`Point::LIMIT`].
    pub fn into_bitmap(self) -> Result<Bitmap> {
        match self.0 {
            Form::Bitmap(bitmap) => Ok(bitmap),
            Form::Tree(tree) => tree.forest.to_bitmap(tree.root),
        }
    }

    /// The same cells as a tree.
    pub(crate) fn into_tree(self) -> Result<Arc<Tree>> {
        match self.0 {
            Form::Bitmap(bitmap) => Tree::build(bitmap.bitplanes, |forest| forest.add_bitmap(&bitmap)).map(Arc::new),
            Form::Tree(tree) => Ok(tree),
        }
    }

    /// The same cells, moved by `step`.
    pub fn moved(self, step: &BigPoint) -> Result<Self> {
        let stays_near = |bitmap: &Bitmap| {
            let is_near = |bounds: Rect| BigRect::from(bounds).moved(step).near().is_ok();
            bitmap.bounds().is_none_or(is_near)
                && (&BigPoint::from(bitmap.origin) + step).bits() <= Point::LIMIT.ilog2() as u64 + 1
        };
        match (self.0, step.near()) {
            (Form::Bitmap(bitmap), Ok(step)) if stays_near(&bitmap) => Ok(bitmap.moved(step).into()),
            (form, _) => Ok(Self(form).into_tree()?.changed(|forest, root| forest.moved(root, step))?.into()),
        }
    }

    /// The cells turned or reflected about the centre of `frame`.
    pub fn transformed(&self, transform: Transform, frame: &BigRect) -> Result<Self> {
        match (&self.0, frame.near(), transform.big_frame(frame).near()) {
            (Form::Bitmap(bitmap), Ok(frame), Ok(_)) => Ok(bitmap.transformed(transform, frame)?.into()),
            _ => {
                Ok(self.clone().into_tree()?.changed(|forest, root| forest.transformed(root, transform, frame))?.into())
            }
        }
    }

    /// The bits in which the two differ. Applied to either in the same way, it gives the other.
    pub fn difference(self, other: Self) -> Result<Self> {
        match (self.0, other.0) {
            (Form::Bitmap(own), Form::Bitmap(other)) => Ok(own.difference(other)?.into()),
            (own, other) => {
                let (own, other) = (Self(own).into_tree()?, Self(other).into_tree()?);
                let tree = Tree::build(own.forest.bitplanes.max(other.forest.bitplanes), |forest| {
                    let roots = [forest.import(&own.forest, own.root)?, forest.import(&other.forest, other.root)?];
                    forest.combined(roots, Combination::Difference)
                })?;
                Ok(tree.forest.export(tree.root)?.into())
            }
        }
    }

    /// The cells as they become when their rule changes `from` one `to` another. See [`Rule::state_under`].
    pub fn under_rule(self, from: &Rule, to: &Rule) -> Result<Self> {
        let states: Vec<u8> = (0..=self.highest_state()).map(|state| from.state_under(to, state)).collect();
        match self.0 {
            form if states.iter().enumerate().all(|(old, &new)| old == usize::from(new)) => Ok(Self(form)),
            Form::Bitmap(bitmap) => Ok(bitmap.with_states(&states)?.into()),
            Form::Tree(tree) => Ok(tree.with_states(&states)?.into()),
        }
    }

    /// The highest state of any cell.
    pub(crate) fn highest_state(&self) -> u8 {
        match &self.0 {
            Form::Bitmap(bitmap) => bitmap.highest_state(),
            Form::Tree(tree) => tree.highest_state(),
        }
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Cells").field("population", &self.population()).field("bounds", &self.bounds()).finish()
    }
}
