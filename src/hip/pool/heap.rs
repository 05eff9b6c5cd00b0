//! The book of a pool's segments, and of who may reuse each free range. It makes no call into HIP.

use super::ranges::{Place, Ranges, Side};
use super::sizes::Class;
use crate::hip::order::Pending;
use crate::util::Handle;
use std::collections::BTreeMap;
use std::ffi::c_void;

/// A stream, by a number that no other has had.
pub(super) type Owner = u64;

/// A stream that takes this many blocks in a row counts as working alone. Keeping its free ranges
/// apart would then spare no other stream a wait, and would only keep them from merging.
const ALONE: u32 = 32;

/// One `hipMalloc`.
pub(super) struct Segment {
    pub base: Handle<c_void>,
    pub size: usize,
    pub class: Class,
    /// The bytes that are in blocks.
    used: usize,
    /// When a block of it was last given back, by the heap's clock, or 0 if none has been.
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
    /// The bytes that buffers had before the first of them.
    used_before: usize,
}

#[derive(Default)]
pub(super) struct Heap {
    /// What each block is to be followed by. The last of a segment has it beyond the segment's end,
    /// so each segment counts as that much longer.
    gap: usize,
    segments: BTreeMap<u64, Segment>,
    /// By [`Class`], the ranges that each stream has freed. It reuses them with no wait.
    own: BTreeMap<Owner, [Ranges; 2]>,
    /// By [`Class`], the ranges that any stream may take.
    shared: [Ranges; 2],
    /// Numbers the segments, and tells which was used last.
    clock: u64,
    streak: Streak,
    /// The bytes in all blocks, and the most that they have been.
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

    /// The size and place of the best range of at least `size` that is `owner`'s, or else shared.
    pub fn find(&self, owner: Owner, class: Class, size: usize) -> Option<(usize, Place)> {
        let own = self.own.get(&owner).map(|own| &own[class as usize]);
        (own.and_then(|own| own.best_fit(size)))
            .or_else(|| self.shared[class as usize].best_fit(size))
    }

    pub fn is_idle(&self, place: Place) -> bool {
        self.segment(place).used == 0
    }

    /// The bytes of the segments in which blocks come and go, unlike those of a model's weights.
    pub fn churning(&self) -> usize {
        let churning = (self.segments.values()).filter(|segment| segment.last_used != 0);
        churning.map(|segment| segment.size).sum()
    }

    /// A block of `size` from the range that starts at `place`, if that is `owner`'s or shared, and
    /// that long. With it comes the work that may still be using its memory.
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

    /// Notes that `owner` has taken a block, before which buffers had `live()` bytes.
    pub fn note_taker(&mut self, owner: Owner, live: impl FnOnce() -> usize) {
        let streak = &mut self.streak;
        if streak.owner != owner {
            let used_before = live();
            // If the last stream has given back all that it took, the two only take turns.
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

    /// Frees any range of one or more blocks: for `owner`, unless it is gone or one stream works alone.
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
        idle.sort_by_key(|(_, segment)| segment.last_used);
        let start = |segment| Place { segment, offset: 0 };
        (idle.iter().map(|(id, segment)| (segment.size, start(**id)))).collect()
    }

    /// Takes the oldest idle segments out, until at most `keep` idle bytes are left.
    pub fn remove_idle(&mut self, keep: usize) -> Vec<(Segment, Pending)> {
        let idle = self.idle();
        let mut left: usize = idle.iter().map(|(size, _)| size).sum();
        let mut removed = Vec::new();
        if left > keep {
            // So each idle segment is one range.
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
