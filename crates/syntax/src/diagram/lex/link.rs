//! The tokens of statements that have an arrow.

use super::{Arrow, Cursor, Form, Lexer, Mode, Names, Phase, Token, is_word, names};

impl<'a> Lexer<'a> {
    fn arrow(&mut self) -> Option<Token<'a>> {
        let arrow = Arrow::scan(&mut self.cursor, self.mode)?;
        self.phase = Phase::Target;
        Some(Token::Arrow(arrow))
    }

    /// Moves past a name, if `token` is one.
    fn named(&mut self, token: Option<Token<'a>>) -> Option<Token<'a>> {
        if token.is_some() {
            self.phase = if matches!(self.phase, Phase::Opening | Phase::Named) {
                Phase::Named
            } else {
                Phase::Closing
            };
        }
        token
    }

    /// Skips the `{start}` that marks a message for a duration.
    pub(super) fn skip_anchor(&mut self) {
        if self
            .cursor
            .attempt(|it| it.between('{', '}').filter(|name| name.chars().all(is_word)))
            .is_some()
        {
            self.cursor.skip_space();
        }
    }

    pub(super) fn message(&mut self) -> Option<Token<'a>> {
        if matches!(self.phase, Phase::Opening | Phase::Target)
            || matches!(self.previous, Token::As | Token::Ampersand)
        {
            let name = self.name(Names::Participant);
            if name.is_some() {
                return self.named(name);
            }
        }
        match (self.phase, self.cursor.peek()) {
            (Phase::Opening | Phase::Named, _) => self.alias().or_else(|| self.arrow()),
            (_, b'&') => self.punctuation(Token::Ampersand),
            (_, b'+' | b'-' | b'*' | b'!') => {
                Some(Token::Suffix(self.cursor.take_while(|it| "+-*!".contains(it))))
            }
            _ => self.trailer().or_else(|| self.alias()),
        }
    }

    pub(super) fn relation(&mut self) -> Option<Token<'a>> {
        if self.phase == Phase::Closing {
            return self.trailer().filter(|token| match token {
                Token::Color | Token::Url => self.mode != Mode::Transition,
                Token::Label(label) => !label.is_empty(),
                _ => true,
            });
        }
        if self.mode != Mode::Transition
            && let Some(text) = self.cursor.quoted()
        {
            // After the arrow it is a name only if no other follows, which the grammar decides.
            let is_last = self.phase == Phase::Target && self.is_at_trailer();
            let token = Some(Token::Quoted(text));
            return if self.phase == Phase::Opening || is_last { self.named(token) } else { token };
        }
        if self.mode == Mode::Relation && self.phase != Phase::Opening {
            match self.cursor.peek() {
                b'[' => return self.cursor.between('[', ']').map(Token::Brackets),
                b'/' => return self.role(),
                _ => {}
            }
        }
        if self.phase == Phase::Named {
            return self.arrow();
        }
        let scan = |cursor: &mut Cursor<'a>| match self.mode {
            Mode::Relation => names::couple(cursor).or_else(|| names::class(cursor)),
            Mode::Link => names::element(cursor),
            _ => names::vertex(cursor),
        };
        let is_first = self.phase == Phase::Opening && self.mode != Mode::Transition;
        let name = if is_first {
            names::before_arrow(&mut self.cursor, scan)
        } else {
            scan(&mut self.cursor)
        };
        self.named(name.map(Token::Name))
    }

    fn is_at_trailer(&self) -> bool {
        let mut next = self.cursor.after_space();
        match next.peek() {
            b':' if self.mode == Mode::Link => {
                next.peek_at(1) == b' '
                    || next.between(':', ':').is_none()
                    || !matches!(next.after_space().peek(), 0 | b':')
            }
            b':' => next.peek_at(1) != b':',
            b'[' => next.peek_at(1) == b'[',
            byte => matches!(byte, 0 | b'#' | b'<'),
        }
    }

    fn role(&mut self) -> Option<Token<'a>> {
        self.cursor.take(1);
        self.cursor
            .quoted()
            .or_else(|| self.cursor.take_some(|it| !it.is_whitespace()))
            .map(Token::Role)
    }

    pub(super) fn legacy_arrow(&mut self) -> Option<Token<'a>> {
        if self.phase != Phase::Closing
            && self.previous != Token::If
            && self.cursor.eat_phrase("if")
        {
            self.phase = Phase::Target;
            return Some(Token::If);
        }
        match self.phase {
            Phase::Target if self.cursor.peek() == b'[' => {
                self.cursor.between('[', ']').map(Token::Brackets)
            }
            Phase::Target => {
                let target =
                    self.cursor.quoted().map(Token::Quoted).or_else(|| self.legacy_target());
                self.named(target)
            }
            _ if matches!(self.previous, Token::As | Token::In) => self.name(Names::Package),
            Phase::Closing if self.cursor.eat_phrase("then") => Some(Token::Then),
            Phase::Closing if self.cursor.eat_phrase("in") => Some(Token::In),
            Phase::Closing => self.alias().or_else(|| self.trailer()),
            Phase::Named => self.alias().or_else(|| self.arrow()).or_else(|| self.trailer()),
            _ => self.arrow().or_else(|| {
                let source = self.cursor.quoted().map(Token::Quoted);
                let source = source.or_else(|| names::step(&mut self.cursor).map(Token::Name));
                self.named(source)
            }),
        }
    }

    /// A target or condition without quotes runs on to the end of the line, or to its styling.
    fn legacy_target(&mut self) -> Option<Token<'a>> {
        let rest = self.cursor.rest;
        let length = if self.previous == Token::If {
            let keyword = rest.len().checked_sub("then".len())?;
            rest.get(keyword..)
                .filter(|word| word.eq_ignore_ascii_case("then"))
                .map_or(rest.len(), |_| keyword)
        } else if rest.starts_with(is_word) {
            let color = rest
                .rfind('#')
                .filter(|&at| rest[at + 1..].starts_with(is_word) && !rest[at..].contains(' '));
            rest.find("<<").filter(|&at| rest[at..].contains(">>")).or(color).unwrap_or(rest.len())
        } else {
            return names::step(&mut self.cursor).map(Token::Name);
        };
        Some(Token::Name(Form::Word.of(self.cursor.take(length).trim_end())))
    }
}
