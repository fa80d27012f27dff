//! The event loop: it owns the window, draws when something has changed, and otherwise sleeps.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use teralife::render::Renderer;
use teralife::{Backend, BackendName, Error, Result, Values, invalid};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window, WindowId};

use super::display::Display;
use super::opener::Opener;
use super::probe::Probe;
use super::{Darkroom, Link};
use crate::app::capture::Captures;
use crate::app::command::Command;
use crate::app::messages::Request;
use crate::app::settings::Settings;
use crate::app::workbench::{Effect, Workbench};
use crate::console::tell;

/// Where nothing waits for the screen, as with software drivers, this caps the frame rate.
const SHORTEST_FRAME: Duration = Duration::from_millis(6);
const RETRY: Duration = Duration::from_millis(30);
/// Between tries to open a GPU after one has failed. By the first, the worker has let go of the old one.
const REOPEN_PAUSE: Duration = Duration::from_millis(300);
/// A driver's reset can take seconds.
const MOST_REOPEN_TRIES: u32 = 30;

/// Opens the window, and returns when it has closed.
pub fn run(settings: Settings, probe: Option<&mut Probe>) -> Result<()> {
    let no_display = |_| {
        invalid!(
            "cannot open a window: there is no display, or no X11 or Wayland library; `teralife run` needs neither"
        )
    };
    let mut builder = EventLoop::with_user_event();
    // The default menu would take Cmd+Q, and quit without asking about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(no_display)?;
    let mut shell =
        Shell { start: Some(settings), probe, waker: event_loop.create_proxy(), running: None, outcome: Ok(()) };
    match catch_unwind(AssertUnwindSafe(|| event_loop.run_app(&mut shell))) {
        Ok(Ok(())) => shell.outcome,
        Ok(Err(error)) => Err(invalid!("the window closed unexpectedly: {error}")),
        Err(_) => {
            // What draws has lost its connection to the display, and dropping it would use that.
            if let Some(Running { captures, workbench, display, opener, input, window, .. }) = shell.running.take() {
                std::mem::forget((display, opener, input, window));
                drop((workbench, captures));
            }
            Err(invalid!("the window closed unexpectedly"))
        }
    }
}

struct Shell<'a> {
    start: Option<Settings>,
    probe: Option<&'a mut Probe>,
    waker: EventLoopProxy<()>,
    running: Option<Running>,
    outcome: Result<()>,
}

struct Running {
    // These two finish their files when dropped, so they come before what they draw with.
    captures: Captures,
    workbench: Workbench,
    /// `None` from the failure of a GPU until another is open.
    display: Option<Display>,
    opener: Opener,
    /// When to try for a display next, and how many tries have failed.
    reopening: (Instant, u32),
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
    occluded: bool,
    visible: bool,
    last_frame: Instant,
    next_frame: Option<Instant>,
}

impl Running {
    fn open(event_loop: &ActiveEventLoop, settings: Settings, waker: EventLoopProxy<()>) -> Result<Self> {
        // Wayland names no monitor as the primary one.
        let screen = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let screen = screen.map(|screen| screen.size().to_logical::<f64>(screen.scale_factor()).into());
        let attributes = Window::default_attributes()
            .with_title("teralife")
            .with_inner_size(LogicalSize::<f64>::from(settings.preferences.window_size_on(screen)))
            .with_maximized(settings.preferences.is_maximised);
        let window =
            Arc::new(event_loop.create_window(attributes).map_err(|error| invalid!("cannot open a window: {error}"))?);
        let opener = Opener::new(window.clone(), event_loop.owned_display_handle(), settings.adapter.clone());
        let display = opener.open()?;
        let backend = match settings.backend {
            BackendName::Gpu => Backend::gpu(display.gpu.clone()),
            BackendName::Auto if display.gpu.is_hardware() && display.gpu.can_simulate() => {
                Backend::Prefer(display.gpu.clone())
            }
            BackendName::Auto | BackendName::Cpu => Backend::Cpu,
        };
        let folder = settings.folder.clone();
        let link = Link::start(&backend, &settings, move || _ = waker.send_event(()));
        let workbench = Workbench::new(settings, link);
        let remote = workbench.link.remote();
        crate::console::on_stop(move || {
            remote.upgrade().into_iter().for_each(|requests| _ = requests.send(Request::Rescue))
        });
        let longest_side = Some(display.gpu.longest_side() as usize);
        let scale = Some(window.scale_factor() as f32);
        let input = egui_winit::State::new(
            egui::Context::default(),
            egui::ViewportId::ROOT,
            &window,
            scale,
            None,
            longest_side,
        );
        let (captures, now) = (Captures::new(Darkroom::new(folder, workbench.link.reporter.clone())), Instant::now());
        Ok(Self {
            captures,
            workbench,
            display: Some(display),
            opener,
            reopening: (now, 0),
            input,
            window,
            title: String::new(),
            occluded: false,
            visible: true,
            last_frame: now,
            next_frame: Some(now),
        })
    }

    fn draw_after(&mut self, delay: Duration) {
        let at = Instant::now().checked_add(delay).map(|at| at.max(self.last_frame + SHORTEST_FRAME));
        self.next_frame = self.next_frame.into_iter().chain(at).min();
    }

    fn update_visibility(&mut self) {
        let size = self.window.inner_size();
        let visible = !self.occluded && size.width > 0 && size.height > 0 && self.window.is_minimized() != Some(true);
        if std::mem::replace(&mut self.visible, visible) != visible {
            self.workbench.link.send(Request::Visible(visible));
        }
    }

    fn redraw(&mut self) {
        (self.last_frame, self.next_frame) = (Instant::now(), None);
        let Some(mut display) = self.display.take() else { return self.reopen() };
        // wgpu and egui panic at some of the calls that find a device gone.
        let drawn = catch_unwind(AssertUnwindSafe(|| self.draw(&mut display)))
            .unwrap_or_else(|panic| display.gpu.settle().map(|()| resume_unwind(panic)));
        match drawn {
            Ok(()) => {}
            Err(error) if error.is_out_of_memory() => self.workbench.desk.complain(error),
            Err(error) => {
                tell(format_args!("reopening the display: {error}"));
                self.opener.losses.push(display.gpu.info());
                self.workbench.link.send(Request::GiveUpGpu(display.gpu.fail(&error.to_string())));
                self.reopening = (Instant::now() + REOPEN_PAUSE, 0);
                // The display is dropped, because DX12 opens no new device while anything holds the old one.
                return self.draw_after(REOPEN_PAUSE);
            }
        }
        self.display = Some(display);
    }

    fn reopen(&mut self) {
        let (due, tries) = self.reopening;
        if let Some(wait) = due.checked_duration_since(Instant::now()) {
            return self.draw_after(wait);
        }
        match self.opener.open() {
            Ok(display) => {
                self.input.set_max_texture_side(display.gpu.longest_side() as usize);
                self.display = Some(display);
                // This brings a frame, even if the world is paused.
                self.workbench.link.send(Request::Visible(true));
                self.draw_after(Duration::ZERO);
            }
            Err(_) if tries < MOST_REOPEN_TRIES => {
                self.reopening = (Instant::now() + REOPEN_PAUSE, tries + 1);
                self.draw_after(REOPEN_PAUSE);
            }
            Err(error) => {
                self.visible = false;
                self.workbench.link.send(Request::Abandon(Error::GpuFailed(error.to_string())));
            }
        }
    }

    fn draw(&mut self, display: &mut Display) -> Result<()> {
        display.gpu.check()?;
        let context = self.input.egui_ctx().clone();
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), |ui| self.workbench.show(ui));
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        output.viewport_output.values().for_each(|viewport| self.draw_after(viewport.repaint_delay));
        self.opener.remember(&output.textures_delta);
        let carried_out = self.carry_out_effects(&mut display.renderer);
        self.workbench.link.send(Request::Drawn);
        if !display.present(&self.workbench.desk.view.camera, self.workbench.desk.look(), &context, output)? {
            self.draw_after(RETRY);
        }
        let title = self.workbench.desk.status.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        carried_out
    }

    /// Leaves only [`Effect::Quit`] undone.
    fn carry_out_effects(&mut self, renderer: &mut Renderer) -> Result<()> {
        // These were made on a GPU that has since failed.
        let is_stale = |effect: &Effect| matches!(effect, Effect::Paint(samples) if matches!(samples.raster.values, Values::Device(_)));
        self.workbench.effects.retain(|effect| self.opener.losses.is_empty() || !is_stale(effect));
        self.captures.keep_up(&mut self.workbench, renderer)?.into_iter().for_each(|wait| self.draw_after(wait));
        for effect in Vec::from_iter(self.workbench.effects.extract_if(.., |effect| !matches!(effect, Effect::Quit(_))))
        {
            match effect {
                Effect::ToggleFullScreen => {
                    self.window.set_fullscreen(self.window.fullscreen().xor(Some(Fullscreen::Borderless(None))))
                }
                Effect::Paste => {
                    self.workbench.at_desk(|desk| desk.paste(&self.input.clipboard_text().unwrap_or_default()))
                }
                Effect::OpenClipboard => {
                    self.workbench.at_desk(|desk| desk.open_text(self.input.clipboard_text().unwrap_or_default()))
                }
                _ => {}
            }
            self.draw_after(Duration::ZERO);
        }
        Ok(())
    }

    fn handle(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint && *event != WindowEvent::RedrawRequested {
            self.draw_after(Duration::ZERO);
        }
        match event {
            WindowEvent::CloseRequested => self.workbench.apply(Command::Quit),
            WindowEvent::Destroyed => self.workbench.link.send(Request::Rescue),
            WindowEvent::Occluded(occluded) => {
                self.occluded = *occluded;
                self.update_visibility();
            }
            WindowEvent::Resized(size) => {
                self.update_visibility();
                if self.visible && self.window.fullscreen().is_none() {
                    let preferences = &mut self.workbench.desk.preferences;
                    preferences.is_maximised = self.window.is_maximized();
                    if !preferences.is_maximised {
                        preferences.window_size = size.to_logical::<u32>(self.window.scale_factor()).into();
                    }
                }
            }
            WindowEvent::Focused(_) => self.update_visibility(),
            WindowEvent::RedrawRequested if self.visible => self.redraw(),
            _ => {}
        }
    }
}

impl ApplicationHandler for Shell<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.start.take().map(|start| Running::open(event_loop, start, self.waker.clone())) {
            Some(Ok(running)) => self.running = Some(running),
            Some(Err(error)) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
            None => {}
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.running else { return };
        // On X11, a window learns that it is minimised only by asking, some time after it loses the focus.
        if event == WindowEvent::RedrawRequested && !running.window.has_focus() {
            running.update_visibility();
        }
        running.handle(&event);
        if let (Some(probe), WindowEvent::RedrawRequested) = (&mut self.probe, event) {
            probe.after_frame(&mut running.workbench, running.last_frame.elapsed());
        }
    }

    /// The worker has news. It is taken in at once, because a hidden window gets no redraw.
    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        if let Some(running) = &mut self.running {
            running.workbench.receive(running.input.egui_ctx());
            running.draw_after(Duration::ZERO);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(running) = &mut self.running else { return };
        for effect in &running.workbench.effects {
            if let Effect::Quit(reason) = effect {
                self.outcome = reason.as_ref().map_or(Ok(()), |reason| Err(invalid!("{reason}")));
                return event_loop.exit();
            }
        }
        if running.next_frame.take_if(|at| *at <= Instant::now()).is_some() && running.visible {
            running.window.request_redraw();
        }
        event_loop.set_control_flow(running.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Surfaces and the clipboard must go before the connection to the display does.
        self.running = None;
    }
}
