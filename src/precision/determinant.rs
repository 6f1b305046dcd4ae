//! The determinant from a factor's diagonal, in a form that cannot overflow.

const FRACTION: u64 = (1 << 52) - 1;
/// With no pivoting, rounding errors grow as the pivots do beside the diagonal.
const MAX_GROWTH: f64 = 8.0;

/// Its square root is `mantissa · 2^exponent`.
#[derive(Clone, Copy)]
pub struct Determinant {
    pub mantissa: f64,
    pub exponent: i64,
    /// The rounding error of its logarithm is about this many times ε.
    pub sensitivity: f64,
    /// Whether the matrix is symmetric, to rounding.
    pub symmetric: bool,
    /// Whether its skew part is so large that the factor lost digits.
    pub needs_pivoting: bool,
}

impl Determinant {
    pub const ONE: Self = Self {
        mantissa: 1.0,
        exponent: 0,
        sensitivity: 0.0,
        symmetric: true,
        needs_pivoting: false,
    };

    /// A cell of the factor's diagonal, with the root of the matrix's.
    #[inline]
    pub fn include(&mut self, pivot: f64, root: f64) {
        self.scale(pivot);
        let share = (root / pivot).powi(2);
        self.sensitivity += share;
        self.needs_pivoting |= share * MAX_GROWTH < 1.0;
    }

    #[inline]
    fn scale(&mut self, factor: f64) {
        let bits = (self.mantissa * factor).to_bits();
        self.mantissa = f64::from_bits(bits & FRACTION | 1_f64.to_bits());
        self.exponent += (bits >> 52) as i64 - 1023;
    }

    pub fn multiply(&mut self, other: &Self) {
        self.scale(other.mantissa);
        self.exponent += other.exponent;
        self.sensitivity += other.sensitivity;
        self.needs_pivoting |= other.needs_pivoting;
    }

    pub fn spoilt(self) -> Self {
        Self { needs_pivoting: true, ..self }
    }

    /// log(self / other).
    pub fn log_ratio(&self, other: &Self) -> f64 {
        2.0 * ((self.mantissa / other.mantissa).ln()
            + (self.exponent - other.exponent) as f64 * std::f64::consts::LN_2)
    }
}
