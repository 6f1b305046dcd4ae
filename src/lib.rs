//! The kernels of graphscore. Only `bindings` knows Python.
//!
//! Imports run one way: `bindings`, then the measures (`structure`, `precision`, `causal`,
//! `ranking`), then `graph`, then `matrix`, then `runtime` and `error`.

mod bindings;
pub mod causal;
pub mod error;
pub mod graph;
pub mod matrix;
pub mod precision;
pub mod ranking;
pub mod runtime;
pub mod structure;
pub mod text;
