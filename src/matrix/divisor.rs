//! Dividing many indices by one length, with a multiplication.

#[derive(Clone, Copy)]
pub struct Divisor {
    length: usize,
    reciprocal: u128,
}

impl Divisor {
    #[inline(always)]
    pub fn new(length: usize) -> Self {
        Self { length, reciprocal: u128::from(u64::MAX / length.max(1) as u64) + 1 }
    }

    /// The quotient and the remainder, exactly while `index` times the length is below 2⁶⁴.
    #[inline(always)]
    pub fn split(self, index: usize) -> (usize, usize) {
        let quotient = ((index as u128 * self.reciprocal) >> 64) as usize;
        (quotient, index - quotient * self.length)
    }
}
