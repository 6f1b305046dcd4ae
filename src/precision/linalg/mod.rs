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
use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, Par};
use std::cell::Cell;

/// Working memory for one of faer's routines.
fn scratch(need: StackReq) -> Result<MemBuffer> {
    let attempt = || MemBuffer::try_new(need).ok();
    memory::granted::<u8, _>(need.size_bytes(), attempt)
}

/// faer takes a buffer, of twice the cache's size, the first time that a thread multiplies, and
/// aborts if it cannot. So each thread makes it do that while there is known to be room.
#[inline]
fn prepare_thread() -> Result<()> {
    thread_local!(static IS_READY: Cell<bool> = const { Cell::new(false) });
    if !IS_READY.get() {
        let (mut product, factor) = (Mat::<f64>::zeros(32, 32), Mat::<f64>::zeros(32, 32));
        memory::check_room(60 << 20)?;
        matmul(&mut product, Accum::Replace, &factor, &factor, 1.0, Par::Seq);
        IS_READY.set(true);
    }
    Ok(())
}
