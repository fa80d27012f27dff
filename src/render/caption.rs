//! The generation's number in a picture's corner, in letters made of cells.

use super::{Picture, Theme};
use crate::{Count, abbreviated};

/// Each letter's seven rows, with its five columns in the lowest bits.
#[rustfmt::skip]
const LETTERS: [(char, [u8; 7]); 19] = [
    ('0', [14, 17, 17, 17, 17, 17, 14]), ('1', [4, 12, 4, 4, 4, 4, 14]), ('2', [14, 17, 1, 2, 4, 8, 31]),
    ('3', [30, 1, 1, 14, 1, 1, 30]), ('4', [2, 6, 10, 18, 31, 2, 2]), ('5', [31, 16, 30, 1, 1, 17, 14]),
    ('6', [6, 8, 16, 30, 17, 17, 14]), ('7', [31, 1, 2, 4, 8, 8, 8]), ('8', [14, 17, 17, 14, 17, 17, 14]),
    ('9', [14, 17, 17, 15, 1, 2, 12]), ('G', [14, 17, 16, 19, 17, 17, 14]), ('a', [0, 0, 14, 1, 15, 17, 15]),
    ('e', [0, 0, 14, 17, 31, 16, 14]), ('i', [4, 0, 12, 4, 4, 4, 14]), ('n', [0, 0, 30, 17, 17, 17, 17]),
    ('o', [0, 0, 14, 17, 17, 17, 14]), ('r', [0, 0, 22, 25, 16, 16, 16]), ('t', [8, 8, 30, 8, 8, 9, 6]),
    ('.', [0, 0, 0, 0, 0, 12, 12]),
];
/// In dots: from one letter to the next, a letter's height, and the room around the text.
const PITCH: u32 = 6;
const HEIGHT: u32 = 7;
const MARGIN: u32 = 2;
/// A picture that is narrower than this, in pixels, gets the number alone.
const NARROW: u32 = 160;
/// Dots grow by a pixel for each so many of the picture's width.
const WIDTH_PER_PIXEL: u32 = 280;
const MOST_DIGITS: usize = 12;

impl Picture {
    /// Writes the generation in the top-left corner, in the theme's colours for live and dead cells.
    pub fn caption(&mut self, generation: &Count, theme: Theme) {
        let [width, height] = self.size;
        let text = generation.to_string();
        let mut text = abbreviated(&text, MOST_DIGITS).unwrap_or(text);
        text.insert_str(0, if width < NARROW { "" } else { "Generation " });
        let glyphs = Vec::from_iter(text.chars().map(|letter| LETTERS.iter().find(|known| known.0 == letter)));
        let is_inked = |x: u32, y: u32| {
            let (x, y) = (x.checked_sub(MARGIN)?, y.checked_sub(MARGIN)?);
            let row = glyphs.get((x / PITCH) as usize).copied()??.1.get(y as usize)?;
            Some(row << (x % PITCH) & 16 != 0)
        };
        let dot = (width / WIDTH_PER_PIXEL).min(height / (4 * HEIGHT)).max(1);
        for y in 0..height.min((HEIGHT + 2 * MARGIN) * dot) {
            for x in 0..width.min((glyphs.len() as u32 * PITCH - 1 + 2 * MARGIN) * dot) {
                let colour = if is_inked(x / dot, y / dot) == Some(true) { theme.alive } else { theme.dead };
                self.rgb.as_chunks_mut().0[y as usize * width as usize + x as usize] = colour.0;
            }
        }
    }
}
