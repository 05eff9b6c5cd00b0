//! The order of workgroups, and the progress of those that wait for each other.

use std::collections::HashSet;

use rocmkit_sim::isa::{self, Dispatch};

use crate::device::Device;

fn device() -> Device {
    Device::load(include_bytes!("kernels/workgroups.co"))
}

#[test]
fn the_seed_alone_decides_the_order() {
    let mut device = device();
    let mut order = |seed| {
        let args = [device.upload(&[0u32]), device.upload(&[0u32; 30])];
        let dispatch = Dispatch {
            seed,
            ..device.dispatch("arrival_order", 30, 1, &args)
        };
        device.run(&dispatch);
        device.download::<u32>(args[1])
    };
    assert_eq!(order(5), order(5));
    let orders: HashSet<_> = (0..20).map(order).collect();
    assert_eq!(orders.len(), 20);
    for mut order in orders {
        order.sort();
        assert!(order.into_iter().eq(0..30));
    }
}

#[test]
fn a_chain_of_spin_waits_makes_progress() {
    let mut device = device();
    for seed in 0..5 {
        let args = [device.upload(&[0u32]), device.upload(&[0u32; 300])];
        let dispatch = Dispatch {
            seed,
            step_budget: 20_000_000,
            ..device.dispatch("chain", 300, 64, &args)
        };
        device.run(&dispatch);
        assert!(
            device
                .download::<u32>(args[1])
                .into_iter()
                .eq((1..=300).map(|n| n * (n + 1) / 2))
        );
    }
}

#[test]
fn workgroups_can_all_meet_if_they_are_few_or_cooperative() {
    let mut device = device();
    for (groups, cooperative) in [(12, false), (200, true)] {
        let counter = device.upload(&[0u32]);
        let dispatch = device.dispatch("meet", groups, 1, &[counter, groups.into()]);
        device.run(&Dispatch {
            cooperative,
            step_budget: 10_000_000,
            ..dispatch
        });
        assert_eq!(device.download::<u32>(counter), [groups]);
    }
}

#[test]
fn cooperative_workgroups_meet_across_threads() {
    let mut device = device();
    let counter = device.upload(&[0u32]);
    let dispatch = Dispatch {
        cooperative: true,
        step_budget: 100_000_000,
        ..device.dispatch("meet", 1001, 1, &[counter, 1001])
    };
    let outcome = isa::run_on(&device.program, &dispatch, &device, 3);
    assert!(outcome.fault.is_none(), "{:?}", outcome.fault);
    assert_eq!(device.download::<u32>(counter), [1001]);
}

#[test]
fn a_ragged_grid_runs_each_work_item_once() {
    let mut device = device();
    let cells = device.upload(&[0u32; 350]);
    let dispatch = Dispatch {
        grid: [10, 7, 5],
        block: [4, 3, 2],
        ..device.dispatch("visit", 1, 1, &[cells])
    };
    device.run(&dispatch);
    assert_eq!(device.download::<u32>(cells), [1; 350]);
}

#[test]
fn a_wave_that_has_ended_does_not_hold_up_a_barrier() {
    let mut device = device();
    for seed in 0..10 {
        let out = device.upload(&[0u32; 128]);
        let dispatch = Dispatch {
            seed,
            dynamic_lds: 512,
            ..device.dispatch("early_exit", 1, 128, &[out])
        };
        device.run(&dispatch);
        assert!(
            device.download::<u32>(out)[32..]
                .iter()
                .copied()
                .eq((32..128).rev())
        );
    }
}
