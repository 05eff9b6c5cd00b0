//! Blocks that a pool marks inside one allocation hide no fault, and cause no false report.

use crate::rig::{POISON, Rig, assert_fault};
use rocmkit::sys::{self, Library};
use rocmkit::{Result, Stream};
use std::ffi::c_void;

const SEGMENT: usize = 64 << 10;

/// One `hipMalloc`, of which nothing is handed out at first.
struct Segment(*mut c_void);

impl Segment {
    fn new() -> Self {
        let segment = Self(made!(hipMalloc(SEGMENT)));
        segment.mark(0, SEGMENT, 0);
        segment
    }

    fn at(&self, offset: usize) -> *mut c_void {
        self.0.wrapping_byte_add(offset)
    }

    fn mark(&self, offset: usize, size: usize, live: usize) -> *mut c_void {
        type Mark = extern "C" fn(*mut c_void, usize, usize);
        let address = sys::symbol(Library::Hip, "rocmkitMarkRange").unwrap();
        // SAFETY: that is its signature, and it checks its arguments.
        let mark = unsafe { std::mem::transmute::<*mut c_void, Mark>(address.as_ptr()) };
        mark(self.at(offset), size, live);
        self.at(offset)
    }
}

fn fill(stream: &Stream, at: *mut c_void, bytes: usize) {
    hip!(hipMemsetAsync(at, 1, bytes, stream.as_raw()));
}

device_tests! {
    fn an_overrun_names_its_block_and_says_how_far_it_went() -> Result<()> {
        let (rig, segment) = (Rig::new(), Segment::new());
        let [first, second] = [512, 1024].map(|offset| segment.mark(offset, 256, 44));
        rig.store(&rig.stream, first, 11, 1, 7)?;
        assert_eq!(rig.load(&rig.stream, first, 11)?, [7; 11]);

        let name = format!("44-byte buffer at {first:p}");
        rig.store(&rig.stream, first, 7, 2, 7)?;
        assert_fault(rig.stream.synchronize(), &["lane 6", "offset 48", "4 bytes past its end", &name]);
        let read = rig.load(&rig.device.stream()?, second.wrapping_byte_sub(8), 1);
        assert_fault(read, &["8 bytes before", &format!("buffer at {second:p}")]);

        let stream = rig.device.stream()?;
        fill(&stream, first, 45);
        assert_fault(stream.synchronize(), &["a fill writes", "offset 44", &name]);
        let (stream, target) = (rig.device.stream()?, segment.mark(4096, 256, 256));
        hip!(hipMemcpyDtoDAsync(target, first, 48, stream.as_raw()));
        assert_fault(stream.synchronize(), &["a copy reads", "offset 44", &name]);
        Ok(())
    }

    fn rows_that_jump_into_the_next_block_are_caught() -> Result<()> {
        let (rig, segment) = (Rig::new(), Segment::new());
        let [first, _] = [0, 512].map(|offset| segment.mark(offset, 256, 256));
        hip!(hipMemset2DAsync(first, 128, 1, 16, 2, rig.stream.as_raw()));
        rig.stream.synchronize()?;
        hip!(hipMemset2DAsync(first, 512, 1, 16, 2, rig.stream.as_raw()));
        assert_fault(rig.stream.synchronize(), &[&format!("256 bytes past the end of the 256-byte buffer at {first:p}")]);
        Ok(())
    }

    fn lanes_that_stride_into_the_next_block_are_caught() -> Result<()> {
        let (rig, segment) = (Rig::new(), Segment::new());
        let [first, second] = [0, 1024].map(|offset| segment.mark(offset, 768, 768));
        // A table of pointers could give these addresses: 0, 512, 1024 and 1536.
        rig.store(&rig.stream, first, 4, 128, 1)?;
        rig.stream.synchronize()?;
        rig.store(&rig.stream, first, 3, 150, 1)?;
        let home = format!("has left the 768-byte buffer at {first:p}");
        assert_fault(rig.stream.synchronize(), &["lane 2", &home, &format!("offset 176 of the 768-byte buffer at {second:p}")]);
        Ok(())
    }

    fn lanes_with_one_base_pointer_cannot_reach_two_blocks() -> Result<()> {
        let (rig, segment) = (Rig::new(), Segment::new());
        let [first, _] = [0, 64].map(|offset| segment.mark(offset, 256, 256));
        let reverse = rig.module.kernel::<(rocmkit::Out<u32>, u32)>("reverse")?;
        // SAFETY: the simulator stops a kernel before it touches what it may not.
        unsafe {
            let mut x = rocmkit::Buffer::from_raw_borrowed(&rig.device, first.cast(), 64, ());
            reverse.launch(&rig.stream, rocmkit::Launch::new(1, 64), (&mut x, 0))?;
            assert_fault(rig.stream.synchronize(), &["lane 16", "has left"]);
        }
        Ok(())
    }

    fn a_use_after_free_is_caught_between_live_neighbours() -> Result<()> {
        let (rig, segment) = (Rig::new(), Segment::new());
        let blocks = [0, 1024, 2048].map(|offset| segment.mark(offset, 512, 400));
        segment.mark(1024, 512, 0);
        rig.store(&rig.stream, blocks[0], 64, 1, 1)?;
        rig.store(&rig.stream, blocks[2], 64, 1, 1)?;
        rig.stream.synchronize()?;
        rig.store(&rig.stream, segment.at(1032), 1, 1, 1)?;
        let place = format!("offset 8 of the 400-byte buffer at {:p}", blocks[1]);
        assert_fault(rig.stream.synchronize(), &["use after free", &place]);
        assert_fault(rig.load(&rig.device.stream()?, Segment::new().0, 1), &["not handed out"]);
        Ok(())
    }

    fn queued_work_keeps_the_view_that_it_was_enqueued_under() -> Result<()> {
        let (rig, segment) = (Rig::new(), Segment::new());
        let block = segment.mark(0, 1024, 1024);
        rig.store(&rig.stream, block, 256, 1, 1)?;
        fill(&rig.stream, block, 1024);
        // This cuts one of the words in two.
        segment.mark(502, 10, 0);
        segment.mark(0, 1024, 0);
        rig.stream.synchronize()?;

        rig.store(&rig.stream, block, 1, 1, 1)?;
        segment.mark(0, 1024, 1024);
        assert_fault(rig.stream.synchronize(), &["use after free"]);
        Ok(())
    }

    fn only_bytes_that_were_given_back_are_poisoned_again() -> Result<()> {
        let (rig, segment) = (Rig::new(), Segment::new());
        let block = segment.mark(256, 32, 32);
        assert_eq!(rig.load(&rig.stream, block, 8)?, [POISON; 8]);
        rig.store(&rig.stream, block, 8, 1, 5)?;
        segment.mark(264, 8, 0);
        segment.mark(256, 64, 36);
        assert_eq!(rig.load(&rig.stream, block, 9)?, [5, 5, POISON, POISON, 5, 5, 5, 5, POISON]);

        // The first use of what is left of a block does not poison the part that has a new owner.
        let shrunk = segment.mark(1024, 1024, 1024);
        segment.mark(1280, 768, 0);
        let taken = segment.mark(1536, 256, 8);
        rig.store(&rig.stream, taken, 2, 1, 6)?;
        assert_eq!(rig.load(&rig.stream, shrunk, 2)?, [POISON; 2]);
        assert_eq!(rig.load(&rig.stream, taken, 2)?, [6; 2]);
        Ok(())
    }

    fn a_reuse_that_nothing_orders_is_a_race_and_a_neighbour_is_not() -> Result<()> {
        for ordered in [true, false] {
            let (rig, segment) = (Rig::new(), Segment::new());
            let other = rig.device.stream()?;
            let [first, second] = [0, 512].map(|offset| segment.mark(offset, 256, 256));
            fill(&other, first, 256);
            fill(&rig.stream, second, 256);
            segment.mark(0, 768, 0);
            let merged = segment.mark(256, 1024, 1000);
            if ordered {
                other.wait_for(&rig.stream.record()?)?;
            }
            fill(&other, merged, 1000);
            match ordered {
                true => rig.device.synchronize()?,
                false => assert_fault(rig.device.synchronize(), &["a race", "-byte buffer at"]),
            }
        }
        Ok(())
    }

    fn busy_neighbours_do_not_crowd_out_a_race() -> Result<()> {
        let (rig, segment) = (Rig::new(), Segment::new());
        let other = rig.device.stream()?;
        let blocks = Vec::from_iter((0..200).map(|index| segment.mark(index * 256, 256, 16)));
        for (index, &block) in blocks.iter().enumerate() {
            fill(&rig.stream, block, 16);
            let event = made!(hipEventCreate());
            hip!(hipEventRecord(event, rig.stream.as_raw()));
            if index == 19 {
                hip!(hipStreamWaitEvent(other.as_raw(), event, 0));
            }
            hip!(hipEventDestroy(event));
        }
        // Run the fills without telling the host that they are done.
        (0..2000).for_each(|_| fill(&rig.stream, blocks[199], 16));
        fill(&other, blocks[19], 16);
        other.synchronize()?;
        fill(&other, blocks[20], 16);
        assert_fault(other.synchronize(), &["a race", &format!("bytes 0..16 of the 16-byte buffer at {:p}", blocks[20])]);
        Ok(())
    }

    fn a_hundred_thousand_blocks_change_between_launches_with_no_report() -> Result<()> {
        let rig = Rig::new();
        let segments = Vec::from_iter((0..400).map(|_| Segment::new()));
        let place = |index: usize| (&segments[index % 400], index / 400 * 256);
        for (segment, offset) in (0..100_000).map(place) {
            fill(&rig.stream, segment.mark(offset, 256, 8), 8);
        }
        for step in 0..20_000 {
            let (segment, offset) = place(step * 7919 % 5000);
            segment.mark(offset, 256, 0);
            rig.store(&rig.stream, segment.mark(offset, 256, 4 + step % 8 * 4), 1, 1, step as u32)?;
        }
        let (segment, offset) = place(19_999 * 7919 % 5000);
        assert_eq!(rig.load(&rig.stream, segment.at(offset), 2)?, [19_999, POISON]);
        assert_eq!(rig.usage().reports, 0);
        Ok(())
    }

    fn a_mark_that_does_not_fit_is_refused_and_changes_nothing() -> Result<()> {
        let Some(output) = crate::rig::rerun(&[]) else {
            let (rig, segment) = (Rig::new(), Segment::new());
            let block = segment.mark(0, 256, 8);
            segment.mark(0, SEGMENT + 1, 0);
            segment.mark(0, 4, 5);
            return rig.load(&rig.stream, block, 2).map(drop);
        };
        let text = String::from_utf8_lossy(&output.stderr);
        assert!(text.contains("no allocation holds the 65537 bytes"), "{text}");
        assert!(text.contains("5 live bytes do not fit a range of 4"), "{text}");
        Ok(())
    }
}
