//! Animations: GIF and animated PNG directly, MP4 and WebM through ffmpeg.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::ops::RangeInclusive;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::gif::{Gif, delays};
use super::picture::{Picture, png_encoder};
use crate::error::invalid;
use crate::whole_file::WholeFile;
use crate::{Error, Result};

/// Browsers play a GIF at ten frames a second if it asks for more than this.
const FASTEST_GIF: f64 = 50.0;
/// A frame's time is stored in a PNG as thousandths of a second.
const PNG_TICKS: u16 = 1000;

enum Encoder {
    Gif(Gif<File>),
    Png(png::Writer<File>),
    Video(Ffmpeg),
}

/// Writes an animation a frame at a time. Dropped before it is finished, it leaves no file.
pub struct Recorder {
    encoder: Encoder,
    file: WholeFile,
    frames_per_second: f64,
    /// How long it is so far, in frames at that rate.
    length: u64,
    /// A PNG must state how many it holds, and one can stand for many frames.
    pictures: u32,
}

impl Recorder {
    /// In pixels.
    pub const LONGEST_SIDE: u32 = 4096;

    /// In frames a second.
    pub const USUAL_RATE: f64 = 25.0;
    /// The same.
    pub const RATES: RangeInclusive<f64> = 0.1..=240.0;

    /// Picks the format by the ending of `path`. Every frame will have `size`, and play at the usual rate.
    pub fn start(path: &Path, size: [u32; 2]) -> Result<Self> {
        Self::start_at(path, size, Self::USUAL_RATE)
    }

    /// The same at another rate.
    pub fn start_at(path: &Path, size: [u32; 2], frames_per_second: f64) -> Result<Self> {
        if !Self::RATES.contains(&frames_per_second) {
            return Err(invalid!("a recording has {} to {} frames a second", Self::RATES.start(), Self::RATES.end()));
        }
        if size.iter().any(|&pixels| pixels > Self::LONGEST_SIDE) {
            return Err(invalid!(
                "a recording of {}x{} pixels is too large: the limit is {} a side",
                size[0],
                size[1],
                Self::LONGEST_SIDE
            ));
        }
        let file = WholeFile::create(path)?;
        let encoder = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "gif" if frames_per_second > FASTEST_GIF => {
                return Err(invalid!(
                    "a GIF plays at {FASTEST_GIF} frames a second at most; the other formats go faster"
                ));
            }
            "gif" => file.handle().try_clone().and_then(|out| Gif::start(out, size)).map(Encoder::Gif),
            "png" | "apng" => start_png(&file, size),
            "mp4" => Ffmpeg::start(&file, size, frames_per_second, &["-movflags", "+faststart"]),
            "webm" => Ffmpeg::start(&file, size, frames_per_second, &["-b:v", "0", "-deadline", "realtime"]),
            _ => {
                return Err(invalid!(
                    "cannot tell the format of {}: recordings end in .gif, .png, .mp4 or .webm",
                    path.display()
                ));
            }
        };
        Ok(Self {
            encoder: encoder.map_err(|cause| file.error(cause))?,
            file,
            frames_per_second,
            length: 0,
            pictures: 0,
        })
    }

    /// Adds a frame.
    pub fn add(&mut self, picture: &Picture) -> Result<()> {
        self.hold(picture, 1)
    }

    /// Adds a picture that stays for so many frames.
    pub fn hold(&mut self, picture: &Picture, frames: u64) -> Result<()> {
        let seconds = [self.length, self.length + frames].map(|length| length as f64 / self.frames_per_second);
        self.length += frames;
        let added = match &mut self.encoder {
            Encoder::Gif(gif) => gif.show(picture, seconds),
            Encoder::Png(png) => delays(seconds, PNG_TICKS).try_for_each(|delay| {
                self.pictures += 1;
                png.set_frame_delay(delay, PNG_TICKS)?;
                Ok(png.write_image_data(&picture.rgb)?)
            }),
            Encoder::Video(ffmpeg) => (0..frames).try_for_each(|_| ffmpeg.add(&picture.rgb)),
        };
        added.map_err(|cause| self.file.error(cause))
    }

    /// Completes the file, and gives it its name.
    pub fn finish(self) -> Result<()> {
        let finished = match self.encoder {
            _ if self.length == 0 => return Err(Error::Invalid("the recording has no frames".into())),
            Encoder::Gif(gif) => gif.finish().map(drop),
            Encoder::Png(png) => {
                png.finish().map_err(io::Error::from).and_then(|()| set_frame_count(self.file.handle(), self.pictures))
            }
            Encoder::Video(mut ffmpeg) => ffmpeg.finish(),
        };
        finished.map_err(|cause| self.file.error(cause))?;
        self.file.commit()
    }
}

fn start_png(file: &WholeFile, size: [u32; 2]) -> io::Result<Encoder> {
    let mut png = png_encoder(file.handle().try_clone()?, size);
    png.set_animated(u32::MAX, 0)?;
    Ok(Encoder::Png(png.write_header()?))
}

/// An animated PNG states its length at the start, before a recording knows it.
fn set_frame_count(mut file: &File, frames: u32) -> io::Result<()> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(256).read_to_end(&mut start)?;
    let at =
        start.windows(4).position(|name| name == b"acTL").ok_or_else(|| io::Error::other("no animation header"))?;
    let chunk = [*b"acTL", frames.to_be_bytes(), [0; 4]].concat();
    let mut checksum = flate2::Crc::new();
    checksum.update(&chunk);
    file.seek(io::SeekFrom::Start(at as u64))?;
    file.write_all(&[&chunk[..], &checksum.sum().to_be_bytes()].concat())
}

struct Ffmpeg {
    process: Child,
    complaints: File,
}

impl Ffmpeg {
    fn start(file: &WholeFile, [width, height]: [u32; 2], rate: f64, options: &[&str]) -> io::Result<Encoder> {
        let complaints = tempfile::tempfile()?;
        let mut target = std::ffi::OsString::from("file:");
        target.push(file.draft_path());
        let mut command = Command::new("ffmpeg");
        command.args(["-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24"]);
        command.args(["-s", &format!("{width}x{height}"), "-r", &rate.to_string(), "-i", "-"]);
        // Players want even sides and this pixel format. Untagged, they guess the colours by the size.
        let filters = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
            setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";
        command.args(["-vf", filters, "-crf", "18"]).args(options).arg(target);
        // Ctrl+C must reach only us, so that the recording can be finished.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
        }
        match command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(complaints.try_clone()?).spawn() {
            Ok(process) => Ok(Encoder::Video(Self { process, complaints })),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                Err(io::Error::other("MP4 and WebM need ffmpeg, which is not installed; .gif and .png need nothing"))
            }
            Err(cause) => Err(cause),
        }
    }

    fn add(&mut self, rgb: &[u8]) -> io::Result<()> {
        let written = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(rgb);
        written.or_else(|cause| self.finish().and(Err(cause)))
    }

    fn finish(&mut self) -> io::Result<()> {
        if self.process.wait()?.success() {
            return Ok(());
        }
        self.complaints.rewind()?;
        Err(io::Error::other(format!("ffmpeg failed: {}", io::read_to_string(&self.complaints)?.trim())))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
