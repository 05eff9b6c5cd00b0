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
}

pub struct Space<'a> {
    memory: &'a dyn Memory,
    packet: Region,
    mapped: Vec<Mapped>,
    by_base: BTreeMap<u64, usize>,
    /// The base, length and index of the allocations that were used lately.
    recent: [(u64, u64, usize); 8],
    victim: usize,
}

impl<'a> Space<'a> {
    pub fn new(memory: &'a dyn Memory, packet: &'a [u8]) -> Self {
        let host = packet.as_ptr().cast_mut();
        Space {
            memory,
            packet: Region {
                base: PACKET,
                len: packet.len() as u64,
                host,
                writable: false,
            },
            mapped: Vec::new(),
            by_base: BTreeMap::new(),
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
        self.mapped.get_mut(index)
    }

    #[cold]
    fn look_up(&mut self, address: u64) -> Option<usize> {
        let contains = |region: &Region| address.wrapping_sub(region.base) < region.len;
        let known = self
            .by_base
            .range(..=address)
            .next_back()
            .map(|(_, &index)| index);
        let index = match known.filter(|&index| contains(&self.mapped[index].region)) {
            Some(index) => index,
            None => {
                let region = if address < APERTURES {
                    self.memory.region(address)
                } else {
                    Some(self.packet)
                };
                let region = region.filter(contains)?;
                let [read, written, atomic] = Default::default();
                self.by_base.insert(region.base, self.mapped.len());
                self.mapped.push(Mapped {
                    region,
                    read,
                    written,
                    atomic,
                });
                self.mapped.len() - 1
            }
        };
        let region = self.mapped[index].region;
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

    pub fn accesses(&self) -> Vec<Access> {
        let access = |mapped: &Mapped| {
            let base = mapped.region.base;
            let [read, written, atomic] =
                [&mapped.read, &mapped.written, &mapped.atomic].map(|set| set.ranges(base));
            let touched = !(read.is_empty() && written.is_empty() && atomic.is_empty());
            (touched && base != PACKET).then_some(Access {
                base,
                read,
                written,
                atomic,
            })
        };
        self.mapped.iter().filter_map(access).collect()
    }
}
