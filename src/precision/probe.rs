//! The vector that iterations start from, and that matrices are probed with.

/// A fixed vector with no pattern, so that no structured eigenvector is orthogonal to it.
pub fn scattered(index: u64) -> f64 {
    // The SplitMix64 finaliser.
    let mut bits = index.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    // Magnitudes from 0.5 to 1.5: an eigenvector on a single node is never nearly missed.
    (0.5 + (bits >> 11) as f64 / (1_u64 << 53) as f64) * if bits & 1024 == 0 { 1.0 } else { -1.0 }
}
