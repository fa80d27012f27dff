//! Cells that follow the pointer until a click places them.

use teralife::{BigPoint, BigRect, Cells, Rect, Result, Transform};

/// Beyond this many runs of cells, or bytes of them, the preview is just an outline.
const MOST_PREVIEWED_RUNS: usize = 20_000;
const MOST_PREVIEWED_BYTES: u64 = 16 << 20;

/// They are centred near the origin.
pub struct Floating {
    pub cells: Cells,
    pub bounds: BigRect,
    pub preview: Vec<Rect>,
}

impl Floating {
    /// `None` if there are no cells.
    pub fn new(cells: Cells) -> Result<Option<Self>> {
        let Some(bounds) = cells.bounds() else { return Ok(None) };
        let to_origin = &BigPoint::default() - &bounds.centre();
        let (cells, mut preview) = (cells.moved(&to_origin)?, Vec::new());
        let bitmap = (cells.bitmap_bytes() <= MOST_PREVIEWED_BYTES).then(|| cells.clone().into_bitmap().ok()).flatten();
        let listed = bitmap.unwrap_or_default().try_for_each_run(|run| {
            preview.push(Rect::new(run.start, run.length as i64, 1));
            if preview.len() < MOST_PREVIEWED_RUNS { Ok(()) } else { Err(()) }
        });
        Ok(Some(Self { cells, bounds: bounds.moved(&to_origin), preview: listed.map_or(Vec::new(), |()| preview) }))
    }

    pub fn transform(&mut self, transform: Transform) -> Result<()> {
        if let Some(turned) = Self::new(self.cells.transformed(transform, &self.bounds)?)? {
            *self = turned;
        }
        Ok(())
    }
}
