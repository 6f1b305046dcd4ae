//! What the numbers in a matrix mean. One table serves reading and writing.
//!
//! To read, each cell falls in a class (0 for zero, then 1 to 3), and a pair's edge is a function
//! of the classes of its two cells.

use super::edge::Edge;
use super::edge::Mark::{Arrow, Circle, Tail};
use std::sync::LazyLock;
use strum::{IntoStaticStr, VariantArray};

#[derive(Clone, Copy, PartialEq, Eq, Debug, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Coding {
    Weights,
    Notears,
    Gadjid,
    CausalLearn,
    PcalgCpdag,
    PcalgPag,
}

/// An edge from a to b, with the cells [a, b] and [b, a].
type Spelling = (Edge, [i8; 2]);

const ARC: Spelling = (Edge::FORWARD, [1, 0]);
const TWO_ARCS: Spelling = (Edge::TWO_CYCLE, [1, 1]);

/// From the codes of a tail, an arrowhead and a circle, and which cell has the mark at a.
const fn by_marks([tail, arrow, circle]: [i8; 3], at_a: usize) -> [Spelling; 9] {
    let marks = [(Tail, tail), (Arrow, arrow), (Circle, circle)];
    let (mut table, mut index) = ([ARC; 9], 0);
    while index < 9 {
        let ends = [marks[index / 3], marks[index % 3]];
        table[index] = (Edge::new(ends[0].0, ends[1].0), [ends[at_a].1, ends[1 - at_a].1]);
        index += 1;
    }
    table
}

impl Coding {
    /// Every spelling is read, either way round, and an edge's first one is written.
    fn table(self) -> &'static [Spelling] {
        const LINE: Edge = Edge::UNDIRECTED;
        match self {
            Self::Weights => &[ARC, (LINE, [1, 1]), TWO_ARCS],
            Self::Notears => &[ARC, (LINE, [-1, 0]), TWO_ARCS],
            Self::Gadjid => &[ARC, (LINE, [2, 2]), (LINE, [2, 0]), TWO_ARCS],
            Self::CausalLearn => const { &by_marks([-1, 1, 2], 0) },
            Self::PcalgCpdag => &[(Edge::FORWARD, [0, 1]), (LINE, [1, 1])],
            Self::PcalgPag => const { &by_marks([3, 2, 1], 1) },
        }
    }

    /// The cells [a, b] and [b, a] of an edge from a to b, if the coding can hold it.
    pub fn encode(self, edge: Edge) -> Option<[i8; 2]> {
        self.table().iter().find_map(|&(spelled, [cell, mirror])| match spelled {
            _ if spelled == edge => Some([cell, mirror]),
            _ => (spelled.flipped() == edge).then_some([mirror, cell]),
        })
    }

    /// The values of classes 1, 2 and 3. Empty for weights, where any edge is class 1.
    #[inline]
    pub fn codes(self) -> &'static [f64] {
        &DERIVED[self as usize].0
    }

    /// Why `value` is not one of the codes.
    pub fn explain_codes(self, value: f64) -> &'static str {
        match self {
            Self::CausalLearn if value == 3.0 => {
                "that is causal-learn's star endpoint, which is not supported"
            }
            Self::CausalLearn if value == 4.0 || value == 5.0 => {
                "that is causal-learn's code for a double edge (tail and arrow, or arrow and arrow), which is not supported"
            }
            Self::CausalLearn => {
                "the causal_learn coding has only 0, -1 (tail), 1 (arrow) and 2 (circle)"
            }
            Self::Notears => "the notears coding has only 0, 1 (arc) and -1 (undirected)",
            Self::Gadjid => "the gadjid coding has only 0, 1 (arc) and 2 (undirected)",
            Self::PcalgPag => "the pcalg_pag coding has only 0, 1 (circle), 2 (arrow) and 3 (tail)",
            _ => "the pcalg_cpdag coding has only 0 and 1",
        }
    }

    /// The rule that a forbidden pair of cells breaks.
    pub fn explain_pairs(self) -> &'static str {
        match self {
            Self::Notears => "in the notears coding a -1 must face a 0",
            Self::Gadjid => "in the gadjid coding a 2 must face a 2 or a 0",
            _ => "in this coding an edge has a mark in both of its cells",
        }
    }

    fn derive(self) -> (Vec<f64>, Decoder) {
        let (mut codes, mut decoder) = (vec![0, 1], [None; 16]);
        for &(edge, cells) in [(Edge::NONE, [0, 0])].iter().chain(self.table()) {
            let [cell, mirror] = cells.map(|code| {
                codes.extend(Some(code).filter(|code| !codes.contains(code)));
                codes.iter().take_while(|&&known| known != code).count()
            });
            decoder[4 * cell + mirror] = Some(edge);
            decoder[4 * mirror + cell] = Some(edge.flipped());
        }
        let count = if self == Self::Weights { 0 } else { codes.len() };
        (codes.into_iter().take(count).skip(1).map(f64::from).collect(), decoder)
    }
}

/// The edge for `4 * class([a, b]) + class([b, a])`; `None` where the coding forbids the two.
pub type Decoder = [Option<Edge>; 16];

/// Each coding's codes and decoder.
static DERIVED: LazyLock<Vec<(Vec<f64>, Decoder)>> =
    LazyLock::new(|| Coding::VARIANTS.iter().map(|coding| coding.derive()).collect());

#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Direction {
    RowToColumn,
    /// The cell [a, b] means what the coding says of [b, a].
    ColumnToRow,
}

/// What two opposite arcs are.
#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Mutual {
    Undirected,
    TwoCycle,
}

impl Mutual {
    pub fn edge(self) -> Edge {
        if self == Self::TwoCycle { Edge::TWO_CYCLE } else { Edge::UNDIRECTED }
    }
}

#[derive(Clone, Copy)]
pub struct Reading {
    /// Without one the cells are weights, unless they could be endpoint codes.
    pub coding: Option<Coding>,
    /// Weights at or below this magnitude are no edge. Without one, only rounding noise is none.
    pub threshold: Option<f64>,
    pub direction: Direction,
    pub mutual: Mutual,
    /// Whether weights are only what a drop-in assumes, so that causal-learn's codes are an error.
    pub doubts_marks: bool,
}

impl Reading {
    pub const UNSTATED: Self = Self {
        coding: None,
        threshold: None,
        direction: Direction::RowToColumn,
        mutual: Mutual::Undirected,
        doubts_marks: false,
    };
    pub const WEIGHTS: Self = Self::of(Coding::Weights, Mutual::Undirected);
    pub const CDT: Self = Self { doubts_marks: true, ..Self::WEIGHTS };

    /// As the drop-ins read: any cell that is not zero counts.
    pub const fn of(coding: Coding, mutual: Mutual) -> Self {
        Self { coding: Some(coding), threshold: Some(0.0), mutual, ..Self::UNSTATED }
    }

    pub fn drops_noise(&self) -> bool {
        self.threshold.is_none() && self.coding() == Coding::Weights
    }

    #[inline]
    pub fn cut(&self) -> f64 {
        self.threshold.unwrap_or(0.0)
    }

    #[inline]
    pub fn coding(&self) -> Coding {
        self.coding.unwrap_or(Coding::Weights)
    }

    #[inline]
    pub fn decoder(&self) -> Decoder {
        let mut decoder = DERIVED[self.coding() as usize].1;
        // Where a lone 1 is an arc, two that face each other are two arcs.
        if decoder[4].is_some() {
            decoder[5] = Some(self.mutual.edge());
        }
        match self.direction {
            Direction::RowToColumn => decoder,
            Direction::ColumnToRow => decoder.map(|edge| edge.map(Edge::flipped)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_coding_writes_it_reads_back() {
        for (&coding, edge) in Coding::VARIANTS
            .iter()
            .flat_map(|coding| (1..Edge::COUNT).map(move |index| (coding, Edge::from_index(index))))
        {
            let Some(cells) = coding.encode(edge) else { continue };
            let [cell, mirror] = cells.map(|code| {
                let place = coding.codes().iter().position(|&known| known == f64::from(code));
                place.map_or(code as usize, |place| place + 1)
            });
            let mutual =
                if edge == Edge::TWO_CYCLE { Mutual::TwoCycle } else { Mutual::Undirected };
            assert_eq!(Reading::of(coding, mutual).decoder()[4 * cell + mirror], Some(edge));
        }
    }
}
