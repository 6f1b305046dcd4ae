//! The measures of structure. Most are sums over the node pairs, and say what one pair adds.

use super::confusion::Confusion;
use super::marks::Verdict::{self, Extra, Missing, OtherMarks, Reversed, Right};
use super::stack_table::{Counts, PairsByEdge};
use super::table::PairTable;
use crate::graph::{Edge, Kind, Level, Stack};
use crate::matrix::lanes::LANES;
use crate::measure::{Measure, Row, Shape};
use crate::runtime::simd;
use strum::VariantNames;

#[derive(Clone, Copy)]
pub enum How {
    Level,
    /// Of the truth (0) or the estimate (1), as it was given.
    Kind(usize),
    /// The pairs with one of these verdicts.
    Pairs(&'static [Verdict]),
    /// What a pair with this true and this estimated edge adds.
    Tally(fn(Edge, Edge) -> Confusion),
    SelfLoops,
}

pub const MEASURES: &[Measure<How>] = &[
    Measure::new("level", Shape::Word(Level::VARIANTS), How::Level),
    Measure::new("truth_kind", Shape::Word(Kind::VARIANTS), How::Kind(0)),
    Measure::new("estimate_kind", Shape::Word(Kind::VARIANTS), How::Kind(1)),
    Measure::new("shd", Shape::Count, How::Pairs(&[Missing, Extra, Reversed, OtherMarks])),
    Measure::new("missing", Shape::Count, How::Pairs(&[Missing])),
    Measure::new("extra", Shape::Count, How::Pairs(&[Extra])),
    Measure::new("reversed", Shape::Count, How::Pairs(&[Reversed])),
    Measure::new("other_marks", Shape::Count, How::Pairs(&[OtherMarks])),
    Measure::new("adjacency", Shape::Confusion(&["f1"]), How::Tally(adjacency)),
    Measure::new("arrowheads", Shape::Confusion(&["f1"]), How::Tally(arrowheads)).of_ends(),
    Measure::new("edges", Shape::Matches, How::Tally(edges)),
    Measure::new("arcs", Shape::Confusion(&[]), How::Tally(arcs)).of_ends(),
    Measure::new("orientation", Shape::Confusion(&[]), How::Tally(orientation)).of_ends(),
    Measure::new("tails", Shape::Confusion(&[]), How::Tally(tails)).of_ends(),
    Measure::new("self_loops", Shape::Confusion(&[]), How::SelfLoops),
];

/// Over the d(d−1)/2 pairs.
pub(super) fn adjacency(truth: Edge, estimate: Edge) -> Confusion {
    Confusion::of([truth.exists()], [estimate.exists()])
}

/// Over the d(d−1) edge ends.
pub(super) fn arrowheads(truth: Edge, estimate: Edge) -> Confusion {
    Confusion::of(truth.arrowheads(), estimate.arrowheads())
}

/// Exact matches: wrong marks are one false positive and one false negative.
fn edges(truth: Edge, estimate: Edge) -> Confusion {
    match Verdict::of(truth, estimate) {
        Right | Missing | Extra => adjacency(truth, estimate),
        Reversed | OtherMarks => Confusion::of([true, false], [false, true]),
    }
}

/// Over the d(d−1) ordered pairs.
fn arcs(truth: Edge, estimate: Edge) -> Confusion {
    Confusion::of(truth.cells(), estimate.cells())
}

/// Arrowheads, over the ends of the edges that both graphs have.
fn orientation(truth: Edge, estimate: Edge) -> Confusion {
    if truth.exists() && estimate.exists() {
        arrowheads(truth, estimate)
    } else {
        Confusion::default()
    }
}

/// Over the d(d−1) edge ends. Two opposite arcs have a tail at each.
fn tails(truth: Edge, estimate: Edge) -> Confusion {
    let of = |edge: Edge| {
        let symbol = edge.symbol();
        [symbol.starts_with('-'), symbol.ends_with('-')].map(|is| is || edge == Edge::TWO_CYCLE)
    };
    Confusion::of(of(truth), of(estimate))
}

/// Some of the measures, made ready for many rows.
pub struct Scorer {
    pub measures: Vec<Measure<How>>,
    /// For each true and estimated edge, the cells of a row that such a pair adds one to.
    raised: Vec<Vec<u8>>,
    width: usize,
}

impl Scorer {
    pub fn new(measures: Vec<Measure<How>>) -> Self {
        let cells_of_pair = |index: usize| {
            let [truth, estimate] =
                [index / Edge::COUNT, index % Edge::COUNT].map(Edge::from_index);
            let amounts = measures.iter().flat_map(|measure| {
                let amounts = match measure.how {
                    How::Pairs(verdicts) => {
                        [verdicts.contains(&Verdict::of(truth, estimate)).into(); 4]
                    }
                    How::Tally(tally) => match (tally(truth, estimate), measure.shape) {
                        (Confusion { tp, fp, fn_, .. }, Shape::Matches) => [tp, fp, fn_, 0],
                        (counts, _) => counts.counts(),
                    },
                    How::Level | How::Kind(_) | How::SelfLoops => [0; 4],
                };
                amounts.into_iter().take(measure.width())
            });
            amounts.zip(0..).flat_map(|(amount, cell)| (0..amount).map(move |_| cell)).collect()
        };
        let raised = (0..Edge::COUNT * Edge::COUNT).map(cells_of_pair).collect();
        Self { raised, width: measures.iter().map(Measure::width).sum(), measures }
    }

    pub fn needs_kind(&self, side: usize) -> bool {
        self.measures.iter().any(|measure| matches!(measure.how, How::Kind(own) if own == side))
    }

    #[inline]
    pub fn write(&self, level: Level, kinds: [Kind; 2], table: &PairTable, row: &mut Row) {
        let (cells, mut first) = (row.next(self.width), 0);
        for (truth, estimate, count) in table.entries() {
            for &cell in &self.raised[truth.index() * Edge::COUNT + estimate.index()] {
                cells[usize::from(cell)] += count;
            }
        }
        for measure in &self.measures {
            match measure.how {
                How::Level => cells[first] = level as u64,
                How::Kind(side) => cells[first] = kinds[side] as u64,
                How::SelfLoops => {
                    cells[first..][..4].copy_from_slice(
                        &Confusion::among(table.size as u64, table.loops).counts(),
                    );
                }
                How::Pairs(_) | How::Tally(_) => {}
            }
            first += measure.width();
        }
    }

    /// As `write`, at the level of graphs and for a stack: a row of lanes for each column.
    pub(super) fn write_stack(
        &self,
        kinds: &[Counts; 2],
        truth: &PairsByEdge,
        stack: &Stack,
    ) -> Vec<Counts> {
        let (mut columns, mut first) = (vec![[0; LANES]; self.width], 0);
        simd::dispatch(
            #[inline(always)]
            |_| {
                truth.for_each_entry(
                    stack,
                    #[inline(always)]
                    |truth, estimate, counts| {
                        for &cell in &self.raised[truth.index() * Edge::COUNT + estimate.index()] {
                            let column = columns[usize::from(cell)].iter_mut();
                            column.zip(counts).for_each(|(total, count)| *total += count);
                        }
                    },
                );
            },
        );
        for measure in &self.measures {
            match measure.how {
                How::Level => columns[first].fill(Level::Graph as u16),
                How::Kind(side) => columns[first] = kinds[side],
                How::SelfLoops => columns[first..][..4].copy_from_slice(&truth.self_loops(stack)),
                How::Pairs(_) | How::Tally(_) => {}
            }
            first += measure.width();
        }
        columns
    }

    pub fn width(&self) -> usize {
        self.width
    }
}
