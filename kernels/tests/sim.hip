// Kernels for the simulator's own tests: correct ones, and one for each planted bug.
#include <rocmkit.h>

using namespace rk;

// y = 3 y + x + salt, wrapping. Its result depends on the order of launches.
RK_KERNEL mix(const u32* x, u32* y, u32 salt, u32 n) {
    const auto i = global_id();
    if (i < n) y[i] = 3 * y[i] + x[i] + salt;
}

// These take a bare address, so that a test can aim them anywhere.
RK_KERNEL store_at(u64 address, u32 stride, u32 value) {
    ((u32*)address)[global_id() * stride] = value;
}

RK_KERNEL load_from(u64 address, u32* out) { out[global_id()] = ((const u32*)address)[global_id()]; }

RK_KERNEL count_at(u64 address) { atomic_add((u32*)address, 1u); }

// Writes down the order in which the workgroups arrived.
RK_KERNEL arrive(u32* order) {
    if (thread_id() == 0) order[1 + atomic_add(order, 1u)] = block_id();
}

// Reverses 64 values through LDS. With a `shift`, it goes outside.
RK_KERNEL reverse(u32* x, u32 shift) {
    RK_SHARED u32 tile[64];
    tile[thread_id() + shift] = x[thread_id()];
    barrier();
    x[thread_id()] = tile[63 - thread_id()];
}

// The same with a bare barrier, which does not wait for the store before it.
RK_KERNEL reverse_unfenced(u32* x) {
    RK_SHARED u32 tile[64];
    using Lds = __attribute__((address_space(3))) u32*;
    u32 value = x[thread_id()];
    asm volatile("ds_store_b32 %1, %0\n"
                 "s_barrier\n"
                 "ds_load_b32 %0, %2\n"
                 "s_waitcnt lgkmcnt(0)"
                 : "+v"(value)
                 : "v"((Lds)&tile[thread_id()]), "v"((Lds)&tile[63 - thread_id()])
                 : "memory");
    x[thread_id()] = value;
}

RK_KERNEL trap_in(u32 block) {
    if (block_id() == block) __builtin_trap();
}

RK_KERNEL spin(const u32* flag) {
    while (atomic_load(flag) == 0) relax();
}

// One of two players, who take turns at `*ball = 3 * *ball + side`. Each counts its turns at `own`.
RK_KERNEL rally(u64 ball, u64 own, u64 other, u32 side, u32 turns) {
    for (u32 turn = 0; turn < turns; turn++) {
        while (atomic_load((u32*)other) < turn + side) {}
        device_fence();
        *(u32*)ball = 3 * *(u32*)ball + side;
        device_fence();
        atomic_store((u32*)own, turn + 1);
    }
}

// Each workgroup adds its number to the sum of the one before it, and so waits for that.
RK_KERNEL hand_on(u32* sums) {
    const u32 n = block_id();
    u32 before = 0;
    while (n > 0 && (before = atomic_load(&sums[n - 1])) == 0) relax();
    atomic_store(&sums[n], before + n + 1);
}

// A table of pointers into the module, which the loader must relocate.
RK_GLOBAL u32 first = 11, second = 22;
RK_GLOBAL u32* table[] = {&second, &first};

RK_KERNEL follow(u32* out) { out[thread_id()] = *table[thread_id()]; }
