//! What the simulator says by itself, on standard error.

use std::io::Write;

/// Prints a fault. A library above may turn the status into one of its own, and lose the text.
pub fn print(text: &str) {
    // With standard error closed, the failed call still has the text.
    let _ = std::io::stderr().write_all(format!("rocmkit-sim: {text}\n").as_bytes());
}
