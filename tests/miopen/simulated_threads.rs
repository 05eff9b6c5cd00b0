//! Operations against other threads' graphs and callbacks, and graphs that never run.

use crate::handles::*;
use crate::interrupt::*;
use crate::rig::*;
use rocmkit::miopen::*;
use rocmkit::{Buffer, Result};

/// Runs a `pass` that zeroes the padding of `output` in a step of its own. A graph fills it with 7.
fn pads_at_once(
    miopen: &Miopen,
    output: &mut Buffer<f32>,
    pass: impl FnOnce(&mut Buffer<f32>) -> Result<()>,
) -> Result<()> {
    let stream = miopen.stream();
    let graph = stream.capture(|stream| stream.fill(&mut *output, 7.0))?;
    // Step 0 zeroes the first state.
    launch_during(&graph, stream, 1, || pass(output))?.unwrap();
    let output = stream.download(&*output)?;
    // The weights are zeros, and so are the results.
    let is_all = |value| output.iter().all(|&it| it == value);
    assert!(is_all(7.0) || is_all(0.0), "{output:?}");
    Ok(())
}

miopen_tests! {
    fn a_pooling_trace_is_valid_though_its_graph_never_ran(miopen) {
        let (stream, pooling) = (miopen.stream(), Pooling::max([2, 3, 2]).stride([1, 2, 2]).padding([0, 1, 0]));
        let input = shape(&[1, 2, 3, 4, 4]);
        let output = pooling.output_shape(input)?;
        let x = tensor::<f32>(miopen, input, &Vec::from_iter((0..96).map(f64::from)));
        let dy = tensor::<f32>(miopen, output, &[1.0; 16]);
        let (mut y, mut dx) = (blank(miopen, output), blank(miopen, input));
        // The pool's next block of this size holds places that are far outside the image.
        drop(stream.filled(16, 1u32 << 28)?);
        let (graph, trace) = stream.capture_with(|_| miopen.pool_training(&pooling, &x, &mut y))?;
        miopen.pool_backward(&trace, &dy, &mut dx)?;
        let found = download(miopen, dx.as_slice());
        assert!((0..96).all(|index| (found[index] > 0.0) == (index % 48 == 0)), "{found:?}");

        // The input rises, so each maximum is its window's last element, and `y` is its index.
        graph.launch(stream)?;
        miopen.pool_backward(&trace, &dy, &mut dx)?;
        let maxima = download(miopen, y.as_slice());
        let expected = (0..96).map(|index| f64::from(maxima.contains(&f64::from(index))));
        assert_tensor(miopen, "dx", &dx, &Vec::from_iter(expected));
    }

    fn no_graph_comes_between_a_recurrent_pass_and_its_padding(miopen) {
        let stream = miopen.stream();
        let network = Rnn::<f32>::new(miopen, &RnnOptions::new(Cell::Lstm, 3, 2))?;
        let sequences = Sequences::time_major([3, 2])?;
        let [x, w, dy] = [18, network.weights_len(), 12].map(|len| stream.zeros(len).unwrap());
        let [mut dx, mut dw, mut y] = [&x, &w, &dy].map(|like| stream.duplicate(like).unwrap());
        let trace = network.forward_training(&sequences, None, &x, &w, &mut y)?;
        pads_at_once(miopen, &mut dx, |dx| network.backward(trace, &x, &w, &y, &dy, dx, &mut dw))?;
        pads_at_once(miopen, &mut y, |y| network.forward(&sequences, &x, &w, y))?;
    }

    fn no_graph_comes_between_a_batch_norm_and_its_copies(miopen) {
        let (stream, images) = (miopen.stream(), shape(&[2, 2, 1, 513]));
        let (mut x, mut y) = (TensorBuffer::<f32>::zeros(stream, images)?, blank(miopen, images));
        let (scale, bias) = (stream.filled(2, 1.0)?, stream.zeros(2)?);
        let (mut mean, mut variance) = (stream.zeros(2)?, stream.zeros(2)?);
        let graph = stream.capture(|stream| {
            stream.fill(x.as_slice_mut(), 1.0)?;
            stream.fill(y.as_slice_mut(), 7.0)
        })?;
        let (norm, running) = (BatchNorm::spatial(), (&mut mean, &mut variance));
        let batch = launch_during(&graph, stream, 0, || miopen.batch_norm_training(&norm, &x, (&scale, &bias), running, &mut y))?.unwrap();
        // Either the graph wrote last, or the pass saw what it wrote.
        let seen = (download(miopen, y.as_slice())[0], download(miopen, batch.mean())[0]);
        assert!(seen == (7.0, 0.0) || (seen.0 != 7.0 && seen.1 > 0.99), "{seen:?}");
    }

    fn a_callback_is_refused_while_the_handle_waits_for_it(miopen) {
        let (mut x, theirs) = (blank::<f32>(miopen, shape(&[60])), miopen.clone());
        miopen.set_profiling(true)?;
        miopen.activation_in_place(Activation::Relu, &mut x)?;
        let waiting = || miopen.activation_in_place(Activation::Relu, &mut x);
        assert_refused_in_a_callback(miopen.stream(), move || theirs.set_profiling(false), waiting)?;
    }

    fn no_graph_sees_what_the_first_convolutions_search_wrote(miopen) {
        // With its database MIOpen would search in the first run of this test only.
        if !is_alone(&[("MIOPEN_DEBUG_DISABLE_FIND_DB", "1")]) {
            return Ok(());
        }
        let (stream, one) = (miopen.stream(), shape(&[1; 4]));
        let [mut x, w, mut y] = [2.0, 3.0, 0.0].map(|value| tensor::<f32>(miopen, one, &[value]));
        let mut seen = stream.zeros(1)?;
        let graph = stream.capture(|stream| {
            stream.copy(y.as_slice(), &mut seen)?;
            stream.fill(x.as_slice_mut(), 10.0)
        })?;
        let convolution = Convolution::new().find_mode(FindMode::Full);
        launch_during(&graph, stream, 0, || miopen.convolve(&convolution, &x, &w, &mut y))?.unwrap();
        let outcome = (download(miopen, &seen)[0], download(miopen, y.as_slice())[0]);
        assert!(outcome == (6.0, 6.0) || outcome == (0.0, 30.0), "{outcome:?}");
    }
}
