//! The ways in which each kind of diagram spells a name.

use super::cursor::{Cursor, QUOTES, is_name, is_word};

/// A name as it is written, without its brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mention<'a> {
    pub(crate) form: Form,
    pub(crate) text: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Word,
    Quoted,
    /// `(Use case)`.
    UseCase,
    /// `:Actor:`.
    Actor,
    /// `[Component]` or `() Interface`.
    Component,
    /// `(A, B)`.
    Couple,
    /// `[*]` or `(*)`, with the brackets.
    Terminal,
    /// `A[H]` or `[H*]`, whole.
    History,
    /// `==Name==`.
    Bar,
}

impl Form {
    pub(super) fn of(self, text: &str) -> Mention<'_> {
        Mention { form: self, text }
    }
}

pub(super) fn participant<'a>(cursor: &mut Cursor<'a>) -> Option<Mention<'a>> {
    cursor.take_some(|it| is_name(it) || it == '@').map(|text| Form::Word.of(text))
}

pub(super) fn plain<'a>(cursor: &mut Cursor<'a>) -> Option<Mention<'a>> {
    cursor.take_some(is_name).map(|text| Form::Word.of(text))
}

/// Any run of characters but blanks, quotes, braces and `stops`.
pub(super) fn loose<'a>(cursor: &mut Cursor<'a>, stops: [char; 2]) -> Option<Mention<'a>> {
    let ends = |it: char| {
        it.is_whitespace() || matches!(it, '{' | '}') || QUOTES.contains(&it) || stops.contains(&it)
    };
    cursor.take_some(|it| !ends(it)).map(|text| Form::Word.of(text))
}

/// A class in a relation: words joined by single marks, such as `a.b::c` or `my-class`.
pub(super) fn class<'a>(cursor: &mut Cursor<'a>) -> Option<Mention<'a>> {
    let is_part = |it| is_word(it) || it == '$';
    let is_joint = |it: char| {
        !(is_part(it) || it.is_whitespace() || "#\\:{}<>,".contains(it) || QUOTES.contains(&it))
    };
    let start = *cursor;
    cursor.take_while(is_part);
    while !matches!(cursor.peek(), 0 | b' ') {
        let mut next = *cursor;
        if !next.eat_any(&["::", "\\\\"]) {
            next.rest = next.rest.strip_prefix(is_joint).unwrap_or(next.rest);
        }
        if next.take_some(is_part).is_none() {
            break;
        }
        *cursor = next;
    }
    Some(Form::Word.of(cursor.since(start))).filter(|name| !name.text.is_empty())
}

/// The name that starts a relation. In `A-B` and `a.b`, the last joint is the arrow.
pub(super) fn before_arrow<'a>(
    cursor: &mut Cursor<'a>,
    scan: impl FnOnce(&mut Cursor<'a>) -> Option<Mention<'a>>,
) -> Option<Mention<'a>> {
    let start = *cursor;
    let name = scan(cursor)?;
    let mut length = name.text.len();
    if name.form == Form::Word
        && (name.text.ends_with('.') && !cursor.rest.starts_with(" -")
            || matches!(cursor.after_space().peek(), 0 | b':'))
    {
        let joint = name.text.rfind(['-', '.', '=']).unwrap_or(length);
        length = name.text[..joint].trim_end_matches('.').len();
    }
    if length == name.text.len() || length == 0 {
        return Some(name);
    }
    *cursor = start;
    Some(Form::Word.of(cursor.take(length)))
}

pub(super) fn couple<'a>(cursor: &mut Cursor<'a>) -> Option<Mention<'a>> {
    cursor.attempt(|cursor| {
        let inner = cursor.between('(', ')')?;
        let (left, right) = inner.split_once(',')?;
        let is_one = |name: &str| !name.trim().is_empty() && !name.trim().contains([' ', ',']);
        (is_one(left) && is_one(right)).then(|| Form::Couple.of(inner))
    })
}

/// An element of a use case or component diagram.
pub(super) fn element<'a>(cursor: &mut Cursor<'a>) -> Option<Mention<'a>> {
    cursor.attempt(|cursor| {
        if cursor.eat("()") {
            cursor.skip_space();
            return cursor
                .quoted()
                .or_else(|| cursor.take_some(is_name))
                .map(|text| Form::Component.of(text));
        }
        let shape = match cursor.peek() {
            b'(' => Form::UseCase.of(cursor.between('(', ')')?),
            b':' => Form::Actor.of(cursor.between(':', ':')?),
            b'[' => Form::Component.of(cursor.between('[', ']').filter(|it| !it.contains('['))?),
            _ => return plain(cursor),
        };
        // The business variant.
        cursor.eat("/");
        (shape.text != "*").then_some(shape)
    })
}

fn bar<'a>(cursor: &mut Cursor<'a>) -> Option<Mention<'a>> {
    let rule = |cursor: &mut Cursor| (cursor.take_while(|it| it == '=').len() > 1).then_some(());
    cursor.attempt(|cursor| {
        rule(cursor)?;
        cursor.skip_space();
        let name = cursor.take_some(|it| is_name(it) || it == ':')?;
        cursor.skip_space();
        rule(cursor).map(|()| Form::Bar.of(name))
    })
}

/// An end of a transition. A name may hold colons, so one starts the label only if it has to.
pub(super) fn vertex<'a>(cursor: &mut Cursor<'a>) -> Option<Mention<'a>> {
    let start = *cursor;
    match cursor.peek() {
        b'=' => return bar(cursor),
        b'[' if cursor.eat("[*]") => return Some(Form::Terminal.of(cursor.since(start))),
        _ => {}
    }
    let mut name = cursor.take_while(|it| is_name(it) || it == ':');
    if cursor.peek() == b'[' && cursor.eat_any(&["[H]", "[H*]"]) {
        return Some(Form::History.of(cursor.since(start)));
    }
    let next = cursor.after_space();
    let is_whole = matches!(next.peek(), 0 | b':')
        || super::Arrow::scan(&mut { next }, super::Mode::Transition).is_some();
    if let Some(colon) = name.rfind(':').filter(|&colon| !is_whole || colon + 1 == name.len()) {
        *cursor = start;
        name = cursor.take(colon);
    }
    if cursor.rest == ":" {
        cursor.take(1);
    }
    (!name.is_empty()).then(|| Form::Word.of(name))
}

/// A node of a legacy activity.
pub(super) fn step<'a>(cursor: &mut Cursor<'a>) -> Option<Mention<'a>> {
    let start = *cursor;
    match cursor.peek() {
        b'=' => bar(cursor),
        b'(' => cursor.attempt(|cursor| {
            cursor
                .between('(', ')')
                .filter(|it| it.starts_with('*'))
                .map(|_| Form::Terminal.of(cursor.since(start)))
        }),
        _ => plain(cursor),
    }
}

/// What a note in a class diagram is attached to, up to the colon that starts its text.
pub(super) fn note_target<'a>(cursor: &mut Cursor<'a>) -> Option<Mention<'a>> {
    let start = *cursor;
    loop {
        let part = loose(cursor, [':', '<']).map_or("", |part| part.text);
        let in_parameters = part.contains('(') && !part.contains(')');
        let after_scope = cursor.rest.strip_prefix("::");
        if in_parameters || part.ends_with("operator") {
            cursor.take_while(|it| !it.is_whitespace());
        } else if after_scope.is_some_and(|rest| !rest.starts_with(QUOTES)) {
            cursor.take(2);
            continue;
        }
        return Some(Form::Word.of(cursor.since(start))).filter(|name| !name.text.is_empty());
    }
}
