//! Draws a world to a surface or an image, for the window, screenshots and recordings alike.

mod camera;
mod framing;
mod palette;
mod photographer;
mod picture;
mod recorder;
pub(crate) mod renderer;
mod theme;

pub use camera::Camera;
pub use framing::Framing;
pub use photographer::Photographer;
pub use picture::{PendingPicture, Picture};
pub use recorder::Recorder;
pub use renderer::{Renderer, begin_pass};
pub use theme::{Colour, Look, THEMES, Theme};
