//! Splits a source into text and directives, and nests the directives' blocks.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::value::leading_json;
use super::{Origin, SourceId};
use crate::diagram::MAX_NESTING;
use crate::diagram::lex::{Cursor, is_word};
use crate::span::{joined_line, range, range_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    Assign,
    Define,
    DefineLong,
    Undefine,
    If,
    IfDefined,
    IfUndefined,
    ElseIf,
    Else,
    EndIf,
    While,
    EndWhile,
    Foreach,
    EndForeach,
    Function,
    Procedure,
    EndDefinition,
    Return,
    Include,
    IncludeOnce,

    IncludeSub,
    /// `!import` and `!includedef`, which name things that are never read.
    Import,
    StartSub,
    EndSub,
    Theme,
    Assert,
    /// `!log` and others that do not affect the diagram.
    Ignored,
}

pub(super) struct Node {
    pub(super) origin: Origin,
    pub(super) kind: NodeKind,
}

pub(super) enum NodeKind {
    /// A line with its line break. Holds the whole source.
    Text(Arc<str>),
    /// The same for a comment, in which nothing is replaced.
    Comment(Arc<str>),
    Directive(Directive),
    /// A block that is not closed, or nests too deep.
    Fault(&'static str),
}

pub(super) struct Directive {
    pub(super) word: Word,
    pub(super) argument: String,
    /// `!unquoted`: a call's arguments are text, not expressions.
    pub(super) is_unquoted: bool,
    pub(super) body: Rc<[Node]>,
    /// The `!elseif` and `!else` parts of a condition.
    pub(super) alternatives: Vec<Node>,
}

pub(super) fn variable_name<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let start = *cursor;
    cursor.attempt(|cursor| {
        cursor.eat("$");
        cursor.take_some(is_word).map(|_| cursor.since(start))
    })
}

/// Whether the preprocessor acts on this trimmed line.
pub(crate) fn is_directive(line: &str) -> bool {
    classify(line).is_some()
}

/// A directive's word, what follows it, and whether it is `!unquoted`.
fn classify(line: &str) -> Option<(Word, &str, bool)> {
    let mut cursor = Cursor::new(line.strip_prefix('!')?).after_space();
    let mut assignment = cursor;
    if variable_name(&mut assignment).is_some() && assignment.after_space().eat_any(&["=", "?="]) {
        return Some((Word::Assign, cursor.rest, false));
    }
    let start = cursor;
    let mut is_unquoted = false;
    loop {
        let word = match cursor.take_while(is_word) {
            prefix @ ("unquoted" | "final") => {
                is_unquoted |= prefix == "unquoted";
                cursor.skip_space();
                continue;
            }
            "local" | "global" => return Some((Word::Assign, start.rest, false)),
            "end"
                if cursor.after_space().eat_any_phrase(&[
                    "function",
                    "procedure",
                    "definelong",
                ]) =>
            {
                Word::EndDefinition
            }
            "endfunction" | "endprocedure" | "enddefinelong" => Word::EndDefinition,
            "define" => Word::Define,
            "definelong" => Word::DefineLong,
            "undef" => Word::Undefine,
            "if" => Word::If,
            "ifdef" => Word::IfDefined,
            "ifndef" => Word::IfUndefined,
            "elseif" => Word::ElseIf,
            "else" => Word::Else,
            "endif" => Word::EndIf,
            "while" => Word::While,
            "endwhile" => Word::EndWhile,
            "foreach" => Word::Foreach,
            "endfor" => Word::EndForeach,
            "function" => Word::Function,
            "procedure" => Word::Procedure,
            "return" => Word::Return,
            "include" | "include_many" | "includeurl" => Word::Include,
            "include_once" => Word::IncludeOnce,

            "includesub" => Word::IncludeSub,
            "import" | "includedef" | "include_sprites" => Word::Import,
            "startsub" => Word::StartSub,
            "endsub" => Word::EndSub,
            "theme" => Word::Theme,
            "assert" => Word::Assert,
            "log" | "dump_memory" | "option" => Word::Ignored,
            _ => return None,
        };
        return Some((word, cursor.after_space().rest, is_unquoted));
    }
}

/// Reads the lines of `text` that lie in `part`.
pub(super) fn parse(source: SourceId, text: &Arc<str>, part: Range<usize>) -> Rc<[Node]> {
    let start = part.end - text[part.clone()].trim_start_matches('\u{feff}').len();
    let mut parser = Parser { source, whole: text, text: &text[..part.end], position: start };
    parser.block(&[], 0).0
}

struct Parser<'a> {
    source: SourceId,
    whole: &'a Arc<str>,
    text: &'a str,
    position: usize,
}

impl<'a> Parser<'a> {
    fn next_line(&mut self) -> Option<&'a str> {
        let (line, next) =
            (self.position < self.text.len()).then(|| joined_line(self.text, self.position))?;
        self.position = next;
        Some(line.trim())
    }

    /// The nodes up to a directive with one of the words `ends`, and that directive.
    fn block(&mut self, ends: &[Word], depth: usize) -> (Rc<[Node]>, Option<(Origin, Directive)>) {
        let mut nodes = Vec::new();
        loop {
            let start = self.position;
            let Some(line) = self.next_line() else { return (nodes.into(), None) };
            let Some(directive) = self.directive(line) else {
                nodes.push(self.text_node(start, line));
                continue;
            };
            let origin = Origin { source: self.source, range: range_in(self.text, line) };
            if ends.contains(&directive.word) {
                return (nodes.into(), Some((origin, directive)));
            }
            nodes.push(Node { origin, kind: self.with_body(directive, depth) });
        }
    }

    fn text_node(&mut self, start: usize, line: &str) -> Node {
        let opens_comment = line.starts_with("/'") && !line.contains("'/");
        while opens_comment && self.next_line().is_some_and(|line| !line.ends_with("'/")) {}
        let is_comment = opens_comment
            || line.starts_with('\'')
            || line.starts_with("/'") && line.ends_with("'/");
        let kind = if is_comment { NodeKind::Comment } else { NodeKind::Text };
        Node {
            origin: Origin { source: self.source, range: range(start, self.position) },
            kind: kind(self.whole.clone()),
        }
    }

    fn directive(&mut self, line: &'a str) -> Option<Directive> {
        let (word, mut argument, is_unquoted) = classify(line)?;
        if let Some((before, _)) = argument.strip_suffix("'/").and_then(|it| it.rsplit_once("/'")) {
            argument = before.trim_end();
        }
        // A JSON value may run over several lines.
        if let Some((_, value)) = argument.split_once('=').filter(|_| word == Word::Assign)
            && value.trim_start().starts_with(['{', '['])
            && let value_start = usize::from(range_in(self.text, value).start())
            && let Some((_, length)) = leading_json(&self.text[value_start..])
            && length > value.len()
        {
            argument =
                &self.text[range_in(self.text, argument).start().into()..value_start + length];
            self.position = joined_line(self.text, value_start + length).1;
        }
        let argument = argument.replace("\\\r\n", "").replace("\\\n", "");
        Some(Directive { word, argument, is_unquoted, body: Rc::new([]), alternatives: Vec::new() })
    }

    fn with_body(&mut self, mut directive: Directive, depth: usize) -> NodeKind {
        const BRANCH_ENDS: &[Word] = &[Word::ElseIf, Word::Else, Word::EndIf];
        let ends: &[Word] = match directive.word {
            Word::If | Word::IfDefined | Word::IfUndefined => BRANCH_ENDS,
            Word::While => &[Word::EndWhile],
            Word::Foreach => &[Word::EndForeach],
            Word::StartSub => &[Word::EndSub],
            Word::Function
                if directive.argument.contains("return")
                    && one_line_result(&directive.argument).is_some() =>
            {
                &[]
            }
            Word::Function | Word::Procedure | Word::DefineLong => &[Word::EndDefinition],
            _ => &[],
        };
        if ends.is_empty() {
            return NodeKind::Directive(directive);
        }
        if depth >= MAX_NESTING {
            self.position = self.text.len();
            return NodeKind::Fault("directives nest too deep here, so the rest is not read");
        }
        let mut end;
        (directive.body, end) = self.block(ends, depth + 1);
        while let Some((origin, mut next)) =
            end.take_if(|(_, it)| matches!(it.word, Word::ElseIf | Word::Else))
        {
            (next.body, end) = self.block(ends, depth + 1);
            directive.alternatives.push(Node { origin, kind: NodeKind::Directive(next) });
        }
        // PlantUML lets the end of the text close a condition or a part.
        if end.is_none() && ends != BRANCH_ENDS && directive.word != Word::StartSub {
            return NodeKind::Fault("this block is never closed");
        }
        NodeKind::Directive(directive)
    }
}

/// The expression of `!function $f($a) !return expression`.
pub(super) fn one_line_result(header: &str) -> Option<&str> {
    header.match_indices(')').find_map(|(at, _)| {
        let mut after = Cursor::new(&header[at + 1..]).after_space();
        after.eat("!");
        after.eat_phrase("return").then_some(after.rest)
    })
}
