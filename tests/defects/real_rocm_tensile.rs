//! rocBLAS's real data, with files missing or cut short.

use crate::rig::{IDEAL, needs_workaround, under};
use crate::support::{self, assert_error};
use rocmkit::defects::Defect;
use rocmkit::rocblas::Blas;
use rocmkit::{ErrorKind, Matrix, MatrixMut, Result};
use std::fs;
use std::path::{Path, PathBuf};

const INDEX: &str = "TensileLibrary_lazy_gfx1151.dat";
/// What a product of column-major `f32` matrices uses.
const PART: &str = "TensileLibrary_Type_SS_Contraction_l_Ailk_Bljk_Cijk_Dijk";

/// Leads rocBLAS to a folder of links to its data. A crash leaves it behind, so each test has its own.
fn linked_data(test: &str) -> PathBuf {
    let real = rocmkit::install().unwrap().rocblas_data_folder().unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("tensile-{test}"));
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    for file in fs::read_dir(real).unwrap().map(|file| file.unwrap()) {
        std::os::unix::fs::symlink(file.path(), folder.join(file.file_name())).unwrap();
    }
    // SAFETY: each scenario has a process of its own, which has started no thread yet.
    unsafe { std::env::set_var("ROCBLAS_TENSILE_LIBPATH", &folder) };
    folder
}

/// Replaces the link with what `change` makes of the file's bytes, and returns them as they were.
fn damage(file: &Path, change: fn(Vec<u8>) -> Option<Vec<u8>>) -> Vec<u8> {
    let bytes = fs::read(file).unwrap();
    fs::remove_file(file).unwrap();
    if let Some(changed) = change(bytes.clone()) {
        fs::write(file, changed).unwrap();
    }
    bytes
}

fn halve(bytes: Vec<u8>) -> Option<Vec<u8>> {
    Some(bytes[..bytes.len() / 2].to_vec())
}

fn product() -> Result<Vec<f32>> {
    let stream = support::stream();
    let blas = Blas::new(&stream)?;
    let (x, mut y) = (stream.upload(&[1.0f32, 2.0, 3.0, 4.0])?, stream.alloc(4)?);
    let x = Matrix::col_major(&x, 2, 2)?;
    blas.gemm(1.0, x, x, 0.0, MatrixMut::col_major(&mut y, 2, 2)?)?;
    stream.download(&y)
}

#[test]
#[ignore = "needs rocBLAS: run `cargo xtask test`"]
fn an_index_that_is_cut_short_is_an_error() {
    needs_workaround(Defect::DamagedTensileData, &[IDEAL], "SIGABRT", || {
        damage(&linked_data("index").join(INDEX), halve);
        assert_error(product(), ErrorKind::NoCodeForDevice, INDEX);
    });
}

#[test]
#[ignore = "needs rocBLAS: run `cargo xtask test`"]
fn a_missing_part_is_an_error() {
    needs_workaround(Defect::DamagedTensileData, &[IDEAL], "SIGSEGV", || {
        damage(
            &linked_data("part").join(format!("{PART}_gfx1151.dat")),
            |_| None,
        );
        assert_error(product(), ErrorKind::NoCodeForDevice, PART);
    });
}

#[test]
#[ignore = "needs rocBLAS: run `cargo xtask test`"]
fn every_kind_of_file_is_checked_and_mended_data_works() {
    under(&[IDEAL], || {
        let folder = linked_data("all");
        let parts = [
            "gfx1151.dat",
            "gfx1151.co",
            "fallback.dat",
            "fallback_gfx1151.hsaco",
        ];
        let parts = parts.map(|end| format!("{PART}_{end}"));
        for name in parts
            .iter()
            .map(String::as_str)
            .chain([INDEX, "Kernels.so-000-gfx1151.hsaco"])
        {
            let file = folder.join(name);
            let but_one = |bytes: Vec<u8>| Some(bytes[..bytes.len() - 1].to_vec());
            let changes: [fn(_) -> _; 4] = [|_| None, |_| Some(Vec::new()), halve, but_one];
            for change in changes {
                let whole = damage(&file, change);
                assert_error(
                    Blas::new(&support::stream()),
                    ErrorKind::NoCodeForDevice,
                    "gfx1151",
                );
                fs::write(&file, whole).unwrap();
            }
        }
        assert_eq!(product().unwrap(), [7.0, 10.0, 15.0, 22.0]);
    });
}
