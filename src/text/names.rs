//! Numbering the distinct names of a table in order of appearance.

use rustc_hash::FxHashMap;
use std::borrow::Cow;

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
    pub fn push(&mut self, name: Cow<'a, str>) {
        let bytes = name.as_bytes();
        let word =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        if bytes.len() <= DIGITS
            && bytes.iter().all(u8::is_ascii_digit)
            && !matches!(bytes, [] | [b'0', _, ..])
        {
            self.short.push(
                NUMBER
                    | Short::from(
                        bytes.iter().fold(0, |number, digit| 10 * number + u32::from(digit - b'0')),
                    ),
            );
        } else if bytes.len() < 16 {
            let (low, high) = bytes.split_at(bytes.len().min(8));
            self.short.push(
                Short::from(word(low)) | Short::from(word(high) | (bytes.len() as u64) << 56) << 64,
            );
        } else {
            self.short.push(LONG);
            self.long.push(name);
        }
    }
}

#[derive(Default)]
pub struct Numbering<'a> {
    pub distinct: Vec<Cow<'a, str>>,
    /// An index into `distinct` for each name.
    pub indices: Vec<u32>,
    /// For each number, its index plus one. Only the pages that are used take memory.
    numbers: Vec<u32>,
    short: FxHashMap<(u64, u64), u32>,
    long: FxHashMap<Cow<'a, str>, u32>,
}

impl<'a> Numbering<'a> {
    pub fn extend(&mut self, names: Names<'a>) {
        let mut long = names.long.into_iter();
        self.indices.reserve(names.short.len());
        for short in names.short {
            let mut add = |name| {
                self.distinct.push(name);
                self.distinct.len() as u32 - 1
            };
            self.indices.push(match (short == LONG).then(|| long.next()).flatten() {
                None if short & NUMBER != 0 => {
                    if self.numbers.is_empty() {
                        self.numbers = vec![0; 10_usize.pow(DIGITS as u32)];
                    }
                    let known = &mut self.numbers[short as usize];
                    if *known == 0 {
                        *known = add((short as u32).to_string().into()) + 1;
                    }
                    *known - 1
                }
                Some(name) => *self.long.entry(name).or_insert_with_key(|name| add(name.clone())),
                None => {
                    *self.short.entry((short as u64, (short >> 64) as u64)).or_insert_with(|| {
                        let bytes = short.to_le_bytes();
                        add(String::from_utf8_lossy(&bytes[..bytes[15].into()]).into_owned().into())
                    })
                }
            });
        }
    }
}
