//! Indentation and spacing. Only blanks change, and only where PlantUML ignores them.

use std::ops::Range;

use crate::diagram::lex::{Lexer, Mode, Token};
use crate::diagram::read::{Layout, Shape, infer};
use crate::span::{line_end, line_start, range_in};
use crate::{FileKind, TextRange, blocks};

const INDENT: &str = "  ";
const BLANKS: [char; 2] = [' ', '\t'];

/// Formats every diagram of a file that is fully understood, and leaves all else as it is.
pub fn format(text: &str, kind: FileKind) -> String {
    let mut formatted = String::with_capacity(text.len());
    let mut copied = 0;
    for block in blocks(text, kind) {
        let range = Range::<usize>::from(block.range);
        let source = &text[range.clone()];
        let mut layout = Vec::new();
        let diagram = infer(source, Some(&mut layout));
        if diagram.errors.is_empty() {
            // In Markdown, a diagram's margin may keep it inside a list item.
            let first = range.end - source.trim_start().len();
            let margin = indentation(&text[line_start(text, first)..]);
            formatted.push_str(&text[copied..range.start]);
            Writer {
                source,
                margin,
                comments: &diagram.comments,
                output: &mut formatted,
                copied: 0,
            }
            .write(&layout);
            copied = range.end;
        }
    }
    formatted + &text[copied..]
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

/// Copies a diagram while replacing runs of blanks, from first to last.
struct Writer<'a> {
    source: &'a str,
    margin: &'a str,
    comments: &'a [TextRange],
    output: &'a mut String,
    copied: usize,
}

impl<'a> Writer<'a> {
    fn write(mut self, layout: &[Layout]) {
        let mut written = 0;
        for part in layout {
            let range = Range::<usize>::from(part.range);
            let start = line_start(self.source, range.start).max(written);
            self.indent_comments(written..start, part.comment_depth);
            written = line_end(self.source, range.end);
            match part.shape {
                // The first line keeps the margin that stands before the diagram's text.
                _ if range.start == 0 => {}
                Shape::Fixed => {}
                Shape::Block => self.shift(start..range.end, range.start - start, part.depth),
                Shape::Line => self.line(range, part.depth, None),
                Shape::Tokens(mode, offset) => self.line(range, part.depth, Some((mode, offset))),
            }
        }
        if !layout.is_empty() {
            self.indent_comments(written..self.source.len(), 0);
        }
        self.output.push_str(&self.source[self.copied..]);
    }

    fn replace(&mut self, blanks: &str, with: &str) {
        let range = Range::<usize>::from(range_in(self.source, blanks));
        if range.start >= self.copied && blanks.trim_matches(BLANKS).is_empty() {
            self.output.push_str(&self.source[self.copied..range.start]);
            self.output.push_str(with);
            self.copied = range.end;
        }
    }

    fn indent(&mut self, blanks: &str, depth: usize) {
        self.replace(blanks, &(self.margin.to_owned() + &INDENT.repeat(depth)));
    }

    fn lines(&self, range: Range<usize>) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.source[range].split(['\r', '\n'])
    }

    fn indent_comments(&mut self, range: Range<usize>, depth: usize) {
        for line in self.lines(range) {
            let start = range_in(self.source, line).start();
            let next = self.comments.partition_point(|comment| comment.end() < start);
            let is_in_long_comment =
                self.comments.get(next).is_some_and(|comment| comment.start() <= start);
            if !is_in_long_comment && line.trim_start().starts_with('\'') {
                self.indent(indentation(line), depth);
            }
        }
    }

    /// Moves lines together, since their indentation relative to each other is drawn.
    /// `lead` is the indentation of a statement on the first of them, which has to end up at `depth`.
    fn shift(&mut self, range: Range<usize>, lead: usize, depth: usize) {
        let lines = self.lines(range);
        let drawn = lines
            .clone()
            .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('\''));
        let Some(common) = drawn.clone().map(indentation).min_by_key(|blanks| blanks.len()) else {
            return;
        };
        let is_plain =
            |line: &str| line.starts_with(common) && !line.ends_with('\\') && !line.contains("/'");
        if lead > common.len() || !drawn.clone().all(is_plain) {
            return;
        }
        for line in lines.filter(|line| !line.is_empty() && line.starts_with(common)) {
            self.indent(&line[..common.len()], depth);
        }
    }

    fn line(&mut self, range: Range<usize>, depth: usize, tokens: Option<(Mode, usize)>) {
        let source = self.source;
        let line = &source[range.clone()];
        self.indent(&source[line_start(source, range.start)..range.start], depth);
        if let Some((mode, offset)) = tokens.filter(|_| !line.contains(['\r', '\n'])) {
            let keyword = source[range.start..offset].trim_end_matches(BLANKS);
            if !keyword.is_empty() && range.start + keyword.len() < offset {
                self.replace(&source[range.start + keyword.len()..offset], " ");
            }
            self.space(mode, &source[offset..range.end]);
        }
        if !line.ends_with('\\') {
            self.replace(&source[range.end..line_end(source, range.end)], "");
        }
    }

    /// Leaves one space wherever tokens stand apart, and puts one around arrows and colons and before braces.
    fn space(&mut self, mode: Mode, text: &str) {
        let is_set_apart = |token| matches!(token, Token::Arrow(_)) && mode != Mode::LegacyArrow;
        let mut previous: Option<(Token, usize)> = None;
        for (start, token, end) in Lexer::new(mode, text).skip(1) {
            let has_colon = matches!(token, Token::Label(_)) && text[start..].starts_with(':');
            if let Some((before, before_end)) = previous
                && (before_end < start
                    || is_set_apart(before)
                    || is_set_apart(token)
                    || has_colon
                    || matches!(token, Token::Open | Token::Suffix(_)))
            {
                self.replace(&text[before_end..start], " ");
            }
            if let Token::Label(label) = token
                && has_colon
                && !label.is_empty()
            {
                self.replace(&text[start + 1..end - label.len()], " ");
            }
            previous = Some((token, end));
        }
    }
}
