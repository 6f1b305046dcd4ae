//! Run-time choice of vector instructions. Kernels are plain loops, compiled once for each level.

use pulp::{Arch, Simd, WithSimd};

/// What the chosen level can do. It is a constant inside a dispatched kernel.
#[derive(Clone, Copy)]
pub struct Unit {
    fused: bool,
    #[cfg(target_arch = "x86_64")]
    avx512: Option<pulp::x86::V4>,
}

impl Unit {
    /// `a * b + c`. Without the instruction, `mul_add` would be a slow library call.
    #[inline(always)]
    pub fn mul_add(self, a: f64, b: f64, c: f64) -> f64 {
        if self.fused { a.mul_add(b, c) } else { a * b + c }
    }

    #[inline(always)]
    pub fn mul_add_lanes(self, a: [f64; 8], b: [f64; 8], mut c: [f64; 8]) -> [f64; 8] {
        for lane in 0..8 {
            c[lane] = self.mul_add(a[lane], b[lane], c[lane]);
        }
        c
    }

    #[inline(always)]
    pub fn sum_lanes(self, [a, b, c, d, e, f, g, h]: [f64; 8]) -> f64 {
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    /// In a fixed order.
    #[inline(always)]
    pub fn sum(self, values: &[f64]) -> f64 {
        let ((wide, rest), mut sums) = (values.as_chunks::<8>(), [0.0; 8]);
        wide.iter().for_each(|values| (0..8).for_each(|lane| sums[lane] += values[lane]));
        self.sum_lanes(sums) + rest.iter().sum::<f64>()
    }

    /// The dot product, summed in a fixed order.
    #[inline(always)]
    pub fn dot(self, a: &[f64], b: &[f64]) -> f64 {
        let ((a_wide, a_rest), (b_wide, b_rest)) = (a.as_chunks::<32>(), b.as_chunks::<32>());
        let mut sums = [0.0; 8];
        if !a_wide.is_empty() {
            let mut wide = [0.0; 32];
            for (a, b) in a_wide.iter().zip(b_wide) {
                for lane in 0..32 {
                    wide[lane] = self.mul_add(a[lane], b[lane], wide[lane]);
                }
            }
            sums = std::array::from_fn(|k| (wide[k] + wide[k + 8]) + (wide[k + 16] + wide[k + 24]));
        }
        let ((a_narrow, a_rest), (b_narrow, b_rest)) =
            (a_rest.as_chunks::<8>(), b_rest.as_chunks::<8>());
        for (a, b) in a_narrow.iter().zip(b_narrow) {
            for lane in 0..8 {
                sums[lane] = self.mul_add(a[lane], b[lane], sums[lane]);
            }
        }
        let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
        self.sum_lanes(sums) + rest
    }

    /// Bit `k` of the result is `test(block[k])`.
    #[inline(always)]
    pub fn mask<T: Copy>(self, block: &[T; 64], test: impl Fn(T) -> bool) -> u64 {
        let mut bytes = [0u8; 64];
        for index in 0..64 {
            bytes[index] = if test(block[index]) { 0xFF } else { 0 };
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = self.avx512 {
            return simd.avx512bw._mm512_movepi8_mask(pulp::cast(bytes));
        }
        let mut word = 0;
        for (index, &quarter) in bytes.as_chunks::<16>().0.iter().enumerate() {
            word |= u64::from(wide::u8x16::new(quarter).to_bitmask()) << (16 * index);
        }
        word
    }

    /// Twice the number of `values` below `key`, and one more if the next is `key`. They ascend.
    #[inline(always)]
    pub fn place_among(self, values: &[u64; 8], key: u64) -> u32 {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = self.avx512 {
            let (values, keys) = (pulp::cast(*values), simd.avx512f._mm512_set1_epi64(key as i64));
            return simd.avx512f._mm512_cmplt_epu64_mask(values, keys).count_ones()
                + simd.avx512f._mm512_cmple_epu64_mask(values, keys).count_ones();
        }
        let below: usize = values.iter().map(|&value| usize::from(value < key)).sum();
        2 * below as u32 + u32::from(values[below % 8] == key)
    }

    /// `target += factor * source`.
    #[inline(always)]
    pub fn add_scaled(self, target: &mut [f64], factor: f64, source: &[f64]) {
        for (target, &source) in target.iter_mut().zip(source) {
            *target = self.mul_add(factor, source, *target);
        }
    }
}

/// Runs `kernel` with the best instructions of this CPU. Only inlined code gains, so mark the
/// closure and what it calls `#[inline(always)]`, and dispatch inside each parallel task.
#[inline(always)]
pub fn dispatch<R>(kernel: impl FnOnce(Unit) -> R) -> R {
    struct Kernel<F>(F);
    impl<R, F: FnOnce(Unit) -> R> WithSimd for Kernel<F> {
        type Output = R;
        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> R {
            (self.0)(Unit {
                fused: !S::IS_SCALAR,
                #[cfg(target_arch = "x86_64")]
                // SAFETY: on x86 only V4 has vectors of eight floats, and `S` proves it is there.
                avx512: (S::F64_LANES == 8).then(|| unsafe { pulp::x86::V4::new_unchecked() }),
            })
        }
    }
    Arch::new().dispatch(Kernel(kernel))
}

/// NaN if any value is. Magnitudes order as their bits do, and an integer maximum vectorises.
#[inline]
pub fn largest_magnitude(values: &[f64]) -> f64 {
    f64::from_bits(dispatch(
        #[inline(always)]
        |_| values.iter().map(|value| value.abs().to_bits()).fold(0, u64::max),
    ))
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let position = (word != 0).then(|| word.trailing_zeros() as usize);
            word &= word.wrapping_sub(1);
            position
        },
    )
}

/// Transposes `TILES` squares of 64 × 64 bits, side by side.
#[inline(always)]
pub fn transpose<const TILES: usize>(rows: &mut [[u64; TILES]; 64]) {
    /// Swaps the two off-diagonal quarters of every square with sides of 2 · `SPAN`.
    #[inline(always)]
    fn swap_quarters<const SPAN: usize, const TILES: usize>(rows: &mut [[u64; TILES]; 64]) {
        let low = u64::MAX / ((1 << SPAN) + 1);
        for square in rows.chunks_exact_mut(2 * SPAN) {
            for top in 0..SPAN {
                let (upper, lower) = (square[top], square[top + SPAN]);
                let changed: [u64; TILES] =
                    std::array::from_fn(|at| (upper[at] >> SPAN ^ lower[at]) & low);
                square[top] = std::array::from_fn(|at| upper[at] ^ changed[at] << SPAN);
                square[top + SPAN] = std::array::from_fn(|at| lower[at] ^ changed[at]);
            }
        }
    }
    swap_quarters::<32, TILES>(rows);
    swap_quarters::<16, TILES>(rows);
    swap_quarters::<8, TILES>(rows);
    swap_quarters::<4, TILES>(rows);
    swap_quarters::<2, TILES>(rows);
    swap_quarters::<1, TILES>(rows);
}
