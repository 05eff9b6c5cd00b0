//! A conversion keeps the elements and their order, or is refused. It needs no library.

use crate::stream;
use crate::support::assert_refused;
use rocmkit::hip::{MatrixLayout, Order, VectorLayout};
use rocmkit::miopen::{Shape, Tensor, TensorMut};
use rocmkit::{Array, Matrix, MatrixMut, Result, Slice, SliceMut, Vector, VectorMut};

/// The length and stride of each axis, slowest first.
type Axes = Vec<(usize, usize)>;

/// The address of each element in row-major order, counted in elements.
fn addresses(start: *const f32, axes: &[(usize, usize)]) -> Vec<usize> {
    axes.iter()
        .fold(vec![start.addr() / 4], |outer, &(len, stride)| {
            let line = |at| (0..len).map(move |index| at + index * stride);
            outer.into_iter().flat_map(line).collect()
        })
}

fn of_slice(view: Slice<f32>) -> Vec<usize> {
    addresses(view.as_raw(), &[(view.len(), 1)])
}

fn of_vector(view: Vector<f32>) -> Vec<usize> {
    let layout = view.layout();
    let batch = (layout.batch_count(), layout.batch_stride());
    addresses(view.as_raw(), &[batch, (view.len(), layout.stride())])
}

fn of_matrix(view: Matrix<f32>) -> Vec<usize> {
    let layout = view.layout();
    let (down, across) = match layout.order() {
        Order::RowMajor => (layout.stride(), 1),
        Order::ColMajor => (1, layout.stride()),
    };
    let batch = (layout.batch_count(), layout.batch_stride());
    let axes = [batch, (view.rows(), down), (view.cols(), across)];
    addresses(view.as_raw(), &axes)
}

fn of_tensor(view: Tensor<f32>) -> Vec<usize> {
    let shape = view.shape();
    let axes: Axes = (shape.dims().iter().copied())
        .zip(shape.strides().iter().copied())
        .collect();
    addresses(view.as_slice().as_raw(), &axes)
}

fn is_even(all: &[usize]) -> bool {
    let step = |pair: &[usize]| pair[1] as isize - pair[0] as isize;
    (all.windows(2)).all(|pair| step(pair) > 0 && step(pair) == step(all))
}

fn is_packed(all: &[usize]) -> bool {
    all.windows(2).all(|pair| pair[1] == pair[0] + 1)
}

/// Converts a matrix to every other view, and returns whether it could be a tensor.
fn check_matrix(stream: &rocmkit::Stream, view: Matrix<f32>) -> Result<bool> {
    let all = of_matrix(view);
    let only_if = |is_possible: bool| is_possible.then(|| all.clone());
    let mut dims = vec![view.batch_count(), view.rows(), view.cols()];
    dims.drain(..usize::from(view.batch_count() == 1));

    let slice = Slice::try_from(view).ok().map(of_slice);
    assert_eq!(slice, only_if(is_packed(&all)), "{view:?}");
    let array = Array::from_view(stream, view).ok();
    assert_eq!(array.as_ref().map(|it| of_slice(it.into())), slice);
    if let Some(array) = &array {
        assert_eq!(array.shape(), dims);
        assert_eq!(of_matrix(array.into()), all);
        assert_eq!(of_vector(array.into()), all);
    }
    if view.batch_count() > 0 {
        let vector = Vector::try_from(view).ok();
        let is_line = is_even(&of_matrix(view.member(0)?));
        assert_eq!(vector.map(of_vector), only_if(is_line), "{view:?}");
        assert_eq!(vector.map(Matrix::from).map(of_matrix), only_if(is_line));
    }

    let Ok(tensor) = Tensor::try_from(view) else {
        assert!(all.is_empty() || !is_packed(&all), "{view:?}");
        return Ok(false);
    };
    assert_eq!(
        (tensor.shape().dims(), of_tensor(tensor)),
        (&*dims, all.clone())
    );
    assert_eq!(tensor.shape() == Shape::new(&dims)?, is_packed(&all));
    let back = Matrix::try_from(tensor)?;
    assert_eq!((back.cols(), of_matrix(back)), (view.cols(), all.clone()));
    let vector = Vector::try_from(tensor).ok();
    assert_eq!(vector.map(of_vector), only_if(is_even(&all)), "{view:?}");
    let again = vector.map(Tensor::try_from).transpose()?;
    assert_eq!(again.map(of_tensor), only_if(is_even(&all)));
    Ok(true)
}

device_tests! {
    fn every_small_matrix_converts_exactly_where_its_elements_allow() -> Result<()> {
        let stream = stream();
        let memory = stream.alloc::<f32>(100)?;
        let mut tensors = 0;
        for case in 0..4 * 4 * 4 * 7 * 14 {
            let (count, rows, cols) = (case % 4, case / 4 % 4, case / 16 % 4);
            let (stride, distance) = (case / 64 % 7, case / 64 / 7);
            let layout = MatrixLayout::row_major(rows, cols).with_stride(stride);
            let view = Matrix::new(memory.slice(3..)?, layout.with_batch(count, distance));
            assert_eq!(view.is_ok(), stride >= cols || rows <= 1 || count == 0);
            for view in view.into_iter().flat_map(|view| [view, view.t()]) {
                tensors += usize::from(check_matrix(&stream, view)?);
            }
        }
        assert!(tensors > 500, "{tensors}");
        Ok(())
    }

    fn the_leading_axes_of_an_array_or_tensor_are_a_batch() -> Result<()> {
        let stream = stream();
        let mut array = Array::<f32>::alloc(&stream, [2, 3, 4, 5])?;
        let batch = MatrixLayout::row_major(4, 5).with_batch(6, 20);
        assert_eq!(MatrixMut::from(&mut array).layout(), batch);
        assert_eq!(Matrix::from(&array.flat()).layout(), MatrixLayout::col_major(120, 1));
        let tensor = Tensor::try_from(&array)?;
        assert_eq!(Matrix::try_from(tensor)?.layout(), batch);
        assert_eq!(Matrix::try_from(tensor.permute([0, 1, 3, 2])?)?.layout(), batch.t());
        assert_eq!(Array::from_view(&stream, tensor.narrow(0, 1..)?)?.shape(), [1, 3, 4, 5]);

        assert_refused(Matrix::try_from(tensor.narrow(1, 1..)?), "members are evenly spaced");
        assert_refused(Matrix::try_from(tensor.permute([3, 0, 1, 2])?), "a stride of 1");
        assert_refused(
            Array::from_view(&stream, tensor.narrow(3, 1..)?),
            "a view of [2, 3, 4, 4] with strides [60, 20, 5, 1] cannot be an array",
        );
        Ok(())
    }

    fn what_miopen_cannot_describe_is_no_tensor() -> Result<()> {
        let stream = stream();
        let array = |shape: &[usize]| Array::<f32>::alloc(&stream, shape);
        assert_eq!(Tensor::try_from(&array(&[])?)?.shape().dims(), [1]);
        assert_refused(Tensor::try_from(&array(&[1; 6])?), "1 to 5 axes");
        assert_refused(TensorMut::try_from(&mut array(&[2, 0])?), "empty axis");
        let x = array(&[16])?;
        let vectors = |stride, distance| {
            Vector::new(&x, VectorLayout::new(3).with_stride(stride).with_batch(2, distance))
        };
        for (stride, distance) in [(1, 0), (1, 2), (2, 7)] {
            assert_refused(Tensor::try_from(vectors(stride, distance)?), "each stride");
        }
        assert_eq!(Tensor::try_from(vectors(2, 8)?)?.shape().strides(), [8, 2]);
        Ok(())
    }

    fn a_converted_view_writes_its_own_elements() -> Result<()> {
        let stream = stream();
        let mut x = Array::<f32>::zeros(&stream, [3, 2])?;
        let (top, rest) = MatrixMut::from(&mut x).split_at_row(1)?;
        let (middle, bottom) = rest.split_at_row(1)?;
        stream.fill(SliceMut::try_from(top)?, 1.0)?;
        let middle = VectorMut::try_from(TensorMut::try_from(middle)?)?;
        Array::from_view(&stream, middle.slice(1..)?)?.fill(2.0)?;
        Array::from_view(&stream, MatrixMut::from(bottom.row(0)?))?.fill(3.0)?;
        assert_eq!(x.to_vec()?, [1.0, 1.0, 0.0, 2.0, 3.0, 3.0]);
        Ok(())
    }

    /// Otherwise `Tensor::as_slice` would give a slice that overlaps the other half.
    fn half_of_a_split_does_not_lend_its_gaps() -> Result<()> {
        let mut x = stream().alloc::<f32>(8)?;
        let (left, right) = MatrixMut::row_major(&mut x, 2, 4)?.split_at_col(2)?;
        assert_refused(Tensor::try_from(left.as_matrix()), "split from another view");
        assert_refused(TensorMut::try_from(right.col(0)?), "split from another view");
        let rows = VectorLayout::new(4).with_batch(2, 4);
        let (left, _) = VectorMut::new(&mut x, rows)?.split_at(2)?;
        assert_refused(TensorMut::try_from(MatrixMut::from(left)), "split from another view");
        let left = MatrixMut::row_major(&mut x, 2, 4)?.slice(.., ..2)?;
        assert_eq!(TensorMut::try_from(left)?.shape().strides(), [4, 1]);
        Ok(())
    }

    fn a_stride_that_is_never_taken_may_be_anything() -> Result<()> {
        let mut x = stream().alloc::<f32>(4)?;
        for stride in [0, 1, 7, usize::MAX] {
            let row = MatrixLayout::row_major(1, 4).with_stride(stride).with_batch(1, stride);
            let mut row = MatrixMut::new(&mut x, row)?;
            assert_eq!(row.layout().stride(), stride.max(4));
            assert_eq!(Tensor::try_from(row.as_matrix())?.shape(), Shape::new([1, 4])?);
            assert_eq!(Slice::try_from(row.as_matrix().slice(1.., ..)?)?.len(), 0);
            assert_eq!(SliceMut::try_from(row.reborrow().col(3)?)?.len(), 1);
            for layout in [VectorLayout::new(1), VectorLayout::new(9).with_batch(0, stride)] {
                let view = VectorMut::new(&mut x, layout.with_stride(stride))?;
                assert_eq!(view.layout().stride(), stride.max(1));
            }
        }
        Ok(())
    }

    fn a_kernel_takes_an_array() -> Result<()> {
        let stream = stream();
        let module = stream.device().load(include_bytes!("../../kernels/test/hip.co"))?;
        let add = module.kernel::<(rocmkit::Out<u32>, u32, u32)>("add")?;
        let mut x = Array::upload(&stream, &[1, 2, 3, 4], [2, 2])?;
        // SAFETY: the kernel touches the first 4 elements.
        unsafe { add.launch(&stream, rocmkit::Launch::elements(4), (&mut x, 10, 4))? };
        assert_eq!((x.to_vec()?, x.as_raw()), (vec![11, 12, 13, 14], x.as_slice().as_raw()));
        Ok(())
    }
}
