//! What can stand between two nodes.

/// Ordered by how strongly the mark points at its node.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Mark {
    #[default]
    Tail,
    Circle,
    Arrow,
}

/// Nothing, a mark at each end, or two opposite arcs; seen from the pair's first node.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Edge(u8);

impl Edge {
    pub const NONE: Self = Self(0);
    pub const UNDIRECTED: Self = Self::new(Mark::Tail, Mark::Tail);
    pub const FORWARD: Self = Self::new(Mark::Tail, Mark::Arrow);
    pub const BACKWARD: Self = Self::new(Mark::Arrow, Mark::Tail);
    pub const BIDIRECTED: Self = Self::new(Mark::Arrow, Mark::Arrow);
    pub const TWO_CYCLE: Self = Self(10);
    pub const COUNT: usize = 11;
    pub const SYMBOLS: [&'static str; Self::COUNT] =
        ["", "---", "--o", "-->", "o--", "o-o", "o->", "<--", "<-o", "<->", "<=>"];

    pub const fn new(first: Mark, second: Mark) -> Self {
        Self(1 + 3 * first as u8 + second as u8)
    }

    #[inline(always)]
    pub fn from_index(index: usize) -> Self {
        debug_assert!(index < Self::COUNT);
        Self(index as u8)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub fn symbol(self) -> &'static str {
        Self::SYMBOLS[self.index()]
    }

    #[inline(always)]
    pub fn exists(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    pub fn is_arc(self) -> bool {
        (self == Self::FORWARD) | (self == Self::BACKWARD)
    }

    /// At the first node and at the second, of an edge that exists and is no two-cycle.
    #[inline(always)]
    pub fn marks(self) -> [Mark; 2] {
        const MARKS: [Mark; 3] = [Mark::Tail, Mark::Circle, Mark::Arrow];
        [MARKS[(self.index() - 1) / 3], MARKS[(self.index() - 1) % 3]]
    }

    pub fn has_circle(self) -> bool {
        self.symbol().contains('o')
    }

    /// The same edge seen from the other node.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self([0, 1, 4, 7, 2, 5, 8, 3, 6, 9, 10][self.index()])
    }

    /// Whether there is an arrowhead at the first node, and at the second. A two-cycle has both.
    #[inline(always)]
    pub fn arrowheads(self) -> [bool; 2] {
        const TABLE: [[bool; 2]; Edge::COUNT] = Edge::tabulate(true);
        TABLE[self.index()]
    }

    /// The cells [first, second] and [second, first] of a 0/1 matrix: both are set unless the
    /// edge points one way.
    #[inline(always)]
    pub fn cells(self) -> [bool; 2] {
        const TABLE: [[bool; 2]; Edge::COUNT] = Edge::tabulate(false);
        TABLE[self.index()]
    }

    /// The arrowheads of every edge, or else its cells.
    const fn tabulate(arrowheads: bool) -> [[bool; 2]; Self::COUNT] {
        const ARROW: u8 = Mark::Arrow as u8;
        let (mut table, mut code) = ([[true; 2]; Self::COUNT], 0);
        table[0] = [false; 2];
        while code < 9 {
            let (first, second) = (code / 3, code % 3);
            table[1 + code as usize] = if arrowheads {
                [first == ARROW, second == ARROW]
            } else {
                [second >= first, first >= second]
            };
            code += 1;
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flipping_mirrors_the_symbol() {
        for edge in (0..Edge::COUNT).map(Edge::from_index) {
            let mirror = |mark| match mark {
                '<' => '>',
                '>' => '<',
                other => other,
            };
            let mirrored: String = edge.symbol().chars().rev().map(mirror).collect();
            assert_eq!(edge.flipped().symbol(), mirrored);
        }
    }
}
