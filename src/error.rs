//! Everything that can go wrong, worded for the person who will read it.

use std::io;

/// A result whose error is teralife's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed. The `Display` text names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Rule text is malformed, or names a family or topology that is not built.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// A pattern file is malformed or past a limit.
    #[error("{file}:{line}: {cause}")]
    Pattern {
        /// The file's name.
        file: String,
        /// Counted from 1.
        line: u64,
        /// What is wrong there.
        cause: Box<Error>,
    },
    /// A file could not be read or written.
    #[error("cannot {action} {file}: {cause}")]
    Io {
        /// "read" or "write".
        action: &'static str,
        /// The file's name.
        file: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The world is too large for main memory.
    #[error("too large for memory: this needs {}, and {} is free", bytes(*.needed), bytes(*.free))]
    Memory {
        /// In bytes.
        needed: u64,
        /// In bytes.
        free: u64,
    },
    /// The world is too large for the GPU. What it already holds is unharmed.
    #[error("too large for the GPU's memory ({0}); `--backend cpu` may hold it")]
    GpuMemory(String),
    /// There is no GPU to use.
    #[error("{0}")]
    NoAdapter(String),
    /// A GPU cannot be trusted with a world: it rejects a shader, or gets a test wrong.
    #[error("cannot use {adapter}: {cause}")]
    GpuUnfit {
        /// The adapter's name.
        adapter: String,
        /// What it failed at.
        cause: String,
    },
    /// The GPU stopped working, and what it held is gone.
    #[error("the GPU failed: {0}")]
    GpuFailed(String),
    /// Choices that would each be fine do not go together.
    #[error("{cause}{}", way_out.map(|option| format!("; try {option}")).unwrap_or_default())]
    Conflict {
        /// What is wrong.
        cause: &'static str,
        /// An option that would mend it, perhaps with its value, such as `edges open`.
        way_out: Option<&'static str>,
    },
    /// A value makes no sense.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    /// For a file that could not be read.
    pub fn reading(file: impl ToString, cause: io::Error) -> Self {
        Self::Io { action: "read", file: file.to_string(), cause }
    }

    /// For a file that could not be written.
    pub fn writing(file: impl ToString, cause: io::Error) -> Self {
        Self::Io { action: "write", file: file.to_string(), cause }
    }

    /// Whether a world ran out of room. It then stands at an exact generation and can be saved.
    pub fn is_out_of_memory(&self) -> bool {
        matches!(self, Self::Memory { .. } | Self::GpuMemory(_))
    }
}

/// Why rule text was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule \"{rule}\": {cause}")]
pub struct RuleError {
    rule: String,
    cause: String,
}

impl RuleError {
    pub(crate) fn new(rule: &str, cause: impl Into<String>) -> Self {
        Self { rule: excerpt(rule), cause: cause.into() }
    }

    pub(crate) fn into_cause(self) -> String {
        self.cause
    }
}

/// An [`Error::Invalid`] with a formatted message.
#[macro_export]
macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;

fn bytes(count: u64) -> String {
    match count as f64 {
        count if count >= 1e12 => format!("{:.0} TB", count / 1e12),
        count if count >= 1e9 => format!("{:.1} GB", count / 1e9),
        count => format!("{:.0} MB", count / 1e6),
    }
}

/// The start of a user's text, safe to show in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 120;
    let shown = text.chars().take(LONGEST).map(|c| if c.is_control() { '\u{fffd}' } else { c });
    shown.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}
