//! Text to tokens. A word is a keyword only where a name could not stand.

use logos::{Lexer, Logos};

use crate::{TextRange, TextSize};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
// PlantUML writes a line break in a label as `\n`, `\l` or `\r`.
#[logos(skip r"([ \t\r\n\f\u{a0}\u{feff}\u{3000}]|\\[nlrt])+")]
#[logos(skip(r"--[^\r\n]*", allow_greedy = true))]
pub(crate) enum Token {
    #[regex(r"[A-Za-z_$\u{b5}\u{c0}-\u{1fff}\u{3040}-\u{d7ff}\u{10000}-\u{3ffff}][A-Za-z0-9_$\u{b5}\u{c0}-\u{1fff}\u{3040}-\u{d7ff}\u{10000}-\u{3ffff}]*")]
    #[regex(r"_'([^'\\\r\n]|\\[^\r\n])*'")]
    Name,
    #[regex(r"[0-9]+|0[xX][0-9a-fA-F]+")]
    Integer,
    #[regex(r"[0-9]+(\.[0-9]+([eE][+-]?[0-9]+)?|[eE][+-]?[0-9]+)")]
    Real,
    #[regex(r"'([^'\\\r\n]|\\[^\r\n])*'")]
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)]
    String,

    #[token("true")]
    True,
    #[token("false")]
    False,
    #[token("null")]
    Null,
    #[token("invalid")]
    Invalid,
    #[token("if")]
    If,
    #[token("then")]
    Then,
    #[token("else")]
    Else,
    #[token("endif")]
    Endif,
    #[token("let")]
    Let,
    #[token("in")]
    In,
    #[token("not")]
    #[token("!")]
    Not,
    #[token("and")]
    #[token("&&")]
    And,
    #[token("or")]
    #[token("||")]
    Or,
    #[token("xor")]
    Xor,
    #[token("implies")]
    Implies,
    #[token("div")]
    Div,
    #[token("mod")]
    #[token("%")]
    Mod,
    #[token("Tuple")]
    Tuple,

    #[token("=")]
    #[token("==")]
    Equal,
    #[token("<>")]
    #[token("!=")]
    #[token("≠")]
    NotEqual,
    #[token("<")]
    Less,
    #[token("<=")]
    #[token("≤")]
    LessOrEqual,
    #[token(">")]
    Greater,
    #[token(">=")]
    #[token("≥")]
    GreaterOrEqual,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token(".")]
    Dot,
    #[token("..")]
    DotDot,
    #[token("->")]
    #[token("→")]
    Arrow,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token("::")]
    ColonColon,
    #[token(":=")]
    Assign,
    #[token(";")]
    Semicolon,
    #[token("|")]
    Bar,
    #[token("#")]
    Hash,
    #[token("?")]
    Question,
    #[token("&")]
    Ampersand,
    #[token("@pre")]
    AtPre,
    #[token("(")]
    OpenRound,
    #[token(")")]
    CloseRound,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token("{")]
    OpenCurly,
    #[token("}")]
    CloseCurly,

    /// Never reaches the parser; nor does the same comment left open, which is `Unknown`.
    #[token("/*", |lexer| close_comment(lexer, "*/"))]
    #[token("/'", |lexer| close_comment(lexer, "'/"))]
    Comment,
    Unknown,

    // The first token tells the one parser what to read.
    StartExpression,
    StartExpressions,
    StartType,
    StartHeader,
    StartDefinition,
    StartDeclarations,
    StartBindings,
}

fn close_comment(lexer: &mut Lexer<'_, Token>, closer: &str) -> bool {
    let end = lexer.remainder().find(closer);
    lexer.bump(end.map_or(lexer.remainder().len(), |end| end + closer.len()));
    end.is_some()
}

impl Token {
    /// Whether an expression can end with this token.
    pub(crate) fn ends_operand(self) -> bool {
        use Token::*;
        matches!(
            self,
            Name | Integer | Real | String | True | False | Null | Invalid | Endif | AtPre
        ) || self.closes()
    }

    pub(crate) fn opens(self) -> bool {
        matches!(self, Token::OpenRound | Token::OpenSquare | Token::OpenCurly)
    }

    pub(crate) fn closes(self) -> bool {
        matches!(self, Token::CloseRound | Token::CloseSquare | Token::CloseCurly)
    }

    fn is_keyword(self) -> bool {
        (Token::True as u8..=Token::Tuple as u8).contains(&(self as u8))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme {
    pub(crate) token: Token,
    pub(crate) range: TextRange,
}

pub(crate) fn tokenize(text: &str, base: TextSize) -> Vec<Lexeme> {
    let mut lexemes: Vec<Lexeme> = Vec::with_capacity(text.len() / 3 + 1);
    let mut lexer = Token::lexer(text);
    while let Some(token) = lexer.next() {
        let span = lexer.span();
        let range =
            TextRange::new(TextSize::new(span.start as u32), TextSize::new(span.end as u32)) + base;
        let mut lexeme = Lexeme { token: token.unwrap_or(Token::Unknown), range };
        if lexeme.token.is_keyword()
            && text.as_bytes()[span.start].is_ascii_alphabetic()
            && serves_as_name(lexeme, lexemes.last(), lexer.remainder())
        {
            lexeme.token = Token::Name;
        }
        if lexeme.token != Token::Comment {
            lexemes.push(lexeme);
        }
    }
    lexemes
}

fn serves_as_name(keyword: Lexeme, previous: Option<&Lexeme>, rest: &str) -> bool {
    let selected = previous.is_some_and(|previous| {
        matches!(previous.token, Token::Dot | Token::Arrow | Token::ColonColon | Token::Hash)
            && previous.range.end() == keyword.range.start()
    });
    selected
        || match keyword.token {
            Token::Div | Token::Mod => {
                !previous.is_some_and(|previous| previous.token.ends_operand())
            }
            Token::In => !previous.is_some_and(|previous| {
                previous.token.ends_operand() || previous.token == Token::Star
            }),
            Token::Tuple => !rest.trim_start().starts_with(['(', '{']),
            _ => false,
        }
}

/// Whether the text is a name wherever it stands.
pub(crate) fn is_plain_name(text: &str) -> bool {
    let mut lexer = Token::lexer(text);
    lexer.next() == Some(Ok(Token::Name))
        && lexer.span() == (0..text.len())
        && !text.ends_with('\'')
}
