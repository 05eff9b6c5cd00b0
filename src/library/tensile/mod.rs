//! Making sure that rocBLAS can read its Tensile data, without which it ends the process. MIOpen
//! has a rocBLAS handle too.

#[cfg(windows)]
mod narrow;

use crate::defects::Defect;
use crate::sync::{Lock, Rank};
use crate::{Device, Result};

/// Call it before creating a rocBLAS handle for `device`.
pub(crate) fn prepare(device: &Device) -> Result<()> {
    /// The processors whose data has passed. rocBLAS too looks for it only once.
    static CHECKED: Lock<Vec<String>> = Lock::new(Rank::Leaf, Vec::new());

    let (install, target) = (crate::install()?, device.target());
    let mut checked = CHECKED.lock();
    if checked.iter().any(|known| known == target.processor()) {
        return Ok(());
    }
    if Defect::DamagedTensileData.applies() {
        install.check_rocblas(target)?;
    }
    // Once there is a handle, rocBLAS may be reading the variable.
    #[cfg(windows)]
    if checked.is_empty()
        && Defect::NarrowTensilePath.applies()
        && let Some(folder) = install.rocblas_data_folder()
        && !narrow::publish(&folder)
    {
        let message = format_args!(
            "rocBLAS cannot open {}, which has no name in the system's ANSI code page",
            folder.display()
        );
        return Err(crate::Error::new(crate::ErrorKind::Unsupported, message).with_remedy(
            "copy that folder to a path of ASCII characters, and set ROCBLAS_TENSILE_LIBPATH to it",
        ));
    }
    checked.push(target.processor().to_owned());
    Ok(())
}
