//! Why a line cannot be read, and the choice between two readings of it.

use std::borrow::Cow;

use super::Language;
use crate::SyntaxError;
use crate::diagram::lex::{Cursor, Mode, Names};
use crate::span::range_in;

pub(super) type Outcome<'a, T = ()> = Result<T, Fault<'a>>;

pub(super) enum Fault<'a> {
    /// No rule fits the line.
    Unknown,
    /// It starts as a statement of this mode, which `rest` does not continue.
    Malformed { mode: Mode, rest: &'a str },
    /// It is well formed, but cannot stand here.
    Misplaced { message: Cow<'static, str>, help: Cow<'static, str> },
}

impl Fault<'_> {
    pub(super) fn misplaced(
        message: impl Into<Cow<'static, str>>,
        help: impl Into<Cow<'static, str>>,
    ) -> Self {
        Fault::Misplaced { message: message.into(), help: help.into() }
    }

    /// A line such as `else` or `endif` with no `opener` before it.
    pub(super) fn stray(opener: &str) -> Self {
        Self::misplaced(
            format!("there is no open {opener} here"),
            "Remove this line, or open the block above it.",
        )
    }

    /// Whether another reading of the line is worth trying.
    pub(super) fn is_syntax(&self) -> bool {
        !matches!(self, Fault::Misplaced { .. })
    }

    pub(super) fn into_error(self, source: &str, line: &str, language: Language) -> SyntaxError {
        let mut range = range_in(source, line);
        let (message, help) = match self {
            Fault::Misplaced { message, help } => (message.into_owned(), help.into_owned()),
            Fault::Unknown => (
                format!("this line is not a statement of {}", language.noun()),
                "Check its spelling, or start it with `'` to make it a comment.".to_owned(),
            ),
            Fault::Malformed { mode, rest } => {
                let (noun, example) = describe(mode);
                let message = match rest.split_whitespace().next() {
                    Some(word) => {
                        range = range_in(source, rest);
                        format!(
                            "`{}` cannot stand here in {noun}",
                            word.chars().take(30).collect::<String>()
                        )
                    }
                    None => format!("the line ends in the middle of {noun}"),
                };
                (message, format!("The usual form is `{example}`."))
            }
        };
        SyntaxError { range, message, help: Some(help) }
    }
}

/// What a mode's statement is called, and an example of it.
fn describe(mode: Mode) -> (&'static str, &'static str) {
    match mode {
        Mode::Message => ("a message", "A -> B : label"),
        Mode::Relation => ("a relation", "A \"1\" --> \"*\" B : label"),
        Mode::Link => ("a link", "Actor --> (Use case) : label"),
        Mode::Transition => ("a transition", "A --> B : label"),
        Mode::LegacyArrow => ("an arrow", "\"Step\" -->[label] \"Next step\""),
        Mode::Declaration(Names::Participant) => {
            ("a declaration", "participant \"Long name\" as A <<stereotype>> #color")
        }
        Mode::Declaration(Names::Class) => {
            ("a declaration", "class \"Long name\" as A <<stereotype>> #color {")
        }
        Mode::Declaration(Names::Package) => {
            ("a declaration", "package \"Long name\" as A <<stereotype>> #color {")
        }
        Mode::Declaration(Names::Element) => {
            ("a declaration", "usecase \"Long name\" as A <<stereotype>> #color")
        }
        Mode::Declaration(Names::State) => {
            ("a declaration", "state \"Long name\" as A <<stereotype>> #color {")
        }
        Mode::Note(_) => ("a note", "note right of A : text"),
        Mode::Reference => ("a reference", "ref over A, B : label"),
        Mode::Control => ("a condition", "if (condition) then (label)"),
    }
}

/// Whether what follows a line's first word looks like the rest of a link, so that the word is a name.
pub(super) fn looks_linked(after_word: Cursor) -> bool {
    let mut next = after_word.after_space();
    match next.peek() {
        b'-' | b'.' | b'=' | b':' | b'*' | b'+' | b'^' | b'|' | b'}' | b'/' | b'\\' | b'~' => true,
        b'<' => !next.rest.starts_with("<<") || next.peek_at(2) == b'-',
        b'o' | b'x' | b'#' => matches!(next.peek_at(1), b'-' | b'.' | b'<'),
        b'"' => next.quoted().is_some() && next.after_space().peek() != b'"' && looks_linked(next),
        _ => false,
    }
}

/// Reads a line whose first word may be a keyword or a name, trying the likelier reading first.
/// `read` is told whether to take the line as a link.
pub(super) fn keyword_or_link<'a>(
    after_word: Cursor<'a>,
    mut read: impl FnMut(bool) -> Outcome<'a>,
) -> Outcome<'a> {
    let is_link = looks_linked(after_word);
    let first = match read(is_link) {
        Err(fault) if fault.is_syntax() => fault,
        outcome => return outcome,
    };
    read(!is_link).map_err(|second| match (first, second) {
        (_, second @ Fault::Misplaced { .. }) => second,
        // A link that fails after its arrow says more than "unknown".
        (Fault::Unknown, Fault::Malformed { mode, rest })
            if !is_link && has_arrow_before(after_word.rest, rest) =>
        {
            Fault::Malformed { mode, rest }
        }
        (first, _) => first,
    })
}

fn has_arrow_before(line: &str, rest: &str) -> bool {
    let before = &line[..line.len().saturating_sub(rest.len())];
    ["->", "<-", "--", ".."].iter().any(|arrow| before.contains(arrow))
}
