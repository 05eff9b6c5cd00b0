//! The sizes of blocks and segments.

use super::ranges::Side;

/// The smallest block, and the alignment that HIP gives every allocation.
pub(crate) const ALIGNMENT: usize = 256;
pub(super) const MIB: usize = 1 << 20;
/// Blocks up to here come in eight sizes to each doubling.
pub(super) const SMALL: usize = MIB;
/// How many sizes of small blocks there are, at most.
pub(super) const SMALL_SIZES: usize = small_index(SMALL) + 1;
/// Larger blocks are rounded up to this.
const LARGE_STEP: usize = 16 << 10;
/// Segments are rounded up to this, which suits the GPU's page tables.
const SEGMENT_STEP: usize = 2 * MIB;

/// Small blocks have segments of their own, so that one which lives long keeps no large segment
/// from being reused whole or given back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Small,
    Large,
}

impl Class {
    #[inline]
    pub fn of(size: usize) -> Self {
        if size <= SMALL {
            Self::Small
        } else {
            Self::Large
        }
    }
}

/// The size of the block for a request of at most `isize::MAX` bytes.
#[inline]
pub(super) fn block_size(bytes: usize) -> usize {
    let bytes = bytes.max(ALIGNMENT);
    let step = if bytes > SMALL {
        LARGE_STEP
    } else {
        (1 << (bytes.ilog2() - 3)).max(ALIGNMENT)
    };
    (bytes + (step - 1)) & !(step - 1)
}

/// A number that each size of small block has to itself.
#[inline]
pub(super) const fn small_index(size: usize) -> usize {
    let doubling = size.ilog2() - ALIGNMENT.ilog2();
    doubling as usize * 8 + ((size >> (size.ilog2() - 3)) & 7)
}

/// The size of a new segment that is to hold `size` bytes, when blocks come and go in `churning`
/// bytes of segments, and `affordable` more would keep the pool within its aim.
///
/// Blocks merge only within a segment, so large segments waste less between blocks. But the unused
/// end of the newest is waste too, so they shrink as the pool nears its aim.
pub(super) fn segment_size(class: Class, size: usize, churning: usize, affordable: usize) -> usize {
    let least = match class {
        Class::Small => 0,
        Class::Large => affordable.clamp(churning / 48, churning / 16),
    };
    let size = size.max(least);
    size.checked_next_multiple_of(SEGMENT_STEP).unwrap_or(size)
}

/// The most that a pool aims to hold, if its blocks have come to `peak_used` at most.
pub(super) fn aim(peak_used: usize) -> usize {
    peak_used.saturating_add(peak_used / 10 + 64 * MIB)
}

/// Middling blocks are cut from the back of a range and all others from the front, so that they do
/// not end up between large ones and keep those from merging.
pub(super) fn side_for(size: usize) -> Side {
    match size > SMALL && size < 16 * MIB {
        true => Side::Back,
        false => Side::Front,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    #[test]
    fn blocks_hold_the_request_and_waste_little() {
        for bytes in (0..3 * SMALL)
            .step_by(97)
            .chain([1 << 33 | 1, isize::MAX as usize])
        {
            let waste = block_size(bytes) - bytes;
            assert!(waste <= (bytes / 8).max(ALIGNMENT), "{bytes}");
            assert!(bytes <= SMALL || waste < LARGE_STEP, "{bytes}");
        }
    }

    #[test]
    fn each_small_size_has_a_bin_of_its_own() {
        let mut sizes = BTreeMap::new();
        for size in (0..=SMALL).step_by(64).map(block_size) {
            assert_eq!(*sizes.entry(small_index(size)).or_insert(size), size);
            assert!(small_index(size) < SMALL_SIZES);
        }
    }
}
