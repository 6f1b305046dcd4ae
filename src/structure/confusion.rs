//! Confusion counts and their rates. 0/0 is NaN.

#[derive(Clone, Copy, Default, Debug, PartialEq, Eq)]
pub struct Confusion {
    pub tp: u64,
    pub tn: u64,
    pub fp: u64,
    pub fn_: u64,
}

impl Confusion {
    /// From whether each candidate is in the truth, and whether it is in the estimate.
    pub fn of<const N: usize>(in_truth: [bool; N], in_estimate: [bool; N]) -> Self {
        let mut counts = Self::default();
        (0..N).for_each(|at| counts.add(in_truth[at], in_estimate[at], 1));
        counts
    }

    #[inline(always)]
    pub fn add(&mut self, in_truth: bool, in_estimate: bool, count: u64) {
        let share = |wanted: (bool, bool)| count * u64::from((in_truth, in_estimate) == wanted);
        self.tp += share((true, true));
        self.tn += share((false, false));
        self.fp += share((false, true));
        self.fn_ += share((true, false));
    }

    /// Among so many candidates, from those in the truth, in the estimate and in both.
    pub fn among(candidates: u64, [in_truth, in_estimate, tp]: [u64; 3]) -> Self {
        let (fp, fn_) = (in_estimate - tp, in_truth - tp);
        Self { tp, tn: candidates - tp - fp - fn_, fp, fn_ }
    }

    /// With `times` of the other's counts added.
    #[inline(always)]
    pub fn plus(self, other: Self, times: u64) -> Self {
        let [tp, tn, fp, fn_] =
            [0, 1, 2, 3].map(|at| self.counts()[at] + times * other.counts()[at]);
        Self { tp, tn, fp, fn_ }
    }

    pub fn counts(self) -> [u64; 4] {
        [self.tp, self.tn, self.fp, self.fn_]
    }

    /// The share of the candidates that the estimate leaves out.
    pub fn sparsity(self) -> f64 {
        (self.tn + self.fn_) as f64 / self.counts().iter().sum::<u64>() as f64
    }
}

#[derive(Clone, Copy, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Rate {
    Tpr,
    Recall,
    Fnr,
    Fpr,
    Tnr,
    Precision,
    Fdr,
    Npv,
    #[strum(serialize = "false_omission_rate")]
    FalseOmission,
    F1,
    Mcc,
}

impl Rate {
    pub fn is_loss(self) -> bool {
        matches!(self, Self::Fnr | Self::Fpr | Self::Fdr | Self::FalseOmission)
    }

    /// The counts are floats, so that products cannot overflow.
    #[inline]
    pub fn of(self, [tp, tn, fp, fn_]: [f64; 4]) -> f64 {
        let share = |part: f64, rest: f64| part / (part + rest);
        match self {
            Self::Tpr | Self::Recall => share(tp, fn_),
            Self::Fnr => share(fn_, tp),
            Self::Fpr => share(fp, tn),
            Self::Tnr => share(tn, fp),
            Self::Precision => share(tp, fp),
            Self::Fdr => share(fp, tp),
            Self::Npv => share(tn, fn_),
            Self::FalseOmission => share(fn_, tn),
            Self::F1 => share(2.0 * tp, fp + fn_),
            Self::Mcc => mcc([tp, tn, fp, fn_]),
        }
    }
}

fn mcc([tp, tn, fp, fn_]: [f64; 4]) -> f64 {
    // Kahan's difference of products keeps the digits that cancel near zero.
    let wrong = fp * fn_;
    let covariance = tp.mul_add(tn, -wrong) - fp.mul_add(fn_, -wrong);
    // Grouped so that a perfect or perfectly wrong estimate takes the root of an exact square.
    let spread = (((tp + fp) * (tn + fn_)) * ((tp + fn_) * (tn + fp))).sqrt();
    (covariance / spread).clamp(-1.0, 1.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn mcc_is_exact_at_its_ends_for_large_counts() {
        assert_eq!(super::mcc([50_001.0, 4_999_999_999_937.0, 0.0, 0.0]), 1.0);
        assert_eq!(super::mcc([0.0, 0.0, 50_001.0, 4_999_999_999_937.0]), -1.0);
        assert!(super::mcc([0.0, 6.0, 0.0, 0.0]).is_nan());
    }
}
