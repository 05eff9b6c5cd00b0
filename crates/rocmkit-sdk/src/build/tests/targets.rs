//! Where the targets come from.

use super::{Machine, assert_fails};
use crate::ErrorKind::BadSetting;
use crate::Result;
use crate::build::targets::{Choice, choose, portable};

fn names(choice: Choice) -> String {
    choice
        .targets
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(" ")
}

fn chosen(machine: &Machine, given: &[&str], variables: &[(&str, &str)]) -> Result<String> {
    let given: Vec<_> = given.iter().map(ToString::to_string).collect();
    Ok(choose(&mut machine.script(variables), &given, &[])?
        .map(names)
        .unwrap_or_default())
}

#[test]
fn the_call_goes_before_the_variables_and_those_before_the_machine() {
    let machine = Machine::new();
    assert_eq!(chosen(&machine, &[], &[]).unwrap(), "");
    machine.gpu(1, 110501);
    let both = [("AMDGPU_TARGETS", "gfx942"), ("GPU_TARGETS", "gfx1030")];
    assert_eq!(chosen(&machine, &["gfx803"], &both).unwrap(), "gfx803");
    assert_eq!(chosen(&machine, &[], &both).unwrap(), "gfx942");
    assert_eq!(
        chosen(&machine, &[], &[("AMDGPU_TARGETS", " "), both[1]]).unwrap(),
        "gfx1030"
    );
    assert_eq!(chosen(&machine, &[], &[]).unwrap(), "gfx1151");
}

#[test]
fn native_stands_for_this_machines_gpus() {
    let (machine, list) = (Machine::new(), [("AMDGPU_TARGETS", "gfx942;native")]);
    assert_fails(chosen(&machine, &[], &list), BadSetting, "no AMD GPU");
    machine.gpu(1, 110501);
    assert_eq!(chosen(&machine, &[], &list).unwrap(), "gfx942 gfx1151");
}

#[test]
fn a_list_may_use_any_separator() {
    let list = [("GPU_TARGETS", "\"gfx942,gfx90a:xnack-; gfx1151 gfx942;\"")];
    assert_eq!(
        chosen(&Machine::new(), &[], &list).unwrap(),
        "gfx942 gfx90a:xnack- gfx1151"
    );
}

#[test]
fn an_invalid_target_is_named_with_its_origin() {
    let machine = Machine::new();
    assert_fails(
        chosen(&machine, &[], &[("GPU_TARGETS", "gfx942;gfx11")]),
        BadSetting,
        "in GPU_TARGETS, `gfx11`",
    );
    assert_fails(
        chosen(&machine, &[], &[("AMDGPU_TARGETS", ";")]),
        BadSetting,
        "names no GPU target",
    );
    assert_fails(
        chosen(&machine, &["gfx000"], &[]),
        BadSetting,
        "in the build script, `gfx000`",
    );
}

#[test]
fn the_topology_gives_each_gpu_once_and_no_cpu() {
    let machine = Machine::new();
    for (node, version) in [(0, 0), (2, 90010), (3, 90010), (10, 100306)] {
        machine.gpu(node, version);
    }
    assert_eq!(chosen(&machine, &[], &[]).unwrap(), "gfx90a gfx1036");
    assert_eq!(
        chosen(&machine, &[], &[("HSA_OVERRIDE_GFX_VERSION_10", "10.3.0")]).unwrap(),
        "gfx90a gfx1030"
    );
    assert_eq!(
        chosen(&machine, &[], &[("HSA_OVERRIDE_GFX_VERSION", "11.0.0")]).unwrap(),
        "gfx1100"
    );
    assert_fails(
        chosen(&machine, &[], &[("HSA_OVERRIDE_GFX_VERSION", "gfx1100")]),
        BadSetting,
        "`gfx1100`",
    );
}

#[cfg(unix)]
#[test]
fn without_a_topology_the_tools_are_asked() {
    let machine = Machine::new();
    machine.program("bin/amdgpu-arch", "echo gfx1201; echo sm_90");
    machine.program("bin/rocm_agent_enumerator", "echo gfx000");
    assert_eq!(chosen(&machine, &[], &[]).unwrap(), "gfx1201");
    machine.program(
        "bin/rocm_agent_enumerator",
        "echo gfx000; echo gfx1100; echo gfx11-generic; echo gfx1100",
    );
    assert_eq!(chosen(&machine, &[], &[]).unwrap(), "gfx1100");
}

#[test]
fn the_portable_set_fits_the_compiler() {
    let expected = "gfx9-generic gfx908 gfx90a gfx9-4-generic gfx10-1-generic gfx10-3-generic gfx11-generic gfx12-generic";
    assert_eq!(names(portable(|_| true)), expected);
    let old = names(portable(|target| {
        !target.is_generic() && !target.processor().starts_with("gfx12")
    }));
    assert!(
        old.starts_with("gfx900 gfx906") && old.ends_with("gfx1151"),
        "{old}"
    );
}
