//! Puts the compute shaders together: the files in `shaders/`, some constants, and the rule.

use super::layout::{LONGEST_DISPATCH, SLOTS_PER_LINE};
use crate::rule::circuit::{Circuit, WHEN_ALIVE, WHEN_DEAD};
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
        let others = [Kernel::Survey, Kernel::Sample, Kernel::ListAwake, Kernel::Upload, Kernel::Download];
        let steps = self.passes().into_iter().map(Kernel::Step);
        steps.chain(others).chain(self.has_seams().then_some(Kernel::FetchBeyond)).collect()
    }

    /// The whole module that holds `kernel`.
    pub fn source(&self, kernel: Kernel) -> String {
        let body = match kernel {
            Kernel::ListAwake | Kernel::FetchBeyond => include_str!("../../shaders/schedule.wgsl"),
            Kernel::Step(pass) => &self.step(pass),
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

    fn step(&self, pass: Pass) -> String {
        let circuits = self.rule.circuits();
        let [first, second] =
            [pass.odd, !pass.odd].map(|odd| statements(&circuits[usize::from(odd)], self.three_input_gates));
        let statements = if first == second { first } else { format!("if second {{\n{second}}}\n{first}") };
        format!(
            "const GENERATIONS = {}i;
const LOOKS_AHEAD = {};
const STEP_WORKGROUP = {}u;
const LAST_AGE = {}u;
const DEAD_EDGES = {};
const SEAMS = {};
{}
fn next_state(above: Row, middle: Row, below: Row, columns: Columns, second: bool) -> Row {{
{statements}}}
",
            pass.computed(),
            pass.looks_ahead,
            self.workgroup,
            self.rule.states() - 2,
            self.edges == Some(Edges::Dead),
            self.has_seams(),
            include_str!("../../shaders/step.wgsl"),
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

/// The body of `next_state`. The driver folds away whatever is constant.
fn statements(circuit: &Circuit, three_input_gates: bool) -> String {
    const COLUMNS: &str = "columns.a, columns.b, columns.outer";
    match circuit {
        Circuit::Life if three_input_gates => format!("return life_in_three_input_gates(middle, {COLUMNS});\n"),
        Circuit::Life => format!("return life(middle, {COLUMNS});\n"),
        Circuit::Total(terms) => {
            let name = |term| match term {
                0 => "Row()",
                WHEN_DEAD => "~middle",
                WHEN_ALIVE => "middle",
                _ => "~Row()",
            };
            format!("return by_total({COLUMNS}, array({}));\n", terms.map(name).join(", "))
        }
        Circuit::Diagram(diagram) => {
            let mut lines = vec!["let signal_0 = Row();".to_owned(), "let signal_1 = ~Row();".to_owned()];
            for (cells, choices) in &diagram.layers {
                let name = |cell: usize| {
                    format!("{}({})", ["west", "", "east"][cell % 3], ["above", "middle", "below"][cell / 3])
                };
                let [first, second] = cells.map(name);
                for [a, b, c, d] in choices {
                    let options =
                        format!("choose({first}, signal_{a}, signal_{b}), choose({first}, signal_{c}, signal_{d})");
                    lines.push(format!("let signal_{} = choose({second}, {options});", lines.len()));
                }
            }
            format!("{}\nreturn signal_{};\n", lines.join("\n"), diagram.result)
        }
    }
}
