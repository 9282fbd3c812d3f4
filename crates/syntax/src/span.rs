//! Ranges of slices within the text that they were cut from.

use crate::diagram::{Directive, Text};
use crate::{TextRange, TextSize};

/// Where `part`, a slice of `source`, lies in it.
pub(crate) fn range_in(source: &str, part: &str) -> TextRange {
    let start = part.as_ptr() as usize - source.as_ptr() as usize;
    debug_assert!(start + part.len() <= source.len());
    range(start, start + part.len())
}

pub(crate) fn range(start: usize, end: usize) -> TextRange {
    TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32))
}

pub(crate) fn text_in(source: &str, part: &str) -> Text {
    Text { text: part.into(), range: range_in(source, part) }
}

/// Where the line that holds `offset` ends, before its line break.
pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[offset..])
        .map_or(text.len(), |length| offset + length)
}

pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]).map_or(0, |index| index + 1)
}

/// Whether only blanks stand before `offset` on its line.
pub(crate) fn starts_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t', '\u{feff}']);
    before.is_empty() || before.ends_with(['\n', '\r'])
}

/// The line that starts at `start`, and where the next starts. A final backslash joins two lines.
pub(crate) fn joined_line(text: &str, start: usize) -> (&str, usize) {
    let mut next = start;
    loop {
        let end = line_end(text, next);
        let line = &text[start..end];
        next = (end + 1 + usize::from(text[end..].starts_with("\r\n"))).min(text.len());
        let goes_on =
            line.ends_with('\\') && !line.ends_with("\\\\") && !line.trim_start().starts_with('\'');
        if !goes_on || next == text.len() {
            return (line, next);
        }
    }
}

/// Reads `line`, a trimmed slice of `source`, as `'@word argument`. The target is the line's end.
pub(crate) fn directive(source: &str, line: &str) -> Option<Directive> {
    let rest = line.strip_prefix("'@")?;
    let (word, argument) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
    let range = range_in(source, line);
    word.starts_with(char::is_alphabetic).then(|| Directive {
        range,
        word: text_in(source, word),
        argument: text_in(source, argument.trim_start()),
        target: range.end(),
    })
}
