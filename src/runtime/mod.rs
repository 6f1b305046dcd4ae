//! What the kernels need from the machine: threads, vector units, memory and Ctrl-C.

mod cushion;
pub mod interrupt;
mod limit;
pub mod memory;
mod pages;
pub mod parallel;
pub mod simd;
