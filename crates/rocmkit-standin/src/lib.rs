//! The simulated GPU, as a library that takes the place of AMD's HIP runtime.
//!
//! Each export is one jump into `rocmkit-sim`, which leaves the arguments as they are. So the
//! simulator is compiled once, and only this library carries HIP's symbol names.
#![cfg(all(target_arch = "x86_64", any(target_os = "linux", windows)))]

macro_rules! export {
    ($($version:literal [$($name:ident)*])*) => {$($(
        // SAFETY: the names are those of the library that this one replaces, and the body jumps
        // to a function that has the signature which callers of that name expect.
        #[unsafe(no_mangle)]
        #[unsafe(naked)]
        unsafe extern "C" fn $name() {
            std::arch::naked_asm!(
                #[cfg(target_os = "linux")]
                concat!(".symver ", stringify!($name), ", ", stringify!($name), "@@@", $version),
                "jmp qword ptr [rip + {table} + {offset}]",
                table = sym rocmkit_sim::TABLE,
                offset = const std::mem::offset_of!(rocmkit_sim::Table, $name),
            )
        }
    )*)*};
}

rocmkit_sim::__exports!(export);
