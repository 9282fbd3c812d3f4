//! Finds the diagrams in a file.

use std::ops::Range;

use crate::diagram::{Directive, Text};
use crate::span::{directive, line_end, line_start, range, starts_line, text_in};
use crate::{Name, TextRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileKind {
    PlantUml,
    /// Diagrams stand in fenced `plantuml` or `puml` blocks.
    Markdown,
}

impl FileKind {
    /// The kind of a file with this extension, given without its dot.
    pub fn from_extension(extension: &str) -> Option<FileKind> {
        match extension.to_ascii_lowercase().as_str() {
            "puml" | "plantuml" | "pu" | "iuml" | "wsd" => Some(FileKind::PlantUml),
            "md" | "markdown" => Some(FileKind::Markdown),
            _ => None,
        }
    }
}

/// One diagram of a file. Ranges are relative to the file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    /// From the `@` of `@startuml` to the end of the `@enduml` line, without its line break.
    /// For a Markdown fence with no `@start` line, the fence's content.
    pub range: TextRange,
    /// The `name` of `@startuml name` or `@startuml(id=name)`.
    pub name: Option<Text>,
    /// The `uml` of `@startuml`, in lower case.
    pub tag: Name,
    /// No `@end` line came before the next diagram or the end of the text.
    pub unclosed: bool,
}

/// The diagrams of a file, in order.
pub fn blocks(text: &str, kind: FileKind) -> Vec<Block> {
    let mut blocks = Vec::new();
    for region in regions(text, kind) {
        let before = blocks.len();
        scan(text, region.clone(), &mut blocks);
        if kind == FileKind::Markdown
            && blocks.len() == before
            && !text[region.clone()].trim().is_empty()
        {
            blocks.push(Block {
                range: range(region.start, region.end),
                name: None,
                tag: "uml".into(),
                unclosed: false,
            });
        }
    }
    blocks
}

/// The directives that stand outside all of `blocks`, with ranges relative to the file.
pub fn file_directives(text: &str, kind: FileKind, blocks: &[Block]) -> Vec<Directive> {
    let mut directives = Vec::new();
    for region in regions(text, kind) {
        for offset in memchr::memmem::find_iter(&text.as_bytes()[region.clone()], "'@") {
            let offset = region.start + offset;
            let next = blocks.partition_point(|block| usize::from(block.range.end()) <= offset);
            let is_inside =
                blocks.get(next).is_some_and(|block| usize::from(block.range.start()) <= offset);
            if !is_inside && starts_line(text, offset) {
                directives.extend(directive(text, text[offset..line_end(text, offset)].trim_end()));
            }
        }
    }
    directives
}

fn scan(text: &str, region: Range<usize>, blocks: &mut Vec<Block>) {
    let mut open: Option<Block> = None;
    let close = |block: Block, end: usize, unclosed: bool| Block {
        range: range(block.range.start().into(), end),
        unclosed,
        ..block
    };
    for offset in memchr::memchr_iter(b'@', &text.as_bytes()[region.clone()]) {
        let offset = region.start + offset;
        let has_word = |word: &str| {
            text[offset..].get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
        };
        if has_word("@start") && starts_line(text, offset) {
            blocks.extend(
                open.take().map(|block| close(block, text[..offset].trim_end().len(), true)),
            );
            open = Some(opening(text, offset));
        } else if has_word("@end") && starts_line(text, offset) {
            blocks.extend(open.take().map(|block| close(block, line_end(text, offset), false)));
        }
    }
    blocks.extend(open.map(|block| close(block, region.end, true)));
}

fn opening(text: &str, offset: usize) -> Block {
    let rest = &text[offset + "@start".len()..line_end(text, offset)];
    let (tag, rest) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len()));
    let rest = rest.trim();
    let name = match rest.strip_prefix("(id=") {
        Some(id) => id.split([')', ',']).next().unwrap_or(id),
        None => rest.trim_matches(['"', '(', ')', '{', '}']),
    };
    Block {
        range: range(offset, offset),
        name: (!name.is_empty()).then(|| text_in(text, name)),
        tag: tag.to_ascii_lowercase().into(),
        unclosed: true,
    }
}

/// The parts of a file that are PlantUML.
fn regions(text: &str, kind: FileKind) -> Vec<Range<usize>> {
    match kind {
        FileKind::PlantUml => std::iter::once(0..text.len()).collect(),
        FileKind::Markdown => fences(text),
    }
}

fn fences(text: &str) -> Vec<Range<usize>> {
    let mut regions = Vec::new();
    // The opening run of backticks or tildes, and where the content starts if it is PlantUML.
    let mut open: Option<(&str, Option<usize>)> = None;
    let mut position = 0;
    while let Some(distance) = memchr::memchr2(b'`', b'~', &text.as_bytes()[position..]) {
        let offset = position + distance;
        position = line_end(text, offset);
        let line = &text[offset..position];
        let mark = char::from(line.as_bytes()[0]);
        let (run, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
        if run.len() < 3 || !starts_line(text, offset) {
            continue;
        }
        match open {
            Some((opening, start)) if run.starts_with(opening) && info.trim().is_empty() => {
                regions.extend(start.map(|start| start..line_start(text, offset)));
                open = None;
            }
            None if !info.contains('`') => {
                open = Some((run, is_plantuml(info).then_some(position)))
            }
            _ => {}
        }
    }
    regions.extend(open.and_then(|(_, start)| start).map(|start| start..text.len()));
    regions
}

fn is_plantuml(info: &str) -> bool {
    let language =
        info.trim_start_matches([' ', '\t', '{', '.']).split(|c: char| !c.is_alphanumeric()).next();
    language.is_some_and(|word| {
        word.eq_ignore_ascii_case("plantuml") || word.eq_ignore_ascii_case("puml")
    })
}
