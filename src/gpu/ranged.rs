//! Cuts a world into the windows and batches that `ranged.wgsl` works through.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};

use super::Gpu;
use super::courier::Courier;
use super::pipelines::Pipelines;
use super::shaders::{Kernel, WORKGROUP};
use crate::rule::ranged::{Direction, Ranged};
use crate::world::paving::{self, Turn};
use crate::world::tile::{self, HEIGHT};
use crate::world::tile_map::{TileMap, VOID};
use crate::{Point, Rect, Result};

/// The loads in one submission: far less than two seconds' work, at which Windows resets a GPU.
pub const MOST_WORK: u64 = 1 << 29;
/// Of a batch's windows together, unless one alone has more.
const MOST_CELLS: u64 = 1 << 24;
/// Well within the limit on a dispatch, even after one more window.
const MOST_PIECES: usize = 1 << 15;
/// `BAND` in the shader.
const BAND: usize = 8;

/// These three are explained in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Window {
    start: u32,
    width: u32,
    height: u32,
    first_piece: u32,
    end_piece: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Piece {
    window: u32,
    slot: u32,
    is_own: u32,
    start: u32,
    size: [u32; 2],
    corner: [i32; 2],
    right: [i32; 2],
    down: [i32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Task {
    window: u32,
    slot: u32,
    start: u32,
    stride: u32,
    parity: u32,
}

/// A batch, before it is on the GPU.
#[derive(Default)]
struct Lists {
    windows: Vec<Window>,
    pieces: Vec<Piece>,
    tasks: Vec<Task>,
    cells: u64,
}

pub struct Batch {
    /// Roughly its loads.
    pub work: u64,
    /// All but the last kernel, with their sizes.
    kernels: Vec<(Kernel, [usize; 2])>,
    tasks: usize,
    /// Group 1 for those, and for the last.
    groups: [wgpu::BindGroup; 2],
}

/// They take turns in one buffer.
pub struct Batches(pub Vec<Batch>);

impl Batches {
    pub async fn new(
        gpu: &Gpu,
        pipelines: &Pipelines,
        courier: &mut Courier,
        map: &TileMap,
        rule: &Ranged,
    ) -> Result<Self> {
        let (stencil, all) = (rule.stencil(), Lists::of(map, rule));
        let most = |size: fn(&Lists) -> usize| all.iter().map(size).max().unwrap_or(0);
        let totals = gpu.storage("totals", 4 * most(|lists| lists.cells as usize).max(4))?;
        let is_awake = gpu.storage("awake windows", 4 * most(|lists| lists.windows.len()).max(1))?;
        let taps = stencil.taps.iter().flatten().map(|&([right, down], weight)| [right as i32, down as i32, weight, 0]);
        let taps = courier.table(&Vec::from_iter(taps)).await?;
        let mut batches = Vec::new();
        for Lists { windows, pieces, tasks, cells } in &all {
            let total = |&direction: &Direction| {
                let lines = |window: &Window| match direction {
                    Direction::Right => window.height,
                    Direction::Down => window.width,
                    Direction::DownRight | Direction::UpRight => window.width + window.height,
                };
                let workgroups = windows.iter().map(lines).max().unwrap_or(0).div_ceil(WORKGROUP);
                (Kernel::Total(direction), [workgroups as usize, windows.len()])
            };
            let first = [(Kernel::WakeWindows, [windows.len(), 1]), (Kernel::Unpack, [pieces.len(), 1])];
            let tables = [courier.table(pieces).await?, courier.table(windows).await?, courier.table(tasks).await?];
            let bind = |third, fourth| gpu.bind_pass(pipelines, [&totals, &is_awake, third, fourth]);
            batches.push(Batch {
                work: cells * stencil.cost() as u64,
                kernels: first.into_iter().chain(stencil.directions.iter().map(total)).collect(),
                tasks: tasks.len(),
                groups: [bind(&tables[0], &tables[1])?, bind(&tables[2], &taps)?],
            });
        }
        Ok(Self(batches))
    }
}

impl Batch {
    /// For the generation after an `odd` or even one.
    pub fn dispatches(&self, odd: bool) -> impl Iterator<Item = (Kernel, &wgpu::BindGroup, [usize; 2])> {
        let first = self.kernels.iter().map(|&(kernel, size)| (kernel, &self.groups[0], size));
        first.chain([(Kernel::Judge { odd }, &self.groups[1], [self.tasks, HEIGHT / BAND])])
    }
}

impl Lists {
    fn of(map: &TileMap, rule: &Ranged) -> Vec<Self> {
        // Blocks grow with the range, so that margins stay a small share of them.
        let most_cells = MOST_CELLS.min(MOST_WORK / rule.stencil().cost().max(1) as u64);
        let size = map.paving.block_size((4 * rule.range()).max(2 * HEIGHT as i64).min(most_cells.isqrt() as i64));
        let mut blocks: BTreeMap<Point, Rect> = BTreeMap::new();
        for position in map.slots().map(|slot| map.position(slot)) {
            let cells = tile::cells_of(position);
            blocks.entry(cells.blocks(size.x, size.y).min).and_modify(|all| *all = all.union(cells)).or_insert(cells);
        }
        let mut all: Vec<Self> = Vec::new();
        for cells in blocks.into_values().filter_map(|cells| cells.intersection(map.paving.cells)) {
            let mut window = cells.grown(rule.stencil().margin);
            window.end.x += -window.width() & 3;
            match all.last_mut() {
                Some(last) if last.cells + window.area() <= most_cells && last.pieces.len() < MOST_PIECES => last,
                _ => all.push_mut(Self::default()),
            }
            .add(map, cells, window);
        }
        all
    }

    fn add(&mut self, map: &TileMap, cells: Rect, window: Rect) {
        let (number, first_piece, stride) =
            (self.windows.len() as u32, self.pieces.len() as u32, window.width() as u32);
        let place = |cell: Point| {
            let Point { x, y } = cell - window.min;
            self.cells as u32 + y as u32 * stride + x as u32
        };
        for piece in map.paving.pieces(window) {
            let (slot, start) = (map.slot(piece.tile), place(piece.to.min));
            let is_own = slot != VOID && !piece.is_beyond && cells.contains(piece.to.min);
            self.pieces.push(Piece { window: number, slot, is_own: is_own.into(), start, ..Piece::walking(&piece) });
            let parity = ((piece.to.min.x + piece.to.min.y + map.paving.parity) & 1) as u32;
            self.tasks.extend(is_own.then_some(Task { window: number, slot, start, stride, parity }));
        }
        let (start, height, end_piece) = (self.cells as u32, window.height() as u32, self.pieces.len() as u32);
        self.windows.push(Window { start, width: stride, height, first_piece, end_piece });
        self.cells += window.area();
    }
}

impl Piece {
    /// With its size, corner and steps.
    fn walking(piece: &paving::Piece) -> Self {
        let Turn { is_mirrored, is_upside_down, is_transposed } = piece.turn;
        let size = [piece.to.width(), piece.to.height()].map(|side| side as i32);
        let from = piece.from.min - tile::cells_of(piece.tile).min;
        let (mut corner, mut steps) = ([from.x as i32, from.y as i32], [[0; 2]; 2]);
        for (axis, is_reversed) in [is_mirrored, is_upside_down].into_iter().enumerate() {
            let in_tile = axis ^ usize::from(is_transposed);
            corner[in_tile] += if is_reversed { size[axis] - 1 } else { 0 };
            steps[axis][in_tile] = if is_reversed { -1 } else { 1 };
        }
        Self { size: size.map(|side| side as u32), corner, right: steps[0], down: steps[1], ..Self::zeroed() }
    }
}
