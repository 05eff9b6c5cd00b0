//! The MessagePack note that describes a code object's kernels.

use super::{Arg, Kernel};
use crate::Result;
use crate::error::require;
use crate::msgpack::{Reader, needed};

#[derive(Default)]
pub(super) struct Metadata<'a> {
    pub target: Option<&'a str>,
    pub kernels: Vec<Kernel>,
}

impl<'a> Metadata<'a> {
    /// Adds one note. A code object linked from several objects has one from each.
    pub fn add_note(&mut self, note: &'a [u8]) -> Result<()> {
        Reader(note)
            .map(|key, value| {
                match key {
                    "amdhsa.target" => self.target = Some(value.str()?),
                    "amdhsa.kernels" => self.kernels.append(&mut value.array(kernel)?),
                    _ => value.skip()?,
                }
                Ok(())
            })
            .map_err(|e| e.within("kernel metadata"))
    }
}

fn kernel(reader: &mut Reader<'_>) -> Result<Kernel> {
    let (mut name, mut symbol, mut args, mut uses_dynamic_stack) = (None, None, Vec::new(), false);
    let [
        mut kernarg_size,
        mut kernarg_align,
        mut lds,
        mut scratch,
        mut wave,
        mut workgroup,
    ] = [None; 6];
    let [
        mut sgprs,
        mut vgprs,
        mut agprs,
        mut sgpr_spills,
        mut vgpr_spills,
    ] = [None; 5];
    let mut is_init_or_fini = false;
    let (mut required_workgroup_size, mut cluster_size, mut max_workgroups) = (None, None, [0; 3]);
    reader.map(|key, value| {
        match key {
            ".kind" => is_init_or_fini |= matches!(value.str()?, "init" | "fini"),
            ".name" => name = Some(value.str()?),
            ".symbol" => symbol = Some(value.str()?),
            ".args" => args = value.array(arg)?,
            ".uses_dynamic_stack" => uses_dynamic_stack = value.bool()?,
            ".kernarg_segment_size" => kernarg_size = Some(value.u32()?),
            ".kernarg_segment_align" => kernarg_align = Some(value.u32()?),
            ".group_segment_fixed_size" => lds = Some(value.u32()?),
            ".private_segment_fixed_size" => scratch = Some(value.u32()?),
            ".wavefront_size" => wave = Some(value.u32()?),
            ".max_flat_workgroup_size" => workgroup = Some(value.u32()?),
            ".reqd_workgroup_size" => required_workgroup_size = shape(value)?,
            ".cluster_dims" => cluster_size = shape(value)?,
            ".max_num_workgroups_x" => max_workgroups[0] = value.u32()?,
            ".max_num_workgroups_y" => max_workgroups[1] = value.u32()?,
            ".max_num_workgroups_z" => max_workgroups[2] = value.u32()?,
            ".sgpr_count" => sgprs = Some(value.u32()?),
            ".vgpr_count" => vgprs = Some(value.u32()?),
            ".agpr_count" => agprs = Some(value.u32()?),
            ".sgpr_spill_count" => sgpr_spills = Some(value.u32()?),
            ".vgpr_spill_count" => vgpr_spills = Some(value.u32()?),
            _ => value.skip()?,
        }
        Ok(())
    })?;
    let kernel = Kernel {
        name: needed(name, ".name")?.into(),
        symbol: needed(symbol, ".symbol")?.into(),
        args,
        kernarg_size: needed(kernarg_size, ".kernarg_segment_size")?,
        kernarg_align: needed(kernarg_align, ".kernarg_segment_align")?,
        lds_size: needed(lds, ".group_segment_fixed_size")?,
        scratch_size: needed(scratch, ".private_segment_fixed_size")?,
        wave_size: needed(wave, ".wavefront_size")?,
        max_workgroup_size: needed(workgroup, ".max_flat_workgroup_size")?,
        required_workgroup_size,
        max_workgroups: max_workgroups.map(|most| if most == 0 { u32::MAX } else { most }),
        cluster_size,
        sgpr_count: needed(sgprs, ".sgpr_count")?,
        vgpr_count: needed(vgprs, ".vgpr_count")?,
        agpr_count: agprs.unwrap_or(0),
        sgpr_spill_count: sgpr_spills.unwrap_or(0),
        vgpr_spill_count: vgpr_spills.unwrap_or(0),
        uses_dynamic_stack,
        is_init_or_fini,
    };
    for (index, arg) in kernel.args.iter().enumerate() {
        require!(
            arg.offset
                .checked_add(arg.size)
                .is_some_and(|end| end <= kernel.kernarg_size),
            "argument {index} of `{}` lies outside its {} bytes of arguments",
            kernel.name,
            kernel.kernarg_size
        );
    }
    Ok(kernel)
}

/// A size in three dimensions. Zeros stand for no constraint.
fn shape(reader: &mut Reader<'_>) -> Result<Option<[u32; 3]>> {
    let sizes = <[u32; 3]>::try_from(reader.array(Reader::u32)?);
    Ok(sizes.ok().filter(|sizes| !sizes.contains(&0)))
}

fn arg(reader: &mut Reader<'_>) -> Result<Arg> {
    let (mut offset, mut size, mut kind, mut name) = (None, None, None, None);
    reader.map(|key, value| {
        match key {
            ".offset" => offset = Some(value.u32()?),
            ".size" => size = Some(value.u32()?),
            ".value_kind" => kind = Some(value.str()?),
            ".name" => name = Some(value.str()?),
            _ => value.skip()?,
        }
        Ok(())
    })?;
    Ok(Arg {
        offset: needed(offset, ".offset")?,
        size: needed(size, ".size")?,
        value_kind: needed(kind, ".value_kind")?.into(),
        name: name.map(Into::into),
    })
}
