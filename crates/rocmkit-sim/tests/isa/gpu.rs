//! A GPU of each family, and how the tests' assembly, written for gfx1151, is changed for it.

use rocmkit_sim::isa::{Family, GFX11_0, GFX11_5, GFX12};

#[derive(Clone, Copy)]
pub struct Gpu {
    pub target: &'static str,
    pub family: &'static Family,
    /// Parts of the cases that it cannot run, or runs differently.
    lacks: &'static [&'static str],
    /// What it spells differently.
    spellings: &'static [(&'static str, &'static str)],
}

pub const GFX1100: Gpu = Gpu {
    target: "gfx1100",
    family: &GFX11_0,
    lacks: &[
        "s_fmamk_f32",
        "s_cvt_hi_f32_f16",
        "s_add_f",
        "s_cmp_nlt_f32",
    ],
    spellings: &[],
};

pub const GFX1151: Gpu = Gpu {
    target: "gfx1151",
    family: &GFX11_5,
    lacks: &[],
    spellings: &[],
};

pub const GFX1201: Gpu = Gpu {
    target: "gfx1201",
    family: &GFX12,
    lacks: &["s_cmpk_", "v_max_f32", "ds_bpermute_b32 v8, v9"],
    spellings: &[
        (" glc", " th:TH_ATOMIC_RETURN"),
        ("], 0 offen", "], null offen"),
        ("], 0 idxen", "], null idxen"),
        ("off, s[12:15], ", "off, s[12:15], null offset:"),
        ("s_waitcnt lgkmcnt", "s_wait_dscnt "),
        ("s_barrier;", "s_barrier_signal -1; s_barrier_wait -1;"),
    ],
};

pub const GPUS: [Gpu; 3] = [GFX1100, GFX1151, GFX1201];

impl Gpu {
    pub fn runs(self, text: &str) -> bool {
        !self.lacks.iter().any(|part| text.contains(part))
    }

    pub fn spell(self, text: &str) -> String {
        let respell = |text: String, (from, to): &(&str, &str)| text.replace(from, to);
        self.spellings.iter().fold(text.into(), respell)
    }
}

pub fn is_full_run() -> bool {
    std::env::var_os("ROCMKIT_TEST_FULL").is_some_and(|full| full == "1")
}
