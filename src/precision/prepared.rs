//! A precision matrix with whatever has been worked out about it so far.

use super::factor::{Factored, Inverse};
use super::operand::Operand;
use super::sweep::Tree;
use crate::error::Result;
use crate::matrix::Matrix;
use std::sync::OnceLock;

pub struct Prepared<'a> {
    pub(super) operand: Operand<'a>,
    pub(super) factor: OnceLock<Factored>,
    pub(super) inverse: OnceLock<Inverse>,
    /// For sweeps over its own pattern.
    pub(super) tree: OnceLock<Tree>,
}

impl<'a> Prepared<'a> {
    pub fn new(matrix: Matrix<'a>, name: &str) -> Result<Self> {
        let operand = Operand::new(matrix, name)?;
        Ok(Self {
            operand,
            factor: OnceLock::new(),
            inverse: OnceLock::new(),
            tree: OnceLock::new(),
        })
    }

    pub fn size(&self) -> usize {
        self.operand.size()
    }

    pub fn is_factored(&self) -> bool {
        self.factor.get().is_some() || self.tree.get().is_some()
    }
}

pub fn cached<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get().map_or_else(|| make().map(|made| cell.get_or_init(|| made)), Ok)
}
