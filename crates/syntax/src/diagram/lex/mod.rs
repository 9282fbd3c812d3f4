//! The modal lexer. PlantUML reserves no word, so what a piece of text is depends on the kind of
//! statement and on the token before it.

mod arrow;
mod control;
mod cursor;
mod declaration;
mod link;
mod names;

pub(crate) use arrow::Arrow;
pub(crate) use cursor::{Cursor, QUOTES, is_name, is_word, stereotype_names};
pub(crate) use names::{Form, Mention};

use super::statement::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Of a sequence diagram.
    Message,
    /// Of a class diagram.
    Relation,
    /// Of a use case or component diagram.
    Link,
    Transition,
    LegacyArrow,
    Declaration(Names),
    Note(Names),
    Reference,
    Control,
}

/// Which characters a name may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Names {
    Participant,
    Class,
    Package,
    Element,
    State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    StartMessage,
    StartRelation,
    StartLegacyArrow,
    StartDeclaration,
    StartNote,
    StartReference,
    StartControl,

    Name(Mention<'a>),
    Quoted(&'a str),
    Arrow(Arrow),
    /// The rest of the line after a colon.
    Label(&'a str),
    /// `++`, `--`, `**` or `!!`.
    Suffix(&'a str),
    Role(&'a str),
    /// `::"member"`.
    Member(&'a str),
    Brackets(&'a str),
    /// A condition or label in round brackets.
    Group(&'a str),
    Generics(&'a str),
    Stereotypes(&'a str),
    /// The start of a description that ends on a later line, with this character.
    LongText(char),
    Side(Side),
    Color,
    Url,
    Tag,
    Order,

    Comma,
    Semicolon,
    Ampersand,
    Open,
    Close,
    Across,
    As,
    Case,
    Else,
    ElseIf,
    EndWhile,
    Extends,
    If,
    Implements,
    In,
    Is,
    Not,
    Of,
    OnLink,
    Over,
    RepeatWhile,
    Switch,
    Then,
    While,

    /// The rest of a line that no scanner accepts.
    Unknown,
}

/// How far a statement has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// The mode's first token is still to come.
    Unstarted,
    /// Before the first name.
    Opening,
    /// After it, and before any arrow.
    Named,
    /// After the arrow, or after `extends`.
    Target,
    /// After the name that follows the arrow.
    Closing,
}

pub(crate) struct Lexer<'a> {
    mode: Mode,
    length: usize,
    cursor: Cursor<'a>,
    phase: Phase,
    previous: Token<'a>,
    /// The first keyword of a condition.
    opener: Token<'a>,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(mode: Mode, text: &'a str) -> Self {
        let previous = match mode {
            Mode::Message => Token::StartMessage,
            Mode::Relation | Mode::Link | Mode::Transition => Token::StartRelation,
            Mode::LegacyArrow => Token::StartLegacyArrow,
            Mode::Declaration(_) => Token::StartDeclaration,
            Mode::Note(_) => Token::StartNote,
            Mode::Reference => Token::StartReference,
            Mode::Control => Token::StartControl,
        };
        Lexer {
            mode,
            length: text.len(),
            cursor: Cursor::new(text),
            phase: Phase::Unstarted,
            previous,
            opener: previous,
        }
    }

    fn offset(&self) -> usize {
        self.length - self.cursor.rest.len()
    }

    fn follows_name(&self) -> bool {
        matches!(self.previous, Token::Name(_) | Token::Quoted(_))
    }

    /// The `as` of an alias.
    fn alias(&mut self) -> Option<Token<'a>> {
        let is_possible = self.follows_name() || matches!(self.previous, Token::Stereotypes(_));
        (is_possible && self.cursor.eat_phrase("as")).then_some(Token::As)
    }

    fn punctuation(&mut self, token: Token<'a>) -> Option<Token<'a>> {
        self.cursor.take(1);
        Some(token)
    }

    /// What may end any statement: styling, a brace or a label.
    fn trailer(&mut self) -> Option<Token<'a>> {
        match self.cursor.peek() {
            b':' => Some(Token::Label(self.cursor.take_rest()[1..].trim_start())),
            b'#' => self.cursor.color().map(|()| Token::Color),
            b'[' => self.cursor.url().map(|()| Token::Url),
            b'<' => self.cursor.stereotypes().map(Token::Stereotypes),
            b'$' => names::loose(&mut self.cursor, ['<', '>']).map(|_| Token::Tag),
            b',' => self.punctuation(Token::Comma),
            b'{' => self.punctuation(Token::Open),
            b'}' => self.punctuation(Token::Close),
            _ => None,
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = (usize, Token<'a>, usize);

    fn next(&mut self) -> Option<Self::Item> {
        if self.phase == Phase::Unstarted {
            self.phase = Phase::Opening;
            return Some((0, self.previous, 0));
        }
        self.cursor.skip_space();
        if self.mode == Mode::Message {
            self.skip_anchor();
        }
        if self.cursor.at_end() {
            return None;
        }
        let start = self.offset();
        let token = match self.mode {
            Mode::Message => self.message(),
            Mode::Relation | Mode::Link | Mode::Transition => self.relation(),
            Mode::LegacyArrow => self.legacy_arrow(),
            Mode::Declaration(names) => self.declaration(names),
            Mode::Note(names) => self.note(names),
            Mode::Reference => self.name(Names::Participant).or_else(|| self.trailer()),
            Mode::Control => self.control(),
        };
        self.previous = token.unwrap_or_else(|| {
            self.cursor.take_rest();
            Token::Unknown
        });
        Some((start, self.previous, self.offset()))
    }
}
