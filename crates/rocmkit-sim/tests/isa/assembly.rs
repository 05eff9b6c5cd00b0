//! Runs a few lines of assembly on one wave, between a load and a store of its registers.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use object::LittleEndian as LE;
use object::elf::FileHeader64;
use object::read::elf::{FileHeader, SectionHeader};
use rocmkit_sim::isa::{Dispatch, Fault, Program};

use crate::device::Device;
use crate::gpu::{GFX1151, Gpu};

/// Runs one of LLVM's tools, and returns what it prints.
pub fn llvm<S: AsRef<OsStr>>(tool: &str, dir: &Path, args: impl IntoIterator<Item = S>) -> String {
    let bin = std::env::var_os("ROCMKIT_TEST_LLVM").expect("ROCMKIT_TEST_LLVM is not set");
    let output = Command::new(Path::new(&bin).join(tool))
        .current_dir(dir)
        .args(args)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{tool}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// Assembles `source` into `a.o` in a new folder.
pub fn object_file(gpu: Gpu, source: &str, lanes: usize) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("a.s"), source).unwrap();
    let features = format!("-mattr=+real-true16,+wavefrontsize{lanes}");
    llvm(
        "llvm-mc",
        dir.path(),
        [
            "-triple=amdgcn-amd-amdhsa",
            &format!("-mcpu={}", gpu.target),
            &features,
            "-filetype=obj",
            "a.s",
            "-o",
            "a.o",
        ],
    );
    dir
}

pub fn text_section(elf: &[u8]) -> &[u8] {
    let sections = FileHeader64::<LE>::parse(elf)
        .unwrap()
        .sections(LE, elf)
        .unwrap();
    sections
        .section_by_name(LE, b".text")
        .map_or(&[], |(_, section)| section.data(LE, elf).unwrap())
}

/// v0 to v39 are loaded before the snippet and stored after it.
pub const REGISTERS: usize = 40;
const SLOT: usize = 1024;

/// The registers of each lane.
pub type Lanes = Vec<[u32; REGISTERS]>;

/// A kernel of one wave. It starts with its lane's number in v0, s[2:7] and v[2:7] equal in lane
/// 0, s[8:9] zero, the address of its data in s[10:11], 256 bytes of LDS and 64 of scratch.
pub struct Snippet {
    gpu: Gpu,
    image: Vec<u8>,
    lanes: usize,
}

/// Assembles snippets, whose lines are separated by `;`.
pub fn assemble<S: AsRef<str>>(gpu: Gpu, snippets: &[S], lanes: usize) -> Vec<Snippet> {
    let each = |line: fn(usize) -> String| (0..REGISTERS).step_by(4).map(line).collect::<String>();
    let load = each(|v| {
        format!(
            "global_load_b128 v[{v}:{}], v100, s[100:101] offset:{}\n",
            v + 3,
            v * 4
        )
    });
    let store = each(|v| {
        format!(
            "global_store_b128 v100, v[{v}:{}], s[100:101] offset:{}\n",
            v + 3,
            v * 4
        )
    });
    let scalars: String = (2..8)
        .map(|i| format!("v_readfirstlane_b32 s{i}, v{i}\n"))
        .collect();
    let mut source = String::new();
    for (index, snippet) in snippets.iter().enumerate() {
        source += &format!(
            "s_load_b64 s[100:101], s[0:1]\ns_load_b64 s[10:11], s[0:1], 8\n\
             v_mul_u32_u24 v100, {}, v0\n{load}{scalars}s_mov_b64 s[8:9], 0\n{}\n\
             s_mov_b64 exec, -1\n{store}s_endpgm\n.org {}\n",
            REGISTERS * 4,
            gpu.spell(snippet.as_ref()).replace(';', "\n"),
            (index + 1) * SLOT,
        );
    }
    let elf = std::fs::read(object_file(gpu, &source, lanes).path().join("a.o")).unwrap();
    let mut descriptor = [0u32; 16];
    (descriptor[0], descriptor[1], descriptor[4]) = (256, 64, 64);
    descriptor[12] = 31 | 0xf0 << 12 | 1 << 21 | 1 << 23;
    descriptor[13] = 2 << 1;
    descriptor[14] = 1 << 3 | u32::from(lanes == 32) << 10;
    let snippet = |code| Snippet {
        gpu,
        image: [bytemuck::cast_slice(&descriptor), code].concat(),
        lanes,
    };
    text_section(&elf).chunks(SLOT).map(snippet).collect()
}

pub fn one(snippet: &str, lanes: usize) -> Snippet {
    one_for(GFX1151, snippet, lanes)
}

pub fn one_for(gpu: Gpu, snippet: &str, lanes: usize) -> Snippet {
    assemble(gpu, &[snippet], lanes).remove(0)
}

impl Snippet {
    /// `input` gives each register of each lane. The run is done with the host's vector unit and
    /// without, and the two must agree.
    pub fn try_run(
        &self,
        data: &mut [u8],
        adjust: impl Fn(&mut Dispatch),
        input: impl Fn(usize, u32) -> u32,
    ) -> Result<Lanes, Fault> {
        let lane = |lane| {
            std::array::from_fn::<_, REGISTERS, _>(|v| if v == 0 { lane } else { input(v, lane) })
        };
        let registers: Vec<u32> = (0..64).flat_map(lane).collect();
        let [fast, portable] = [Program::new(), Program::portable()].map(|program| {
            let mut device = Device::new(&self.image, [("snippet.kd".into(), 0)].into());
            device.program = program.of(self.gpu.family);
            let args = [device.upload(&registers), device.upload(data)];
            let mut dispatch = device.dispatch("snippet", 1, self.lanes as u32, &args);
            adjust(&mut dispatch);
            match device.try_run(&dispatch).fault {
                Some(fault) => Err(fault),
                None => Ok((
                    device.download::<u32>(args[0]),
                    device.download::<u8>(args[1]),
                )),
            }
        });
        let (fast, portable) = (fast?, portable?);
        assert!(fast == portable, "the portable code gives another result");
        data.copy_from_slice(&fast.1);
        Ok(fast.0.as_chunks().0[..self.lanes].to_vec())
    }

    pub fn run(&self, input: impl Fn(usize, u32) -> u32) -> Lanes {
        self.try_run(&mut [], |_| {}, input).unwrap()
    }
}

/// One register of every lane.
pub fn column(lanes: &Lanes, register: usize) -> Vec<u32> {
    lanes.iter().map(|lane| lane[register]).collect()
}
