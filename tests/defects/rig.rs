//! Runs a test again in processes of its own, since a runtime profile holds for a whole process.

use crate::support::{choose_runtime, rerun};
use rocmkit::defects::Defect;
use std::env;
use std::process::Output;

/// Set in those processes: `on`, or `off` if the workaround is to be ignored.
const WORKAROUND: &str = "ROCMKIT_TEST_WORKAROUND";

/// The simulator with no profile, for a defect of a real library.
#[cfg(unix)]
pub const IDEAL: &str = "";

/// Asserts that `scenario` passes under each of `profiles`.
#[track_caller]
pub fn under(profiles: &[&str], scenario: impl FnOnce()) {
    if env::var_os(WORKAROUND).is_some() {
        choose_runtime();
        return scenario();
    }
    for profile in profiles {
        let (passed, printed) = run(profile, "on");
        assert!(passed, "it fails under {profile:?}:\n{printed}");
    }
}

/// Asserts that `scenario` passes under each of `profiles`, and that with the workaround for `defect`
/// off it fails and prints `symptom`. A scenario must end either way.
#[track_caller]
pub fn needs_workaround(defect: Defect, profiles: &[&str], symptom: &str, scenario: impl FnOnce()) {
    match env::var_os(WORKAROUND) {
        // SAFETY: this process exists to show the harm, and has opened no device.
        Some(state) if state == "off" => unsafe { defect.ignore() },
        Some(_) => {}
        None => {
            for profile in profiles {
                let (passed, printed) = run(profile, "off");
                assert!(
                    !passed && printed.contains(symptom),
                    "with {defect} ignored, it should fail under {profile:?} with {symptom:?}:\n{printed}"
                );
            }
        }
    }
    under(profiles, scenario);
}

/// How long a scenario waits before it takes a hang for one. Where the hang is expected, that is short.
pub fn patience() -> std::time::Duration {
    let is_off = env::var_os(WORKAROUND).is_some_and(|state| state == "off");
    std::time::Duration::from_millis(if is_off { 500 } else { 60_000 })
}

/// Whether the calling test passes in a new process, and all that it prints.
fn run(profile: &str, workaround: &str) -> (bool, String) {
    let thread = std::thread::current();
    let Output {
        status,
        stdout,
        stderr,
    } = rerun(thread.name().unwrap())
        .arg("--nocapture")
        .env("ROCMKIT_SIM_RUNTIME", profile)
        .env(WORKAROUND, workaround)
        // The compiler keeps its results, and would not show a defect a second time.
        .env("AMD_COMGR_CACHE", "0")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
    assert!(printed.contains("running 1 test"), "{printed}");
    (status.success(), format!("{printed}{status}"))
}
