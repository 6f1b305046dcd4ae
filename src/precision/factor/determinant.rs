//! The determinant from a factor's diagonal, in a form that cannot overflow.

const FRACTION: u64 = (1 << 52) - 1;

/// Its square root is `mantissa · 2^exponent`.
#[derive(Clone, Copy)]
pub struct Determinant {
    mantissa: f64,
    exponent: i64,
    /// The rounding error of its logarithm is at most about this many times ε.
    pub sensitivity: f64,
    /// Whether the matrix is symmetric, to rounding.
    pub symmetric: bool,
}

impl Determinant {
    /// From the factor's diagonal, and the roots of the matrix's in the same order.
    pub(super) fn new(
        pivots: impl Iterator<Item = f64>,
        roots: impl Iterator<Item = f64>,
        symmetric: bool,
    ) -> Self {
        let mut determinant = Self { mantissa: 1.0, exponent: 0, sensitivity: 0.0, symmetric };
        for (pivot, root) in pivots.zip(roots) {
            let bits = (determinant.mantissa * pivot).to_bits();
            determinant.mantissa = f64::from_bits(bits & FRACTION | 1_f64.to_bits());
            determinant.exponent += (bits >> 52) as i64 - 1023;
            determinant.sensitivity += (root / pivot).powi(2);
        }
        determinant
    }

    /// log(self / other).
    pub fn log_ratio(&self, other: &Self) -> f64 {
        2.0 * ((self.mantissa / other.mantissa).ln()
            + (self.exponent - other.exponent) as f64 * std::f64::consts::LN_2)
    }
}
