//! A thread that waits for the device must not keep others from enqueueing what it waits for.

use crate::interrupt::observe;
use crate::private_device;
use rocmkit::Result;
use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;

device_tests! {
    fn a_download_that_waits_for_the_program_holds_up_no_launch() -> Result<()> {
        let device = private_device();
        let (held, other) = (device.stream()?, device.stream()?);
        let mut x = held.zeros::<u32>(2)?;
        let graph = held.capture(|stream| stream.fill(&mut x, 1))?;
        let ((open, gate), (tell, told), (waits, is_waiting)) = (channel(), channel(), channel());
        // The limit turns a deadlock into a failure.
        held.callback(move || tell.send(gate.recv_timeout(Duration::from_secs(20))).unwrap())?;
        let values = thread::scope(|threads| {
            let before = move |name: &str| {
                if ["hipMemcpyWithStream", "hipStreamSynchronize"].contains(&name) {
                    let _ = waits.send(());
                }
            };
            let download = threads.spawn(|| observe(before, || held.download(&x)));
            is_waiting.recv().unwrap();
            graph.launch(&other)?;
            let _ = open.send(());
            download.join().unwrap()
        })?;
        assert_eq!((told.recv(), values), (Ok(Ok(())), vec![1, 1]));
        Ok(())
    }
}
