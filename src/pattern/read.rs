//! The ways in: a file, a stream, a name or a piece of text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::draft::{Draft, Overrides};
use super::recognise::{self, Kind};
use super::source::Source;
use super::{BuiltIn, Pattern, Snapshot, apgcode, life, macrocell, mcell, npy, numbers, pbm, plaintext, png, rle};
use crate::error::{excerpt, invalid};
use crate::{Error, Result, Rule};

impl Pattern {
    /// Reads a file in any supported format, gzipped or not. A macrocell file is expanded, which [`Snapshot::load`] avoids.
    pub fn load(path: impl AsRef<Path>, overrides: Overrides) -> Result<Self> {
        load(overrides.into(), path.as_ref(), Self::try_from)
    }

    /// Reads a stream in any supported format. Errors call it `name`.
    pub fn read(bytes: impl Read, name: &str, overrides: Overrides) -> Result<Self> {
        read(overrides.into(), bytes, name, Self::try_from)
    }

    /// Like [`Self::read`], for cells that are meant for `rule` unless they name their own.
    pub fn read_assuming(rule: Rule, bytes: impl Read, name: &str) -> Result<Self> {
        read(Draft::new(Overrides::default(), rule), bytes, name, Self::try_from)
    }

    /// Reads a file if `text` is one's path, or else a built-in pattern's name, an apgcode or RLE.
    pub fn find(text: impl AsRef<Path>, overrides: Overrides) -> Result<Self> {
        find(overrides.into(), text.as_ref(), Self::try_from)
    }
}

impl Snapshot {
    /// Like [`Pattern::load`]. A macrocell file stays a tree.
    pub fn load(path: impl AsRef<Path>, overrides: Overrides) -> Result<Self> {
        load(overrides.into(), path.as_ref(), Ok)
    }

    /// Like [`Pattern::read`].
    pub fn read(bytes: impl Read, name: &str, overrides: Overrides) -> Result<Self> {
        read(overrides.into(), bytes, name, Ok)
    }

    /// Like [`Pattern::read_assuming`].
    pub fn read_assuming(rule: Rule, bytes: impl Read, name: &str) -> Result<Self> {
        read(Draft::new(Overrides::default(), rule), bytes, name, Ok)
    }

    /// Like [`Pattern::find`].
    pub fn find(text: impl AsRef<Path>, overrides: Overrides) -> Result<Self> {
        find(overrides.into(), text.as_ref(), Ok)
    }
}

/// The last step of reading. Its errors name the file too.
type Finish<T> = fn(Snapshot) -> Result<T>;

fn load<T>(mut draft: Draft, path: &Path, finish: Finish<T>) -> Result<T> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|cause| Error::reading(&name, cause))?;
    draft.folder.extend(path.parent());
    read(draft, file, &name, finish)
}

pub(super) fn read<T>(mut draft: Draft, bytes: impl Read, name: &str, finish: Finish<T>) -> Result<T> {
    let mut source = Source::new(bytes, name)?;
    read_any(&mut source, &mut draft)
        .and_then(|()| source.finish())
        .and_then(|()| finish(draft.finish()?))
        .map_err(|error| source.locate(error))
}

pub(super) fn find<T>(draft: Draft, path: &Path, finish: Finish<T>) -> Result<T> {
    let text = path.to_string_lossy();
    if !path.exists() || path.is_dir() {
        if let Some(built_in) = BuiltIn::named(&text) {
            return read(draft, built_in.text().as_bytes(), built_in.name, finish);
        } else if is_pattern_text(&text) {
            return read(draft, text.as_bytes(), &excerpt(&text), finish);
        } else if !path.exists() && !text.contains(['.', '/', '\\']) {
            return Err(invalid!(
                "\"{}\" is not a file, RLE, an apgcode or a built-in pattern (see `teralife patterns`)",
                excerpt(&text)
            ));
        }
    }
    load(draft, path, finish)
}

/// Whether `text` is a pattern itself, and no mistyped name of a file.
fn is_pattern_text(text: &str) -> bool {
    apgcode::looks_like(text) || text.trim().contains('\n') || rle::is_unmistakable(text) || text.ends_with('!')
}

impl std::str::FromStr for Pattern {
    type Err = Error;

    /// ```
    /// let glider: teralife::Pattern = "x = 3, y = 3\nbo$2bo$3o!".parse()?;
    /// assert_eq!(glider.cells.population(), 5);
    /// # Ok::<(), teralife::Error>(())
    /// ```
    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes(), "text", Overrides::default())
    }
}

fn read_any(source: &mut Source, draft: &mut Draft) -> Result<()> {
    match recognise::seek_pattern(source, draft)? {
        Kind::Apgcode => apgcode::read(source, draft),
        Kind::Life105 => life::read_105(source, draft),
        Kind::Life106 => life::read_106(source, draft),
        Kind::Macrocell => macrocell::read(source, draft),
        Kind::MCell => mcell::read(source, draft),
        Kind::Npy => npy::read(source, draft),
        Kind::Numbers if numbers::lists_positions(source)? => life::read_106(source, draft),
        Kind::Numbers => draft.settle_rule().and_then(|()| numbers::read(source, draft)),
        Kind::Pbm => pbm::read(source, draft),
        Kind::Picture if draft.block.is_some() => life::read_105(source, draft),
        Kind::Picture => plaintext::read(source, draft),
        Kind::Png => png::read(source, draft),
        Kind::Rle => rle::read(source, draft),
    }
}
