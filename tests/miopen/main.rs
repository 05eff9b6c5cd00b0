//! MIOpen, through AMD's real library, against direct sums on the host and their finite differences.
//!
//! MIOpen compiles a kernel for nearly every operation, setting and type, so most types and
//! settings run only under `ROCMKIT_TEST_FULL`.

#![cfg(all(feature = "miopen", not(windows)))]

#[path = "../support/miopen.rs"]
mod environment;
#[path = "../support/handles.rs"]
mod handles;
#[path = "../support/interrupt.rs"]
mod interrupt;
#[path = "../support/partial.rs"]
mod partial;
#[path = "../support/property.rs"]
mod property;
#[path = "../support/mod.rs"]
mod support;

/// Declares tests that need MIOpen, each with a handle of its own.
macro_rules! miopen_tests {
    ($($(#[$attribute:meta])* fn $name:ident($miopen:ident) $body:block)*) => {$(
        #[test]
        #[ignore = "needs MIOpen: run `cargo xtask test`"]
        $(#[$attribute])*
        fn $name() -> rocmkit::Result<()> {
            let $miopen = &$crate::rig::miopen();
            $body;
            Ok(())
        }
    )*};
}

mod bounds;
mod convolution;
mod ctc;
mod elementwise;
mod handle;
mod host;
mod normalisation;
mod pooling;
mod rig;
mod rnn;
mod simulated_threads;
mod sizes;
