//! Records the kernels' dispatches, and knows what each one signs for.

use std::ops::Range;

use super::Gpu;
use super::atlas::{Atlas, CANARY};
use super::courier::checksum;
use super::layout::LONGEST_DISPATCH;
use super::pipelines::Pipelines;
use super::ranged::Batch;
use super::seams::Seams;
use super::shaders::{Kernel, WORKGROUP};
use crate::faults::Fault;
use crate::world::stepper::Pass;
use crate::world::tile;
use crate::world::tile_map::Slot;

/// Each method returns what its dispatches will add to the job's tally.
pub struct Dispatcher {
    pub gpu: Gpu,
    pub pipelines: Pipelines,
    /// The sum of the slots in use, in the links as they were last sent.
    pub links_checksum: u32,
}

impl Dispatcher {
    /// Group 0 must be bound already.
    pub fn dispatch(
        &self,
        commands: &mut wgpu::ComputePass,
        kernel: Kernel,
        group: &wgpu::BindGroup,
        size: [usize; 2],
    ) -> u32 {
        let [across, down] = size.map(|workgroups| workgroups as u32);
        commands.set_bind_group(1, group, &[]);
        commands.set_pipeline(self.pipelines.get(kernel));
        if !self.gpu.faults.strikes(Fault::SkipDispatch) {
            commands.dispatch_workgroups(across, down, 1);
        }
        let signature = match kernel {
            // Together these two also sign for every row of every slot, awake or asleep.
            Kernel::ListAwake => CANARY + WORKGROUP * tile::HEIGHT as u32,
            Kernel::Step(_) => 0,
            _ => CANARY,
        };
        signature.wrapping_mul(across).wrapping_mul(down)
    }

    /// Besides what this returns, the kernel signs for the cells.
    pub fn transfer(&self, commands: &mut wgpu::ComputePass, atlas: &Atlas, kernel: Kernel, slots: &[Slot]) -> u32 {
        let rows = (atlas.layout.bitplanes * tile::HEIGHT) as u32;
        let signed = self.dispatch(commands, kernel, &atlas.transfer_group, [slots.len(), atlas.layout.bitplanes]);
        signed.wrapping_add(checksum(bytemuck::cast_slice(slots)).wrapping_mul(rows))
    }

    /// A batch's part in a generation of Larger than Life.
    pub fn batch(&self, commands: &mut wgpu::ComputePass, atlas: &Atlas, batch: &Batch, odd: bool) -> u32 {
        atlas.bind_for_reading(commands, 0);
        let dispatch = |(kernel, group, size)| self.dispatch(commands, kernel, group, size);
        batch.dispatches(odd).map(dispatch).fold(0, u32::wrapping_add)
    }

    /// The part of a pass that covers `slice` of the list of awake tiles.
    pub fn pass(
        &self,
        commands: &mut wgpu::ComputePass,
        (atlas, seams): (&Atlas, &Seams),
        pass: Pass,
        slice: Range<usize>,
        splits: u32,
    ) -> u32 {
        atlas.bind_for_reading(commands, slice.start);
        // Once a pass, the list signs for the links and the step for 1.
        let mut tally = if slice.start == 0 { self.links_checksum.wrapping_add(1) } else { 0 };
        let mut dispatch =
            |kernel, group, size| tally = tally.wrapping_add(self.dispatch(commands, kernel, group, size));
        if slice.start == 0 {
            dispatch(Kernel::ListAwake, &seams.list_group, [atlas.layout.lines, 1]);
            if let Some((group, rows)) = &seams.fetch {
                let (workgroups, longest) = (rows.div_ceil(WORKGROUP) as usize, LONGEST_DISPATCH as usize);
                dispatch(Kernel::FetchBeyond, group, [workgroups.min(longest), workgroups.div_ceil(longest)]);
            }
        }
        // Invocations past the end of the list return at once, which is cheaper than reading its length.
        let workgroups = slice.len().div_ceil(self.pipelines.variant.workgroup as usize);
        dispatch(Kernel::Step(pass), &seams.step_group, [workgroups, splits as usize]);
        tally
    }
}
