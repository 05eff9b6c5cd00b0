//! What decoding costs, by the simulator's counts.

use crate::support::choose_runtime;
use crate::{llama, load, smallest};
use anyhow::Result;
use rocmkit::{Device, sim};
use rocmkit_llm::{Model, Options, Sequence};
use std::thread;

fn own_device() -> Result<Device> {
    choose_runtime();
    Ok(sim::add_device(256 << 20)?)
}

fn continuation(sequence: &mut Sequence, first: u32) -> Result<Vec<u32>> {
    sequence.feed(&[first])?;
    (0..4).map(|_| sequence.step()).collect()
}

fn short(model: &Model) -> Result<Sequence<'_>> {
    Sequence::new(model, Options::greedy(5))
}

device_tests! {
    fn a_token_is_one_launch_and_one_wait_and_memory_stays_flat() -> Result<()> {
        let device = own_device()?;
        let model = load(&device, &smallest(1))?;
        let options = Options { temperature: 0.7, top_k: 8, ..Options::greedy(1003) };
        let mut sequence = Sequence::new(&model, options)?;
        sequence.feed(&[1, 2])?;
        sequence.step()?;

        let memory = || anyhow::Ok((sim::usage(device.ordinal())?, device.pool().stats()));
        let before = memory()?;
        let (result, work) = sim::measure(|| (0..1000).try_for_each(|_| sequence.step().map(drop)))?;
        result?;
        assert_eq!(memory()?, before);
        // The others make sure of the thread's current device.
        let calls = Vec::from_iter(work.calls().filter(|(name, _)| !name.ends_with("etDevice")));
        let mut expected = vec![("hipGraphLaunch", 1000), ("hipMemcpyWithStream", 1000)];
        if rocmkit::defects::System::current()? == rocmkit::defects::System::Windows {
            // There each download checks for a fault.
            expected.push(("hipStreamWriteValue64", 1000));
        }
        assert_eq!(calls, expected);
        Ok(())
    }

    fn two_threads_share_one_copy_of_the_weights() -> Result<()> {
        let device = own_device()?;
        let model = load(&device, &llama())?;
        let weights = device.pool().stats().in_use;
        let alone = [continuation(&mut short(&model)?, 5)?, continuation(&mut short(&model)?, 9)?];
        assert_ne!(alone[0], alone[1]);

        let both = thread::scope(|scope| {
            let model = &model;
            let threads = [5, 9].map(|first| scope.spawn(move || {
                let mut sequence = short(model)?;
                anyhow::Ok((continuation(&mut sequence, first)?, sequence))
            }));
            threads.map(|thread| thread.join().unwrap().unwrap())
        });
        assert_eq!([&both[0].0, &both[1].0], alone.each_ref());
        let all = device.pool().stats().in_use;
        assert!(all < weights + weights / 4, "{weights} bytes of weights grew to {all}");
        Ok(())
    }
}
