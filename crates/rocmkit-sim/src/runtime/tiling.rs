//! A range of addresses cut into parts that each have a value.

use std::collections::BTreeMap;
use std::ops::Range;

pub type Part<T> = (Range<u64>, T);

/// Parts that cover a range with no hole and no overlap.
pub struct Tiling<T> {
    /// Each part's end and value, by its start.
    parts: BTreeMap<u64, (u64, T)>,
}

impl<T> Tiling<T> {
    pub fn new(whole: Range<u64>, value: T) -> Self {
        let parts = BTreeMap::from([(whole.start, (whole.end, value))]);
        Self { parts }
    }

    /// The part that contains `address`.
    pub fn at(&self, address: u64) -> Option<Part<&T>> {
        let (&start, (end, value)) = self.parts.range(..=address).next_back()?;
        (address < *end).then_some((start..*end, value))
    }

    /// Removes the parts that overlap `range`, whole and in order. The caller fills the hole.
    pub fn take(&mut self, range: &Range<u64>) -> Vec<Part<T>> {
        let first = self
            .at(range.start)
            .map_or(range.start, |part| part.0.start);
        let taken = self.parts.extract_if(first..range.end, |_, _| true);
        taken
            .map(|(start, (end, value))| (start..end, value))
            .collect()
    }

    /// Fills some of a hole. An empty range adds nothing.
    pub fn put(&mut self, range: Range<u64>, value: T) {
        if !range.is_empty() {
            self.parts.insert(range.start, (range.end, value));
        }
    }
}

/// What two ranges share, if anything.
pub fn overlap(a: &Range<u64>, b: &Range<u64>) -> Option<Range<u64>> {
    Some(a.start.max(b.start)..a.end.min(b.end)).filter(|shared| !shared.is_empty())
}

/// What `range` has before `hole` and after it, where that is not empty.
pub fn outside(range: &Range<u64>, hole: &Range<u64>) -> impl Iterator<Item = Range<u64>> + use<> {
    let before = range.start..hole.start.min(range.end);
    let after = hole.end.max(range.start)..range.end;
    [before, after].into_iter().filter(|side| !side.is_empty())
}
