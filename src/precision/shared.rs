//! The work that several measures share, done once and only if one of them needs it.

use super::difference::Difference;
use super::divergence::{Losses, Request};
use super::edges::{EdgeRule, Edges};
use super::operand::Operand;
use super::prepared::{Prepared, cached};
use crate::error::Result;
use std::sync::OnceLock;

/// The two losses that need T⁻¹ are cheaper together, so they are asked for beforehand.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Nothing,
    Kl,
    Quadratic,
}

pub struct Shared<'a> {
    pub operands: [&'a Operand<'a>; 2],
    pub losses: Losses,
    rules: [EdgeRule; 2],
    edges: OnceLock<Edges>,
    difference: OnceLock<Difference>,
}

impl<'a> Shared<'a> {
    pub fn new(
        [truth, estimate]: [&'a Prepared; 2],
        name: &str,
        rules: [EdgeRule; 2],
        needed: impl Fn(Need) -> bool,
    ) -> Result<Self> {
        let (operands, difference) = ([&truth.operand, &estimate.operand], OnceLock::new());
        let (kl, quadratic) = (needed(Need::Kl), needed(Need::Quadratic));
        let request =
            Request { truth, estimate: operands[1], name, difference: &difference, kl, quadratic };
        let losses = if kl || quadratic { request.losses()? } else { Losses::default() };
        Ok(Self { operands, losses, rules, edges: OnceLock::new(), difference })
    }

    pub fn edges(&self) -> Result<&Edges> {
        cached(&self.edges, || Edges::new(self.operands, self.rules))
    }

    /// D = E − T.
    pub fn difference(&self) -> Result<&Difference> {
        cached(&self.difference, || Difference::new(self.operands[0], self.operands[1]))
    }
}
