//! The files that `run` writes. Each is checked before the first generation.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::args::RunArgs;
use super::{Failure, ignoring_closed_pipe, tell, usage};
use crate::render::{Camera, Recorder};
use crate::whole_file::WholeFile;
use crate::{Backend, Error, Format, Framing, Gpu, Photographer, Result, Simulation};

/// The longest side of a recording whose size is left open.
const RECORDING_SIDE: f64 = 1024.0;

pub struct Outputs<'a> {
    args: &'a RunArgs,
    patterns: Vec<&'a Path>,
    pictures: Vec<&'a Path>,
    to_standard_output: bool,
    framing: Framing,
    photographer: Option<Photographer>,
    recording: Option<(Recorder, Camera)>,
    stats: Option<(BufWriter<std::fs::File>, WholeFile)>,
}

impl<'a> Outputs<'a> {
    /// Checks what can be checked before a world is loaded.
    pub fn new(args: &'a RunArgs) -> Result<Self, Failure> {
        let (dashes, files): (Vec<&Path>, Vec<&Path>) =
            args.output.iter().map(PathBuf::as_path).partition(|&path| path == "-");
        if args.json && !dashes.is_empty() {
            return Err(usage("--json and `-o -` both need standard output"));
        }
        let is_png = |path: &&Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
        let (pictures, patterns): (Vec<&Path>, Vec<&Path>) = files.iter().copied().partition(is_png);
        for path in &patterns {
            Format::of(path).map_err(|error| usage(format_args!("{error}; pictures end in .png")))?;
        }
        if args.checkpoint.as_deref().is_some_and(|path| !can_resume_from(path)) {
            return Err(usage(
                "a checkpoint must end in .rle or .mc, with or without .gz: no other format holds everything",
            ));
        }
        let mut taken = Vec::new();
        for path in files.into_iter().chain(args.record.as_deref()).chain(args.stats.as_deref()) {
            WholeFile::create(path)?;
            let place = std::path::absolute(path).map_err(|cause| Error::writing(path.display(), cause))?;
            if taken.contains(&place) {
                return Err(usage(format_args!("{} is named for two outputs", path.display())));
            }
            taken.push(place);
        }
        args.checkpoint.as_deref().map(WholeFile::create).transpose()?;
        let framing = Framing { cell_size: args.view.cell_size, image_size: args.image_size };
        Ok(Self {
            args,
            patterns,
            pictures,
            to_standard_output: !dashes.is_empty(),
            framing,
            photographer: None,
            recording: None,
            stats: None,
        })
    }

    /// Checks the rest, and starts the files that grow during the run.
    pub fn prepare(&mut self, world: &mut Simulation, backend: &Backend) -> Result<(), Failure> {
        for path in &self.patterns {
            if let Some(loss) = Format::of(path)?.check(&world.rule(), world.topology()).map_err(usage)? {
                tell(format_args!("warning: {}: {loss}", path.display()));
            }
        }
        if self.has_pictures() {
            Photographer::frame(world, self.framing).map_err(usage)?;
        }
        if self.has_pictures() || self.args.record.is_some() {
            let gpu = world.gpu().cloned().map_or_else(|| Gpu::open(self.args.world.adapter.as_deref()), Ok)?;
            self.photographer = Some(Photographer::new(&gpu, self.args.view.look())?);
        }
        if let Some(path) = &self.args.record {
            // Finds a wrong ending or a missing ffmpeg before the rehearsal.
            Recorder::start(path, [2, 2])?;
            let hexagonal = world.rule().is_hexagonal();
            let camera = self.framing.camera(self.stage(world, backend)?, hexagonal, RECORDING_SIDE)?;
            self.recording = Some((Recorder::start(path, camera.size)?, camera));
        }
        if let Some(path) = &self.args.stats {
            let file = WholeFile::create(path)?;
            let mut rows = BufWriter::new(file.handle().try_clone().map_err(|cause| file.error(cause))?);
            writeln!(rows, "generation,population").map_err(|cause| file.error(cause))?;
            self.stats = Some((rows, file));
        }
        Ok(())
    }

    /// The area that a recording must show. On the open plane only a rehearsal can tell.
    fn stage(&self, world: &mut Simulation, backend: &Backend) -> Result<crate::Rect> {
        const LOOKS: u64 = 64;
        let mut stage = Photographer::subject(world)?;
        if world.topology().bounds().is_none() {
            let mut rehearsal = Simulation::new(world.to_pattern()?, backend)?;
            let mut remaining = self.args.generations;
            while remaining > 0 {
                let step = remaining.min(self.args.generations.div_ceil(LOOKS));
                rehearsal.advance(step)?;
                remaining -= step;
                stage = rehearsal.bounding_box()?.map_or(stage, |bounds| stage.union(bounds.grown(2)));
            }
        }
        Ok(stage)
    }

    /// Whether [`Self::sample`] does anything.
    pub fn samples(&self) -> bool {
        self.recording.is_some() || self.stats.is_some()
    }

    pub fn sample(&mut self, world: &mut Simulation) -> Result<()> {
        if let Some((rows, file)) = &mut self.stats {
            writeln!(rows, "{},{}", world.generation(), world.population()?).map_err(|cause| file.error(cause))?;
        }
        if let Some(((recorder, camera), photographer)) = self.recording.as_mut().zip(self.photographer.as_mut()) {
            recorder.add(&photographer.take(world, camera)?)?;
        }
        Ok(())
    }

    pub fn has_pictures(&self) -> bool {
        !self.pictures.is_empty()
    }

    /// Lets the final picture take its ages and trails from this generation. False if it has no use for them.
    pub fn watch(&mut self, world: &mut Simulation) -> Result<bool> {
        let photographer = self.photographer.as_mut().filter(|_| self.recording.is_none());
        let Some(photographer) = photographer else { return Ok(false) };
        match Photographer::frame(world, self.framing) {
            Ok(camera) if photographer.can_use_history(&camera) => photographer.watch(world, &camera).map(|()| true),
            _ => Ok(false),
        }
    }

    /// An output that a run can resume from.
    pub fn resumable(&self) -> Option<&'a Path> {
        self.patterns.iter().copied().find(|path| can_resume_from(path)).or(self.args.checkpoint.as_deref())
    }

    /// Writes everything. One failure does not keep the rest from being written.
    pub fn finish(mut self, world: &mut Simulation) -> Result<()> {
        let mut outcomes = Vec::new();
        self.patterns.extend(self.args.checkpoint.as_deref().filter(|path| !self.patterns.contains(path)));
        if !self.patterns.is_empty() || self.to_standard_output {
            match world.to_pattern() {
                Ok(pattern) => {
                    outcomes.extend(self.patterns.iter().map(|path| pattern.save(path)));
                    if self.to_standard_output {
                        outcomes.push(ignoring_closed_pipe(pattern.write(
                            Format::Rle,
                            io::stdout().lock(),
                            "standard output",
                        )));
                    }
                }
                Err(error) => outcomes.push(Err(error)),
            }
        }
        outcomes.extend(
            self.stats
                .map(|(mut rows, file)| rows.flush().map_err(|cause| file.error(cause)).and_then(|()| file.commit())),
        );
        outcomes.extend(self.recording.map(|(recorder, _)| recorder.finish()));
        if let Some(photographer) = &mut self.photographer {
            outcomes.extend(self.pictures.iter().map(|path| photographer.save_png(world, self.framing, path)));
        }
        let mut errors: Vec<Error> = outcomes.into_iter().filter_map(Result::err).collect();
        let last = errors.pop();
        errors.iter().for_each(|error| tell(format_args!("error: {error}")));
        last.map_or(Ok(()), Err)
    }
}

fn can_resume_from(path: &Path) -> bool {
    matches!(Format::of(path), Ok(Format::Rle | Format::Macrocell))
}
