//! Puts the compute shaders together: the files in `shaders/`, some constants, and the rule.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::atlas::SLOTS_PER_LINE;
use crate::Rule;
use crate::rule::circuit::{Circuit, Coefficient};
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
    pub rule: Rule,
    pub dead_edges: bool,
    pub seams: bool,
    pub workgroup: u32,
}

impl StepVariant {
    pub fn body(&self, pass: Pass) -> String {
        let [first, second] = [pass.odd, !pass.odd].map(|odd| statements(&self.rule.circuit(odd)));
        let statements = if first == second { first } else { format!("if second {{\n{second}}}\n{first}") };
        format!(
            "const GENERATIONS = {}i;
const STEP_WORKGROUP = {}u;
const LAST_AGE = {}u;
const DEAD_EDGES = {};
const SEAMS = {};
{}
fn next_state(above: Row, middle: Row, below: Row, a: Count, b: Count, outer: Count, second: bool) -> Row {{
{statements}}}
",
            pass.generations,
            self.workgroup,
            self.rule.states() - 2,
            self.dead_edges,
            self.seams,
            include_str!("../../shaders/step.wgsl"),
        )
    }
}

fn statements(circuit: &Circuit) -> String {
    let mut gates = Gates::default();
    let result = match circuit {
        Circuit::Life => "life(middle, a, b, outer)".to_owned(),
        Circuit::Total { terms } => {
            gates.text += "let total = total_of(a, b, outer);\n";
            let bits = ["total[0]", "total[1]", "total[2]", "total[3]"].map(String::from);
            gates.polynomial(terms, &bits, ["middle", "middle"])
        }
        Circuit::Cells { cells, terms } => {
            let name = |&cell: &usize| format!("{}({})", ["west", "", "east"][cell % 3], ["above", "middle", "below"][cell / 3]);
            let names: Vec<String> = cells.iter().map(name).collect();
            gates.polynomial(terms, &names[2..], [&names[0], &names[1]])
        }
    };
    format!("{}return {result};\n", gates.text)
}

const NEVER: &str = "Row()";
const ALWAYS: &str = "(~Row())";

/// WGSL statements, one a gate, with constants folded and no gate written twice.
#[derive(Default)]
struct Gates {
    text: String,
    names: FxHashMap<String, String>,
}

impl Gates {
    fn polynomial(&mut self, terms: &[Coefficient], inputs: &[String], signals: [&str; 2]) -> String {
        if let &[table] = terms {
            let [without, with] = [table & 3, table >> 2].map(|half| match half {
                0 => NEVER.to_owned(),
                1 => format!("(~{})", signals[0]),
                2 => signals[0].to_owned(),
                _ => ALWAYS.to_owned(),
            });
            let difference = self.xor(&without, &with);
            let flip = self.and(signals[1], &difference);
            return self.xor(&without, &flip);
        }
        let input = (terms.len() - 1).ilog2() as usize;
        let (without, with) = terms.split_at(1 << input);
        let (without, with) = (self.polynomial(without, inputs, signals), self.polynomial(with, inputs, signals));
        let product = self.and(&inputs[input], &with);
        self.xor(&without, &product)
    }

    fn and(&mut self, input: &str, other: &str) -> String {
        match other {
            NEVER => NEVER.to_owned(),
            ALWAYS => input.to_owned(),
            _ => self.gate(format!("{input} & {other}")),
        }
    }

    fn xor(&mut self, a: &str, b: &str) -> String {
        match (a, b) {
            _ if a == b => NEVER.to_owned(),
            (NEVER, other) | (other, NEVER) => other.to_owned(),
            _ => self.gate(format!("{a} ^ {b}")),
        }
    }

    fn gate(&mut self, expression: String) -> String {
        let fresh = format!("gate_{}", self.names.len());
        let name = self.names.entry(expression).or_insert_with_key(|expression| {
            _ = writeln!(self.text, "let {fresh} = {expression};");
            fresh
        });
        name.clone()
    }
}
