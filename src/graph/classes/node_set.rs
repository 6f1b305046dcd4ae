//! A set of nodes that is emptied in constant time, so that a search costs only what it visits.

use crate::error::Result;
use crate::runtime::memory;

pub struct NodeSet {
    /// A node is in the set if its stamp is the current one.
    stamps: Vec<u32>,
    current: u32,
}

impl NodeSet {
    pub fn new(size: usize) -> Result<Self> {
        Ok(Self { stamps: memory::zeros(size)?, current: 1 })
    }

    pub fn clear(&mut self) {
        if self.current == u32::MAX {
            self.stamps.fill(0);
            self.current = 0;
        }
        self.current += 1;
    }

    #[inline(always)]
    pub fn contains(&self, node: usize) -> bool {
        self.stamps[node] == self.current
    }

    /// Whether the node is new.
    #[inline(always)]
    pub fn insert(&mut self, node: usize) -> bool {
        std::mem::replace(&mut self.stamps[node], self.current) != self.current
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_empty_after_the_stamps_run_out() {
        let mut set = NodeSet::new(2).unwrap();
        set.insert(0);
        set.current = u32::MAX;
        assert!(set.insert(1) && !set.insert(1));
        set.clear();
        assert!(!set.contains(0) && !set.contains(1));
    }
}
