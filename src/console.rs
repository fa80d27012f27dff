//! The terminal that the program was started from: messages to it, and requests from it to stop.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

/// A message, on standard error. Unlike `eprintln!`, this does not panic if that is closed.
pub fn tell(message: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{message}");
}

/// Calls `handler` on Ctrl+C, on a request to terminate, and when the terminal closes, unless `nohup` forbade that.
pub fn on_stop(handler: impl FnMut() + Send + 'static) {
    let ignored_hang_ups = ignore_hang_ups();
    // Without a handler the program merely cannot stop gracefully, so a failure to set it is ignored.
    _ = ctrlc::set_handler(handler);
    if ignored_hang_ups {
        ignore_hang_ups();
    }
}

/// A request to stop, for a command that then writes what it has.
#[derive(Clone, Copy)]
pub struct Interruption(&'static AtomicBool);

impl Interruption {
    /// From now on, such a request no longer ends the program.
    pub fn catch() -> Self {
        static HAS_COME: AtomicBool = AtomicBool::new(false);
        on_stop(|| {
            if HAS_COME.swap(true, Ordering::Relaxed) {
                tell("Still writing the outputs. They will appear whole, or not at all if this is killed.");
            }
        });
        Self(&HAS_COME)
    }

    pub fn has_come(self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Returns whether they were ignored before.
#[cfg(unix)]
#[expect(unsafe_code)]
fn ignore_hang_ups() -> bool {
    // SAFETY: ignoring a signal installs no code and touches no memory.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}

#[cfg(not(unix))]
fn ignore_hang_ups() -> bool {
    false
}
