//! What the process as a whole must do to get along with graphics drivers.

/// wgpu and egui meet a lost device with panics, and winit a lost window or display server.
/// Those are caught and dealt with, so they should not print.
pub fn hide_expected_panics() {
    const EXPECTED: [&str; 5] = [
        "X11Error",
        "Connection(IoError",
        "Device::poll",
        "still in use by a SurfaceTexture",
        "Failed to create staging buffer",
    ];
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.payload_as_str().is_some_and(|message| EXPECTED.iter().any(|part| message.contains(part))) {
            print_panic(panic);
        }
    }));
}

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
