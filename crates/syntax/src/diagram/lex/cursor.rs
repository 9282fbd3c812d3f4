//! Scanners for the pieces that many statements share. One that fails consumes nothing.

pub(crate) const QUOTES: [char; 3] = ['"', '“', '”'];

pub(crate) fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || !character.is_ascii() && character.is_alphanumeric()
}

/// A character of a plain name, as states and use cases have.
pub(crate) fn is_name(character: char) -> bool {
    is_word(character) || character == '.'
}

/// A line's first word in lower case, for matching against keywords. Empty if it is too long for one.
pub(crate) struct Keyword {
    letters: [u8; 16],
    length: usize,
}

impl Keyword {
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.letters[..self.length]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub(crate) rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(rest: &'a str) -> Self {
        Cursor { rest }
    }

    /// The next byte; zero at the end.
    pub(crate) fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    pub(crate) fn peek_at(&self, distance: usize) -> u8 {
        self.rest.as_bytes().get(distance).copied().unwrap_or(0)
    }

    pub(crate) fn at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub(crate) fn at_space(&self) -> bool {
        self.rest.starts_with(char::is_whitespace)
    }

    pub(crate) fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    pub(crate) fn take_rest(&mut self) -> &'a str {
        self.take(self.rest.len())
    }

    pub(crate) fn take_while(&mut self, mut accept: impl FnMut(char) -> bool) -> &'a str {
        self.take(self.rest.find(|character| !accept(character)).unwrap_or(self.rest.len()))
    }

    /// Like [`Self::take_while`], but at least one character.
    pub(crate) fn take_some(&mut self, accept: impl FnMut(char) -> bool) -> Option<&'a str> {
        Some(self.take_while(accept)).filter(|taken| !taken.is_empty())
    }

    /// What was consumed since the cursor was `earlier`.
    pub(crate) fn since(&self, earlier: Cursor<'a>) -> &'a str {
        &earlier.rest[..earlier.rest.len() - self.rest.len()]
    }

    /// Runs `scan`, and goes back if it fails.
    pub(crate) fn attempt<T>(&mut self, scan: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = scan(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    /// Skips blanks, and the backslash that continues a line. Says whether there were any.
    pub(crate) fn skip_space(&mut self) -> bool {
        let before = self.rest.len();
        loop {
            match self.peek() {
                b' ' | b'\t' | b'\r' | b'\n' => self.take(1),
                b'\\' if matches!(self.peek_at(1), b'\r' | b'\n') => self.take(1),
                0xc2 if self.peek_at(1) == 0xa0 => self.take(2),
                _ => return self.rest.len() < before,
            };
        }
    }

    pub(crate) fn after_space(mut self) -> Self {
        self.skip_space();
        self
    }

    /// Consumes `text`, in either letter case and with tabs for spaces.
    #[inline]
    pub(crate) fn eat(&mut self, text: &str) -> bool {
        let is_same = |(found, wanted): (u8, u8)| {
            found.eq_ignore_ascii_case(&wanted) || (found, wanted) == (b'\t', b' ')
        };
        let found =
            self.rest.len() >= text.len() && self.rest.bytes().zip(text.bytes()).all(is_same);
        if found {
            self.take(text.len());
        }
        found
    }

    pub(crate) fn eat_any(&mut self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.eat(text))
    }

    /// Consumes whole words. A space in `phrase` stands for any number of blanks, or none.
    pub(crate) fn eat_phrase(&mut self, phrase: &str) -> bool {
        self.peek().eq_ignore_ascii_case(&phrase.as_bytes()[0])
            && self
                .attempt(|cursor| {
                    let found = phrase.split(' ').all(|word| {
                        cursor.skip_space();
                        cursor.eat(word)
                    });
                    (found && !cursor.rest.starts_with(is_word)).then_some(())
                })
                .is_some()
    }

    pub(crate) fn eat_any_phrase(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.eat_phrase(phrase))
    }

    /// Whether all that is left is one of `phrases`.
    pub(crate) fn is_phrase(self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| {
            let mut cursor = self;
            cursor.eat_phrase(phrase) && cursor.at_end()
        })
    }

    pub(crate) fn keyword(&mut self) -> Keyword {
        let word = self.take_while(is_word).as_bytes();
        let mut keyword = Keyword { letters: [0; 16], length: 0 };
        if let Some(letters) = keyword.letters.get_mut(..word.len()) {
            letters.copy_from_slice(word);
            keyword.letters.make_ascii_lowercase();
            keyword.length = word.len();
        }
        keyword
    }

    /// What stands between `open` and the next `close`, if anything does.
    pub(crate) fn between(&mut self, open: char, close: char) -> Option<&'a str> {
        let (inner, rest) = self
            .rest
            .strip_prefix(open)?
            .split_once(close)
            .filter(|(inner, _)| !inner.is_empty())?;
        self.rest = rest;
        Some(inner)
    }

    pub(crate) fn quoted(&mut self) -> Option<&'a str> {
        let (inner, rest) = self.rest.strip_prefix(QUOTES)?.split_once(QUOTES)?;
        self.rest = rest;
        Some(inner)
    }

    /// `#red`, `#red/blue`, `#back:red;line.dashed` or `##[bold]red`.
    pub(crate) fn color(&mut self) -> Option<()> {
        self.attempt(|cursor| {
            cursor.eat("#").then_some(())?;
            if cursor.eat("#") {
                cursor.between('[', ']');
                cursor.take_while(is_word);
                return Some(());
            }
            loop {
                let is_property =
                    cursor.eat_any_phrase(&["line.dashed", "line.dotted", "line.bold"])
                        || cursor.eat_any_phrase(&["text", "back", "header", "line", "shadowing"]);
                if is_property {
                    cursor.attempt(|value| value.eat(":").then(|| value.gradient())?);
                } else {
                    cursor.gradient()?;
                }
                if !cursor.eat(";") || !cursor.rest.starts_with(is_word) {
                    return Some(());
                }
            }
        })
    }

    fn gradient(&mut self) -> Option<()> {
        self.take_some(is_word)?;
        self.attempt(|second| {
            second.eat_any(&["-", "\\", "|", "/"]).then(|| second.take_some(is_word))?
        });
        Some(())
    }

    /// `[[address label]]`.
    pub(crate) fn url(&mut self) -> Option<()> {
        let (link, rest) = self.rest.strip_prefix("[[")?.split_once("]]")?;
        // Exactly one blank leads to the label, unless quotes or a tooltip hold the first.
        let link = link.trim();
        let has_wide_gap = link.split_once(' ').is_some_and(|(_, label)| label.starts_with(' '));
        (!has_wide_gap || link.starts_with(QUOTES) || link.ends_with('}') || link.contains("} "))
            .then_some(())?;
        self.rest = rest.trim_start_matches(']');
        Some(())
    }

    /// A run of `<<…>>`, with the brackets.
    pub(crate) fn stereotypes(&mut self) -> Option<&'a str> {
        let start = *self;
        let mut ahead = Cursor::new(self.rest.strip_prefix("<<")?);
        while let Some((_, rest)) = ahead.rest.split_once(">>") {
            ahead.rest = rest.trim_start_matches('>');
            *self = ahead;
            let next = ahead.after_space();
            let is_word_after_space = ahead.at_space() && next.rest.starts_with(is_word);
            if is_word_after_space
                || matches!(next.peek(), 0 | b'#' | b'{' | b'[' | b'$' | b':' | b'-' | b'(' | b';')
            {
                break;
            }
        }
        Some(self.since(start)).filter(|run| !run.is_empty())
    }

    /// What stands between `open` and its matching `close`.
    pub(crate) fn matched(&mut self, open: u8, close: u8) -> Option<&'a str> {
        let inner = self.rest.strip_prefix(char::from(open))?;
        let mut depth = 1;
        let length = inner.bytes().position(|byte| {
            depth += i32::from(byte == open) - i32::from(byte == close);
            depth == 0
        })?;
        self.take(length + 2);
        Some(&inner[..length])
    }
}

/// The names in a run of `<<…>>`, without spots such as `(C,#red)`.
pub(crate) fn stereotype_names(run: &str) -> impl Iterator<Item = &str> {
    run.split("<<").filter_map(|part| {
        let mut name = Cursor::new(part.trim_end().strip_suffix(">>")?).after_space();
        name.between('(', ')');
        Some(name.rest.trim()).filter(|name| !name.is_empty())
    })
}
