//! The GPU stepper: two storage textures that ping-pong through the shaders in `shaders/`.

mod atlas;
pub(crate) mod baseline;
mod device;
mod pipelines;
mod seams;
mod shaders;
mod shape;
mod stepper;
#[cfg(test)]
mod tests;

pub use device::Gpu;
pub(crate) use device::Reading;
pub use shape::KernelShape;
pub(crate) use stepper::GpuStepper;
