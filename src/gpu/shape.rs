//! The step kernel's tunable shape, and its defaults.

use crate::rule::circuit::Circuit;
use crate::world::tile;
use crate::{Gpu, Result, error::invalid};

/// How the step shader divides its work. Whatever is `None` is chosen for the adapter and the rule.
/// Every shape gives the same cells; `teralife bench --sweep` times them all.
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

    /// As many as keep the pipeline of generations in registers. Large circuits are bound
    /// by their logic, and gain nothing from a longer pass.
    pub(super) fn generations_for(self, circuit: &Circuit, planes: usize) -> u32 {
        self.generations.unwrap_or(match (circuit, planes) {
            (Circuit::Diagram(diagram), _) if diagram.signals() > 16 => 2,
            (_, ..=2) => 8,
            (_, ..=5) => 4,
            _ => 2,
        })
    }

    pub(super) fn uses_three_input_gates(self, gpu: &Gpu) -> bool {
        const NVIDIA: u32 = 0x10de;
        self.three_input_gates.unwrap_or(gpu.info().vendor == NVIDIA)
    }

    pub(super) fn workgroup_size(self) -> u32 {
        self.workgroup.unwrap_or(64)
    }

    /// Invocations for each tile. More repeat more halo rows, so split only to keep the GPU busy.
    pub(super) fn splits(self, gpu: &Gpu, awake_tiles: usize) -> u32 {
        let busy_invocations = match gpu.info().device_type {
            wgpu::DeviceType::DiscreteGpu => 16_384,
            wgpu::DeviceType::Cpu => 1,
            _ => 4_096,
        };
        let automatic = (busy_invocations / awake_tiles.max(1)).clamp(1, 8).next_power_of_two() as u32;
        self.rows.map_or(automatic, |rows| tile::HEIGHT as u32 / rows)
    }
}
