//! Asking before allocating. A failed Rust allocation aborts the process, and on Linux one that
//! succeeds can still get it killed, so each large job states its need first.

use crate::error::{Error, Result};

/// Needs below this are not worth a system call.
const SMALL: usize = 1 << 20;
/// Needs below this are not worth reading the system's memory figures.
const MODERATE: usize = 1 << 28;

/// Fails unless about `bytes` more can be allocated and used.
#[inline]
pub fn require(bytes: usize, what: &'static str) -> Result<()> {
    if bytes < SMALL || is_available(bytes) {
        Ok(())
    } else {
        Err(Error::out_of_memory(what, bytes))
    }
}

fn is_available(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let granted = probe.try_reserve_exact(bytes).is_ok();
    // Or the compiler drops the unused allocation and assumes that it succeeded.
    std::hint::black_box(&probe);
    granted && fits_physically(bytes)
}

/// Pages take memory only once they are written to.
pub fn untouched_zeros<T: bytemuck::Zeroable>(length: usize, what: &'static str) -> Result<Vec<T>> {
    let bytes = length.saturating_mul(size_of::<T>());
    let vector = fits_physically(bytes).then(|| bytemuck::try_zeroed_vec(length).ok());
    vector.flatten().ok_or_else(|| Error::out_of_memory(what, bytes))
}

pub fn zeros<T: bytemuck::Zeroable>(length: usize, what: &'static str) -> Result<Vec<T>> {
    let vector = untouched_zeros(length, what)?;
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(&vector);
    Ok(vector)
}

/// Zeroed floats that start on a cache line, so that no vector load straddles two.
pub struct Floats {
    buffer: Vec<f64>,
    used: std::ops::Range<usize>,
}

impl Floats {
    pub fn zeros(length: usize, what: &'static str) -> Result<Self> {
        zeros(length.saturating_add(7), what).map(Self::aligned)
    }

    /// Without huge pages, which would give memory to the parts that are never written to.
    pub fn zeros_partly_used(length: usize, what: &'static str) -> Result<Self> {
        untouched_zeros(length.saturating_add(7), what).map(Self::aligned)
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

/// Checks Linux's figures for the machine and the container. Other systems do not overcommit.
fn fits_physically(bytes: usize) -> bool {
    let figure = |path: &str, label: &str| -> Option<usize> {
        let text = std::fs::read_to_string(path).ok()?;
        text.split_once(label)?.1.split_whitespace().next()?.parse().ok()
    };
    bytes < MODERATE
        || (figure("/proc/meminfo", "MemAvailable:").is_none_or(|free_kb| bytes / 1024 < free_kb)
            && figure("/sys/fs/cgroup/memory.max", "").is_none_or(|limit| bytes < limit))
}

/// Faulting a large matrix in 4 kB at a time costs as much as factoring it. NumPy does the same.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(buffer: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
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
        assert!(super::require(1 << 60, "a test").is_err());
        assert!(super::zeros::<f64>(usize::MAX / 4, "a test").is_err());
    }
}
