//! Keeps threads from adding nodes to graphs at the same moment.
//!
//! HIP numbers the nodes of all graphs from one counter that has no lock, and a graph in which a
//! number repeats [leaves out work](Defect::GraphNodeNumbersRace). So threads take turns, for each
//! call that adds nodes or ends a capture, and never for a whole capture.
//!
//! The user's code adds nodes too, in a `submit` or an `Operation`. It may be waiting for another
//! thread, so its turn lapses after [`COURTESY`].

use crate::defects::Defect;
use crate::hip::order::gate::{COURTESY, Holder};
use crate::sync::{Changed, Lock, Rank, thread_key};
use std::marker::PhantomData;
use std::time::Instant;

#[derive(Clone, Copy)]
struct Owner {
    thread: usize,
    /// Set while the user's code runs.
    lapses: Option<Instant>,
}

static OWNER: Lock<Option<Owner>> = Lock::new(Rank::Leaf, None);
static RELEASED: Changed = Changed::new();

/// This thread's turn to add nodes.
#[must_use]
pub(crate) struct NodeTurn {
    holder: Holder,
    /// The turn that this thread had already.
    outer: Option<Owner>,
    thread_bound: PhantomData<*const ()>,
}

impl NodeTurn {
    /// Waits for a turn for `holder`'s code, or gives `None` if no new one is needed. A turn for our
    /// own code must end before any turn around it.
    pub fn take(holder: Holder) -> Option<Self> {
        if !Defect::GraphNodeNumbersRace.applies() {
            return None;
        }
        let (thread, mut owner) = (thread_key(), OWNER.lock());
        while let Some(other) = owner.filter(|owner| owner.thread != thread) {
            let left = |end: Instant| end.saturating_duration_since(Instant::now());
            match other.lapses.map_or(COURTESY, left) {
                left if left.is_zero() => *owner = None,
                left => owner = RELEASED.wait(owner, left),
            }
        }
        let is_users = holder != Holder::Library;
        if is_users && owner.is_some() {
            return None;
        }
        let lapses = is_users.then(|| Instant::now() + COURTESY);
        Some(Self {
            holder,
            outer: owner.replace(Owner { thread, lapses }),
            thread_bound: PhantomData,
        })
    }
}

impl Drop for NodeTurn {
    fn drop(&mut self) {
        let mut owner = OWNER.lock();
        // A turn of the user's may have lapsed, and gone to another thread.
        let is_held = |owner: Owner| owner.thread == thread_key() && owner.lapses.is_some();
        if self.holder == Holder::Library || owner.is_some_and(is_held) {
            *owner = self.outer;
            RELEASED.notify();
        }
    }
}
