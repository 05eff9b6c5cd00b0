//! What an error offers beyond its text.

use std::error::Error as _;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};

use rocmkit_object::{Binary, Error, Target};

#[test]
fn the_systems_error_is_the_source_and_survives_a_clone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("absent");
    let error = Binary::open(&path).unwrap_err();
    let expected = path.metadata().unwrap_err();
    assert_eq!(error.to_string(), format!("{}: {expected}", path.display()));
    assert_eq!(error, Binary::open(&path).unwrap_err());

    let copy = error.clone();
    drop(error);
    let source = copy.source().unwrap().downcast_ref::<io::Error>();
    assert_eq!(source.unwrap().kind(), io::ErrorKind::NotFound);
}

#[test]
fn a_refusal_of_our_own_has_no_source() {
    fn portable(error: impl std::error::Error + Send + Sync + UnwindSafe + RefUnwindSafe + Unpin) {
        assert!(error.source().is_none());
    }
    let error: Error = "sm_90".parse::<Target>().unwrap_err();
    portable(error);
}
