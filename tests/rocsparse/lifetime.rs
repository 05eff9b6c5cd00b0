//! Graphs, streams, threads, and a missing library.

use crate::device::*;
use crate::host::Host;
use crate::support::{assert_error, device, stream};
use rocmkit::rocsparse::{Csr, Diagonal, Sparse, Triangle};
use rocmkit::{ErrorKind, Matrix, MatrixMut, Result, Stream};

/// 2 0
/// 1 4
fn lower(stream: &Stream) -> Result<Csr<f32>> {
    Csr::new(stream, 2, 2, &[0, 1, 3], &[0, 0, 1], &[2.0, 1.0, 4.0])
}

rocsparse_tests! {
    fn a_graph_outlives_the_handle_and_the_matrices() {
        let stream = stream();
        let mut x = stream.zeros::<f32>(2)?;
        let [mut y, mut full, mut square] = [2, 4, 4].map(|len| stream.zeros::<f32>(len).unwrap());
        let graph = {
            let sparse = Sparse::new(&stream)?;
            let a = sparse.to_coo(&lower(&stream)?)?;
            let upper = sparse.triangular(Triangle::Upper, Diagonal::NonUnit, a.t())?;
            let graph = stream.capture(|_| {
                sparse.spmv(1.0, &a, &x, 0.0, &mut y)?;
                upper.solve(&mut y)?;
                sparse.to_dense(&a, MatrixMut::row_major(&mut full, 2, 2)?)?;
                let (b, c) = (Matrix::row_major(&full, 2, 2)?, MatrixMut::row_major(&mut square, 2, 2)?);
                sparse.spmm(1.0, &a, b, 0.0, c)
            })?;
            assert_eq!(stream.download(&full)?, [0.0; 4]);
            sparse.spmv(1.0, &a, &x, 0.0, &mut y)?;
            graph
        };
        for (input, output) in [([4.0, 1.0], [3.0, 2.0]), ([0.0, 2.0], [-1.0, 2.0])] {
            stream.upload_into(&input, &mut x)?;
            graph.launch(&stream)?;
            assert_eq!(stream.download(&y)?, output);
        }
        assert_eq!(stream.download(&square)?, [4.0, 0.0, 6.0, 16.0]);
        Ok(())
    }

    fn no_matrix_is_made_during_a_capture() {
        let sparse = sparse();
        let (stream, a) = (sparse.stream(), lower(sparse.stream())?);
        let x = stream.zeros::<f32>(4)?;
        let attempts: [&dyn Fn() -> Result<()>; 9] = [
            &|| Sparse::new(stream).map(drop),
            &|| lower(stream).map(drop),
            &|| sparse.to_csc(&a).map(drop),
            &|| sparse.sort_coo(1, 1, &[0], &[0], &[1.0f32]).map(drop),
            &|| sparse.dense_to_csr(Matrix::row_major(&x, 2, 2)?).map(drop),
            &|| sparse.prune(0.0, &a).map(drop),
            &|| sparse.spgemm(1.0, &a, &a).map(drop),
            &|| sparse.spgeam(1.0, &a, 1.0, &a).map(drop),
            &|| sparse.triangular(Triangle::Lower, Diagonal::Unit, &a).map(drop),
        ];
        for attempt in attempts {
            assert_error(stream.capture(|_| attempt()), ErrorKind::Capture, "cannot be part of a graph");
        }
        Ok(())
    }

    fn values_change_in_place_on_any_stream_and_copies_keep_theirs() {
        let (sparse, other) = (sparse(), stream());
        let stream = sparse.stream();
        let mut a = lower(&other)?;
        let mut copy = sparse.to_csr(&a)?;
        let solver = sparse.triangular(Triangle::Lower, Diagonal::NonUnit, &a)?;
        other.fill(a.values_mut(), 8.0)?;
        let (x, mut y) = (other.filled(2, 1.0)?, stream.alloc(2)?);
        sparse.spmv(1.0, &a, &x, 0.0, &mut y)?;
        assert_eq!(other.download(&y)?, [8.0, 16.0]);
        assert_eq!(other.download(copy.values_mut())?, [2.0, 1.0, 4.0]);
        solver.solve(&mut y)?;
        assert_eq!(other.download(&y)?, [4.0, 3.0]);
        Ok(())
    }

    fn unified_memory_is_a_vector_as_it_stands() {
        let sparse = sparse();
        let (mut x, mut y) = (device().mapped(2)?, device().mapped(2)?);
        x.host_mut()?.copy_from_slice(&[1.0, 2.0]);
        sparse.spmv(1.0, &lower(sparse.stream())?, &x, 0.0, &mut y)?;
        assert_eq!(*y.host()?, [2.0, 9.0]);
        Ok(())
    }

    fn threads_share_a_handle() {
        let sparse = sparse();
        let work = |seed| {
            let host = Host::random((6, 5), 50, false, seed);
            let a = Formats::<f32>::new(sparse.stream(), &host).unwrap();
            assert_csc(sparse.stream(), &sparse.to_csc(&a.coo).unwrap(), &host);
        };
        std::thread::scope(|scope| (0..3).for_each(|seed| drop(scope.spawn(move || work(seed)))));
        Ok(())
    }

    fn the_version_is_that_of_the_installed_headers() {
        let version = sparse().version()?;
        let header = rocmkit::install()?.library_version(rocmkit::sdk::Library::Rocsparse);
        assert_eq!(header.map(|header| (header.major(), header.minor())), Some((version.major(), version.minor())));
        Ok(())
    }

    fn without_the_library_only_the_constructor_fails() {
        if !crate::partial::installed_only(&[rocmkit::sdk::Library::Hip])? {
            return Ok(());
        }
        let stream = device().stream()?;
        assert_error(Sparse::new(&stream), ErrorKind::NotInstalled, "rocSPARSE");
        assert_eq!(stream.download(lower(&stream)?.values())?, [2.0, 1.0, 4.0]);
        Ok(())
    }
}
