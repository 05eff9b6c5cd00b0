//! Buffers that own a part of other memory, and the doors round the borrow rules.

use crate::Add;
use crate::support::{assert_refused, stream};
use rocmkit::hip::Aliased;
use rocmkit::{Error, In, Launch, Out, Result};
use std::sync::Arc;
use std::sync::mpsc::channel;

device_tests! {
    fn owned_parts_outlive_each_other() -> Result<()> {
        let stream = stream();
        let refused = stream.upload(&[1u32, 2, 3, 4, 5])?.into_split(6).unwrap_err();
        assert!(refused.to_string().contains("0..6 does not lie within 5"));
        let (first, rest) = refused.into_buffer().into_split(1)?;
        let (mut second, third) = rest.into_split(2)?;
        drop(first);
        let _others = [(); 4].map(|()| stream.zeros::<u32>(5).unwrap());
        Add::new(stream.device()).run(&stream, &mut second, 10)?;
        assert_eq!((stream.download(&second)?, stream.download(&third)?), (vec![12, 13], vec![4, 5]));
        Ok(())
    }

    fn splitting_many_times_makes_no_deep_chain() -> Result<()> {
        let stream = stream();
        let rest = (0..99_999).try_fold(stream.filled(100_000, 7u8)?, |rest, _| rest.into_split(1).map(|parts| parts.1))?;
        let rest = (0..99_999).try_fold(rest, |rest, _| rest.into_pages(1).map(|mut pages| pages.remove(0)))?;
        assert_eq!(stream.download(&rest)?, [7]);
        Ok(())
    }

    fn a_page_does_not_wait_for_work_on_another() -> Result<()> {
        let (busy, free, (open, gate)) = (stream(), stream(), channel());
        let mut pages = busy.upload(&[1u32, 2, 3, 4, 5])?.into_pages(2)?;
        assert_eq!(Vec::from_iter(pages.iter().map(|page| page.len())), [2, 2, 1]);
        busy.fill(&mut pages[1], 7)?;
        busy.callback(move || gate.recv().unwrap())?;
        busy.fill(&mut pages[0], 9)?;
        assert_eq!((free.download(&pages[2])?, free.download(&pages[1])?), (vec![5], vec![7, 7]));
        open.send(()).unwrap();
        assert_eq!(free.download(&pages[0])?, [9, 9]);
        Ok(())
    }

    fn pages_stay_in_order_across_streams_and_graphs_however_old_their_last_use() -> Result<()> {
        let streams = [stream(), stream(), stream()];
        let add = Add::new(streams[0].device());
        let mut pages = streams[0].zeros::<u32>(300)?.into_pages(1)?;
        let graph = streams[0].capture(|stream| add.run(stream, &mut pages[7], 100))?;
        let mut sums = streams[0].zeros::<u32>(300)?.into_pages(1)?;
        for (round, stream) in streams.iter().cycle().take(4).enumerate() {
            pages.iter_mut().try_for_each(|page| add.run(stream, page, 1))?;
            let other = &streams[(round + 2) % 3];
            graph.launch(other)?;
            pages.iter().zip(&mut sums).try_for_each(|(page, sum)| other.copy(page, sum))?;
        }
        for (index, sum) in sums.iter().enumerate() {
            assert_eq!(streams[1].download(sum)?, [if index == 7 { 404 } else { 4 }]);
        }
        Ok(())
    }

    fn memory_that_a_graph_has_is_not_cut_into_pages() -> Result<()> {
        let stream = stream();
        let mut x = stream.zeros::<u8>(4)?;
        let (graph, temporary) = stream.capture_with(|stream| stream.fill(&mut x, 1).and_then(|()| stream.alloc::<u8>(4)))?;
        assert_refused(temporary.into_pages(2).map_err(Error::from), "ordered whole");
        let x = x.into_pages(2).unwrap_err().into_buffer();
        let x = x.into_pages(0).unwrap_err().into_buffer();
        drop(graph);
        assert_eq!(x.into_pages(2)?.len(), 2);
        Ok(())
    }

    fn a_part_of_an_arena_is_dropped_with_no_wait_and_only_after_its_graphs() -> Result<()> {
        let (first, second, (open, gate)) = (stream(), stream(), channel());
        // Loading a module may wait for every stream, so it comes before one is held up.
        let add = Add::new(second.device());
        let (arena, owner) = (first.zeros::<u32>(8)?, Arc::new(()));
        // SAFETY: each part is the only way to its elements while it lives.
        let part = || unsafe { arena.part(2..4, owner.clone()) };
        let mut x = part()?;
        let graph = first.capture(|stream| stream.fill(&mut x, 1))?;
        drop(x);
        assert_eq!(Arc::strong_count(&owner), 2);
        drop(graph);
        first.callback(move || gate.recv().unwrap())?;
        first.fill(&mut part()?, 2)?;
        assert_eq!(Arc::strong_count(&owner), 1);
        let mut again = part()?;
        add.run(&second, &mut again, 1).inspect(|()| open.send(()).unwrap())?;
        assert_eq!(second.download(&again)?, [3, 3]);
        Ok(())
    }

    fn a_write_through_a_shared_reference_is_still_ordered() -> Result<()> {
        let (first, second) = (stream(), stream());
        let x = first.zeros::<u32>(4)?;
        // SAFETY: this thread alone has the buffer.
        second.fill(unsafe { x.as_slice().assume_exclusive() }, 5)?;
        assert_eq!(first.download(&x)?, [5; 4]);
        Ok(())
    }

    fn untracked_memory_makes_no_stream_wait() -> Result<()> {
        let (busy, free, (open, gate)) = (stream(), stream(), channel());
        // SAFETY: the two streams touch different elements until both have been waited for.
        let mut x = unsafe { free.zeros::<u32>(2)?.into_untracked() };
        busy.callback(move || gate.recv().unwrap())?;
        busy.fill(x.slice_mut(..1)?, 1)?;
        free.fill(x.slice_mut(1..)?, 2)?;
        free.synchronize()?;
        open.send(()).unwrap();
        assert_eq!(busy.download(&x)?, [1, 2]);
        Ok(())
    }

    fn one_launch_takes_memory_as_input_and_output() -> Result<()> {
        let (first, second) = (stream(), stream());
        let module = first.device().load(include_bytes!("../../kernels/examples/axpy.co"))?;
        let axpy = module.kernel::<(f32, In<f32>, Out<f32>, u32)>("axpy")?;
        let mut x = second.upload(&[1.0, 2.0])?;
        let both = Aliased::new(&mut x);
        // SAFETY: thread i touches only element i, for i < 2.
        unsafe { axpy.launch(&first, Launch::elements(2), (2.0, both, both, 2))? };
        assert_eq!(second.download(&x)?, [3.0, 6.0]);
        Ok(())
    }
}
