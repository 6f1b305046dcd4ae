//! Addresses straight from the system. What `malloc` frees may stay in one thread's heap, where a
//! thread that could not get a heap of its own cannot reach it.

use crate::error::{Error, Result};

/// A new thread aborts if there is room for its stack but not for its local data.
pub const THREAD_BYTES: usize = 8 << 20;

pub fn check_room_for_threads(count: usize) -> Result<()> {
    let bytes = count.max(1) * THREAD_BYTES;
    let probe = std::hint::black_box(take(bytes));
    if probe.is_null() {
        return Err(Error::OutOfMemory { bytes, remedy: None });
    }
    // SAFETY: it has just been taken.
    unsafe { give_back(probe, bytes) };
    Ok(())
}

/// Null on failure.
#[cfg(target_os = "linux")]
pub fn take(bytes: usize) -> *mut u8 {
    use libc::{MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE};
    let (null, flags) = (std::ptr::null_mut(), MAP_PRIVATE | MAP_ANONYMOUS);
    // SAFETY: a new anonymous mapping touches nothing that exists.
    let start = unsafe { libc::mmap(null, bytes, PROT_READ | PROT_WRITE, flags, -1, 0) };
    if start == MAP_FAILED { null } else { start }.cast()
}

/// # Safety
/// `start` came from `take(bytes)`, and is not used again.
#[cfg(target_os = "linux")]
pub unsafe fn give_back(start: *mut u8, bytes: usize) {
    unsafe { libc::munmap(start.cast(), bytes) };
}

#[cfg(not(target_os = "linux"))]
pub fn take(bytes: usize) -> *mut u8 {
    // SAFETY: any size may be asked for.
    unsafe { libc::malloc(bytes).cast() }
}

/// # Safety
/// As on Linux.
#[cfg(not(target_os = "linux"))]
pub unsafe fn give_back(start: *mut u8, _: usize) {
    unsafe { libc::free(start.cast()) }
}
