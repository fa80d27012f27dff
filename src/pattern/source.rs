//! A pattern file as a stream of lines or bytes, with gzip and byte-order marks undone.

use std::io::{self, Read};

use super::gzip;
use crate::error::invalid;
use crate::{Error, Result, memory};

const CHUNK: usize = 1 << 16;
/// RLE cells are not read by line, so this bounds only comments and the rows of plaintext.
const LONGEST_LINE: usize = 64 << 20;

/// How far ahead a pattern is looked for, and how much of it decides how it is read.
const LOOK_AHEAD: usize = 1 << 20;

pub struct Source<'a> {
    name: &'a str,
    text: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    position: usize,
    line: u64,
    previous: u8,
}

impl<'a> Source<'a> {
    pub fn new(mut bytes: impl Read + 'a, name: &'a str) -> Result<Self> {
        let mut magic = Vec::new();
        bytes.by_ref().take(2).read_to_end(&mut magic).map_err(|cause| Error::reading(name, cause))?;
        let gzipped = magic == gzip::MAGIC;
        let bytes = io::Cursor::new(magic).chain(bytes);
        let bytes: Box<dyn Read> = if gzipped {
            Box::new(gzip::unpack(bytes).map_err(|cause| Error::reading(name, cause))?)
        } else {
            Box::new(bytes)
        };
        let text = Box::new(encoding_rs_io::DecodeReaderBytes::new(bytes));
        Ok(Self { name, text, buffer: Vec::new(), position: 0, line: 0, previous: b'\n' })
    }

    /// The line that was last read from, counted from 1.
    pub fn line(&self) -> u64 {
        self.line.max(1)
    }

    /// Puts the file's name on an error, and the present line unless it has one.
    pub fn locate(&self, error: Error) -> Error {
        match error {
            Error::Io { .. } => error,
            Error::Pattern { line, cause, .. } => Error::Pattern { file: self.name.to_owned(), line, cause },
            cause => Error::Pattern { file: self.name.to_owned(), line: self.line(), cause: cause.into() },
        }
    }

    /// The bytes ahead: at least `wanted`, unless the text ends first.
    pub fn peek(&mut self, wanted: usize) -> Result<&[u8]> {
        if self.buffer.len() - self.position < wanted {
            self.buffer.drain(..std::mem::take(&mut self.position));
            let missing = wanted - self.buffer.len();
            let filled = self.text.by_ref().take(CHUNK.max(missing) as u64).read_to_end(&mut self.buffer);
            filled.map_err(|cause| Error::reading(self.name, cause))?;
        }
        Ok(&self.buffer[self.position..])
    }

    /// Moves past `count` bytes that [`Self::peek`] showed.
    pub fn consume(&mut self, count: usize) {
        let bytes = &self.buffer[self.position..][..count];
        let Some((&first, &last)) = bytes.first().zip(bytes.last()) else { return };
        let starts_line = |before: u8, byte: u8| u32::from((before == b'\n') | (before == b'\r') & (byte != b'\n'));
        let starts: u32 = bytes.iter().zip(&bytes[1..]).map(|(&before, &byte)| starts_line(before, byte)).sum();
        self.line += u64::from(starts + starts_line(self.previous, first));
        self.previous = last;
        self.position += count;
    }

    /// The next `count` bytes of a binary file, which belong to that `part` of it.
    pub fn take_bytes(&mut self, count: usize, part: &str) -> Result<&[u8]> {
        if self.peek(count)?.len() < count {
            return Err(invalid!("the file is cut short: it ends within its {part}"));
        }
        self.position += count;
        Ok(&self.buffer[self.position - count..self.position])
    }

    /// All the bytes ahead.
    pub fn peek_rest(&mut self) -> Result<&[u8]> {
        let mut wanted = CHUNK;
        while self.peek(wanted)?.len() >= wanted {
            wanted *= 2;
            memory::check(wanted as u64)?;
        }
        self.peek(0)
    }

    /// The start of the next line, trimmed, which stays unread.
    pub fn peek_line(&mut self) -> Result<Option<String>> {
        const ENOUGH: usize = 1024;
        let ahead = self.peek(ENOUGH)?;
        let line = ahead[..ahead.len().min(ENOUGH)].split(is_line_end).next().filter(|_| !ahead.is_empty());
        Ok(line.map(|line| String::from_utf8_lossy(line).trim().to_owned()))
    }

    /// The lines ahead, which stay unread. They are whole, unless the first is very long.
    pub fn peek_lines(&mut self) -> Result<Vec<String>> {
        let ahead = self.peek(LOOK_AHEAD)?;
        let whole_lines =
            ahead.get(..LOOK_AHEAD).map(|start| &start[..start.iter().rposition(is_line_end).unwrap_or(LOOK_AHEAD)]);
        let text = String::from_utf8_lossy(whole_lines.unwrap_or(ahead)).replace("\r\n", "\n");
        Ok(text.split_terminator(['\n', '\r']).map(str::to_owned).collect())
    }

    /// Whether the text ends in the middle of the line that was read last.
    pub fn ended_within_line(&mut self) -> bool {
        !is_line_end(&self.previous) && self.peek(1).is_ok_and(<[u8]>::is_empty)
    }

    /// Replaces each remaining line by the part that `keep` picks, and ends the text after one that it calls the last.
    pub fn narrow(&mut self, mut keep: impl FnMut(&str) -> (&str, bool)) -> Result<()> {
        let (place, mut line, mut kept) = ((self.line, self.previous), String::new(), Vec::new());
        while self.read_line(&mut line)? {
            let (part, is_last) = keep(&line);
            if kept.len() + part.len() >= kept.capacity() {
                memory::check(2 * (kept.len() + part.len()) as u64)?;
            }
            kept.extend(part.bytes().chain([b'\n']));
            if is_last {
                break;
            }
        }
        self.finish()?;
        (self.buffer, self.position, (self.line, self.previous)) = (kept, 0, place);
        Ok(())
    }

    /// Reads the next line into `line`, without its end. False if there is none.
    pub fn read_line(&mut self, line: &mut String) -> Result<bool> {
        let mut bytes = std::mem::take(line).into_bytes();
        bytes.clear();
        let mut found = false;
        while let ahead @ [_, ..] = self.peek(1)? {
            found = true;
            let end = ahead.iter().position(is_line_end);
            let length = end.unwrap_or(ahead.len());
            bytes.extend_from_slice(&ahead[..length]);
            self.consume(length);
            if bytes.len() > LONGEST_LINE {
                return Err(invalid!("a line is longer than the limit of {} MiB", LONGEST_LINE >> 20));
            }
            if end.is_some() {
                let ending = if self.peek(2)?.starts_with(b"\r\n") { 2 } else { 1 };
                self.consume(ending);
                break;
            }
        }
        *line = String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Ok(found)
    }

    /// Puts back the end of the line that was read last.
    pub fn unread(&mut self, text: &str) {
        self.buffer.splice(..std::mem::take(&mut self.position), text.bytes().chain([b'\n']));
        self.previous = b' ';
    }

    /// Reads to the end, so that a damaged gzip stream is noticed even after the last cell.
    pub fn finish(&mut self) -> Result<()> {
        io::copy(&mut self.text, &mut io::sink()).map(drop).map_err(|cause| Error::reading(self.name, cause))
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
