//! A picture of a file and a few lines about it, made on another thread.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use egui::{ColorImage, TextureHandle, Ui};
use teralife::render::Camera;
use teralife::{
    Backend, Level, Overrides, Result, Rule, Simulation, Snapshot, Theme, Topology, Values, excerpt, invalid,
};

use crate::app::lesson::title_of;
use crate::app::remarks::sentence;
use crate::app::widgets::{cells_in_words, colour32, sides_of};

/// In points.
pub const SIDE: f32 = 200.0;
const LARGEST_FILE: u64 = 16 << 20;
const LARGEST_CELL: f64 = 16.0;

struct Sketch {
    picture: Option<TextureHandle>,
    lines: Vec<String>,
}

#[derive(Default)]
pub struct Preview(Option<(PathBuf, Arc<OnceLock<Sketch>>)>);

impl Preview {
    pub fn show(&mut self, ui: &mut Ui, path: &Path, theme: Theme) {
        // One at a time, so that running down a list does not start a thread for each row.
        if self.0.as_ref().is_none_or(|(shown, sketch)| shown != path && sketch.get().is_some()) {
            let ((path, sketch), context) =
                (self.0.insert((path.to_owned(), Arc::default())).clone(), ui.ctx().clone());
            std::thread::spawn(move || {
                let failed =
                    |error: teralife::Error| Sketch { picture: None, lines: vec![sentence(error.to_string())] };
                _ = sketch.set(Sketch::of(&path, theme, &context).unwrap_or_else(failed));
                context.request_repaint();
            });
        }
        let Some(sketch) = self.0.as_ref().filter(|(shown, _)| shown == path).and_then(|(_, sketch)| sketch.get())
        else {
            return drop(ui.weak("Reading…"));
        };
        if let Some(picture) = &sketch.picture {
            ui.add(egui::Image::new((picture.id(), egui::Vec2::splat(SIDE))).corner_radius(5));
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        sketch.lines.iter().for_each(|line| _ = ui.label(line));
    }
}

impl Sketch {
    fn of(path: &Path, theme: Theme, context: &egui::Context) -> Result<Self> {
        if Rule::is_table_file(path) {
            return Err(invalid!("a rule table, which opens as the rule for the present cells"));
        } else if !path.metadata().is_ok_and(|about| about.is_file() && about.len() <= LARGEST_FILE) {
            return Err(invalid!("only files of up to {} MiB get a preview", LARGEST_FILE >> 20));
        }
        // A grid would take memory for all its empty space.
        let pattern = Snapshot { topology: Topology::Plane, ..Snapshot::load(path, Overrides::default())? };
        let mut world = Simulation::start(pattern, &Backend::Cpu.into())?;
        let bounds = world.exact_bounds()?.ok_or_else(|| invalid!("it has no cells"))?;
        let (rule, side) = (world.rule(), (SIDE * context.pixels_per_point()).round());
        let scale = Camera::fitting_scale(&bounds, [f64::from(side) - 12.0; 2], rule.is_hexagonal(), LARGEST_CELL);
        let camera = Camera::new(&bounds, scale, [side as u32; 2], rule.is_hexagonal());
        // Each pixel takes one sample, so from afar those must be wider than pixels.
        let level = if scale >= 1.0 { Level::CELLS } else { Level(camera.level().0 + 1) };
        let (raster, palette) = (world.sample(level, &camera.visible())?.raster, theme.palette(&rule));
        let Values::Host(values) = &raster.values else { return Err(invalid!("it could not be drawn")) };
        let ([left, top], stride) =
            (camera.place_under([0.5; 2], &raster.origin), values.len() / raster.height as usize);
        let colour_at = |x: usize, y: usize| {
            let [across, down] = camera.step_in_cells([x as f64, y as f64]);
            let sample = ((top + down) / raster.sample_size[1]) as usize * stride
                + ((left + across) / raster.sample_size[0]) as usize;
            colour32(match values.get(sample).copied().unwrap_or(0) {
                density @ 1.. if level != Level::CELLS => {
                    palette[0].mixed(palette[1], (0.45 + f32::from(density) / 128.0).min(1.0))
                }
                state => palette[usize::from(state)],
            })
        };
        let side = side as usize;
        let image =
            ColorImage::new([side; 2], (0..side * side).map(|pixel| colour_at(pixel % side, pixel / side)).collect());
        let size = format!("{}, {}", cells_in_words(&world.exact_population()?), sides_of(&bounds));
        let credits = world.credits();
        let lines = credits.name.iter().chain(&credits.author).map(|text| excerpt(text)).chain([size, title_of(rule)]);
        Ok(Self { picture: Some(context.load_texture("preview", image, Default::default())), lines: lines.collect() })
    }
}
