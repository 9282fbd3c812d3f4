//! The numbering and guard before a message: `[predecessors/][number] [*][[guard]] [:]`.

use crate::{Name, TextRange, TextSize};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Prefix {
    pub predecessors: Vec<Number>,
    pub number: Option<Number>,
    /// Whether there is a `*`.
    pub repeats: bool,
    /// What is between the square brackets, trimmed.
    pub guard: Option<TextRange>,
    /// The rest of the label, trimmed.
    pub rest: TextRange,
}

/// `1.2`, `3a`, `B2`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    pub text: Name,
    pub range: TextRange,
    /// One for each level of nesting; never empty.
    pub parts: Vec<NumberPart>,
}

/// `B2a` has thread `B`, index 2 and letter `a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NumberPart {
    pub thread: Option<char>,
    pub index: u32,
    pub letter: Option<char>,
}

/// Splits a label, prose or not. Digits are a number only before `:`, `. `, `) `, a guard or a call, so `200 OK` has none.
pub fn split_prefix(text: &str, base: TextSize) -> Prefix {
    let mut cursor = Cursor { rest: text, end: base + TextSize::of(text) };
    cursor.skip_space();
    let mut numbered = cursor;
    let (predecessors, number) = match numbered.numbering() {
        Some((predecessors, number)) => {
            cursor = numbered;
            (predecessors, Some(number))
        }
        None => (Vec::new(), None),
    };
    let repeats = cursor.star();
    let guard = cursor.guard();
    if (number.is_some() || repeats || guard.is_some()) && cursor.eat(":") {
        cursor.skip_space();
    }
    // `1: [guard] call()` is as common as `1 [guard]: call()`.
    let repeats = repeats || cursor.star();
    let guard = guard.or_else(|| cursor.guard());
    Prefix { predecessors, number, repeats, guard, rest: cursor.trimmed(cursor.rest.len()) }
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    rest: &'a str,
    end: TextSize,
}

impl Cursor<'_> {
    fn offset(&self) -> TextSize {
        self.end - TextSize::of(self.rest)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn eat_if(&mut self, wanted: fn(&char) -> bool) -> Option<char> {
        let character = self.rest.chars().next().filter(wanted)?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start();
        while self.eat("\\n") {
            self.rest = self.rest.trim_start();
        }
    }

    /// The range of the next `length` bytes, less the space at their end.
    fn trimmed(&self, length: usize) -> TextRange {
        let mut text = self.rest[..length].trim_end();
        while let Some(shorter) = text.strip_suffix("\\n") {
            text = shorter.trim_end();
        }
        TextRange::at(self.offset(), TextSize::of(text))
    }

    fn numbering(&mut self) -> Option<(Vec<Number>, Number)> {
        let mut predecessors = Vec::new();
        let mut number = self.number()?;
        loop {
            let mut ahead = *self;
            ahead.skip_space();
            let is_last = ahead.eat("/");
            if !is_last && !ahead.eat(",") {
                // A list with no `/` after it is prose.
                return (predecessors.is_empty() && self.ends_number())
                    .then_some((predecessors, number));
            }
            ahead.skip_space();
            predecessors.push(std::mem::replace(&mut number, ahead.number()?));
            *self = ahead;
            if is_last {
                return self.ends_number().then_some((predecessors, number));
            }
        }
    }

    fn number(&mut self) -> Option<Number> {
        let start = *self;
        let mut parts = vec![self.part()?];
        loop {
            let mut ahead = *self;
            let Some(part) = ahead.eat(".").then(|| ahead.part()).flatten() else { break };
            parts.push(part);
            *self = ahead;
        }
        let text = &start.rest[..start.rest.len() - self.rest.len()];
        Some(Number {
            text: text.into(),
            range: TextRange::new(start.offset(), self.offset()),
            parts,
        })
    }

    fn part(&mut self) -> Option<NumberPart> {
        let thread = self.eat_if(char::is_ascii_uppercase);
        let (digits, rest) =
            self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        Some(NumberPart {
            thread,
            index: digits.parse().ok()?,
            letter: self.eat_if(char::is_ascii_lowercase),
        })
    }

    /// Whether what follows shows the digits before it to be a message's number. Skips to the next word.
    fn ends_number(&mut self) -> bool {
        let is_listed = self.eat(". ") || self.eat(") ") || self.eat(".\\n");
        let before = self.rest.len();
        self.skip_space();
        let is_spaced = self.rest.len() < before;
        if let Some(after) = self.rest.strip_prefix(':') {
            return !after
                .starts_with(|next: char| next.is_ascii_digit() || matches!(next, '=' | ':'));
        }
        let after_name = self
            .rest
            .trim_start_matches(|character: char| character.is_alphanumeric() || character == '_');
        let is_call = after_name.len() < self.rest.len()
            && (after_name.starts_with('(') || after_name.trim_start().starts_with(":="));
        let mut ahead = *self;
        is_listed || (is_spaced && is_call) || ahead.star() || ahead.guard().is_some()
    }

    /// A `*` is an iteration only before a guard or a colon; `**` is bold text and `2 * 3` a product.
    fn star(&mut self) -> bool {
        let mut ahead = *self;
        if !ahead.eat("*") {
            return false;
        }
        ahead.skip_space();
        let is_iteration = ahead.rest.starts_with(['[', ':']);
        if is_iteration {
            *self = ahead;
        }
        is_iteration
    }

    fn guard(&mut self) -> Option<TextRange> {
        // `[[…]]` is a hyperlink.
        let inside = self.rest.strip_prefix('[').filter(|inside| !inside.starts_with('['))?;
        let after = &inside[closing_bracket(inside)?..];
        self.rest = inside;
        self.skip_space();
        let guard = self.trimmed(self.rest.len() - after.len());
        self.rest = &after[1..];
        self.skip_space();
        Some(guard)
    }
}

/// The `]` that closes a bracket opened just before the text. Strings are skipped, but not the apostrophes of prose.
fn closing_bracket(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut depth, mut index) = (0_usize, 0);
    while let Some(&byte) = bytes.get(index) {
        match byte {
            b']' if depth == 0 => return Some(index),
            b']' => depth -= 1,
            b'[' => depth += 1,
            b'\'' | b'"' if !text[..index].ends_with(char::is_alphanumeric) => {
                index += memchr::memchr(byte, &bytes[index + 1..]).map_or(0, |length| length + 1);
            }
            _ => {}
        }
        index += 1;
    }
    None
}
