//! Splits a line of a class's body. PlantUML draws any text, so what has no known form stays text.

use crate::diagram::lex::{Cursor, is_word};
use crate::diagram::structure::{Member, MemberKind, Modifiers, Parameter, Visibility};
use crate::span::{range_in, text_in};

/// `None` for a separator.
pub(super) fn read(source: &str, line: &str) -> Option<Member> {
    if matches!(line.as_bytes(), [a @ (b'-' | b'=' | b'.' | b'_'), b, ..] if a == b && line.ends_with(&line[..2]))
    {
        return None;
    }
    let mut marks = Marks::default();
    let text = marks.strip_leading(line);
    let signature = Signature::of(marks.strip_trailing(text), &mut marks);
    let label = |part: Option<&str>| part.map(|part| text_in(source, part));
    let (kind, typed, parameters) = match signature {
        Some(Signature { typed, parameters: None }) if !marks.is_method => {
            (MemberKind::Attribute, typed, "")
        }
        Some(Signature { typed, parameters }) => {
            (MemberKind::Operation, typed, parameters.unwrap_or_default())
        }
        None => (MemberKind::Text, Typed::untyped(text), ""),
    };
    Some(Member {
        range: range_in(source, line),
        kind,
        visibility: marks.visibility,
        modifiers: marks.modifiers,
        name: text_in(source, typed.name),
        type_text: label(typed.type_text),
        multiplicity: label(typed.multiplicity),
        default: label(typed.default),
        parameters: split_commas(parameters).map(|text| parameter(source, text)).collect(),
    })
}

/// The names of `RED, GREEN, BLUE`, if that is all the line holds.
pub(super) fn literals(line: &str) -> Option<impl Iterator<Item = &str>> {
    let names = line.trim_end_matches([',', ';']).split(',').map(str::trim);
    names.clone().all(is_identifier).then_some(names)
}

fn parameter(source: &str, text: &str) -> Parameter {
    let mut cursor = Cursor::new(text);
    cursor.attempt(|it| {
        (it.eat_any(&["in ", "out ", "inout ", "final "]) && it.rest.starts_with(is_word))
            .then_some(())
    });
    let typed = Typed::of(cursor.rest, &mut Marks::default()).unwrap_or(Typed::untyped(text));
    let label = |part: Option<&str>| part.map(|part| text_in(source, part));
    Parameter {
        range: range_in(source, text),
        name: text_in(source, typed.name),
        type_text: label(typed.type_text),
        multiplicity: label(typed.multiplicity),
        default: label(typed.default),
    }
}

#[derive(Default)]
struct Marks {
    visibility: Option<Visibility>,
    modifiers: Modifiers,
    is_method: bool,
}

impl Marks {
    /// Takes note of a word from between braces, and says whether it is a property.
    fn property(&mut self, word: &str) -> bool {
        let modifiers = &mut self.modifiers;
        match Cursor::new(word.trim_start()).keyword().bytes() {
            b"static" | b"classifier" => modifiers.is_static = true,
            b"abstract" => modifiers.is_abstract = true,
            b"query" => modifiers.is_query = true,
            b"readonly" | b"frozen" => modifiers.is_read_only = true,
            b"async" => modifiers.is_async = true,
            b"derived" => modifiers.is_derived = true,
            b"ordered" => modifiers.is_ordered = true,
            b"nonunique" | b"bag" => modifiers.is_non_unique = true,
            b"sequence" | b"seq" => (modifiers.is_ordered, modifiers.is_non_unique) = (true, true),
            b"method" => self.is_method = true,
            b"field" | b"unique" | b"unordered" | b"id" | b"union" | b"subsets" | b"redefines"
            | b"leaf" => {}
            _ => return false,
        }
        true
    }

    fn properties(&mut self, list: &str) -> bool {
        list.split(',').filter(|word| self.property(word)).count() > 0
    }

    /// Takes note of a programming language's keyword, and says whether it is one.
    fn keyword(&mut self, word: &str) -> bool {
        match word {
            "public" => self.visibility = Some(Visibility::Public),
            "private" => self.visibility = Some(Visibility::Private),
            "protected" => self.visibility = Some(Visibility::Protected),
            "static" | "abstract" | "async" | "readonly" => return self.property(word),
            "final" | "virtual" | "override" | "explicit" | "inline" | "constexpr" => {}
            _ => return false,
        }
        true
    }

    fn strip_leading<'a>(&mut self, line: &'a str) -> &'a str {
        let mut cursor = Cursor::new(line);
        while cursor.attempt(|cursor| self.leading(cursor)).is_some() {
            cursor.skip_space();
        }
        cursor.rest
    }

    fn leading(&mut self, cursor: &mut Cursor) -> Option<()> {
        let mark = cursor.peek();
        match mark {
            b'{' => return cursor.between('{', '}').filter(|list| self.properties(list)).map(drop),
            b'<' => cursor.rest = cursor.rest.strip_prefix("<<")?.split_once(">>")?.1,
            b'a'..=b'z' => {
                let word = cursor.take_while(|it| it.is_ascii_lowercase());
                let is_before_name = cursor.skip_space() && cursor.rest.starts_with(is_word);
                return (is_before_name && self.keyword(word)).then_some(());
            }
            // Doubled, these are markup.
            b'+' | b'-' | b'#' | b'~' | b'*' | b'/' if cursor.peek_at(1) != mark => {
                match mark {
                    b'+' => self.visibility = Some(Visibility::Public),
                    b'-' => self.visibility = Some(Visibility::Private),
                    b'#' => self.visibility = Some(Visibility::Protected),
                    b'~' => self.visibility = self.visibility.or(Some(Visibility::Package)),
                    b'/' => self.modifiers.is_derived = true,
                    _ => {}
                }
                cursor.take(1);
            }
            _ => return None,
        }
        Some(())
    }

    fn strip_trailing<'a>(&mut self, mut text: &'a str) -> &'a str {
        loop {
            text = text.trim_end();
            let shorter = match text.as_bytes().last() {
                Some(b';' | b',') => Some(&text[..text.len() - 1]),
                Some(b'}') => text
                    .rsplit_once('{')
                    .filter(|(before, list)| {
                        self.properties(list)
                            || before.ends_with([' ', '\t']) && !before.contains('=')
                    })
                    .map(|it| it.0),
                Some(b'>') if text.ends_with(">>") => text.rsplit_once("<<").map(|it| it.0),
                _ => None,
            };
            match shorter {
                Some(shorter) => text = shorter,
                None => return text,
            }
        }
    }
}

struct Signature<'a> {
    typed: Typed<'a>,
    /// What stands between an operation's brackets.
    parameters: Option<&'a str>,
}

impl<'a> Signature<'a> {
    fn of(text: &'a str, marks: &mut Marks) -> Option<Self> {
        let open = find_outside(text, |byte| matches!(byte, b'(' | b':' | b'='));
        let Some(open) = open.filter(|&at| text.as_bytes()[at] == b'(') else {
            return Some(Signature { typed: Typed::of(text, marks)?, parameters: None });
        };
        let inner = &text[open + 1..];
        let close = find_outside(inner, |byte| byte == b')')?;
        let mut typed = Typed::type_first(text[..open].trim_end())?;
        let mut after = Cursor::new(&inner[close + 1..]).after_space();
        if after.peek() == b'{' {
            after.rest = marks.strip_leading(after.rest);
        }
        while after.eat_any(&["const", "noexcept", "override", "final", "= 0", "=0"]) {
            after.skip_space();
        }
        if after.eat_any(&[":", "->"]) || typed.type_text.is_none() && is_type(after.rest) {
            typed.set_type(after.rest);
        } else if !after.at_end() && !after.eat_any(&["throws ", "="]) {
            return None;
        }
        Some(Signature { typed, parameters: Some(&inner[..close]) })
    }
}

/// `name : Type [0..1] = default` or `Type name = default`.
struct Typed<'a> {
    name: &'a str,
    type_text: Option<&'a str>,
    multiplicity: Option<&'a str>,
    default: Option<&'a str>,
}

impl<'a> Typed<'a> {
    fn untyped(name: &'a str) -> Self {
        Typed { name, type_text: None, multiplicity: None, default: None }
    }

    fn of(text: &'a str, marks: &mut Marks) -> Option<Self> {
        let (text, default) = match find_outside(text, |byte| byte == b'=') {
            Some(at) => (&text[..at], Some(text[at + 1..].trim_start_matches('>').trim())),
            None => (text, None),
        };
        let text = marks.strip_trailing(text);
        let mut typed = match find_outside(text, |byte| byte == b':') {
            Some(at) => {
                let (name, multiplicity) = split_multiplicity(marks.strip_trailing(&text[..at]));
                let mut typed =
                    Typed { multiplicity, ..Typed::untyped(is_identifier(name).then_some(name)?) };
                typed.set_type(&text[at + 1..]);
                typed
            }
            None => Typed::type_first(text)?,
        };
        typed.default = default.filter(|default| !default.is_empty());
        // Neither `a == b` nor C++'s `operator=(…)` gives a value.
        let is_other = |default: &str| {
            default.starts_with('=') || typed.name == "operator" && default.starts_with('(')
        };
        (!default.is_some_and(is_other)).then_some(typed)
    }

    /// `Type name`, or only a name.
    fn type_first(text: &'a str) -> Option<Self> {
        let (text, multiplicity) = split_multiplicity(text);
        let before = text.trim_end_matches(|it| is_word(it) || it == '$');
        let name = Some(&text[before.len()..]).filter(|name| is_identifier(name))?;
        let mut typed = Typed { multiplicity, ..Typed::untyped(name) };
        if !before.is_empty() {
            (before.ends_with([' ', '\t', '*', '&', '>', ']']) && is_type(before.trim_end()))
                .then_some(())?;
            typed.set_type(before);
        }
        Some(typed)
    }

    fn set_type(&mut self, text: &'a str) {
        let (text, multiplicity) = split_multiplicity(text.trim());
        self.type_text = Some(text).filter(|text| !text.is_empty());
        self.multiplicity = multiplicity.or(self.multiplicity);
    }
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with(|it: char| it.is_ascii_digit())
        && text.chars().all(|it| is_word(it) || it == '$')
}

/// Whether `text` is one type rather than several words of prose.
fn is_type(mut text: &str) -> bool {
    const QUALIFIERS: &[&str] =
        &["const", "unsigned", "signed", "long", "short", "struct", "enum", "volatile", "mutable"];
    while let Some(space) = find_outside(text, |byte| byte.is_ascii_whitespace()) {
        let (word, rest) = (&text[..space], text[space..].trim_start());
        if !QUALIFIERS.contains(&word) {
            return word.starts_with(is_word)
                && (rest.starts_with(['*', '&', '[', '<']) || rest.starts_with("const"));
        }
        text = rest;
    }
    text.starts_with(is_word)
}

/// Takes `[0..1]` or `[*]` off the end. `[]` and `[int]` belong to the type.
fn split_multiplicity(text: &str) -> (&str, Option<&str>) {
    let bounds = text.strip_suffix(']').and_then(|text| text.rsplit_once('['));
    match bounds.filter(|(_, bounds)| {
        bounds.trim_start().starts_with(|it: char| it.is_ascii_digit() || it == '*')
    }) {
        Some((before, bounds)) => (before.trim_end(), Some(bounds.trim())),
        None => (text, None),
    }
}

/// The first byte that `accept` likes outside all brackets and quotes. `::` is never found.
fn find_outside(text: &str, accept: impl Fn(u8) -> bool) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut depth = 0usize;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => {}
            b':' if bytes.get(at + 1) == Some(&b':') => at += 1,
            _ if depth == 0 && accept(byte) => return Some(at),
            b'"' => at += memchr::memchr(b'"', &bytes[at + 1..]).map_or(0, |length| length + 1),
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b'>' if at > 0 && matches!(bytes[at - 1], b'-' | b'=') => {}
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    None
}

fn split_commas(mut text: &str) -> impl Iterator<Item = &str> {
    let parts = std::iter::from_fn(move || {
        let (part, rest) =
            text.split_at(find_outside(text, |byte| byte == b',').unwrap_or(text.len()));
        let part = (!text.is_empty()).then(|| part.trim());
        text = rest.strip_prefix(',').unwrap_or(rest);
        part
    });
    parts.filter(|part| !part.is_empty())
}
