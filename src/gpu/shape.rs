//! The step kernel's shape: what a caller asks for, and what suits the adapter.

use serde::{Deserialize, Serialize};

use super::shaders::Variant;
use crate::rule::Method;
use crate::world::tile;
use crate::{Edges, Result, Rule, error::invalid};

/// How the step shader divides its work. Whatever is `None` is chosen for the adapter and the rule.
/// Every shape gives the same cells; `teralife bench --sweep` times them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelShape {
    /// Generations in a pass: 1, 2, 4 or 8.
    pub generations: Option<u32>,
    /// Rows for each invocation: 8, 16, 32, 64 or 128.
    pub rows: Option<u32>,
    /// Invocations in a workgroup: 32, 64, 128 or 256.
    pub workgroup: Option<u32>,
    /// Whether Life uses the circuit with the fewest gates of three inputs, instead of two.
    pub three_input_gates: Option<bool>,
}

impl KernelShape {
    pub(super) fn validate(self) -> Result<()> {
        let is_one_of = |value: Option<u32>, range: std::ops::RangeInclusive<u32>| {
            value.is_none_or(|value| value.is_power_of_two() && range.contains(&value))
        };
        let valid =
            is_one_of(self.generations, 1..=8) && is_one_of(self.rows, 8..=128) && is_one_of(self.workgroup, 32..=256);
        valid.then_some(()).ok_or_else(|| invalid!("{self:?} is not a possible shape"))
    }

    /// The shaders for a world, with `tuning` where this shape leaves a choice.
    pub(super) fn variant(
        self,
        api: wgpu::Backend,
        tuning: Tuning,
        rule: Rule,
        edges: Option<Edges>,
        pages: usize,
    ) -> Variant {
        let method = rule.method();
        // As many as keep the pipeline of generations in registers. Large circuits are bound
        // by their logic, and gain nothing from a longer pass.
        let fitting = match (method.cost(), tile::bitplanes_for(rule.states())) {
            (80.., _) | (_, 5..) => 2,
            (_, ..=2) => 8,
            _ => 4,
        };
        let generations = self.generations.unwrap_or(tuning.generations.min(fitting));
        Variant {
            generations: if let Method::Ranged(..) = method { 1 } else { generations },
            workgroup: self.workgroup.unwrap_or(tuning.workgroup),
            three_input_gates: self.three_input_gates.unwrap_or(tuning.three_input_gates),
            api,
            rule,
            edges,
            pages,
        }
    }

    pub(super) fn splitting(self, tuning: Tuning) -> Splitting {
        let fixed = |rows| Splitting::Always(tile::HEIGHT as u32 / rows);
        self.rows.map_or(Splitting::ToReach(tuning.busy_invocations), fixed)
    }
}

/// The shape that suits an adapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tuning {
    pub generations: u32,
    pub workgroup: u32,
    pub three_input_gates: bool,
    /// How many invocations it takes to keep the GPU busy.
    pub busy_invocations: u32,
}

impl Tuning {
    /// For an adapter that has not been measured.
    pub fn guess(adapter: &wgpu::AdapterInfo) -> Self {
        const NVIDIA: u32 = 0x10de;
        let busy_invocations = match adapter.device_type {
            wgpu::DeviceType::DiscreteGpu => 16_384,
            wgpu::DeviceType::Cpu => 1,
            _ => 4_096,
        };
        Self { generations: 8, workgroup: 64, three_input_gates: adapter.vendor == NVIDIA, busy_invocations }
    }

    pub fn shape(self) -> KernelShape {
        KernelShape {
            generations: Some(self.generations),
            rows: None,
            workgroup: Some(self.workgroup),
            three_input_gates: Some(self.three_input_gates),
        }
    }
}

/// Among how many invocations a tile is split. More repeat more halo rows.
#[derive(Clone, Copy)]
pub enum Splitting {
    Always(u32),
    /// As few as make about this many invocations in all.
    ToReach(u32),
}

impl Splitting {
    pub fn splits(self, awake_tiles: usize) -> u32 {
        match self {
            Self::Always(splits) => splits,
            Self::ToReach(invocations) => (invocations / awake_tiles.max(1) as u32).clamp(1, 8).next_power_of_two(),
        }
    }
}
