//! Keeps the resident memory close to what is in use.

/// glibc gives each thread a heap of its own, and each heap keeps the most that recognition or speech ever took from
/// it. One heap is reused by all. Call it before any other thread exists.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn tune() {
    /// Larger blocks go back to the system when freed. Any lower, and every layer of a model would fault in new pages.
    const MAPPED_FROM: i32 = 8 << 20;
    const KEPT_FREE: i32 = 16 << 20;
    for (setting, value) in [
        (libc::M_ARENA_MAX, 1),
        (libc::M_MMAP_THRESHOLD, MAPPED_FROM),
        (libc::M_TRIM_THRESHOLD, KEPT_FREE),
    ] {
        #[expect(unsafe_code, reason = "the standard library does not tune its allocator")]
        // SAFETY: it takes two plain numbers, and no other thread is allocating.
        let _ = unsafe { libc::mallopt(setting, value) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn tune() {}
