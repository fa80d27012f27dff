//! Asks before large allocations, because a failed one ends the process.

use sysinfo::System;

use crate::{Error, Result};

/// Requests below this are not worth the system calls.
const SMALL: u64 = 32 << 20;

/// Left for everything else. The allocator and the tables beside the tiles add a share as well.
const HEADROOM: u64 = 128 << 20;

/// Fails unless `needed` more bytes can be had.
pub(crate) fn check(needed: u64) -> Result<()> {
    if needed < SMALL {
        return Ok(());
    }
    let needed = needed.saturating_add(needed / 16 + HEADROOM);
    let mut free = free_bytes();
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

fn free_bytes() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    system.available_memory().min(container.unwrap_or(u64::MAX))
}

/// Reserving touches no page, and it sees address-space limits that the system's totals miss.
fn can_reserve(bytes: u64) -> bool {
    let mut probe = Vec::<u8>::new();
    let reserved = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(&probe);
    reserved
}
