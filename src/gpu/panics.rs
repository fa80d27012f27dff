//! The panics that are other libraries' way to report a failure.

/// wgpu and egui meet a lost device with panics, and winit a lost window or display server.
/// Those are caught and dealt with. After this call they do not print.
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
