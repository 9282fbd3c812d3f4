//! Quoting and unquoting of strings and names.

use std::borrow::Cow;
use std::fmt::Write;

use super::lexer::is_plain_name;
use crate::Name;

/// The OCL literal for a string.
pub fn quote_string(text: &str) -> String {
    quote_with('\'', text)
}

/// The name as OCL must spell it: as it is, or `_'name'` if it is a keyword or has odd characters.
pub fn quote_name(name: &str) -> Cow<'_, str> {
    if is_plain_name(name) {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(format!("_{}", quote_string(name)))
    }
}

pub(crate) fn quote_with(quote: char, text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push(quote);
    for character in text.chars() {
        match character {
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if character == quote || character == '\\' => quoted.extend(['\\', character]),
            _ if character.is_control() => _ = write!(quoted, "\\u{:04x}", u32::from(character)),
            _ => quoted.push(character),
        }
    }
    quoted.push(quote);
    quoted
}

/// The contents of a literal, given with both its quotes. An unknown escape stands for itself.
pub(crate) fn unquote(literal: &str) -> Name {
    let mut rest = &literal[1..literal.len() - 1];
    if !rest.contains('\\') {
        return rest.into();
    }
    let mut text = String::with_capacity(rest.len());
    while let Some((before, escape)) = rest.split_once('\\') {
        let (character, length) = read_escape(escape).unwrap_or(('\\', 0));
        text.push_str(before);
        text.push(character);
        rest = &escape[length..];
    }
    text.push_str(rest);
    text.into()
}

/// The character that the text after a backslash stands for, and how many bytes spell it.
fn read_escape(escape: &str) -> Option<(char, usize)> {
    let code = |length: usize| {
        let digits = escape
            .get(1..length)
            .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, length))
    };
    match escape.chars().next()? {
        'b' => Some(('\u{8}', 1)),
        'f' => Some(('\u{c}', 1)),
        'n' => Some(('\n', 1)),
        'r' => Some(('\r', 1)),
        't' => Some(('\t', 1)),
        'x' => code(3),
        'u' => code(5),
        character @ ('\\' | '\'' | '"') => Some((character, 1)),
        _ => None,
    }
}
