//! The body of a table, as numbers and as indices into one list of names.

use super::{Line, Separator, lines};
use crate::error::Result;
use crate::runtime::{memory, parallel};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

const TASK_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Name,
    Number,
    Ignored,
    Empty,
}

/// Row after row.
#[derive(Default)]
pub struct Columns<'a> {
    pub numbers: Vec<f64>,
    pub name_indices: Vec<u32>,
    /// Distinct, in order of appearance.
    pub names: Vec<Cow<'a, str>>,
    /// The line of each row.
    pub lines: Vec<u32>,
    index_of: FxHashMap<Cow<'a, str>, u32>,
    /// A line with a decimal point, and one with a decimal comma.
    decimal_marks: [Option<Line<'a>>; 2],
}

/// A decimal number with a point or a comma, or TRUE or FALSE.
#[inline(always)]
pub fn parse_number(field: &str) -> Option<f64> {
    match field.as_bytes() {
        [digit @ b'0'..=b'9'] | [digit @ b'0'..=b'9', b'.', b'0'] => Some(f64::from(digit - b'0')),
        _ => field.parse().ok().or_else(|| parse_unusual_number(field)),
    }
}

#[cold]
fn parse_unusual_number(field: &str) -> Option<f64> {
    let truth = ["false", "true"].iter().position(|word| field.eq_ignore_ascii_case(word));
    truth
        .map(|value| value as f64)
        .or_else(|| field.replacen(',', ".", 1).replace('\u{2212}', "-").trim().parse().ok())
}

impl<'a> Columns<'a> {
    /// Reads `text`, which starts at line `first_line`. Blank rows and `# ` comments are skipped.
    pub fn read(
        text: &'a str,
        first_line: usize,
        separator: Separator,
        layout: &[Column],
    ) -> Result<Self> {
        memory::require(16 * text.len(), "reading the file")?;
        let (mut rest, mut line, mut chunks) = (text, first_line, Vec::new());
        while !rest.is_empty() {
            let end = rest
                .bytes()
                .skip(TASK_BYTES)
                .position(|byte| byte == b'\n')
                .map_or(rest.len(), |at| TASK_BYTES + at + 1);
            chunks.push((&rest[..end], line));
            line += rest.as_bytes()[..end]
                .chunks(255)
                .map(|part| {
                    usize::from(part.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>())
                })
                .sum::<usize>();
            rest = &rest[end..];
        }
        // Names are numbered in order of appearance, which for an edge list is serial work.
        let mut all = Self::default();
        if layout.iter().filter(|&&column| column == Column::Name).count() > 1 {
            for (chunk, line) in chunks {
                crate::runtime::interrupt::checkpoint()?;
                lines(chunk, line).try_for_each(|line| all.add_row(line, separator, layout))?;
            }
        } else {
            let parts = parallel::map(true, chunks, |(chunk, line)| {
                let mut part = Self::default();
                lines(chunk, line)
                    .try_for_each(|line| part.add_row(line, separator, layout))
                    .map(|()| part)
            })?;
            all.numbers = memory::zeros(
                parts.iter().map(|part| part.numbers.len()).sum(),
                "reading the file",
            )?;
            all.numbers.clear();
            parts.into_iter().for_each(|part| all.append(part));
        }
        if let [Some(point), Some(comma)] = all.decimal_marks {
            let problem = format!(
                "a number has a comma, but on line {} one has a decimal point; write all numbers one way, with no thousands separator",
                point.number
            );
            return Err(comma.error(problem));
        }
        Ok(all)
    }

    fn append(&mut self, part: Self) {
        self.numbers.extend(part.numbers);
        self.lines.extend(part.lines);
        part.name_indices
            .iter()
            .for_each(|&index| self.add_name(part.names[index as usize].clone()));
        self.decimal_marks =
            [0, 1].map(|mark| self.decimal_marks[mark].or(part.decimal_marks[mark]));
    }

    #[inline(always)]
    fn add_name(&mut self, name: Cow<'a, str>) {
        let index = *self.index_of.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.names.len() as u32 - 1
        });
        self.name_indices.push(index);
    }

    fn add_row(&mut self, line: Line<'a>, separator: Separator, layout: &[Column]) -> Result<()> {
        if line.text.starts_with("# ")
            || line
                .text
                .bytes()
                .all(|byte| matches!(byte, b' ' | b'\t' | b'"') || byte == separator.0)
        {
            return Ok(());
        }
        let (mut count, mut filled) = (0, 0);
        let may_have_commas = separator.0 != b',' || line.text.contains('"');
        let mut has_point = self.decimal_marks[0].is_some();
        line.for_each_field(
            separator,
            #[inline(always)]
            |field| {
                let column = layout.get(count).copied().unwrap_or(Column::Empty);
                count += 1;
                filled = if field.is_empty() { filled } else { count };
                match column {
                    Column::Name | Column::Number if field.is_empty() => {
                        return Err(line.error(format!("field {count} is empty")));
                    }
                    Column::Name => self.add_name(field),
                    Column::Number => {
                        let number = parse_number(&field).filter(|number| number.is_finite());
                        self.numbers.push(number.ok_or_else(|| {
                            line.error(format!("field {count} is {field:?}, not a finite number"))
                        })?);
                        if field.len() > 1 {
                            has_point = has_point || field.contains('.');
                            if may_have_commas && field.contains(',') {
                                self.decimal_marks[1].get_or_insert(line);
                            }
                        }
                    }
                    Column::Empty if count <= layout.len() && !field.is_empty() => {
                        return Err(line.error(format!(
                            "field {count} is {field:?}, in a column that is empty elsewhere"
                        )));
                    }
                    Column::Empty | Column::Ignored => {}
                }
                Ok(())
            },
        )?;
        let needed =
            layout.iter().rposition(|&column| column != Column::Ignored).map_or(0, |last| last + 1);
        if count < needed || filled > layout.len() {
            return Err(line.error(format!("expected {} fields, found {filled}", layout.len())));
        }
        if has_point {
            self.decimal_marks[0].get_or_insert(line);
        }
        self.lines.push(line.number as u32);
        Ok(())
    }
}
