//! Opens a display on the first adapter that works, at the start and again after a GPU fails.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use teralife::{Error, Gpu, Result};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::display::Display;

/// An adapter that has failed so often is not opened again.
const MOST_LOSSES: usize = 2;

/// What outlasts a GPU, and is enough to go on with another.
pub struct Opener {
    window: Arc<Window>,
    handle: OwnedDisplayHandle,
    adapter_name: Option<String>,
    /// An entry for each time that an adapter has failed.
    pub losses: Vec<wgpu::AdapterInfo>,
    /// All that has gone into each of the panels' textures. egui sends it only once.
    textures: FxHashMap<egui::TextureId, Vec<egui::epaint::ImageDelta>>,
}

impl Opener {
    pub fn new(window: Arc<Window>, handle: OwnedDisplayHandle, adapter_name: Option<String>) -> Self {
        Self { window, handle, adapter_name, losses: Vec::new(), textures: FxHashMap::default() }
    }

    pub fn remember(&mut self, changes: &egui::TexturesDelta) {
        for (id, changes) in &changes.set {
            let history = self.textures.entry(*id).or_default();
            for change in changes {
                history.retain(|_| !change.is_whole());
                history.push(change.clone());
            }
        }
        changes.free.iter().for_each(|id| _ = self.textures.remove(id));
    }

    /// On the fastest adapter that can draw in the window.
    pub fn open(&self) -> Result<Display> {
        // Once the named adapter has failed, any will do.
        let name = self.adapter_name.as_deref().filter(|_| self.losses.is_empty());
        let mut display = Gpu::try_adapters(name, Some(Box::new(self.handle.clone())), |instance, adapter| {
            let info = adapter.get_info();
            if self.losses.iter().filter(|&lost| *lost == info).count() >= MOST_LOSSES {
                return Err(Error::NoAdapter(format!("{} keeps failing", info.name)));
            }
            Display::new(self.window.clone(), instance, adapter)
        })?;
        self.textures.iter().for_each(|(id, changes)| display.update_texture(*id, changes));
        Ok(display)
    }
}
