//! How well scores rank the true edges first.

mod buckets;
mod candidates;
mod curve;
mod keys;
mod layer;
mod measures;
mod slots;
mod survey;

pub use candidates::{Candidates, regulators};
pub use curve::Curve;
pub use layer::Layer;
pub use measures::MEASURES;

use crate::error::{Result, check_limit};
use crate::matrix::MAX_EDGES;
use crate::runtime::memory::Grow;
use keys::{Keys, WEAKEST};
use slots::{Cuts, Slot};
use std::sync::Mutex;
use survey::Survey;

/// Ranks the candidates of all the `layers` together. Without `signed`, the scores count by their
/// magnitude, and those that may be meant otherwise are an error.
pub fn curve(layers: &mut [Layer], signed: Option<bool>, higher_is_edge: bool) -> Result<Curve> {
    let keys = Keys::new(signed == Some(true), higher_is_edge);
    let mut positives = Vec::new();
    let is_alone = layers.len() == 1;
    for layer in &mut *layers {
        // No tool fills half of a lag's matrix, as its two halves are different links.
        if is_alone || !layer.directed {
            layer.look_for_triangle(keys);
        }
        layer.add_positives(keys, &mut positives)?;
    }
    check_limit(|| "the number of true edges".into(), positives.len(), MAX_EDGES)?;
    let counts = layers.iter().map(|layer| (layer.count(), layer.directed));
    let (candidates, cells) = counts.fold((0, 0), |(candidates, cells), (count, directed)| {
        (candidates + count, cells + if directed { count } else { 2 * count })
    });
    let scored = layers.iter().map(|layer| layer.scores.stored() as u64).sum();
    let (layers, cuts) = (&*layers, Cuts::new(keys, positives, candidates.min(scored))?);
    let mut total: Option<(Vec<Slot>, Survey)> = None;
    for layer in layers {
        // The first thread to start goes on with the counts of the layers before.
        let earlier = Mutex::new(total.take());
        let workspace = || {
            let earlier = earlier.lock().ok().and_then(|mut earlier| earlier.take());
            let fresh = || cuts.empty_slots().map(|slots| (slots, Survey::default()));
            earlier.map_or_else(fresh, Ok).map(|(slots, survey)| (slots, survey, Vec::new()))
        };
        let parts = layer.scan(workspace, |(slots, survey, found), cells, mirrors| {
            survey.add(cells);
            survey.add(mirrors);
            if survey.is_in_range(keys) {
                keys.of_all(cells, mirrors, found);
                // A score is the weakest only if it is 0.
                let length =
                    if survey.has_zeros() { slots::without_weakest(found) } else { found.len() };
                cuts.count(&mut found[..length], slots);
            }
            Ok(())
        })?;
        total = earlier.into_inner().ok().flatten();
        for (slots, survey, _) in parts {
            survey.check_range(layer, keys)?;
            match &mut total {
                None => total = Some((slots, survey)),
                Some((all, surveyed)) => {
                    all.iter_mut().zip(slots).for_each(|(all, slot)| all.merge(slot));
                    surveyed.merge(&survey);
                }
            }
        }
    }
    let (mut slots, survey) =
        total.map_or_else(|| cuts.empty_slots().map(|slots| (slots, Survey::default())), Ok)?;
    if signed.is_none() {
        survey.check_magnitudes(layers, cells)?;
    }
    // The weakest are most of the candidates, so they are never counted one by one.
    let rest = candidates - slots.iter().map(|slot| slot.count).sum::<u64>();
    slots[cuts.slot(WEAKEST)].merge(Slot { count: rest, top: WEAKEST });
    let floor = if higher_is_edge && !survey.has_negatives() { keys.of(0.0) } else { WEAKEST };
    let (mut early, line) = early_counts(layers, keys, &cuts, &slots, floor)?;
    let zero = keys.of(0.0);
    if higher_is_edge && floor < zero && line <= zero && survey.positives() > 0 {
        // Among scores of both signs, the zeros are above the line. Among logarithms of
        // probabilities they are the surest edges, and stay.
        early[0] -= cuts.edges_in(cuts.slot(zero));
        early[1] -= keys_between(layers, keys, zero - 1, zero)?.len() as u64;
    }
    Curve::new(&slots, &cuts, keys, layers.iter().any(|layer| layer.directed), early)
}

/// With k true edges: how many of those, and how many candidates, are at least as strong as the
/// k-th strongest candidate, and stronger than `floor`; and about the least key among them.
fn early_counts(
    layers: &[Layer],
    keys: Keys,
    cuts: &Cuts,
    slots: &[Slot],
    floor: u64,
) -> Result<([u64; 2], u64)> {
    let (wanted, mut hits, mut chosen, mut line) = (cuts.total, 0, 0, u64::MAX);
    for (index, slot) in slots.iter().enumerate().rev() {
        let below = cuts.below(index);
        // Whether a slot is empty cannot be predicted, so that is not asked far above the line.
        if chosen + slot.count < wanted && below > Some(floor) {
            (hits, chosen) = (hits + cuts.edges_in(index), chosen + slot.count);
            line = below.unwrap_or(WEAKEST) + 1;
            continue;
        }
        if slot.count == 0 {
            continue;
        }
        if chosen >= wanted || slot.top <= floor {
            break;
        }
        if index % 2 == 1 || (chosen + slot.count <= wanted && below >= Some(floor)) {
            (hits, chosen) = (hits + cuts.edges_in(index), chosen + slot.count);
            line = if index % 2 == 1 { slot.top } else { below.unwrap_or(WEAKEST) + 1 };
            continue;
        }
        // The line falls among the non-edges between two cuts, which were only counted.
        let mut gap = keys_between(layers, keys, below.unwrap_or(WEAKEST).max(floor), slot.top)?;
        if let Some(last) = gap.len().min((wanted - chosen) as usize).checked_sub(1) {
            line = *gap.select_nth_unstable_by(last, |a, b| b.cmp(a)).1;
            chosen += gap.iter().filter(|&&key| key >= line).count() as u64;
        }
        break;
    }
    Ok(([hits, chosen], line))
}

/// The candidates' keys that are above `above`, and at most `top`.
fn keys_between(layers: &[Layer], keys: Keys, above: u64, top: u64) -> Result<Vec<u64>> {
    let mut all = Vec::new();
    for layer in layers {
        let parts = layer.scan(
            || Ok((Vec::new(), Vec::new())),
            |(found, kept), cells, mirrors| {
                keys.of_all(cells, mirrors, found);
                slots::keep_between(found, above, top, kept)
            },
        )?;
        parts.into_iter().try_for_each(|(_, kept)| all.try_extend(kept))?;
    }
    Ok(all)
}
