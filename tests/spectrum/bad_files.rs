//! A bad file gets an error that names it and the cause, before any GPU is needed.

use crate::wav::{Format, file, tones};
use crate::{CHORD, analyse, example};

#[track_caller]
fn assert_refused(bytes: &[u8], words: &str) {
    let error = analyse(bytes).unwrap_err();
    assert!(error.contains(words), "{error:?} lacks {words:?}");
}

fn mono(format: Format, samples: &[f64]) -> Vec<u8> {
    file(format, 8000, &[samples])
}

#[test]
fn a_missing_file_and_a_folder_are_named() {
    let folder = tempfile::tempdir().unwrap();
    for path in [&folder.path().join("missing.wav"), folder.path()] {
        let error = example::run(Some(path)).unwrap_err().to_string();
        let cause = std::fs::read(path).unwrap_err();
        assert_eq!(error, format!("{}: {cause}", path.display()));
    }
}

#[test]
fn other_kinds_of_file_are_refused() {
    assert_refused(b"", "the file is empty");
    assert_refused(&b"time,value\n0,0.5\n".repeat(10), "Invalid wav header");
    let mut compressed = mono(Format::Int(16), &tones(8000, 100, &CHORD));
    compressed[20] = 0x55;
    assert_refused(&compressed, "Unsupported wav format");
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let samples = tones(8000, 40, &CHORD);
    let whole = file(Format::Int(24), 8000, &[&samples, &samples]);
    for len in 1..44 {
        let error = analyse(&whole[..len]).unwrap_err();
        assert!(error.contains("cut short") || error.contains("Invalid wav header"));
    }
    for len in 44..whole.len() {
        assert_refused(&whole[..len], "cut short");
    }
    assert_refused(&whole[..44 + 30 * 6], "it has 30 of 40 samples");
}

#[test]
fn a_file_from_a_pipe_is_read_to_its_end() {
    // The last sample is the only bad one, so an error about it shows that all were read.
    let mut samples = tones(8000, 100, &CHORD);
    samples[99] = f64::NAN;
    for stated in [
        0u32,
        0x7fff_0000,
        0x7fff_f000,
        0x7fff_ffff,
        0x8000_0000,
        u32::MAX,
    ] {
        let mut piped = mono(Format::Float(32), &samples);
        piped[4..8].copy_from_slice(&stated.saturating_add(36).to_le_bytes());
        piped[40..44].copy_from_slice(&stated.to_le_bytes());
        assert_refused(&piped, "sample 99 is NaN");
    }
}

#[test]
fn no_damage_to_the_header_gets_past_or_panics() {
    let silence = file(Format::Int(16), 8000, &[&[0.0; 40], &[0.0; 40]]);
    for at in 0..44 {
        for value in [0, 1, 3, 0x7f, 0xff] {
            let mut damaged = silence.clone();
            damaged[at] = value;
            // Errors about the file start with its path, and those of the GPU do not.
            let error = analyse(&damaged).unwrap_err();
            assert!(std::path::Path::new(&error).is_absolute(), "{error}");
        }
    }
}

#[test]
fn too_few_samples_are_refused() {
    for len in [0, 1, 15] {
        let bytes = mono(Format::Int(16), &tones(8000, len, &CHORD));
        assert_refused(&bytes, &format!("too short: it has {len} samples"));
    }
}

#[test]
fn silence_is_refused() {
    for format in [Format::Int(8), Format::Int(16), Format::Float(32)] {
        assert_refused(&mono(format, &[0.0; 100]), "the file is silent");
    }
}

#[test]
fn samples_that_are_no_numbers_are_refused() {
    let good = tones(8000, 100, &CHORD);
    for (value, words) in [(f64::NAN, "is NaN"), (f64::NEG_INFINITY, "is -inf")] {
        let mut bad = good.clone();
        bad[37] = value;
        let bytes = file(Format::Float(32), 8000, &[&good, &bad]);
        assert_refused(&bytes, &format!("sample 37 {words}"));
    }
}

#[test]
fn no_sample_rate_or_no_channels_is_refused() {
    let samples = tones(8000, 100, &CHORD);
    assert_refused(&file(Format::Int(16), 0, &[&samples]), "sample rate");
    let mut bytes = mono(Format::Int(16), &samples);
    bytes[22] = 0;
    assert_refused(&bytes, "channel");
}
