//! A small allocation aborts if it fails, as it may when a large one has just taken the last of the
//! memory. So some is held back for those, and large ones fail until it has been got back.

use super::pages;
use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

const SIZE: usize = 4 << 20;

/// Never written to, so it takes only addresses. Null, or from `pages::take(SIZE)`.
static CUSHION: AtomicPtr<u8> = AtomicPtr::new(null_mut());

struct Cushioned;

#[global_allocator]
static ALLOCATOR: Cushioned = Cushioned;

/// Whether the cushion is there, or could be put back.
#[inline]
pub fn is_in_place() -> bool {
    !CUSHION.load(Ordering::Relaxed).is_null() || restore()
}

#[cold]
fn restore() -> bool {
    let fresh = pages::take(SIZE);
    replace(fresh);
    !fresh.is_null()
}

#[cold]
fn replace(new: *mut u8) {
    let old = CUSHION.swap(new, Ordering::AcqRel);
    if !old.is_null() {
        // SAFETY: the swap has made this thread its only owner.
        unsafe { pages::give_back(old, SIZE) }
    }
}

#[inline(always)]
fn cushioned(bytes: usize, attempt: impl Fn() -> *mut u8) -> *mut u8 {
    let granted = attempt();
    if granted.is_null() && bytes < SIZE { from_cushion(&attempt) } else { granted }
}

#[cold]
fn from_cushion(attempt: &dyn Fn() -> *mut u8) -> *mut u8 {
    for _ in 0..20 {
        replace(null_mut());
        let granted = attempt();
        if !granted.is_null() {
            return granted;
        }
        // Another thread has taken the room. It lets go when it finds the cushion gone.
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    null_mut()
}

// SAFETY: each call goes to `System` unchanged, and is repeated only if it failed, with no effect.
unsafe impl GlobalAlloc for Cushioned {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        cushioned(layout.size(), || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        cushioned(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, old: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        cushioned(bytes, || unsafe { System.realloc(old, layout, bytes) })
    }

    #[inline]
    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        unsafe { System.dealloc(old, layout) }
    }
}
