//! What `--full` adds to the report for people.

use std::io::{Result, Write};

use super::Full;
use super::finding::{Finding, Outcome};
use super::json::FIGURES;

pub fn write(full: &Full, out: &mut dyn Write) -> Result<()> {
    let Some(gpu) = full.gpu else {
        return writeln!(
            out,
            "Nothing more was tried, since that needs a GPU that runs a kernel."
        );
    };
    writeln!(out, "\nTried on GPU {}: {}", gpu.index, gpu.name)?;
    if let Some(speed) = full.speed() {
        let simulated = if full.is_simulated {
            " (simulated)"
        } else {
            ""
        };
        writeln!(out, "\nSpeed{simulated}: {}", speed.detail)?;
        if full.is_simulated {
            writeln!(
                out,
                "  These are the simulator's times on this CPU, and say nothing of a GPU."
            )?;
        }
        for (key, label, unit, scale) in FIGURES {
            match speed.data[key].as_f64() {
                Some(figure) => writeln!(
                    out,
                    "  {label:<32} {:>9.2} {unit}{simulated}",
                    figure * scale
                )?,
                None => writeln!(out, "  {label:<32} {}", outcome(speed))?,
            }
        }
    }
    if full.libraries().next().is_some() {
        writeln!(out, "\nComputations")?;
    }
    for (library, finding) in full.libraries() {
        writeln!(
            out,
            "  {library:<10} {:<10} {}",
            outcome(finding),
            finding.detail
        )?;
    }
    if full.defects().next().is_none() {
        return Ok(());
    }
    writeln!(
        out,
        "\n{:<31} {:<10} expected",
        "Known defects of ROCm", "found"
    )?;
    for row in full.defects() {
        let expected = row
            .expected
            .map_or("?", |it| if it { "present" } else { "absent" });
        let mark = if row.is_surprise() { "SURPRISE" } else { "" };
        let line = format!(
            "  {:<29} {:<10} {expected:<8} {mark}",
            row.defect,
            outcome(row.finding)
        );
        writeln!(out, "{}\n      {}", line.trim_end(), row.finding.detail)?;
    }
    let count = |name| {
        full.defects()
            .filter(|row| row.finding.outcome.names().0 == name)
            .count()
    };
    let [present, absent, skipped, failed] =
        ["present", "absent", "not-tried", "failed"].map(count);
    writeln!(
        out,
        "\n{present} present, {absent} absent, {skipped} not tried, {failed} failed. Surprises: {}.",
        full.defects().filter(|row| row.is_surprise()).count()
    )
}

fn outcome(finding: &Finding) -> &'static str {
    match finding.outcome {
        Outcome::Failed => "FAILED",
        Outcome::NotTried(_) => "not tried",
        outcome => outcome.names().0,
    }
}
