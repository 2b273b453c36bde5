//! Tuning the C allocator. That affects the whole process, so it is not for the library to do.

/// glibc learns to keep large blocks once it has freed one, and the memory cap counts on their going
/// back to the system. Fixing the size at which it maps them stops that.
///
/// It also reserves 64 MiB of address space for each thread's own heap, which under `ulimit -v`
/// would take the room that the memory cap counts on. With such a limit, threads are made to share
/// one heap. Call this before any thread is started.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "the standard library wraps neither `getrlimit` nor `mallopt`")]
pub fn suit_the_cap() {
    // SAFETY: `mallopt` takes no pointers, and holds the allocator's own lock.
    unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10) };
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: the pointer is to a live `rlimit`, which a failed call leaves as it is.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    if limit.rlim_cur != libc::RLIM_INFINITY {
        // SAFETY: as for the first call.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// Other allocators have no such settings.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn suit_the_cap() {}
