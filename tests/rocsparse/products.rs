//! Products and sums.

use crate::device::*;
use crate::host::Host;
use rocmkit::Result;
use rocmkit::hip::Order;
use rocmkit::rocsparse::Sparse;

/// With no columns given, this is `spmv`, on one column with or without a stride.
fn times_dense<T: Element>(sparse: &Sparse, columns: Option<usize>) -> Result<()> {
    let (stream, n) = (sparse.stream(), columns.unwrap_or(1));
    let (alpha, host_alpha) = scalar::<T>(2.0, -1.0);
    for ((m, k), percent) in cases::<T>() {
        let a = Host::random((m, k), percent, T::COMPLEX, 5);
        let b = Host::random((k, n), 100, T::COMPLEX, 6);
        let c = Host::random((m, n), 100, T::COMPLEX, 7);
        let product = a.times(&b).scaled(host_alpha);
        let forms = Forms::<T>::new(stream, &a)?;
        for (index, a) in forms.each().into_iter().enumerate() {
            for (round, c_order) in [Order::ColMajor, Order::RowMajor]
                .repeat(2)
                .into_iter()
                .enumerate()
            {
                let b_order = ORDERS[(round / 2 + round + 1) % 2];
                let keeps = (index + round) % 2 == 1;
                let (beta, host_beta) = if keeps {
                    scalar(-3.0, 2.0)
                } else {
                    scalar(0.0, 0.0)
                };
                let before = if keeps { c.clone() } else { unset(m, n) };
                let x = Dense::new(stream, &b, b_order, 1)?;
                let mut y = Dense::new(stream, &before, c_order, 2)?;
                match columns {
                    Some(_) => sparse.spmm(alpha, a, x.view(), beta, y.view_mut())?,
                    None => sparse.spmv(alpha, a, x.view().col(0)?, beta, y.view_mut().col(0)?)?,
                }
                y.assert(
                    stream,
                    &product.plus(&c.scaled(host_beta)),
                    &(index, a, b_order),
                );
            }
        }
    }
    Ok(())
}

fn times_sparse<T: Element>(sparse: &Sparse) -> Result<()> {
    let (stream, (alpha, host_alpha)) = (sparse.stream(), scalar::<T>(-2.0, 1.0));
    for ((m, k), percent) in cases::<T>() {
        let a = Host::random((m, k), percent, T::COMPLEX, 8);
        let b = Host::random((k, 9), 30, T::COMPLEX, 9);
        let (left, right) = (Forms::<T>::new(stream, &a)?, Forms::new(stream, &b)?);
        for (i, j) in [(0, 0), (7, 2)] {
            let c = sparse.spgemm(alpha, left.get(i), right.get(j))?;
            assert_csr(stream, &c, &a.times(&b).scaled(host_alpha));
        }
    }
    Ok(())
}

fn plus_sparse<T: Element>(sparse: &Sparse) -> Result<()> {
    let stream = sparse.stream();
    let ((alpha, host_alpha), (beta, host_beta)) = (scalar::<T>(2.0, 1.0), scalar(-1.0, 3.0));
    for (dims, percent) in cases::<T>() {
        let a = Host::random(dims, percent, T::COMPLEX, 10);
        let b = Host::random(dims, 30, T::COMPLEX, 11);
        let (left, right) = (Forms::<T>::new(stream, &a)?, Forms::new(stream, &b)?);
        let want = a.scaled(host_alpha).plus(&b.scaled(host_beta));
        assert_csr(
            stream,
            &sparse.spgeam(alpha, left.get(0), beta, right.get(7))?,
            &want,
        );
        assert_csr(
            stream,
            &sparse.spgeam(beta, right.get(2), alpha, left.get(0))?,
            &want,
        );
    }
    Ok(())
}

rocsparse_tests! {
    fn spmv() {
        let sparse = sparse();
        each_type!(times_dense(&sparse, None))
    }

    fn spmm() {
        let sparse = sparse();
        if crate::is_full() {
            each_type!(times_dense(&sparse, Some(67)))?;
        }
        each_type!(times_dense(&sparse, Some(3)))
    }

    fn spmm_with_more_sizes_than_the_handle_keeps_descriptors_for() {
        let sparse = sparse();
        let stream = sparse.stream();
        let (b, mut c) = (stream.filled(2200, 1.0f32)?, stream.alloc(2)?);
        for k in 1..=1100 {
            let a = rocmkit::rocsparse::Csr::new(stream, 1, k, &[0, 1], &[k as u32 - 1], &[k as f32])?;
            let b = rocmkit::Matrix::row_major(b.slice(..2 * k)?, k, 2)?;
            sparse.spmm(1.0, &a, b, 0.0, rocmkit::MatrixMut::row_major(&mut c, 1, 2)?)?;
            assert_eq!(stream.download(&c)?, [k as f32; 2]);
        }
        Ok(())
    }

    fn spmm_with_one_row_far_longer_than_the_rest() {
        let sparse = sparse();
        let stream = sparse.stream();
        let cell = |i, j| (i == 7 || i == j).then_some((((i + j) % 5 + 1) as f64).into());
        let (a, b) = (Host::new(40, 600, &cell), Host::random((600, 3), 100, false, 6));
        let (forms, x) = (Forms::<f32>::new(stream, &a)?, Dense::new(stream, &b, Order::ColMajor, 0)?);
        for (index, form) in forms.each().into_iter().enumerate() {
            let mut y = Dense::new(stream, &unset(40, 3), Order::ColMajor, 0)?;
            sparse.spmm(1.0, form, x.view(), 0.0, y.view_mut())?;
            y.assert(stream, &a.times(&b), &index);
        }
        Ok(())
    }

    fn spgemm() {
        let sparse = sparse();
        each_type!(times_sparse(&sparse))
    }

    fn spgeam() {
        let sparse = sparse();
        each_type!(plus_sparse(&sparse))
    }

    fn entries_that_never_meet_or_are_scaled_by_zero() {
        let sparse = sparse();
        let stream = sparse.stream();
        let host = Host::new(2, 2, &|i, j| (i < j).then_some(3.0.into()));
        let a = Formats::<f32>::new(stream, &host)?.csr;
        assert_csr(stream, &sparse.spgemm(1.0, &a, &a)?, &host.times(&host));
        let zero = crate::host::ZERO;
        assert_csr(stream, &sparse.spgemm(0.0, &a, a.t())?, &host.times(&host.t()).scaled(zero));
        assert_csr(stream, &sparse.spgeam(0.0, &a, 1.0, a.t())?, &host.scaled(zero).plus(&host.t()));
        Ok(())
    }
}
