//! The tokens of declarations and notes.

use super::{Cursor, Lexer, Names, Phase, QUOTES, Side, Token, names};

impl<'a> Lexer<'a> {
    pub(super) fn name(&mut self, names: Names) -> Option<Token<'a>> {
        if let Some(text) = self.cursor.quoted() {
            return Some(Token::Quoted(text));
        }
        let cursor = &mut self.cursor;
        let name = match names {
            Names::Participant => names::participant(cursor),
            Names::Class => names::loose(cursor, ['<', '>']),
            Names::Package => names::loose(cursor, ['<', '#']),
            Names::Element => names::element(cursor),
            Names::State => names::plain(cursor),
        };
        name.map(Token::Name)
    }

    pub(super) fn declaration(&mut self, names: Names) -> Option<Token<'a>> {
        match self.previous {
            Token::StartDeclaration | Token::As => return self.declared_name(names),
            Token::Extends | Token::Implements | Token::Comma => {
                let quoted = self.cursor.quoted().map(Token::Quoted);
                return quoted.or_else(|| names::class(&mut self.cursor).map(Token::Name));
            }
            _ => {}
        }
        match (names, self.cursor.peek()) {
            (Names::Class, b'<') if self.cursor.peek_at(1) != b'<' => {
                self.cursor.matched(b'<', b'>').map(Token::Generics)
            }
            (Names::Participant | Names::Element, b'[') if self.cursor.peek_at(1) != b'[' => {
                self.long_text(']')
            }
            _ => self.trailer().or_else(|| self.declaration_keyword(names)),
        }
    }

    fn declaration_keyword(&mut self, names: Names) -> Option<Token<'a>> {
        if names == Names::Element && self.is_at_open_quote() {
            return self.long_text('"');
        }
        if let Some(alias) = self.alias() {
            return Some(alias);
        }
        match (names, self.cursor.keyword().bytes()) {
            (Names::Class, b"extends") => Some(Token::Extends),
            (Names::Class, b"implements") => Some(Token::Implements),
            (Names::State, b"begin") => Some(Token::Open),
            (Names::Participant, b"order") => {
                self.cursor.skip_space();
                self.cursor.eat("-");
                self.cursor.take_some(|it| it.is_ascii_digit()).map(|_| Token::Order)
            }
            _ => None,
        }
    }

    fn long_text(&mut self, end: char) -> Option<Token<'a>> {
        self.cursor.take_rest();
        Some(Token::LongText(end))
    }

    fn declared_name(&mut self, names: Names) -> Option<Token<'a>> {
        if !matches!(names, Names::Participant | Names::State)
            && let Some(text) = quoted_with_quotes(&mut self.cursor)
        {
            return Some(Token::Quoted(text));
        }
        self.name(names)
    }

    /// Whether `as "…` follows with no closing quote, so that the text goes on below.
    fn is_at_open_quote(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.eat_phrase("as")
            && ahead.after_space().rest.strip_prefix(QUOTES).is_some_and(|it| !it.contains(QUOTES))
    }

    pub(super) fn note(&mut self, names: Names) -> Option<Token<'a>> {
        match self.previous {
            Token::Side(_) | Token::Over if self.cursor.eat_phrase("of") => {
                let is_link =
                    self.cursor.after_space().eat_phrase("link") && names != Names::Participant;
                return if is_link {
                    self.placement_after("link", Token::OnLink)
                } else {
                    Some(Token::Of)
                };
            }
            Token::Side(_) if self.cursor.eat_phrase("on link") => return Some(Token::OnLink),
            Token::Side(_) | Token::Over | Token::Comma => {
                return self.name(Names::Participant).or_else(|| self.trailer());
            }
            Token::Of if names == Names::Class && !self.cursor.rest.starts_with(QUOTES) => {
                return names::note_target(&mut self.cursor).map(Token::Name);
            }
            Token::Of => return self.name(names),
            Token::As => return self.name(Names::State),
            Token::Name(_) | Token::Quoted(_) if names == Names::Class && self.cursor.eat("::") => {
                return self
                    .cursor
                    .quoted()
                    .or_else(|| self.cursor.take_some(|it| it != ' '))
                    .map(Token::Member);
            }
            _ => {}
        }
        self.trailer().or_else(|| self.placement())
    }

    fn placement_after(&mut self, word: &str, token: Token<'a>) -> Option<Token<'a>> {
        self.cursor.skip_space();
        self.cursor.eat_phrase(word).then_some(token)
    }

    fn placement(&mut self) -> Option<Token<'a>> {
        if self.phase == Phase::Opening
            && let Some(text) = self.cursor.quoted()
        {
            return Some(Token::Quoted(text));
        }
        self.phase = Phase::Named;
        match self.cursor.keyword().bytes() {
            b"left" | b"right" => Some(Token::Side(Side::LeftOrRight)),
            b"top" | b"bottom" => Some(Token::Side(Side::TopOrBottom)),
            b"over" => Some(Token::Over),
            b"across" | b"accross" => Some(Token::Across),
            b"as" => Some(Token::As),
            b"on" | b"of" => self.placement_after("link", Token::OnLink),
            _ => None,
        }
    }
}

/// A displayed name may hold quotes: it ends at the one before `as`, or else at the first that can end it.
fn quoted_with_quotes<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let inner = cursor.rest.strip_prefix(QUOTES)?;
    let mut ends = inner
        .match_indices(QUOTES)
        .map(|(at, quote)| (at, Cursor::new(&inner[at + quote.len()..])));
    let can_end =
        |after: &Cursor| matches!(after.after_space().peek(), 0 | b'<' | b'#' | b'{' | b'[' | b'$');
    let (length, after) = ends
        .clone()
        .find(|(_, after)| after.after_space().eat_phrase("as"))
        .or_else(|| ends.find(|(_, after)| can_end(after)))?;
    *cursor = after;
    Some(&inner[..length])
}
