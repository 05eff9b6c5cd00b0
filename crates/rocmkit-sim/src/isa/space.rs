//! Device memory as one dispatch sees it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::footprint::Footprint;
use super::interface::{APERTURES, Access, Memory, Region};

/// Flat addresses with this high word are LDS.
pub const LDS_APERTURE: u64 = APERTURES;
/// Flat addresses with this high word are the work-item's scratch memory.
pub const SCRATCH_APERTURE: u64 = 2 * APERTURES;
/// Where the dispatch packet and the queue lie.
pub const PACKET: u64 = 3 * APERTURES;

/// An allocation that the dispatch has used.
pub struct Mapped {
    pub region: Region,
    pub read: Footprint,
    pub written: Footprint,
    pub atomic: Footprint,
    pub polled: Footprint,
}

impl Mapped {
    fn footprints(&mut self) -> [&mut Footprint; 4] {
        [
            &mut self.read,
            &mut self.written,
            &mut self.atomic,
            &mut self.polled,
        ]
    }
}

/// The allocations that a dispatch, or one of its threads, has used.
#[derive(Default)]
pub struct Used {
    mapped: Vec<Mapped>,
    by_base: BTreeMap<u64, usize>,
}

impl Used {
    /// The region's index, which is new if the region is.
    fn add(&mut self, region: Region) -> usize {
        *self.by_base.entry(region.base).or_insert_with(|| {
            let [read, written, atomic, polled] = Default::default();
            self.mapped.push(Mapped {
                region,
                read,
                written,
                atomic,
                polled,
            });
            self.mapped.len() - 1
        })
    }

    /// Moves the footprints of `other` into these.
    pub fn take_footprints(&mut self, other: &mut Used) {
        for theirs in &mut other.mapped {
            let index = self.add(theirs.region);
            let ours = self.mapped[index].footprints().into_iter();
            (ours.zip(theirs.footprints())).for_each(|(to, from)| to.unite(std::mem::take(from)));
        }
    }

    /// How many pages the footprints have.
    pub fn pages(&mut self) -> usize {
        let footprints = self.mapped.iter_mut().flat_map(Mapped::footprints);
        footprints.map(|footprint| footprint.page_count).sum()
    }

    pub fn accesses(&mut self) -> Vec<Access> {
        let access = |mapped: &mut Mapped| {
            let base = mapped.region.base;
            let sets = mapped.footprints().map(|set| set.ranges(base));
            let touched = sets.iter().any(|set| !set.is_empty());
            let [read, written, atomic, polled] = sets;
            (touched && base != PACKET).then_some(Access {
                base,
                read,
                written,
                atomic,
                polled,
            })
        };
        self.mapped.iter_mut().filter_map(access).collect()
    }
}

pub struct Space<'a> {
    memory: &'a dyn Memory,
    packet: Region,
    pub used: Used,
    /// The base, length and index of the allocations that were used lately.
    recent: [(u64, u64, usize); 8],
    victim: usize,
}

impl<'a> Space<'a> {
    pub fn new(memory: &'a dyn Memory, packet: &'a [u8], used: Used) -> Self {
        let host = packet.as_ptr().cast_mut();
        Space {
            memory,
            packet: Region {
                base: PACKET,
                len: packet.len() as u64,
                host,
                writable: false,
            },
            used,
            recent: Default::default(),
            victim: 0,
        }
    }

    /// The allocation that contains `address`.
    #[inline(always)]
    pub fn find(&mut self, address: u64) -> Option<&mut Mapped> {
        let index = match self
            .recent
            .iter()
            .find(|(base, len, _)| address.wrapping_sub(*base) < *len)
        {
            Some(hit) => hit.2,
            None => self.look_up(address)?,
        };
        self.used.mapped.get_mut(index)
    }

    #[cold]
    fn look_up(&mut self, address: u64) -> Option<usize> {
        let contains = |region: &Region| address.wrapping_sub(region.base) < region.len;
        let known = (self.used.by_base)
            .range(..=address)
            .next_back()
            .map(|(_, &index)| index);
        let index = match known.filter(|&index| contains(&self.used.mapped[index].region)) {
            Some(index) => index,
            None => {
                let region = if address < APERTURES {
                    self.memory.region(address)
                } else {
                    Some(self.packet)
                };
                self.used.add(region.filter(contains)?)
            }
        };
        let region = self.used.mapped[index].region;
        self.recent[self.victim] = (region.base, region.len, index);
        self.victim = (self.victim + 1) % self.recent.len();
        Some(index)
    }

    pub fn buffer_of(&self, region: &Region) -> Option<Range<u64>> {
        self.memory.buffer_of(region)
    }

    pub fn serve(&self) -> Result<(), String> {
        self.memory.serve()
    }
}
