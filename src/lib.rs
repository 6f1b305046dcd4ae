//! The kernels of graphscore. Only `bindings` knows Python.
//!
//! Imports run one way: `bindings`, then the families of measures (`structure`, `precision`,
//! `causal`, `ranking`), then `measure`, `graph` and `text`, then `matrix`, `runtime` and `error`.

mod bindings;
mod causal;
mod error;
mod graph;
mod matrix;
mod measure;
mod precision;
mod ranking;
mod runtime;
mod structure;
mod text;
