//! The moral graph: the skeleton, with the parents of each node joined. With bidirected edges it
//! is the augmented graph (Richardson 2003), which joins the ends of every path of colliders.

use super::{Edge, Graph, Link};
use crate::error::Result;
use crate::matrix::Lists;
use crate::runtime::{interrupt::checkpoint, memory, simd::set_bits};

impl Graph {
    pub fn moral(&self) -> Result<Self> {
        let (size, links) = (self.size(), self.links()?);
        memory::require(48 * links.len() + 32 * size, "the moral graph")?;
        let families = families(size, &links)?;
        let members = |family| families.of(family).iter().copied();
        let joins = (0..size)
            .map(|family| families.of(family).len().pow(2) / 2)
            .fold(0, usize::saturating_add);
        let mut pairs: Vec<_> = links.iter().map(|&(a, b, _)| (a, b)).collect();
        let reserve = |pairs: &mut Vec<_>, more: usize| {
            memory::require(more.saturating_mul(16), "the moral graph")
                .map(|()| pairs.reserve_exact(more))
        };
        if joins <= size * size / 64 {
            reserve(&mut pairs, joins)?;
            for family in 0..size {
                pairs
                    .extend(members(family).flat_map(|a| {
                        members(family).filter(move |&b| a < b).map(move |b| (a, b))
                    }));
            }
        } else {
            // Large families overlap, so their pairs are merged as rows of bits first.
            let width = size.div_ceil(64);
            let mut rows: Vec<u64> = memory::zeros(size * width, "the moral graph")?;
            for family in 0..size {
                checkpoint()?;
                let mut joined = vec![0_u64; width];
                for node in members(family).rev().map(|node| node as usize) {
                    rows[node * width..][..width]
                        .iter_mut()
                        .zip(&joined)
                        .for_each(|(row, later)| *row |= later);
                    joined[node / 64] |= 1 << (node % 64);
                }
            }
            reserve(&mut pairs, rows.iter().map(|word| word.count_ones() as usize).sum())?;
            for (index, &word) in rows.iter().enumerate() {
                pairs.extend(
                    set_bits(word)
                        .map(|bit| ((index / width) as u32, (index % width * 64 + bit) as u32)),
                );
            }
        }
        Self::from_links(size, pairs.iter().map(|&(a, b)| (a, b, Edge::UNDIRECTED)))
    }
}

/// For each group of nodes tied by bidirected edges (most are one node): the nodes with an
/// arrowhead into it, ascending. In a group of several, that includes the group itself.
fn families(size: usize, links: &[Link]) -> Result<Lists<u32>> {
    fn root(groups: &mut [u32], mut node: u32) -> u32 {
        while groups[node as usize] != node {
            groups[node as usize] = groups[groups[node as usize] as usize];
            node = groups[node as usize];
        }
        node
    }
    let mut groups: Vec<u32> = (0..size as u32).collect();
    for &(a, b, _) in links.iter().filter(|link| link.2 == Edge::BIDIRECTED) {
        let (a, b) = (root(&mut groups, a), root(&mut groups, b));
        groups[a as usize] = b;
    }
    let mut pointing = Vec::new();
    for &(a, b, edge) in links {
        let [into_a, into_b] = edge.arrowheads();
        pointing.extend(into_a.then(|| (root(&mut groups, a), b)));
        pointing.extend(into_b.then(|| (root(&mut groups, b), a)));
    }
    let mut families = Lists::group(size, pointing.iter().copied())?;
    families.merge_runs(|&node| node, |_, run| Ok(Some(run[0])))?;
    Ok(families)
}
