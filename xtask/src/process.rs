//! Running other programs, with errors that say which one failed.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Ways to run a [`Command`] that turn a failure into an error.
pub trait Run {
    /// Runs with the terminal attached.
    fn run(&mut self) -> Result<()>;

    /// Returns the standard output. What the program said is shown only if it fails.
    fn read(&mut self) -> Result<String>;

    /// Runs Rust tests and shows their output. The error repeats what the failed ones said.
    fn run_tests(&mut self) -> Result<()>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| cannot_start(self))?;
        ensure!(status.success(), "`{}` failed ({status})", show(self));
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stdin(Stdio::null()).output();
        let output = output.with_context(|| cannot_start(self))?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        ensure!(
            output.status.success(),
            "`{}` failed ({}):\n{stdout}{}",
            show(self),
            output.status,
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        Ok(stdout.into_owned())
    }

    fn run_tests(&mut self) -> Result<()> {
        let child = self.stdout(Stdio::piped()).spawn();
        let mut child = child.with_context(|| cannot_start(self))?;
        let lines = BufReader::new(child.stdout.take().expect("it is piped")).split(b'\n');
        let lines = lines.map_while(Result::ok);
        let lines = lines.map(|line| String::from_utf8_lossy(&line).into_owned());
        let failures = failures(lines.inspect(|line| println!("{line}")));
        let status = child.wait()?;
        ensure!(
            status.success(),
            "`{}` failed ({status})\n{failures}",
            show(self)
        );
        Ok(())
    }
}

/// The first lines of each failed test's report, out of all that the test harness printed.
fn failures(lines: impl Iterator<Item = String>) -> String {
    const LINES_A_TEST: usize = 20;
    let (mut kept, mut room) = (String::new(), 0);
    for line in lines {
        if line.starts_with("---- ") && line.ends_with(" stdout ----") {
            room = LINES_A_TEST;
        } else if line == "failures:" || line == "stack backtrace:" {
            room = 0;
        }
        if room > 0 {
            room -= 1;
            kept += &(line + "\n");
        }
    }
    kept
}

/// Git, working in `folder`.
pub fn git(folder: impl AsRef<Path>) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder);
    git
}

/// The error for a program that could not be started.
pub fn cannot_start(command: &Command) -> String {
    format!("cannot start `{}`", command.get_program().display())
}

/// The command line, for people to read.
fn show(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let mut words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    // Cargo's settings would bury the rest.
    while let Some(at) = words.iter().position(|word| word == "--config") {
        words.drain(at..words.len().min(at + 2));
    }
    // And so would the variables that a runner is given.
    if words[0] == "env" {
        words.retain(|word| word != "env" && !word.contains('='));
    }
    words.join(" ")
}

/// Becomes `command`, so that its exit status and its signals are this process's.
pub fn hand_over(command: &mut Command) -> Result<()> {
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(command);
    #[cfg(not(unix))]
    let error = match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    };
    Err(error).context(cannot_start(command))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_reports_of_failed_tests_are_kept() {
        let first = "---- a stdout ----\nthread 'a' panicked:\n1 is not 2\n";
        let second = "---- b stdout ----\nError: no device\n";
        let output = format!(
            "test a ... FAILED\nfailures:\n\n{first}stack backtrace:\n  0: main\n\
             {second}failures:\n    a\n    b\ntest result: FAILED\ntest c ... ok\n"
        );
        let kept = super::failures(output.lines().map(String::from));
        assert_eq!(kept, format!("{first}{second}"));
    }
}
