//! What a user chooses in the same terms on the command line and in the window.

/// A backend as a user names it, before any device is open.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum BackendName {
    /// The CPU or a hardware GPU, whichever is measured to be faster
    #[default]
    Auto,
    /// A GPU, even a software one
    Gpu,
    /// The CPU, with no graphics driver
    Cpu,
}

impl BackendName {
    /// Naming an `adapter` asks for the GPU.
    pub fn given(self, adapter: Option<&str>) -> Self {
        if self == Self::Auto && adapter.is_some() { Self::Gpu } else { self }
    }
}

/// How fast the window runs its world, from slow to fast.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Speed {
    PerSecond(f64),
    /// As fast as the world can go, in steps of a fixed size.
    Max,
    /// Steps start at one generation, and keep doubling.
    Doubling,
}

impl Default for Speed {
    fn default() -> Self {
        Self::PerSecond(30.0)
    }
}
