//! Draws a world to a surface or an image, for the window, screenshots and recordings alike.

mod camera;
pub(crate) mod framing;
mod photographer;
mod picture;
mod recorder;
pub(crate) mod renderer;
mod theme;

pub(crate) use camera::Camera;
pub use framing::Framing;
pub use photographer::Photographer;
pub(crate) use picture::PendingPicture;
pub(crate) use recorder::Recorder;
pub(crate) use renderer::Renderer;
pub use theme::{Colour, Look, THEMES, Theme};
