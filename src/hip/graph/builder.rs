//! Graphs put together from parts, with branches that can run side by side.

use super::Graph;
use crate::defects::Defect;
use crate::error::ensure;
use crate::hip::callback::run_guarded;
use crate::hip::capture::{NodeTurn, RawGraph, Recorded};
use crate::hip::gpu::HostWait;
use crate::hip::memory::same_len;
use crate::hip::order::gate::Holder;
use crate::hip::status::call;
use crate::hip::usage::{Access, Hold, Mode, Resource, Tracked};
use crate::sys::hip::*;
use crate::util::{Handle, end_example, example};
use crate::{Device, Result, Slice, SliceMut};
use bytemuck::Pod;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Arc;
use std::{fmt, ptr};

/// Joins captured graphs, kernels, copies and host functions into one [`Graph`].
///
/// The result is the same as running the parts in the order they were added. But a part waits only
/// for earlier parts that write memory which it uses, or use memory which it writes, so the others
/// can overlap. Before HIP 7.14, [whole graphs](Self::graph) never overlap other parts.
///
#[doc = example!()]
/// use rocmkit::hip::GraphBuilder;
///
/// let (mut x, mut y) = (stream.zeros::<u8>(2)?, stream.zeros::<u8>(2)?);
/// let left = stream.capture(|stream| stream.fill(&mut x, 1))?;
/// let right = stream.capture(|stream| stream.fill(&mut y, 2))?;
/// let both = GraphBuilder::new(&device)?.graph(&left)?.graph(&right)?.build()?;
/// both.launch(&stream)?;
/// assert_eq!((stream.download(&x)?, stream.download(&y)?), (vec![1, 1], vec![2, 2]));
#[doc = end_example!()]
#[must_use]
pub struct GraphBuilder {
    device: Device,
    raw: RawGraph,
    parts: Vec<Handle<hipGraphNode>>,
    /// A hold on each resource that the parts use, by the resource's identity.
    held: BTreeMap<usize, Hold>,
    /// The escorts of the graphs that were added, once for each time.
    escorts: Vec<Arc<dyn Resource>>,
    /// The part that all later ones wait for.
    barrier: Option<usize>,
    /// The parts since the barrier that last used each resource, by the address of the resource's
    /// record.
    users: BTreeMap<usize, Users>,
    /// The parts that no other waits for yet, in ascending order.
    ends: Vec<usize>,
    has_branches: bool,
    /// Whether the next part must act as a barrier, whatever kind it is.
    is_barrier_due: bool,
}

/// The last part to write a resource, and those that have read it since. A new part needs no edge
/// to any earlier user, since these wait for them all.
#[derive(Default)]
struct Users {
    writer: Option<usize>,
    readers: Vec<usize>,
}

impl GraphBuilder {
    /// An empty graph for a device.
    #[doc(alias = "hipGraphCreate")]
    pub fn new(device: &Device) -> Result<Self> {
        let _current = device.gpu().enter()?;
        Ok(Self {
            device: device.clone(),
            raw: RawGraph::new()?,
            parts: Vec::new(),
            held: BTreeMap::new(),
            escorts: Vec::new(),
            barrier: None,
            users: BTreeMap::new(),
            ends: Vec::new(),
            has_branches: false,
            is_barrier_due: false,
        })
    }

    /// The `hipGraph_t`. Nothing is ordered or kept alive for nodes that you add to it yourself.
    pub fn as_raw(&self) -> crate::sys::hip::hipGraph_t {
        self.raw.as_raw()
    }

    /// Adds all the work of `graph`, which may then be dropped.
    ///
    /// Before HIP 7.14, neither this graph nor the part that is added next overlaps any other part,
    /// since HIP does not order a child graph against other branches: see
    /// [`Defect::ChildGraphUnordered`].
    #[doc(alias = "hipGraphAddChildGraphNode")]
    pub fn graph(self, graph: &Graph) -> Result<Self> {
        graph.check_device(self.device.gpu())?;
        // HIP orders a child graph correctly only if every path goes through it and a single node
        // follows it. So both are made barriers.
        let is_alone = Defect::ChildGraphUnordered.applies();
        // SAFETY: both graphs are alive, the child is locked, and HIP copies it. The builder holds
        // all that the child uses.
        let mut builder = self.add(graph.held.clone(), is_alone, |node, raw| unsafe {
            let child = graph.raw.lock();
            call!(hipGraphAddChildGraphNode(
                node,
                raw,
                ptr::null(),
                0,
                child.as_raw()
            ))
        })?;
        builder.is_barrier_due = is_alone;
        builder.escorts.extend_from_slice(&graph.escorts);
        Ok(builder)
    }

    /// Adds a copy between ranges of the same length on this device.
    #[doc(alias = "hipGraphAddMemcpyNode1D")]
    pub fn copy<'a, 'b, T: Pod>(
        self,
        source: impl Into<Slice<'a, T>>,
        destination: impl Into<SliceMut<'b, T>>,
    ) -> Result<Self> {
        let (source, destination) = (source.into(), destination.into());
        same_len(source.len(), destination.len())?;
        let held = self.hold(&[source.access(), destination.access()])?;
        let (to, from, bytes) = (
            destination.as_raw().cast(),
            source.as_raw().cast(),
            source.byte_len(),
        );
        if bytes == 0 {
            return Ok(self);
        }
        // SAFETY: both ranges are `bytes` long and do not overlap, and the builder holds them.
        self.add(held, false, |node, raw| unsafe {
            call!(hipGraphAddMemcpyNode1D(
                node,
                raw,
                ptr::null(),
                0,
                to,
                from,
                bytes,
                hipMemcpyDeviceToDevice
            ))
        })
    }

    /// Adds a fill that sets a range to zero.
    #[doc(alias = "hipGraphAddMemsetNode")]
    pub fn zero<'a, T: Pod>(self, destination: impl Into<SliceMut<'a, T>>) -> Result<Self> {
        let destination = destination.into();
        let held = self.hold(&[destination.access()])?;
        let (dst, width) = (destination.as_raw().cast(), destination.byte_len());
        if width == 0 {
            return Ok(self);
        }
        // A single row needs no pitch, and with a pitch of 0 HIP lets the row span several mappings
        // of a growable buffer.
        let is_confined = Defect::PitchedFillOneChunk.applies();
        let fill = hipMemsetParams {
            dst,
            elementSize: 1,
            height: 1,
            pitch: if is_confined { 0 } else { width },
            value: 0,
            width,
        };
        // SAFETY: the range is the slice's, which is held.
        self.add(held, false, |node, raw| unsafe {
            call!(hipGraphAddMemsetNode(node, raw, ptr::null(), 0, &fill))
        })
    }

    /// Makes all later parts wait for all earlier ones.
    #[doc(alias = "hipGraphAddEmptyNode")]
    pub fn barrier(self) -> Result<Self> {
        // SAFETY: the graph is alive.
        self.add(Vec::new(), true, |node, raw| unsafe {
            call!(hipGraphAddEmptyNode(node, raw, ptr::null(), 0))
        })
    }

    /// Adds a [`barrier`](Self::barrier) that calls a host function at each launch, under the rules
    /// of [`Stream::callback`](crate::Stream::callback).
    #[doc(alias = "hipGraphAddHostNode")]
    pub fn callback<F: Fn() + Send + Sync + 'static>(self, callback: F) -> Result<Self> {
        /// # Safety
        /// `data` must point to a live `F`.
        unsafe extern "C" fn run<F: Fn()>(data: *mut c_void) {
            // SAFETY: the caller promises that `data` points to a live `F`.
            run_guarded(unsafe { &*data.cast::<F>() });
        }
        // The callback gets an `Arc` of its own. When `Tracked` cannot wait, it skips its value's
        // destructor but still frees the value's memory, whereas an `Arc` then leaks the callback
        // whole.
        let gpu = self.device.gpu();
        let callback = Tracked::new(gpu, (Arc::new(callback), HostWait::new(gpu)));
        let data = Arc::as_ptr(&callback.0).cast_mut().cast();
        let host = hipHostNodeParams {
            fn_: Some(run::<F>),
            userData: data,
        };
        let held = self.hold(&[callback.shared()])?;
        // SAFETY: the function is held, so it outlives every launch.
        self.add(held, true, |node, raw| unsafe {
            call!(hipGraphAddHostNode(node, raw, ptr::null(), 0, &host))
        })
    }

    /// Makes the graph ready to launch.
    pub fn build(self) -> Result<Graph> {
        let _current = self.device.gpu().enter()?;
        let recorded = Recorded {
            raw: self.raw,
            held: self.held.into_values().collect(),
            escorts: self.escorts,
            shared: None,
            has_branches: self.has_branches,
        };
        Graph::instantiate(&self.device, recorded)
    }

    /// # Safety
    /// `kernel` must be a valid launch that touches only the memory in `accesses`. After an error
    /// the caller must drop the builder.
    pub(in crate::hip) unsafe fn add_kernel(
        &mut self,
        kernel: &hipKernelNodeParams,
        accesses: &[Access<'_>],
    ) -> Result<()> {
        let gpu = self.device.gpu();
        let (of_peers, own): (Vec<_>, Vec<_>) = (accesses.iter().copied())
            .partition(|it| !ptr::eq(it.usage.gpu, gpu) && it.is_reachable_from(gpu));
        let mut held = self.hold(&own)?;
        held.extend(of_peers.into_iter().map(Hold::new));
        let dim3 { x, y, z } = kernel.gridDim;
        if [x, y, z].contains(&0) {
            return Ok(());
        }
        // SAFETY: the caller vouches for the launch. HIP copies the arguments, and the builder
        // holds the memory that they point to.
        self.insert(held, false, |node, raw| unsafe {
            call!(hipGraphAddKernelNode(node, raw, ptr::null(), 0, kernel))
        })
    }

    fn hold(&self, accesses: &[Access<'_>]) -> Result<Vec<Hold>> {
        let (ours, mut held) = (self.device.as_raw(), Vec::new());
        for access in accesses {
            let theirs = access.usage.gpu.ordinal;
            ensure!(
                ours == theirs,
                "a graph of GPU {ours} was given a buffer of GPU {theirs}"
            );
            held.push(Hold::new(*access));
        }
        Ok(held)
    }

    /// Adds a part. A failure could leave a node without its edges, so it consumes the builder.
    fn add(
        mut self,
        held: Vec<Hold>,
        is_barrier: bool,
        create: impl FnOnce(&mut hipGraphNode_t, hipGraph_t) -> Result<()>,
    ) -> Result<Self> {
        self.insert(held, is_barrier, create).map(|()| self)
    }

    #[doc(alias = "hipGraphAddDependencies")]
    fn insert(
        &mut self,
        held: Vec<Hold>,
        is_barrier: bool,
        create: impl FnOnce(&mut hipGraphNode_t, hipGraph_t) -> Result<()>,
    ) -> Result<()> {
        let _current = self.device.gpu().enter()?;
        let mut node = ptr::null_mut();
        let turn = NodeTurn::take(Holder::Library);
        create(&mut node, self.raw.as_raw())?;
        drop(turn);
        let is_barrier = is_barrier | std::mem::take(&mut self.is_barrier_due);
        for earlier in self.order_next(&held, is_barrier) {
            let (raw, earlier) = (self.raw.as_raw(), self.parts[earlier].0);
            // SAFETY: both nodes belong to this graph, and an edge to a new node makes no cycle.
            unsafe { call!(hipGraphAddDependencies(raw, &earlier, &node, 1))? };
        }
        self.parts.push(Handle(node));
        self.has_branches |= self.ends.len() > 1;
        for hold in held {
            let (_, mode) = hold.as_use();
            self.held.entry(hold.identity()).or_insert(hold).raise(mode);
        }
        Ok(())
    }

    /// Records the next part as a user of `held`, and returns the parts that it must wait for.
    fn order_next(&mut self, held: &[Hold], is_barrier: bool) -> Vec<usize> {
        let (next, mut before) = (self.parts.len(), Vec::new());
        if is_barrier {
            self.barrier = Some(next);
            self.users.clear();
            return std::mem::replace(&mut self.ends, vec![next]);
        }
        for (usage, mode) in held.iter().map(Hold::as_use) {
            let users = self.users.entry(ptr::from_ref(usage).addr()).or_default();
            before.extend(users.writer);
            if mode == Mode::Write {
                before.append(&mut users.readers);
                users.writer = Some(next);
            } else {
                users.readers.push(next);
            }
        }
        before.retain(|&part| part != next);
        before.sort_unstable();
        before.dedup();
        if before.is_empty() {
            before.extend(self.barrier);
        }
        for part in &before {
            if let Ok(index) = self.ends.binary_search(part) {
                self.ends.remove(index);
            }
        }
        self.ends.push(next);
        before
    }
}

impl fmt::Debug for GraphBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphBuilder")
            .field("parts", &self.parts.len())
            .finish_non_exhaustive()
    }
}
