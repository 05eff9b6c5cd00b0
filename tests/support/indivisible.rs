//! Checks that no graph's launch can land inside a routine. It needs the simulator.

use crate::interrupt::{at_each_step, launch_during};
use rocmkit::{Buffer, Pod, Result, Stream, bytemuck};

/// Runs `routine` on `input` and `output`, whose elements are made of `f32`s, once for each of its
/// steps. At that step another thread launches a graph that reads the output and then overwrites
/// both with NaNs. The graph must always see the finished output, which is `expected`.
#[track_caller]
pub fn assert_indivisible<T: Pod>(
    stream: &Stream,
    [input, output, expected]: [&[T]; 3],
    mut routine: impl FnMut(&Buffer<T>, &mut Buffer<T>) -> Result<()>,
) -> Result<()> {
    let (mut x, mut y) = (stream.upload(input)?, stream.upload(output)?);
    let mut seen = stream.upload(output)?;
    let graph = stream.capture(|stream| {
        stream.copy(&y, &mut seen)?;
        stream.fill(x.as_slice_mut().cast()?, f32::NAN)?;
        stream.fill(y.as_slice_mut().cast()?, f32::NAN)
    })?;
    let expected: &[f32] = bytemuck::cast_slice(expected);
    at_each_step(|nth| {
        stream.upload_into(input, &mut x)?;
        stream.upload_into(output, &mut y)?;
        if launch_during(&graph, stream, nth, || routine(&x, &mut y))?.is_none() {
            return Ok(None);
        }
        let seen = stream.download(seen.as_slice().cast::<f32>()?)?;
        let are_near = |(seen, expected): (&f32, &f32)| (seen - expected).abs() < 1e-4;
        assert!(
            seen.iter().zip(expected).all(are_near),
            "a launch at step {nth} saw {seen:?}, not {expected:?}"
        );
        Ok(Some(()))
    })
}
