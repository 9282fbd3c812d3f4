//! From offsets to lines and columns, as people count them.

use crate::TextSize;
use crate::span::line_end;

/// The lines of a text, which end at `\n`, `\r\n` or `\r`.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes())
            .filter(|&end| !text[end..].starts_with("\r\n"));
        Self { text, starts: std::iter::once(0).chain(ends.map(|end| end + 1)).collect() }
    }

    /// From 1.
    pub fn number(&self, offset: TextSize) -> usize {
        self.starts.partition_point(|&start| start <= offset.into())
    }

    /// From 1, in characters.
    pub fn column(&self, offset: TextSize) -> usize {
        let (start, line) = self.around(offset);
        line[..line.floor_char_boundary(usize::from(offset) - start)].chars().count() + 1
    }

    /// Where the line that holds `offset` starts, and its text without the break.
    pub fn around(&self, offset: TextSize) -> (usize, &'a str) {
        let start = self.starts[self.number(offset) - 1];
        (start, &self.text[start..line_end(self.text, start)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_every_kind_of_break_once() {
        let text = "a\r\nb\rc\n日本x";
        let (lines, offset) = (Lines::new(text), TextSize::of(text) - TextSize::of('x'));
        assert_eq!((lines.number(offset), lines.column(offset)), (4, 3));
        assert_eq!(lines.around(TextSize::new(1)), (0, "a"));
    }
}
