//! The body of a table, as numbers and as indices into one list of names.

use super::names::{Names, Numbering};
use super::{Line, Separator, joined_lines, lines};
use crate::error::{Error, Result};
use crate::runtime::{
    interrupt::checkpoint,
    memory::{self, Grow},
    parallel,
};

const TASK_BYTES: usize = 1 << 19;

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Column {
    Name,
    /// Text that is no node's name, and may be empty or left out.
    Word,
    Number,
    /// A number, or NaN for a blank, a dash or a word for a missing value.
    Cell,
    Ignored,
    Empty,
}

/// Row after row.
pub struct Columns<'a> {
    pub numbers: Vec<f64>,
    pub names: Numbering<'a>,
    pub words: Numbering<'a>,
    /// The line of each row.
    pub lines: Vec<u32>,
    pub has_gaps: bool,
    /// A line with a number such as 1,234, if no other shows that commas are decimal marks.
    pub grouped_line: Option<usize>,
}

/// What one task reads.
#[derive(Default)]
struct Part<'a, 'n> {
    /// Its own piece of the table's numbers, and how much of that it has filled.
    numbers: &'n mut [f64],
    filled: usize,
    names: Names<'a>,
    words: Names<'a>,
    lines: Vec<u32>,
    /// A line with a decimal point, and one with a decimal comma.
    point: Option<Line<'a>>,
    comma: Option<Line<'a>>,
    /// Whether some comma cannot set off thousands.
    is_comma_decimal: bool,
    has_gaps: bool,
}

/// A decimal number with a point or a comma, a percentage, or TRUE or FALSE.
pub fn parse_number(field: &str) -> Option<f64> {
    parse_plain_number(field).or_else(|| parse_other_number(field))
}

#[inline(always)]
fn parse_plain_number(field: &str) -> Option<f64> {
    match field.as_bytes() {
        [digit @ b'0'..=b'9'] | [digit @ b'0'..=b'9', b'.', b'0'] => Some(f64::from(digit - b'0')),
        _ => fast_float2::parse(field).ok(),
    }
}

#[cold]
fn parse_other_number(field: &str) -> Option<f64> {
    let truth = ["false", "true"].iter().position(|word| field.eq_ignore_ascii_case(word));
    let (digits, scale) = field.strip_suffix('%').map_or((field, ""), |digits| (digits, "e-2"));
    let plain = digits.trim().replacen(',', ".", 1).replace('\u{2212}', "-") + scale;
    truth.map(|value| value as f64).or_else(|| plain.parse().ok())
}

fn may_group_thousands(field: &str) -> bool {
    let parts = field.trim_start_matches(['-', '+']).split_once(',');
    parts.is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}

fn is_gap(field: &str) -> bool {
    ["", "-", "\u{2013}", "\u{2014}", "na", "nan"].iter().any(|gap| field.eq_ignore_ascii_case(gap))
}

impl<'a> Columns<'a> {
    /// Reads `text`, which starts at line `first_line`. Blank rows and `# ` comments are skipped.
    pub fn read(
        text: &'a str,
        first_line: usize,
        separator: Separator,
        layout: &[Column],
    ) -> Result<Self> {
        let numeric =
            layout.iter().filter(|column| matches!(column, Column::Number | Column::Cell)).count();
        let (mut rest, mut line) = (text, first_line);
        let chunks = std::iter::from_fn(|| {
            let tail = rest.as_bytes().get(TASK_BYTES..).unwrap_or_default();
            let chunk;
            (chunk, rest) = rest
                .split_at(memchr::memchr(b'\n', tail).map_or(rest.len(), |at| TASK_BYTES + at + 1));
            let start = line;
            line += memchr::memchr_iter(b'\n', chunk.as_bytes()).count();
            // A number takes a byte at least, if only its separator.
            let rows = line - start + usize::from(!chunk.ends_with('\n'));
            let room = rows.saturating_mul(numeric).min(chunk.len() + 1);
            (!chunk.is_empty()).then_some((chunk, start, room))
        });
        let needed = layout
            .iter()
            .rposition(|column| !matches!(column, Column::Ignored | Column::Word))
            .map_or(0, |last| last + 1);
        let chunks = memory::collect(chunks)?;
        let mut numbers = memory::zeros(chunks.iter().map(|&(.., room)| room).sum())?;
        let mut free = &mut numbers[..];
        let tasks = chunks.into_iter().map(|(chunk, line, room)| {
            (chunk, line, free.split_off_mut(..room).expect("the rooms were added up"))
        });
        let parts = parallel::map(text.len() > TASK_BYTES, tasks, |(chunk, line, numbers)| {
            let mut part = Part { numbers, ..Part::default() };
            lines(chunk, line)
                .try_for_each(|line| part.add_row(line, separator, layout, needed))?;
            Ok(part)
        });
        let parts = match parts {
            // A quoted line break always fails as a quote that is not closed.
            Err(Error::Text { .. }) if text.contains('"') => {
                let mut part = Part { numbers: &mut numbers, ..Part::default() };
                for (count, line) in joined_lines(text, first_line, separator).enumerate() {
                    part.add_row(line, separator, layout, needed)?;
                    if count % 4096 == 0 {
                        checkpoint()?;
                    }
                }
                vec![part]
            }
            parts => parts?,
        };
        if let (Some(point), Some(comma)) =
            (parts.iter().find_map(|part| part.point), parts.iter().find_map(|part| part.comma))
        {
            return Err(comma.error(format!(
                "a number has a comma, but on line {} one has a decimal point; write all numbers \
                 one way, with no thousands separator",
                point.number
            )));
        }
        let mut all = Self {
            numbers: Vec::new(),
            names: Numbering::default(),
            words: Numbering::default(),
            lines: Vec::new(),
            has_gaps: parts.iter().any(|part| part.has_gaps),
            grouped_line: parts
                .iter()
                .find_map(|part| Some(part.comma?.number))
                // Semicolons separate fields where commas are decimal marks.
                .filter(|_| separator.0 != b';' && !parts.iter().any(|part| part.is_comma_decimal)),
        };
        let pieces = memory::collect(parts.iter().map(|part| (part.filled, part.numbers.len())))?;
        for part in parts {
            checkpoint()?;
            all.lines.try_extend(part.lines)?;
            all.names.extend(part.names)?;
            all.words.extend(part.words)?;
        }
        // Blank rows and comments leave gaps.
        let (mut start, mut length) = (0, 0);
        for (filled, room) in pieces {
            if start > length {
                numbers.copy_within(start..start + filled, length);
            }
            (start, length) = (start + room, length + filled);
        }
        numbers.truncate(length);
        Ok(Self { numbers, ..all })
    }
}

impl<'a> Part<'a, '_> {
    #[inline(always)]
    fn push(&mut self, number: f64) {
        self.numbers[self.filled] = number;
        self.filled += 1;
    }

    /// A row must have its first `needed` fields.
    #[inline(always)]
    fn add_row(
        &mut self,
        line: Line<'a>,
        separator: Separator,
        layout: &[Column],
        needed: usize,
    ) -> Result<()> {
        if line.is_comment() || line.is_blank(separator) {
            return Ok(());
        }
        let (mut count, mut filled, mut rest) = (0, 0, Some(line.text));
        while let Some(mut text) = rest {
            if let Some(Column::Number | Column::Cell) = layout.get(count) {
                let taken;
                (taken, text) = self.add_plain_numbers(line, text, separator, &layout[count..]);
                (count, filled) = (count + taken, if taken > 0 { count + taken } else { filled });
            }
            let field;
            (field, rest) = line.split_field(text, separator)?;
            if let Some(field) = field {
                let column = layout.get(count).copied().unwrap_or(Column::Ignored);
                count += 1;
                filled = if field.is_empty() { filled } else { count };
                match column {
                    Column::Name if !field.is_empty() => self.names.push(field)?,
                    Column::Word => self.words.push(field)?,
                    Column::Number | Column::Cell => {
                        let number = match parse_plain_number(&field) {
                            Some(number) if number.is_finite() => number,
                            _ => self.odd_number(line, count, &field, column)?,
                        };
                        self.push(number);
                        if field.len() > 1 && self.point.is_none() && field.contains('.') {
                            self.point = Some(line);
                        }
                    }
                    Column::Name => return Err(wrong_field(line, count, &field, "a name")),
                    Column::Empty if !field.is_empty() => {
                        return Err(wrong_field(
                            line,
                            count,
                            &field,
                            "empty, as in the other rows",
                        ));
                    }
                    Column::Empty | Column::Ignored => {}
                }
            }
        }
        if count < needed || filled > layout.len() {
            return Err(line.error(format!("expected {} fields, found {filled}", layout.len())));
        }
        for _ in layout.iter().skip(count).filter(|&&column| column == Column::Word) {
            self.words.push("".into())?;
        }
        self.lines.try_push(line.number as u32)
    }

    /// Takes numbers that run up to a separator, with no search for it. Returns how many, and the
    /// rest of the text.
    #[inline(always)]
    fn add_plain_numbers(
        &mut self,
        line: Line<'a>,
        text: &'a str,
        separator: Separator,
        layout: &[Column],
    ) -> (usize, &'a str) {
        let (mut rest, before) = (text.as_bytes(), self.filled);
        for _ in layout.iter().take_while(|column| matches!(column, Column::Number | Column::Cell))
        {
            let (number, length) = match *rest {
                [digit @ b'0'..=b'9', next, ..] if next == separator.0 => {
                    (f64::from(digit - b'0'), 1)
                }
                [digit @ b'0'..=b'9', b'.', b'0', next, ..] if next == separator.0 => {
                    (f64::from(digit - b'0'), 3)
                }
                _ => match fast_float2::parse_partial::<f64, _>(rest) {
                    Ok((number, length))
                        if number.is_finite() && rest.get(length) == Some(&separator.0) =>
                    {
                        (number, length)
                    }
                    _ => break,
                },
            };
            self.push(number);
            rest = &rest[length + 1..];
        }
        let (taken, rest) = text.split_at(text.len() - rest.len());
        if self.point.is_none() && taken.contains('.') {
            self.point = Some(line);
        }
        (self.filled - before, rest)
    }

    #[cold]
    fn odd_number(
        &mut self,
        line: Line<'a>,
        at: usize,
        field: &str,
        column: Column,
    ) -> Result<f64> {
        if column == Column::Cell && is_gap(field) {
            self.has_gaps = true;
            return Ok(f64::NAN);
        }
        if field.contains(',') {
            self.comma = self.comma.or(Some(line));
            self.is_comma_decimal |= !may_group_thousands(field);
        }
        let number = parse_other_number(field).filter(|number| number.is_finite());
        number.ok_or_else(|| wrong_field(line, at, field, "a finite number"))
    }
}

#[cold]
fn wrong_field(line: Line, position: usize, field: &str, wanted: &str) -> Error {
    let found = if field.is_empty() {
        "empty".into()
    } else {
        format!("{:?}", field.chars().take(40).collect::<String>())
    };
    line.error(format!("field {position} is {found}; it must be {wanted}"))
}

#[cfg(test)]
mod tests {
    use super::Column::{Ignored, Name, Number};
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        let fields = ["7", "1.0", "-2.5e3", "0,25", "\u{2212}4", "TRUE", "false"];
        assert_eq!(fields.map(parse_number), [7.0, 1.0, -2500.0, 0.25, -4.0, 1.0, 0.0].map(Some));
        assert_eq!(["90%", "12,5 %"].map(parse_number), [0.9, 0.125].map(Some));
        assert_eq!(["", "NA", "1,2,3", "0x10"].map(parse_number), [None; 4]);
    }

    #[test]
    fn names_are_numbered_as_they_appear_and_blank_rows_are_skipped() {
        let text = "b,x,007,1\n\n# note\n7,y,b,0.5\n";
        let read = Columns::read(text, 3, Separator(b','), &[Name, Ignored, Name, Number]).unwrap();
        assert_eq!(read.names.distinct, ["b", "007", "7"]);
        assert_eq!((read.names.indices, read.numbers), (vec![0, 1, 2, 0], vec![1.0, 0.5]));
        assert_eq!(read.lines, [3, 6]);
    }

    #[test]
    fn numbers_stay_in_order_across_tasks_with_blank_rows() {
        let text = String::from_iter((0..200_000).map(|at| format!("{at},1\n\n# note\n")));
        let read = Columns::read(&text, 1, Separator(b','), &[Number; 2]).unwrap();
        assert!(read.numbers.into_iter().eq((0..200_000).flat_map(|at| [f64::from(at), 1.0])));
    }

    #[test]
    fn lines_are_counted_across_tasks() {
        let text = "a,1\n".repeat(TASK_BYTES) + "a,none\n";
        let read = Columns::read(&text, 1, Separator(b','), &[Name, Number]);
        assert!(matches!(read, Err(Error::Text { line, .. }) if line == TASK_BYTES + 1));
    }
}
