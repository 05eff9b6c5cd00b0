//! What a memory instruction does, which its mnemonic spells out.

use super::atomic;
use crate::isa::inst::{Action, Part};

pub struct Access {
    pub action: Action,
    pub bytes: u8,
    /// Whether it takes a second value from a register.
    pub two_operands: bool,
    /// If it has two addresses, the unit of their offsets.
    pub pair_unit: Option<u32>,
}

/// The access with this mnemonic, less a prefix such as `global_` or `ds_`. An atomic gives the old
/// value if `returns` or the mnemonic says so.
pub fn find(name: &str, returns: bool) -> Option<Access> {
    match name.split_once('_')? {
        (verb @ ("load" | "store"), rest) => load_or_store(verb == "load", rest),
        ("atomic", rest) => update(rest, returns),
        _ => update(name, returns),
    }
}

fn load_or_store(loads: bool, words: &str) -> Option<Access> {
    let (mut part, mut stride, mut signed, mut bytes) = (Part::Whole, None, false, 0);
    for word in words.split('_') {
        match word {
            "d16" => part = Part::Low,
            "hi" => part = Part::High,
            "2addr" => stride = Some(1),
            "stride64" => stride = Some(64),
            _ => {
                let bits: u32 = word.strip_prefix(['b', 'i', 'u'])?.parse().ok()?;
                (signed, bytes) = (word.starts_with('i'), bits / 8);
            }
        }
    }
    Some(Access {
        action: if loads {
            Action::Load { signed, part }
        } else {
            Action::Store { part }
        },
        bytes: bytes as u8,
        two_operands: stride.is_some(),
        pair_unit: stride.map(|stride| stride * bytes),
    })
}

fn update(name: &str, returns: bool) -> Option<Access> {
    let (operation, ty) = name.rsplit_once('_')?;
    let returning = operation.strip_suffix("_rtn");
    let operation = returning.unwrap_or(operation);
    Some(Access {
        action: Action::Atomic {
            f: atomic::find(operation, ty)?,
            returns: returns || returning.is_some(),
        },
        bytes: if ty.ends_with("64") { 8 } else { 4 },
        two_operands: matches!(operation, "cmpswap" | "cmpstore" | "mskor"),
        pair_unit: None,
    })
}
