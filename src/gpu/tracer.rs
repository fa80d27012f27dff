//! Runs the bit logic of `rule/logic` on names instead of bits, and so writes it out as WGSL.

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use rustc_hash::FxHashMap;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Gate {
    /// An expression that gives a `Row`.
    Input(String),
    Not(usize),
    Pair(usize, char, usize),
}

const NEVER: usize = 0;
const ALWAYS: usize = 1;

/// Every different gate so far, each after its inputs.
pub struct Tracer(RefCell<(Vec<Gate>, FxHashMap<Gate, usize>)>);

/// A gate's output.
#[derive(Clone, Copy)]
pub struct Wire<'a>(&'a Tracer, usize);

impl Tracer {
    pub fn new() -> Self {
        let tracer = Self(RefCell::default());
        _ = (tracer.input("Row()"), tracer.input("~Row()"));
        tracer
    }

    pub fn input(&self, expression: &str) -> Wire<'_> {
        self.add(Gate::Input(expression.to_owned()))
    }

    fn add(&self, gate: Gate) -> Wire<'_> {
        let (gates, known) = &mut *self.0.borrow_mut();
        let number = *known.entry(gate).or_insert_with_key(|gate| {
            gates.push(gate.clone());
            gates.len() - 1
        });
        Wire(self, number)
    }

    /// Statements that work out the `results`, and return them as the arguments of `constructor`.
    pub fn returning(&self, constructor: &str, results: &[Wire]) -> String {
        let gates = &self.0.borrow().0;
        let (mut is_needed, mut lines) = (vec![false; gates.len()], Vec::new());
        results.iter().for_each(|wire| is_needed[wire.1] = true);
        for (number, gate) in gates.iter().enumerate().rev() {
            let (value, inputs) = match *gate {
                _ if !is_needed[number] => continue,
                Gate::Input(ref expression) => (expression.clone(), [number; 2]),
                Gate::Not(a) => (format!("~gate_{a}"), [a; 2]),
                Gate::Pair(a, operator, b) => (format!("gate_{a} {operator} gate_{b}"), [a, b]),
            };
            inputs.into_iter().for_each(|input| is_needed[input] = true);
            lines.push(format!("let gate_{number} = {value};\n"));
        }
        lines.reverse();
        let names: Vec<_> = results.iter().map(|wire| format!("gate_{}", wire.1)).collect();
        format!("{}return {constructor}({});\n", lines.concat(), names.join(", "))
    }
}

impl Wire<'_> {
    /// Leaves out a gate whose result is plain.
    fn joined(self, operator: char, other: Self) -> Self {
        let (tracer, low, high) = (self.0, self.1.min(other.1), self.1.max(other.1));
        let are_opposite = tracer.0.borrow().0[high] == Gate::Not(low);
        let number = match (operator, low) {
            ('&', NEVER) | ('|', ALWAYS) => low,
            ('&', ALWAYS) | ('|' | '^', NEVER) => high,
            ('^', ALWAYS) => (!Wire(tracer, high)).1,
            ('^', _) if low == high => NEVER,
            _ if low == high => low,
            ('&', _) if are_opposite => NEVER,
            _ if are_opposite => ALWAYS,
            _ => tracer.add(Gate::Pair(low, operator, high)).1,
        };
        Wire(tracer, number)
    }
}

impl Not for Wire<'_> {
    type Output = Self;

    fn not(self) -> Self {
        let gate = self.0.0.borrow().0[self.1].clone();
        match (self.1, gate) {
            (NEVER | ALWAYS, _) => Wire(self.0, self.1 ^ 1),
            (_, Gate::Not(opposite)) => Wire(self.0, opposite),
            _ => self.0.add(Gate::Not(self.1)),
        }
    }
}

macro_rules! operators {
    ($($operation:ident $method:ident $symbol:literal),*) => {$(
        impl $operation for Wire<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.joined($symbol, other)
            }
        }
    )*};
}
operators!(BitAnd bitand '&', BitOr bitor '|', BitXor bitxor '^');
