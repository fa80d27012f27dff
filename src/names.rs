//! What options, links and Python name alike.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{excerpt, invalid};
use crate::{Backend, Edges, Error, Gpu, Result};

/// Declares an enum whose variants are each spelled as one word.
macro_rules! named {
    ($(#[$about:meta])* $type:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
        pub enum $type {
            $($(#[$doc])* #[cfg_attr(feature = "cli", value(name = $word))] $variant,)*
        }

        impl fmt::Display for $type {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str(match self { $(Self::$variant => $word,)* })
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                match text.trim().to_lowercase().as_str() {
                    $($word => Ok(Self::$variant),)*
                    _ => Err(invalid!("expected {}, not \"{}\"", [$($word),*].join(" or "), excerpt(text))),
                }
            }
        }
    };
}

named! {
    /// A way to run a world. Every engine gives the same cells.
    EngineName {
        /// Whichever is measured to be faster as the world goes on
        #[default]
        Auto = "auto",
        /// Computes every cell that is awake, on the CPU or a GPU. Best for soups
        Tiles = "tiles",
        /// Remembers the future of every square, on the CPU. Best for regular patterns and long runs
        HashLife = "hashlife",
    }
}

named! {
    /// A backend as a user names it, before any device is open.
    BackendName {
        /// The CPU or a hardware GPU, whichever is measured to be faster
        #[default]
        Auto = "auto",
        /// A GPU, even a software one
        Gpu = "gpu",
        /// The CPU, with no graphics driver
        Cpu = "cpu",
    }
}

named! {
    /// The edges that need no suffix on the rule.
    EdgesName {
        /// The opposite edge
        #[default]
        Wrap = "wrap",
        /// Cells that never live
        Dead = "dead",
        /// The open plane: a size only says how large the soup is
        Open = "open",
    }
}

impl BackendName {
    /// Naming an `adapter` asks for the GPU.
    pub fn given(self, adapter: Option<&str>) -> Self {
        if self == Self::Auto && adapter.is_some() { Self::Gpu } else { self }
    }

    /// Opens a GPU if that is asked for: the one whose name contains `adapter`, or else the best.
    pub fn open(self, adapter: Option<&str>) -> Result<Backend> {
        Ok(match self.given(adapter) {
            Self::Auto => Backend::Auto,
            Self::Cpu => Backend::Cpu,
            Self::Gpu => Backend::gpu(Gpu::open(adapter)?),
        })
    }
}

impl EdgesName {
    /// `None` for the open plane.
    pub(crate) fn edges(self) -> Option<Edges> {
        match self {
            Self::Wrap => Some(Edges::Wrap),
            Self::Dead => Some(Edges::Dead),
            Self::Open => None,
        }
    }
}
