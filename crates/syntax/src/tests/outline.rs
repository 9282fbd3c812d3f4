//! A short form of any tree, made from its `Debug` output: no ranges, and no field that is empty.

use std::fmt::Debug;

use crate::diagram::lex::{Cursor, is_word};

/// Also checks that every text in `tree` is what stands at its range of `source`.
pub(super) fn outline(source: &str, tree: &impl Debug) -> String {
    value(source, &mut Cursor::new(&format!("{tree:?}")))
}

fn value(source: &str, cursor: &mut Cursor) -> String {
    if cursor.eat("Text { text: ") {
        let text = string(cursor);
        let (start, end) = cursor
            .take_while(|it| it != '}')
            .trim_start_matches(", range: ")
            .trim()
            .split_once("..")
            .unwrap();
        assert_eq!(text, format!("{:?}", &source[start.parse().unwrap()..end.parse().unwrap()]));
        cursor.take(1);
        let inner = &text[1..text.len() - 1];
        return if !inner.is_empty() && inner.chars().all(is_word) {
            inner.to_owned()
        } else {
            format!("'{inner}'")
        };
    }
    if cursor.peek() == b'"' {
        return string(cursor).to_owned();
    }
    let name = cursor.take_while(|it| is_word(it) || it == '.');
    if name.contains("..") || matches!(name, "None" | "false" | "Plain") {
        return String::new();
    }
    if !cursor.eat_any(&[" { ", "(", "["]) {
        return name.to_owned();
    }
    let mut parts = Vec::new();
    while !cursor.eat_any(&[" }", ")", "]"]) {
        let field = cursor.attempt(|it| it.take_some(is_word).filter(|_| it.eat(": ")));
        parts.extend(match (field, value(source, cursor)) {
            (_, inner) if inner.is_empty() => None,
            (Some(field), inner) if inner == "true" => Some(field.to_owned()),
            (None | Some("kind" | "name" | "statements" | "modifiers"), inner) => Some(inner),
            (Some(field), inner) => Some(format!("{field}={inner}")),
        });
        cursor.eat(", ");
    }
    let parts = parts.join(" ");
    match name {
        "" if parts.is_empty() => parts,
        "" => format!("[{parts}]"),
        "Some" | "Statement" | "Modifiers" => parts,
        // A variant that holds a struct of the same name is written once.
        _ if parts.starts_with(&format!("{name}(")) => parts,
        _ => format!("{name}({parts})"),
    }
}

fn string<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let start = *cursor;
    cursor.take(1);
    while !cursor.eat("\"") {
        cursor.eat("\\");
        cursor.take(cursor.rest.ceil_char_boundary(1));
    }
    cursor.since(start)
}
