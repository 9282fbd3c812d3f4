//! Model text as identifiers, strings and comments that stay valid whatever it holds.

use std::collections::HashSet;
use std::fmt::Write;

use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};
use itertools::Itertools;

use super::Target;

/// What emitted code itself names, in any target.
const TAKEN: &str = "driver oclave code self this super";
const PYTHON: &str = "and as assert async await break class continue def del elif else except finally \
    for from global if import in is lambda nonlocal not or pass raise return try while with yield \
    pytest len sum abs max min l";
const JAVA: &str = "abstract assert boolean break byte case catch char class const continue default \
    do double else enum extends false final finally float for goto if implements import instanceof \
    int interface long native new null package private protected public return short static strictfp \
    switch synchronized throw throws transient true try var void volatile while yield clone equals \
    finalize getClass hashCode notify notifyAll toString wait";
const TYPESCRIPT: &str = "arguments await break case catch class const continue debugger default \
    delete do else enum eval export extends false finally for function if implements import in \
    instanceof interface let new null package private protected public return static switch throw \
    true try typeof undefined var void while with yield expect test";
const RUST: &str = "abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
    return static struct trait true try type typeof unsafe unsized use virtual where while yield it \
    object main";

/// Hands out identifiers that differ from each other and from the target's keywords.
#[derive(Clone)]
pub(super) struct Names {
    target: Target,
    taken: HashSet<String>,
}

impl Names {
    pub(super) fn new(target: Target) -> Self {
        Self { target, taken: TAKEN.split(' ').map(str::to_owned).collect() }
    }

    /// For a variable or a function.
    pub(super) fn fresh(&mut self, words: &str) -> String {
        match self.target {
            Target::Pytest | Target::Rust => self.claim(snake(words), "_"),
            Target::Junit | Target::Vitest => {
                self.claim(starting_well(letters(words).to_lower_camel_case(), "n"), "")
            }
        }
    }

    pub(super) fn fresh_type(&mut self, words: &str) -> String {
        self.claim(pascal(words), "")
    }

    fn claim(&mut self, mut name: String, joint: &str) -> String {
        if self.target == Target::Junit {
            name = ascii_java(&name).replace('\\', "");
        }
        let numbered = (2..).map(|number| format!("{name}{joint}{number}"));
        let mut candidates = std::iter::once(name.clone()).chain(numbered);
        let is_free = |it: &String| !is_keyword(it, self.target) && !self.taken.contains(it);
        let free = candidates.find(is_free).unwrap_or_default();
        self.taken.insert(free.clone());
        free
    }
}

pub(super) fn is_keyword(name: &str, target: Target) -> bool {
    [PYTHON, JAVA, TYPESCRIPT, RUST][target as usize].split(' ').any(|word| word == name)
}

pub(super) fn snake(words: &str) -> String {
    starting_well(letters(words).to_snake_case(), "n")
}

pub(super) fn pascal(words: &str) -> String {
    starting_well(letters(words).to_upper_camel_case(), "N")
}

/// What is left of a name when case and punctuation do not count. Drivers bind by it.
pub(super) fn normal(name: &str) -> String {
    let own = name.rsplit("::").next().unwrap_or(name).trim_start_matches("r#");
    own.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn letters(words: &str) -> String {
    let is_safe =
        |it: char| it.is_ascii_digit() || unicode_ident::is_xid_start(it) && it.len_utf16() == 1;
    words.chars().map(|it| if is_safe(it) { it } else { ' ' }).collect()
}

fn starting_well(name: String, letter: &str) -> String {
    if name.starts_with(char::is_alphabetic) { name } else { format!("{letter}{name}") }
}

/// Whether it is invisible, or ends a line or turns its direction.
fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

pub(super) fn quoted(text: &str, target: Target) -> String {
    // The formatters of these two take whichever quote needs fewer escapes.
    let prefers_single = matches!(target, Target::Pytest | Target::Vitest)
        && text.matches('"').count() > text.matches('\'').count();
    let quote = if prefers_single { '\'' } else { '"' };
    let mut code = String::from(quote);
    for character in text.chars() {
        let _ = match character {
            '\n' => write!(code, "\\n"),
            '\r' => write!(code, "\\r"),
            '\t' => write!(code, "\\t"),
            _ if character == '\\' || character == quote => write!(code, "\\{character}"),
            _ if !is_unprintable(character) => write!(code, "{character}"),
            _ if target == Target::Rust => write!(code, "{}", character.escape_unicode()),
            _ => write!(code, "\\u{:04x}", character as u32),
        };
    }
    code.push(quote);
    code
}

/// Words for a line comment. Java reads `\u` even there.
pub(super) fn prose(text: &str) -> String {
    let words = text.split(|it: char| it.is_whitespace() || is_unprintable(it));
    words.filter(|word| !word.is_empty()).join(" ").replace("\\u", "\\ u")
}

/// Java source that reads the same in any encoding.
pub(super) fn ascii_java(code: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit).ok().filter(u8::is_ascii) {
        Some(byte) => char::from(byte).to_string(),
        None => format!("\\u{unit:04x}"),
    };
    if code.is_ascii() { code.to_owned() } else { code.encode_utf16().map(unit).collect() }
}
