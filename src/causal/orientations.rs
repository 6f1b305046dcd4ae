//! Every way to direct an undirected component with no cycle and no v-structure, as a recursion
//! whose subproblems are shared.
//!
//! Place the nodes in causal order. What is left falls into connected *regions*. The placed
//! neighbours of a region are a clique, and the region's first node must be joined to all of them,
//! which are then its parents. So a region is known by that clique and its possible first nodes,
//! and placing one of those splits it by the components among that node's neighbours.

use crate::error::{Error, Fault, Result};
use crate::graph::Cpdag;
use crate::matrix::Lists;
use crate::runtime::memory::{self, Grow, Room};
use crate::runtime::{interrupt::checkpoint, simd::set_bits};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A clique of k nodes has k · 2^(k−1) choices of a node and its parents.
const MAX_CLIQUE: usize = 18;
/// For one component that is not chordal: as many choices as the largest clique has.
const MAX_SUBSETS: usize = MAX_CLIQUE << (MAX_CLIQUE - 1);
/// For one component. A step is a look at one neighbour; finding a region takes `REGION_STEPS`.
const MAX_STEPS: usize = 600_000_000;
const REGION_STEPS: usize = 20;

pub struct Regions {
    /// For each region, the parents that its first node has within the component.
    pub parents: Lists<u32>,
    /// For each region, its possible first nodes. An index into the items is a *choice*.
    pub firsts: Lists<u32>,
    /// For each choice, the regions that it leaves.
    pub rests: Lists<u32>,
    /// The regions that are whole components.
    pub roots: Vec<u32>,
}

/// Marks on places, valid while they equal the current stamp.
pub struct Explorer<'a> {
    graph: &'a Cpdag,
    marks: Vec<u64>,
    stamp: u64,
}

impl Regions {
    pub fn new() -> Result<Self> {
        let empty = || Lists::with_capacity(0, 0);
        Ok(Self { parents: empty()?, firsts: empty()?, rests: empty()?, roots: Vec::new() })
    }

    fn add(&mut self, parents: &[u32], firsts: impl Iterator<Item = u32>) -> Result<u32> {
        self.parents.add(parents.iter().copied())?;
        self.firsts.add(firsts).map(|()| self.firsts.size() as u32 - 1)
    }
}

impl<'a> Explorer<'a> {
    pub fn new(graph: &'a Cpdag) -> Result<Self> {
        Ok(Self { graph, marks: memory::zeros(graph.size())?, stamp: 0 })
    }

    /// Refuses at once a component that is sure to pass the limit.
    pub fn check_cliques(&self, argument: &str) -> Result<()> {
        match (0..self.graph.size()).find(|&place| self.graph.earlier.of(place).len() >= MAX_CLIQUE)
        {
            Some(place) => Err(self.refusal(self.graph.component(place), argument)),
            None => Ok(()),
        }
    }

    /// As `check_cliques`, where each node takes any subset of its neighbours.
    pub fn check_subsets(&self, argument: &str) -> Result<()> {
        let mut subsets = 0_usize;
        for place in 0..self.graph.size() {
            let component = self.graph.component(place);
            let own = 2_usize.saturating_pow(self.graph.siblings(place).count() as u32);
            subsets = if place == component.start { own } else { subsets.saturating_add(own) };
            if subsets > MAX_SUBSETS {
                return Err(self.refusal(component, argument));
            }
        }
        Ok(())
    }

    /// Adds a region of this one node for each subset of its neighbours, with no rests or roots.
    pub fn add_subsets(&self, place: usize, regions: &mut Regions) -> Result<()> {
        let neighbours: Vec<_> = self.graph.siblings(place).copied().collect();
        let mut parents = Vec::with_capacity(neighbours.len());
        for subset in 0..1_u64 << neighbours.len() {
            parents.clear();
            parents.extend(set_bits(subset).map(|bit| neighbours[bit]));
            regions.add(&parents, std::iter::once(place as u32))?;
        }
        Ok(())
    }

    pub fn refusal(&self, component: Range<usize>, argument: &str) -> Error {
        let nodes = memory::collect(component.map(|place| self.graph.nodes[place] as usize));
        nodes.map_or_else(std::convert::identity, |mut nodes| {
            nodes.sort_unstable();
            Fault::TooManyOrientations(nodes).of(argument)
        })
    }

    /// Adds the component to `regions`, with every region that it can leave.
    pub fn explore(
        &mut self,
        component: Range<usize>,
        regions: &mut Regions,
        argument: &str,
    ) -> Result<()> {
        let graph = self.graph;
        let neighbours = |place: u32| graph.siblings(place as usize);
        let mut region = regions.add(&[], component.clone().map(|place| place as u32))? as usize;
        regions.roots.try_push(region as u32)?;
        let mut known: FxHashMap<Box<[u32]>, u32> = FxHashMap::default();
        let (mut members, mut key) = (Vec::<(u32, usize)>::new(), Vec::new());
        let (mut steps, mut next_check) = (0, 1 << 20);
        while region < regions.firsts.size() {
            for choice in regions.firsts.range(region) {
                let first = regions.firsts.items()[choice];
                self.stamp += 3;
                let (is_parent, unsorted, sorted) = (self.stamp, self.stamp + 1, self.stamp + 2);
                neighbours(first).for_each(|&next| self.marks[next as usize] = unsorted);
                regions
                    .parents
                    .of(region)
                    .iter()
                    .for_each(|&parent| self.marks[parent as usize] = is_parent);
                for &seed in neighbours(first) {
                    if self.marks[seed as usize] != unsorted {
                        continue;
                    }
                    // The neighbours of `first` that are connected to `seed`, each with its count of old parents.
                    self.marks[seed as usize] = sorted;
                    members.clear();
                    members.push((seed, 0));
                    let mut done = 0;
                    while let Some(&(member, _)) = members.get(done) {
                        for &next in neighbours(member) {
                            members[done].1 += usize::from(self.marks[next as usize] == is_parent);
                            if self.marks[next as usize] == unsorted {
                                self.marks[next as usize] = sorted;
                                members.try_push((next, 0))?;
                            }
                            steps += 1;
                        }
                        done += 1;
                    }
                    let most = members.iter().map(|&(_, parents)| parents).max().unwrap_or(0);
                    let firsts = members
                        .iter()
                        .filter(|&&(_, parents)| parents == most)
                        .map(|&(member, _)| member);
                    let lowest = firsts.clone().min().unwrap_or(seed);
                    key.clear();
                    key.extend(
                        neighbours(lowest).filter(|&&next| {
                            self.marks[next as usize] == is_parent || next == first
                        }),
                    );
                    key.push(lowest);
                    let rest = match known.get(key.as_slice()) {
                        Some(&rest) => rest,
                        None => {
                            let rest = regions.add(&key[..key.len() - 1], firsts)?;
                            known.make_room(1)?;
                            known.insert(memory::copy(&key)?.into(), rest);
                            rest
                        }
                    };
                    regions.rests.reserve(1)?;
                    regions.rests.push(rest);
                    steps += REGION_STEPS;
                }
                regions.rests.add([])?;
                if steps > next_check {
                    if steps > MAX_STEPS {
                        return Err(self.refusal(component, argument));
                    }
                    next_check = steps + (1 << 22);
                    checkpoint()?;
                }
            }
            region += 1;
        }
        Ok(())
    }
}
