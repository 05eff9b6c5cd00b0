//! `cargo xtask bench overhead`: one benchmark, built against today's crate and the latest release.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::cargo::{Cargo, quote};
use crate::paths;
use crate::process::Run;
use crate::setup::release::RELEASES;

const ROUNDS: usize = 9;

/// The heading of each unit that the benchmark reports in.
const HEADINGS: [(&str, &str); 3] = [
    ("ns", "Nanoseconds"),
    ("allocations", "Heap allocations"),
    ("growth", "Times as long at ten times the size"),
];

/// Prints each row's median for both, from rounds in which they take turns at every row.
pub fn command() -> Result<()> {
    let release = RELEASES.last().context("there is no release")?;
    let programs = [
        build("today", paths::root())?,
        build(release.name(), &release.tree()?)?,
    ];
    let [today, released] = programs.map(|mut program| program.spawn());
    let mut programs = [today?, released?];
    let mut rows: Vec<(String, [Vec<f64>; 2])> = Vec::new();
    loop {
        let (label, today) = measure(&mut programs[0])?;
        let index = rows.iter().position(|(known, _)| *known == label);
        let index = index.unwrap_or_else(|| {
            rows.push((label, Default::default()));
            rows.len() - 1
        });
        let figures = &mut rows[index].1;
        if figures[0].len() == ROUNDS {
            break;
        }
        figures[0].push(today);
        figures[1].push(measure(&mut programs[1])?.1);
    }
    for program in &mut programs {
        // This closes its input, at which it ends.
        program.wait()?;
    }
    for (unit, heading) in HEADINGS {
        println!("\n{heading:<44}{:>9}{:>9}", "today", release.name());
        for (label, figures) in &mut rows {
            let Some(name) = label.strip_prefix(unit) else {
                continue;
            };
            let [today, released] = figures.each_mut().map(|figures| median(figures));
            print!("  {:<42}{today:9.1}{released:9.1}", name.trim_start());
            match unit {
                "ns" => println!("  {:.2} of the release's", today / released),
                _ => println!(),
            }
        }
    }
    Ok(())
}

fn median(figures: &mut [f64]) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// Has the program measure its next row, and gives that row's unit and name, and its figure.
fn measure(program: &mut Child) -> Result<(String, f64)> {
    let mut line = String::new();
    writeln!(program.stdin.as_mut().expect("it is piped"))?;
    // It prints one line for each that it reads, so the buffer takes nothing of the next.
    BufReader::new(program.stdout.as_mut().expect("it is piped")).read_line(&mut line)?;
    let Some((label, figure)) = line.trim_end().rsplit_once('\t') else {
        bail!("the benchmark ended early ({})", program.wait()?);
    };
    Ok((label.into(), figure.parse()?))
}

/// Builds the benchmark against the crate in `tree`, and gives the command that starts it.
fn build(name: &str, tree: &Path) -> Result<Command> {
    let (folder, target) = (paths::scratch("overhead").join(name), paths::target());
    let source = paths::root().join("benches/overhead/main.rs");
    let (source, dependency) = (quote(paths::text(&source)?), quote(paths::text(tree)?));
    let manifest = format!(
        "[workspace]\n[package]\nname = \"overhead-{name}\"\nedition = \"2024\"\n\
         [[bin]]\nname = \"overhead-{name}\"\npath = {source}\n\
         [dependencies]\nrocmkit = {{ path = {dependency}, default-features = false }}\n"
    );
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::copy(tree.join("Cargo.lock"), folder.join("Cargo.lock"))?;
    Cargo::default()
        .with("CARGO_TARGET_DIR", target)
        .with("CARGO_TARGET_TMPDIR", &folder)
        .command("build --release")
        .current_dir(&folder)
        .run()?;
    let mut program = Command::new(target.join(format!("release/overhead-{name}")));
    program.arg("--paced");
    program.stdin(Stdio::piped()).stdout(Stdio::piped());
    Ok(program)
}
