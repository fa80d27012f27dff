//! Puts the compute shaders together: the files in `shaders/`, some constants, and the rule.

use super::layout::{LONGEST_DISPATCH, SLOTS_PER_LINE};
use super::rule_code;
use crate::rule::Method;
use crate::rule::logic::program::Program;
use crate::rule::ranged::Direction;
use crate::world::stepper::Pass;
use crate::world::tile;
use crate::{Edges, Rule};

/// Invocations in a workgroup, for the shaders other than the step.
pub const WORKGROUP: u32 = SLOTS_PER_LINE as u32;
/// A tile's rows with its halo.
pub const WINDOW_HEIGHT: usize = tile::HEIGHT + 2 * tile::HALO;
/// The first binding after those in `tiles.wgsl`.
const FIRST_TEXTURE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    ListAwake,
    FetchBeyond,
    Step(Pass),
    /// These four stand in for the three above under Larger than Life.
    WakeWindows,
    Unpack,
    Total(Direction),
    Judge {
        odd: bool,
    },
    Upload,
    Download,
    Survey,
    Sample,
}

impl Kernel {
    pub fn entry_point(self) -> &'static str {
        match self {
            Self::ListAwake => "list_awake",
            Self::FetchBeyond => "fetch_beyond",
            Self::Step(_) => "advance",
            Self::WakeWindows => "wake_windows",
            Self::Unpack => "unpack",
            Self::Total(Direction::Right) => "total_along_rows",
            Self::Total(_) => "total_across_rows",
            Self::Judge { .. } => "judge",
            Self::Upload => "upload",
            Self::Download => "download",
            Self::Survey => "summarise",
            Self::Sample => "take_samples",
        }
    }
}

/// All that the shaders are specialised for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    pub api: wgpu::Backend,
    pub rule: Rule,
    /// `None` for the open plane.
    pub edges: Option<Edges>,
    pub pages: usize,
    /// The generations in the longest pass.
    pub generations: u32,
    pub workgroup: u32,
    pub three_input_gates: bool,
}

impl Variant {
    pub fn bitplanes(&self) -> usize {
        tile::bitplanes_for(self.rule.states())
    }

    /// Otherwise the source is bound as a sampled texture. On DX12 only that makes wgpu put a barrier
    /// between passes, and it leaves more bindings for pages. On Vulkan it changes the layout each pass.
    pub fn reads_as_storage(&self) -> bool {
        self.api == wgpu::Backend::Vulkan && self.pages == 1
    }

    fn has_seams(&self) -> bool {
        self.edges.is_some_and(|edges| edges != Edges::Dead)
    }

    /// Every pass that a run can ask for, the longest first.
    pub fn passes(&self) -> Vec<Pass> {
        let (parities, longest) =
            (1 + u64::from(self.rule.alternates()), Pass::longest(self.generations, &self.rule, self.edges));
        let lengths = (0..=self.generations.ilog2()).rev().map(|power| 1 << power);
        lengths
            .flat_map(|generations| {
                (0..parities).map(move |start| Pass::new(generations, longest, &self.rule, start == 1))
            })
            .collect()
    }

    /// Every kernel that a world can need, the slowest to compile first.
    pub fn kernels(&self) -> Vec<Kernel> {
        let mut kernels = Vec::new();
        if let Some(rule) = self.rule.ranged() {
            kernels.extend(self.passes().iter().map(|pass| Kernel::Judge { odd: pass.odd }));
            kernels.extend(rule.stencil().directions.iter().copied().map(Kernel::Total));
            kernels.extend([Kernel::WakeWindows, Kernel::Unpack]);
        } else {
            kernels.extend(self.passes().into_iter().map(Kernel::Step).chain([Kernel::ListAwake]));
            kernels.extend(self.has_seams().then_some(Kernel::FetchBeyond));
        }
        kernels.extend([Kernel::Survey, Kernel::Sample, Kernel::Upload, Kernel::Download]);
        kernels.dedup();
        kernels
    }

    /// The whole module that holds `kernel`.
    pub fn source(&self, kernel: Kernel) -> String {
        let body = match kernel {
            Kernel::ListAwake | Kernel::FetchBeyond => include_str!("../../shaders/schedule.wgsl"),
            Kernel::Step(_) | Kernel::WakeWindows | Kernel::Unpack | Kernel::Total(_) | Kernel::Judge { .. } => {
                &self.with_rule(kernel)
            }
            Kernel::Upload | Kernel::Download => include_str!("../../shaders/transfer.wgsl"),
            Kernel::Survey => include_str!("../../shaders/survey.wgsl"),
            Kernel::Sample => include_str!("../../shaders/sample.wgsl"),
        };
        format!(
            "const TILE_WIDTH = {}i;
const TILE_HEIGHT = {}i;
const HALO = {}i;
const WINDOW_HEIGHT = {WINDOW_HEIGHT}u;
const SLOTS_PER_LINE = {SLOTS_PER_LINE}u;
const WORKGROUP = {WORKGROUP}u;
const LONGEST_DISPATCH = {LONGEST_DISPATCH}u;
const BITPLANES = {}u;
const PAGES = {}u;
{}{}{body}",
            tile::WIDTH,
            tile::HEIGHT,
            tile::HALO,
            self.bitplanes(),
            self.pages,
            include_str!("../../shaders/tiles.wgsl"),
            self.textures(),
        )
    }

    fn with_rule(&self, kernel: Kernel) -> String {
        match (self.rule.method(), kernel) {
            (Method::Near(program), Kernel::Step(pass)) => self.step(&program, pass),
            (Method::Near(_), _) => String::new(),
            (Method::Ranged(rule, sequel), _) => {
                let [right, down] = if let Kernel::Total(direction) = kernel { direction.step() } else { [0; 2] };
                format!(
                    "const DIRECTION = vec2({right}i, {down}i);\n{}{}",
                    include_str!("../../shaders/ranged.wgsl"),
                    rule_code::ranged(rule, sequel, self.bitplanes(), kernel == Kernel::Judge { odd: true })
                )
            }
        }
    }

    fn step(&self, program: &Program, pass: Pass) -> String {
        format!(
            "const GENERATIONS = {}i;
const LOOKS_AHEAD = {};
const STEP_WORKGROUP = {}u;
const DEAD_EDGES = {};
const SEAMS = {};
{}{}",
            pass.computed(),
            pass.looks_ahead,
            self.workgroup,
            self.edges == Some(Edges::Dead),
            self.has_seams(),
            include_str!("../../shaders/step.wgsl"),
            rule_code::near(program, self.bitplanes(), pass.odd, self.three_input_gates),
        )
    }

    /// The bindings, `load_texel` and `store_texel`. WGSL has no arrays of textures, so each page gets a branch.
    fn textures(&self) -> String {
        let (source, mip_level) = match self.reads_as_storage() {
            true => ("texture_storage_2d_array<rgba32uint, read>", ""),
            false => ("texture_2d_array<u32>", ", 0"),
        };
        let (mut bindings, mut loads, mut stores) = (String::new(), String::new(), String::new());
        for page in (0..self.pages).rev() {
            let binding = FIRST_TEXTURE + 2 * page;
            bindings += &format!(
                "@group(0) @binding({binding}) var source_{page}: {source};
@group(0) @binding({}) var destination_{page}: texture_storage_2d_array<rgba32uint, write>;\n",
                binding + 1
            );
            let condition = if page == 0 { String::new() } else { format!("if page == {page}u") };
            loads += &format!("{condition} {{ return textureLoad(source_{page}, texel, layer{mip_level}); }}\n");
            stores += &format!("{condition} {{ textureStore(destination_{page}, texel, layer, cells); return; }}\n");
        }
        format!(
            "{bindings}fn load_texel(page: u32, texel: vec2i, layer: i32) -> Row {{\n{loads}}}
fn store_texel(page: u32, texel: vec2i, layer: i32, cells: Row) {{\n{stores}}}\n"
        )
    }
}
