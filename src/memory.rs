//! Asks before large allocations, because a failed one ends the process.

use crate::{Error, Result};

/// Requests below this are not worth the system calls.
const SMALL: u64 = 32 << 20;

/// Left for everything else. The allocator and the tables beside the tiles add a share as well.
const HEADROOM: u64 = 128 << 20;

#[cfg(feature = "faults")]
thread_local! {
    /// Whether each of this thread's coming requests is to be refused, however small.
    #[doc(hidden)]
    pub static REFUSALS: std::cell::RefCell<std::vec::IntoIter<bool>> = std::cell::RefCell::default();
}

/// Fails unless `needed` more bytes can be had.
pub fn check(needed: u64) -> Result<()> {
    check_growth(0, needed)
}

/// Fails unless something can grow from `held` bytes to `total`. It may do so in many small steps.
pub(crate) fn check_growth(held: u64, total: u64) -> Result<()> {
    #[cfg(feature = "faults")]
    if REFUSALS.with_borrow_mut(|refusals| refusals.next() == Some(true)) {
        return Err(Error::Memory { needed: total, free: 0 });
    }
    if total < SMALL {
        return Ok(());
    }
    let needed = total.saturating_sub(held);
    let needed = needed.saturating_add(needed / 16 + HEADROOM);
    let mut free = free_bytes();
    if needed > free {
        return_freed_memory();
        free = free_bytes();
    }
    if needed <= free {
        if can_reserve(needed) {
            return Ok(());
        }
        free = needed;
        while free > SMALL && !can_reserve(free) {
            free -= free / 8;
        }
    }
    Err(Error::Memory { needed, free })
}

/// A browser tells nothing. This is half of what WebAssembly can address, and reserving finds what is left of that.
#[cfg(target_family = "wasm")]
pub(crate) fn free_bytes() -> u64 {
    2 << 30
}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn free_bytes() -> u64 {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    use crate::faults::{Fault, Faults};
    // Where the system tells nothing, only reserving can.
    let (Ok(mut system), Ok(id)) = (System::new(), sysinfo::get_current_pid()) else { return u64::MAX };
    system.refresh_memory();
    let details = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, details);
    let process = system.process(id);
    // The process's own group and those above it, as set by a container, systemd or Slurm.
    // Its own figure for what is free leaves out cached files, which the kernel would drop.
    let in_group = process.and_then(|process| process.cgroup_limits()).map(|group| (group.total_memory, group.rss));
    let injected = Faults::from_environment().pending(Fault::Memory).map(|megabytes| megabytes * 1_000_000);
    // On macOS, what is "available" includes the pages that programs are using.
    let in_system = (system.total_memory(), system.used_memory());
    let limits = [in_group, injected.zip(process.map(|process| process.memory())), Some(in_system)];
    limits
        .into_iter()
        .flatten()
        .map(|(limit, used)| limit.saturating_sub(used))
        .fold(system.available_memory(), u64::min)
}

/// glibc keeps the tiles of a world that has gone, and the system counts them as used.
fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    // SAFETY: it takes no pointer, is thread-safe, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Reserving touches no page, and it sees address-space limits that the system's totals miss.
fn can_reserve(bytes: u64) -> bool {
    let mut probe = Vec::<u8>::new();
    let reserved = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(&probe);
    reserved
}

/// So many zeros, which take no memory until they are written. `None` if the system refuses.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(count: usize) -> Option<Box<[T]>> {
    let zeros: Box<[T]> = bytemuck::try_zeroed_slice_box(count).ok()?;
    #[cfg(target_os = "linux")]
    if size_of_val(&*zeros) >= 4 << 20 {
        // In a large table that is read at random, finding a small page takes as long as reading from it.
        const PAGE: usize = 1 << 16;
        let start = zeros.as_ptr().cast::<u8>();
        let skipped = start.align_offset(PAGE);
        let length = (size_of_val(&*zeros) - skipped) / PAGE * PAGE;
        #[expect(unsafe_code)]
        // SAFETY: the range lies within the allocation, and this advice changes nothing that is stored there.
        unsafe {
            libc::madvise(start.wrapping_add(skipped).cast_mut().cast(), length, libc::MADV_HUGEPAGE);
        }
    }
    Some(zeros)
}

/// Asks for what is at `address` to be brought into the cache. Any address will do.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code)]
    // SAFETY: this needs only SSE, which every x86-64 processor has, and it reads nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
