//! A graph that another thread launches comes before an operation or after it, never in its middle.

use crate::interrupt::{at_each_step, launch_during};
use crate::support::{assert_refused, stream};
use rocmkit::{Array, Result};

device_tests! {
    /// One kernel adds up the parts of a long line, and another reads the line again.
    fn a_prefix_sum_is_of_one_set_of_elements() -> Result<()> {
        let stream = stream();
        let mut x = Array::<u32>::alloc(&stream, [5000])?;
        let graph = stream.capture(|_| x.fill(2))?;
        at_each_step(|nth| {
            x.fill(1)?;
            let Some(sums) = launch_during(&graph, &stream, nth, || x.prefix_sum(0))? else {
                return Ok(None);
            };
            assert!(sums.to_vec()?.into_iter().eq(1..=5000), "at step {nth}");
            Ok(Some(()))
        })
    }

    fn a_gather_checks_the_indices_that_it_used() -> Result<()> {
        let stream = stream();
        let x = Array::upload(&stream, &[10, 20, 30], [3])?;
        let mut indices = Array::<u32>::alloc(&stream, [2])?;
        let graph = stream.capture(|_| indices.fill(0))?;
        at_each_step(|nth| {
            stream.upload_into(&[1, 3], &mut indices)?;
            let picked = launch_during(&graph, &stream, nth, || Ok(x.gather(0, &indices)))?;
            Ok(picked.map(|picked| assert_refused(picked, "index 3, at position 1")))
        })
    }
}

/// Each side is repeated over the batch by a kernel of its own, before the product.
#[test]
#[cfg(all(feature = "rocblas", not(windows)))]
#[ignore = "needs rocBLAS: run `cargo xtask test`"]
fn real_rocm_multiplies_two_sides_of_the_same_moment() -> Result<()> {
    let stream = stream();
    let blas = rocmkit::rocblas::Blas::new(&stream)?;
    let mut a = Array::<f32>::alloc(&stream, [2, 1, 1, 1])?;
    let mut b = Array::<f32>::alloc(&stream, [2, 1, 1])?;
    let graph = stream.capture(|_| a.fill(5.0).and_then(|()| b.fill(7.0)))?;
    at_each_step(|nth| {
        a.fill(2.0)?;
        b.fill(3.0)?;
        let Some(product) = launch_during(&graph, &stream, nth, || a.matmul(&b, &blas))? else {
            return Ok(None);
        };
        assert_eq!(product.to_vec()?, [6.0; 4], "at step {nth}");
        Ok(Some(()))
    })
}
