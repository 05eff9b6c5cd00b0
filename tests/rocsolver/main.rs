//! rocSOLVER, through AMD's real library, against `nalgebra` and the definitions.

#![cfg(all(feature = "rocsolver", not(windows)))]

#[path = "../support/indivisible.rs"]
mod indivisible;
#[path = "../support/interrupt.rs"]
mod interrupt;
#[path = "../support/partial.rs"]
mod partial;
#[path = "../support/property.rs"]
mod property;
#[path = "../support/mod.rs"]
mod support;

/// Declares tests that need rocSOLVER.
macro_rules! rocsolver_tests {
    ($($(#[$attribute:meta])* fn $name:ident() $body:block)*) => {$(
        #[test]
        #[ignore = "needs rocSOLVER: run `cargo xtask test`"]
        $(#[$attribute])*
        fn $name() -> rocmkit::Result<()> {
            $body;
            Ok(())
        }
    )*};
}

/// Declares tests that [`rig::sweep`] runs for each shape, in each precision `T`, single and
/// batched. The shapes after the semicolon reach rocSOLVER's blocked code, and only `--full` runs
/// them.
macro_rules! sweeps {
    ($(fn $name:ident($case:ident in [$($shape:expr),*; $($large:expr),*]) $body:block)*) => {
        rocsolver_tests! {$(
            fn $name() {
                fn run<T: crate::rig::Precision>($case: &crate::rig::Case) -> rocmkit::Result<()> {
                    $body;
                    Ok(())
                }
                use crate::rig::{C32, C64};
                let precisions = [run::<f32>, run::<f64>, run::<C32>, run::<C64>];
                crate::rig::sweep(&[$($shape),*], &[$($large),*], precisions)?;
            }
        )*}
    };
}

mod factorisations;
mod failures;
mod handle;
mod rig;
mod simulated_threads;
mod sizes;
mod spectra;
mod systems;
