//! Ways from the host to the device: small uploads, constants, ranges of pinned memory, and files.

use crate::Add;
use crate::support::{assert_error, assert_refused, stream};
use rocmkit::{Error, ErrorKind, Result};
use std::fs;

const MIB: usize = 1 << 20;

/// Bytes with no short period, so that a piece in the wrong place shows.
pub fn pattern(len: usize) -> Vec<u8> {
    let period =
        Vec::from_iter((0..65_521u32).map(|at| (at.wrapping_mul(2_654_435_761) >> 24) as u8));
    period.repeat(len.div_ceil(period.len()))[..len].to_vec()
}

device_tests! {
    fn uploads_of_every_size_arrive_though_their_source_changes_at_once() -> Result<()> {
        let (stream, other) = (stream(), stream());
        let lens = [0, 1, 48, 63, 4097, 65_535, 65_536].repeat(30);
        let all = pattern(lens.iter().sum::<usize>() + 65_537);
        let (mut x, mut source, mut at) = (stream.alloc(all.len())?, Vec::new(), 0);
        for len in lens.into_iter().chain([65_537]) {
            all[at..at + len].clone_into(&mut source);
            stream.upload_into(&source, x.slice_mut(at..at + len)?)?;
            source.fill(0);
            at += len;
        }
        assert!(other.download(&x)? == all);
        assert_eq!(other.download(&stream.upload(&[7u16, 8])?)?, [7, 8]);
        assert_eq!(stream.upload(&[(); 3])?.len(), 3);
        Ok(())
    }

    fn threads_can_upload_on_one_stream() {
        let stream = &stream();
        std::thread::scope(|scope| {
            for thread in 0..3u32 {
                scope.spawn(move || {
                    let values = |round| vec![1000 * thread + round; 5000];
                    let buffers = Vec::from_iter((0..60).map(|round| stream.upload(&values(round)).unwrap()));
                    for (round, buffer) in (0..).zip(&buffers) {
                        assert!(stream.download(buffer).unwrap() == values(round));
                    }
                });
            }
        });
    }

    fn every_launch_of_a_graph_sees_its_constants() -> Result<()> {
        let (stream, other) = (stream(), stream());
        let (add, large) = (Add::new(stream.device()), pattern(MIB + 5));
        let (mut small_copy, mut large_copy) = (stream.zeros(2)?, stream.zeros(large.len())?);
        let graph = stream.capture(|stream| {
            assert_error(stream.upload(&[1u32]), ErrorKind::Capture, "`upload_constant`");
            drop(stream.filled(2, 9u32)?);
            let mut constant = stream.upload_constant(&[1u32, 2])?;
            add.run(stream, &mut constant, 10)?;
            stream.copy(&constant, &mut small_copy)?;
            stream.copy(&stream.upload_constant(&large)?, &mut large_copy)
        })?;
        for stream in [&other, &stream] {
            graph.launch(stream)?;
            assert_eq!(stream.download(&small_copy)?, [11, 12]);
            assert!(stream.download(&large_copy)? == large);
            stream.upload(&[0u8; 60_000])?;
        }
        assert_eq!(stream.download(&stream.upload_constant(&[5u8])?)?, [5]);
        Ok(())
    }

    fn a_transfer_takes_a_range_of_its_pinned_buffer() -> Result<()> {
        let stream = stream();
        let (mut host, mut x) = (stream.device().pinned::<u32>(5)?, stream.alloc(2)?);
        host.copy_from_slice(&[1, 2, 3, 4, 5]);
        let host = stream.upload_range_async(host, 1..3, &mut x)?.wait()?;
        let host = stream.download_range_async(&x, host, 3..)?.wait()?;
        assert_eq!(*host, [1, 2, 3, 2, 3]);

        let rejected = stream.upload_range_async(host, 4..6, &mut x).unwrap_err();
        assert_eq!(rejected.to_string(), "the range 4..6 does not lie within 5 elements");
        let refused = stream.download_range_async(&x, rejected.into_buffer(), ..3);
        assert_refused(refused.map_err(Error::from), "cannot copy 2 elements into 3");
        Ok(())
    }

    fn a_range_of_a_file_arrives_with_progress() -> Result<()> {
        let (stream, folder) = (stream(), tempfile::tempdir().unwrap());
        let (path, bytes) = (folder.path().join("weights"), pattern(21 * MIB + 20));
        fs::write(&path, &bytes).unwrap();
        let (mut x, mut told) = (stream.alloc::<u32>(21 * MIB / 4 + 1)?, Vec::new());
        stream.upload_file(&path, 7, &mut x, |read| {
            told.push(read);
            Ok(())
        })?;
        assert_eq!(told, [4 * MIB, 8 * MIB, 12 * MIB, 16 * MIB, 20 * MIB, 21 * MIB + 4]);
        assert!(stream.download(x.as_slice().cast::<u8>()?)? == bytes[7..][..x.byte_len()]);
        stream.upload_file(&path, bytes.len() as u64, x.slice_mut(..0)?, |_| unreachable!())
    }

    fn progress_can_stop_an_upload() -> Result<()> {
        let (stream, folder) = (stream(), tempfile::tempdir().unwrap());
        let path = folder.path().join("weights");
        fs::write(&path, vec![1; 5 * MIB]).unwrap();
        let mut x = stream.zeros::<u8>(5 * MIB)?;
        let stopped = stream.upload_file(&path, 0, &mut x, |_| Err(Error::new(ErrorKind::Other, "enough")));
        assert_error(stopped, ErrorKind::Other, "enough");
        assert_eq!(stream.download(x.slice(4 * MIB - 1..4 * MIB + 1)?)?, [1, 0]);
        Ok(())
    }

    fn a_short_or_unreadable_file_names_its_path_and_the_cause() -> Result<()> {
        let (stream, folder) = (stream(), tempfile::tempdir().unwrap());
        let path = folder.path().join("weights");
        let mut x = stream.zeros::<u8>(5 * MIB)?;
        let mut upload = |path, offset| stream.upload_file(path, offset, &mut x, |_| Ok(()));
        let place = |offset| format!("5242880 bytes at offset {offset} of {}: ", path.display());

        let cause = fs::File::open(&path).unwrap_err();
        assert_error(upload(&*path, 0), ErrorKind::Io, &format!("{}{cause}", place(0)));
        assert_error(upload(folder.path(), 0), ErrorKind::Io, "is a directory");
        fs::write(&path, vec![1; 5 * MIB]).unwrap();
        for offset in [1, u64::MAX] {
            assert_error(upload(&path, offset), ErrorKind::Io, &(place(offset) + "the file has only 5242880 bytes"));
        }
        assert_eq!(stream.download(x.slice(..1)?)?, [0]);

        let shrunk = stream.upload_file(&path, 0, &mut x, |_| {
            fs::write(&path, "").unwrap();
            Ok(())
        });
        assert_error(shrunk, ErrorKind::Io, &(place(0) + "the file ended"));
        let captured = stream.capture(|stream| stream.upload_file(&path, 0, &mut x, |_| Ok(())));
        assert_error(captured, ErrorKind::Capture, "a copy from a file");
        Ok(())
    }
}
