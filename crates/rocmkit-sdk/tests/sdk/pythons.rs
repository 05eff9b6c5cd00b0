//! ROCm in a Python that nobody has activated. The folders are those that Python's `sysconfig`, and
//! each tool's own manual, give.

use std::fs;
use std::process::Command;

use rocmkit_sdk::ErrorKind::{Ambiguous, Missing, NotFound};
use rocmkit_sdk::Platform::{self, Linux, Windows};
use rocmkit_sdk::{Library, Search, Source};

use crate::support::{Tree, assert_says, in_process, only_warning};

const STORE: &str = "local/Packages/PythonSoftwareFoundation.Python.3.12_qbz5n2kfra8p0/LocalCache/local-packages/Python312/site-packages";

fn wheels(tree: &Tree, site: &str) {
    tree.rocm(&format!("{site}/_rocm_sdk_core"));
}

#[track_caller]
fn assert_finds(tree: &Tree, search: &Search, site: &str) {
    let install = search.find().unwrap();
    assert_eq!(install.source(), &Source::Python(tree.path(site)));
    assert_eq!(tree.roots(&install), [format!("{site}/_rocm_sdk_core")]);
}

/// Asserts that each of `sites` is found, and ahead of all that follow it.
fn assert_order(tree: &Tree, search: &Search, sites: &[&str]) {
    sites.iter().for_each(|site| wheels(tree, site));
    for site in sites {
        assert_finds(tree, search, site);
        fs::remove_dir_all(tree.path(site)).unwrap();
    }
    assert_says(&search.find().unwrap_err(), NotFound, &[]);
}

#[test]
fn every_kind_of_python_is_found_on_linux() {
    let tree = Tree::new(Linux);
    for file in [
        "project/Cargo.toml",
        "project/member/Cargo.toml",
        "project/.venv/pyvenv.cfg",
        "opt/venv/pyvenv.cfg",
        "opt/venv/bin/python",
        "opt/own/bin/python3",
    ] {
        tree.write(file, "");
    }
    let search = tree.with(&[
        ("HOME", "home"),
        ("CARGO_MANIFEST_DIR", "project/member"),
        ("PYTHONPATH", "gone|target"),
        ("PATH", "gone/bin|opt/own/bin|opt/venv/bin"),
    ]);
    let sites = [
        "project/.venv/lib/python3.12/site-packages",
        "target",
        "opt/venv/lib/python3.12/site-packages",
        "home/.local/lib/python3.12/site-packages",
        "home/.local/lib/python3.9/site-packages",
        "opt/own/lib/python3.13t/site-packages",
        "usr/local/lib/python3.11/dist-packages",
        "usr/local/lib64/python3.13/site-packages",
        "usr/lib/python3/dist-packages",
        "opt/conda/lib/python3.12/site-packages",
        "home/.pyenv/versions/3.12.4/lib/python3.12/site-packages",
        "home/.local/share/uv/python/cpython-3.13.1-linux-x86_64-gnu/lib/python3.13/site-packages",
        "home/miniforge3/lib/python3.12/site-packages",
    ];
    assert_order(&tree, &search, &sites);
}

#[test]
fn every_kind_of_python_is_found_on_windows() {
    let tree = Tree::new(Windows);
    for file in [
        "project/pyproject.toml",
        "project/venv/pyvenv.cfg",
        "env/pyvenv.cfg",
        "env/Scripts/python.exe",
        "own/python.exe",
    ] {
        tree.write(file, "");
    }
    let search = tree.with(&[
        ("USERPROFILE", "home"),
        ("APPDATA", "roaming"),
        ("LOCALAPPDATA", "local"),
        ("CARGO_MANIFEST_DIR", "project"),
        ("PATH", "own|env/Scripts"),
    ]);
    let sites = [
        "project/venv/Lib/site-packages",
        "env/Lib/site-packages",
        "roaming/Python/Python312/site-packages",
        "roaming/Python/Python39/site-packages",
        STORE,
        "own/Lib/site-packages",
        "local/Programs/Python/Python312/Lib/site-packages",
        "local/Python/pythoncore-3.14-64/Lib/site-packages",
        "Program Files/Python311/Lib/site-packages",
        "home/.pyenv/pyenv-win/versions/3.12.4/Lib/site-packages",
        "roaming/uv/python/cpython-3.13.1-windows-x86_64-none/Lib/site-packages",
        "home/miniconda3/Lib/site-packages",
    ];
    assert_order(&tree, &search, &sites);
}

#[test]
fn the_variables_that_move_a_python_are_followed() {
    for (platform, name, site) in [
        (Linux, "PYTHONUSERBASE", "x/lib/python3.12/site-packages"),
        (Windows, "PYTHONUSERBASE", "x/Python312/site-packages"),
        (Windows, "PYENV_ROOT", "x/versions/3.12.4/Lib/site-packages"),
        (Windows, "UV_PYTHON_INSTALL_DIR", "x/any/Lib/site-packages"),
        (Windows, "UV_PROJECT_ENVIRONMENT", "x/Lib/site-packages"),
    ] {
        let tree = Tree::new(platform);
        tree.write("project/Cargo.toml", "");
        tree.write("x/pyvenv.cfg", "");
        wheels(&tree, site);
        let search = tree.with(&[(name, "x"), ("CARGO_MANIFEST_DIR", "project")]);
        assert_finds(&tree, &search, site);
        let is_found = search.variable("PYTHONNOUSERSITE", "1").find().is_ok();
        assert_eq!(is_found, name != "PYTHONUSERBASE");
    }
}

#[test]
fn a_python_takes_the_place_only_of_an_install_that_cannot_be_used() {
    let tree = Tree::new(Linux);
    let site = "home/.local/lib/python3.12/site-packages";
    tree.rocm(&format!("{site}/torch"));
    let search = tree.with(&[("HOME", "home")]);
    tree.library("opt/rocm/lib/libamdhip64.so.5", &[]);
    let install = search.find().unwrap();
    assert_eq!(tree.roots(&install), [format!("{site}/torch")]);
    assert_eq!(install.warnings(), []);

    tree.rocm("usr");
    let survey = search.survey();
    assert_eq!(tree.roots(survey.chosen().unwrap()), ["usr"]);
    assert_eq!(survey.warnings(), []);
    assert_eq!(survey.others()[1].source(), install.source());
}

#[test]
fn wheels_go_before_the_display_driver() {
    let tree = Tree::new(Windows);
    tree.library("Windows/System32/amdhip64_7.dll", &[]);
    wheels(&tree, STORE);
    let search = tree.with(&[("LOCALAPPDATA", "local")]);
    let survey = search.survey();
    assert!(tree.roots(survey.chosen().unwrap())[0].starts_with(STORE));
    assert_eq!(survey.warnings(), []);
    assert_eq!(survey.others()[0].source(), &Source::Driver);

    let kept = search.variable("ROCM_PATH", tree.path("Windows/System32"));
    assert_eq!(tree.roots(&kept.find().unwrap()), ["Windows/System32"]);
}

#[test]
fn a_newer_display_driver_stays_and_every_missing_part_points_to_the_wheels() {
    let tree = Tree::new(Windows);
    tree.library("Windows/System32/amdhip64_8.dll", &[]);
    let search = tree.with(&[("LOCALAPPDATA", "local")]);
    assert_eq!(search.find().unwrap().warnings(), []);

    wheels(&tree, STORE);
    let install = search.find().unwrap();
    assert_eq!(install.source(), &Source::Driver);
    let words = &["set ROCM_PATH to", STORE];
    assert_says(only_warning(&install), Ambiguous, words);
    assert_says(
        &install.require(Library::Hiprtc).unwrap_err(),
        Missing,
        words,
    );
    assert_says(&install.require_clang().unwrap_err(), Missing, words);

    let advised = search.variable("ROCM_PATH", tree.path(STORE));
    assert!(tree.roots(&advised.find().unwrap())[0].starts_with(STORE));
}

#[test]
fn a_choice_among_several_pythons_is_reported() {
    let tree = Tree::new(Linux);
    tree.write("home/.local/lib/python3.12/site-packages/six.py", "");
    let search = tree.with(&[("HOME", "home"), ("PYTHONPATH", "a|b|a")]);
    assert_says(&search.find().unwrap_err(), NotFound, &["home/.local/lib"]);
    wheels(&tree, "a");
    assert_eq!(search.find().unwrap().warnings(), []);
    wheels(&tree, "b");
    let words = &["/a is used, and not", "/b", "ROCM_PATH"];
    assert_says(only_warning(&search.find().unwrap()), Ambiguous, words);
}

#[test]
fn the_project_is_the_one_that_holds_the_program_and_never_the_working_directory() {
    let site = |project| match Platform::HOST {
        Windows => format!("{project}/.venv/Lib/site-packages"),
        _ => format!("{project}/.venv/lib/python3.12/site-packages"),
    };
    let command = |tree: &Tree| {
        // The process starts in the tree's top. The folder `outer` is no project.
        for project in [".", "outer", "outer/project"] {
            tree.write(&format!("{project}/.venv/pyvenv.cfg"), "");
            wheels(tree, &site(project));
        }
        tree.write("outer/project/Cargo.toml", "");
        let program = tree.write("outer/project/target/debug/program.exe", "");
        fs::copy(std::env::current_exe().unwrap(), &program).unwrap();
        let mut command = Command::new(program);
        command.env("PYTHONPATH", site("."));
        command.env("CARGO_MANIFEST_DIR", ".");
        command
    };
    let body = |tree: &Tree| {
        let survey = Search::new().survey();
        let seen: Vec<_> = (survey.chosen().into_iter().chain(survey.others()))
            .filter(|install| install.roots()[0].starts_with(tree.path("")))
            .map(|install| install.source().clone())
            .collect();
        assert_eq!(seen, [Source::Python(tree.path(&site("outer/project")))]);
    };
    in_process(std::any::type_name_of_val(&body), command, body);
}
