//! Carries jobs to the GPU and their results back, and makes sure that each was really done.
//!
//! A driver may drop work without a word: wgpu's Metal backend reports a failed command buffer as
//! completed. So every job keeps a *tally* on the device, and has three parts:
//!
//! 1. Copies, the last of which sets the tally to a number that no earlier job had.
//! 2. Dispatches, in which each workgroup adds a known amount, or a checksum of what it handles.
//! 3. A copy of the results and then of the tally, which must be the sum of all those.
//!
//! A job allocates nothing, so it cannot run out of memory halfway. That is also why it does not
//! use `Queue::write_buffer`, which allocates, and loses the device if it is refused.

use std::collections::VecDeque;
use std::ops::Range;

use wgpu::{Buffer, BufferUsages};

use super::Gpu;
use super::device::Mapping;
use crate::Result;
use crate::faults::Fault;

const SUBMISSIONS_IN_FLIGHT: usize = 3;
const TALLY_BYTES: u64 = 4;

/// The sum of some 32-bit words, as the shaders add them up.
pub fn checksum(bytes: &[u8]) -> u32 {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).fold(0, u32::wrapping_add)
}

pub struct Courier {
    gpu: Gpu,
    /// Mapped between jobs.
    outbound: Buffer,
    inbound: Buffer,
    /// Its first word is the tally.
    ledger: Buffer,
    jobs: u32,
}

impl Courier {
    /// For jobs that each send and fetch up to `capacity` bytes.
    pub fn new(gpu: &Gpu, ledger: &Buffer, capacity: usize) -> Result<Self> {
        let size = capacity + TALLY_BYTES as usize;
        Ok(Self {
            outbound: gpu.buffer("outbound", size, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC)?,
            inbound: gpu.buffer("inbound", size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?,
            gpu: gpu.clone(),
            ledger: ledger.clone(),
            jobs: 0,
        })
    }

    pub fn capacity(&self) -> usize {
        (self.outbound.size() - TALLY_BYTES) as usize
    }

    pub fn begin(&mut self) -> Result<Job<'_>> {
        self.gpu.check()?;
        self.jobs = self.jobs.wrapping_add(1);
        Ok(Job { encoder: self.gpu.encoder("job"), courier: self, sent: 0, tally: None, in_flight: VecDeque::new() })
    }

    /// A new buffer with the `entries`. A shader's array cannot be empty, so there is room for one at least.
    pub async fn table<T: bytemuck::Pod>(&mut self, entries: &[T]) -> Result<Buffer> {
        let buffer = self.gpu.storage("table", size_of_val(entries).max(size_of::<T>()))?;
        if !entries.is_empty() {
            self.begin_by_sending(entries, &buffer).await?.finish().await?;
        }
        Ok(buffer)
    }

    /// Begins a job with a copy of `contents` to the start of `target`. What does not fit goes ahead in other jobs.
    pub async fn begin_by_sending<T: bytemuck::Pod>(&mut self, contents: &[T], target: &Buffer) -> Result<Job<'_>> {
        let (bytes, mut offset) = (bytemuck::cast_slice::<T, u8>(contents), 0);
        while bytes.len() - offset > self.capacity() {
            let part = &bytes[offset..][..self.capacity()];
            let mut job = self.begin()?;
            job.send([part], target, offset as u64)?;
            job.finish().await?;
            offset += part.len();
        }
        let mut job = self.begin()?;
        job.send([&bytes[offset..]], target, offset as u64)?;
        Ok(job)
    }
}

/// It must be finished, unless the GPU has failed.
pub struct Job<'a> {
    courier: &'a Courier,
    /// Copies may be recorded here until the first dispatch.
    pub encoder: wgpu::CommandEncoder,
    /// The bytes of the outbound buffer that are in use.
    sent: u64,
    /// What the tally should be by now. `None` until it has been set.
    tally: Option<u32>,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
}

impl Job<'_> {
    /// Records a copy of `parts`, one after another, to `offset` in `target`.
    pub fn send<'b>(&mut self, parts: impl IntoIterator<Item = &'b [u8]>, target: &Buffer, offset: u64) -> Result<()> {
        let start = self.stage(parts)?;
        self.copy((&self.courier.outbound, start), (target, offset), self.sent - start);
        Ok(())
    }

    fn copy(&mut self, (source, from): (&Buffer, u64), (target, to): (&Buffer, u64), size: u64) {
        // For an empty copy wgpu notes the buffers' new states but drops the barrier, so the next copy lacks it.
        if size > 0 {
            self.encoder.copy_buffer_to_buffer(source, from, target, to, size);
        }
    }

    /// Records a copy of `texel` to the first corner of each texture. This must be a job's first copy.
    pub fn send_texel(&mut self, texel: [u32; 4], textures: &[wgpu::Texture]) -> Result<()> {
        let layout =
            wgpu::TexelCopyBufferLayout { offset: self.stage([bytemuck::bytes_of(&texel)])?, ..Default::default() };
        for texture in textures {
            let source = wgpu::TexelCopyBufferInfo { buffer: &self.courier.outbound, layout };
            self.encoder.copy_buffer_to_texture(source, texture.as_image_copy(), wgpu::Extent3d::default());
        }
        Ok(())
    }

    /// Appends to the outbound buffer, and returns where.
    fn stage<'b>(&mut self, parts: impl IntoIterator<Item = &'b [u8]>) -> Result<u64> {
        let Courier { gpu, outbound, .. } = self.courier;
        let parts = Vec::from_iter(parts);
        // A browser copies all that is asked for, there and back.
        let (start, length) = (self.sent, parts.iter().map(|part| part.len() as u64).sum::<u64>());
        let first = start - start % wgpu::MAP_ALIGNMENT;
        if length == 0 {
            return Ok(start);
        }
        let mut view =
            outbound.get_mapped_range_mut(first..start + length).map_err(|_| gpu.fail("it could not be written to"))?;
        for part in parts {
            let offset = (self.sent - first) as usize;
            view.slice(offset..offset + part.len()).copy_from_slice(part);
            self.sent += part.len() as u64;
        }
        Ok(start)
    }

    /// Ends the job's first part, unless that has been done, and returns what the tally should be.
    fn set_tally(&mut self) -> Result<u32> {
        if let Some(tally) = self.tally {
            return Ok(tally);
        }
        // Spread out, so that one job's tally does not end where another's starts.
        let start = self.courier.jobs.wrapping_mul(0x9e37_79b9);
        self.send([bytemuck::bytes_of(&start)], &self.courier.ledger, 0)?;
        self.courier.outbound.unmap();
        self.skip_if_faulty();
        Ok(*self.tally.insert(start))
    }

    /// Has `record` make dispatches, and return what they will add to the tally.
    pub fn dispatch(&mut self, record: impl FnOnce(&mut wgpu::ComputePass) -> u32) -> Result<()> {
        let tally = self.set_tally()?;
        self.tally = Some(tally.wrapping_add(record(&mut self.encoder.begin_compute_pass(&Default::default()))));
        self.skip_if_faulty();
        Ok(())
    }

    /// Lets the GPU start on the dispatches so far.
    pub fn submit(&mut self) -> Result<()> {
        let gpu = &self.courier.gpu;
        self.in_flight.push_back(gpu.submit(std::mem::replace(&mut self.encoder, gpu.encoder("job"))));
        let is_crowded = self.in_flight.len() > SUBMISSIONS_IN_FLIGHT;
        self.in_flight.pop_front_if(|_| is_crowded).map_or(Ok(()), |oldest| gpu.wait_for(oldest))
    }

    /// Waits for the job, and fails unless all of it was done.
    pub async fn finish(self) -> Result<()> {
        let ledger = &self.courier.ledger;
        self.fetch(ledger, 0..0, |_| ()).await
    }

    /// The same, and then lends `take` a `range` of the bytes in `source`.
    pub async fn fetch<T>(self, source: &Buffer, range: Range<usize>, take: impl FnOnce(&[u8]) -> T) -> Result<T> {
        self.fetch_signed(source, range, |_| 0, take).await
    }

    /// The same, for results whose `signature` the dispatches have added to the tally.
    pub async fn fetch_signed<T>(
        mut self,
        source: &Buffer,
        range: Range<usize>,
        signature: impl FnOnce(&[u8]) -> u32,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let expected = self.set_tally()?;
        let Courier { gpu, outbound, inbound, ledger, .. } = self.courier;
        let size = range.len() as u64;
        self.copy((source, range.start as u64), (inbound, 0), size);
        self.copy((ledger, 0), (inbound, size), TALLY_BYTES);
        self.skip_if_faulty();
        let writable = Mapping::after(&self.encoder, outbound, wgpu::MapMode::Write, outbound.size());
        let taken = gpu
            .submit_and_map(self.encoder, inbound, size + TALLY_BYTES)
            .finish(|bytes| {
                let (results, tally) = bytes.split_at(range.len());
                (tally == expected.wrapping_add(signature(results)).to_le_bytes()).then(|| take(results))
            })
            .await?;
        let is_writable = writable.succeeded().await;
        taken.filter(|_| is_writable).ok_or_else(|| gpu.fail("it left work undone, and reported no error"))
    }

    fn skip_if_faulty(&mut self) {
        if self.courier.gpu.faults.strikes(Fault::Skip) {
            self.encoder = self.courier.gpu.encoder("job");
        }
    }
}
