//! Puts the compute shaders together: the files in `shaders/`, some constants, and the rule.

use super::atlas::SLOTS_PER_LINE;
use crate::rule::circuit::{Circuit, WHEN_ALIVE, WHEN_DEAD};
use crate::world::stepper::Pass;
use crate::world::tile;

/// Invocations in a workgroup, for the shaders other than the step.
pub const WORKGROUP: u32 = 256;
/// The most workgroups that any adapter allows along one axis.
pub const LONGEST_DISPATCH: u32 = 65_535;
/// A tile's rows with its halo.
pub const WINDOW_HEIGHT: usize = tile::HEIGHT + 2 * tile::HALO;

pub const SCHEDULE: &str = include_str!("../../shaders/schedule.wgsl");
pub const TRANSFER: &str = include_str!("../../shaders/transfer.wgsl");
pub const SURVEY: &str = include_str!("../../shaders/survey.wgsl");
pub const SAMPLE: &str = include_str!("../../shaders/sample.wgsl");

/// A whole module: `body` with what every compute shader needs.
pub fn module(body: &str, planes: usize) -> String {
    format!(
        "const TILE_WIDTH = {}i;
const TILE_HEIGHT = {}i;
const HALO = {}i;
const WINDOW_HEIGHT = {WINDOW_HEIGHT}u;
const SLOTS_PER_LINE = {SLOTS_PER_LINE}u;
const WORKGROUP = {WORKGROUP}u;
const LONGEST_DISPATCH = {LONGEST_DISPATCH}u;
const PLANES = {planes}u;
{}{body}",
        tile::WIDTH,
        tile::HEIGHT,
        tile::HALO,
        include_str!("../../shaders/tiles.wgsl"),
    )
}

/// What the step shader is specialised for, besides the pass.
pub struct StepVariant {
    pub circuits: [Circuit; 2],
    pub states: u16,
    pub dead_edges: bool,
    pub seams: bool,
    pub workgroup: u32,
    pub three_input_gates: bool,
}

impl StepVariant {
    pub fn body(&self, pass: Pass) -> String {
        let [first, second] =
            [pass.odd, !pass.odd].map(|odd| statements(&self.circuits[usize::from(odd)], self.three_input_gates));
        let statements = if first == second { first } else { format!("if second {{\n{second}}}\n{first}") };
        format!(
            "const GENERATIONS = {}i;
const STEP_WORKGROUP = {}u;
const LAST_AGE = {}u;
const DEAD_EDGES = {};
const SEAMS = {};
{}
fn next_state(above: Row, middle: Row, below: Row, columns: Columns, second: bool) -> Row {{
{statements}}}
",
            pass.generations,
            self.workgroup,
            self.states - 2,
            self.dead_edges,
            self.seams,
            include_str!("../../shaders/step.wgsl"),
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
