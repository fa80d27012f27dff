//! Draws a world to a surface or an image, for the window, screenshots and recordings alike.

mod camera;
mod photographer;
mod picture;
mod recorder;
pub(crate) mod renderer;
mod theme;

pub(crate) use camera::Camera;
pub use photographer::{Framing, Photographer};
pub(crate) use picture::PendingPicture;
pub(crate) use recorder::Recorder;
pub(crate) use renderer::Renderer;
pub use theme::{Colour, Look, THEMES, Theme};
