//! A score as an integer that is greater the more it suggests an edge.

use crate::runtime::simd;

/// Of a score that is left out, and of a magnitude of 0 where higher is stronger.
pub const WEAKEST: u64 = 0;
pub const MAGNITUDE: u64 = u64::MAX >> 1;

#[derive(Clone, Copy)]
pub struct Keys {
    pub signed: bool,
    pub higher_is_edge: bool,
    flip: u64,
}

impl Keys {
    pub fn new(signed: bool, higher_is_edge: bool) -> Self {
        let used = if signed { u64::MAX } else { MAGNITUDE };
        Self { signed, higher_is_edge, flip: if higher_is_edge { 0 } else { used } }
    }

    /// `u64::MAX` is no score's, even a NaN's.
    #[inline(always)]
    pub fn of(self, score: f64) -> u64 {
        let (magnitude, zero) = (score.to_bits() & MAGNITUDE, !MAGNITUDE);
        let by_value =
            if score < 0.0 { zero - magnitude } else { zero + magnitude.min(MAGNITUDE - 1) };
        (if self.signed { by_value } else { magnitude }) ^ self.flip
    }

    /// The key of each cell or, if there are `mirrors`, of the stronger of each two.
    pub fn of_all(self, cells: &[f64], mirrors: &[f64], found: &mut Vec<u64>) {
        found.resize(cells.len(), WEAKEST);
        simd::dispatch(
            #[inline(always)]
            |_| {
                found.iter_mut().zip(cells).for_each(|(key, &cell)| *key = self.of(cell));
                found
                    .iter_mut()
                    .zip(mirrors)
                    .for_each(|(key, &cell)| *key = self.of(cell).max(*key));
            },
        );
    }

    #[inline(always)]
    pub fn score(self, key: u64) -> f64 {
        let (plain, zero) = (key ^ self.flip, !MAGNITUDE);
        let by_value =
            if plain < zero { zero.wrapping_sub(plain) | zero } else { plain.wrapping_sub(zero) };
        let is_left_out = (key == WEAKEST) & (self.signed | !self.higher_is_edge);
        if is_left_out {
            self.beyond()
        } else {
            f64::from_bits(if self.signed { by_value } else { plain })
        }
    }

    /// A threshold that every score passes.
    pub fn beyond(self) -> f64 {
        if self.higher_is_edge { f64::NEG_INFINITY } else { f64::INFINITY }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signed_keys_keep_the_order_and_the_value_of_scores() {
        let scores = [f64::NEG_INFINITY, -3.5, -5e-324, 0.0, 5e-324, 1.0, f64::INFINITY];
        for higher_is_edge in [true, false] {
            let keys = Keys::new(true, higher_is_edge);
            let found = scores.map(|score| keys.of(score));
            assert!(found.is_sorted_by(|a, b| (a < b) == higher_is_edge && a != b));
            assert!(!found.contains(&WEAKEST));
            assert_eq!(found.map(|key| keys.score(key)), scores);
            assert_eq!(keys.of(-0.0), keys.of(0.0));
        }
    }
}
