#include <rocmkit.h>

// The kernels of `rocmkit doctor --full`. gpu.rs has their Rust side.

using rk::u32;
using Cell = rk::Pack<u32, 4>;

// A nap is about three microseconds.
RK_DEVICE void nap(u32 naps) {
    for (u32 i = 0; i < naps; i++) __builtin_amdgcn_s_sleep(127);
}

// For one thread: adds 1 to a word, after a while.
RK_KERNEL increment(u32* word, u32 naps) {
    nap(naps);
    *(volatile u32*)word = *(volatile u32*)word + 1;
}

// For one thread. Its arguments are large, so that a runtime that keeps copies of them shows it.
RK_KERNEL wide(u32* word, rk::Pack<u32, 512> values) { *word = values[511]; }

RK_KERNEL copy(const Cell* from, Cell* to, u32 count) {
    const auto i = rk::global_id();
    if (i < count) to[i] = from[i];
}

// Every workgroup reads all the cells.
RK_KERNEL reread(const Cell* cells, u32* sink, u32 count) {
    u32 sum = 0;
    for (u32 i = rk::thread_id(); i < count; i += rk::block_size()) {
        const Cell cell = cells[i];
        sum += cell[0] + cell[1] + cell[2] + cell[3];
    }
    if (sum != 0) *sink = sum;
}

// Each workgroup notes where it runs: its shader engine, array and compute unit. It lingers, so that
// the others go elsewhere.
RK_KERNEL locate(u32* places, u32 naps) {
    constexpr u32 whole_register = 31 << 11;
#if defined(__GFX8__) || defined(__GFX9__)
    const u32 place = __builtin_amdgcn_s_getreg(whole_register | 4) & 0xff00;  // HW_ID
#else
    const u32 place = __builtin_amdgcn_s_getreg(whole_register | 23) & 0x1d3c00;  // HW_ID1
#endif
    nap(naps);
    if (rk::thread_id() == 0) places[rk::block_id()] = place;
}
