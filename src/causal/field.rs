//! The lanes that have reached each place of a graph, and the two sweeps that spread them.
//!
//! A sweep visits only places whose lanes have changed, in topological order. So it costs no more
//! than one pass over the graph, nor more than a search for each lane on its own.

use crate::error::Result;
use crate::graph::Cpdag;
use crate::matrix::lanes::Lanes;
use crate::runtime::{memory::zeros, simd::set_bits};

pub struct Field {
    lanes: Vec<Lanes>,
    /// One bit for each place that waits for a visit.
    waiting: Vec<u64>,
    /// Invariant: a place with any lanes is waiting or visited.
    visited: Vec<u64>,
}

impl std::ops::Index<usize> for Field {
    type Output = Lanes;
    #[inline(always)]
    fn index(&self, place: usize) -> &Lanes {
        &self.lanes[place]
    }
}

impl Field {
    pub fn new(size: usize) -> Result<Self> {
        Ok(Self {
            lanes: zeros(size)?,
            waiting: zeros(size.div_ceil(64))?,
            visited: zeros(size.div_ceil(64))?,
        })
    }

    #[inline(always)]
    pub fn add(&mut self, place: usize, lanes: Lanes) {
        let held = &mut self.lanes[place];
        let changed = (lanes & !*held).any();
        *held = *held | lanes;
        self.waiting[place / 64] |= u64::from(changed) << (place % 64);
    }

    #[inline(always)]
    pub fn add_to_all(&mut self, places: &[u32], lanes: Lanes) {
        for &place in places {
            self.add(place as usize, lanes);
        }
    }

    /// Asks for a visit although no lanes have arrived.
    #[inline(always)]
    pub fn wake_if(&mut self, place: usize, wanted: bool) {
        self.waiting[place / 64] |= u64::from(wanted) << (place % 64);
    }

    #[inline(always)]
    pub fn is_waiting(&self) -> bool {
        self.waiting.iter().fold(0, |all, word| all | word) != 0
    }

    /// Visits the places that any of `fields` has reached or woken.
    #[inline(always)]
    pub fn for_each_reached<const N: usize>(fields: [&Self; N], mut visit: impl FnMut(usize)) {
        for word in 0..fields[0].waiting.len() {
            let reached =
                fields.iter().fold(0, |all, field| all | field.waiting[word] | field.visited[word]);
            for bit in set_bits(reached) {
                visit(64 * word + bit);
            }
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        for (word, (waiting, visited)) in self.waiting.iter_mut().zip(&mut self.visited).enumerate()
        {
            for bit in set_bits(std::mem::take(waiting) | std::mem::take(visited)) {
                self.lanes[64 * word + bit] = Lanes::default();
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, place: usize) -> Lanes {
        self.waiting[place / 64] &= !(1 << (place % 64));
        self.visited[place / 64] |= 1 << (place % 64);
        self.lanes[place]
    }

    /// Spreads along arcs and undirected edges. `leave` tells which of the lanes at a place go on.
    #[inline(always)]
    pub fn sweep_down(&mut self, graph: &Cpdag, mut leave: impl FnMut(usize, Lanes) -> Lanes) {
        let (mut word, mut closed_until) = (0, 0);
        while word < self.waiting.len() {
            if self.waiting[word] == 0 {
                word += 1;
                continue;
            }
            let place = 64 * word + self.waiting[word].trailing_zeros() as usize;
            if !graph.is_dag() && place >= closed_until {
                // A shortest path in a chordal component goes backwards, then forwards. So one
                // pass backwards here, which leaves its places waiting, is enough to close it.
                let component = graph.component(place);
                closed_until = component.end;
                let mut end = component.end;
                while let Some(place) = self.last_waiting(component.start + 1..end) {
                    self.add_to_all(graph.earlier.of(place), leave(place, self.lanes[place]));
                    end = place;
                }
                word = component.start / 64;
                continue;
            }
            let leaving = leave(place, self.take(place));
            if leaving.any() {
                self.add_to_all(graph.children.of(place), leaving);
                if !graph.is_dag() {
                    self.add_to_all(graph.later.of(place), leaving);
                }
            }
        }
    }

    /// Spreads against arcs.
    #[inline(always)]
    pub fn sweep_up(&mut self, graph: &Cpdag, mut leave: impl FnMut(usize, Lanes) -> Lanes) {
        for word in (0..self.waiting.len()).rev() {
            while let Some(bit) = self.waiting[word].checked_ilog2() {
                let place = 64 * word + bit as usize;
                let leaving = leave(place, self.take(place));
                if leaving.any() {
                    self.add_to_all(graph.parents.of(place), leaving);
                }
            }
        }
    }

    #[inline(always)]
    fn last_waiting(&self, places: std::ops::Range<usize>) -> Option<usize> {
        let mut end = places.end;
        while end > places.start {
            let word = (end - 1) / 64;
            if let Some(bit) =
                (self.waiting[word] & u64::MAX >> (64 * word + 64 - end)).checked_ilog2()
            {
                return Some(64 * word + bit as usize).filter(|&place| place >= places.start);
            }
            end = 64 * word;
        }
        None
    }
}
