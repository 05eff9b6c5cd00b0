//! The environment that MIOpen needs.

use std::env;
use std::sync::Once;

/// Makes MIOpen keep its files under the target folder, and find its headers. Every test of the
/// process that runs C code must call this first.
pub fn set_up() {
    static SET_UP: Once = Once::new();
    SET_UP.call_once(|| {
        let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/miopen");
        std::fs::create_dir_all(folder).unwrap();
        let headers = env::join_paths(rocmkit::install().unwrap().include_dirs()).unwrap();
        // SAFETY: every test that runs C code waits here first.
        unsafe {
            for name in [
                "MIOPEN_USER_DB_PATH",
                "MIOPEN_CUSTOM_CACHE_DIR",
                "AMD_COMGR_CACHE_DIR",
            ] {
                env::set_var(name, folder);
            }
            // MIOpen looks for headers under `ROCM_PATH`, which it does not read as a list.
            env::set_var("CPLUS_INCLUDE_PATH", headers);
            // Debian's build offers these kernels, and lacks them.
            if env::var_os("ROCMKIT_TEST_ROCM_7_2").is_some() {
                env::set_var("MIOPEN_DEBUG_CONV_WINOGRAD", "0");
            }
        }
    });
}
