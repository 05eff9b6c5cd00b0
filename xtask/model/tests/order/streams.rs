//! Work that crosses streams, and streams that come and go.

use crate::api::{Buffer, Stream, Way, uses};
use crate::device::{Gpu, state};
use crate::explore::{SCHEDULES, check, check_alone, check_times, together};
use crate::order::Mode::*;
use crate::order::gate::Holder;
use crate::order::{self, Queue};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Each thread takes the record from the other, and afterwards each half goes to the other stream.
#[test]
fn work_on_one_half_stays_on_record_while_another_thread_takes_the_other() {
    for is_launch in [false, true] {
        for modes in [[Write, Write], [Write, Read], [Read, Write]] {
            check(move |gpu| {
                let ([a, b], x) = ([Stream::new(gpu), Stream::new(gpu)], Buffer::new(gpu));
                let [left, right] = x.halves();
                a.launch(&[x.write()]);
                let first = || match is_launch {
                    true => _ = a.launch(&[left.access(modes[0])]),
                    false => a.submit(1, &[left.access(modes[0])]).unwrap(),
                };
                together(&[&first, &|| b.submit(1, &[right.access(modes[1])]).unwrap()]);
                b.launch(&[left.write()]);
                a.launch(&[right.write()]);
            });
        }
    }
}

#[test]
fn a_wait_is_left_out_only_if_an_earlier_one_covers_the_work() {
    check(|gpu| {
        let [a, b] = [Stream::new(gpu), Stream::new(gpu)];
        let [x, y, z] = [(); 3].map(|()| Buffer::new(gpu));
        a.launch(&[x.write(), y.write(), z.write()]);
        together(&[
            &|| _ = b.launch(&[x.read()]),
            &|| _ = [a.launch(&[y.write()]), b.launch(&[y.read()])],
            &|| _ = [a.launch(&[z.write()]), b.launch(&[z.read()])],
        ]);
    });
}

#[test]
fn one_stream_needs_no_wait_and_a_crossing_needs_one() {
    check_alone(|gpu| {
        let [a, b] = [Stream::new(gpu), Stream::new(gpu)];
        let [x, y] = [Buffer::new(gpu), Buffer::new(gpu)];
        let both = [x.write(), y.write()];
        assert_eq!([a.launch(&both), a.launch(&both)], [Way::Long, Way::Short]);
        assert_eq!(state().waits, 0);
        b.launch(&both);
        assert_eq!(state().waits, 1);
    });
}

/// The second stream takes the record and enqueues nothing, so only its wait carries the order.
#[test]
fn order_passes_through_a_stream_that_only_waited() {
    check_alone(|gpu| {
        let [a, b, c] = [(); 3].map(|()| Stream::new(gpu));
        let [x, y] = [Buffer::new(gpu), Buffer::new(gpu)];
        b.launch(&[y.write()]);
        c.launch(&[y.write()]);
        a.launch(&[x.write()]);
        order::claim(&b.0, uses(&[x.write()])).unwrap();
        c.launch(&[x.write()]);
    });
}

#[test]
fn a_stream_may_be_dropped_while_others_wait_for_it() {
    check(|gpu| {
        let (a, b, x) = (Stream::new(gpu), Stream::new(gpu), Buffer::new(gpu));
        a.launch(&[x.write()]);
        let a = std::sync::Mutex::new(Some(a));
        let take = || a.lock().unwrap().take();
        together(&[&|| drop(take()), &|| _ = b.launch(&[x.read()]), &|| {
            x.on_host(Read, || {})
        }]);
    });
}

/// The masks still have the dropped stream's bit, and another thread is remaking them.
#[test]
fn a_new_stream_is_not_taken_for_the_one_whose_bit_it_has() {
    check(|gpu| {
        let (old, other, x) = (Stream::new(gpu), Stream::new(gpu), Buffer::new(gpu));
        old.launch(&[x.write()]);
        drop(old);
        let new = Stream::new(gpu);
        let read = |stream: &Stream| _ = stream.launch(&[x.read()]);
        together(&[&|| read(&new), &|| read(&other)]);
        other.launch(&[x.write()]);
    });
}

#[test]
fn a_bit_may_change_hands_while_the_masks_are_remade() {
    check_times(5 * SCHEDULES, |gpu| {
        let (old, other, x) = (Stream::new(gpu), Stream::new(gpu), Buffer::new(gpu));
        old.launch(&[x.write()]);
        let reading = [x.read()];
        // The loan empties the masks, so the other stream remakes them without a wait for the old.
        other.launch(&reading);
        x.on_host(Read, || {});
        let new = shuttle::thread::scope(|scope| {
            scope.spawn(|| drop(old));
            scope.spawn(|| order::claim(&other.0, uses(&reading)).unwrap());
            Stream::new(gpu)
        });
        new.launch(&reading);
        other.launch(&[x.write()]);
    });
}

#[test]
fn dropped_streams_give_their_bits_back() {
    check_alone(|gpu| {
        let x = Buffer::new(gpu);
        for _ in 0..70 {
            let stream = Stream::new(gpu);
            let ways = [stream.launch(&[x.write()]), stream.launch(&[x.write()])];
            assert_eq!(ways, [Way::Long, Way::Short]);
        }
    });
}

#[test]
fn streams_with_no_bit_are_ordered_too() {
    check_alone(|gpu| {
        let _with_bits: Vec<_> = (0..64).map(|_| Queue::new(gpu, usize::MAX)).collect();
        let ([a, b], x) = ([Stream::new(gpu), Stream::new(gpu)], Buffer::new(gpu));
        for (stream, mode) in [(&a, Write), (&b, Read), (&a, Write), (&b, Write)] {
            assert_eq!(stream.launch(&[x.access(mode)]), Way::Long);
        }
    });
}

#[test]
fn a_stream_of_another_device_is_not_taken_for_one_with_the_same_bit() {
    check_alone(|gpu| {
        let (here, there) = (Stream::new(gpu), Stream::new(Gpu::new()));
        let x = Buffer::new(gpu);
        for stream in [&here, &there, &here] {
            stream.launch(&[x.write()]);
        }
    });
}

/// The other half is taken between the claim and the enqueue, and the second claim does not happen.
#[test]
fn work_that_cannot_be_put_on_record_is_waited_for() {
    for panics in [false, true] {
        check_alone(move |gpu| {
            let ([a, b], x) = ([Stream::new(gpu), Stream::new(gpu)], Buffer::new(gpu));
            let [left, right] = x.halves().map(|half| [half.write()]);
            let work = || {
                b.launch(&right);
                let unit = state().new_unit();
                a.raw_kernel(unit, &left);
                if panics {
                    resume_unwind(Box::new(()));
                }
                state().fails_next_wait = true;
                Ok(())
            };
            let submit = || order::enqueue(&a.0, uses(&left), Holder::Submit, work);
            assert!(!matches!(
                catch_unwind(AssertUnwindSafe(submit)),
                Ok(Ok(()))
            ));
            b.launch(&left);
        });
    }
}
