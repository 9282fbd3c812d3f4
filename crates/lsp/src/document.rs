//! The text of an open file, and the editor's positions in it, which count UTF-16 code units.

use std::path::PathBuf;

use oclave_model::{Diagnostic, Edit, SourceFile, TextRange, TextSize};
use ropey::Rope;
use tower_lsp_server::ls_types::{Position, Range, TextDocumentContentChangeEvent, TextEdit, Uri};

use crate::background::Inquiries;

pub(crate) struct Document {
    /// As the editor spells it.
    pub(crate) uri: Uri,
    pub(crate) version: i32,
    pub(crate) text: Text,
    /// Of its project.
    pub(crate) root: PathBuf,
    pub(crate) file: SourceFile,
    pub(crate) inquiries: Inquiries,
    /// The version and the diagnostics that the editor was last sent.
    pub(crate) published: Option<(i32, Vec<Diagnostic>)>,
    /// Whether its latest check took long.
    pub(crate) was_slow: bool,
}

#[derive(Clone)]
pub(crate) struct Text(Rope);

impl Text {
    pub(crate) fn new(text: &str) -> Self {
        Self(Rope::from_str(text))
    }

    pub(crate) fn contents(&self) -> String {
        String::from(&self.0)
    }

    pub(crate) fn apply(&mut self, change: &TextDocumentContentChangeEvent) {
        let Some(range) = change.range else { return *self = Self::new(&change.text) };
        let start = self.character(range.start);
        self.0.remove(start..self.character(range.end).max(start));
        self.0.insert(start, &change.text);
    }

    /// A position past the end of its line, or of the text, means that end.
    fn character(&self, position: Position) -> usize {
        let Some(line) = self.0.get_line(position.line as usize) else { return self.0.len_chars() };
        let backwards = line.chars_at(line.len_chars()).reversed();
        let break_length = backwards.take_while(|letter| matches!(letter, '\n' | '\r')).count();
        let units = (position.character as usize).min(line.len_utf16_cu() - break_length);
        self.0.line_to_char(position.line as usize) + line.utf16_cu_to_char(units)
    }

    pub(crate) fn offset(&self, position: Position) -> TextSize {
        TextSize::new(self.0.char_to_byte(self.character(position)) as u32)
    }

    pub(crate) fn text_range(&self, range: Range) -> TextRange {
        TextRange::empty(self.offset(range.start)).cover_offset(self.offset(range.end))
    }

    pub(crate) fn line(&self, offset: TextSize) -> u32 {
        self.0.byte_to_line(usize::from(offset).min(self.0.len_bytes())) as u32
    }

    pub(crate) fn position(&self, offset: TextSize) -> Position {
        let line = self.line(offset);
        if self.0.len_bytes() == self.0.len_chars() {
            let column =
                usize::from(offset).min(self.0.len_bytes()) - self.0.line_to_byte(line as usize);
            return Position::new(line, column as u32);
        }
        let character = self.0.byte_to_char(usize::from(offset).min(self.0.len_bytes()));
        let before = self.0.slice(self.0.line_to_char(line as usize)..character);
        Position::new(line, before.len_utf16_cu() as u32)
    }

    pub(crate) fn range(&self, range: TextRange) -> Range {
        Range::new(self.position(range.start()), self.position(range.end()))
    }

    pub(crate) fn edit(&self, edit: Edit) -> TextEdit {
        TextEdit::new(self.range(edit.range), edit.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, start: (u32, u32), end: (u32, u32)) -> String {
        let range = Range::new(Position::new(start.0, start.1), Position::new(end.0, end.1));
        let change = TextDocumentContentChangeEvent {
            range: Some(range),
            range_length: None,
            text: "X".into(),
        };
        let mut text = Text::new(text);
        text.apply(&change);
        text.contents()
    }

    #[test]
    fn positions_count_utf16_units() {
        assert_eq!(edited("a\r\n😀日b", (1, 3), (1, 4)), "a\r\n😀日X");
        assert_eq!(Text::new("a\r\n😀日b").position(TextSize::new(10)), Position::new(1, 3));
    }

    #[test]
    fn positions_out_of_range_mean_the_nearest_end() {
        assert_eq!(edited("ab\r\nc", (0, 1), (0, 99)), "aX\r\nc");
        assert_eq!(edited("ab\n", (7, 0), (9, 0)), "ab\nX");
        assert_eq!(edited("ab", (0, 2), (0, 1)), "abX");
        assert_eq!(edited("😀", (0, 1), (0, 1)), "X😀");
    }
}
