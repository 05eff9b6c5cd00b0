use crate::support::{assert_error, assert_refused, device, stream};
use crate::{Add, module};
use rocmkit::hip::{Advice, Attribute, Location, MemoryKind, Pitch, UnifiedBuffer, pointer_info};
use rocmkit::sys::hip;
use rocmkit::{Buffer, ErrorKind, Launch, Result};
use std::sync::Arc;

/// The indices of a region's elements, in order.
fn indices(
    start: usize,
    (row, rows): (usize, usize),
    (width, height, depth): (usize, usize, usize),
) -> Vec<usize> {
    let rows = (0..depth).flat_map(|z| (0..height).map(move |y| z * rows + y));
    rows.flat_map(|y| (0..width).map(move |x| start + y * row + x))
        .collect()
}

/// Managed memory, or `None` on a platform that has none and refuses it.
fn managed<T: bytemuck::Pod>(len: usize) -> Result<Option<UnifiedBuffer<T>>> {
    if device().attribute(Attribute::ManagedMemory)? == 0 {
        assert_error(
            device().managed::<T>(len),
            ErrorKind::Unsupported,
            "no managed memory",
        );
        return Ok(None);
    }
    device().managed(len).map(Some)
}

device_tests! {
    fn regions_touch_only_their_own_elements() -> Result<()> {
        let stream = stream();
        let source: Vec<u16> = (1..=200).collect();
        for extent in [(3, 2, 1), (3, 2, 3), (5, 2, 2), (5, 4, 2), (1, 1, 1), (3, 0, 2)] {
            let (from, to) = (indices(7, (6, 5), extent), indices(2, (5, 4), extent));
            let (wide, narrow) = (Pitch::planes(6, 5), Pitch::planes(5, 4));
            // The tightest destination that holds the region.
            let blank = vec![999; to.last().map_or(2, |last| last + 1)];
            let (mut copied, mut zeroed) = (blank.clone(), blank.clone());
            for (&from, &to) in from.iter().zip(&to) {
                (copied[to], zeroed[to]) = (source[from], 0);
            }

            let on_device = stream.upload(&source)?;
            let mut x = stream.upload(&blank)?;
            stream.upload_region(&source[7..], wide, x.slice_mut(2..)?, narrow, extent)?;
            assert_eq!(stream.download(&x)?, copied, "{extent:?}");
            stream.zero_region(x.slice_mut(2..)?, narrow, extent)?;
            assert_eq!(stream.download(&x)?, zeroed, "{extent:?}");
            stream.copy_region(on_device.slice(7..)?, wide, x.slice_mut(2..)?, narrow, extent)?;
            assert_eq!(stream.download(&x)?, copied, "{extent:?}");
            let mut host = blank.clone();
            stream.download_region(on_device.slice(7..)?, wide, &mut host[2..], narrow, extent)?;
            assert_eq!(host, copied, "{extent:?}");
            if !to.is_empty() {
                let short = x.slice_mut(2..blank.len() - 1)?;
                assert_refused(stream.zero_region(short, narrow, extent), "does not fit");
            }
        }
        let mut x = stream.zeros::<u32>(8)?;
        assert_refused(stream.zero_region(&mut x, Pitch::rows(2), (3, 1)), "3 wide");
        assert_refused(stream.zero_region(&mut x, Pitch::planes(2, 1), (1, 2, 2)), "2 rows");
        assert_refused(stream.zero_region(&mut x, Pitch::rows(1 << 63), (1, 3)), "does not fit");
        Ok(())
    }

    fn pitched_memory_holds_its_region() -> Result<()> {
        let stream = stream();
        for extent in [(5, 3, 1), (5, 3, 2)] {
            let values: Vec<u32> = (0..15 * extent.2 as u32).collect();
            let (mut x, pitch) = stream.device().alloc_pitched::<u32>(extent)?;
            assert_eq!(x.len(), pitch.row_len() * 3 * extent.2);
            stream.upload_region(&values, Pitch::rows(5), &mut x, pitch, extent)?;
            assert_eq!(stream.download(x.slice(pitch.row_len()..)?.slice(..5)?)?, [5, 6, 7, 8, 9]);
        }
        assert_refused(stream.device().alloc_pitched::<u8>((1, 1 << 60)), "address space");
        Ok(())
    }

    fn host_and_device_share_unified_memory() -> Result<()> {
        let stream = stream();
        let add = Add::new(stream.device());
        for mut x in [device().mapped::<u32>(3)?, device().mapped_coherent(3)?].into_iter().chain(managed(3)?) {
            assert_eq!(*x.host()?, [0; 3]);
            x.host_mut()?.copy_from_slice(&[1, 2, 3]);
            add.run(&stream, &mut x, 10)?;
            assert_eq!(*x.host()?, [11, 12, 13]);
            let copy = stream.duplicate(&x)?;
            x.host_mut()?.fill(0);
            assert_eq!(stream.download(&copy)?, [11, 12, 13]);
        }
        for empty in managed::<u32>(0)?.into_iter().chain([device().mapped(0)?]) {
            assert!(empty.host()?.is_empty());
        }
        Ok(())
    }

    fn a_graph_cannot_write_what_the_host_has_borrowed() -> Result<()> {
        let stream = stream();
        let (mut x, mut y) = (stream.device().mapped::<u8>(1)?, stream.zeros(1)?);
        let writes = stream.capture(|stream| stream.fill(&mut x, 1))?;
        let reads = stream.capture(|stream| stream.copy(&x, &mut y))?;
        writes.launch(&stream)?;
        let borrowed = x.host()?;
        assert_refused(writes.launch(&stream), "borrowed by the host");
        reads.launch(&stream)?;
        assert_eq!(*borrowed, [1]);
        drop(borrowed);
        let borrowed = x.host_mut()?;
        assert_refused(reads.launch(&stream), "borrowed by the host");
        drop(borrowed);
        writes.launch(&stream)
    }

    fn managed_memory_takes_advice() -> Result<()> {
        let stream = stream();
        assert_refused(stream.device().mapped::<u8>(1)?.placement(), "not managed");
        let Some(x) = managed::<u8>(1 << 16)? else { return Ok(()) };
        x.advise(Advice::ReadMostly(true))?;
        x.advise(Advice::PreferredLocation(Some(Location::Host)))?;
        stream.prefetch(&x, Location::Device(0))?;
        stream.synchronize()?;
        let placement = x.placement()?;
        assert!(placement.read_mostly);
        assert_eq!(placement.preferred_location, Some(Location::Host));
        assert_eq!(placement.last_prefetch, Some(Location::Device(0)));
        Ok(())
    }

    fn a_buffer_grows_in_place_under_a_graph() -> Result<()> {
        let stream = stream();
        let add = Add::new(stream.device());
        let mut x = stream.device().growable::<u32>(300_000)?;
        x.grow(4)?;
        stream.fill(&mut x, 1)?;
        let (address, graph) = (x.as_raw(), stream.capture(|stream| add.run(stream, &mut x, 1))?);
        x.grow(300_000)?;
        stream.fill(x.as_slice_mut().into_slice_mut(4..)?, 7)?;
        graph.launch(&stream)?;
        assert_eq!(x.as_raw(), address);
        let values = stream.download(&stream.duplicate(&x)?)?;
        assert!(values[..4] == [2; 4] && values[4..].iter().all(|&value| value == 7));
        assert_refused(x.grow(x.max_len() + 1), "cannot grow");
        assert_refused(x.grow(1), "cannot grow");
        drop(x);
        graph.launch(&stream)?;
        stream.synchronize()
    }

    fn a_vec_is_pinned_where_it_lies() -> Result<()> {
        let stream = stream();
        let values: Vec<u32> = (0..5000).collect();
        let (address, mut x) = (values.as_ptr(), stream.alloc(5000)?);
        let pinned = stream.upload_async(stream.device().pin(values)?, &mut x)?.wait()?;
        assert_eq!((pinned.as_ptr(), &stream.download(&x)?[..]), (address, &pinned[..]));
        assert!(stream.device().pin(Vec::<u8>::new())?.is_empty());
        Ok(())
    }

    fn a_global_is_ordered_with_its_modules_kernels() -> Result<()> {
        let (first, second) = (stream(), stream());
        let module = module(first.device());
        let bump = module.kernel::<()>("bump")?;
        // SAFETY: three threads each touch an element of the module's own array.
        let bump = || unsafe { bump.launch(&first, Launch::new(1, 3), ()) };
        bump()?;
        let mut counters = module.global::<u32>("counters")?;
        assert_refused(module.global::<u32>("counters"), "already has a buffer");
        assert_error(module.global::<u32>("absent"), ErrorKind::NotFound, "no global `absent`");
        second.fill(counters.slice_mut(..1)?, 0)?;
        bump()?;
        assert_eq!(second.download(&counters)?, [1, 22, 32]);
        drop(counters);
        assert_refused(module.global::<[u8; 8]>("counters"), "12 bytes");
        Ok(())
    }

    fn foreign_memory_can_be_examined_and_imported() -> Result<()> {
        let stream = stream();
        let mut raw = std::ptr::null_mut();
        // SAFETY: `raw` is a valid place for the result.
        assert_eq!(unsafe { hip::hipMalloc(&mut raw, 16)? }, hip::hipSuccess);
        let info = pointer_info(raw.wrapping_byte_add(4))?.unwrap();
        assert_eq!((info.kind, info.device, info.range), (MemoryKind::Device, 0, raw.addr()..raw.addr() + 16));
        assert_eq!(pointer_info(stream.device().pinned::<u8>(4)?.as_raw())?.unwrap().kind, MemoryKind::Pinned);
        assert_eq!(pointer_info(&0u8)?, None);

        let owner = Arc::new(());
        // SAFETY: the memory has room for 4 elements, and is freed only at the end.
        let mut borrowed = unsafe { Buffer::<u32>::from_raw_borrowed(stream.device(), raw.cast(), 4, owner.clone()) };
        let graph = stream.capture(|stream| stream.fill(&mut borrowed, 6))?;
        drop(borrowed);
        graph.launch(&stream)?;
        assert_eq!(Arc::strong_count(&owner), 2);
        drop(graph);
        assert_eq!(Arc::strong_count(&owner), 1);
        // SAFETY: as above, and nothing else frees it.
        let owned = unsafe { Buffer::<u32>::from_raw(stream.device(), raw.cast(), 4) };
        assert_eq!(crate::support::stream().download(&owned)?, [6; 4]);
        Ok(())
    }
}
