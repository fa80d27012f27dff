//! Where the paths on a command line really lead, so that no file of a run overwrites another.

use std::io;
use std::path::{Path, PathBuf};

use teralife::whole_file;

use crate::cli::args::RunArgs;
use crate::cli::{Failure, usage};

/// A file's full path, in a form that all its spellings share.
fn place_of(path: &Path) -> Option<PathBuf> {
    let place = whole_file::resolve(path).ok()?;
    // These systems usually ignore case.
    Some(if cfg!(any(windows, target_os = "macos")) { place.to_string_lossy().to_lowercase().into() } else { place })
}

/// Whether the run saves over the file that it started from, or has none to read again.
pub fn loses_its_input(args: &RunArgs) -> bool {
    args.world.pattern.as_deref().is_some_and(|input| {
        let mut saved = args.output.iter().chain(&args.checkpoint);
        input == "-"
            || is_stream(input)
            || saved.any(|path| place_of(path).is_some_and(|place| Some(place) == place_of(input)))
    })
}

/// Refuses two outputs in one place, and any on the input but a later generation of it.
/// `others` are the files that hold no pattern.
pub fn check_apart(args: &RunArgs, patterns: &[&Path], others: &[&Path]) -> Result<(), Failure> {
    let twice = |path: &Path| usage(format_args!("{} is named for two outputs", path.display()));
    let mut taken = Vec::new();
    for &path in others.iter().chain(patterns) {
        let place = place_of(path);
        if place.is_some() && taken.contains(&place) {
            return Err(twice(path));
        }
        taken.push(place);
    }
    // A checkpoint may be one of the patterns.
    let is_among_others =
        |path: &Path| place_of(path).is_some_and(|place| taken[..others.len()].contains(&Some(place)));
    if let Some(checkpoint) = args.checkpoint.as_deref().filter(|path| is_among_others(path)) {
        return Err(twice(checkpoint));
    }
    let is_input = |path: &Path| match args.world.pattern.as_deref() {
        Some(input) if input == "-" => is_open_as(path, io::stdin()),
        input => input.is_some_and(|input| input.exists() && place_of(input) == place_of(path)),
    };
    match others.iter().find(|path| is_input(path)) {
        Some(path) => Err(usage(format_args!("{} is the input, and an output would overwrite it", path.display()))),
        None => Ok(()),
    }
}

pub fn is_standard_output(path: &Path) -> bool {
    path == "-" || path != "/dev/null" && is_open_as(path, io::stdout())
}

/// Whether `path` is a pipe, a device, or a file that a shell has opened: something to add to, and never to replace.
pub fn is_stream(path: &Path) -> bool {
    let is_special = path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir());
    let is_descriptor = ["/dev/fd", "/proc/self/fd"].iter().any(|folder| path.starts_with(folder));
    is_special || is_descriptor || is_standard_output(path) || is_open_as(path, io::stderr())
}

#[cfg(unix)]
pub fn is_open_as(path: &Path, stream: impl std::os::fd::AsFd) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |about: std::fs::Metadata| (about.dev(), about.ino());
    let open = stream.as_fd().try_clone_to_owned().and_then(|handle| std::fs::File::from(handle).metadata());
    open.is_ok_and(|open| path.metadata().is_ok_and(|named| identity(named) == identity(open)))
}

/// Elsewhere, a file that a shell has opened cannot be replaced anyway.
#[cfg(not(unix))]
pub fn is_open_as<Stream>(_: &Path, _: Stream) -> bool {
    false
}
