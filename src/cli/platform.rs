//! What the process as a whole must do to get along with graphics drivers.

/// Mesa looks for a Wayland display whenever Vulkan starts. If no folder is named for that,
/// libwayland prints an error; in a folder that cannot exist, it finds nothing and is silent.
///
/// This must come before the process has a second thread.
pub fn quiet_drivers() {
    const FOLDER: &str = "XDG_RUNTIME_DIR";
    let is_named = std::env::var_os(FOLDER).is_some_and(|folder| std::path::Path::new(&folder).is_absolute());
    if cfg!(target_os = "linux") && !is_named {
        #[expect(unsafe_code)]
        // SAFETY: there is no other thread yet, so none is reading the environment.
        unsafe {
            std::env::set_var(FOLDER, "/dev/null");
        }
    }
}

/// Ends the process without the libraries' exit handlers, which would pull a driver from under a thread inside it.
#[expect(unsafe_code)]
pub fn exit_at_once(status: u8) -> ! {
    _ = std::io::Write::flush(&mut std::io::stdout());
    #[cfg(unix)]
    // SAFETY: it takes no pointer and does not return.
    unsafe {
        libc::_exit(status.into())
    }
    #[cfg(windows)]
    {
        // SAFETY: these are kernel32's signatures, and any handle is either valid or refused.
        unsafe extern "system" {
            safe fn GetCurrentProcess() -> isize;
            safe fn TerminateProcess(process: isize, status: u32) -> i32;
        }
        TerminateProcess(GetCurrentProcess(), status.into());
        std::process::exit(status.into())
    }
}
