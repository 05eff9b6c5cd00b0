// Formulas that are compiled both for the GPU and for the host, and must give the same bits.
// Each takes three 64-bit patterns, which it reads as the types it needs.

#ifdef __HIP__
#define FUNCTION __attribute__((device)) static
#else
#define FUNCTION static
#endif

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;
using f16 = _Float16;
using f32 = float;
using f64 = double;
using u128 = unsigned __int128;
using u16x2 = u16 __attribute__((ext_vector_type(2)));
using i16x2 = i16 __attribute__((ext_vector_type(2)));
using f16x2 = f16 __attribute__((ext_vector_type(2)));
using u8x4 = u8 __attribute__((ext_vector_type(4)));

template <class T> FUNCTION T as(u64 x) {
    if constexpr (sizeof(T) == 1) return __builtin_bit_cast(T, u8(x));
    else if constexpr (sizeof(T) == 2) return __builtin_bit_cast(T, u16(x));
    else if constexpr (sizeof(T) == 4) return __builtin_bit_cast(T, u32(x));
    else return __builtin_bit_cast(T, x);
}

// Which NaN an operation gives is left open.
template <class T> FUNCTION u64 bits(T x) {
    if constexpr (__is_same(T, f16x2)) return bits(x.x) | bits(x.y) << 16;
    else if constexpr (__is_same(T, f16) || __is_same(T, f32) || __is_same(T, f64)) {
        if (x != x) return 0x7e00;
    }
    if constexpr (sizeof(T) == 1) return __builtin_bit_cast(u8, x);
    else if constexpr (sizeof(T) == 2) return __builtin_bit_cast(u16, x);
    else if constexpr (sizeof(T) == 4) return __builtin_bit_cast(u32, x);
    else return __builtin_bit_cast(u64, x);
}

// C leaves open what min and max make of two zeros and of a signalling NaN.
template <class T> FUNCTION T tame(T x) { return x == 0 || x != x ? T(3) : x; }
template <class To, class T> FUNCTION To convert(T x, f64 low, f64 high) { return f64(x) > low && f64(x) < high ? To(x) : To(7); }
template <class T> FUNCTION T divisor(T x) { return x == 0 || x == T(-1) ? T(7) : x; }
template <class T> FUNCTION u32 order(T x, T y) {
    return (x < y) | (x <= y) << 1 | (x == y) << 2 | (x != y) << 3 | (x > y) << 4 | !(x >= y) << 5;
}
template <class T> FUNCTION u64 split(T x) {
    int exponent = 0;
    if (!__builtin_isfinite(x)) return 1;
    const T mantissa = sizeof(T) == 4 ? __builtin_frexpf(x, &exponent) : __builtin_frexp(x, &exponent);
    return bits(mantissa) * 4099 + exponent;
}

__attribute__((noinline)) FUNCTION u32 fibonacci(u32 n) { return n < 2 ? n : fibonacci(n - 1) * 3 + fibonacci(n - 2); }
__attribute__((noinline)) FUNCTION void bump(u16* counts, u64 x) { counts[x % 61] += u16(x >> 8); }

FUNCTION u64 histogram(u64 x) {
    u16 counts[61];
    for (u32 i = 0; i < 61; ++i) counts[i] = u16(i);
    for (u32 i = 0; i < 8; ++i) bump(counts, x = x * 6364136223846793005 + 1);
    return counts[x % 61] + u64(counts[(x >> 8) % 61]) * 65536;
}

FUNCTION u32 indexed(u32 x, u32 i, u32 j) {
    u32 __attribute__((ext_vector_type(16))) values;
    for (u32 k = 0; k < 16; ++k) values[k] = x * (k + 1) >> k;
    values[i % 16] = 5;
    return values[j % 16];
}

FUNCTION u32 collatz(u32 x) {
    u32 steps = 0;
    for (x = x % 32 + 1; x != 1; ++steps) x = x % 2 ? 3 * x + 1 : x / 2;
    return steps;
}

#define E(name) __builtin_elementwise_##name
#define WIDTH (8 * sizeof(x))

#define INTEGER(F, U, I)                                                                           \
    F(U, U(x + y)) F(U, U(x - y - z)) F(U, U(u64(x) * y + z)) F(U, U(x / divisor(y)))              \
    F(U, U(x % divisor(y))) F(I, I(x / divisor(y))) F(I, I(x % divisor(y))) F(U, U(x / 7))         \
    F(I, I(x / -10)) F(U, U(u64(x) << (y % WIDTH))) F(U, U(x >> (y % WIDTH)))                      \
    F(I, I(x >> (U(y) % WIDTH))) F(U, U((x & y) | (~x & z))) F(U, U(~(x ^ y) | ~z))                \
    F(U, order(x, y)) F(I, order(x, y)) F(U, E(min)(E(max)(x, y), z))                              \
    F(I, E(max)(E(max)(x, y), z)) F(I, E(min)(E(max)(x, I(-5)), I(100)))                           \
    F(U, E(add_sat)(x, y)) F(U, E(sub_sat)(x, y)) F(I, E(add_sat)(x, y)) F(I, E(sub_sat)(x, y))    \
    F(U, __builtin_popcountg(x)) F(U, __builtin_clzg(x, 99)) F(U, __builtin_ctzg(x, 99))           \
    F(U, E(bitreverse)(x)) F(U, E(fshr)(x, y, z)) F(I, E(abs)(x)) F(U, f32(x)) F(I, f32(x))        \
    F(U, f64(x)) F(I, f64(x))

#define FLOAT(F, T)                                                                                \
    F(T, T(x + y)) F(T, T(x - y)) F(T, T(x * y)) F(T, T(x / y)) F(T, T(T(1) / x))                  \
    F(T, T(-E(abs)(x) * y)) F(T, T(x * T(0.5))) F(T, T(x + T(1.25))) F(T, E(sqrt)(x))              \
    F(T, E(floor)(x)) F(T, E(ceil)(x)) F(T, E(trunc)(x)) F(T, E(rint)(x)) F(T, E(round)(x))        \
    F(T, E(minnum)(tame(x), tame(y))) F(T, E(maxnum)(E(maxnum)(tame(x), tame(y)), tame(z)))        \
    F(T, E(copysign)(x, tame(y))) F(T, x < y ? -z : E(abs)(y)) F(T, order(x, y))                   \
    F(T, __builtin_isunordered(x, y) + 2 * __builtin_islessgreater(x, z))                          \
    F(T, __builtin_fpclassify(1, 2, 3, 4, 5, x)) F(T, __builtin_isfpclass(x, 0x2a4))               \
    F(T, f32(x)) F(T, f64(x)) F(T, convert<i32>(x, -2e9, 2e9)) F(T, convert<u32>(x, 0, 4e9))       \
    F(T, convert<i64>(x, -9e18, 9e18)) F(T, convert<u64>(x, 0, 1.8e19))                            \
    F(T, convert<i16>(x, -32768, 32767))

#define FORMULAS(F)                                                                                \
    INTEGER(F, u8, i8) INTEGER(F, u16, i16) INTEGER(F, u32, i32) INTEGER(F, u64, i64)              \
    FLOAT(F, f16) FLOAT(F, f32) FLOAT(F, f64)                                                      \
    F(f32, E(fma)(x, y, z)) F(f32, E(fma)(x, 1.7f, z)) F(f32, E(fma)(-x, y, 1.7f))                 \
    F(f64, E(fma)(x, -y, z)) F(f32, f16(x)) F(i16, f16(x)) F(u16, f16(x))                          \
    F(f16, E(fma)(f32(x), f32(y), as<f32>(c))) F(f16, f16(f32(x) * 0.3f + f32(y)))                 \
    F(f32, __builtin_ldexpf(x, i32(b % 600) - 300)) F(f64, __builtin_ldexp(x, i32(b % 4400) - 2200)) \
    F(f32, split(x)) F(f64, split(x)) F(f32, E(fma)(x, x, y) - E(fma)(y, z, x))                   \
    F(f32, E(minnum)(E(maxnum)(tame(x) * 0.25f + 0.0f, 0.0f), 1.0f))                               \
    F(f32, E(minnum)(E(maxnum)(tame(x), 2.0f), 4.0f))                                              \
    F(u32, u64(x) * y + c) F(i32, u64(i64(x) * y) + c) F(u64, u64(u128(x) * y >> 64))              \
    F(u32, (x & 0xffffff) * (y & 0xffffff) + z) F(u32, u32(i32(x << 8) >> 8) * u32(i32(y << 8) >> 8)) \
    F(u32, x >> 5 & 0x7ff) F(u32, i32(x << 7) >> 20) F(u32, (x << 3) + y) F(u32, (x + y) << 4 | z) \
    F(u32, (x ^ y) + z) F(u32, __builtin_bswap32(x)) F(u64, __builtin_bswap64(x))                  \
    F(u32, f32(x >> 16 & 255)) F(u32, ((1u << x % 32) - 1) << y % 32)                              \
    F(u16x2, x * y + z) F(u16x2, x.yx - y) F(u16x2, x << (y & u16(15))) F(i16x2, x >> (y & i16(15))) \
    F(i16x2, E(min)(x, y.yx)) F(u16x2, E(max)(x, y)) F(i16x2, E(add_sat)(x, y))                    \
    F(u16x2, E(sub_sat)(x, y)) F(u16x2, x + u16(1)) F(i16x2, x * i16(-3))                          \
    F(f16x2, x + y) F(f16x2, -x * y.yx) F(f16x2, x.yy * f16(2)) F(f16x2, x / y)                    \
    F(f16x2, x + f16(0.3f)) F(u8x4, x.wzxy + y) F(u8x4, u32(x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w)) \
    F(u32, fibonacci(x % 6)) F(u64, histogram(x)) F(u32, indexed(x, y, z)) F(u32, collatz(x))

#define CASE(T, ...)                                                                               \
    case __COUNTER__: {                                                                            \
        [[maybe_unused]] const T x = as<T>(a), y = as<T>(b), z = as<T>(c);                         \
        return bits(__VA_ARGS__);                                                                  \
    }

__attribute__((always_inline)) FUNCTION u64 evaluate(u64 formula, u64 a, u64 b, u64 c) {
    switch (formula) { FORMULAS(CASE) }
    // After a trap here, clang 22 leaves an addition for gfx1100 that it cannot encode.
    return 0;
}

#ifdef __HIP__

// A case for each lane.
extern "C" __attribute__((global)) void per_lane(u64 formula, const u64* __restrict in, u64* __restrict out) {
    const u32 i = __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
    out[i] = evaluate(formula, in[3 * i], in[3 * i + 1], in[3 * i + 2]);
}

// A case for each workgroup, which the compiler gives to the scalar unit where it can.
extern "C" __attribute__((global)) void per_group(u64 formula, const u64* __restrict in, u64* __restrict out) {
    const u32 i = __builtin_amdgcn_workgroup_id_x();
    out[i] = evaluate(formula, in[3 * i], in[3 * i + 1], in[3 * i + 2]);
}

#else

#include <stdio.h>

// Reads the cases from `in`, writes each formula's results to `out`, and prints the formulas.
int main() {
#define NAME(T, ...) #T ": " #__VA_ARGS__,
    const char* names[] = {FORMULAS(NAME)};
    FILE *in = fopen("in", "rb"), *out = fopen("out", "wb");
    for (u64 formula = 0; formula < sizeof(names) / sizeof(*names); ++formula) {
        puts(names[formula]);
        rewind(in);
        for (u64 v[3]; fread(v, 8, 3, in) == 3;) {
            const u64 result = evaluate(formula, v[0], v[1], v[2]);
            fwrite(&result, 8, 1, out);
        }
    }
    return fclose(out);
}

#endif
