//! Draws a world to a surface or an image, for the window, screenshots and recordings alike.

mod camera;
mod caption;
mod framing;
mod gif;
pub(crate) mod painter;
mod palette;
pub(crate) mod passes;
mod photographer;
mod picture;
mod recorder;
pub(crate) mod renderer;
mod sketch;
mod theme;

pub use camera::Camera;
pub use framing::Framing;
pub use gif::Gif;
pub use passes::{Drawing, begin_pass};
pub use photographer::Photographer;
pub use picture::{PendingPicture, Picture};
pub use recorder::Recorder;
pub use renderer::Renderer;
pub use theme::{Colour, Look, THEMES, Theme};
