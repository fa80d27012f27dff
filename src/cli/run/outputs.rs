//! The files that `run` writes. Each is checked before the first generation, and none fails for another's sake.

use std::io;
use std::path::{Path, PathBuf};

use teralife::render::{Camera, Recorder};
use teralife::whole_file::WholeFile;
use teralife::{BigRect, Count, Error, Format, Framing, Gpu, Photographer, Result, Simulation, Snapshot};

use super::places;
use super::stats::Stats;
use crate::cli::args::RunArgs;
use crate::cli::{Failure, ignoring_closed_pipe, tell, usage};

/// The longest side of a recording whose size is left open.
const RECORDING_SIDE: f64 = 1024.0;

/// A shorter run is as easily made again.
const SECONDS_WORTH_KEEPING: f64 = 2.0;

pub struct Outputs<'a> {
    args: &'a RunArgs,
    patterns: Vec<&'a Path>,
    pictures: Vec<&'a Path>,
    framing: Framing,
    photographer: Option<Photographer>,
    recording: Option<Recording>,
    stats: Option<Stats<'a>>,
    /// The last file that was saved with all that a run needs to resume.
    resumable: Option<&'a Path>,
    failures: Vec<Error>,
    /// What the user has yet to be told.
    warnings: Vec<String>,
}

struct Recording {
    recorder: Recorder,
    camera: Camera,
    /// The generation of the next frame.
    due: Count,
}

pub fn takes_standard_output(args: &RunArgs) -> bool {
    prints_pattern(args) || prints_stats(args)
}

fn prints_stats(args: &RunArgs) -> bool {
    args.stats.as_deref().is_some_and(places::is_standard_output)
}

fn prints_pattern(args: &RunArgs) -> bool {
    args.output.iter().any(|path| path == "-")
}

impl<'a> Outputs<'a> {
    /// Checks what can be checked before a world is loaded.
    pub fn new(args: &'a RunArgs) -> Result<Self, Failure> {
        let printers = [(args.json, "--json"), (prints_pattern(args), "`-o -`"), (prints_stats(args), "--stats")];
        if let [first, second, ..] =
            printers.iter().filter_map(|&(prints, name)| prints.then_some(name)).collect::<Vec<_>>()[..]
        {
            return Err(usage(format_args!("{first} and {second} both need standard output")));
        }
        let is_png = |path: &&Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
        let files = args.output.iter().map(PathBuf::as_path).filter(|&path| path != "-");
        let (pictures, patterns): (Vec<&Path>, Vec<&Path>) = files.clone().partition(is_png);
        for path in &patterns {
            Format::of(path).map_err(|error| usage(format_args!("{error}; pictures end in .png")))?;
        }
        if args.checkpoint.as_deref().is_some_and(|path| !can_resume_from(path)) {
            return Err(usage(
                "a checkpoint must end in .rle or .mc, with or without .gz: no other format holds everything",
            ));
        }
        let draws = !pictures.is_empty() || args.record.is_some();
        if args.caption && !draws {
            return Err(usage("--caption is for pictures: give an output that ends in .png, or --record"));
        } else if args.region.is_some() && !draws && !patterns.iter().any(|path| is_array(path)) {
            return Err(usage(
                "--region is for pictures and arrays: give an output that ends in .png, .npy or .pbm, or --record",
            ));
        }
        let stats = args.stats.as_deref().filter(|&path| !places::is_stream(path));
        for path in files.chain(args.record.as_deref()).chain(stats).chain(args.checkpoint.as_deref()) {
            WholeFile::create(path)?;
        }
        let others: Vec<&Path> = pictures.iter().copied().chain(args.record.as_deref()).chain(stats).collect();
        places::check_apart(args, &patterns, &others)?;
        Ok(Self {
            args,
            patterns,
            pictures,
            framing: Framing { cell_size: args.view.cell_size, image_size: args.image_size },
            photographer: None,
            recording: None,
            stats: None,
            resumable: None,
            failures: Vec::new(),
            warnings: Vec::new(),
        })
    }

    /// Checks the rest.
    pub fn prepare(&mut self, world: &mut Simulation) -> Result<(), Failure> {
        for path in &self.patterns {
            let format = Format::of(path)?;
            if let Some(area) = self.args.region.clone().or(world.topology().bounds().map(BigRect::from)) {
                format.check_room_for(&area).map_err(usage)?;
            }
            if let Some(caveat) = format.check(&world.rule(), world.topology()).map_err(usage)? {
                tell(format_args!("warning: {}: {caveat}", path.display()));
            }
        }
        if self.has_pictures() {
            self.still(world).map_err(usage)?;
        }
        if self.has_pictures() || self.args.record.is_some() {
            let gpu = world.gpu().cloned().map_or_else(|| Gpu::open(self.args.world.adapter.as_deref()), Ok)?;
            self.photographer.insert(Photographer::new(&gpu, self.args.view.look())?).has_caption = self.args.caption;
        }
        // Finds a wrong ending or a missing ffmpeg before the rehearsal.
        self.args.record.as_deref().map(|path| Recorder::start_at(path, [2, 2], self.args.fps)).transpose()?;
        self.stats = self.args.stats.as_deref().map(|path| Stats::new(path, &self.args.every, world)).transpose()?;
        Ok(())
    }

    /// `population` is the most cells that `stage` will hold.
    pub fn start_recording(&mut self, world: &Simulation, stage: &BigRect, population: f64) -> Result<()> {
        let Some(path) = &self.args.record else { return Ok(()) };
        let camera = self.framing.camera(stage, population, world.rule().is_hexagonal(), RECORDING_SIDE)?;
        let recorder = Recorder::start_at(path, camera.size, self.args.fps)?;
        self.recording = Some(Recording { recorder, camera, due: world.exact_generation().clone() });
        Ok(())
    }

    /// The generation at which [`Self::sample`] has something to do.
    pub fn next_sample(&self) -> Option<&Count> {
        let frame = self.recording.as_ref().map(|recording| &recording.due);
        frame.into_iter().chain(self.stats.as_ref().map(|stats| &stats.due)).min()
    }

    /// Adds what is due to the files that grow. It fails only if the world does.
    pub fn sample(&mut self, world: &mut Simulation) -> Result<()> {
        if self.stats.as_ref().is_some_and(|stats| stats.due == *world.exact_generation()) {
            let row = (world.exact_generation().clone(), world.exact_population()?);
            self.with_stats(|stats| stats.add(row));
        }
        self.with_stats(Stats::write_if_time);
        let recording = self.recording.as_mut().filter(|recording| recording.due == *world.exact_generation());
        if let Some((recording, photographer)) = recording.zip(self.photographer.as_mut()) {
            recording.due += &self.args.every;
            if let Err(error) = recording.recorder.add(&photographer.take(world, &recording.camera)?) {
                // This deletes it, which on a full disk makes room for the others.
                self.recording = None;
                self.go_on_after(error);
            }
        }
        Ok(())
    }

    fn with_stats(&mut self, work: impl FnOnce(&mut Stats<'a>) -> Result<()>) {
        if let Some(Err(error)) = self.stats.as_mut().map(work) {
            self.stats = None;
            ignoring_closed_pipe(Err(error)).unwrap_or_else(|error| self.go_on_after(error));
        }
    }

    fn go_on_after(&mut self, error: Error) {
        if !self.have_all_failed() {
            self.warnings.push(format!("warning: {error}; the run goes on for its other outputs"));
        }
        self.failures.push(error);
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Whether the run was only for files that grow, and none of those is left.
    pub fn have_all_failed(&self) -> bool {
        let RunArgs { output, json, checkpoint, record, stats, .. } = self.args;
        let has_other_purpose =
            !output.is_empty() || *json || checkpoint.is_some() || record.is_none() && stats.is_none();
        !has_other_purpose && self.recording.is_none() && self.stats.is_none()
    }

    /// Returns whether this is the first to be saved. It fails only if the world does.
    pub fn checkpoint(&mut self, world: &mut Simulation, path: &'a Path) -> Result<bool> {
        self.with_stats(Stats::secure);
        match world.snapshot().and_then(|pattern| pattern.save(path)) {
            Ok(()) => return Ok(self.resumable.replace(path).is_none()),
            Err(error @ Error::GpuFailed(_)) => return Err(error),
            Err(error) => self.warnings.push(format!("warning: no checkpoint this time: {error}")),
        }
        Ok(false)
    }

    fn still(&self, world: &mut Simulation) -> Result<Camera> {
        match &self.args.region {
            Some(region) => self.framing.still_of(world, region),
            None => self.framing.still(world),
        }
    }

    pub fn has_pictures(&self) -> bool {
        !self.pictures.is_empty()
    }

    /// Lets the final picture take its ages and trails from this generation. False if it has no use for them.
    pub fn watch(&mut self, world: &mut Simulation) -> Result<bool> {
        if self.recording.is_some() {
            return Ok(false);
        }
        match (self.still(world), &mut self.photographer) {
            (Ok(camera), Some(photographer)) if photographer.can_use_history(&camera) => {
                photographer.watch(world, &camera).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// Writes everything after a run of so many `seconds`, and returns a file that a run can resume from.
    pub fn finish(mut self, world: &mut Simulation, seconds: f64) -> (Option<&'a Path>, Result<()>) {
        let mut outcomes: Vec<Result<()>> = self.failures.drain(..).map(Err).collect();
        // The rows come first, so that they never fall short of a saved world.
        outcomes.extend(self.stats.take().map(|stats| ignoring_closed_pipe(stats.finish())));
        // The checkpoint comes last, and so is the file to resume from: it stays the newest if that run is killed.
        let checkpoint = self.args.checkpoint.as_deref();
        self.patterns.retain(|&path| Some(path) != checkpoint);
        self.patterns.extend(checkpoint);
        if !self.patterns.is_empty() || prints_pattern(self.args) {
            match world.snapshot() {
                Ok(pattern) => {
                    let earlier = outcomes.len();
                    for &path in &self.patterns {
                        let saved = match &self.args.region {
                            Some(region) if is_array(path) => world.save_array(region, path),
                            _ => pattern.save(path),
                        };
                        self.resumable =
                            Some(path).filter(|path| saved.is_ok() && can_resume_from(path)).or(self.resumable);
                        outcomes.push(saved);
                    }
                    let print =
                        || ignoring_closed_pipe(pattern.write(Format::Rle, io::stdout().lock(), "standard output"));
                    outcomes.extend(prints_pattern(self.args).then(print));
                    let is_lost = pattern.cells.is_tree() && outcomes[earlier..].iter().all(Result::is_err);
                    if let Some(path) = self.patterns.first().filter(|_| is_lost && seconds >= SECONDS_WORTH_KEEPING) {
                        keep_as_macrocell(&pattern, path);
                    }
                }
                Err(error) => outcomes.push(Err(error)),
            }
        }
        outcomes.extend(self.recording.take().map(|recording| recording.recorder.finish()));
        if let Some(mut photographer) = self.photographer.take() {
            outcomes.extend(self.pictures.iter().map(|path| match self.args.region {
                Some(_) => self.still(world).and_then(|camera| photographer.save_view(world, camera, path)),
                None => photographer.save_png(world, self.framing, path),
            }));
        }
        let mut errors: Vec<Error> = outcomes.into_iter().filter_map(Result::err).collect();
        let last = errors.pop();
        errors.iter().for_each(|error| tell(format_args!("error: {error}")));
        (self.resumable, last.map_or(Ok(()), Err))
    }
}

/// For a tree that has proved too large for every format that was asked for. No file is replaced.
fn keep_as_macrocell(world: &Snapshot, beside: &Path) {
    let path = beside.with_added_extension("mc");
    if path.symlink_metadata().is_err() && world.save(&path).is_ok() {
        tell(format_args!("The world is in {} instead.", path.display()));
    }
}

fn is_array(path: &Path) -> bool {
    Format::of(path).is_ok_and(Format::is_array)
}

fn can_resume_from(path: &Path) -> bool {
    matches!(Format::of(path), Ok(Format::Rle | Format::Macrocell))
}
