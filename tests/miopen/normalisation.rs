//! Batch normalisation, alone and in fusion plans, and local response normalisation.

use crate::elementwise::for_types;
use crate::host::{activate, gradient, indices, members};
use crate::rig::*;
use crate::support::assert_error;
use rocmkit::miopen::*;
use rocmkit::{ErrorKind, Result, bf16, f16};

const EPSILON: f64 = 0.01;
const MOMENTUM: f64 = 0.25;

/// The input's lengths, those of the parameters, and the activation.
type Case = (&'static [usize], &'static [usize], Activation);

fn statistics((dims, each, _): Case, x: &[f64]) -> [Vec<f64>; 2] {
    let of = |all: Vec<usize>| {
        let average = |of: &dyn Fn(f64) -> f64| {
            all.iter().map(|&at| of(x[at])).sum::<f64>() / all.len() as f64
        };
        let mean = average(&|x| x);
        (mean, average(&|x| (x - mean).powi(2)))
    };
    let pair: (Vec<_>, Vec<_>) = members(dims, each).into_iter().map(of).unzip();
    pair.into()
}

fn normalise(
    case: Case,
    [x, scale, bias]: [&[f64]; 3],
    [mean, variance]: &[Vec<f64>; 2],
) -> Vec<f64> {
    let mut y = x.to_vec();
    for (group, all) in members(case.0, case.1).into_iter().enumerate() {
        let factor = scale[group] / (variance[group] + EPSILON).sqrt();
        for at in all {
            y[at] = activate(case.2, factor * (x[at] - mean[group]) + bias[group]);
        }
    }
    y
}

/// Checks the three passes, by the plan that `plan` makes or else by the handle's methods.
macro_rules! check {
    ($miopen:ident, $case:ident, |$norm:ident, $shape:ident| $($plan:ident = $make:expr)?,
     $infer:expr, $train:expr, $backward:expr) => {{
        let (miopen, case @ (dims, each, activation)) = ($miopen, $case);
        let ($shape, len, what) = (shape(dims), shape(each).len(), format!("{case:?}"));
        let $norm = if len == dims[1] { BatchNorm::spatial() } else { BatchNorm::per_activation() };
        let $norm = &$norm.epsilon(EPSILON).momentum(MOMENTUM).activation(activation);
        $(let $plan = $make;)?
        let [x, dy] = [1, 2].map(|seed| values($shape.len(), seed));
        let [scale, bias] = [3, 4].map(|seed| values(len, seed));
        let known = [values(len, 5), values(len, 6).iter().map(|x| x.abs() + 0.5).collect()];
        let [on_x, on_dy] = [&x, &dy].map(|it| tensor::<T>(miopen, $shape, it));
        let [on_scale, on_bias, mut mean, mut variance, mut dscale, mut dbias] =
            [&scale, &bias, &known[0], &known[1], &scale, &bias].map(|it| buffer::<f32>(miopen, it));
        let [mut inferred, mut y, mut dx] = [(); 3].map(|()| blank::<T>(miopen, $shape));
        let affine = (&on_scale, &on_bias);

        $infer(&on_x, affine, (&mean, &variance), &mut inferred)?;
        assert_tensor(miopen, &what, &inferred, &normalise(case, [&x, &scale, &bias], &known));

        let reference = |all: [&[f64]; 3]| normalise(case, all, &statistics(case, all[0]));
        let batch = $train(&on_x, affine, (&mut mean, &mut variance), &mut y)?;
        assert_tensor(miopen, &format!("training {what}"), &y, &reference([&x, &scale, &bias]));
        let outcome = $backward(&batch, &on_x, affine, &y, &on_dy, &mut dx, (&mut dscale, &mut dbias));
        if len > dims[1] && activation != Activation::Identity {
            assert_error(outcome, ErrorKind::Unsupported, "per_activation");
            continue;
        }
        outcome?;
        let slopes = gradient(&x, &dy, &|x| reference([x, &scale, &bias]));
        assert_tensor(miopen, &format!("dx of {what}"), &dx, &slopes);

        let (own, count) = (statistics(case, &x), ($shape.len() / len) as f64);
        let moved = |which: usize, factor: f64| -> Vec<_> {
            let pairs = known[which].iter().zip(&own[which]);
            pairs.map(|(old, new)| old + MOMENTUM * (new * factor - old)).collect()
        };
        let inverse = own[1].iter().map(|variance| (variance + EPSILON).powf(-0.5));
        for (name, found, expected) in [
            ("running mean", mean.as_slice(), moved(0, 1.0)),
            ("running variance", variance.as_slice(), moved(1, count / (count - 1.0))),
            ("mean", batch.mean(), own[0].clone()),
            ("inverse deviation", batch.inverse_deviation(), inverse.collect()),
            ("dscale", dscale.as_slice(), gradient(&scale, &dy, &|it| reference([&x, it, &bias]))),
            ("dbias", dbias.as_slice(), gradient(&bias, &dy, &|it| reference([&x, &scale, it]))),
        ] {
            assert_close(&format!("{name} of {what}"), &download(miopen, found), &expected, T::TOLERANCE);
        }
    }};
}

fn batch_norms<T: Number>(miopen: &Miopen) -> Result<()> {
    let cases: [Case; 7] = [
        (&[3, 2, 2, 3], &[1, 2, 1, 1], Activation::Identity),
        (&[3, 2, 2, 3], &[1, 2, 1, 1], Activation::Relu),
        (&[5, 2, 3], &[1, 2, 3], Activation::Identity),
        (&[6, 3], &[1, 3], Activation::Identity),
        (
            &[2, 2, 2, 2, 3],
            &[1, 2, 1, 1, 1],
            Activation::ClippedRelu(1.0),
        ),
        (&[1, 2, 3, 3], &[1, 2, 1, 1], Activation::Identity),
        (&[2, 2, 3, 3], &[1, 2, 1, 1], Activation::Identity),
    ];
    for case in some(3, cases) {
        check!(
            miopen, case, |norm, input|,
            |x, affine, known, y| miopen.batch_norm(norm, x, affine, known, y),
            |x, affine, running, y| miopen.batch_norm_training(norm, x, affine, running, y),
            |batch, x, affine, _, dy, dx, to| miopen.batch_norm_backward(batch, x, affine, dy, dx, to)
        );
    }
    Ok(())
}

fn fusions<T: Number + Float>(miopen: &Miopen) -> Result<()> {
    let cases: [Case; 5] = [
        (&[3, 2, 2, 3], &[1, 2, 1, 1], Activation::LeakyRelu(0.25)),
        (&[5, 2, 3], &[1, 2, 3], Activation::Tanh),
        (&[6, 3], &[1, 3], Activation::Sigmoid),
        (&[3, 2, 2, 2], &[1, 2, 1, 1], Activation::Softplus),
        (&[3, 2, 2, 2], &[1, 2, 1, 1], Activation::Elu(0.5)),
    ];
    for case in some(1, cases) {
        check!(
            miopen,
            case,
            |norm, input| plan = FusionPlan::new(miopen, norm, input)?,
            |x, affine, known, y| plan.forward(x, affine, known, y),
            |x, affine, running, y| plan.forward_training(x, affine, running, y),
            |batch, x, affine, y, dy, dx, to| plan.backward(batch, x, affine, y, dy, dx, to)
        );
    }
    Ok(())
}

fn lrns<T: Number + Float>(miopen: &Miopen) -> Result<()> {
    let cases = [
        (Lrn::across_channels(3), [0, 1, 0, 0], [2, 4, 2, 3]),
        (Lrn::within_channel(3), [0, 0, 1, 1], [1, 2, 4, 5]),
        (Lrn::across_channels(5), [0, 2, 0, 0], [1, 5, 3, 3]),
        (Lrn::across_channels(1), [0, 0, 0, 0], [1, 1, 3, 3]),
        (Lrn::within_channel(5), [0, 0, 2, 2], [1, 1, 10, 9]),
    ];
    for (lrn, reach, dims) in some(2, cases) {
        let (lrn, shape) = (lrn.alpha(0.5).beta(0.75).k(2.0), shape(&dims));
        let count: usize = reach.iter().map(|reach| 2 * reach + 1).product();
        let all: Vec<_> = indices(&dims).collect();
        let is_near = |a: &[usize], b: &[usize]| (0..4).all(|i| a[i].abs_diff(b[i]) <= reach[i]);
        let reference = |x: &[f64]| {
            let of = |(centre, value): (&Vec<_>, &f64)| {
                let near = all
                    .iter()
                    .zip(x)
                    .filter(|(index, _)| is_near(index, centre));
                let squares: f64 = near.map(|(_, x)| x * x).sum();
                value / (2.0 + 0.5 * squares / count as f64).powf(0.75)
            };
            Vec::from_iter(all.iter().zip(x).map(of))
        };
        let (x, dy, what) = (
            values(shape.len(), 1),
            values(shape.len(), 2),
            format!("{lrn:?}"),
        );
        let on_x = tensor::<T>(miopen, shape, &x);
        let [mut inferred, mut y, mut dx] = [(); 3].map(|()| blank(miopen, shape));
        miopen.lrn(&lrn, &on_x, &mut inferred)?;
        assert_tensor(miopen, &what, &inferred, &reference(&x));
        let trace = miopen.lrn_training(&lrn, &on_x, &mut y)?;
        miopen.lrn_backward(&trace, &on_x, &y, &tensor(miopen, shape, &dy), &mut dx)?;
        assert_tensor(
            miopen,
            &format!("dx of {what}"),
            &dx,
            &gradient(&x, &dy, &reference),
        );
    }
    Ok(())
}

miopen_tests! {
    fn batch_normalisation_and_its_gradients(miopen) {
        for_types!(batch_norms(miopen), f16, bf16);
    }

    fn batch_normalisation_takes_an_epsilon_of_0(miopen) {
        let (input, norm) = (shape(&[1, 1, 1, 2]), BatchNorm::spatial().epsilon(0.0));
        let (x, mut y) = (tensor::<f32>(miopen, input, &[3.0, 7.0]), blank::<f32>(miopen, input));
        let [scale, bias, mean, variance] = [1.0, 0.0, 1.0, 4.0].map(|it| buffer::<f32>(miopen, &[it]));
        miopen.batch_norm(&norm, &x, (&scale, &bias), (&mean, &variance), &mut y)?;
        assert_tensor(miopen, "y", &y, &[1.0, 3.0]);
    }

    fn fusion_plans_and_their_gradients(miopen) {
        for_types!(fusions(miopen), f16);
    }

    fn local_response_normalisation_and_its_gradient(miopen) {
        for_types!(lrns(miopen), f16);
    }
}
