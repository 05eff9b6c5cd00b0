//! Every C function that computes, by routine and precision.
//!
//! A table has a row for each precision: s, d, c and z, unless it says otherwise. A row has the
//! plain, `_batched` and `_strided_batched` functions and then their `_64` forms, with `_` for one
//! that rocBLAS lacks. Each is called through its binding in `sys`, so the compiler checks that it
//! takes as many arguments as the table names. A program gets code only for the rows that it uses,
//! as long as each function that chooses a row is generic or `#[inline]`.

mod extended;
mod level1;
mod level2;
mod level3;
mod word;

pub(crate) use {extended::*, level1::*, level2::*, level3::*, word::*};

use crate::Result;
use crate::sys::rocblas::{self as api, rocblas_handle, rocblas_status};
use std::mem::transmute_copy;
use std::ptr;

const CHECKS_LAUNCHES: bool = true;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Plain,
    Listed,
    Strided,
}

/// One routine in one precision.
#[derive(Clone, Copy)]
pub(crate) struct Routine(pub [Option<Entry>; 6]);

impl Routine {
    pub fn entry(&self, form: Form, wide: bool) -> Option<&Entry> {
        self.0[form as usize + 3 * usize::from(wide)].as_ref()
    }

    /// The same routine without its `_64` functions.
    pub fn narrow(mut self) -> Self {
        self.0[3..].fill(None);
        self
    }

    pub fn name(&self) -> &'static str {
        self.0
            .iter()
            .flatten()
            .next()
            .map_or("", |entry| entry.name)
    }
}

/// One C function.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub name: &'static str,
    /// Whether the function returns an error when HIP refuses one of its launches.
    pub checks_launches: bool,
    /// The binding, without its type.
    function: fn(),
    /// Calls `function` by its true type.
    caller: unsafe fn(&Self, rocblas_handle, &[Word]) -> Result<rocblas_status>,
}

impl Entry {
    pub const fn new<F: Function>(name: &'static str, checks_launches: bool, function: F) -> Self {
        Self {
            name,
            checks_launches,
            // SAFETY: a `Function` is a function pointer too, and only `caller` uses this one.
            function: unsafe { transmute_copy(&function) },
            // SAFETY: the pointer was an `F`. The caller of `call` answers for the arguments.
            caller: |entry, handle, words| unsafe {
                (*ptr::from_ref(&entry.function).cast::<F>()).call(entry.name, handle, words)
            },
        }
    }

    /// # Safety
    /// As for the C function.
    pub unsafe fn call(&self, handle: rocblas_handle, words: &[Word]) -> Result<rocblas_status> {
        // SAFETY: the caller is responsible for the arguments.
        unsafe { (self.caller)(self, handle, words) }
    }

    /// Whether it is an `_ex` function, which is told its types at run time.
    pub fn is_ex(&self) -> bool {
        self.name.ends_with("_ex") || self.name.contains("_ex_")
    }
}

/// Defines tables, each written as `NAME(parameters)(what a strided batch adds) { [row] ... }`. The
/// functions are those of the parent module's `api`, and that module has a `CHECKS_LAUNCHES` for
/// their [`Entry`]s.
macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident $parameters:tt $strides:tt { $($row:tt)* })*) => {$(
        $(#[$doc])*
        pub(crate) const $name: [$crate::rocblas::table::Routine; [$(tables!(@unit $row)),*].len()] =
            [$(tables!(@row $parameters $strides $row)),*];
    )*};
    (@unit $row:tt) => { () };
    (@row ($($p:ident)*) ($($s:ident)*) [$a:tt $b:tt $c:tt $d:tt $e:tt $f:tt]) => {
        $crate::rocblas::table::Routine([
            tables!(@entry $a $($p)*),
            tables!(@entry $b $($p)* count),
            tables!(@entry $c $($p)* $($s)* count),
            tables!(@entry $d $($p)*),
            tables!(@entry $e $($p)* count),
            tables!(@entry $f $($p)* $($s)* count),
        ])
    };
    (@entry _ $($p:ident)*) => { None };
    // `$never` matches nothing. It makes `_` repeat once for each parameter.
    (@entry $function:ident $($p:ident $(; $never:tt)?)*) => {
        Some($crate::rocblas::table::Entry::new(
            stringify!($function),
            super::CHECKS_LAUNCHES,
            super::api::$function as unsafe fn(_, $(_ $($never)?),*) -> _,
        ))
    };
}

pub(crate) use tables;

/// The row of a table for the type `T`. With `or`, a 16-bit float gets the only row of the second
/// table.
macro_rules! row {
    ($table:ident[$type:ty]) => {
        &const { $crate::rocblas::table::$table[<$type>::KIND as usize] }
    };
    ($table:ident[$type:ty] or $half:ident) => {
        &const {
            if <$type>::KIND.is_half() {
                $crate::rocblas::table::$half[0]
            } else {
                $crate::rocblas::table::$table[<$type>::KIND as usize]
            }
        }
    };
    ($table:ident) => {
        &const { $crate::rocblas::table::$table[0] }
    };
}

pub(super) use row;
