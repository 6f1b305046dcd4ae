//! Measures of structure. All but the v-structures are arithmetic on one table of node pairs.

mod cells;
mod confusion;
mod marks;
mod table;
mod v_structures;

pub use cells::{CellCounts, cdt_shd};
pub use confusion::{Confusion, RATE_NAMES, RATES};
pub use marks::{MarkCounts, Verdict, edge_diff};
pub use table::PairTable;
pub use v_structures::v_structures;
