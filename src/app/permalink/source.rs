//! The world in a link: a file, or a soup's seed.

use std::io::Write;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use teralife::{
    Backend, BuiltIn, Cells, Count, Error, Format, Overrides, Result, Rule, Setup, Size, Snapshot, Soup, World, invalid,
};

use super::LONGEST;
use crate::app::session::usual_format;
use crate::app::waypoint::Waypoint;

/// In bytes, of memory or of text. No more is likely to pack into a link, and the reader lets a file expand so far.
const LARGEST_WORLD: u64 = 16 << 20;
/// The most time for running an edited soup again: to make its link, and to open that on a slower machine.
const REPLAY_TO_SHARE: Duration = Duration::from_secs(3);
const REPLAY_TO_OPEN: Duration = Duration::from_secs(90);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// It is run to the `generation`. Then the bits that are set in the file of `changes` are flipped.
    Soup { soup: Soup, size: Size, generation: Count, changes: Option<Vec<u8>> },
    /// A pattern's file, or the name of a built-in one.
    Pattern { file: Vec<u8>, setup: Setup, generation: Count },
}

/// Some millions of cells.
pub fn usual_soup_size() -> Size {
    Size::new(2048, 2048).expect("it is within the limit")
}

impl Default for Source {
    fn default() -> Self {
        let soup = Soup { seed: Soup::draw_seed(), ..Soup::default() };
        Self::Soup { soup, size: usual_soup_size(), generation: Count::ZERO, changes: None }
    }
}

impl Source {
    /// Fails at once for cells that take so many `bytes` of memory.
    pub fn check_room_for(bytes: u64) -> Result<()> {
        if bytes <= LARGEST_WORLD { Ok(()) } else { Err(too_large()) }
    }

    pub fn holding(world: &Snapshot) -> Result<Self> {
        Ok(Self::Pattern { file: pack(world)?, setup: Setup::default(), generation: Count::ZERO })
    }

    /// A `world` that began as that soup. Edits change only their surroundings, so this is short while they are recent.
    pub async fn comparing(world: &Snapshot, soup: Soup, size: Size) -> Result<Self> {
        let unedited = replay(soup, size, &world.generation, REPLAY_TO_SHARE).await?;
        if (unedited.rule, unedited.topology, &unedited.credits) != (world.rule, world.topology, &world.credits) {
            return Err(too_large());
        }
        // Flipped bits need not make a state that the world's own rule has.
        let rule = Rule::for_any_bits_of(world.rule.states());
        let changes =
            pack(&Snapshot { cells: unedited.cells.difference(world.cells.clone())?, rule, ..Snapshot::default() })?;
        Ok(Self::Soup { soup, size, generation: world.generation.clone(), changes: Some(changes) })
    }

    /// The bytes of its file.
    pub fn weight(&self) -> usize {
        match self {
            Self::Soup { changes, .. } => changes.as_ref().map_or(0, Vec::len),
            Self::Pattern { file, .. } => file.len(),
        }
    }

    /// The world, and the generation to run it to if it is short of that.
    pub async fn open(self) -> Result<(Waypoint, Count)> {
        match self {
            Self::Soup { soup, size, generation, changes: None } => {
                Ok((Waypoint::Recipe(soup.into(), size), generation))
            }
            Self::Soup { soup, size, generation, changes: Some(file) } => {
                let changes: Cells = Snapshot::read(&file[..], "its changes", Overrides::default())?.cells;
                let unedited = replay(soup, size, &generation, REPLAY_TO_OPEN).await?;
                Ok((Snapshot { cells: unedited.cells.difference(changes)?, ..unedited }.into(), generation))
            }
            Self::Pattern { file, setup, generation } => {
                let world = match str::from_utf8(&file).ok().and_then(BuiltIn::named) {
                    Some(built_in) => setup.read(built_in.text().as_bytes(), built_in.name)?,
                    None => setup.read(&file[..], "its pattern")?,
                };
                Ok((world.into(), generation))
            }
        }
    }
}

async fn replay(soup: Soup, size: Size, generation: &Count, time: Duration) -> Result<Snapshot> {
    let mut world = World::vacant(&Backend::Cpu.into());
    world.load(soup.pattern(size)?.into()).await?;
    world.advance_towards(generation, time).await?;
    if world.exact_generation() < generation {
        return Err(invalid!("its soup takes more than {} seconds to run", time.as_secs()));
    }
    world.take_snapshot().await
}

/// As RLE or macrocell, gzipped.
fn pack(world: &Snapshot) -> Result<Vec<u8>> {
    Source::check_room_for(world.cells.bytes())?;
    let packed = |format| {
        let (mut text, mut packer) = (Vec::new(), flate2::write::GzEncoder::new(Vec::new(), Default::default()));
        world.write(format, &mut text, "a link")?;
        Source::check_room_for(text.len() as u64)?;
        let file =
            packer.write_all(&text).and_then(|()| packer.finish()).map_err(|cause| Error::writing("a link", cause))?;
        // The other fields need far less than what this leaves.
        if file.len() * 4 / 3 <= LONGEST - LONGEST / 100 { Ok(file) } else { Err(too_large()) }
    };
    match usual_format(&world.cells) {
        Format::Rle if world.cells.is_tree() => packed(Format::Rle).or_else(|_| packed(Format::Macrocell)),
        format => packed(format),
    }
}

fn too_large() -> Error {
    invalid!("this is too much for a link; select a part to share, or save a file")
}
