//! The host memory that loading a large file takes.

use crate::stub;
use crate::traces::MIB;
use rocmkit::Result;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const FILE: usize = 4 << 30;
const MOST: usize = 128 * MIB;

struct Counting;

/// All the bytes that the heap has ever been asked for, which is no less than their peak.
static ASKED: AtomicUsize = AtomicUsize::new(0);

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ASKED.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub fn measure() -> Result<()> {
    // It is all one hole, so it takes no room on the disk.
    let file = tempfile::NamedTempFile::new().expect("a temporary file can be made");
    (file.as_file().set_len(FILE as u64)).expect("the file can be made long");
    let stream = stub::device().stream()?;
    let (mut weights, mut read) = (stream.alloc::<u8>(FILE)?, 0);
    stub::memory_counts();
    let before = ASKED.load(Relaxed);
    stream.upload_file(file.path(), 0, &mut weights, |so_far| {
        read = so_far;
        Ok(())
    })?;
    let heap = ASKED.load(Relaxed) - before;
    let pinned = stub::memory_counts().peak_pinned_bytes as usize;
    println!(
        "\nloading a file of {} MiB: {} MiB pinned and {heap} bytes of heap in all, of at most {} MiB",
        read / MIB,
        pinned / MIB,
        MOST / MIB
    );
    assert!(read == FILE && heap + pinned <= MOST);
    Ok(())
}
