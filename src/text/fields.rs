//! Lines and their fields, quoted as in CSV.

use crate::error::{Error, Result};
use crate::runtime::memory;
use std::borrow::Cow;

/// An ASCII character. A space stands for any run of spaces and tabs.
#[derive(Clone, Copy)]
pub struct Separator(pub u8);

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
}

pub fn lines(text: &str, first_number: usize) -> impl Iterator<Item = Line<'_>> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.zip(first_number..).map(move |(end, number)| Line {
        number,
        text: &text[std::mem::replace(&mut start, end + 1)..end],
    })
}

/// As `lines`, but a line break inside a quoted field does not end its line. It is slower.
pub fn joined_lines(
    text: &str,
    first_number: usize,
    separator: Separator,
) -> impl Iterator<Item = Line<'_>> {
    let (mut rest, mut number) = (Some(text), first_number);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = end_of_row(text.as_bytes(), separator);
        let line = Line { number, text: &text[..end] };
        number += 1 + memchr::memchr_iter(b'\n', line.text.as_bytes()).count();
        rest = text.get(end + 1..);
        Some(line)
    })
}

/// A quote that never closes is left for the fields to refuse, on the line where it opens.
fn end_of_row(bytes: &[u8], separator: Separator) -> usize {
    let find = |byte, from: usize| memchr::memchr(byte, &bytes[from..]).map(|at| from + at);
    let (mut at, mut end) = (0, find(b'\n', 0).unwrap_or(bytes.len()));
    if bytes.starts_with(b"# ") {
        return end;
    }
    while let Some(quote) = memchr::memchr(b'"', &bytes[at..end]).map(|found| at + found) {
        let before =
            bytes[..quote].iter().rfind(|&&byte| byte == separator.0 || !b" \t".contains(&byte));
        // The second of a doubled quote opens the field again.
        let opens = before.is_none_or(|&byte| byte == separator.0) || (quote == at && at > 0);
        at = quote + 1;
        if opens {
            let Some(closing) = find(b'"', at) else { break };
            at = closing + 1;
            if at > end {
                end = find(b'\n', at).unwrap_or(bytes.len());
            }
        }
    }
    end
}

impl<'a> Line<'a> {
    /// Whether it is a comment, which starts with "# ".
    pub fn is_comment(&self) -> bool {
        self.text.starts_with("# ") || self.text == "#"
    }

    #[inline(always)]
    pub fn is_blank(&self, separator: Separator) -> bool {
        self.text.bytes().all(|byte| matches!(byte, b' ' | b'\t' | b'"') || byte == separator.0)
    }

    pub fn error(&self, problem: String) -> Error {
        Error::Text { line: self.number, problem }
    }

    /// Visits each field, without its quotes or the spaces around it.
    pub fn for_each_field(
        &self,
        separator: Separator,
        mut visit: impl FnMut(Cow<'a, str>) -> Result<()>,
    ) -> Result<()> {
        let mut rest = Some(self.text);
        while let Some(text) = rest {
            let field;
            (field, rest) = self.split_field(text, separator)?;
            field.map_or(Ok(()), &mut visit)?;
        }
        Ok(())
    }

    /// The first field of `text`, which ends the line, and what follows its separator, if it has
    /// one. Blanks at the end are no field where they are the separator.
    #[inline(always)]
    pub fn split_field(
        &self,
        text: &'a str,
        separator: Separator,
    ) -> Result<(Option<Cow<'a, str>>, Option<&'a str>)> {
        let (bytes, spaced) = (text.as_bytes(), separator.0 == b' ');
        let is_padding = |byte: u8| byte == b' ' || (byte == b'\t' && separator.0 != b'\t');
        let is_separator = |byte: u8| byte == separator.0 || (spaced && byte == b'\t');
        let skip = |from: usize, skipped: &dyn Fn(u8) -> bool| {
            from + bytes[from..].iter().take_while(|&&byte| skipped(byte)).count()
        };
        let mut at = 0;
        while at < bytes.len() && is_padding(bytes[at]) {
            at += 1;
        }
        let start = at;
        let field = if bytes.get(at) == Some(&b'"') {
            // A quote closes the field unless it is doubled.
            while bytes.get(at) == Some(&b'"') {
                at = skip(at + 1, &|byte| byte != b'"') + 1;
            }
            let Some(quoted) =
                text.get(start + 1..at - 1).filter(|_| at <= bytes.len()).map(str::trim_ascii)
            else {
                return Err(self.error("a quote is not closed".into()));
            };
            at = if spaced { at } else { skip(at, &is_padding) };
            if at < bytes.len() && !is_separator(bytes[at]) {
                return Err(self.error("text follows a closing quote".into()));
            }
            Some(if quoted.contains('"') { undoubled(quoted)?.into() } else { quoted.into() })
        } else {
            // Eight bytes at a time: a byte of `found` is zero where the separator is.
            while let Some(&next) = bytes[at..].first_chunk().filter(|_| !spaced) {
                const ONES: u64 = u64::MAX / 255;
                let found = u64::from_le_bytes(next) ^ (ONES * u64::from(separator.0));
                let before = (found.wrapping_sub(ONES) & !found & ONES << 7).trailing_zeros() / 8;
                at += before as usize;
                if before < 8 {
                    break;
                }
            }
            while at < bytes.len() && !is_separator(bytes[at]) {
                at += 1;
            }
            (start < bytes.len() || !spaced).then(|| text[start..at].trim_ascii_end().into())
        };
        Ok((field, text.get(at + 1..)))
    }
}

#[cold]
fn undoubled(quoted: &str) -> Result<String> {
    let (mut text, mut is_second) = (memory::owned(quoted)?, true);
    text.retain(|sign| {
        is_second ^= sign == '"';
        sign != '"' || is_second
    });
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str, separator: u8) -> Result<Vec<String>> {
        let mut fields = Vec::new();
        let keep = |field: Cow<str>| {
            fields.push(field.into_owned());
            Ok(())
        };
        Line { number: 7, text }.for_each_field(Separator(separator), keep).map(|()| fields)
    }

    #[test]
    fn padding_goes_and_empty_fields_stay() {
        let fields = split(" a ,,a field of over eight bytes,\té,", b',').unwrap();
        assert_eq!(fields, ["a", "", "a field of over eight bytes", "é", ""]);
    }

    #[test]
    fn quotes_hold_separators_and_doubled_quotes() {
        assert_eq!(split(r#""a;b";"say ""hi""";"""#, b';').unwrap(), ["a;b", "say \"hi\"", ""]);
    }

    #[test]
    fn a_space_stands_for_any_run_of_blanks() {
        assert_eq!(split("  a \t b  \"c d\" ", b' ').unwrap(), ["a", "b", "c d"]);
    }

    #[test]
    fn a_line_break_in_quotes_stays_in_its_row() {
        let text = "a,\"b\"\"\nc\"\n5\" nail,x\n\"open,y\nz";
        let rows = Vec::from_iter(
            joined_lines(text, 1, Separator(b',')).map(|row| (row.number, row.text)),
        );
        assert_eq!(rows, [(1, "a,\"b\"\"\nc\""), (3, "5\" nail,x"), (4, "\"open,y"), (5, "z")]);
    }

    #[test]
    fn a_broken_quote_names_its_line() {
        for text in ["a,\"b", "\"a\"b,c"] {
            assert!(matches!(split(text, b','), Err(Error::Text { line: 7, .. })));
        }
    }
}
