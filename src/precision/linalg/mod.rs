//! The only folder that names a matrix library. benches/linalg.rs measures the choices made here.
//!
//! faer always runs on one thread; large work is split here, into fixed blocks.

mod dense;
mod eigen;
mod ordering;
pub mod panel;
mod pivoted;

pub use dense::Square;
pub use eigen::largest_singular_value;
pub use ordering::{
    Order, Supernodes, elimination_tree, fill_reducing_order, inverted, supernodes,
};
pub use pivoted::pivoted_solve;

/// Right-hand sides are solved this many at a time.
pub const WIDTH: usize = 32;

use crate::error::Result;
use crate::runtime::memory;
use faer::dyn_stack::{MemBuffer, StackReq};

/// Working memory for one of faer's routines.
fn scratch(need: StackReq) -> Result<MemBuffer> {
    let attempt = || MemBuffer::try_new(need).ok();
    memory::granted::<u8, _>(need.size_bytes(), attempt)
}
