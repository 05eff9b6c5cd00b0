//! What a routine accepts for a vector or a matrix.

use super::Number;
use crate::hip::{
    Buffer, GrowableBuffer, Matrix, MatrixMut, ReadOnlyBuffer, Slice, SliceMut, UnifiedBuffer,
    Vector, VectorMut,
};
use crate::library::operand::Operand;
use std::marker::PhantomData;

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name<'a, T>(pub(crate) Operand<'a>, PhantomData<fn() -> T>);
    )*};
}

parameters! {
    /// A vector that a routine reads: a `&Buffer`, a [`Slice`], a [`Vector`], or a slice, array or
    /// `Vec` of `Vector`s by reference.
    VectorIn;
    /// A vector that a routine writes: a `&mut Buffer`, a [`SliceMut`], a [`VectorMut`], or a
    /// slice, array or `Vec` of `VectorMut`s by mutable reference.
    VectorOut;
    /// A matrix that a routine reads: a [`Matrix`], its conjugate transpose [`h`](Matrix::h), or a
    /// slice, array or `Vec` of `Matrix` by reference.
    MatrixIn;
    /// A matrix that a routine writes: a [`MatrixMut`], or a slice, array or `Vec` of them by
    /// mutable reference.
    MatrixOut;
}

macro_rules! conversions {
    ($($name:ident: $view:ident, $make:ident, $written:literal, &$($mut:ident)? [$($from:ty),*];)*) => {$(
        conversions!(@each $name, $view, $make, $($from),*);

        impl<'a, T: Number> From<&'a $($mut)? [$view<'_, T>]> for $name<'a, T> {
            fn from(views: &'a $($mut)? [$view<'_, T>]) -> Self {
                let views: &'a [$view<'a, T>] = views;
                let member = |view: &$view<'a, T>| Operand::$make(view.as_raw(), view.access(), view.layout());
                Self(Operand::list(T::KIND, $written, &mut views.iter().map(member)), PhantomData)
            }
        }

        impl<'a, T: Number, const N: usize> From<&'a $($mut)? [$view<'_, T>; N]> for $name<'a, T> {
            fn from(views: &'a $($mut)? [$view<'_, T>; N]) -> Self {
                Self::from(&$($mut)? views[..])
            }
        }

        impl<'a, T: Number> From<&'a $($mut)? Vec<$view<'_, T>>> for $name<'a, T> {
            fn from(views: &'a $($mut)? Vec<$view<'_, T>>) -> Self {
                Self::from(&$($mut)? views[..])
            }
        }
    )*};
    (@each $name:ident, $view:ident, $make:ident, $($from:ty),*) => {$(
        impl<'a, T: Number> From<$from> for $name<'a, T> {
            fn from(value: $from) -> Self {
                let view: $view<'a, T> = value.into();
                Self(Operand::$make(view.as_raw(), view.access(), view.layout()), PhantomData)
            }
        }
    )*};
}

conversions! {
    VectorIn: Vector, vector, false, &[
        &'a Buffer<T>, Slice<'a, T>, &Slice<'a, T>, &'a SliceMut<'_, T>,
        &'a GrowableBuffer<T>, &'a ReadOnlyBuffer<T>, &'a UnifiedBuffer<T>,
        Vector<'a, T>, &Vector<'a, T>, &'a VectorMut<'_, T>
    ];
    VectorOut: VectorMut, vector, true, &mut [
        &'a mut Buffer<T>, SliceMut<'a, T>, &'a mut SliceMut<'_, T>,
        &'a mut GrowableBuffer<T>, &'a mut UnifiedBuffer<T>,
        VectorMut<'a, T>, &'a mut VectorMut<'_, T>
    ];
    MatrixIn: Matrix, matrix, false, &[Matrix<'a, T>, &Matrix<'a, T>, &'a MatrixMut<'_, T>];
    MatrixOut: MatrixMut, matrix, true, &mut [MatrixMut<'a, T>, &'a mut MatrixMut<'_, T>];
}

impl<T: Number> MatrixIn<'_, T> {
    /// The transpose of each matrix.
    #[must_use]
    pub fn t(self) -> Self {
        Self(self.0.t(), PhantomData)
    }

    /// The conjugate transpose of each matrix.
    #[must_use]
    pub fn h(self) -> Self {
        Self(self.0.t().conj(), PhantomData)
    }
}

impl<T> Clone for MatrixIn<'_, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> Clone for VectorIn<'_, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<'a, T: Number> Matrix<'a, T> {
    /// The conjugate transpose, as an input of rocBLAS. For a real type it is the transpose.
    #[doc(alias = "adjoint", alias = "rocblas_operation_conjugate_transpose")]
    pub fn h(self) -> MatrixIn<'a, T> {
        MatrixIn::from(self).h()
    }
}
