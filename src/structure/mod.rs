//! Measures of structure. All but the v-structures are arithmetic on one table of node pairs.

mod calibration;
mod cells;
mod confusion;
pub mod lagged;
mod marks;
mod measures;
mod order;
mod sparse;
mod stack_table;
pub mod stacks;
mod table;
mod v_structures;

pub use calibration::Calibration;
pub use cells::{CellCounts, cdt_shd};
pub use confusion::{Confusion, Rate};
pub use marks::{DIFF_COLUMNS, Verdict, edge_diff, shd};
pub use measures::{MEASURES, Scorer};
pub use order::backward_arcs;
pub use sparse::{Compressed, compress, sparse_shd};
pub use table::PairTable;
pub use v_structures::v_structures;
