//! The population over time, as CSV. The file grows as the run goes, and a resumed run continues it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use teralife::whole_file::WholeFile;
use teralife::{Count, Error, Result, Simulation};

use super::places;

const HEADER: &str = "generation,population";
/// The longest that a row waits in memory, and the most bytes that do.
const LONGEST_WAIT: Duration = Duration::from_millis(200);
const MOST_WAITING: usize = 1 << 16;

/// A generation and its population.
type Row = (Count, Count);

pub struct Stats<'a> {
    path: &'a Path,
    every: &'a Count,
    /// The generation of the next row.
    pub due: Count,
    start: Row,
    sink: Sink,
    waiting: Vec<u8>,
    written_at: Instant,
}

enum Sink {
    /// Until the first row shows whether an old file is this run's own.
    Undecided(Option<EarlierRows>),
    File(File),
    Stream(Box<dyn Write>),
}

/// The rows of an old file that lead up to where this run starts.
struct EarlierRows {
    bytes: u64,
    next_generation: Count,
    /// What the file says of that one, if it goes on so far.
    next_population: Option<Count>,
}

impl<'a> Stats<'a> {
    /// An old file stays as it is until the first row.
    pub fn new(path: &'a Path, every: &'a Count, world: &mut Simulation) -> Result<Self> {
        let start = (world.exact_generation().clone(), world.exact_population()?);
        let (sink, waiting, due) = if places::is_stream(path) {
            let stream = open_stream(path).map_err(|cause| Error::writing(path.display(), cause))?;
            (Sink::Stream(stream), format!("{HEADER}\n").into(), start.0.clone())
        } else {
            let earlier = EarlierRows::in_file(path, &start.0, every);
            let due = earlier.as_ref().map_or(&start.0, |earlier| &earlier.next_generation).clone();
            (Sink::Undecided(earlier), Vec::new(), due)
        };
        Ok(Self { path, every, due, start, sink, waiting, written_at: Instant::now() })
    }

    /// Takes the row that is due.
    pub fn add(&mut self, mut row: Row) -> Result<()> {
        if let Sink::Undecided(earlier) = &mut self.sink {
            let own = earlier
                .take()
                .filter(|earlier| earlier.next_population.as_ref().is_none_or(|population| *population == row.1));
            row = if own.is_some() { row } else { self.start.clone() };
            self.open(own)?;
        }
        _ = match (u64::try_from(&row.0), u64::try_from(&row.1)) {
            // Printing big numbers takes as long as a generation of a small world.
            (Ok(generation), Ok(population)) => writeln!(self.waiting, "{generation},{population}"),
            _ => writeln!(self.waiting, "{},{}", row.0, row.1),
        };
        self.due = row.0 + self.every;
        Ok(())
    }

    /// Keeps `earlier`, or else starts a new file.
    fn open(&mut self, earlier: Option<EarlierRows>) -> Result<()> {
        if earlier.is_none() {
            let fresh = WholeFile::create(self.path)?;
            writeln!(fresh.handle(), "{HEADER}").map_err(|cause| fresh.error(cause))?;
            fresh.commit()?;
        }
        let open = || {
            let mut file = File::options().write(true).open(self.path)?;
            earlier.map_or(Ok(()), |earlier| file.set_len(earlier.bytes))?;
            file.seek(io::SeekFrom::End(0)).map(|_| file)
        };
        self.sink = Sink::File(open().map_err(|cause| self.error(cause))?);
        Ok(())
    }

    pub fn write_if_time(&mut self) -> Result<()> {
        let is_time =
            self.waiting.len() >= MOST_WAITING || !self.waiting.is_empty() && self.written_at.elapsed() >= LONGEST_WAIT;
        if is_time { self.write().map_err(|cause| self.error(cause)) } else { Ok(()) }
    }

    /// Puts every row on the disk, as they must be before a checkpoint that follows them.
    pub fn secure(&mut self) -> Result<()> {
        let synced =
            self.write().and_then(|()| if let Sink::File(file) = &self.sink { file.sync_data() } else { Ok(()) });
        synced.map_err(|cause| self.error(cause))
    }

    pub fn finish(mut self) -> Result<()> {
        if let Sink::Undecided(earlier) = &mut self.sink {
            let earlier = earlier.take();
            self.open(earlier)?;
        }
        self.secure()
    }

    fn write(&mut self) -> io::Result<()> {
        match &mut self.sink {
            Sink::Undecided(_) => {}
            Sink::Stream(stream) => stream.write_all(&self.waiting).and_then(|()| stream.flush())?,
            Sink::File(file) => {
                let whole_rows = file.stream_position()?;
                // Half a row could pass for a smaller population.
                file.write_all(&self.waiting).inspect_err(|_| _ = file.set_len(whole_rows))?;
            }
        }
        self.waiting.clear();
        self.written_at = Instant::now();
        Ok(())
    }

    fn error(&self, cause: io::Error) -> Error {
        if self.path == "-" {
            Error::writing("standard output", cause)
        } else {
            Error::writing(self.path.display(), cause)
        }
    }
}

/// Opening a standard stream anew would give it a second position, and the two would overwrite each other.
fn open_stream(path: &Path) -> io::Result<Box<dyn Write>> {
    Ok(if places::is_standard_output(path) {
        Box::new(io::stdout())
    } else if places::is_open_as(path, io::stderr()) {
        Box::new(io::stderr())
    } else {
        Box::new(File::options().append(true).open(path)?)
    })
}

impl EarlierRows {
    /// `None` unless the file has rows before `start`, and they stop within a step of it or go on past it.
    fn in_file(path: &Path, start: &Count, every: &Count) -> Option<Self> {
        let (mut file, mut line) = (BufReader::new(File::open(path).ok().filter(|_| start.bits() > 0)?), String::new());
        let mut bytes = file.read_line(&mut line).ok().filter(|_| line.trim_end() == HEADER)? as u64;
        // Each with its length. A kill may have left the last without its end.
        let rows = std::iter::from_fn(|| {
            line.clear();
            file.read_line(&mut line).ok()?;
            let (generation, population) = line.strip_suffix('\n')?.trim_end().split_once(',')?;
            Some(((generation.parse::<Count>().ok()?, population.parse::<Count>().ok()?), line.len() as u64))
        });
        let (mut rows, mut last, mut spacing) = (rows.peekable(), None, every.clone());
        while let Some(((generation, _), length)) = rows.next_if(|((generation, _), _)| generation < start) {
            spacing = last
                .replace(generation.clone())
                .map_or(every.clone(), |before| &generation - before.min(generation.clone()));
            bytes += length;
        }
        let (last, next) = (last?, rows.next().map(|(row, _)| row));
        let next_generation = if spacing == *every { &last + every } else { start.clone() };
        let leads_here = match &next {
            Some((generation, _)) => *generation == next_generation,
            None => last + spacing >= *start,
        };
        leads_here.then_some(Self { bytes, next_generation, next_population: next.map(|(_, population)| population) })
    }
}
