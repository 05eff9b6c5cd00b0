use crate::support::{assert_refused, stream};
use crate::{Add, module};
use rocmkit::hip::{GraphBuilder, NodeKind};
use rocmkit::{Launch, Out, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

device_tests! {
    fn an_update_replaces_the_work() -> Result<()> {
        let stream = stream();
        let add = Add::new(stream.device());
        let (mut x, mut y) = (stream.zeros::<u32>(2)?, stream.zeros::<u32>(2)?);
        let mut graph = stream.capture(|stream| add.run(stream, &mut x, 1))?;
        graph.prepare(&stream)?;
        graph.launch(&stream)?;
        assert!(graph.update(&stream, |stream| add.run(stream, &mut y, 5))?);
        graph.launch(&stream)?;
        assert_refused(graph.update(&stream, |stream| stream.copy(x.slice(..1)?, &mut y)), "1 elements");
        graph.launch(&stream)?;
        let longer = graph.update(&stream, |stream| {
            add.run(stream, &mut y, 100)?;
            add.run(stream, &mut y, 100)
        });
        assert!(!longer?);
        graph.launch(&stream)?;
        assert_eq!((stream.download(&x)?, stream.download(&y)?), (vec![1; 2], vec![210; 2]));
        Ok(())
    }

    fn built_parts_wait_only_for_what_they_conflict_with() -> Result<()> {
        let stream = stream();
        let add = Add::new(stream.device());
        let [mut x, mut y, mut z] = [1u32, 2, 3].map(|value| stream.filled(2, value).unwrap());
        let calls = Arc::new(AtomicU32::new(0));
        let counter = calls.clone();
        let graph = GraphBuilder::new(stream.device())?
            .graph(&stream.capture(|stream| add.run(stream, &mut x, 10))?)?
            .graph(&stream.capture(|stream| add.run(stream, &mut y, 20))?)?
            .copy(&x, &mut z)?
            .zero(&mut x)?
            .barrier()?
            .callback(move || _ = counter.fetch_add(1, SeqCst))?
            .build()?;
        drop(add);

        // HIP may list nodes in any order, so compare each kind with the kinds that it waits for.
        let nodes = graph.nodes()?;
        let name = |kind: &NodeKind| format!("{kind:?}")[..4].to_owned();
        let mut edges: Vec<String> = (nodes.iter())
            .flat_map(|node| node.dependencies.iter().map(|&before| format!("{}>{}", name(&nodes[before].kind), name(&node.kind))))
            .collect();
        edges.sort();
        let expected = ["Barr>Call", "Copy>Fill", "Fill>Barr", "Grap>Barr", "Grap>Copy", "Grap>Fill"];
        assert_eq!(edges, expected);

        graph.launch(&stream)?;
        graph.launch(&stream)?;
        let results = [stream.download(&x)?, stream.download(&y)?, stream.download(&z)?];
        assert_eq!((results, calls.load(SeqCst)), ([vec![0; 2], vec![42; 2], vec![10; 2]], 2));
        Ok(())
    }

    fn a_chain_of_parts_has_one_edge_for_each_link() -> Result<()> {
        let stream = stream();
        let add = Add::new(stream.device());
        let mut x = stream.zeros::<u32>(2)?;
        let link = stream.capture(|stream| add.run(stream, &mut x, 1))?;
        let chain = (0..250).try_fold(GraphBuilder::new(stream.device())?, |chain, _| chain.graph(&link))?;
        let chain = chain.build()?;
        assert_eq!(chain.nodes()?.iter().map(|node| node.dependencies.len()).sum::<usize>(), 249);
        chain.launch(&stream)?;
        assert_eq!(stream.download(&x)?, [250; 2]);
        Ok(())
    }

    fn a_graph_shows_what_it_recorded() -> Result<()> {
        let stream = stream();
        let add = Add::new(stream.device());
        let mut x = stream.alloc::<u32>(600)?;
        let graph = stream.capture(|stream| {
            stream.fill(&mut x, 0x0102_0304)?;
            add.run(stream, &mut x, 1)
        })?;
        let nodes = graph.nodes()?;
        assert!(matches!(nodes[0].kind, NodeKind::Fill { bytes: 2400, .. }), "{nodes:?}");
        assert!(matches!(nodes[1].kind, NodeKind::Kernel { grid, block, .. } if (grid.x, block.x) == (3, 256)));
        assert_eq!((nodes.len(), &nodes[1].dependencies[..]), (2, &[0][..]));

        let folder = tempfile::tempdir().unwrap();
        graph.write_dot(folder.path().join("graph.dot"))?;
        let dot = std::fs::read_to_string(folder.path().join("graph.dot")).unwrap();
        assert!(dot.contains("digraph") && dot.contains("add"), "{dot}");
        Ok(())
    }

    fn cooperative_blocks_can_wait_for_each_other() -> Result<()> {
        let stream = stream();
        let meet = module(stream.device()).kernel::<(Out<u32>, Out<u32>)>("meet")?;
        assert!(meet.max_active_blocks(1, 0)? >= meet.max_active_blocks(1024, 0)?.max(1));
        assert!((32..=1024).contains(&meet.best_block_size(0)?));
        assert_refused(meet.max_active_blocks(0, 0), "1 to 1024 threads");
        let (mut arrived, mut seen) = (stream.zeros(1)?, stream.zeros(8)?);
        // SAFETY: the kernel counts in one element, and each of the 8 blocks writes its own.
        unsafe { meet.launch(&stream, Launch::new(8, 1).cooperative(), (&mut arrived, &mut seen))? };
        assert_eq!(stream.download(&seen)?, [8; 8]);
        Ok(())
    }

    fn a_graph_dropped_by_its_own_callback_keeps_the_later_ones() -> Result<()> {
        const WORDS: [u64; 64] = [7; 64];
        let stream = stream();
        let slot = Arc::new(std::sync::Mutex::new(None));
        let (shared, words, (sender, receiver)) = (slot.clone(), WORDS, std::sync::mpsc::channel());
        // Static, so that only the words would be lost with the function's memory.
        static SEEN: std::sync::OnceLock<std::sync::mpsc::Sender<bool>> = std::sync::OnceLock::new();
        SEEN.set(sender).unwrap();
        let drop_and_overwrite = move || {
            drop(shared.lock().unwrap().take());
            std::mem::forget(Vec::from_iter((64..128).flat_map(|len| [(); 8].map(|()| vec![1u64; len]))));
        };
        let graph = GraphBuilder::new(stream.device())?
            .callback(drop_and_overwrite)?
            .callback(move || SEEN.get().unwrap().send(words == WORDS).unwrap())?
            .build()?;
        slot.lock().unwrap().insert(graph).launch(&stream)?;
        stream.synchronize()?;
        assert_eq!(receiver.recv(), Ok(true));
        Ok(())
    }
}
