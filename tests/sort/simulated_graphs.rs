//! A graph that another thread launches comes before a sort or after it, and never in its middle.

use crate::interrupt::{at_each_step, launch_during};
use crate::support::{assert_refused, stream};
use rocmkit::Result;
use rocmkit::sort::Operation;

/// Keys in descending runs, and the indices that sort them.
fn keys_and_order(len: usize) -> (Vec<u8>, Vec<u32>) {
    let keys = Vec::from_iter((0..len).map(|at| (250 - at % 251) as u8));
    let mut order = Vec::from_iter(0..len as u32);
    order.sort_by_key(|&at| keys[at as usize]);
    (keys, order)
}

device_tests! {
    /// So many keys are counted by one kernel and moved by the next, which trusts the counts.
    fn keys_stay_as_they_were_counted() -> Result<()> {
        let (stream, (values, order)) = (stream(), keys_and_order(660_000));
        let mut keys = stream.alloc(values.len())?;
        let graph = stream.capture(|stream| stream.fill(&mut keys, 255))?;
        at_each_step(|nth| {
            stream.upload_into(&values, &mut keys)?;
            let Some(found) = launch_during(&graph, &stream, nth, || stream.argsort(&keys))? else {
                return Ok(None);
            };
            let found = stream.download(&found)?;
            assert!(found == order || found.into_iter().eq(0..660_000), "at step {nth}");
            Ok(Some(()))
        })
    }

    /// Keys of one byte are sorted from a copy, which would undo a write that came in between.
    fn a_write_to_keys_or_values_is_not_lost() -> Result<()> {
        let (stream, (unsorted, _)) = (stream(), keys_and_order(5000));
        let (mut keys, mut values) = (stream.alloc(5000)?, stream.alloc::<u8>(5000)?);
        let graphs = [
            stream.capture(|stream| stream.fill(&mut keys, 255))?,
            stream.capture(|stream| stream.fill(&mut values, 255))?,
        ];
        for (column, graph) in graphs.iter().enumerate() {
            at_each_step(|nth| {
                stream.upload_into(&unsorted, &mut keys)?;
                stream.upload_into(&unsorted, &mut values)?;
                let ran = launch_during(graph, &stream, nth, || stream.sort_pairs(&mut keys, &mut values))?;
                let written = stream.download([&keys, &values][column])?;
                assert!(ran.is_none() || written == [255; 5000], "at step {nth}");
                Ok(ran)
            })?;
        }
        Ok(())
    }

    /// The scratch holds the control block, and the lists that top-k narrows down.
    fn the_callers_scratch_stays_as_the_sort_left_it() -> Result<()> {
        let (stream, (values, order)) = (stream(), keys_and_order(7000));
        let keys = stream.upload(&values)?;
        let mut scratch = stream.alloc::<u8>(1 << 17)?;
        let graph = stream.capture(|stream| stream.fill(&mut scratch, 1))?;
        for k in [9, 7000] {
            at_each_step(|nth| {
                let (mut first, mut indices) = (stream.alloc(k)?, stream.alloc(k)?);
                let mut sorter = stream.sorter().workspace(&mut scratch);
                let ran = launch_during(&graph, &stream, nth, || sorter.first_k(&keys, k, &mut first, &mut indices))?;
                assert!(stream.download(&indices)? == order[..k], "at step {nth}");
                Ok(ran)
            })?;
        }
        Ok(())
    }

    fn a_graph_has_scratch_of_its_own() -> Result<()> {
        let (stream, (values, order)) = (stream(), keys_and_order(5000));
        let (keys, mut indices) = (stream.upload(&values)?, stream.alloc(5000)?);
        let bytes = stream.sorter().workspace_size::<u8>(Operation::Argsort, 5000)?;
        let mut scratch = stream.filled(bytes, 7u8)?;
        let mut capture = |bytes| {
            let mut sorter = stream.sorter().workspace(scratch.slice_mut(..bytes)?);
            stream.capture(|_| sorter.argsort(&keys, &mut indices))
        };
        assert_refused(capture(bytes - 1), "bytes of scratch");
        capture(bytes)?.launch(&stream)?;
        assert!(stream.download(&indices)? == order);
        assert!(stream.download(&scratch)? == vec![7; bytes]);
        Ok(())
    }
}
