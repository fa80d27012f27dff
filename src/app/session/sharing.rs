//! The session's world in the form that a link holds.

use teralife::{BigRect, Count, Result, Size, Snapshot, Soup};

use super::Session;
use crate::app::permalink::Source;
use crate::app::waypoint::Waypoint;

/// A soup that has run for longer takes a while to replay, so its cells are sent if they fit.
const LONGEST_WELCOME_REPLAY: u32 = 10_000;

impl Session {
    /// The cells in `area` by themselves, or else the whole world. They stay in their places.
    pub async fn source(&mut self, area: Option<BigRect>) -> Result<Source> {
        if let Some(area) = area {
            let cells = self.world.read(&area).await?;
            return Source::holding(&Snapshot { topology: Default::default(), ..self.world.snapshot_with(cells) });
        }
        let generation = self.world.exact_generation().clone();
        let is_young = generation <= Count::from(LONGEST_WELCOME_REPLAY);
        let recipe = self.recipe().map(|(soup, size)| Source::Soup { soup, size, generation });
        if let Some(recipe) = recipe.clone().filter(|_| is_young) {
            return Ok(recipe);
        }
        let cells = match Source::check_room_for(self.world.snapshot_bytes().await?) {
            Ok(()) => Source::holding(&self.world.snapshot().await?),
            Err(too_large) => Err(too_large),
        };
        cells.or_else(|error| recipe.ok_or(error))
    }

    /// The soup from which nothing but running has led to this world.
    fn recipe(&self) -> Option<(Soup, Size)> {
        let start = self.origin.as_ref().or(self.story.unbroken_start().filter(|_| self.running))?;
        let Waypoint::Recipe(soup, size) = start else { return None };
        // A table would have to come along.
        (!soup.rule.is_table() && self.story.credits.is_none()).then_some((**soup, *size))
    }
}
