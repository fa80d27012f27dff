//! Animated GIFs, to any stream.

use std::io::{self, Write};

use super::Picture;

/// A frame's time is stored as hundredths of a second.
const TICKS_PER_SECOND: u16 = 100;

/// Writes a GIF that loops, a picture at a time. For a file there is [`Recorder`](super::Recorder).
pub struct Gif<W: Write>(gif::Encoder<W>);

impl<W: Write> Gif<W> {
    /// Every picture will have this size.
    pub fn start(out: W, [width, height]: [u32; 2]) -> io::Result<Self> {
        let mut gif = gif::Encoder::new(out, width as u16, height as u16, &[]).map_err(io::Error::other)?;
        gif.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self(gif))
    }

    /// Adds a picture that is seen from the first of the `seconds` to the second.
    pub fn show(&mut self, Picture { size: [width, height], rgb }: &Picture, seconds: [f64; 2]) -> io::Result<()> {
        delays(seconds, TICKS_PER_SECOND).try_for_each(|delay| {
            let frame = gif::Frame::from_rgb_speed(*width as u16, *height as u16, rgb, 20);
            self.0.write_frame(&gif::Frame { delay, ..frame }).map_err(io::Error::other)
        })
    }

    /// With all that has been written so far.
    pub fn stream(&self) -> &W {
        self.0.get_ref()
    }

    /// Ends it, and gives the stream back.
    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(io::Error::other)
    }
}

/// The time from one moment to another, in parts that fit in 16 bits. The moments are rounded, so no error adds up.
pub fn delays(seconds: [f64; 2], ticks_per_second: u16) -> impl Iterator<Item = u16> {
    let [start, end] = seconds.map(|seconds| (seconds * f64::from(ticks_per_second)).round() as u64);
    (start..end).step_by(u16::MAX.into()).map(move |tick| u16::try_from(end - tick).unwrap_or(u16::MAX))
}
