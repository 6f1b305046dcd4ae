//! Splitting delimited text into fields, numbers and node names. Python decides what the columns
//! of a file are; this is only the loop over its cells.

mod columns;
mod fields;
mod names;

pub use columns::{Column, Columns, parse_number};
pub use fields::{Line, Separator, joined_lines, lines};
