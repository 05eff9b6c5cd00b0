//! What a routine accepts for right-hand sides and solutions.

use crate::hip::{Buffer, Matrix, MatrixMut, Slice, SliceMut, Vector, VectorMut};
use crate::library::operand::Operand;
use crate::rocblas::{Float, MatrixIn, MatrixOut, VectorIn, VectorOut};
use std::marker::PhantomData;

/// Columns that a routine reads: those of any [`MatrixIn`], or any [`VectorIn`] as one column.
#[derive(Clone, Debug)]
pub struct ColumnsIn<'a, T>(pub(super) Operand<'a>, PhantomData<fn() -> T>);

/// Columns that a routine writes: those of any [`MatrixOut`], or any [`VectorOut`] as one column.
#[derive(Debug)]
pub struct ColumnsOut<'a, T>(pub(super) Operand<'a>, PhantomData<fn() -> T>);

/// A vector, which is stored as a row, as a matrix of one column.
pub(super) fn column(mut vector: Operand<'_>) -> Operand<'_> {
    vector.shape.is_vector = false;
    vector.t()
}

macro_rules! conversions {
    ($($name:ident from $via:ident, $convert:path, &$($mut:ident)? [$view:ident]: $from:tt;)*) => {$(
        conversions!(@each $name, $via, $convert, [] $from);
        conversions!(@each $name, $via, $convert, [] [
            $via<'a, T>, &'a $($mut)? [$view<'_, T>], &'a $($mut)? Vec<$view<'_, T>>
        ]);
        conversions!(@each $name, $via, $convert, [N] [&'a $($mut)? [$view<'_, T>; N]]);
    )*};
    (@each $name:ident, $via:ident, $convert:path, $length:tt [$($from:ty),*]) => {$(
        conversions!(@one $name, $via, $convert, $length $from);
    )*};
    (@one $name:ident, $via:ident, $convert:path, [$($length:ident)?] $from:ty) => {
        impl<'a, T: Float $(, const $length: usize)?> From<$from> for $name<'a, T> {
            fn from(value: $from) -> Self {
                Self($convert($via::<T>::from(value).0), PhantomData)
            }
        }
    };
}

conversions! {
    ColumnsIn from MatrixIn, std::convert::identity, &[Matrix]: [
        Matrix<'a, T>, &Matrix<'a, T>, &'a MatrixMut<'_, T>
    ];
    ColumnsIn from VectorIn, column, &[Vector]: [
        &'a Buffer<T>, Slice<'a, T>, &Slice<'a, T>, &'a SliceMut<'_, T>,
        Vector<'a, T>, &Vector<'a, T>, &'a VectorMut<'_, T>
    ];
    ColumnsOut from MatrixOut, std::convert::identity, &mut [MatrixMut]: [
        MatrixMut<'a, T>, &'a mut MatrixMut<'_, T>
    ];
    ColumnsOut from VectorOut, column, &mut [VectorMut]: [
        &'a mut Buffer<T>, SliceMut<'a, T>, &'a mut SliceMut<'_, T>,
        VectorMut<'a, T>, &'a mut VectorMut<'_, T>
    ];
}
