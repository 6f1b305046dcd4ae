//! nalgebra against faer, on one thread, for each dense operation that the losses need.

use faer::linalg::solvers::Solve;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// The quickest of as many calls as fit in a third of a second, in microseconds.
fn time<R>(mut call: impl FnMut() -> R) -> f64 {
    let (start, mut best, mut repeats) = (Instant::now(), f64::INFINITY, 1);
    while start.elapsed() < Duration::from_millis(300) {
        let round = Instant::now();
        (0..repeats).for_each(|_| drop(black_box(call())));
        best = best.min(round.elapsed().as_secs_f64() * 1e6 / f64::from(repeats));
        repeats = (100.0 / best).ceil() as u32;
    }
    best
}

fn main() {
    println!("| d | Cholesky | solve for d columns | symmetric eigenvalues |");
    println!("| --: | --: | --: | --: |");
    for size in [4, 8, 16, 32, 128, 512, 1024] {
        let cell = |row: usize, column: usize| {
            ((row * column + row + column) as f64).sin()
                + if row == column { size as f64 } else { 0.0 }
        };
        let (theirs, ours) =
            (nalgebra::DMatrix::from_fn(size, size, cell), faer::Mat::from_fn(size, size, cell));
        let nalgebra_factor = || theirs.clone().cholesky().expect("positive definite");
        let faer_factor = || ours.llt(faer::Side::Lower).expect("positive definite");
        let factors = (nalgebra_factor(), faer_factor());
        // Only this form of nalgebra's solver takes an iteration cap, and it makes the vectors too.
        let nalgebra_values =
            || theirs.clone().try_symmetric_eigen(f64::EPSILON, 100 * size).expect("convergence");
        let faer_values = || ours.self_adjoint_eigenvalues(faer::Side::Lower).expect("convergence");
        assert!((factors.0.l()[(size - 1, 0)] - factors.1.L()[(size - 1, 0)]).abs() < 1e-12);
        assert!(
            (nalgebra_values().eigenvalues.max() / faer_values()[size - 1] - 1.0).abs() < 1e-12
        );
        let pairs = [
            (time(nalgebra_factor), time(faer_factor)),
            (time(|| factors.0.solve(&theirs)), time(|| factors.1.solve(&ours))),
            (time(nalgebra_values), time(faer_values)),
        ];
        let figure = |time: f64| format!("{time:.*}", if time < 10.0 { 2 } else { 0 });
        println!(
            "| {size} | {} |",
            pairs.map(|(a, b)| format!("{} / {}", figure(a), figure(b))).join(" | ")
        );
    }
}
