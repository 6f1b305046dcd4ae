//! What the kernels need from the machine: threads, vector units, memory and Ctrl-C.

pub mod interrupt;
pub mod memory;
pub mod parallel;
pub mod simd;
