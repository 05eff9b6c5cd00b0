// The work that the interpreter's benchmark runs. Every argument takes eight bytes, and every
// workgroup has 256 work-items.

#include "rocmkit.h"

using namespace rk;

template <class T, int N> using vec = T __attribute__((ext_vector_type(N)));
using halves2 = vec<_Float16, 2>;
using halves8 = vec<_Float16, 8>;
using floats = vec<f32, 8>;
using words = vec<u32, 4>;

RK_DEVICE u32 item() { return block_id() * 256 + thread_id(); }

RK_KERNEL_OF(256) axpy(const f32* x, const f32*, f32* y) { y[item()] += 2.0f * x[item()]; }

RK_KERNEL_OF(256) hash(const u32* x, const u32*, u32* y) {
    u32 h = x[item()];
    for (u32 i = 0; i < 256; ++i) h = (h ^ h >> 15) * 0x2c1b3c6du + (h < i ? i : h >> 3);
    y[item()] = h;
}

RK_KERNEL_OF(256) divide(const f32* x, const f32* y, f32* z) {
    f64 sum = x[item()];
    for (u32 i = 0; i < 32; ++i) sum = (sum + y[item()]) / __builtin_sqrt(sum * sum + i + 1);
    z[item()] = f32(sum);
}

// C = A B for 256 x 256 matrices, through tiles in LDS.
RK_KERNEL_OF(256) sgemm(const f32* a, const f32* b, f32* c) {
    RK_SHARED f32 left[16][16], right[16][16];
    const u32 x = thread_id() % 16, y = thread_id() / 16;
    const u32 column = block_id() % 16 * 16 + x, row = block_id() / 16 * 16 + y;
    f32 sum = 0;
    for (u32 k = 0; k < 256; k += 16) {
        left[y][x] = a[row * 256 + k + x];
        right[y][x] = b[(k + y) * 256 + column];
        barrier();
        for (u32 i = 0; i < 16; ++i) sum += left[y][i] * right[i][x];
        barrier();
    }
    c[row * 256 + column] = sum;
}

// A row of 1,024 halves times a vector, for each wave.
RK_KERNEL_OF(256) gemv(const halves8* weights, const floats* x, f32* y) {
    const u32 row = item() / 32;
    f32 sum = 0;
    for (u32 k = lane_id(); k < 128; k += 32) {
        for (u32 i = 0; i < 8; ++i) sum += f32(weights[row * 128 + k][i]) * x[k][i];
    }
    for (u32 step = 16; step > 0; step /= 2) sum += bit_cast<f32>(shuffle_word(bit_cast<u32>(sum), lane_id() ^ step));
    if (lane_id() == 0) y[row] = sum;
}

// The same for 4,096 weights of 4 bits, which index a table of bytes, and a vector of bytes.
RK_KERNEL_OF(256) nibbles(const words* weights, const words* x, f32* y) {
    const u32 row = item() / 32;
    const auto look_up = [](u32 four) {
        const u32 low = __builtin_amdgcn_perm(0xf8eddfcd, 0xbcaa9781, four & 0x07070707);
        const u32 high = __builtin_amdgcn_perm(0x7f695644, 0x33211308, four & 0x07070707);
        return __builtin_amdgcn_perm(high, low, 0x03020100 | (four & 0x08080808) >> 1);
    };
    f32 sum = 0;
    for (u32 k = lane_id(); k < 128; k += 32) {
        const words packed = weights[row * 128 + k];
        i32 dot = 0;
        for (u32 i = 0; i < 8; ++i) {
            dot = __builtin_amdgcn_sudot4(true, look_up(packed[i / 2] >> i % 2 * 4), true, x[k * 2 + i / 4][i % 4], dot, false);
        }
        sum += f32(dot) * f32(reinterpret_cast<const _Float16*>(weights)[row * 128 + k]);
    }
    sum = wave_sum(sum);
    if (lane_id() == 0) y[row] = sum;
}

// Each work-item weighs 32 values by the exponentials of their keys' products with its query.
RK_KERNEL_OF(256) attention(const vec<u32, 8>* queries, const words* pairs, vec<u32, 8>* out) {
    RK_SHARED words tile[128];
    if (thread_id() < 128) tile[thread_id()] = pairs[block_id() * 128 + thread_id()];
    barrier();
    const vec<u32, 8> query = queries[item()];
    vec<u32, 8> sum = {};
    for (u32 k = 0; k < 128; k += 4) {
        f32 score = 0;
        for (u32 i = 0; i < 8; ++i) {
            score = __builtin_amdgcn_fdot2(bit_cast<halves2>(query[i]), bit_cast<halves2>(tile[k + i / 4][i % 4]), score, false);
        }
        const _Float16 weight = exp(score - wave_max(score));
        for (u32 i = 0; i < 8; ++i) {
            sum[i] = bit_cast<u32>(bit_cast<halves2>(sum[i]) + weight * bit_cast<halves2>(tile[k + 2 + i / 4][i % 4]));
        }
    }
    out[item()] = sum;
}

// A lane holds a whole row of a factor in gfx11, and half of one in gfx12.
#ifdef __GFX12__
constexpr u32 depth = 8;
#define WMMA(types) __builtin_amdgcn_wmma_##types##_w32_gfx12
#else
constexpr u32 depth = 16;
#define WMMA(types) __builtin_amdgcn_wmma_##types##_w32
#endif

// The sum of 64 products of matrices, whose factors are loaded for each.
template <class Factor, class Sum, class Step> RK_DEVICE void products(const Factor* a, const Factor* b, Sum* c, Step step) {
    constexpr u32 lanes = 256 / depth;
    Sum sum = {};
    for (u32 k = 0; k < 64; ++k) sum = step(a[k * lanes + lane_id() % lanes], b[k * lanes + lane_id() % lanes], sum);
    c[item()] = sum;
}

RK_KERNEL_OF(256) wmma(const vec<_Float16, depth>* a, const vec<_Float16, depth>* b, floats* c) {
    products(a, b, c, [](auto a, auto b, auto c) { return WMMA(f32_16x16x16_f16)(a, b, c); });
}

RK_KERNEL_OF(256) wmma_bf16(const vec<i16, depth>* a, const vec<i16, depth>* b, floats* c) {
    products(a, b, c, [](auto a, auto b, auto c) { return WMMA(f32_16x16x16_bf16)(a, b, c); });
}

RK_KERNEL_OF(256) wmma_i8(const vec<i32, depth / 4>* a, const vec<i32, depth / 4>* b, vec<i32, 8>* c) {
    products(a, b, c, [](auto a, auto b, auto c) { return WMMA(i32_16x16x16_iu8)(true, a, true, b, c, false); });
}
