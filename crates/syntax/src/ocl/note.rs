//! OCL in a note or a comment: below a heading, and among PlantUML's markup.

use std::borrow::Cow;
use std::ops::Range;

use super::document::is_clause_word;
use super::lexer::{Token, tokenize};
use super::{Document, Parsed, parse_document};
use crate::{TextRange, TextSize};

const MARKUP: [&str; 10] = ["**", "//", "__", "\"\"", "<b>", "</b>", "<i>", "</i>", "<u>", "</u>"];

/// The offset of the first line that has the form of a clause, if any does. Allocates nothing.
pub fn note_start(text: &str) -> Option<usize> {
    lines(text).find(|line| clause_head(&text[line.clone()]).is_some()).map(|line| line.start)
}

/// Reads the OCL of a note or a comment. `None` means that it is all prose.
pub fn parse_note(text: &str, base: TextSize) -> Option<Parsed<Document>> {
    let start = note_start(text)?;
    let (text, base) = (&text[start..], base + TextSize::new(start as u32));
    let mut plain = Cow::Borrowed(text);
    let mut dropped_lines = Vec::new();
    let mut previous = "";
    for range in lines(text) {
        let line = text[range.clone()].trim_start();
        let start = range.end - line.len();
        if line.starts_with('\'') && continues_with_string(previous, line) {
            dropped_lines.push(TextRange::at(base + TextSize::new(start as u32), 1.into()));
        } else if line.starts_with('\'') || is_rule(line) {
            blank(&mut plain, start..range.end);
            continue;
        } else if markup_length(line).is_some() {
            let head = &line[..clause_head(line).unwrap_or(0)];
            for (index, _) in head.char_indices() {
                let length = markup_length(&head[index..]).filter(|_| !is_inside_name(head, index));
                blank(&mut plain, start + index..start + index + length.unwrap_or(0));
            }
        }
        previous = if line.is_empty() { previous } else { line };
    }
    let mut parsed = parse_document(&plain, base);
    parsed.tree.dropped_lines = dropped_lines;
    Some(parsed)
}

/// Lines end at a line break, or at the `\n` that stands for one in a note of one line.
fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let is_one_line = memchr::memchr(b'\n', bytes).is_none();
    let breaks = memchr::memchr3_iter(b'\n', b'\r', b'\\', bytes).filter_map(move |index| {
        match bytes[index] {
            b'\\' => {
                (is_one_line && bytes.get(index + 1) == Some(&b'n')).then_some(index..index + 2)
            }
            _ => Some(index..index + 1),
        }
    });
    let mut start = 0;
    breaks
        .chain(std::iter::once(text.len()..text.len()))
        .map(move |gap| std::mem::replace(&mut start, gap.end)..gap.start)
}

fn blank(text: &mut Cow<'_, str>, range: Range<usize>) {
    if !range.is_empty() {
        text.to_mut().replace_range(range.clone(), &" ".repeat(range.len()));
    }
}

/// A horizontal line in the note.
fn is_rule(line: &str) -> bool {
    let line = line.trim_end();
    line.len() >= 4 && line.bytes().all(|byte| matches!(byte, b'=' | b'_' | b'.'))
}

/// Tells a line of OCL that starts with a string from a PlantUML comment.
fn continues_with_string(previous: &str, line: &str) -> bool {
    let (before, own) = (tokenize(previous, 0.into()), tokenize(line, 0.into()));
    !before.last().is_some_and(|last| last.token.ends_operand())
        && own[0].token == Token::String
        && own.iter().all(|lexeme| lexeme.token != Token::Unknown)
        && !own.get(1).is_some_and(|next| {
            next.token == Token::Name && next.range.start() == own[0].range.end()
        })
}

fn markup_length(text: &str) -> Option<usize> {
    if !text.starts_with(['*', '/', '_', '"', '<']) {
        return None;
    }
    let starts = |markup: &&str| {
        text.get(..markup.len()).is_some_and(|start| start.eq_ignore_ascii_case(markup))
    };
    MARKUP.into_iter().find(starts).map(str::len)
}

/// Whether the `__` at `index` joins two parts of a name.
fn is_inside_name(text: &str, index: usize) -> bool {
    text[..index].ends_with(char::is_alphanumeric)
        && text[index..]
            .strip_prefix("__")
            .is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

fn skip_markup(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let Some(length) = markup_length(text) else { return text };
        text = &text[length..];
    }
}

/// The word that the text starts with, and what follows it, past any markup.
fn split_word(text: &str) -> (&str, &str) {
    let end = text
        .find(|character: char| !character.is_alphanumeric() && character != '_')
        .unwrap_or(text.len());
    let word = text[..end].strip_suffix("__").unwrap_or(&text[..end]);
    (word, skip_markup(&text[word.len()..]))
}

/// If the line has the form of a clause, the length of its keywords and names with their markup.
fn clause_head(line: &str) -> Option<usize> {
    let (mut keyword, mut rest) = split_word(skip_markup(line));
    if keyword == "static" {
        (keyword, rest) = split_word(rest);
    }
    if keyword != "context" && !is_clause_word(keyword) {
        return None;
    }
    let (name, rest) = split_word(rest);
    if keyword != "context" {
        let is_well_named = match keyword {
            "partition" => !name.is_empty(),
            "inv" | "pre" | "post" | "def" => true,
            _ => name.is_empty(),
        };
        return rest
            .strip_prefix(':')
            .filter(|_| is_well_named)
            .map(|rest| line.len() - skip_markup(rest).len());
    }
    let has_clause = is_clause_word(split_word(rest).0);
    let is_header = !name.is_empty()
        && (rest.is_empty() || rest.starts_with(':') || rest.starts_with("--") || has_clause);
    // Markup may close at the end of a signature, and a clause may follow on the same line.
    let clause = has_clause.then(|| clause_head(rest)).flatten();
    is_header.then(|| clause.map_or(line.len(), |length| line.len() - rest.len() + length))
}
