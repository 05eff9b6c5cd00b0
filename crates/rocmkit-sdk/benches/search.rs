//! Times the search on this machine, and on a made-up one that has everything at once.
//!
//! `cargo bench -p rocmkit-sdk --bench search`

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use rocmkit_sdk::{Platform, Search};

fn report(name: &str, work: impl Fn()) {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    let mut times: Vec<Duration> = (0..201).map(time).collect();
    let first = times[0];
    times.sort();
    println!(
        "{name:<58} first {first:>9.2?}   median {:>9.2?}",
        times[times.len() / 2]
    );
}

/// A folder with `others` files that are not ROCm's, and the files `names`.
fn fill(dir: &Path, others: usize, names: &[&str]) {
    fs::create_dir_all(dir).unwrap();
    let others = (0..others).map(|n| format!("libother{n}.so.1"));
    for name in others.chain(names.iter().map(|&name| name.into())) {
        fs::write(dir.join(name), "").unwrap();
    }
}

fn main() {
    report("this machine, with its variables", || {
        drop(black_box(Search::new().find()))
    });

    let folder = tempfile::tempdir().unwrap();
    let top = folder.path();
    let linux = [
        "libamdhip64.so.7",
        "libhiprtc.so.7",
        "libamd_comgr.so.3",
        "librocblas.so.5",
    ];
    let site = top.join("venv/lib/python3.12/site-packages");
    let multiarch = top.join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH));
    fill(&site, 400, &[]);
    fill(&site.join("_rocm_sdk_core/lib"), 100, &linux[..3]);
    fill(&site.join("_rocm_sdk_libraries/lib"), 100, &linux[3..]);
    fill(&top.join("rocm/lib"), 300, &linux);
    fill(&multiarch, 3000, &linux);
    fill(
        &top.join("Windows/System32"),
        5000,
        &["amdhip64_7.dll", "amd_comgr_3.dll"],
    );

    let machine = Search::isolated()
        .platform(Platform::Linux)
        .system_root(top);
    let with = |name, path| machine.clone().variable(name, top.join(path));
    let cases = [
        ("ROCM_PATH, 300 libraries", with("ROCM_PATH", "rocm")),
        ("wheels among 400 packages", with("VIRTUAL_ENV", "venv")),
        (
            "Debian, the last default folder, among 3,000 libraries",
            machine.clone(),
        ),
        (
            "the Windows driver, among 5,000 files, with no Python",
            machine.clone().platform(Platform::Windows),
        ),
    ];
    for (name, search) in cases {
        report(name, || drop(black_box(search.find().unwrap())));
    }
    // What any search must do in the Debian case.
    report("for comparison: listing the 3,000 libraries", || {
        black_box(fs::read_dir(&multiarch).unwrap().count());
    });
}
