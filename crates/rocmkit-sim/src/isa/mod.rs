//! An interpreter of AMD's machine code.
//!
//! `decode` turns machine code into the forms of `inst`, once for each kernel. A `family` gives it
//! the mnemonic of each opcode, and `semantics` what that means. `schedule` interleaves the waves
//! of a dispatch, and `exec` runs one of them, 32 lanes a step.

mod code;
mod decode;
mod exec;
mod family;
mod footprint;
mod gfx11;
mod gfx12;
mod inst;
mod interface;
mod launch;
mod listing;
mod opcodes;
mod row;
mod schedule;
mod semantics;
mod space;

use std::sync::Mutex;

use code::Code;
use exec::Machine;
pub use family::Family;
pub use gfx11::{GFX11_0, GFX11_5};
pub use gfx12::GFX12;
pub use interface::{
    APERTURES, Access, Counts, Dispatch, Fault, FaultKind, Memory, Outcome, Region,
};
use launch::Launch;
pub use listing::{Listing, list, list_as};
use row::Host;
use schedule::Scheduler;
use space::Space;

/// The decoded instructions of one loaded image. It starts empty and fills as code is reached.
pub struct Program {
    host: Host,
    family: &'static Family,
    /// A dispatch takes one of these for itself, so there is more than one only if dispatches have
    /// overlapped.
    idle: Mutex<Vec<Code>>,
}

impl Default for Program {
    fn default() -> Self {
        Self::new()
    }
}

impl Program {
    /// A program for gfx11.5, of which nothing is decoded yet.
    pub fn new() -> Self {
        Program {
            host: Host::detect(),
            family: &GFX11_5,
            idle: Mutex::default(),
        }
    }

    /// As [`new`](Self::new), but run with the code for hosts that lack AVX2.
    pub fn portable() -> Self {
        Program {
            host: Host::PORTABLE,
            ..Self::new()
        }
    }

    /// The same, for an image of another family.
    pub fn of(self, family: &'static Family) -> Self {
        Program {
            family,
            idle: Mutex::default(),
            ..self
        }
    }
}

/// Runs one dispatch to its end, on the calling thread.
///
/// `program` must always be used with the same image.
pub fn run(program: &Program, dispatch: &Dispatch, memory: &dyn Memory) -> Outcome {
    try_run(program, dispatch, memory).unwrap_or_else(|why| Outcome {
        fault: Some(Fault::launch(why)),
        ..Outcome::default()
    })
}

fn try_run(program: &Program, dispatch: &Dispatch, memory: &dyn Memory) -> Result<Outcome, String> {
    let missing = || {
        format!(
            "there is no kernel descriptor at {:#x}",
            dispatch.descriptor
        )
    };
    let region = memory.region(dispatch.descriptor).ok_or_else(missing)?;
    // SAFETY: `Memory` keeps its regions valid until this function returns.
    let image = unsafe { code::Image::new(region, program.family) };
    let (descriptor, 64) = image.read(dispatch.descriptor.wrapping_sub(region.base)) else {
        return Err(missing());
    };
    let launch = Launch::new(program.family, dispatch, &descriptor)?;

    let packet = launch.packet();
    let mut machine = Machine::new(
        program.host,
        Space::new(memory, &packet),
        region.base,
        dispatch.kernarg,
    );
    let mut code = program
        .idle
        .lock()
        .ok()
        .and_then(|mut idle| idle.pop())
        .unwrap_or_default();
    let fault = Scheduler {
        launch: &launch,
        machine: &mut machine,
        code: &mut code,
        image,
    }
    .run()
    .err();
    if let Ok(mut idle) = program.idle.lock() {
        idle.push(code);
    }
    Ok(Outcome {
        counts: machine.counts,
        accesses: machine.space.accesses(),
        fault,
    })
}
