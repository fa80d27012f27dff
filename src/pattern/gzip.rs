//! Gzip, with a limit on how far a small file may expand. What is written here stays within it.

use std::io::{self, BufReader, Read, Write};

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;

pub const MAGIC: [u8; 2] = [0x1f, 0x8b];
/// A stream may give this many bytes, and [`GREATEST_EXPANSION`] more for each that it takes.
const FREE_EXPANSION: u64 = 16 << 20;
const GREATEST_EXPANSION: u64 = 250;

pub fn unpack<'a>(packed: impl Read + 'a) -> io::Result<impl Read + 'a> {
    let mut stream = Unpacker { decoder: MultiGzDecoder::new(BufReader::new(packed.take(u64::MAX))), given: 0 };
    // Unpacking is much faster than parsing, so reading ahead finds a bomb before it has cost anything.
    let mut start = Vec::new();
    stream.by_ref().take(2 * FREE_EXPANSION).read_to_end(&mut start)?;
    Ok(io::Cursor::new(start).chain(stream))
}

struct Unpacker<R> {
    decoder: MultiGzDecoder<BufReader<io::Take<R>>>,
    given: u64,
}

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|cause| io::Error::other(format!("bad gzip data: {cause}")))?;
        self.given += count as u64;
        let packed = self.decoder.get_ref();
        let taken = u64::MAX - packed.get_ref().limit() - packed.buffer().len() as u64;
        if self.given > FREE_EXPANSION + GREATEST_EXPANSION * taken {
            let message = format!(
                "gzip data expands past the limit of {GREATEST_EXPANSION} times; if that is meant, unpack it first"
            );
            return Err(io::Error::other(message));
        }
        Ok(count)
    }
}

/// Call [`Packer::finish`] at the end.
pub struct Packer<W: Write> {
    encoder: GzEncoder<Counter<W>>,
    taken: u64,
}

impl<W: Write> Packer<W> {
    pub fn new(out: W) -> Self {
        Self { encoder: GzEncoder::new(Counter { out, written: 0 }, Compression::new(2)), taken: 0 }
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.finish()?.flush()
    }
}

impl<W: Write> Write for Packer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Each flush adds at least five bytes, which is what keeps a very regular pattern within the limit.
        let is_near_limit = self.taken > FREE_EXPANSION / 2 + GREATEST_EXPANSION * self.encoder.get_ref().written;
        let most = if is_near_limit { 4 * GREATEST_EXPANSION as usize } else { 1 << 16 };
        let count = self.encoder.write(&bytes[..bytes.len().min(most)])?;
        self.taken += count as u64;
        if is_near_limit {
            self.encoder.flush()?;
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.encoder.flush()
    }
}

struct Counter<W> {
    out: W,
    written: u64,
}

impl<W: Write> Write for Counter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|&count| self.written += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[test]
fn the_most_regular_text_can_be_read_back() {
    const LENGTH: u64 = 8 * FREE_EXPANSION;
    let mut packed = Vec::new();
    let mut packer = Packer::new(&mut packed);
    io::copy(&mut io::repeat(b'.').take(LENGTH), &mut packer).unwrap();
    packer.finish().unwrap();
    assert_eq!(io::copy(&mut unpack(&packed[..]).unwrap(), &mut io::sink()).unwrap(), LENGTH);
}
