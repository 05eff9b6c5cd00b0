//! A HIP runtime that does nothing but count its calls, and the least of rocBLAS that a handle
//! needs. `tests/stub/mod.rs` compiles it, for loader tests and for measuring the wrappers alone.
//!
//! It has no `hipDeviceGetLimit`, and its last error never clears. Its work is done at once.
//!
//! With `IDLE_RDNA4_ON_WINDOWS` set, it has a gfx1200 and a gfx1201, says that it is HIP for
//! Windows, and like that loads only code whose header names the very GPU.

#![allow(non_snake_case)]

use std::cell::Cell;
use std::ffi::{c_char, c_int};
use std::sync::{Condvar, Mutex};

mod idle_memory;
use idle_memory::{free, host_free, host_malloc, malloc, wait};

#[allow(warnings)]
mod hip {
    use core::ffi::*;
    macro_rules! functions { ($($table:tt)*) => {}; }
    include!("../../src/sys/shipped/linux/hip.rs");
}

thread_local! {
    static DEVICE: Cell<c_int> = const { Cell::new(0) };
    static CALLS: Cell<u64> = const { Cell::new(0) };
    static MEMORY: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// How many functions this thread has called.
#[unsafe(no_mangle)]
extern "C" fn idleCalls() -> u64 {
    CALLS.get()
}

/// Sets what `hipMemGetInfo` tells this thread.
#[unsafe(no_mangle)]
extern "C" fn idleSetMemory(free: usize, total: usize) {
    MEMORY.set((free, total));
}

static IS_BUSY: Mutex<bool> = Mutex::new(false);
static BUSY_CHANGED: Condvar = Condvar::new();

/// While this is set, no event is done.
#[unsafe(no_mangle)]
extern "C" fn idleSetBusy(is_busy: bool) {
    *IS_BUSY.lock().unwrap() = is_busy;
    BUSY_CHANGED.notify_all();
}

fn wait_until_idle() -> c_int {
    drop(BUSY_CHANGED.wait_while(IS_BUSY.lock().unwrap(), |is_busy| *is_busy));
    0
}

/// Callers may pass more arguments than are declared here, which the C ABI allows.
macro_rules! exports {
    ($($($name:ident)|+: $params:tt => $body:expr;)*) => {$($(
        #[unsafe(no_mangle)]
        #[allow(unused_unsafe)]
        unsafe extern "C" fn $name $params -> c_int {
            CALLS.set(CALLS.get() + 1);
            unsafe { $body }
        }
    )+)*};
}

/// Stores a result, and succeeds.
unsafe fn give<T>(place: *mut T, value: T) -> c_int {
    unsafe { place.write(value) };
    0
}

/// Nothing reads through it.
const HANDLE: usize = 0x1000;

fn hip_version() -> c_int {
    std::env::var("IDLE_HIP_VERSION").map_or(70_200_000, |number| number.parse().unwrap())
}

fn is_rdna4_on_windows() -> bool {
    std::env::var_os("IDLE_RDNA4_ON_WINDOWS").is_some()
}

/// Each GPU's target, and the `e_flags` of clang's code objects for it.
fn gpus() -> &'static [(&'static str, u32)] {
    match is_rdna4_on_windows() {
        true => &[("gfx1200", 0x48), ("gfx1201", 0x4e)],
        false => &[("gfx1151", 0x4a)],
    }
}

#[unsafe(no_mangle)]
extern "C" fn rocmkitRuntimeSystem() -> *const c_char {
    if is_rdna4_on_windows() { c"windows".as_ptr() } else { std::ptr::null() }
}

unsafe fn load(place: *mut usize, image: *const u8) -> c_int {
    let flags = unsafe { image.add(48).cast::<u32>().read_unaligned() };
    if is_rdna4_on_windows() && flags != gpus()[DEVICE.get() as usize].1 {
        return hip::hipErrorNoBinaryForGpu as c_int;
    }
    unsafe { give(place, HANDLE) }
}

fn properties(device: c_int) -> hip::hipDeviceProp_tR0600 {
    let mut properties = hip::hipDeviceProp_tR0600::default();
    for (to, from) in properties.gcnArchName.iter_mut().zip(gpus()[device as usize].0.as_bytes()) {
        *to = *from as c_char;
    }
    properties.totalGlobalMem = 96 << 30;
    properties.maxThreadsPerBlock = 1024;
    properties.maxThreadsDim = [1024; 3];
    properties.maxGridSize = [i32::MAX, 65536, 65536];
    properties.sharedMemPerBlock = 65536;
    properties
}

exports! {
    hipInit | hipStreamDestroy | hipModuleUnload
        | hipModuleLaunchKernel | hipEventRecord | hipEventDestroy | hipStreamWaitEvent
        | rocblas_destroy_handle | rocblas_set_stream | rocblas_set_workspace
        | rocblas_set_pointer_mode | rocblas_set_atomics_mode: () => 0;
    hipStreamCreateWithPriority | hipEventCreateWithFlags
        | hipModuleGetFunction | rocblas_create_handle: (place: *mut usize) => give(place, HANDLE);
    hipGetDeviceCount: (count: *mut c_int) => give(count, gpus().len() as c_int);
    hipGetDevice: (device: *mut c_int) => give(device, DEVICE.get());
    hipSetDevice: (device: c_int) => { DEVICE.set(device); 0 };
    hipModuleLoadData: (place: *mut usize, image: *const u8) => load(place, image);
    hipRuntimeGetVersion: (version: *mut c_int) => give(version, hip_version());
    hipDeviceGetAttribute: (value: *mut c_int, which: hip::hipDeviceAttribute_t) =>
        if which == hip::hipDeviceAttributeManagedMemory { give(value, 1) } else { 1 };
    // It leaves its arguments in the memory, for a test to read.
    hipMemAdvise_v2: (start: *mut [c_int; 3], _len: usize, advice: c_int, at: hip::hipMemLocation) =>
        give(start, [advice, at.type_ as c_int, at.id]);
    hipGetDevicePropertiesR0600: (place: *mut hip::hipDeviceProp_tR0600, device: c_int) => give(place, properties(device));
    hipMemGetInfo: (free: *mut usize, total: *mut usize) => give(free, MEMORY.get().0) + give(total, MEMORY.get().1);
    hipGetLastError: () => 100;
    hipDeviceSynchronize: () => wait() + 100;
    hipStreamSynchronize | hipMemcpyWithStream: () => wait();
    hipMalloc: (place: *mut usize, size: usize) => give(place, malloc(size));
    hipFree: (address: usize) => free(address);
    hipHostMalloc | hipMallocManaged: (place: *mut usize, size: usize) => give(place, host_malloc(size));
    hipHostFree: (address: usize) => host_free(address);
    hipMemsetD8Async | hipMemcpyHtoDAsync | hipMemcpyDtoDAsync: () => 0;
    hipStreamBeginCapture | hipGraphLaunch | hipGraphDestroy | hipGraphExecDestroy: () => 0;
    hipStreamEndCapture: (_stream: usize, place: *mut usize) => give(place, HANDLE);
    hipGraphAddDependencies: () => 0;
    hipGraphCreate | hipGraphAddMemsetNode
        | hipGraphInstantiateWithFlags: (place: *mut usize) => give(place, HANDLE);
    hipStreamQuery: () => 123_456;
    hipEventQuery: () => if *IS_BUSY.lock().unwrap() { hip::hipErrorNotReady as c_int } else { 0 };
    hipEventSynchronize: () => wait_until_idle() + wait();
}
