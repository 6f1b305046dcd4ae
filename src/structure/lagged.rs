//! The measures of a time series with d variables and lags up to L.
//!
//! The candidates are d(d−1)·L lagged links, d·L auto-links and d(d−1)/2 contemporaneous pairs.

use super::confusion::Confusion;
use super::measures::{adjacency, arrowheads};
use super::table::PairTable;
use crate::error::{Result, check_limit};
use crate::graph::{Edge, Lagged, LaggedLink};
use crate::measure::{Measure, Shape, Value};

type Formula = fn(&Counts) -> Value;

const fn confusion(name: &'static str, formula: Formula) -> Measure<Formula> {
    Measure::new(name, Shape::Confusion(&["f1"]), formula)
}

pub const MEASURES: &[Measure<Formula>] = &[
    Measure::<Formula>::new("shd", Shape::Count, |all| Value::Whole(all.shd)),
    confusion("adjacency", |all| {
        Value::Counts(all.lagged.plus(all.auto, 1).plus(all.contemporaneous, 1).counts())
    }),
    confusion("lagged", |all| Value::Counts(all.lagged.counts())),
    confusion("auto", |all| Value::Counts(all.auto.counts())),
    confusion("contemporaneous", |all| Value::Counts(all.contemporaneous.counts())),
    confusion("arrowheads", |all| Value::Counts(all.arrowheads.counts())).of_ends(),
];

pub struct Counts {
    /// The candidates whose link differs in any mark. A conflict matches nothing.
    shd: u64,
    lagged: Confusion,
    auto: Confusion,
    contemporaneous: Confusion,
    /// Over the d(d−1) ends at lag 0.
    arrowheads: Confusion,
}

impl Counts {
    /// The graphs have the same size.
    pub fn new(truth: &Lagged, estimate: &Lagged, max_lag: usize) -> Result<Self> {
        let (size, table) = (truth.size(), PairTable::new(&truth.now, &estimate.now)?);
        let candidates = (size * size).saturating_mul(max_lag + 1);
        check_limit(|| "the number of possible links".into(), candidates, 1 << 62)?;
        let mut deepest = 0;
        let autos = [truth, estimate].map(|graph| {
            let look = |link: &&LaggedLink| {
                deepest = deepest.max(link.place()[2]);
                link.is_auto()
            };
            graph.past.iter().filter(look).count() as u64
        });
        check_limit(|| "a lag".into(), deepest as usize, max_lag)?;
        let [shared, shared_autos, mismarked] = shared(&truth.past, &estimate.past);
        let links = [truth, estimate].map(|graph| graph.past.len() as u64);
        let crossing = [links[0] - autos[0], links[1] - autos[1], shared - shared_autos];
        let tally = |count: fn(Edge, Edge) -> Confusion| {
            let add =
                |all: Confusion, (truth, estimate, times)| all.plus(count(truth, estimate), times);
            table.entries().fold(Confusion::default(), add)
        };
        let at_once = super::shd(&table, 1) as u64 + hidden_conflicts(truth, estimate);
        Ok(Self {
            shd: at_once + links[0] + links[1] - 2 * shared + mismarked,
            lagged: Confusion::among(2 * table.pairs() * max_lag as u64, crossing),
            auto: Confusion::among((size * max_lag) as u64, [autos[0], autos[1], shared_autos]),
            contemporaneous: tally(adjacency),
            arrowheads: tally(arrowheads),
        })
    }
}

/// The places that both have; how many are auto-links; and how many have marks that do not match.
fn shared(truth: &[LaggedLink], estimate: &[LaggedLink]) -> [u64; 3] {
    let (mut at, mut counts) = ([0, 0], [0; 3]);
    while let (Some(first), Some(second)) = (truth.get(at[0]), estimate.get(at[1])) {
        let is_shared = first.key() == second.key();
        let differs = (first.marks() != second.marks()) | first.marks().has_conflict();
        for (count, is_one) in counts.iter_mut().zip([true, first.is_auto(), differs]) {
            *count += u64::from(is_shared & is_one);
        }
        at[0] += usize::from(first.key() <= second.key());
        at[1] += usize::from(second.key() <= first.key());
    }
    counts
}

/// The pairs with a conflict that the table, which sees a circle there, takes to be right.
fn hidden_conflicts(truth: &Lagged, estimate: &Lagged) -> u64 {
    let further = estimate.conflicts.iter().filter(|&&link| truth.conflict_at(link).is_none());
    let is_hidden = |link: &&LaggedLink| {
        let [low, high, _] = link.place().map(|part| part as usize);
        truth.now.edge(low, high) == estimate.now.edge(low, high)
    };
    truth.conflicts.iter().chain(further).filter(is_hidden).count() as u64
}
