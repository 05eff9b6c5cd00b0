//! What the idle runtime and its callers both compile.

/// One thread's calls since it began, and the bytes that it has allocated and not freed.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub mallocs: u64,
    pub frees: u64,
    /// Calls that block the host until the device has caught up, other than `hipFree`.
    pub waits: u64,
    pub bytes: i64,
    pub peak_bytes: i64,
    pub pinned_bytes: i64,
    pub peak_pinned_bytes: i64,
}
