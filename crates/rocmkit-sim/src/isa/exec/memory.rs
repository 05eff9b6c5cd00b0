//! Global, flat, buffer, scratch and scalar memory instructions.

use std::sync::atomic::{Ordering, fence};

use super::global::record;
use super::lds::Lds;
use super::stray::Base;
use super::wave::{Bank, Wave};
use super::{Machine, Step, Stop};
use crate::isa::footprint::Footprint;
use crate::isa::inst::{Action, Address, ScalarLoad, Transfer};
use crate::isa::interface::FaultKind;
use crate::isa::row::{Host, LANES, Row, Rows, active, join, mask_of};
use crate::isa::space::{LDS_APERTURE, SCRATCH_APERTURE};

const OUTSIDE: &str = "is outside every live allocation";

/// A buffer resource: the four scalar registers that describe a buffer.
struct Resource {
    base: u64,
    stride: u32,
    records: u32,
    flags: u32,
    swizzled: bool,
}

impl Resource {
    #[inline(always)]
    fn read(wave: &Wave, first: u8) -> Resource {
        let second = wave.word(first + 1);
        Resource {
            base: join(wave.word(first), second & 0xffff),
            stride: second >> 16 & 0x3fff,
            records: wave.word(first + 2),
            flags: wave.word(first + 3),
            swizzled: second >> 30 != 0,
        }
    }

    /// The lanes whose `bytes` at `offsets + offset` are in range, by the rule that the resource names.
    #[inline(always)]
    fn in_range(&self, indices: &Row, offsets: &Row, offset: u32, soffset: u32, bytes: u8) -> u32 {
        let fits = |limit: u32| match limit.checked_sub(offset + u32::from(bytes)) {
            Some(last) => mask_of(|lane| offsets[lane] <= last),
            None => 0,
        };
        match self.flags >> 28 & 3 {
            3 => fits(self.records.saturating_sub(soffset)),
            2 => u32::from(self.records != 0).wrapping_neg(),
            rule => {
                mask_of(|lane| indices[lane] < self.records)
                    & if rule == 0 {
                        fits(self.stride)
                    } else {
                        u32::MAX
                    }
            }
        }
    }
}

/// Each lane's address, as low and high words.
#[inline(always)]
fn addresses(address: impl Fn(usize) -> u64) -> Rows {
    [
        Row::from_fn(|lane| address(lane) as u32),
        Row::from_fn(|lane| (address(lane) >> 32) as u32),
    ]
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn vector_memory(
        &mut self,
        address: &Address,
        transfer: &Transfer,
        wave: &mut Wave,
        lds: &mut Lds,
    ) -> Step {
        self.host.run(
            #[inline(always)]
            move || {
                if let Address::Flat { .. } = address {
                    wave.outstanding.issue();
                }
                for half in 0..wave.halves() {
                    if wave.exec(half) != 0 {
                        self.half_memory(address, transfer, wave, lds, half)?;
                    }
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn half_memory(
        &mut self,
        address: &Address,
        transfer: &Transfer,
        wave: &mut Wave,
        lds: &mut Lds,
        half: usize,
    ) -> Step {
        let (bank, mut lanes) = (&*wave.banks[half], wave.exec(half));
        let or_zero = |index: Option<u8>| index.map_or(Row::ZERO, |index| bank[index]);
        let at = match *address {
            Address::Global {
                vaddr,
                saddr: Some(saddr),
                offset,
            } => {
                let (base, row) = (
                    wave.double_word(saddr).wrapping_add_signed(offset.into()),
                    &bank[vaddr],
                );
                addresses(|lane| base.wrapping_add(row[lane].into()))
            }
            Address::Global {
                vaddr,
                saddr: None,
                offset,
            }
            | Address::Flat { vaddr, offset } => {
                let [low, high] = bank.pair(vaddr);
                addresses(|lane| join(low[lane], high[lane]).wrapping_add_signed(offset.into()))
            }
            Address::Scratch {
                vaddr,
                saddr,
                offset,
            } => {
                let (base, mut offsets) =
                    (wave.word(saddr).wrapping_add_signed(offset), or_zero(vaddr));
                offsets.apply(|x| x.wrapping_add(base));
                return scratch(self.host, transfer, &offsets, lanes, wave, half);
            }
            Address::Buffer {
                index,
                voffset,
                resource,
                soffset,
                offset,
            } => {
                let resource = Resource::read(wave, resource);
                if resource.swizzled || resource.flags >> 23 & 1 != 0 {
                    return Err(Stop::new(
                        FaultKind::Instruction,
                        "swizzled buffers are not simulated".into(),
                    ));
                }
                let (indices, offsets, soffset) =
                    (or_zero(index), or_zero(voffset), wave.get(soffset) as u32);
                let base = resource.base + u64::from(soffset) + u64::from(offset);
                let at = addresses(|lane| {
                    base + u64::from(offsets[lane])
                        + u64::from(indices[lane]) * u64::from(resource.stride)
                });
                if lanes & !resource.in_range(&indices, &offsets, offset, soffset, transfer.bytes)
                    != 0
                {
                    let in_range = |skip, bytes| {
                        resource.in_range(&indices, &offsets, offset + skip, soffset, bytes)
                    };
                    return self.clipped(
                        transfer,
                        &at,
                        lanes,
                        &in_range,
                        &mut wave.banks[half],
                        half,
                    );
                }
                at
            }
            Address::Lds { .. } | Address::LdsPair { .. } => unreachable!("not a device address"),
        };
        if let Address::Flat { .. } = address {
            let within =
                |aperture: u64| mask_of(|lane| at[1][lane] == (aperture >> 32) as u32) & lanes;
            let (local, private) = (within(LDS_APERTURE), within(SCRATCH_APERTURE));
            if local != 0 {
                lds.access(self.host, transfer, &at[0], local, wave, half)?;
            }
            if private != 0 {
                scratch(self.host, transfer, &at[0], private, wave, half)?;
            }
            lanes &= !(local | private);
        }
        let base = match address {
            Address::Global { saddr: Some(_), .. } | Address::Buffer { .. } => Base::Shared,
            _ => Base::PerLane,
        };
        self.global(transfer, base, &at, lanes, &mut wave.banks[half], half)
    }

    /// A buffer access of which some is out of range. Loads and stores are checked word by word.
    #[inline(never)]
    fn clipped(
        &mut self,
        transfer: &Transfer,
        at: &Rows,
        lanes: u32,
        in_range: &dyn Fn(u32, u8) -> u32,
        bank: &mut Bank,
        half: usize,
    ) -> Step {
        // A lane that is wholly in range must not be torn for the sake of the others.
        let intact = lanes & in_range(0, transfer.bytes);
        self.global(transfer, Base::Shared, at, intact, bank, half)?;
        let lanes = lanes & !intact;
        let whole = matches!(transfer.action, Action::Atomic { .. });
        let bytes = if whole {
            transfer.bytes
        } else {
            transfer.bytes.min(4)
        };
        for word in 0..transfer.bytes / bytes {
            let (data, dst) = (
                transfer.data.wrapping_add(word),
                transfer.dst.wrapping_add(word),
            );
            let piece = Transfer {
                bytes,
                data,
                dst,
                ..*transfer
            };
            let inside = in_range(u32::from(word) * 4, bytes);
            if lanes & inside != 0 {
                let at = addresses(|lane| join(at[0][lane], at[1][lane]) + u64::from(word) * 4);
                self.global(&piece, Base::Shared, &at, lanes & inside, bank, half)?;
            }
            piece.miss(lanes & !inside, bank);
        }
        Ok(())
    }

    /// An access to device memory, one allocation at a time.
    #[inline(always)]
    fn global(
        &mut self,
        transfer: &Transfer,
        base: Base,
        at: &Rows,
        mut lanes: u32,
        bank: &mut Bank,
        half: usize,
    ) -> Step {
        let bytes = u64::from(transfer.bytes);
        let total = bytes * u64::from(lanes.count_ones());
        self.counts.bytes_read += if matches!(transfer.action, Action::Store { .. }) {
            0
        } else {
            total
        };
        self.counts.bytes_written += if transfer.writes() { total } else { 0 };
        let fail = |kind, lane: usize, why: &str| {
            report(
                kind,
                transfer,
                join(at[0][lane], at[1][lane]),
                half,
                lane,
                why,
            )
        };
        let illegal = match transfer.writes() {
            true => FaultKind::Write,
            false => FaultKind::Read,
        };
        while lanes != 0 {
            let first = lanes.trailing_zeros() as usize % LANES;
            let address = join(at[0][first], at[1][first]);
            let fits = |mapped: &&mut crate::isa::space::Mapped| {
                address - mapped.region.base + bytes <= mapped.region.len
            };
            let Some(mapped) = self.space.find(address).filter(fits) else {
                return Err(fail(illegal, first, OUTSIDE));
            };
            let region = mapped.region;
            if transfer.writes() && !region.writable {
                return Err(fail(FaultKind::ReadOnly, first, "is to read-only memory"));
            }

            // The window: those starts of an access within the region that share the first lane's high word.
            let low = region.base.max(address & !0xffff_ffff);
            let span = ((region.base + region.len - bytes).min(address | 0xffff_ffff) - low) as u32;
            let offsets = Row::from_fn(|lane| at[0][lane].wrapping_sub(low as u32));
            let inside =
                lanes & mask_of(|lane| (at[1][lane] == at[1][first]) & (offsets[lane] <= span));
            lanes &= !inside;

            let start = low - region.base;
            let footprint = match transfer.action {
                Action::Load { .. } if transfer.is_poll => &mut mapped.polled,
                Action::Load { .. } => &mut mapped.read,
                Action::Store { .. } => &mut mapped.written,
                Action::Atomic { .. } => &mut mapped.atomic,
            };
            record(
                self.host,
                footprint,
                start,
                &offsets,
                inside,
                transfer.bytes.into(),
            );
            if transfer.is_poll {
                self.polled = Some(address);
                self.polled_bytes +=
                    (bytes * u64::from(inside.count_ones())) << u8::from(transfer.writes());
                begin_poll(
                    self.host,
                    transfer,
                    &mut mapped.polled,
                    start,
                    &offsets,
                    inside,
                );
            }
            // The kernel's own fences are not run, so the host keeps each wave's accesses in order.
            // On x86-64 that takes no instruction.
            fence(Ordering::AcqRel);
            // SAFETY: each lane of `inside` starts within the window, so it ends within the region.
            // `Memory` vouches for the region, and it is writable if need be.
            unsafe {
                transfer.run(
                    self.host,
                    region.host.add(start as usize),
                    &offsets,
                    inside,
                    bank,
                )
            }
            .map_err(|lane| fail(FaultKind::Misaligned, lane, "is not aligned"))?;
            if lanes != 0 {
                let next = lanes.trailing_zeros() as usize % LANES;
                if let Some(why) = self.strayed(base, at, (region, inside), next) {
                    return Err(fail(illegal, next, &why));
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn scalar_load(&mut self, load: &ScalarLoad, wave: &mut Wave) -> Step {
        let size = u64::from(load.bytes);
        let aligned = !(size.min(4) - 1);
        let offset =
            u64::from(wave.word(load.soffset)).wrapping_add_signed(load.offset.into()) & aligned;
        let (mut base, mut wanted) = (wave.double_word(load.base), size);
        if load.buffer {
            let resource = Resource::read(wave, load.base);
            let len = u64::from(resource.records) * u64::from(resource.stride.max(1));
            (base, wanted) = (
                resource.base,
                size.min(len.saturating_sub(offset) & aligned),
            );
        }
        let address = base.wrapping_add(offset) & aligned;
        let mut words = [0u32; 16];
        if wanted != 0 {
            let fail = || {
                let detail = format!("{wanted}-byte scalar load at {address:#x} {OUTSIDE}");
                Box::new(Stop {
                    kind: FaultKind::Read,
                    detail,
                    lane: None,
                    address: Some(address),
                })
            };
            let mapped = self.space.find(address).ok_or_else(fail)?;
            let start = address - mapped.region.base;
            let len = wanted.min(mapped.region.len - start);
            // The compiler rounds an aligned load up to a power of two words, and ignores the rest.
            let widened = size.is_power_of_two()
                && address.is_multiple_of(size)
                && (size == 4 || len > size / 2);
            let arguments = self.kernarg.wrapping_sub(mapped.region.base) < mapped.region.len;
            if len < wanted && !widened && !arguments {
                return Err(fail());
            }
            mapped.read.add(start, start + len);
            // SAFETY: `len` bytes from `start` lie within the region, and are no more than `words` holds.
            unsafe {
                mapped
                    .region
                    .host
                    .add(start as usize)
                    .copy_to(words.as_mut_ptr().cast(), len as usize)
            };
        }
        for (register, word) in wave.sgpr[load.dst.into()..]
            .iter_mut()
            .zip(&words[..load.words.into()])
        {
            *register = u32::from_le(*word);
        }
        if load.signed {
            let (register, unused) = (&mut wave.sgpr[usize::from(load.dst)], 32 - load.bytes * 8);
            *register = ((*register << unused) as i32 >> unused) as u32;
        }
        Ok(())
    }
}

/// Keeps a poll behind the wave's earlier stores, and notes an atomic as a poll too.
#[cold]
fn begin_poll(
    host: Host,
    transfer: &Transfer,
    polled: &mut Footprint,
    origin: u64,
    offsets: &Row,
    lanes: u32,
) {
    fence(Ordering::SeqCst);
    if transfer.writes() {
        record(host, polled, origin, offsets, lanes, transfer.bytes.into());
    }
}

#[inline(always)]
fn scratch(
    host: Host,
    transfer: &Transfer,
    offsets: &Row,
    lanes: u32,
    wave: &mut Wave,
    half: usize,
) -> Step {
    let len = wave.scratch_per_lane;
    let fail = |kind, lane: usize, why: &str| {
        let detail = format!(
            "{} at scratch offset {} {why}",
            transfer.describe(),
            offsets[lane]
        );
        Stop::at(kind, detail, half, lane, offsets[lane].into())
    };
    if let Some(lane) = active(transfer.beyond(offsets, len) & lanes).next() {
        return Err(fail(
            FaultKind::Scratch,
            lane,
            &format!("is outside the work-item's {len} bytes"),
        ));
    }
    let spread =
        Row::from_fn(|lane| offsets[lane].wrapping_add((half * LANES + lane) as u32 * len));
    // SAFETY: `scratch` has `len` bytes for each lane of the wave, and each access ends within its own.
    unsafe {
        transfer.run(
            host,
            wave.scratch.as_mut_ptr().cast(),
            &spread,
            lanes,
            &mut wave.banks[half],
        )
    }
    .map_err(|lane| fail(FaultKind::Misaligned, lane, "is not aligned"))
}

#[cold]
fn report(
    kind: FaultKind,
    transfer: &Transfer,
    address: u64,
    half: usize,
    lane: usize,
    why: &str,
) -> Box<Stop> {
    Stop::at(
        kind,
        format!("{} at {address:#x} {why}", transfer.describe()),
        half,
        lane,
        address,
    )
}
