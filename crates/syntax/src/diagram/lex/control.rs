//! The tokens of an activity's conditions.

use super::{Arrow, Cursor, Lexer, Token};

const KEYWORDS: &[(&str, Token)] = &[
    ("if", Token::If),
    ("then", Token::Then),
    ("else if", Token::ElseIf),
    ("else", Token::Else),
    ("is", Token::Is),
    ("equals", Token::Is),
    ("equal", Token::Is),
    ("not", Token::Not),
    ("while end", Token::EndWhile),
    ("while", Token::While),
    ("end while", Token::EndWhile),
    ("repeat while", Token::RepeatWhile),
    ("switch", Token::Switch),
    ("case", Token::Case),
];

impl<'a> Lexer<'a> {
    pub(super) fn control(&mut self) -> Option<Token<'a>> {
        let cursor = &mut self.cursor;
        match cursor.peek() {
            b'(' => group(cursor, sequels(self.opener, self.previous)).map(Token::Group),
            b';' => self.punctuation(Token::Semicolon),
            b'<' => cursor.stereotypes().map(Token::Stereotypes),
            b'-' => Arrow::skip_in_activity(cursor).then(|| Token::Label(last_words(cursor))),
            _ if matches!(self.previous, Token::Then | Token::Else)
                && cursor.eat_phrase("when") =>
            {
                Some(Token::Group(last_words(cursor)))
            }
            _ => keyword(cursor).inspect(|&token| {
                if self.opener == Token::StartControl {
                    self.opener = token
                }
            }),
        }
    }
}

fn keyword(cursor: &mut Cursor) -> Option<Token<'static>> {
    KEYWORDS.iter().find(|(phrase, _)| cursor.eat_phrase(phrase)).map(|(_, token)| *token)
}

fn last_words<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    cursor.take_rest().trim_end_matches(';').trim()
}

/// Text in round brackets. Its own brackets need not balance, so it ends at one that the statement
/// can go on from; a balanced one is preferred.
fn group<'a>(cursor: &mut Cursor<'a>, sequels: &[Token]) -> Option<&'a str> {
    let inner = &cursor.rest[1..];
    let mut depth = 1;
    let mut end = None;
    for (at, bracket) in inner.match_indices(['(', ')']) {
        depth += if bracket == "(" { 1 } else { -1 };
        if bracket == ")"
            && (depth == 0 || end.is_none())
            && can_follow_group(Cursor::new(&inner[at + 1..]), sequels)
        {
            end = Some(at);
            if depth <= 0 {
                break;
            }
        }
    }
    let mut text = Cursor::new(&inner[..end?]);
    cursor.take(text.rest.len() + 2);
    Arrow::skip_in_activity(&mut text);
    Some(text.rest.trim())
}

/// The keywords that may follow a group, given the statement's first keyword and the token before the group.
fn sequels(opener: Token, previous: Token) -> &'static [Token<'static>] {
    match (opener, previous) {
        (Token::StartControl, _) => &[Token::ElseIf],
        (Token::If | Token::ElseIf, Token::Is) => &[Token::Then],
        (Token::RepeatWhile, Token::Is | Token::Then) => &[Token::Not],
        (_, Token::Is | Token::Then | Token::Not) => &[],
        (Token::If | Token::ElseIf | Token::While, _) => &[Token::Then, Token::Is],
        (Token::RepeatWhile, _) => &[Token::Then, Token::Is, Token::Not],
        _ => &[],
    }
}

fn can_follow_group(mut after: Cursor, sequels: &[Token]) -> bool {
    after.skip_space();
    if after.attempt(|cursor| keyword(cursor).filter(|token| sequels.contains(token))).is_some() {
        after.skip_space();
        if after.peek() == b'(' || after.eat_phrase("when") {
            return true;
        }
    } else if Arrow::skip_in_activity(&mut after) {
        return !after.rest.contains(')');
    }
    after.eat(";");
    after.skip_space();
    after.at_end() || after.rest.starts_with("<<") && after.rest.ends_with(">>")
}
