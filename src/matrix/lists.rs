//! A list for each node, all in one vector: the shape of sparse rows and of neighbour lists.

use super::MAX_EDGES;
use crate::error::{Result, check_limit};
use crate::runtime::memory::{self, Grow, Room};

#[derive(PartialEq)]
pub struct Lists<T> {
    /// List `k` is `items[starts[k]..starts[k + 1]]`.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// No lists yet, with room for those to come. Fill each with `push` and end it with `close`.
    pub fn with_capacity(lists: usize, items: usize) -> Result<Self> {
        check_limit(|| "the number of edges".into(), items, MAX_EDGES)?;
        let mut starts = memory::with_room(lists + 1)?;
        starts.push(0);
        Ok(Self { starts, items: memory::with_room(items)? })
    }

    /// Lists of the given lengths, to be filled through `items_mut`.
    pub fn with_lengths(lengths: &[u32]) -> Result<Self> {
        let mut lists = Self::with_capacity(
            lengths.len(),
            lengths.iter().map(|&length| length as usize).sum(),
        )?;
        for &length in lengths {
            lists.items.resize(lists.items.len() + length as usize, T::default());
            lists.close();
        }
        Ok(lists)
    }

    /// Sorts items into `lists` lists by their key, keeping their order within each.
    #[inline]
    pub fn group(lists: usize, keyed: impl Iterator<Item = (u32, T)> + Clone) -> Result<Self> {
        check_limit(|| "the number of edges".into(), keyed.size_hint().1.unwrap_or(0), MAX_EDGES)?;
        let mut starts = memory::zeros::<u32>(lists + 2)?;
        keyed.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut items = memory::filled(T::default(), total as usize)?;
        keyed.for_each(|(key, item)| {
            let next = &mut starts[key as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Ok(Self { starts, items })
    }

    /// Makes room for `more` items, and for closing a list.
    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        check_limit(|| "the number of edges".into(), self.items.len() + more, MAX_EDGES)?;
        self.starts.make_room(1).and(self.items.make_room(more))
    }

    /// Adds a whole list, with no need for room.
    #[inline]
    pub fn add(&mut self, items: impl IntoIterator<Item = T>) -> Result<()> {
        self.items.try_extend(items)?;
        self.reserve(0).map(|()| self.close())
    }

    pub fn copied(&self) -> Result<Self> {
        self.map(|item| item)
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    #[inline(always)]
    pub fn close(&mut self) {
        self.starts.push(self.items.len() as u32);
    }

    /// The number of lists.
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn range(&self, list: usize) -> std::ops::Range<usize> {
        self.starts[list] as usize..self.starts[list + 1] as usize
    }

    #[inline(always)]
    pub fn of(&self, list: usize) -> &[T] {
        &self.items[self.range(list)]
    }

    #[inline(always)]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    #[inline(always)]
    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    pub fn map<U: Copy + Default>(&self, change: impl Fn(T) -> U) -> Result<Lists<U>> {
        let mut mapped = Lists::with_capacity(self.size(), self.items.len())?;
        mapped.starts.extend(&self.starts[1..]);
        mapped.items.extend(self.items.iter().map(|&item| change(item)));
        Ok(mapped)
    }

    /// Every item with the number of its list.
    #[inline(always)]
    pub fn keyed(&self) -> impl Iterator<Item = (u32, T)> + Clone {
        let mut list = 0;
        self.items.iter().enumerate().map(move |(index, &item)| {
            while self.starts[list + 1] as usize <= index {
                list += 1;
            }
            (list as u32, item)
        })
    }

    #[inline]
    pub fn sort_each<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        for ends in self.starts.windows(2) {
            let list = &mut self.items[ends[0] as usize..ends[1] as usize];
            if !list.is_sorted_by_key(&key) {
                list.sort_unstable_by_key(&key);
            }
        }
    }

    /// Sorts each list by `key`, and replaces each run of equal keys by what `merge` makes of it.
    pub fn merge_runs(
        &mut self,
        key: impl Fn(&T) -> u32,
        mut merge: impl FnMut(usize, &[T]) -> Result<Option<T>>,
    ) -> Result<()> {
        self.sort_each(&key);
        let (mut read, mut written) = (0, 0);
        for list in 0..self.size() {
            let end = self.starts[list + 1] as usize;
            while read < end {
                let first = key(&self.items[read]);
                let run =
                    self.items[read..end].iter().take_while(|item| key(item) == first).count();
                if let Some(item) = merge(list, &self.items[read..read + run])? {
                    self.items[written] = item;
                    written += 1;
                }
                read += run;
            }
            self.starts[list + 1] = written as u32;
        }
        self.items.truncate(written);
        Ok(())
    }
}
