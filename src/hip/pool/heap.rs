//! The bookkeeping for a pool's segments and free ranges, and for which stream may reuse each
//! range. It makes no call into HIP.

use super::ranges::{Place, Ranges, Side};
use super::sizes::Class;
use crate::hip::order::Pending;
use crate::util::Handle;
use std::collections::BTreeMap;
use std::ffi::c_void;

/// The number that identifies a stream in the pool. No two streams ever get the same one.
pub(super) type Owner = u64;

/// A stream that takes this many blocks in a row counts as working alone. Keeping its free ranges
/// apart would then spare no other stream a wait, and would only keep them from merging.
const ALONE: u32 = 32;

/// The memory of one `hipMalloc`.
pub(super) struct Segment {
    pub base: Handle<c_void>,
    pub size: usize,
    pub class: Class,
    /// The bytes that are in blocks.
    used: usize,
    /// The value of the heap's `clock` when a block of this segment was last freed, or 0 if none
    /// was.
    last_used: u64,
}

/// A range that has been handed out.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(super) place: Place,
    pub(super) size: usize,
    pub(crate) start: Handle<c_void>,
}

/// The blocks that one stream has taken in a row.
#[derive(Default)]
struct Streak {
    owner: Owner,
    count: u32,
    /// The bytes that were in use by buffers before the first of those blocks.
    used_before: usize,
}

#[derive(Default)]
pub(super) struct Heap {
    /// The size of the gap after each block. The gap of a segment's last block may lie beyond the
    /// segment's end, so each segment counts as that much longer.
    gap: usize,
    segments: BTreeMap<u64, Segment>,
    /// Each stream's own free ranges, for each [`Class`]. The stream reuses them with no wait.
    own: BTreeMap<Owner, [Ranges; 2]>,
    /// The free ranges that any stream may take, for each [`Class`].
    shared: [Ranges; 2],
    /// A counter that numbers the segments, and tells which of them was used last.
    clock: u64,
    streak: Streak,
    /// The bytes in all blocks. `peak_used` is the most that this has been.
    pub used: usize,
    pub peak_used: usize,
}

impl Heap {
    pub fn new(gap: usize) -> Self {
        Self {
            gap,
            ..Self::default()
        }
    }

    /// Adds a segment, all free, and says where it starts.
    pub fn add(&mut self, base: Handle<c_void>, size: usize, class: Class) -> Place {
        self.clock += 1;
        let (segment, offset) = (self.clock, 0);
        let new = Segment {
            base,
            size,
            class,
            used: 0,
            last_used: 0,
        };
        self.segments.insert(segment, new);
        let place = Place { segment, offset };
        self.shared[class as usize].insert(place, size + self.gap, Pending::default());
        place
    }

    pub fn segment(&self, place: Place) -> &Segment {
        &self.segments[&place.segment]
    }

    /// The size and place of the smallest free range of at least `size` among `owner`'s own, or
    /// else among the shared ones.
    pub fn find(&self, owner: Owner, class: Class, size: usize) -> Option<(usize, Place)> {
        let own = self.own.get(&owner).map(|own| &own[class as usize]);
        (own.and_then(|own| own.best_fit(size)))
            .or_else(|| self.shared[class as usize].best_fit(size))
    }

    pub fn is_idle(&self, place: Place) -> bool {
        self.segment(place).used == 0
    }

    /// The bytes of the segments in which a block has ever been freed. That leaves out the segments
    /// which hold only lasting buffers, such as a model's weights.
    pub fn churning(&self) -> usize {
        let churning = (self.segments.values()).filter(|segment| segment.last_used != 0);
        churning.map(|segment| segment.size).sum()
    }

    /// Cuts a block of `size` from the free range that starts at `place`, if that range is long
    /// enough and is `owner`'s or shared. Also returns the work that may still be using the block's
    /// memory.
    pub fn take(
        &mut self,
        owner: Owner,
        side: Side,
        place: Place,
        size: usize,
    ) -> Option<(Block, Pending)> {
        let segment = self.segments.get_mut(&place.segment)?;
        let class = segment.class as usize;
        let own = self.own.get_mut(&owner);
        let (place, pending) = (own.and_then(|own| own[class].take_from(side, place, size)))
            .or_else(|| self.shared[class].take_from(side, place, size))?;
        segment.used += size;
        let start = Handle(segment.base.0.wrapping_byte_add(place.offset));
        self.used += size;
        self.peak_used = self.peak_used.max(self.used);
        Some((Block { place, size, start }, pending))
    }

    /// Notes that `owner` has taken a block. `live` gives the bytes that buffers had before that.
    pub fn note_taker(&mut self, owner: Owner, live: impl FnOnce() -> usize) {
        let streak = &mut self.streak;
        if streak.owner != owner {
            let used_before = live();
            // If the previous stream worked alone and has freed all that it took, the streams
            // merely alternate, so the new one counts as working alone at once.
            let takes_turns = streak.count >= ALONE && used_before <= streak.used_before;
            let count = if takes_turns || streak.owner == 0 {
                ALONE
            } else {
                0
            };
            *streak = Streak {
                owner,
                count,
                used_before,
            };
        }
        streak.count = streak.count.saturating_add(1);
        if streak.count == ALONE {
            self.share_all();
        }
    }

    /// Frees a range, which may span several blocks. It becomes `owner`'s own, or shared if that
    /// stream is gone or one stream works alone.
    pub fn give_back(&mut self, owner: Owner, place: Place, size: usize, pending: Pending) {
        let segment = (self.segments.get_mut(&place.segment)).expect("a block's segment is kept");
        self.clock += 1;
        segment.last_used = self.clock;
        segment.used -= size;
        self.used -= size;
        let own = self
            .own
            .get_mut(&owner)
            .filter(|_| self.streak.count < ALONE);
        let ranges = own.unwrap_or(&mut self.shared);
        ranges[segment.class as usize].insert(place, size, pending);
    }

    pub fn open(&mut self, owner: Owner) {
        self.own.insert(owner, Default::default());
    }

    pub fn close(&mut self, owner: Owner) {
        self.share(owner);
        self.own.remove(&owner);
    }

    /// Lets every stream take `owner`'s ranges, which merge with the shared ones.
    pub fn share(&mut self, owner: Owner) {
        if let Some(own) = self.own.get_mut(&owner) {
            move_ranges(own, &mut self.shared);
        }
    }

    pub fn share_all(&mut self) {
        for own in self.own.values_mut() {
            move_ranges(own, &mut self.shared);
        }
    }

    /// The size of each segment that has no block, with its place, longest unused first.
    pub fn idle(&self) -> Vec<(usize, Place)> {
        let idle = (self.segments.iter()).filter(|(_, segment)| segment.used == 0);
        let mut idle: Vec<_> = idle.collect();
        idle.sort_unstable_by_key(|(id, segment)| (segment.last_used, **id));
        let start = |segment| Place { segment, offset: 0 };
        (idle.iter().map(|(id, segment)| (segment.size, start(**id)))).collect()
    }

    /// Takes the oldest idle segments out, until at most `keep` idle bytes are left.
    pub fn remove_idle(&mut self, keep: usize) -> Vec<(Segment, Pending)> {
        let idle = self.idle();
        let mut left: usize = idle.iter().map(|(size, _)| size).sum();
        let mut removed = Vec::new();
        if left > keep {
            // Merge all free ranges, so that each idle segment is a single range.
            self.share_all();
        }
        for (size, place) in idle {
            if left > keep
                && let Some(segment) = self.segments.remove(&place.segment)
            {
                let range = self.shared[segment.class as usize].remove(place);
                debug_assert_eq!(range.as_ref().map(|range| range.0), Some(size + self.gap));
                removed.push((segment, range.unwrap_or_default().1));
                left -= size;
            }
        }
        removed
    }
}

fn move_ranges(from: &mut [Ranges; 2], to: &mut [Ranges; 2]) {
    for (from, to) in from.iter_mut().zip(to) {
        for (place, size, pending) in from.drain() {
            to.insert(place, size, pending);
        }
    }
}
