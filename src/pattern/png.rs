//! PNG pictures, a pixel to a cell. They may be light on dark or dark on light, so the background is worked out.

use std::io::Cursor;

use png::{BitDepth, Decoder, DecodingError, Transformations};
use rayon::prelude::*;

use super::draft::Draft;
use super::source::Source;
use crate::error::invalid;
use crate::world::{BitmapBuilder, tile};
use crate::{Point, Result, Size, memory};

pub const MAGIC: &[u8] = b"\x89PNG";
const MOST_PIXELS: u64 = 1 << 30;
/// Up to this share of a picture may be dark and alive. So a soup of half density reads as it does in PBM.
const MOST_DARK: f64 = 0.6;

/// A pixel's brightness, or else [`CLEAR`].
type Tone = u32;
const CLEAR: Tone = 1 << 16;

pub fn read(source: &mut Source, draft: &mut Draft) -> Result<()> {
    let damaged = |cause: DecodingError| invalid!("the picture is damaged or cut short: {cause}");
    let mut decoder = Decoder::new(Cursor::new(source.peek_rest()?));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let size = Size::new(reader.info().width.into(), reader.info().height.into())?;
    if reader.info().animation_control.is_some_and(|animation| animation.num_frames > 1) {
        return Err(invalid!("this is an animation; only a still picture can be read"));
    }
    let bytes = reader.output_buffer_size().filter(|_| size.centred().area() <= MOST_PIXELS);
    let bytes = bytes.ok_or_else(|| invalid!("a picture of {size} pixels is past the limit of 2^30"))?;
    memory::check(bytes as u64)?;
    let mut pixels = vec![0; bytes];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    let read_tones = match (frame.color_type.samples(), frame.bit_depth == BitDepth::Sixteen) {
        (1, false) => read_tones::<1, 1>,
        (2, false) => read_tones::<2, 1>,
        (3, false) => read_tones::<3, 1>,
        (_, false) => read_tones::<4, 1>,
        (1, true) => read_tones::<1, 2>,
        (2, true) => read_tones::<2, 2>,
        (3, true) => read_tones::<3, 2>,
        (_, true) => read_tones::<4, 2>,
    };
    let bands = || pixels[..frame.buffer_size()].par_chunks(tile::HEIGHT.saturating_mul(frame.line_size));
    let no_tones = || vec![0; frame.width as usize];

    let count_band = |mut counts: Vec<u32>, band: &[u8]| {
        let mut tones = no_tones();
        for row in band.chunks(frame.line_size) {
            read_tones(row, &mut tones);
            tones.iter().for_each(|&tone| counts[tone as usize] += 1);
        }
        counts
    };
    let no_counts = || vec![0; CLEAR as usize + 1];
    let add = |some: Vec<u32>, more: Vec<u32>| some.iter().zip(more).map(|(some, more)| some + more).collect();
    let (alive, called) = living_tones(&bands().fold(no_counts, count_band).reduce(no_counts, add));

    let read_band = |(index, band): (usize, &[u8])| {
        let (mut cells, mut tones, mut states) = (BitmapBuilder::default(), no_tones(), vec![0; frame.width as usize]);
        for (y, row) in ((index * tile::HEIGHT) as i64..).zip(band.chunks(frame.line_size)) {
            read_tones(row, &mut tones);
            states
                .iter_mut()
                .zip(&tones)
                .for_each(|(state, &tone)| *state = u8::from((alive.start <= tone) & (tone < alive.end)));
            cells.set_states(Point::new(0, y), &states, false)?;
        }
        Ok(cells)
    };
    let bands: Vec<_> = bands().enumerate().map(read_band).collect::<Result<_>>()?;
    bands.into_iter().try_for_each(|band| draft.cells.absorb(band))?;
    draft.set_shape(size);
    draft.remark(&format!("From a picture, whose {called} pixels are alive."))
}

fn read_tones<const CHANNELS: usize, const BYTES: usize>(row: &[u8], tones: &mut [Tone]) {
    for (tone, pixel) in tones.iter_mut().zip(row.as_chunks::<BYTES>().0.as_chunks::<CHANNELS>().0) {
        let channel = |index: usize| Tone::from(u16::from_be_bytes([pixel[index][0], pixel[index][BYTES - 1]]));
        *tone = match CHANNELS {
            2 | 4 if channel(CHANNELS - 1) < CLEAR / 2 => CLEAR,
            1 | 2 => channel(0),
            _ => (3 * channel(0) + 6 * channel(1) + channel(2)) / 10,
        };
    }
}

/// From the count of each tone: those that are not background, and a word for them.
fn living_tones(counts: &[u32]) -> (std::ops::Range<Tone>, &'static str) {
    let (opaque, clear) = (&counts[..CLEAR as usize], f64::from(counts[CLEAR as usize]));
    let lightest_dark = lightest_dark_tone(opaque);
    let total = |counts: &[u32]| counts.iter().copied().map(f64::from).sum::<f64>();
    let [dark, light] = <[_; 2]>::from(opaque.split_at(lightest_dark as usize + 1)).map(total);
    if clear > dark.max(light) || clear > 0.0 && dark.min(light) == 0.0 {
        (0..CLEAR, "opaque")
    } else if dark > MOST_DARK * (dark + light) {
        (lightest_dark + 1..CLEAR, "light")
    } else {
        (0..lightest_dark + 1, "dark")
    }
}

/// Otsu's threshold: the split that leaves the two groups' means furthest apart, weighted by their sizes.
fn lightest_dark_tone(counts: &[u32]) -> Tone {
    let present = || (0..).zip(counts).filter(|&(_, &count)| count > 0);
    let add = |[pixels, sum]: [f64; 2], (tone, &count): (Tone, &u32)| {
        [pixels + f64::from(count), sum + f64::from(count) * f64::from(tone)]
    };
    let ([all, whole_sum], mut below) = (present().fold([0.0; 2], add), [0.0; 2]);
    let splits = present().filter_map(|(tone, count)| {
        below = add(below, (tone, count));
        let [dark, sum] = below;
        (dark < all).then(|| (tone, dark * (all - dark) * (sum / dark - (whole_sum - sum) / (all - dark)).powi(2)))
    });
    splits.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(CLEAR / 2, |(tone, _)| tone)
}
