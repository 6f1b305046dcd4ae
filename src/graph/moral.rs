//! The moral graph: the skeleton, with the parents of each node joined. With bidirected edges it
//! is the augmented graph (Richardson 2003), which joins the ends of every path of colliders.

use super::{Edge, Graph, Link};
use crate::error::{Result, check_limit};
use crate::matrix::{Lists, MAX_EDGES};
use crate::runtime::memory::{self, Grow};
use crate::runtime::{interrupt::checkpoint, simd::set_bits};

impl Graph {
    pub fn moral(&self) -> Result<Self> {
        let (size, links) = (self.size(), self.links()?);
        let families = families(size, &links)?;
        let homes = Lists::group(size, families.keyed().map(|(family, member)| (member, family)))?;
        let largest = (0..size).map(|family| families.of(family).len()).max().unwrap_or(0);
        let fewest = largest * largest.saturating_sub(1) / 2;
        check_limit(|| "the number of edges in the moral graph".into(), fewest, MAX_EDGES)?;
        let mut pairs = memory::with_room(links.len() + fewest)?;
        pairs.extend(links.iter().map(|&(a, b, _)| (a, b)));
        // A family that is smaller as bits than as a list is added a word at a time.
        let width = size.div_ceil(64);
        let mut as_bits = Lists::<u64>::with_capacity(size, 0)?;
        for members in (0..size).map(|family| families.of(family)) {
            as_bits
                .add(std::iter::repeat_n(0, if members.len() > 2 * width { width } else { 0 }))?;
            let range = as_bits.range(as_bits.size() - 1);
            let words = &mut as_bits.items_mut()[range];
            for &member in members.iter().filter(|_| members.len() > 2 * width) {
                words[member as usize / 64] |= 1 << (member % 64);
            }
        }
        // The later nodes that share a family with this one, and the words that have any.
        let (mut row, mut used) = (memory::zeros::<u64>(width)?, memory::with_room(width)?);
        for node in (0..size).filter(|&node| !homes.of(node).is_empty()) {
            checkpoint()?;
            let mut is_wide = false;
            for &family in homes.of(node) {
                let (members, words) = (families.of(family as usize), as_bits.of(family as usize));
                if words.is_empty() {
                    for &other in members.iter().rev().take_while(|&&other| other as usize > node) {
                        let word = &mut row[other as usize / 64];
                        used.extend((*word == 0).then_some(other as usize / 64));
                        *word |= 1 << (other % 64);
                    }
                } else {
                    is_wide = true;
                    row.iter_mut().zip(words).skip(node / 64).for_each(|(row, word)| *row |= word);
                }
            }
            if is_wide {
                used.clear();
                used.extend(node / 64..width);
            }
            for at in used.drain(..) {
                let others = set_bits(std::mem::take(&mut row[at])).map(|bit| 64 * at + bit);
                let later = others.filter(|&other| other > node);
                pairs.try_extend(later.map(|other| (node as u32, other as u32)))?;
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
    let mut groups = memory::collect(0..size as u32)?;
    for &(a, b, _) in links.iter().filter(|link| link.2 == Edge::BIDIRECTED) {
        let (a, b) = (root(&mut groups, a), root(&mut groups, b));
        groups[a as usize] = b;
    }
    let mut pointing = memory::with_room(2 * links.len())?;
    for &(a, b, edge) in links {
        let [into_a, into_b] = edge.arrowheads();
        pointing.extend(into_a.then(|| (root(&mut groups, a), b)));
        pointing.extend(into_b.then(|| (root(&mut groups, b), a)));
    }
    let mut families = Lists::group(size, pointing.iter().copied())?;
    families.merge_runs(|&node| node, |_, run| Ok(Some(run[0])))?;
    Ok(families)
}
