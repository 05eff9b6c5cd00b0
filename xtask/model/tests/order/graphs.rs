//! Graph launches against other threads' work, with the gate and without.

use crate::ErrorKind;
use crate::api::Protocol::{self, Gated, Ungated};
use crate::api::{Access, Buffer, Graph, Stream, Way, group, uses};
use crate::device::Fault;
use crate::explore::{SCHEDULES, Scenario, check, check_alone, check_times, find, together};
use crate::order::gate::Holder;
use crate::order::{self, Mode, Mode::*};

#[derive(Clone, Copy)]
enum On {
    SameStream,
    OtherStream,
}

use On::*;

/// One thread launches a graph that uses a buffer in the first mode, while another does `work` on
/// that buffer in the second.
fn beside_a_graph(
    protocol: Protocol,
    on: On,
    [graphs, ours]: [Mode; 2],
    work: fn(&Stream, &[Access]),
) -> impl Scenario {
    move |gpu| {
        let (streams, x) = ([Stream::new(gpu), Stream::new(gpu)], Buffer::new(gpu));
        let graph = Graph::capture_for(protocol, &[x.access(graphs)]);
        streams[0].launch(&[x.write()]);
        let launch = || graph.launch(&streams[on as usize]).unwrap();
        together(&[&|| work(&streams[0], &[x.access(ours)]), &launch]);
        Stream::new(gpu).launch(&[x.write()]);
    }
}

fn check_each_conflict(work: fn(&Stream, &[Access])) {
    for on in [SameStream, OtherStream] {
        for modes in [[Write, Read], [Read, Write], [Write, Write]] {
            check(beside_a_graph(Gated, on, modes, work));
        }
    }
}

fn one_kernel(stream: &Stream, accesses: &[Access]) {
    stream.submit(1, accesses).unwrap();
}

fn library_call(stream: &Stream, accesses: &[Access]) {
    stream.submit(2, accesses).unwrap();
}

#[test]
fn a_graph_stays_out_of_a_submit() {
    check_each_conflict(library_call);
}

#[test]
fn a_graph_stays_out_of_an_operation_of_several_launches() {
    check_each_conflict(Stream::sort);
}

#[test]
fn a_launch_by_the_short_way_stays_out_of_a_graph() {
    check_each_conflict(|stream, accesses| {
        stream.launch(accesses);
    });
}

#[test]
fn without_the_gate_a_graph_lands_inside_an_operation() {
    for work in [Stream::sort, library_call] {
        let scenario = beside_a_graph(Ungated, SameStream, [Write, Read], work);
        find(Fault::Interleaved, scenario);
    }
}

#[test]
fn without_the_gate_a_graph_lands_between_a_claim_and_its_enqueue() {
    let scenario = beside_a_graph(Ungated, OtherStream, [Write, Read], one_kernel);
    find(Fault::Unordered, scenario);
}

#[test]
fn two_graphs_that_hold_the_same_buffers_take_turns() {
    for on in [SameStream, OtherStream] {
        check(move |gpu| {
            let streams = [Stream::new(gpu), Stream::new(gpu)];
            let (x, y) = (Buffer::new(gpu), Buffer::new(gpu));
            let forth = Graph::capture(&[x.read(), y.write()]);
            let back = Graph::capture(&[y.read(), x.write()]);
            together(&[
                &|| forth.launch(&streams[0]).unwrap(),
                &|| back.launch(&streams[on as usize]).unwrap(),
                &|| forth.launch(&streams[1]).unwrap(),
            ]);
        });
    }
}

#[test]
fn a_graph_stays_out_of_a_group_on_two_streams() {
    check(|gpu| {
        let [a, b, c] = [(); 3].map(|()| Stream::new(gpu));
        let (x, y) = (Buffer::new(gpu), Buffer::new(gpu));
        let graph = Graph::capture(&[y.write(), x.write()]);
        together(&[
            &|| group(&[(&a, &[x.read()]), (&b, &[y.write()])]),
            &|| graph.launch(&c).unwrap(),
            &|| graph.launch(&a).unwrap(),
        ]);
    });
}

/// The operation on one half may begin before any graph holds the buffer, and so outside the gate.
#[test]
fn a_graph_may_capture_one_half_during_an_operation_on_the_other() {
    for modes in [[Write, Read], [Read, Write], [Write, Write]] {
        check_times(5 * SCHEDULES, move |gpu| {
            let ([a, b], x) = ([Stream::new(gpu), Stream::new(gpu)], Buffer::new(gpu));
            let [left, right] = x.halves();
            b.launch(&[x.write()]);
            let graph = std::sync::OnceLock::new();
            together(&[&|| one_kernel(&a, &[left.access(modes[0])]), &|| {
                let captured = Graph::capture(&[right.access(modes[1])]);
                graph.get_or_init(|| captured).launch(&b).unwrap();
            }]);
            a.launch(&[x.write()]);
        });
    }
}

#[test]
fn a_graph_leaves_the_short_way_open_between_its_launches() {
    check_alone(|gpu| {
        let (stream, x) = (Stream::new(gpu), Buffer::new(gpu));
        let graph = Graph::capture(&[x.write()]);
        graph.launch(&stream).unwrap();
        assert_eq!(stream.launch(&[x.write()]), Way::Short);
    });
}

#[test]
fn a_thread_may_launch_a_graph_inside_its_submit_but_not_inside_its_operation() {
    check_alone(|gpu| {
        let (stream, x) = (Stream::new(gpu), [Buffer::new(gpu).write()]);
        let graph = Graph::capture(&x);
        let inside = |holder| order::enqueue(&stream.0, uses(&x), holder, || graph.launch(&stream));
        inside(Holder::Submit).unwrap();
        let error = inside(Holder::User).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Busy);
        assert!(error.message.contains("this thread"), "{error:?}");
        graph.launch(&stream).unwrap();
    });
}
