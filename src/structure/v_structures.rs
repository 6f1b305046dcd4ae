//! Unshielded colliders: a *→ c ←* b, with no edge between a and b. They are counted, never
//! listed, since a node with k parents can have k(k−1)/2 of them.

use super::confusion::Confusion;
use crate::error::Result;
use crate::graph::Graph;
use crate::matrix::Lists;
use crate::runtime::{memory, parallel};

/// There are no true negatives.
pub fn v_structures(truth: &Graph, estimate: &Graph) -> Result<Confusion> {
    let size = truth.size();
    let (true_links, estimated_links) = (truth.links()?, estimate.links()?);
    let sorted = |pairs: &mut dyn Iterator<Item = (u32, u32)>| {
        let pairs = memory::collect(pairs)?;
        let mut lists = Lists::group(size, pairs.iter().copied())?;
        lists.merge_runs(|&node| node, |_, run| Ok(Some(run[0]))).map(|()| lists)
    };
    let in_truth = true_links.iter().map(|&(a, b, edge)| (a, b, edge.arrowheads()));
    let in_estimate = estimated_links.iter().map(|&(a, b, edge)| (a, b, edge.arrowheads()));
    // In both graphs: the arrowheads that they share, shielded by an edge of either.
    let in_both = true_links.iter().map(|&(a, b, edge)| {
        let other = estimate.edge(a as usize, b as usize).arrowheads();
        (a, b, [0, 1].map(|end| edge.arrowheads()[end] && other[end]))
    });
    let in_both = in_both.chain(estimated_links.iter().map(|&(a, b, _)| (a, b, [false; 2])));
    let count = |edges: Vec<(u32, u32, [bool; 2])>| {
        let arrows = |&(a, b, [into_a, into_b]): &(u32, u32, [bool; 2])| {
            into_a.then_some((a, b)).into_iter().chain(into_b.then_some((b, a)))
        };
        unshielded(
            &sorted(&mut edges.iter().flat_map(arrows))?,
            &sorted(&mut edges.iter().map(|&(a, b, _)| (a, b)))?,
        )
    };
    let tp = count(memory::collect(in_both)?)?;
    let (fp, fn_) =
        (count(memory::collect(in_estimate)?)? - tp, count(memory::collect(in_truth)?)? - tp);
    Ok(Confusion { tp, tn: 0, fp, fn_ })
}

/// `pointing` has the nodes with an arrowhead at each node; `higher`, its higher neighbours.
fn unshielded(pointing: &Lists<u32>, higher: &Lists<u32>) -> Result<u64> {
    const TASK: usize = 64;
    let size = pointing.size();
    let workspace = || Ok((0_u64, memory::zeros::<u8>(size)?));
    let is_large = pointing.items().len() > 10_000;
    let parts = parallel::for_each_with(
        is_large,
        (0..size).step_by(TASK),
        workspace,
        |(total, is_parent), first| {
            for parents in (first..size.min(first + TASK)).map(|node| pointing.of(node)) {
                parents.iter().for_each(|&parent| is_parent[parent as usize] = 1);
                for (index, &parent) in parents.iter().enumerate() {
                    let (later, neighbours) = (&parents[index + 1..], higher.of(parent as usize));
                    // Walking the shorter list keeps a hub from being scanned once for each child.
                    let shielded = if neighbours.len() <= 16 * later.len() {
                        neighbours.iter().map(|&node| usize::from(is_parent[node as usize])).sum()
                    } else {
                        later.iter().filter(|node| neighbours.binary_search(node).is_ok()).count()
                    };
                    *total += (later.len() - shielded) as u64;
                }
                parents.iter().for_each(|&parent| is_parent[parent as usize] = 0);
            }
            Ok(())
        },
    )?;
    Ok(parts.iter().map(|(total, _)| total).sum())
}
