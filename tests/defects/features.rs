//! What HIP for Windows lacks: cooperative launches, CU masks and a generic target.

use crate::rig::{needs_workaround, under};
use crate::support::{assert_error, device, stream};
use rocmkit::defects::Defect;
use rocmkit::{ErrorKind, Launch, Out};

const WINDOWS: &[&str] = &["windows-7.2", "windows-7.13"];

device_tests! {
    fn a_cooperative_launch_is_refused_with_a_remedy() {
        under(WINDOWS, || {
            let stream = stream();
            let module = stream.device().load(include_bytes!("../../kernels/test/hip.co")).unwrap();
            let meet = module.kernel::<(Out<u32>, Out<u32>)>("meet").unwrap();
            let [mut arrived, mut seen] = [(); 2].map(|()| stream.zeros(1).unwrap());
            // SAFETY: the one block touches one element of each buffer.
            let outcome = unsafe { meet.launch(&stream, Launch::new(1, 1).cooperative(), (&mut arrived, &mut seen)) };
            assert_error(outcome, ErrorKind::Unsupported, "a kernel of its own");
        });
    }

    fn a_stream_that_cannot_be_confined_is_refused() {
        needs_workaround(Defect::CuMaskIgnored, WINDOWS, "on an `Ok` value", || {
            assert_error(device().stream_confined_to([0]), ErrorKind::Unsupported, "`stream_with_priority`");
        });
    }

    #[expect(deprecated, reason = "released programs call it")]
    fn a_stream_whose_mask_is_ignored_works_and_says_so() {
        needs_workaround(Defect::CuMaskIgnored, WINDOWS, "left: [0]", || {
            let stream = device().stream_with_multiprocessors([0]).unwrap();
            assert_eq!(stream.download(&stream.filled(1, 7u8).unwrap()).unwrap(), [7]);
            let all = Vec::from_iter(0..device().properties().multiprocessors());
            assert_eq!(stream.allowed_multiprocessors().unwrap(), all);
        });
    }
}

/// The simulator has no gfx12, so a stub plays the loader. Wine cannot compile the stub.
#[test]
#[cfg(not(windows))]
fn gfx12_generic_code_loads_where_the_loader_does_not_know_it() {
    if std::env::var_os("IDLE_RDNA4_ON_WINDOWS").is_none() {
        let mut test = crate::support::rerun(std::thread::current().name().unwrap());
        let output = test.env("IDLE_RDNA4_ON_WINDOWS", "1").output().unwrap();
        let passed = String::from_utf8_lossy(&output.stdout).contains(" 1 passed");
        return assert!(passed, "{output:?}");
    }
    let bundles: [&[u8]; 5] = [
        include_bytes!("../../kernels/examples/axpy.co"),
        include_bytes!("../../kernels/rocrand/discrete.co"),
        include_bytes!("../../kernels/sort/built/sort.gfx12-generic.co"),
        include_bytes!("../../kernels/array/built/array.gfx12-generic.co"),
        include_bytes!("../../crates/rocmkit-cli/src/doctor/check-generic.co"),
    ];
    let devices = [crate::stub::device(), rocmkit::Device::new(1).unwrap()];
    assert_eq!(
        devices.each_ref().map(|it| it.target().processor()),
        ["gfx1200", "gfx1201"]
    );
    for device in &devices {
        for bundle in bundles {
            assert!(device.load(bundle).unwrap().kernels().count() > 0);
        }
    }
    // SAFETY: the stub runs nothing, so the only harm is the refusal.
    unsafe { Defect::NoGfx12Generic.ignore() };
    for bundle in bundles {
        assert_eq!(devices[1].load(bundle).unwrap_err().status(), Some(209));
    }
}
