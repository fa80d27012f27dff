//! The WGSL functions through which `step.wgsl`, `ranged.wgsl` and the search apply a rule.

use super::tracer::{Tracer, Wire};
use crate::rule::logic::circuit::Circuit;
use crate::rule::logic::counting::{Total, WHEN_ALIVE, WHEN_DEAD};
use crate::rule::logic::diagram::Diagram;
use crate::rule::logic::lookup::Lookup;
use crate::rule::logic::program::Program;
use crate::rule::logic::sequel::{Ageing, Sequel};
use crate::rule::logic::{Around, MIDDLE, annotation, never};
use crate::rule::ranged::{Ranged, Sums};

pub const COUNTING: &str = include_str!("../../shaders/counting.wgsl");

/// The arguments `above`, `middle` and `below`: each is `Cells`, or else one `Row`.
struct Arguments<'a> {
    tracer: &'a Tracer,
    have_bitplanes: bool,
}

impl<'a> Around<Wire<'a>> for Arguments<'a> {
    fn get(&self, place: usize, bitplane: usize) -> Wire<'a> {
        self.tracer.input(&cells_in(place, self.have_bitplanes.then_some(bitplane)))
    }
}

fn cells_in(place: usize, bitplane: Option<usize>) -> String {
    let index = bitplane.map_or(String::new(), |bitplane| format!("[{bitplane}]"));
    format!("{}({}{index})", ["west", "", "east"][place % 3], ["above", "middle", "below"][place / 3])
}

/// For a pass that starts on an `odd` or even generation.
pub fn near(program: &Program, bitplanes: usize, odd: bool, three_input_gates: bool) -> String {
    let (circuits, states) = match program {
        Program::Circuits(circuits, sequel) => {
            (Some(circuits), state_functions(*sequel, &by_sequel(*sequel, bitplanes)))
        }
        Program::Diagram(diagram) => (None, state_functions(Sequel::None, &by_diagram(diagram, "Cells"))),
        Program::Lookup(lookup) => {
            (None, state_functions(Sequel::None, &by_lookup(lookup)) + include_str!("../../shaders/lookup.wgsl"))
        }
    };
    lives_next(circuits, odd, three_input_gates) + &states
}

/// The function of that name, and what it calls except `west` and `east`. With no `circuits` it is never used.
pub fn lives_next(circuits: Option<&[Circuit; 2]>, odd: bool, three_input_gates: bool) -> String {
    let body = circuits.map_or("return Row();\n".to_owned(), |circuits| {
        let [first, second] = [odd, !odd].map(|odd| by_circuit(&circuits[usize::from(odd)], three_input_gates));
        if first == second { first } else { format!("if second {{\n{second}}}\n{first}") }
    });
    format!(
        "{COUNTING}fn lives_next(above: Row, middle: Row, below: Row, columns: Columns, second: bool) -> Row {{\n{body}}}\n"
    )
}

/// For the generation after an `odd` or even one.
pub fn ranged(rule: &Ranged, sequel: Sequel, bitplanes: usize, odd: bool) -> String {
    let is_among = |Sums(runs): &Sums| {
        let within = |&[first, last]: &[i64; 2]| format!("found |= sum - {}u <= {}u;\n", first as u32, last - first);
        format!("var found = false;\n{}return found;\n", runs.iter().map(within).collect::<String>())
    };
    let [birth, survival] = rule.conditions[usize::from(odd)].each_ref().map(is_among);
    let state = if let Sequel::History(_) = sequel { "(state & 1u)" } else { "state" };
    let values = rule.values.as_deref().unwrap_or(&[0, 1]).iter().enumerate();
    let values: String =
        values.map(|(of, &value)| format!("value += u32({state} == {of}u) * {}u;\n", value as u32)).collect();
    format!(
        "const FIRST_KIND_TAPS = {}u;
const TRIANGULAR = {};
fn is_birth(sum: u32) -> bool {{\n{birth}}}
fn is_survival(sum: u32) -> bool {{\n{survival}}}
fn value_of(state: u32) -> u32 {{\nvar value = 0u;\n{values}return value;\n}}
{}",
        rule.stencil().taps[0].len(),
        rule.is_triangular(),
        state_functions(sequel, &by_sequel(sequel, bitplanes))
    )
}

fn state_functions(sequel: Sequel, next_cells: &str) -> String {
    let tracer = &Tracer::new();
    let alive = tracer.returning("", &[sequel.alive(&Arguments { tracer, have_bitplanes: true }, MIDDLE)]);
    format!(
        "fn alive_in(middle: Cells) -> Row {{\n{alive}}}
fn next_cells(above: Cells, middle: Cells, below: Cells, lives: Row) -> Cells {{\n{next_cells}}}\n"
    )
}

fn by_circuit(circuit: &Circuit, three_input_gates: bool) -> String {
    const COLUMNS: &str = "columns.a, columns.b, columns.outer";
    let tracer = &Tracer::new();
    let block = std::array::from_fn(|place| Arguments { tracer, have_bitplanes: false }.get(place, 0));
    match circuit {
        Circuit::Life if three_input_gates => format!("return life_in_three_input_gates(middle, {COLUMNS});\n"),
        Circuit::Life => format!("return life(middle, {COLUMNS});\n"),
        Circuit::Total(Total(terms)) => {
            let name = |term| match term {
                0 => "Row()",
                WHEN_DEAD => "~middle",
                WHEN_ALIVE => "middle",
                _ => "~Row()",
            };
            format!("return by_total({COLUMNS}, array({}));\n", terms.map(name).join(", "))
        }
        Circuit::Hexagonal(few) => tracer.returning("", &[few.hexagonal(block)]),
        Circuit::VonNeumann(few) => tracer.returning("", &[few.von_neumann(block)]),
        Circuit::Isotropic(isotropic) => tracer.returning("", &[isotropic.next(block)]),
        Circuit::Diagram(diagram) => by_diagram(diagram, ""),
    }
}

/// With a `constructor`, it takes and returns all the bitplanes.
fn by_diagram(diagram: &Diagram, constructor: &str) -> String {
    let tracer = &Tracer::new();
    let cells = Arguments { tracer, have_bitplanes: !constructor.is_empty() };
    let mut signals = vec![!never(cells.get(MIDDLE, 0)); diagram.signals()];
    signals[0] = !signals[0];
    diagram.evaluate(&cells, &mut signals);
    tracer.returning(constructor, &Vec::from_iter(diagram.results.iter().map(|&signal| signals[usize::from(signal)])))
}

fn by_sequel(sequel: Sequel, bitplanes: usize) -> String {
    let tracer = &Tracer::new();
    let (cells, lives) = (&Arguments { tracer, have_bitplanes: true }, tracer.input("lives"));
    let next = match sequel {
        Sequel::None => vec![lives],
        Sequel::Ageing { last } => {
            let mut ageing = Ageing::new(cells, last, lives);
            (0..bitplanes).map(|bitplane| ageing.next(cells.get(MIDDLE, bitplane))).collect()
        }
        Sequel::History(neighbourhood) => {
            let beside_walls = annotation::beside_walls(cells, annotation::masks(neighbourhood, lives));
            annotation::history([0, 1, 2].map(|bitplane| cells.get(MIDDLE, bitplane)), beside_walls, lives).into()
        }
        Sequel::Super(neighbourhood) => annotation::super_history(cells, neighbourhood, lives).into(),
    };
    tracer.returning("Cells", &next)
}

/// See `lookup.wgsl`.
fn by_lookup(lookup: &Lookup) -> String {
    let (mut steps, mut occupied, mut start) = (String::new(), Vec::new(), 0);
    for step in &lookup.steps {
        let bitplanes = |&place: &usize| (0..lookup.bitplanes).map(move |bitplane| cells_in(place, Some(bitplane)));
        let inputs: Vec<String> = step.places.iter().flat_map(bitplanes).collect();
        let index =
            Vec::from_iter(inputs.iter().enumerate().map(|(to, cells)| format!("move_bits({cells}, bit, {to}u)")));
        steps += &format!("nodes = follow({start}u, nodes, {}u, {});\n", inputs.len(), index.join(" | "));
        start += step.entries.len();
        occupied.extend(inputs);
    }
    let keep = |bitplane| format!("next[{bitplane}] |= move_bits(nodes, {bitplane}u, bit);\n");
    format!(
        "var next = Cells();
if any(({}) != Row()) {{
for (var bit = 0u; bit < 16u; bit++) {{\nvar nodes = Row();\n{steps}{}}}
}}
return next;\n",
        occupied.join(" | "),
        (0..lookup.bitplanes).map(keep).collect::<String>()
    )
}
