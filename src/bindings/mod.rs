//! The private module `graphscore._core`. Its stub, `_core.pyi`, says what each function does.

mod arrays;
mod batches;
mod call;
mod causal;
mod classes;
mod drop_ins;
mod graph;
mod lagged;
mod objects;
mod options;
mod precision;
mod ranking;
mod results;
mod structure;
mod text;

use pyo3::prelude::*;

// Arrays and lists are read in place, on the understanding that no Python code runs meanwhile.
#[pymodule(gil_used = true)]
mod _core {
    use super::results::{declared, named};
    use crate::graph::{Edge, Marks};
    use crate::structure::Rate;
    use pyo3::prelude::*;
    use strum::VariantArray;

    #[pymodule_export]
    use super::{
        arrays::{Sparse, cells_of_lists},
        batches::compare_graphs_many,
        call::WorkLimitError,
        causal::{aid, cdt_sid, cdt_sid_bounds, sid_bounds},
        classes::{hide_nodes, refine_class},
        drop_ins::{cdt_shd, cell_counts, check_no_marks, gadjid_shd},
        graph::{Graph, graph_from_edges, read_graph},
        lagged::{Lagged, compare_lagged},
        objects::{number_items, number_parts, plain_adjacency},
        precision::{Prepared, compare_precision, compare_precision_many},
        ranking::compare_ranking,
        structure::{
            backward_arcs, calibration, compare_graphs, edge_diff, rate, rate_column, shd,
            sparse_shd, v_structures,
        },
        text::{first_rows, parse_number, read_columns},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_NODES: usize = crate::matrix::MAX_NODES;
    #[pymodule_export]
    const MAX_DENSE_NODES: usize = crate::matrix::MAX_DENSE_NODES;
    #[pymodule_export]
    const SYMBOLS: [&str; Edge::COUNT] = Edge::SYMBOLS;
    #[pymodule_export]
    const VERDICTS: &[&str] = <crate::structure::Verdict as strum::VariantNames>::VARIANTS;
    #[pymodule_export]
    const DIFF_COLUMNS: [&str; 5] = crate::structure::DIFF_COLUMNS;

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        let families = [
            ("structure", declared(crate::structure::MEASURES)),
            ("lagged", declared(crate::structure::lagged::MEASURES)),
            ("causal", declared(crate::causal::MEASURES)),
            ("precision", declared(crate::precision::MEASURES)),
            ("ranking", declared(crate::ranking::MEASURES)),
        ];
        module.add("FAMILIES", named(module.py(), families)?)?;
        let losses = Rate::VARIANTS.iter().filter(|rate| rate.is_loss());
        module.add("LOSS_RATES", Vec::from_iter(losses.map(<&str>::from)))?;
        let edges = (0..Edge::COUNT).map(Edge::from_index);
        module.add("CELLS", Vec::from_iter(edges.map(Edge::cells)))?;
        let symbols = (0..Marks::COUNT).map(|code| Marks::new(code).map(Marks::symbol));
        module.add("LAGGED_SYMBOLS", Vec::from_iter(symbols.map(Option::unwrap_or_default)))?;
        module.add("OPTIONS", super::options::all(module.py())?)?;
        // Nothing imports `*` from here, and the stub would have to repeat the list.
        module.delattr("__all__")
    }
}
