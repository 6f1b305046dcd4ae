//! A graph kept as the bits of the matrix that it came from.

use super::Edge;
use super::coding::Decoder;
use crate::error::Result;
use crate::matrix::Bits;

pub struct Planes {
    /// The cells of any class but 0.
    pub any: Bits,
    pub count: usize,
    /// The cells of class 2 and of class 3, if there are any.
    pub(super) higher: Option<Box<[Bits; 2]>>,
    pub(super) decoder: Decoder,
}

impl Planes {
    #[inline(always)]
    fn class(&self, row: usize, column: usize) -> usize {
        let class = usize::from(self.any.get(row, column));
        match self.higher.as_deref() {
            None => class,
            Some([second, third]) => {
                class
                    + usize::from(second.get(row, column))
                    + 2 * usize::from(third.get(row, column))
            }
        }
    }

    #[inline(always)]
    pub(super) fn decode(&self, first: usize, second: usize) -> Option<Edge> {
        self.decoder[(4 * self.class(first, second) + self.class(second, first)) % 16]
    }

    #[inline(always)]
    pub fn edge(&self, first: usize, second: usize) -> Edge {
        self.decode(first, second).unwrap_or_default()
    }

    #[inline(always)]
    pub fn for_each_edge(&self, mut visit: impl FnMut(usize, usize, Edge)) {
        let plain = self.plain_edges();
        self.any.for_each(
            #[inline(always)]
            |row, column| {
                // Which of the two is lower is unpredictable, so it must not be a branch.
                let (is_above, has_mirror) = (row < column, self.any.get(column, row));
                if is_above | !has_mirror {
                    let (low, high) = (row.min(column), row.max(column));
                    let cells = 1 + usize::from(is_above) + usize::from(has_mirror);
                    visit(
                        low,
                        high,
                        match plain {
                            Some(edges) => edges[cells],
                            None => self.edge(low, high),
                        },
                    );
                }
            },
        );
    }

    /// If `any` is the only plane: the edge for `2 * cell + mirror`.
    #[inline(always)]
    pub fn plain_edges(&self) -> Option<[Edge; 4]> {
        self.higher
            .is_none()
            .then(|| [0, 1, 4, 5].map(|classes| self.decoder[classes].unwrap_or_default()))
    }

    pub(super) fn without_marks(&self) -> Result<Self> {
        let mut decoder = self.decoder;
        decoder[1..].fill(Some(Edge::UNDIRECTED));
        Ok(Self { any: self.any.copied()?, count: self.count, higher: None, decoder })
    }
}
