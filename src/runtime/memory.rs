//! Allocations that fail as errors. Rust's own abort the process, so whatever grows with the input
//! comes from here.

use super::{cushion, limit};
use crate::error::{Error, Result};
use std::collections::{BinaryHeap, HashMap};
use std::hash::{BuildHasher, Hash};

/// Runs an `attempt` to allocate `length` more values of `T`.
#[inline]
pub fn granted<T, R>(length: usize, attempt: impl FnOnce() -> Option<R>) -> Result<R> {
    let bytes = length.saturating_mul(size_of::<T>());
    let found = limit::fits(bytes).then(attempt).flatten().filter(|_| cushion::is_in_place());
    found.ok_or(Error::OutOfMemory { bytes, remedy: None })
}

/// Fails unless so much could be allocated now: for a library's own buffer of a fixed size, or to
/// refuse long work that is sure to fail at its end.
pub fn check_room(bytes: usize) -> Result<()> {
    // Or the compiler drops the unused allocation and assumes that it succeeded.
    with_room::<u8>(bytes).map(|probe| drop(std::hint::black_box(probe)))
}

/// An empty vector, to which so many can be pushed.
#[inline]
pub fn with_room<T>(length: usize) -> Result<Vec<T>> {
    let mut vector = Vec::new();
    granted::<T, _>(length, || vector.try_reserve_exact(length).ok())?;
    ask_for_huge_pages(vector.spare_capacity_mut());
    Ok(vector)
}

#[inline]
pub fn filled<T: Clone>(value: T, length: usize) -> Result<Vec<T>> {
    let mut vector = with_room(length)?;
    vector.resize(length, value);
    Ok(vector)
}

#[inline]
pub fn copy<T: Clone>(items: &[T]) -> Result<Vec<T>> {
    let mut vector = with_room(items.len())?;
    vector.extend_from_slice(items);
    Ok(vector)
}

pub fn owned(text: &str) -> Result<String> {
    let mut copy = String::new();
    granted::<u8, _>(text.len(), || copy.try_reserve_exact(text.len()).ok())?;
    Ok(copy + text)
}

#[inline]
pub fn collect<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let items = items.into_iter();
    let mut vector = with_room(items.size_hint().0)?;
    vector.try_extend(items).map(|()| vector)
}

/// Pages take memory only once they are written to.
#[inline]
pub fn untouched_zeros<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    granted::<T, _>(length, || bytemuck::try_zeroed_vec(length).ok())
}

#[inline]
pub fn zeros<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    untouched_zeros(length).inspect(|vector| ask_for_huge_pages(vector))
}

pub trait Room {
    /// For so many more items, which can then be added with no allocation.
    fn make_room(&mut self, more: usize) -> Result<()>;
}

macro_rules! room {
    ($([$($generics:tt)*] $collection:ty => $item:ty),*) => {$(
        impl<$($generics)*> Room for $collection {
            #[inline(always)]
            fn make_room(&mut self, more: usize) -> Result<()> {
                if self.capacity() - self.len() >= more {
                    return Ok(());
                }
                std::hint::cold_path();
                granted::<$item, _>(more.max(self.len()), || self.try_reserve(more).ok())
            }
        }
    )*};
}
room!([T] Vec<T> => T, [T: Ord] BinaryHeap<T> => T,
    [K: Eq + Hash, V, S: BuildHasher] HashMap<K, V, S> => (K, V));

pub trait Grow<T> {
    fn try_push(&mut self, item: T) -> Result<()>;
    fn try_extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<()>;
    fn try_resize(&mut self, length: usize, value: T) -> Result<()>
    where
        T: Clone;
}

impl<T> Grow<T> for Vec<T> {
    #[inline(always)]
    fn try_push(&mut self, item: T) -> Result<()> {
        self.make_room(1).map(|()| self.push(item))
    }

    #[inline(always)]
    fn try_extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<()> {
        let mut items = items.into_iter();
        match items.size_hint() {
            (least, Some(most)) if least == most => {
                self.make_room(most).map(|()| self.extend(items))
            }
            _ => items.try_for_each(|item| self.try_push(item)),
        }
    }

    #[inline]
    fn try_resize(&mut self, length: usize, value: T) -> Result<()>
    where
        T: Clone,
    {
        self.make_room(length.saturating_sub(self.len())).map(|()| self.resize(length, value))
    }
}

/// As `Cow`, for a value that cannot be cloned, because cloning could not fail.
pub enum Either<'a, T> {
    Borrowed(&'a T),
    Owned(T),
}

impl<T> std::ops::Deref for Either<'_, T> {
    type Target = T;
    #[inline(always)]
    fn deref(&self) -> &T {
        match self {
            Self::Borrowed(value) => value,
            Self::Owned(value) => value,
        }
    }
}

/// Zeroed floats that start on a cache line, so that no vector load straddles two.
pub struct Floats {
    buffer: Vec<f64>,
    used: std::ops::Range<usize>,
}

impl Floats {
    pub fn zeros(length: usize) -> Result<Self> {
        zeros(length.saturating_add(7)).map(Self::aligned)
    }

    /// Without huge pages, which would give memory to the parts that are never written to.
    pub fn zeros_partly_used(length: usize) -> Result<Self> {
        untouched_zeros(length.saturating_add(7)).map(Self::aligned)
    }

    fn aligned(buffer: Vec<f64>) -> Self {
        let start = buffer.as_ptr().align_offset(64).min(7);
        Self { used: start..start + buffer.len() - 7, buffer }
    }

    #[inline(always)]
    pub fn rows<const WIDTH: usize>(&mut self) -> &mut [[f64; WIDTH]] {
        self.as_chunks_mut().0
    }
}

impl std::ops::Deref for Floats {
    type Target = [f64];
    #[inline(always)]
    fn deref(&self) -> &[f64] {
        &self.buffer[self.used.clone()]
    }
}

impl std::ops::DerefMut for Floats {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.buffer[self.used.clone()]
    }
}

/// Faulting a large matrix in 4 kB at a time costs as much as factoring it. NumPy does the same.
#[inline]
#[cfg_attr(not(target_os = "linux"), expect(unused))]
fn ask_for_huge_pages<T>(buffer: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
    #[cfg(target_os = "linux")]
    if size_of_val(buffer) >= 2 * HUGE_PAGE {
        let start = buffer.as_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        // SAFETY: the range lies inside `buffer`, and this advice never changes its contents.
        unsafe {
            let length = size_of_val(buffer) - skipped;
            libc::madvise(start.add(skipped).cast_mut().cast(), length, libc::MADV_HUGEPAGE);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_impossible_need_is_an_error() {
        assert!(super::check_room(1 << 60).is_err());
        assert!(super::zeros::<f64>(usize::MAX / 4).is_err());
    }
}
