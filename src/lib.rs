//! The kernels of graphscore. Only `bindings` knows Python.
//!
//! Imports run one way: `bindings`, then the measures (`structure`, `precision`, `causal`,
//! `ranking`), then `graph`, then `matrix`, then `runtime` and `error`.

mod bindings;
mod causal;
mod error;
mod graph;
mod matrix;
mod precision;
mod ranking;
mod runtime;
mod structure;
mod text;
