//! What the numbers in a matrix mean. Each cell falls in a class (0 for zero, then 1 to 3), and a
//! pair's edge is a function of the classes of its two cells.

use super::{Edge, Mark};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Coding {
    /// Weights, unless the cells could be endpoint codes.
    Unstated,
    Weights,
    Notears,
    Gadjid,
    CausalLearn,
    PcalgCpdag,
    PcalgPag,
}

#[derive(Clone, Copy)]
pub struct Reading {
    pub coding: Coding,
    /// Weights at or below this magnitude are no edge.
    pub threshold: f64,
    /// Whether the cell [a, b] means what the coding says of [b, a].
    pub transposed: bool,
    /// Whether two opposite arcs stay two arcs, rather than one undirected edge.
    pub two_cycles: bool,
}

/// The edge for `4 * class([a, b]) + class([b, a])`; `None` where the coding forbids the two.
pub type Decoder = [Option<Edge>; 16];

impl Coding {
    /// The values of classes 1, 2 and 3. Empty for weights, where any edge is class 1.
    pub fn codes(self) -> &'static [f64] {
        match self {
            Self::Unstated | Self::Weights => &[],
            Self::Notears => &[1.0, -1.0],
            Self::Gadjid => &[1.0, 2.0],
            Self::CausalLearn => &[1.0, -1.0, 2.0],
            Self::PcalgCpdag => &[1.0],
            Self::PcalgPag => &[1.0, 2.0, 3.0],
        }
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
}

impl Reading {
    pub const fn of(coding: Coding) -> Self {
        Self { coding, threshold: 0.0, transposed: false, two_cycles: false }
    }

    #[inline]
    pub fn decoder(&self) -> Decoder {
        use Mark::{Arrow, Circle, Tail};
        let mut table = [None; 16];
        table[0] = Some(Edge::NONE);
        let mut set = |cell: usize, mirror: usize, edge: Edge| {
            let edge = if self.transposed { edge.flipped() } else { edge };
            table[4 * cell + mirror] = Some(edge);
            table[4 * mirror + cell] = Some(edge.flipped());
        };
        match self.coding {
            Coding::CausalLearn | Coding::PcalgPag => {
                for (cell, mirror) in (0..9).map(|pair| (pair / 3, pair % 3)) {
                    // causal-learn's cell is the mark at its row; pcalg's, the mark at its column.
                    let edge = if self.coding == Coding::CausalLearn {
                        Edge::new([Arrow, Tail, Circle][cell], [Arrow, Tail, Circle][mirror])
                    } else {
                        Edge::new([Circle, Arrow, Tail][mirror], [Circle, Arrow, Tail][cell])
                    };
                    set(cell + 1, mirror + 1, edge);
                }
            }
            coding => {
                set(
                    1,
                    0,
                    if coding == Coding::PcalgCpdag { Edge::BACKWARD } else { Edge::FORWARD },
                );
                set(1, 1, if self.two_cycles { Edge::TWO_CYCLE } else { Edge::UNDIRECTED });
                set(2, 0, Edge::UNDIRECTED);
                if coding == Coding::Gadjid {
                    set(2, 2, Edge::UNDIRECTED);
                }
            }
        }
        table
    }
}
