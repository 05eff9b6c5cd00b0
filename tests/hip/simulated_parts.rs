//! When the memory behind parts, pages and mapped files is freed.

use crate::{private_device, sized_device};
use rocmkit::{Result, sim};
use std::io::Write;
use std::sync::Arc;

#[allow(dead_code, reason = "its `main` runs as the example")]
#[path = "../../examples/tensor.rs"]
mod tensor;

device_tests! {
    fn memory_is_reused_only_after_the_work_on_its_pages_and_untracked_parts() -> Result<()> {
        for seed in 0..16 {
            let device = private_device();
            sim::set_seed(seed)?;
            let [first, second, third] = [(); 3].map(|()| device.stream().unwrap());
            let (paged, untracked) = first.zeros::<u32>(64)?.into_split(32)?;
            let (address, mut pages) = (paged.as_raw(), paged.into_pages(16)?);
            second.fill(&mut pages[0], 1)?;
            // SAFETY: one stream alone uses it.
            third.fill(&mut unsafe { untracked.into_untracked() }, 2)?;
            drop(pages);
            let reused = first.filled(64, 3u32)?;
            assert_eq!((reused.as_raw(), first.download(&reused)?), (address, vec![3; 64]));
            device.synchronize()?;
        }
        Ok(())
    }

    fn a_mapped_file_is_read_in_place_and_let_go_with_its_last_part() -> Result<()> {
        let device = private_device();
        let stream = device.stream()?;
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytemuck::cast_slice(&Vec::from_iter(0..5000u32))).unwrap();
        // SAFETY: nothing else has the file.
        let map = Arc::new(unsafe { memmap2::Mmap::map(&file) }.unwrap());
        let all = device.map_read_only(map.clone())?;
        assert!(device.map_read_only(map.clone()).is_err() && all.part(1..5)?.cast::<u32>().is_err());
        assert_eq!(sim::usage(device.ordinal())?.device_bytes, 0);
        let (tail, mut out) = (all.cast::<u32>()?.part(4998..)?, stream.zeros(2)?);
        let graph = stream.capture(|stream| stream.copy(&tail, &mut out))?;
        drop((all, tail));
        graph.launch(&stream)?;
        assert_eq!((stream.download(&out)?, Arc::strong_count(&map)), (vec![4998, 4999], 2));
        drop(graph);
        assert_eq!(Arc::strong_count(&map), 1);
        assert!(device.map_read_only(Arc::new(Vec::new()))?.cast::<f32>()?.is_empty());
        Ok(())
    }

    fn a_step_of_the_tensor_example_makes_no_wait() -> Result<()> {
        let device = sized_device(1 << 30);
        let mut model = tensor::Model::new(&tensor::Backend::new(&device)?)?;
        let mut states = vec![[0.0; 4]];
        let mut step = |n: usize| {
            let x = [n as f32, 1.0, 2.0, 0.5];
            let before = states[n];
            states.push(std::array::from_fn(|i| before[i] + (x[i] + x[[0, 2, 1, 3][i]]).powi(2)));
            model.step(x)
        };
        (0..4).try_for_each(&mut step)?;
        let (result, work) = sim::measure(|| (4..20).try_for_each(&mut step))?;
        result?;
        let blocks = |name: &str| ["Synchronize", "WithStream", "Malloc", "Free"].iter().any(|word| name.contains(word));
        assert_eq!(Vec::from_iter(work.calls().filter(|(name, _)| blocks(name))), []);
        assert_eq!(model.window()?, states[19..].concat());
        for step in 12..20 {
            assert_eq!(model.archived(step)?, states[step + 1]);
        }
        Ok(())
    }

    fn an_arena_is_ordered_after_the_pages_of_a_part_that_is_gone() -> Result<()> {
        for (seed, is_page) in (0..16).zip([false, true].into_iter().cycle()) {
            let device = private_device();
            sim::set_seed(seed)?;
            let [first, second, third] = [(); 3].map(|()| device.stream().unwrap());
            let mut arena = first.zeros::<u32>(8)?;
            if is_page {
                arena = arena.into_pages(8)?.remove(0);
            }
            third.download(&arena)?;
            // SAFETY: the part is the only way to its elements while it lives.
            let mut pages = unsafe { arena.part(..4, ())? }.into_pages(2)?;
            second.fill(&mut pages[1], 1)?;
            drop(pages);
            let copies = [first.duplicate(&arena)?, third.duplicate(&arena)?];
            for copy in &copies {
                assert_eq!(first.download(copy)?, [0, 0, 1, 1, 0, 0, 0, 0]);
            }
            device.synchronize()?;
        }
        Ok(())
    }
}
