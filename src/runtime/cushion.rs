//! A small allocation aborts if it fails, as it may when a large one has just taken the last of the
//! memory. So some is held back for those, and large ones fail until it has been got back.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

const SIZE: Layout = Layout::new::<[u8; 4 << 20]>();

/// Never written to, so it takes only addresses. Null, or from `System` with the layout `SIZE`.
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
    // SAFETY: the size is not zero.
    let fresh = unsafe { System.alloc(SIZE) };
    replace(fresh);
    !fresh.is_null()
}

#[cold]
fn replace(new: *mut u8) {
    let old = CUSHION.swap(new, Ordering::AcqRel);
    if !old.is_null() {
        // SAFETY: the swap has made this thread its only owner.
        unsafe { System.dealloc(old, SIZE) }
    }
}

#[inline(always)]
fn twice(bytes: usize, attempt: impl Fn() -> *mut u8) -> *mut u8 {
    let granted = attempt();
    if granted.is_null() && bytes < SIZE.size() {
        replace(null_mut());
        return attempt();
    }
    granted
}

// SAFETY: each call goes to `System` unchanged, and is repeated only if it failed, with no effect.
unsafe impl GlobalAlloc for Cushioned {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        twice(layout.size(), || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        twice(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, old: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        twice(bytes, || unsafe { System.realloc(old, layout, bytes) })
    }

    #[inline]
    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        unsafe { System.dealloc(old, layout) }
    }
}
