//! The tails of a PAG that show selection:
//!
//! - R5. The edges of a cycle of circles, whose every three nodes in a row are unshielded: `---`.
//! - R6. a --- b o-* c: a tail at b.
//! - R7. a --o b o-* c, with a and c apart: a tail at b.
//!
//! R5 needs no search for cycles. A node whose undirected neighbours are all adjacent could as well
//! be their child, and then the same goes for what is left. The nodes that never leave in this way
//! have no arrowhead in any MAG of the class, and are those with an undirected edge in the PAG.

use super::Marks;
use crate::error::Result;
use crate::graph::classes::ends::Ends;
use crate::graph::edge::Mark;
use crate::matrix::Lists;
use crate::runtime::{interrupt::checkpoint, memory};

pub fn show(ends: &Ends, marks: &mut Marks) -> Result<()> {
    let is_line = |end| [end, ends.twin(end)].map(|end| marks.in_mag[end]) == [Mark::Tail; 2];
    if !(0..ends.count()).any(is_line) {
        return Ok(());
    }
    let lines = ends.select(is_line)?.map(|end| ends.far(end as usize) as u32)?;
    let stays = chordless_core(ends, &lines)?;
    let mut tails = memory::with_room(ends.count())?;
    for end in (0..ends.size()).filter(|&node| stays[node]).flat_map(|node| ends.at(node)) {
        marks.show(end);
        tails.push(end as u32);
    }
    while let Some(at_a) = tails.pop().map(|end| end as usize) {
        if marks.shown[ends.twin(at_a)] {
            continue;
        }
        checkpoint()?;
        for at_b in ends.at(ends.far(at_a)) {
            if marks.hides_tail(at_b) && ends.are_apart(ends.near(at_a), ends.far(at_b)) {
                marks.show(at_b);
                tails.push(at_b as u32);
            }
        }
    }
    Ok(())
}

/// Which nodes stay when those whose remaining neighbours are all adjacent keep being removed.
fn chordless_core(ends: &Ends, lines: &Lists<u32>) -> Result<Vec<bool>> {
    let size = ends.size();
    let (mut stays, mut is_waiting) = (memory::filled(true, size)?, memory::filled(true, size)?);
    let mut waiting = memory::collect(0..size)?;
    // For each node, its first pair of neighbours that may still be apart, as indices in its list.
    let mut pairs = memory::filled((0, 1), size)?;
    while let Some(node) = waiting.pop() {
        checkpoint()?;
        is_waiting[node] = false;
        let (neighbours, (first, second)) = (lines.of(node), &mut pairs[node]);
        while *first + 1 < neighbours.len() {
            let a = neighbours[*first] as usize;
            let is_apart = |&b: &u32| stays[b as usize] && ends.are_apart(a, b as usize);
            if stays[a]
                && let Some(skipped) = neighbours[*second..].iter().position(is_apart)
            {
                *second += skipped;
                break;
            }
            (*first, *second) = (*first + 1, *first + 2);
        }
        if *first + 1 >= neighbours.len() {
            stays[node] = false;
            for next in neighbours.iter().map(|&next| next as usize) {
                if stays[next] && !std::mem::replace(&mut is_waiting[next], true) {
                    waiting.push(next);
                }
            }
        }
    }
    Ok(stays)
}
