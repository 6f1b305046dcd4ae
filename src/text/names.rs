//! Numbering the distinct names of a table in order of appearance.

use crate::error::Result;
use crate::runtime::memory::{self, Grow, Room};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::hash::Hash;

/// A name of up to 15 bytes, with its length in the last. Looking one up follows no pointer into
/// the text, which in a large file would miss the cache every time.
type Short = u128;
/// Stands for the next of the longer names.
const LONG: Short = u128::MAX;
/// Marks a name that is a number of at most `DIGITS` digits, with no leading zero. It needs no hashing.
const NUMBER: Short = 1 << 127;
const DIGITS: usize = 7;

/// The names of one part of a table, as they come.
#[derive(Default)]
pub struct Names<'a> {
    short: Vec<Short>,
    long: Vec<Cow<'a, str>>,
}

impl<'a> Names<'a> {
    #[inline(always)]
    pub fn push(&mut self, name: Cow<'a, str>) -> Result<()> {
        let (bytes, length) = (name.as_bytes(), name.len());
        // Two loads that overlap take any length with no loop.
        let word = |bytes: &[u8]| match (bytes.first_chunk(), bytes.last_chunk()) {
            (Some(&first), Some(&last)) => {
                u64::from(u32::from_le_bytes(first))
                    | u64::from(u32::from_le_bytes(last)) << (8 * (bytes.len() - 4))
            }
            _ => bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        if length > 15 {
            self.long.try_push(name)?;
            return self.short.try_push(LONG);
        }
        let (low, high) = bytes.split_at(length.min(8));
        let low = word(low);
        self.short.try_push(match number_in(low, length) {
            Some(number) => NUMBER | Short::from(number),
            None => Short::from(low) | Short::from(word(high) | (length as u64) << 56) << 64,
        })
    }
}

/// From the bytes of a name, the first lowest.
#[inline(always)]
fn number_in(word: u64, length: usize) -> Option<u64> {
    const ONES: u64 = u64::MAX / 255;
    if !(1..=DIGITS).contains(&length) || (word as u8 == b'0' && length > 1) {
        return None;
    }
    let digits = (word ^ (ONES * u64::from(b'0'))) << (64 - 8 * length);
    if (digits.wrapping_add(ONES * 0x76) | digits) & (ONES * 0x80) != 0 {
        return None;
    }
    let pairs = (digits * 10 + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
    Some((fours * 10_000 + (fours >> 32)) & 0xFFFF_FFFF)
}

#[derive(Default)]
pub struct Numbering<'a> {
    pub distinct: Vec<Cow<'a, str>>,
    /// An index into `distinct` for each name.
    pub indices: Vec<u32>,
    /// For each number, its index plus one.
    numbers: Vec<u32>,
    short: FxHashMap<[u32; 4], u32>,
    long: FxHashMap<Cow<'a, str>, u32>,
}

impl<'a> Numbering<'a> {
    pub fn extend(&mut self, names: Names<'a>) -> Result<()> {
        let mut long = names.long.into_iter();
        self.indices.make_room(names.short.len())?;
        for short in names.short {
            let mut add = |name: Cow<'a, str>| {
                self.distinct.try_push(name).map(|()| self.distinct.len() as u32 - 1)
            };
            let index = match (short == LONG).then(|| long.next()).flatten() {
                None if short & NUMBER != 0 => {
                    if short as usize >= self.numbers.len() {
                        self.numbers.try_resize((short as usize + 1).next_power_of_two(), 0)?;
                    }
                    let known = &mut self.numbers[short as usize];
                    if *known == 0 {
                        *known = add(memory::owned(&(short as u32).to_string())?.into())? + 1;
                    }
                    *known - 1
                }
                Some(name) => index_of(&mut self.long, name, |name| add(name.clone()))?,
                None => index_of(&mut self.short, bytemuck::cast(short), |_| {
                    let bytes = short.to_le_bytes();
                    add(memory::owned(&String::from_utf8_lossy(&bytes[..bytes[15].into()]))?.into())
                })?,
            };
            self.indices.push(index);
        }
        Ok(())
    }
}

#[inline(always)]
fn index_of<K: Eq + Hash>(
    known: &mut FxHashMap<K, u32>,
    key: K,
    add: impl FnOnce(&K) -> Result<u32>,
) -> Result<u32> {
    if let Some(&index) = known.get(&key) {
        return Ok(index);
    }
    let index = add(&key)?;
    known.make_room(1).map(|()| *known.entry(key).or_insert(index))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_numbers_skip_the_hashing() {
        let number = |name: &str| {
            number_in(name.bytes().rfold(0, |word, byte| word << 8 | u64::from(byte)), name.len())
        };
        assert_eq!(["0", "7", "40", "9876543"].map(number), [0, 7, 40, 9_876_543].map(Some));
        assert_eq!(["", "07", "1:", "/1", "1a", "12345678", "é"].map(number), [None; 7]);
    }
}
