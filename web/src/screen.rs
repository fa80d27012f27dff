//! A canvas, on which eframe takes the input and draws the panels over the world.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, WgpuConfiguration, WgpuSetup, WgpuSetupCreateNew};
use teralife::render::{Drawing, Renderer};
use teralife::{Gpu, Result};
use wasm_bindgen::prelude::*;

use crate::app::messages::Request;
use crate::page::{self, PAGE, Page};
use crate::{browser, host};

/// How often to look whether a screenshot is ready. WebGL does not say.
const POLLING: Duration = Duration::from_millis(15);

thread_local! {
    static RUNNER: eframe::WebRunner = eframe::WebRunner::new();
    static CONTEXT: RefCell<Option<egui::Context>> = const { RefCell::new(None) };
}

pub fn wake() {
    // With no delay at all, egui would draw two frames.
    CONTEXT.with_borrow(|context| {
        context.iter().for_each(|context| context.request_repaint_after(Duration::from_nanos(1)))
    });
}

/// Draws on this canvas from now on, through WebGPU or else WebGL2. It fails if there is neither.
#[wasm_bindgen]
pub async fn show(canvas: web_sys::HtmlCanvasElement) -> Result<(), JsValue> {
    let setup = WgpuSetupCreateNew {
        device_descriptor: Arc::new(|adapter| wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        }),
        ..WgpuSetupCreateNew::without_display_handle()
    };
    let wgpu_options = WgpuConfiguration { wgpu_setup: WgpuSetup::CreateNew(setup), ..Default::default() };
    let options = eframe::WebOptions { wgpu_options, dithering: false, ..Default::default() };
    let runner = RUNNER.with(Clone::clone);
    runner.start(canvas, options, Box::new(|creation| Ok(Box::new(Screen::new(creation)?)))).await
}

/// The desktop's, as `build.rs` has cut it down. The browser draws any letter that is missing.
fn fonts() -> egui::FontDefinitions {
    let (mut fonts, text) = (egui::FontDefinitions::empty(), include_bytes!(concat!(env!("OUT_DIR"), "/text.ttf")));
    for (name, file) in [("text", &text[..]), ("icons", epaint_default_fonts::EGUI_ICONS)] {
        fonts.font_data.insert(name.into(), egui::FontData::from_static(file).into());
        fonts.families.values_mut().for_each(|family| family.push(name.into()));
    }
    fonts
}

struct Screen {
    gpu: Gpu,
    renderer: Renderer,
    format: wgpu::TextureFormat,
}

impl Screen {
    fn new(creation: &eframe::CreationContext) -> Result<Self> {
        let panels = creation.wgpu_render_state.as_ref().expect("wgpu is eframe's only renderer");
        let gpu = Gpu::adopt(panels.adapter.clone(), panels.device.clone(), panels.queue.clone());
        // A paused page would not notice by itself.
        gpu.device.set_device_lost_callback(|_, _| browser::lose_canvas());
        creation.egui_ctx.set_fonts(fonts());
        CONTEXT.set(Some(creation.egui_ctx.clone()));
        page::at_desk(|desk| {
            desk.forms.styled_for = None;
            // This brings a frame, even if the world is paused.
            desk.request(Request::Visible(true));
        });
        Ok(Self { renderer: Renderer::new(&gpu)?, gpu, format: panels.target_format })
    }

    fn draw(&mut self, page: &mut Page, ui: &mut egui::Ui) -> Result<()> {
        let background = ui.painter().add(egui::Shape::Noop);
        page.workbench.show(ui);
        page.captures
            .keep_up(&mut page.workbench, &mut self.renderer)?
            .into_iter()
            .for_each(|wait| ui.request_repaint_after(wait));
        page.carry_out_effects();
        page.workbench.link.send(Request::Drawn);
        if page.captures.darkroom.is_busy() {
            self.gpu.settle()?;
            ui.request_repaint_after(POLLING);
        }
        let desk = &page.workbench.desk;
        let world = WorldCallback(self.renderer.prepare(self.format, &desk.view.camera, desk.look())?);
        ui.painter().set(background, Callback::new_paint_callback(ui.viewport_rect(), world));
        self.gpu.check()
    }
}

struct WorldCallback(Drawing);

impl CallbackTrait for WorldCallback {
    fn paint(&self, _: egui::PaintCallbackInfo, commands: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        self.0.record(commands);
    }
}

impl eframe::App for Screen {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        PAGE.with_borrow_mut(|page| {
            let Some(page) = page else { return };
            match self.draw(page, ui) {
                Ok(()) => {}
                Err(error) if error.is_out_of_memory() => page.workbench.desk.complain(error),
                Err(error) => {
                    host::tell(format_args!("reopening the display: {error}"));
                    browser::lose_canvas();
                }
            }
            page.publish();
        });
    }

    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        input.dropped_files.drain(..).filter_map(|file| file.web_file().cloned()).for_each(host::open_file);
    }

    /// eframe would not tell if the browser refuses to copy.
    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        for command in std::mem::take(&mut output.platform_output.commands) {
            if let egui::OutputCommand::CopyText(text) = command {
                page::copy(text);
            }
        }
    }
}
