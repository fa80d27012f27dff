//! The session's world in the form that a link holds.

use teralife::{BigRect, Count, Result, Size, Snapshot, Soup};

use super::Session;
use crate::app::permalink::Source;
use crate::app::waypoint::Waypoint;

/// A soup that has run for longer takes a while to replay, so its cells are sent if they fit.
const LONGEST_WELCOME_REPLAY: u32 = 10_000;
/// In bytes. No shorter link is looked for.
const HANDY_FILE: usize = 1000;

impl Session {
    /// The cells in `area` by themselves, or else the whole world. They stay in their places.
    pub async fn source(&mut self, area: Option<BigRect>) -> Result<Source> {
        if let Some(area) = area {
            let cells = self.world.read(&area).await?;
            return Source::holding(&Snapshot { topology: Default::default(), ..self.world.snapshot_with(cells) });
        }
        let generation = self.world.exact_generation().clone();
        let is_young = generation <= Count::from(LONGEST_WELCOME_REPLAY);
        match self.recipe().map(|(soup, size)| Source::Soup { soup, size, generation, changes: None }) {
            Some(recipe) if is_young => Ok(recipe),
            Some(recipe) => Ok(self.copy_for_link().await.and_then(|world| Source::holding(&world)).unwrap_or(recipe)),
            None => self.edited_source().await,
        }
    }

    /// What differs from its soup, or the cells themselves if those are fewer.
    async fn edited_source(&mut self) -> Result<Source> {
        let world = self.copy_for_link().await?;
        let compared = match self.story.soup.filter(|(soup, _)| !soup.rule.is_table()) {
            Some((soup, size)) => Source::comparing(&world, soup, size).await.ok(),
            None => None,
        };
        match compared {
            Some(compared) if compared.weight() <= HANDY_FILE => Ok(compared),
            Some(compared) => {
                Ok(Source::holding(&world).ok().filter(|cells| cells.weight() < compared.weight()).unwrap_or(compared))
            }
            None => Source::holding(&world),
        }
    }

    async fn copy_for_link(&mut self) -> Result<Snapshot> {
        Source::check_room_for(self.world.snapshot_bytes().await?)?;
        self.world.snapshot().await
    }

    /// For a world that has just been opened, and began as this soup.
    pub fn note_soup(&mut self, soup: Soup, size: Size) {
        self.story.soup = Some((soup, size));
    }

    /// The soup from which nothing but running has led to this world.
    fn recipe(&self) -> Option<(Soup, Size)> {
        let start = self.origin.as_ref().or(self.story.unbroken_start().filter(|_| self.running))?;
        let Waypoint::Recipe(soup, size) = start else { return None };
        // A table would have to come along.
        (!soup.rule.is_table() && self.story.credits.is_none()).then_some((**soup, *size))
    }
}
