//! Memory that is lent to the host, freed, or given to another buffer.

use crate::ErrorKind;
use crate::api::{Buffer, Graph, Pool, Protocol, Stream};
use crate::device::{Fault, call, state};
use crate::explore::{Scenario, check, check_alone, find, together};
use crate::order::Mode::{self, *};

fn loan_beside_a_graph(protocol: Protocol, [graphs, hosts]: [Mode; 2]) -> impl Scenario {
    move |gpu| {
        let (stream, x) = (Stream::new(gpu), Buffer::new(gpu));
        let graph = Graph::capture_for(protocol, &[x.access(graphs)]);
        stream.launch(&[x.write()]);
        together(&[&|| x.on_host(hosts, || {}), &|| {
            if let Err(error) = graph.launch(&stream) {
                assert_eq!(error.kind, ErrorKind::InvalidArgument);
                assert_ne!([graphs, hosts], [Read, Read]);
            }
        }]);
        graph.launch(&stream).unwrap();
    }
}

#[test]
fn a_graph_runs_before_a_loan_or_after_it_or_is_refused() {
    for modes in [[Write, Read], [Read, Write], [Write, Write], [Read, Read]] {
        check(loan_beside_a_graph(Protocol::Gated, modes));
    }
}

#[test]
fn without_the_gate_a_loan_begins_in_the_middle_of_a_graphs_launch() {
    let scenario = loan_beside_a_graph(Protocol::Ungated, [Write, Read]);
    find(Fault::DuringLoan, scenario);
}

#[test]
fn reading_during_a_loan_clears_no_stream_for_writing() {
    check_alone(|gpu| {
        let (stream, x) = (Stream::new(gpu), Buffer::new(gpu));
        let graph = Graph::capture(&[x.write()]);
        graph.launch(&stream).unwrap();
        x.on_host(Read, || {
            stream.launch(&[x.read()]);
            assert!(graph.launch(&stream).is_err());
        });
    });
}

#[test]
fn memory_is_freed_after_its_readers_on_every_stream() {
    check(|gpu| {
        let ([a, b], x) = ([Stream::new(gpu), Stream::new(gpu)], Buffer::new(gpu));
        let graph = Graph::capture(&[x.read()]);
        a.launch(&[x.write()]);
        together(&[&|| graph.launch(&a).unwrap(), &|| _ = b.launch(&[x.read()])]);
        drop((graph, x));
    });
}

#[test]
fn the_model_sees_memory_that_is_freed_too_early() {
    find(Fault::AfterFree, |gpu| {
        let (stream, x) = (Stream::new(gpu), Buffer::new(gpu));
        let unit = state().new_unit();
        together(&[&|| stream.raw_kernel(unit, &[x.write()]), &|| {}]);
        drop(x);
    });
}

#[test]
fn the_model_sees_the_use_of_a_destroyed_stream() {
    find(Fault::DestroyedStream, |gpu| {
        let (stream, x) = (Stream::new(gpu), Buffer::new(gpu));
        let destroy = || call().destroy_stream(stream.0.raw());
        together(&[&destroy, &|| _ = stream.launch(&[x.write()])]);
    });
}

/// Meanwhile another thread ends the old stream's epochs, by waiting for it.
#[test]
fn reused_memory_is_ordered_after_the_work_of_its_earlier_buffers() {
    for first in [Read, Write] {
        check(move |gpu| {
            let ([a, b, c], pool) = ([(); 3].map(|()| Stream::new(gpu)), Pool::default());
            let other = Buffer::new(gpu);
            a.launch(&[other.write()]);
            let reuse = || {
                let [x, y] = [(); 2].map(|()| Buffer::pooled(gpu, &pool));
                a.launch(&[x.write()]);
                c.launch(&[y.read()]);
                drop((x, y));
                // One that is never used must pass on what it inherited.
                drop(Buffer::pooled(gpu, &pool));
                let merged = Buffer::pooled(gpu, &pool);
                b.launch(&[merged.access(first)]);
                c.launch(&[merged.write()]);
            };
            let wait_on_device = || _ = b.launch(&[other.read()]);
            together(&[&reuse, &wait_on_device, &|| a.0.synchronize().unwrap()]);
        });
    }
}

#[test]
fn reused_memory_waits_for_a_stream_that_the_host_is_still_waiting_for() {
    check(|gpu| {
        let ([a, b], pool) = ([Stream::new(gpu), Stream::new(gpu)], Pool::default());
        a.launch(&[Buffer::pooled(gpu, &pool).write()]);
        let x = [Buffer::pooled(gpu, &pool).write()];
        together(&[&|| a.0.synchronize().unwrap(), &|| _ = b.launch(&x)]);
    });
}

#[test]
fn merged_memory_waits_for_the_later_work_of_a_stream() {
    check_alone(|gpu| {
        let ([a, b], pool) = ([Stream::new(gpu), Stream::new(gpu)], Pool::default());
        for buffer in [(); 2].map(|()| Buffer::pooled(gpu, &pool)) {
            a.0.synchronize().unwrap();
            a.launch(&[buffer.write()]);
        }
        b.launch(&[Buffer::pooled(gpu, &pool).write()]);
    });
}

/// The work on the buffer moves the stream's epoch while the page's checkpoints are recorded.
#[test]
fn a_page_is_ordered_by_its_checkpoints() {
    for modes in [[Write, Read], [Read, Write]] {
        check(move |gpu| {
            let [a, b] = [Stream::new(gpu), Stream::new(gpu)];
            let (page, x) = (Buffer::page(gpu), Buffer::new(gpu));
            let graph = Graph::capture(&[page.access(modes[0])]);
            together(&[
                &|| graph.launch(&a).unwrap(),
                &|| _ = b.launch(&[page.access(modes[1])]),
                &|| _ = [a.launch(&[x.write()]), b.launch(&[x.read()])],
            ]);
            drop((graph, page));
        });
    }
}
