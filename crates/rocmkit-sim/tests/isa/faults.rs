//! Planted bugs are caught, with the place and the cause, and their correct twins pass.

use rocmkit_sim::isa::{Access, Counts, Dispatch, Fault, FaultKind, GFX11_5, GFX12, Program};

use crate::device::{Device, Random};

fn device() -> Device {
    Device::load(include_bytes!("kernels/planted.co"))
}

#[track_caller]
fn fault(device: &mut Device, kernel: &str, groups: u32, block: u32, args: &[u64]) -> Fault {
    let dispatch = device.dispatch(kernel, groups, block, args);
    device.try_run(&dispatch).fault.expect("no fault")
}

#[test]
fn one_element_too_far_names_the_lane_and_the_address() {
    let mut device = device();
    let (short, long) = (device.upload(&[1u32; 99]), device.upload(&[2u32; 100]));
    for (args, kind, instruction) in [
        ([short, long], FaultKind::Read, "global_load_b32"),
        ([long, short], FaultKind::Write, "global_store_b32"),
    ] {
        let fault = fault(&mut device, "copy", 1, 100, &args);
        assert_eq!(
            (fault.kind, fault.wave, fault.lane, fault.address),
            (kind, 3, Some(3), Some(short + 396))
        );
        assert_eq!(fault.instruction, instruction);
    }
}

#[test]
fn an_access_that_only_starts_inside_is_caught() {
    let mut device = device();
    let (bytes, words) = (device.upload(&[0u8; 7]), device.upload(&[9u32; 2]));
    assert_eq!(
        fault(&mut device, "copy", 1, 2, &[words, bytes]).address,
        Some(bytes + 4)
    );
}

#[test]
fn wild_pointers_never_reach_host_memory() {
    let mut device = device();
    let (data, host) = (device.upload(&[9u32; 32]), Box::new([0u32; 32]));
    for address in [
        0,
        host.as_ptr() as u64,
        data - 4,
        u64::MAX - 1,
        1 << 60,
        2 << 60,
    ] {
        assert_eq!(
            fault(&mut device, "copy", 1, 32, &[data, address]).kind,
            FaultKind::Write
        );
    }
    assert_eq!(*std::hint::black_box(host), [0; 32]);
}

#[test]
fn a_scalar_load_is_checked_too() {
    let mut device = device();
    let args = [device.upload(&[0u32; 5]), device.upload(&[0u32])];
    let fault = fault(&mut device, "uniform_read", 6, 1, &args);
    assert_eq!(
        (fault.kind, fault.workgroup, fault.address),
        (FaultKind::Read, [5, 0, 0], Some(args[0] + 20))
    );
    assert_eq!(fault.instruction, "s_load_b32");
}

#[test]
fn read_only_memory_and_unaligned_atomics_are_refused() {
    let mut device = device();
    let data = device.upload(&[0u32; 64]);
    let constant = device.dispatch("copy", 1, 1, &[0]).kernarg;
    assert_eq!(
        fault(&mut device, "copy", 1, 1, &[data, constant]).kind,
        FaultKind::ReadOnly
    );
    assert_eq!(
        fault(&mut device, "strided", 1, 32, &[data, data, data + 2]).kind,
        FaultKind::Misaligned
    );
}

#[test]
fn lds_and_scratch_have_bounds() {
    let mut device = device();
    let out = device.upload(&[0u32; 64]);
    for (kernel, index) in [("local_index", 0), ("stack_index", 39)] {
        let dispatch = device.dispatch(kernel, 1, 64, &[out, index]);
        device.run(&dispatch);
    }
    assert_eq!(device.download::<u32>(out)[..3], [5, 62, 61]);
    let lds = fault(&mut device, "local_index", 1, 64, &[out, 1]);
    assert_eq!(
        (lds.kind, lds.wave, lds.lane, lds.address),
        (FaultKind::Lds, 1, Some(31), Some(256))
    );
    assert_eq!(
        fault(&mut device, "stack_index", 1, 1, &[out, 60]).kind,
        FaultKind::Scratch
    );
}

#[test]
fn a_trap_names_its_workgroup_and_wave() {
    let fault = fault(&mut device(), "trap_in", 40, 128, &[33, 70]);
    assert_eq!(
        (fault.kind, fault.workgroup, fault.wave),
        (FaultKind::Trap, [33, 0, 0], 2)
    );
    assert!(
        fault
            .to_string()
            .starts_with("trap 2, in workgroup (33, 0, 0), wave 2, at s_trap"),
        "{fault}"
    );
}

#[test]
fn an_endless_loop_stops_at_the_budget() {
    let mut device = device();
    let flag = device.upload(&[0u32]);
    let dispatch = Dispatch {
        step_budget: 12_345,
        ..device.dispatch("spin", 3, 64, &[flag])
    };
    let outcome = device.try_run(&dispatch);
    assert_eq!(outcome.fault.unwrap().kind, FaultKind::StepBudget);
    assert!((12_345..12_350).contains(&outcome.counts.instructions));
}

#[test]
fn a_call_through_a_bad_pointer_is_caught() {
    let fault = fault(&mut device(), "call", 1, 1, &[0]);
    assert_eq!(
        (fault.kind, fault.detail.as_str()),
        (FaultKind::Instruction, "execution left the code object")
    );
}

#[test]
fn a_barrier_without_a_fence_is_caught_under_every_seed() {
    let mut device = device();
    let out = device.upload(&[0u32; 64]);
    for seed in 0..50 {
        let mut run = |kernel, partner| {
            let dispatch = Dispatch {
                seed,
                ..device.dispatch(kernel, 1, 64, &[out, partner])
            };
            device.try_run(&dispatch).fault.map(|fault| fault.kind)
        };
        assert_eq!(run("exchange_unfenced", 32), Some(FaultKind::LdsRace));
        // A wave may read its own writes.
        assert_eq!(run("exchange_unfenced", 1), None);
        assert_eq!(run("exchange_fenced", 32), None);
    }
}

#[test]
fn impossible_launches_are_refused() {
    let mut device = device();
    let good = device.dispatch("trap_in", 1, 1, &[9, 9]);
    for (bad, cause) in [
        (
            Dispatch {
                block: [0, 1, 1],
                ..good
            },
            "work-items",
        ),
        (
            Dispatch {
                block: [u32::MAX; 3],
                ..good
            },
            "work-items",
        ),
        (
            Dispatch {
                dynamic_lds: 65_537,
                ..good
            },
            "65537 bytes of LDS",
        ),
        (
            Dispatch {
                descriptor: 8,
                ..good
            },
            "no kernel descriptor",
        ),
        (
            Dispatch {
                cooperative: true,
                grid: [u32::MAX; 3],
                ..good
            },
            "resident",
        ),
    ] {
        let fault = device.try_run(&bad).fault.unwrap();
        assert!(
            fault.kind == FaultKind::Launch && fault.detail.contains(cause),
            "{fault}"
        );
    }
}

#[test]
#[expect(clippy::single_range_in_vec_init, reason = "these are lists of ranges")]
fn accesses_and_counts_are_exact() {
    let mut device = device();
    let args @ [from, to, sum] = [
        device.upload(&[0u32; 200]),
        device.upload(&[0u32; 200]),
        device.upload(&[0u32; 2]),
    ];
    let dispatch = device.dispatch("strided", 3, 32, &[from, to + 4, sum]);
    let outcome = device.run(&dispatch);
    let [from_access, to_access, sum_access] = args.map(|base| {
        outcome
            .accesses
            .iter()
            .find(|access| access.base == base)
            .cloned()
    });
    let read = (0..96).map(|i| from + i * 8..from + i * 8 + 4).collect();
    assert_eq!(
        from_access,
        Some(Access {
            base: from,
            read,
            ..Access::default()
        })
    );
    assert_eq!(
        to_access,
        Some(Access {
            base: to,
            written: vec![to + 4..to + 388],
            ..Access::default()
        })
    );
    assert_eq!(
        sum_access,
        Some(Access {
            base: sum,
            atomic: vec![sum..sum + 4],
            ..Access::default()
        })
    );

    let dispatch = device.dispatch("copy", 1, 40, &[from, to]);
    let Counts {
        bytes_read,
        bytes_written,
        ..
    } = device.run(&dispatch).counts;
    assert_eq!((bytes_read, bytes_written), (160, 160));
}

/// A descriptor of 64 bytes, and the code after it.
fn raw(descriptor: [u32; 16], code: &[u32]) -> Device {
    Device::new(
        bytemuck::cast_slice(&[&descriptor, code].concat()),
        [("raw.kd".into(), 0)].into(),
    )
}

#[test]
fn an_unknown_instruction_is_named() {
    let mut descriptor = [0; 16];
    descriptor[4] = 64;
    // s_nop, then an instruction for graphics, or an opcode that stands for none.
    for (word, name) in [
        (0xd60c_0000, "v_cubeid_f32"),
        (0xd7ff_0000, "VOP3 opcode 1023: d7ff0000 04020100"),
    ] {
        let mut device = raw(descriptor, &[0xbf80_0000, word, 0x0402_0100]);
        let fault = fault(&mut device, "raw", 1, 1, &[]);
        assert_eq!((fault.kind, fault.pc), (FaultKind::Instruction, 68));
        assert_eq!(fault.instruction, name);
    }
}

#[test]
fn no_ops_are_counted_wherever_a_branch_lands() {
    let mut descriptor = [0; 16];
    descriptor[4] = 64;
    let (nop, end) = (0xbf80_0000, 0xbfb0_0000);
    // s_movk_i32 s0, 4; nop; again: nop; s_sub_u32 s0, s0, 1; nop; s_cbranch_scc0 again; nop; nop.
    let mut device = raw(
        descriptor,
        &[
            0xb000_0004,
            nop,
            nop,
            0x8080_8100,
            nop,
            0xbfa1_fffc,
            nop,
            nop,
            end,
        ],
    );
    let dispatch = device.dispatch("raw", 3, 1, &[]);
    assert_eq!(
        device.run(&dispatch).counts.instructions,
        3 * (2 + 5 * 4 + 3)
    );
}

#[test]
fn random_code_never_panics() {
    const ENCODINGS: [u32; 16] = [
        0x00, 0x08, 0x1f, 0x20, 0x2c, 0x2f, 0x32, 0x33, 0x35, 0x35, 0x36, 0x37, 0x38, 0x3d, 0x31,
        0x3b,
    ];
    let mut random = Random(7);
    let mut instructions = 0;
    for round in 0..20_000 {
        let mut descriptor = [0; 16].map(|_| random.bits() as u32);
        (descriptor[0], descriptor[1], descriptor[4], descriptor[5]) =
            (round % 512, round % 64, 64, 0);
        let family = [&GFX11_5, &GFX12][round as usize / 2 % 2];
        let mut code = Vec::new();
        while code.len() < 24 {
            let mut words =
                [0; 3].map(|_| (random.bits() & (random.bits() | random.bits() >> 32)) as u32);
            words[0] = words[0] >> 6 | ENCODINGS[random.bits() as usize % ENCODINGS.len()] << 26;
            let listing = rocmkit_sim::isa::list_as(family, bytemuck::cast_slice(&words));
            code.extend(
                words[..listing.len / 4]
                    .iter()
                    .filter(|_| listing.refusal.is_none()),
            );
        }
        let mut device = raw(descriptor, &code);
        device.program = Program::new().of(family);
        let dispatch = device.dispatch("raw", 1, 70, &[0; 8]);
        let outcome = device.try_run(&Dispatch {
            step_budget: 500,
            dynamic_stack: 8,
            lenient_lds: round % 2 == 0,
            ..dispatch
        });
        instructions += outcome.counts.instructions;
    }
    assert!(
        instructions > 100_000,
        "only {instructions} instructions ran"
    );
}
