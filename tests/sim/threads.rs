//! Launches whose workgroups are spread over threads. Each test runs again with several numbers of them.

use crate::rig::{Rig, assert_fault, rerun};
use crate::support::{assert_error, choose_runtime};
use rocmkit::{Device, ErrorKind, In, Launch, Out, Result, sim};

/// Whether this is the process that has the variable.
fn has_threads() -> bool {
    ["2", "9"].map(|count| rerun(&[("ROCMKIT_SIM_THREADS", count)]).is_none()) == [true; 2]
}

device_tests! {
    fn every_workgroup_runs_once_and_is_counted() -> Result<()> {
        if !has_threads() {
            return Ok(());
        }
        const LEN: u32 = 1 << 21;
        let rig = Rig::new();
        let (x, mut y) = (rig.holding(&Vec::from_iter(0..LEN))?, rig.stream.filled(LEN as usize, 1)?);
        let mix = rig.module.kernel::<(In<u32>, Out<u32>, u32, u32)>("mix")?;
        let (result, counts) = sim::measure(|| {
            // SAFETY: both have `LEN` elements.
            unsafe { mix.launch(&rig.stream, Launch::elements(LEN as usize), (&x, &mut y, 5, LEN))? };
            rig.stream.download(&y)
        })?;
        assert!(result?.into_iter().eq(8..LEN + 8));
        assert_eq!(counts.total_kernels().bytes_written, u64::from(LEN) * 4);
        Ok(())
    }

    fn workgroups_wait_for_those_of_other_threads() -> Result<()> {
        if !has_threads() {
            return Ok(());
        }
        let rig = Rig::new();
        let mut sums = rig.stream.zeros(1100)?;
        // SAFETY: it takes an element for each workgroup.
        unsafe { rig.module.kernel::<(Out<u32>,)>("hand_on")?.launch(&rig.stream, Launch::new(1100, 1), (&mut sums,))? };
        assert!(rig.stream.download(&sums)?.into_iter().eq((1..=1100).map(|n| n * (n + 1) / 2)));
        Ok(())
    }

    fn faults_races_and_deadlocks_are_reported_from_any_thread() -> Result<()> {
        if !has_threads() {
            return Ok(());
        }
        let rig = Rig::new();
        // SAFETY: it touches no memory.
        unsafe { rig.module.kernel::<(u32,)>("trap_in")?.launch(&rig.stream, Launch::new(90_000, 1), (88_888,))? };
        assert_fault(rig.stream.synchronize(), &["trap", "workgroup (88888, 0, 0)"]);

        const LEN: u32 = 1 << 22;
        for at in [LEN / 3, LEN / 2, LEN - 1] {
            let rig = Rig::new();
            let (x, other) = (rig.holding(&vec![0; LEN as usize])?, rig.device.stream()?);
            rig.store(&rig.stream, x.as_raw(), LEN, 1, 1)?;
            rig.store(&other, x.as_raw().wrapping_add(at as usize), 1, 1, 2)?;
            let bytes = format!("bytes {}..{}", at * 4, at * 4 + 4);
            assert_fault(rig.stream.synchronize().and(other.synchronize()), &["race", &bytes]);
        }

        let rig = Rig::new();
        sim::set_step_budget(1_000_000)?;
        let never = rig.stream.zeros(1)?;
        // SAFETY: it reads one element.
        unsafe { rig.module.kernel::<(In<u32>,)>("spin")?.launch(&rig.stream, Launch::new(30, 1), (&never,))? };
        assert_fault(rig.stream.synchronize(), &["`spin`", "deadlocked"]);
        Ok(())
    }

    fn no_threads_at_all_is_refused() {
        if rerun(&[("ROCMKIT_SIM_THREADS", "0")]).is_none() {
            choose_runtime();
            assert_error(Device::new(0), ErrorKind::Other, "ROCMKIT_SIM_THREADS is 0");
        }
    }
}
