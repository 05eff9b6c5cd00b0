//! How the opcodes of gfx12 differ from those of gfx11.5.

use crate::isa::opcodes::Encoding::*;
use crate::isa::opcodes::Layer;

#[rustfmt::skip]
pub const CHANGES: Layer = &[
    (Sop1, "
        78 s_barrier_signal s_barrier_signal_isfirst s_get_barrier_state s_barrier_init s_barrier_join s_alloc_vgpr
        88 s_sleep_var"),
    (Sop2, "
        0 s_add_co_u32=s_add_u32 s_sub_co_u32=s_sub_u32 s_add_co_i32=s_add_i32 s_sub_co_i32=s_sub_i32
        s_add_co_ci_u32=s_addc_u32 s_sub_co_ci_u32=s_subb_u32 66 s_min_num_f32 s_max_num_f32 75 s_min_num_f16
        s_max_num_f16 79 s_minimum_f32 s_maximum_f32 s_minimum_f16 s_maximum_f16 s_add_nc_u64 s_sub_nc_u64 s_mul_u64"),
    (Sopk, "
        3 - - - - - - - - - - - - s_addk_co_i32=s_add_i32 22 - - - - - -"),
    (Sopp, "
        4 - 8 s_wait_alu=s_waitcnt_depctr s_waitcnt=s_wait_idle 20 s_barrier_wait s_barrier_leave 39 - - - - 50 -
        61 - 64 s_wait_loadcnt s_wait_storecnt s_wait_samplecnt s_wait_bvhcnt s_wait_expcnt 70 s_wait_dscnt
        s_wait_kmcnt s_wait_loadcnt_dscnt s_wait_storecnt_dscnt"),
    (Smem, "
        5 s_load_b96 8 s_load_i8 s_load_u8 s_load_i16 s_load_u16 - 16 s_buffer_load_b32 s_buffer_load_b64
        s_buffer_load_b128 s_buffer_load_b256 s_buffer_load_b512 s_buffer_load_b96 24 s_buffer_load_i8
        s_buffer_load_u8 s_buffer_load_i16 s_buffer_load_u16 32 - 36 s_prefetch_inst s_prefetch_inst_pc_rel
        s_prefetch_data s_buffer_prefetch_data s_prefetch_data_pc_rel"),
    (Compare, "
        0 - 15 - - 31 - - 47 - 64 - 71 - - 79 - - 87 - - 95 -"),
    (Vector, "
        258 v_add_f64 262 v_mul_f64 269 v_min_num_f64 v_max_num_f64 - - 277 v_min_num_f32 v_max_num_f32
        287 v_lshlrev_b64 304 v_min_num_f16 v_max_num_f16 313 - - 492 v_cvt_f32_fp8 v_cvt_f32_bf8 v_cvt_pk_f32_fp8
        v_cvt_pk_f32_bf8 537 - 540 - 543 - 553 v_min3_num_f32 v_max3_num_f32 v_min3_num_f16 v_max3_num_f16
        v_minimum3_f32 v_maximum3_f32 v_minimum3_f16 v_maximum3_f16 v_med3_num_f32 v_med3_num_f16 585 - 588 - 591 -
        606 - - - - 616 v_minmax_num_f32 v_maxmin_num_f32 v_minmax_num_f16 v_maxmin_num_f16 v_minimummaximum_f32
        v_maximumminimum_f32 v_minimummaximum_f16 v_maximumminimum_f16 640 v_s_exp_f32 v_s_exp_f16 v_s_log_f32
        v_s_log_f16 v_s_rcp_f32 v_s_rcp_f16 v_s_rsq_f32 v_s_rsq_f16 v_s_sqrt_f32 v_s_sqrt_f16
        766 v_mad_co_u64_u32=v_mad_u64_u32 v_mad_co_i64_i32=v_mad_i64_i32 783 v_permlane16_var_b32
        v_permlanex16_var_b32 807 - - - - 828 - 833 v_minimum_f64 v_maximum_f64 869 v_minimum_f32 v_maximum_f32
        v_minimum_f16 v_maximum_f16 v_cvt_pk_fp8_f32 v_cvt_pk_bf8_f32 v_cvt_sr_fp8_f32 v_cvt_sr_bf8_f32"),
    (Packed, "
        17 - - 27 v_pk_min_num_f16 v_pk_max_num_f16 v_pk_minimum_f16 v_pk_maximum_f16 36 v_dot4_f32_fp8_bf8
        v_dot4_f32_bf8_fp8 v_dot4_f32_fp8_fp8 v_dot4_f32_bf8_bf8 70 v_wmma_f32_16x16x16_fp8_fp8
        v_wmma_f32_16x16x16_fp8_bf8 v_wmma_f32_16x16x16_bf8_fp8 v_wmma_f32_16x16x16_bf8_bf8 v_wmma_i32_16x16x32_iu4
        80 v_swmmac_f32_16x16x32_f16 v_swmmac_f32_16x16x32_bf16 v_swmmac_f16_16x16x32_f16
        v_swmmac_bf16_16x16x32_bf16 v_swmmac_i32_16x16x32_iu8 v_swmmac_i32_16x16x32_iu4 v_swmmac_i32_16x16x64_iu4
        v_swmmac_f32_16x16x32_fp8_fp8 v_swmmac_f32_16x16x32_fp8_bf8 v_swmmac_f32_16x16x32_bf8_fp8
        v_swmmac_f32_16x16x32_bf8_bf8"),
    (Dual, "
        10 v_dual_max_num_f32 v_dual_min_num_f32"),
    (Lds, "
        17 - ds_min_num_f32 ds_max_num_f32 24 - - - - - - 49 - ds_min_num_rtn_f32 ds_max_num_rtn_f32 - 63 - 81 -
        ds_min_num_f64 ds_max_num_f64 113 - ds_min_num_rtn_f64 ds_max_num_rtn_f64 122 - - 152 ds_cond_sub_u32
        ds_sub_clamp_u32 ds_pk_add_f16 ds_pk_add_bf16 168 ds_cond_sub_rtn_u32 ds_sub_clamp_rtn_u32 ds_pk_add_rtn_f16
        ds_pk_add_rtn_bf16 173 - 178 ds_permute_b32=ds_permute_wave ds_bpermute_b32=ds_bpermute_wave
        205 ds_bpermute_fi_b32 224 ds_bvh_stack_push4_pop1_rtn_b32 ds_bvh_stack_push8_pop1_rtn_b32
        ds_bvh_stack_push8_pop2_rtn_b64"),
    (Memory, "
        43 inv wb 55 atomic_sub_clamp_u32 79 wbinv atomic_cond_sub_u32 atomic_min_num_f32 atomic_max_num_f32
        load_block store_block 87 load_tr_b128 load_tr_b64 atomic_pk_add_f16 atomic_pk_add_bf16
        115 atomic_ordered_add_b64"),
];
