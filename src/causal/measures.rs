//! The causal distances that a batch can add. The SID is the parent distance on DAGs alone.

use super::aid::Adjustment::{self, Ancestor, Oset, Parent};
use crate::error::Result;
use crate::graph::{Cpdag, Graph};
use crate::measure::{Measure, Shape};

#[derive(Clone, Copy)]
pub struct Distance {
    pub adjustment: Adjustment,
    dags_only: bool,
}

pub const MEASURES: &[Measure<Distance>] = &[
    Measure::new("sid", Shape::Distance, Distance { adjustment: Parent, dags_only: true }),
    Measure::new("parent_aid", Shape::Distance, Distance::on_cpdags(Parent)),
    Measure::new("ancestor_aid", Shape::Distance, Distance::on_cpdags(Ancestor)),
    Measure::new("oset_aid", Shape::Distance, Distance::on_cpdags(Oset)),
];

impl Distance {
    const fn on_cpdags(adjustment: Adjustment) -> Self {
        Self { adjustment, dags_only: false }
    }

    pub fn validate(&self, graph: &Graph, argument: &str) -> Result<Cpdag> {
        if self.dags_only { Cpdag::new_dag(graph, argument) } else { Cpdag::new(graph, argument) }
    }
}
