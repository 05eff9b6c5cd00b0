//! The idle runtime's memory. Device addresses have nothing behind them; pinned memory is real.

use std::alloc::{Layout, alloc, dealloc};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::Mutex;

#[path = "counts.rs"]
mod counts;
use counts::Counts;

const INVALID_VALUE: c_int = 1;
const PAGE: usize = 4096;

/// The size of each allocation by its address, and where the next one on the device may start.
static DEVICE: Mutex<(BTreeMap<usize, usize>, usize)> = Mutex::new((BTreeMap::new(), 1 << 47));
static PINNED: Mutex<BTreeMap<usize, Layout>> = Mutex::new(BTreeMap::new());

thread_local!(static COUNTS: Cell<Counts> = Cell::default());

fn count(change: impl FnOnce(&mut Counts)) -> c_int {
    let mut counts = COUNTS.get();
    change(&mut counts);
    counts.peak_bytes = counts.peak_bytes.max(counts.bytes);
    counts.peak_pinned_bytes = counts.peak_pinned_bytes.max(counts.pinned_bytes);
    COUNTS.set(counts);
    0
}

#[unsafe(no_mangle)]
extern "C" fn idleMemoryCounts() -> Counts {
    let counts = COUNTS.get();
    count(|counts| (counts.peak_bytes, counts.peak_pinned_bytes) = (0, 0));
    counts
}

pub fn wait() -> c_int {
    count(|counts| counts.waits += 1)
}

/// Most allocations start where the last one ends, as AMD's can, and must still never be merged.
pub fn malloc(size: usize) -> usize {
    let (live, next) = &mut *DEVICE.lock().unwrap();
    let gap = if live.len() % 3 == 2 { 2 << 20 } else { 0 };
    let address = *next + gap;
    *next = (address + size.max(1)).next_multiple_of(PAGE);
    live.insert(address, size);
    count(|counts| {
        counts.mallocs += 1;
        counts.bytes += size as i64;
    });
    address
}

pub fn free(address: usize) -> c_int {
    let Some(size) = DEVICE.lock().unwrap().0.remove(&address) else {
        return INVALID_VALUE;
    };
    count(|counts| {
        counts.frees += 1;
        counts.bytes -= size as i64;
    })
}

pub fn host_malloc(size: usize) -> usize {
    let layout = Layout::from_size_align(size.max(1), PAGE).unwrap();
    // SAFETY: the size is not zero.
    let address = unsafe { alloc(layout) } as usize;
    assert_ne!(address, 0, "the host has no room for {size} bytes");
    PINNED.lock().unwrap().insert(address, layout);
    count(|counts| counts.pinned_bytes += layout.size() as i64);
    address
}

pub fn host_free(address: usize) -> c_int {
    let Some(layout) = PINNED.lock().unwrap().remove(&address) else {
        return INVALID_VALUE;
    };
    // SAFETY: `host_malloc` got the address with this layout, and it has not been freed since.
    unsafe { dealloc(address as *mut u8, layout) };
    count(|counts| counts.pinned_bytes -= layout.size() as i64)
}
