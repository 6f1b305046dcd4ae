//! The private module `graphscore._core`: arrays in, numbers out.

mod arrays;
mod batches;
mod call;
mod causal;
mod drop_ins;
mod graph;
mod precision;
mod ranking;
mod structure;
mod text;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        arrays::{Sparse, cells_of_lists},
        batches::compare_graphs_many,
        call::WorkLimitError,
        causal::{aid, sid_bounds},
        drop_ins::{cdt_shd, cell_counts, gadjid_shd},
        graph::{Graph, graph_from_edges, read_graph},
        precision::{Prepared, compare_precision, compare_precision_many},
        ranking::compare_ranking,
        structure::{compare_graphs, edge_diff, rate, rate_column, shd, v_structures},
        text::{parse_number, read_columns, split_line},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_NODES: usize = crate::matrix::MAX_NODES;
    #[pymodule_export]
    const MAX_DENSE_NODES: usize = crate::matrix::MAX_DENSE_NODES;
    #[pymodule_export]
    const SYMBOLS: [&str; crate::graph::Edge::COUNT] = crate::graph::Edge::SYMBOLS;
    #[pymodule_export]
    const KINDS: [&str; 7] = crate::graph::Kind::NAMES;
    #[pymodule_export]
    const VERDICTS: [&str; 5] = crate::structure::Verdict::NAMES;
    #[pymodule_export]
    const RATES: [&str; 11] = crate::structure::RATE_NAMES;
}
