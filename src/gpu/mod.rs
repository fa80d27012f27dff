//! The GPU stepper: two storage textures that ping-pong through the shaders in `shaders/`.

pub(crate) mod adapters;
mod atlas;
mod baseline;
mod compiler;
mod courier;
mod device;
mod dispatcher;
mod layout;
mod panics;
mod pipelines;
mod plan;
mod profile;
mod proof;
mod ranged;
pub(crate) mod rule_code;
mod seams;
mod shaders;
mod shape;
mod stepper;
#[cfg(test)]
mod tests;
mod tracer;
pub(crate) mod tuner;
pub mod yardsticks;

pub(crate) use compiler::Effort;
pub use device::Gpu;
pub(crate) use device::Reading;
pub use panics::hide_expected_panics;
pub(crate) use plan::Plan;
pub(crate) use profile::Profile;
pub use shape::KernelShape;
pub(crate) use shape::Tuning;
