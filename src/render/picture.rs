//! Pictures in main memory, and PNG files.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::gpu::Reading;
use crate::whole_file::WholeFile;
use crate::world::sample::stride;
use crate::{Colour, Error, Gpu, Result};

/// A picture in main memory.
#[derive(Serialize, Deserialize)]
pub struct Picture {
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// Red, green and blue for each pixel, in reading order.
    #[serde(with = "serde_bytes")]
    pub rgb: Vec<u8>,
}

/// A picture that the GPU is still drawing. Any thread may wait for it.
pub struct PendingPicture {
    size: [u32; 2],
    reading: Reading,
}

impl PendingPicture {
    pub(super) fn new(gpu: &Gpu, encoder: wgpu::CommandEncoder, texture: &wgpu::Texture) -> Result<Self> {
        let row_bytes = stride(4 * texture.width() as usize);
        let reading = gpu.start_reading(encoder, row_bytes * texture.height() as usize, |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes as u32), ..Default::default() };
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        })?;
        Ok(Self { size: [texture.width(), texture.height()], reading })
    }

    /// Returns once it is drawn.
    pub async fn finish(self) -> Result<Picture> {
        let [width, height] = self.size.map(|length| length as usize);
        let mut rgb = vec![[0; 3]; width * height];
        let (gpu, mut alpha) = (self.reading.gpu.clone(), u8::MAX);
        self.reading
            .finish(|bytes| {
                for (row, padded) in rgb.chunks_mut(width).zip(bytes.chunks(stride(4 * width))) {
                    for (pixel, &[red, green, blue, opacity]) in row.iter_mut().zip(padded.as_chunks().0) {
                        (*pixel, alpha) = ([red, green, blue], alpha & opacity);
                    }
                }
            })
            .await?;
        // Every pixel is drawn opaque, and a driver may drop work without a word.
        if alpha != u8::MAX {
            return Err(gpu.fail("it left a picture undrawn, and reported no error"));
        }
        Ok(Picture { size: self.size, rgb: rgb.into_flattened() })
    }
}

impl Picture {
    /// Puts `other` over this one, with its top-left pixel at `corner`. It must fit.
    pub fn lay(&mut self, other: &Self, [left, top]: [u32; 2]) {
        let rows = self.rgb.chunks_mut(3 * self.size[0] as usize).skip(top as usize);
        for (row, pixels) in rows.zip(other.rgb.chunks(3 * other.size[0] as usize)) {
            row[3 * left as usize..][..pixels.len()].copy_from_slice(pixels);
        }
    }

    /// Colours the outermost pixels of the rectangle from one corner up to the other.
    pub fn outline(&mut self, [[left, top], [right, bottom]]: [[u32; 2]; 2], colour: Colour) {
        for y in top..bottom.min(self.size[1]) {
            for x in (left..right.min(self.size[0]))
                .filter(|&x| [left, right - 1].contains(&x) || [top, bottom - 1].contains(&y))
            {
                self.rgb.as_chunks_mut().0[(y * self.size[0] + x) as usize] = colour.0;
            }
        }
    }

    /// Writes it as a PNG, whole or not at all.
    pub fn save_png(self, path: &Path) -> Result<()> {
        save_png(path, self.size, [Ok(self.rgb)])
    }

    /// The bytes of that file.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let written =
            png_encoder(&mut bytes, self.size).write_header().and_then(|mut png| png.write_image_data(&self.rgb));
        written.map(|()| bytes).map_err(|cause| Error::writing("a picture", cause.into()))
    }
}

pub fn png_encoder<W: Write>(out: W, [width, height]: [u32; 2]) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    // Cells are flat colours that repeat exactly, which filters would only scramble.
    encoder.set_filter(png::Filter::NoFilter);
    encoder
}

/// Writes a PNG from strips of whole rows, holding one at a time.
pub fn save_png(path: &Path, size: [u32; 2], strips: impl IntoIterator<Item = Result<Vec<u8>>>) -> Result<()> {
    let file = WholeFile::create(path)?;
    let mut out = BufWriter::new(file.handle());
    let mut writer = png_encoder(&mut out, size).write_header().map_err(|cause| file.error(cause))?;
    let mut rows = writer.stream_writer_with_size(1 << 16).map_err(|cause| file.error(cause))?;
    for strip in strips {
        rows.write_all(&strip?).map_err(|cause| file.error(cause))?;
    }
    rows.finish().map_err(|cause| file.error(cause))?;
    writer.finish().map_err(io::Error::from).and_then(|()| out.flush()).map_err(|cause| file.error(cause))?;
    drop(out);
    file.commit()
}
