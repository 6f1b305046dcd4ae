//! The marks of a link in a time series, as tigramite writes them.

use crate::graph::Edge;

/// An edge, and above it a bit for each end whose mark is a conflict, `x`. The edge has a circle
/// there. What is unoriented, `o-o`, is kept as an undirected edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Marks(u8);

impl Marks {
    pub const COUNT: u8 = 64;
    /// A link given with no marks.
    pub const BARE: Self = Self(0);
    pub const ARC: Self = Self::of(Edge::FORWARD);

    pub const fn of(edge: Edge) -> Self {
        Self(edge.index() as u8)
    }

    /// From `code`, or from the index of any edge.
    pub fn new(code: u8) -> Option<Self> {
        if usize::from(code & 15) >= Edge::COUNT || code >= Self::COUNT {
            return None;
        }
        let symbol = Self(code).edge().symbol();
        let are_circles = (code & 16 == 0 || symbol.starts_with('o'))
            && (code & 32 == 0 || symbol.ends_with('o'));
        let is_unoriented = code < 16 && symbol == "o-o";
        are_circles.then_some(if is_unoriented { Self::of(Edge::UNDIRECTED) } else { Self(code) })
    }

    /// From the characters of a cell, and the zeros after them.
    #[inline(always)]
    pub fn parse(cell: &[u32]) -> Option<Self> {
        if cell == b"-->".map(u32::from) {
            return Some(Self::ARC);
        }
        let ([first, middle, second], rest) = cell.split_first_chunk().map(|(a, b)| (*a, b))?;
        let end = |sign: u32, arrow: u8| match u8::try_from(sign).ok()? {
            b'-' => Some((0, 0)),
            b'o' => Some((1, 0)),
            b'x' => Some((1, 1)),
            sign => (sign == arrow).then_some((2, 0)),
        };
        let ((first, at_first), (second, at_second)) = (end(first, b'<')?, end(second, b'>')?);
        let is_whole = middle == u32::from(b'-') && rest.iter().all(|&sign| sign == 0);
        Self::new((1 + 3 * first + second) | at_first << 4 | at_second << 5).filter(|_| is_whole)
    }

    #[inline(always)]
    pub fn code(self) -> u8 {
        self.0
    }

    #[inline(always)]
    pub(super) fn from_code(code: u8) -> Self {
        Self(code)
    }

    #[inline(always)]
    pub fn edge(self) -> Edge {
        Edge::from_index(usize::from(self.0 & 15))
    }

    #[inline(always)]
    pub fn has_conflict(self) -> bool {
        self.0 > 15
    }

    pub fn flipped(self) -> Self {
        Self(self.edge().flipped().index() as u8 | (self.0 & 16) << 1 | (self.0 & 32) >> 1)
    }

    pub fn symbol(self) -> String {
        let mut symbol = String::from(match self.edge() {
            Edge::NONE => "-->",
            Edge::UNDIRECTED => "o-o",
            edge => edge.symbol(),
        });
        for (bit, at) in [(16, 0), (32, 2)] {
            if self.0 & bit != 0 {
                symbol.replace_range(at..=at, "x");
            }
        }
        symbol
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_is_read_back() {
        let parse = |text: &str| Marks::parse(&Vec::from_iter(text.chars().map(u32::from)));
        for symbol in ["-->", "<->", "o->", "o-o", "x-x", "x->", "o-x"] {
            assert_eq!(parse(symbol).unwrap().symbol(), symbol);
        }
        assert_eq!(parse("x->").unwrap().flipped().symbol(), "<-x");
        assert!(["+->", "-?>", "->", ">-<", "-->>"].iter().all(|text| parse(text).is_none()));
    }
}
