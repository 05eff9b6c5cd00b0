//! A function whose plain name a later HIP gives to another form. No such runtime can be had, so a
//! stub that has only the later form stands for it.

use crate::rig::{IDEAL, needs_workaround};
use crate::stub;
use rocmkit::defects::Defect;
use rocmkit::hip::{Advice, Location};

#[test]
#[ignore = "needs ROCMKIT_TEST_RUNTIME=installed: run `cargo xtask test`"]
fn advice_goes_to_the_function_that_has_one_form() {
    let symptom = "has no function `hipMemAdvise`";
    needs_workaround(Defect::MemAdviseRenamed, &[IDEAL], symptom, || {
        // SAFETY: this process runs this test alone.
        unsafe { std::env::set_var("IDLE_HIP_VERSION", "71700000") };
        // The stub can free no managed memory.
        let x = std::mem::ManuallyDrop::new(stub::device().managed::<i32>(3).unwrap());
        // The numbers are those of `hipMemoryAdvise`, `hipMemLocationType` and `hipCpuDeviceId`.
        for (advice, arguments) in [
            (Advice::ReadMostly(true), [1, 1, 0]),
            (Advice::PreferredLocation(Some(Location::Host)), [3, 2, -1]),
        ] {
            x.advise(advice).unwrap_or_else(|error| panic!("{error}"));
            assert_eq!(*x.host().unwrap(), arguments);
        }
    });
}
