//! The cells that are ranked.

use crate::error::Result;
use crate::graph::{Graph, Storage};
use crate::runtime::memory;

pub enum Candidates<'a> {
    /// From each of some nodes to each of some others. Without a list, every node is one.
    Block { rows: Option<&'a [bool]>, columns: Option<&'a [bool]>, diagonal: bool },
    /// The cells of a graph's edges.
    Edges(&'a Graph),
}

/// Bit j of word i is a cell [i, j] in the first, and its mirror [j, i] in the second.
pub type Tiles = [[u64; 64]; 2];

/// For each node, whether it has an edge out to another.
pub fn regulators(truth: &Graph) -> Result<Vec<bool>> {
    let mut found: Vec<bool> = memory::zeros(truth.size())?;
    truth.for_each_edge(|low, high, edge| {
        found[low] |= edge.cells()[0];
        found[high] |= edge.cells()[1];
    });
    Ok(found)
}

fn has(nodes: Option<&[bool]>, node: usize) -> bool {
    nodes.is_none_or(|nodes| nodes[node])
}

impl Candidates<'_> {
    /// Whether the cell is one and, if pairs are not `directed`, whether its mirror is.
    #[inline(never)]
    pub fn contain(&self, row: usize, column: usize, directed: bool) -> bool {
        let [cell, mirror] = match *self {
            Self::Block { diagonal: false, .. } | Self::Edges(_) if row == column => [false; 2],
            Self::Block { rows, columns, .. } => {
                [(row, column), (column, row)].map(|(a, b)| has(rows, a) && has(columns, b))
            }
            Self::Edges(graph) if row < column => graph.edge(row, column).cells(),
            Self::Edges(graph) => graph.edge(column, row).flipped().cells(),
        };
        cell || (mirror && !directed)
    }

    pub fn count(&self, size: usize, directed: bool) -> u64 {
        let (mut cells, mut mutual) = (0, 0);
        match *self {
            Self::Block { rows, columns, diagonal } => {
                let count = |a, b| match (a, b) {
                    (None, None) => size as u64,
                    _ => (0..size).filter(|&node| has(a, node) && has(b, node)).count() as u64,
                };
                let both = count(rows, columns);
                cells = count(rows, None) * count(None, columns) - if diagonal { 0 } else { both };
                mutual = both * both.saturating_sub(1);
            }
            Self::Edges(_) if self.are_tiled() => {
                let blocks = size.div_ceil(64);
                for at in 0..blocks * blocks {
                    let [own, mirrors] = self.tiles(size, at / blocks, at % blocks);
                    for (own, mirrors) in own.into_iter().zip(mirrors) {
                        cells += u64::from(own.count_ones());
                        mutual += u64::from((own & mirrors).count_ones());
                    }
                }
            }
            Self::Edges(graph) => graph.for_each_edge(|_, _, edge| {
                let is_mutual = u64::from(edge.cells() == [true; 2]);
                (cells, mutual) = (cells + 1 + is_mutual, mutual + 2 * is_mutual);
            }),
        }
        if directed { cells } else { cells - mutual / 2 }
    }

    /// Whether they have `tiles`.
    pub fn are_tiled(&self) -> bool {
        match self {
            Self::Block { .. } => true,
            Self::Edges(graph) => {
                matches!(graph.storage(), Storage::Planes(planes) if planes.plain_edges().is_some())
            }
        }
    }

    /// Those among the nodes from 64 · `down` and from 64 · `across` on, up to `size`.
    pub fn tiles(&self, size: usize, down: usize, across: usize) -> Tiles {
        let (mut tiles, mut has_diagonal) = ([[0; 64]; 2], false);
        let span = |block: usize| 64 * block..size.min(64 * block + 64);
        let within = u64::MAX >> (64 - span(across).len());
        match *self {
            Self::Block { rows, columns, diagonal } => {
                has_diagonal = diagonal;
                for (tile, (from, to)) in tiles.iter_mut().zip([(rows, columns), (columns, rows)]) {
                    let word = to.map_or(within, |to| {
                        to[span(across)].iter().rfold(0, |word, &is| word << 1 | u64::from(is))
                    });
                    for (line, node) in tile.iter_mut().zip(span(down)) {
                        *line = if has(from, node) { word } else { 0 };
                    }
                }
            }
            Self::Edges(graph) => {
                if let Storage::Planes(planes) = graph.storage()
                    && let Some(edges) = planes.plain_edges()
                {
                    // What a cell with no mirror stands for.
                    let [along, against] = edges[2].cells().map(|is| if is { within } else { 0 });
                    let [cells, mirrors] = planes.any.facing_tiles(down, across);
                    for line in 0..span(down).len() {
                        tiles[0][line] = cells[line] & along | mirrors[line] & against;
                        tiles[1][line] = mirrors[line] & along | cells[line] & against;
                    }
                }
            }
        }
        if down == across && !has_diagonal {
            for tile in &mut tiles {
                tile.iter_mut().enumerate().for_each(|(line, word)| *word &= !(1 << line));
            }
        }
        tiles
    }
}
