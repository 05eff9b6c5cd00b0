//! An output that cannot be written.

#![cfg(target_os = "linux")]

use std::fs::File;

use crate::support::Home;

#[test]
fn a_full_output_gives_the_usual_exit_status() {
    let home = Home::new();
    home.write(
        "a.co",
        include_bytes!("../../../rocmkit-object/tests/data/sample.co"),
    );
    let full = || File::options().write(true).open("/dev/full").unwrap();
    for (args, code) in [
        (&["inspect", "nope"][..], 1),
        (&["inspect", "a.co"], 1),
        (&["extract", "a.co", "-o", "out"], 1),
        (&["sdk", "remove", "nope"], 1),
        // It has only a note to give, that nothing is installed.
        (&["sdk", "list"], 0),
        (&["nope"], 2),
    ] {
        let status = home.rocmkit(args).stdout(full()).stderr(full()).status();
        assert_eq!(status.unwrap().code(), Some(code), "{args:?}");
    }
}
