//! Confusion counts and their rates. 0/0 is NaN.

#[derive(Clone, Copy, Default, Debug, PartialEq, Eq)]
pub struct Confusion {
    pub tp: u64,
    pub tn: u64,
    pub fp: u64,
    pub fn_: u64,
}

impl Confusion {
    #[inline(always)]
    pub fn add(&mut self, in_truth: bool, in_estimate: bool, count: u64) {
        let share = |wanted: (bool, bool)| count * u64::from((in_truth, in_estimate) == wanted);
        self.tp += share((true, true));
        self.tn += share((false, false));
        self.fp += share((false, true));
        self.fn_ += share((true, false));
    }

    pub fn counts(self) -> [u64; 4] {
        [self.tp, self.tn, self.fp, self.fn_]
    }
}

/// Of `[tp, tn, fp, fn]`, as floats so that products cannot overflow.
type Rate = fn([f64; 4]) -> f64;

pub const RATE_NAMES: [&str; 11] = [
    "tpr",
    "recall",
    "fnr",
    "fpr",
    "tnr",
    "precision",
    "fdr",
    "npv",
    "false_omission_rate",
    "f1",
    "mcc",
];

/// In the order of their names.
pub const RATES: [Rate; 11] = [
    |[tp, _, _, fn_]| share(tp, fn_),
    |[tp, _, _, fn_]| share(tp, fn_),
    |[tp, _, _, fn_]| share(fn_, tp),
    |[_, tn, fp, _]| share(fp, tn),
    |[_, tn, fp, _]| share(tn, fp),
    |[tp, _, fp, _]| share(tp, fp),
    |[tp, _, fp, _]| share(fp, tp),
    |[_, tn, _, fn_]| share(tn, fn_),
    |[_, tn, _, fn_]| share(fn_, tn),
    |[tp, _, fp, fn_]| share(2.0 * tp, fp + fn_),
    mcc,
];

fn share(part: f64, rest: f64) -> f64 {
    part / (part + rest)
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
