// The kernels of examples/tensor.rs.

#include <rocmkit.h>

using namespace rk;

// The distance, in elements, between two rows and between two columns.
struct Strides {
    u32 row, column;
};

// `out` may be `a` or `b`, or both, with the same strides.
#define BINARY(name, T, result)                                                                     \
    RK_KERNEL name##_##T(T* out, Strides so, const T* a, Strides sa, const T* b, Strides sb,        \
                         u32 rows, u32 columns) {                                                   \
        const u64 row = global_id() / columns, column = global_id() % columns;                      \
        if (row >= rows) return;                                                                    \
        const T x = a[row * sa.row + column * sa.column], y = b[row * sb.row + column * sb.column]; \
        out[row * so.row + column * so.column] = result;                                            \
    }

#define FOR_TYPE(T) BINARY(add, T, x + y) BINARY(mul, T, x * y) BINARY(copy, T, ((void)x, y))

FOR_TYPE(f32)
FOR_TYPE(u32)

// Joins `count` pages of `page_len` words each.
RK_KERNEL gather(u32* out, const u32* const* pages, u32 page_len, u32 count) {
    const u64 page = global_id() / page_len;
    if (page < count) out[global_id()] = pages[page][global_id() % page_len];
}
