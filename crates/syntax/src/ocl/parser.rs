//! Runs the grammar on a piece of text, explains its errors, and salvages what comes before one.

use lalrpop_util::ParseError;

use super::build::{Builder, Piece};
use super::grammar::PieceParser;
use super::lexer::{Lexeme, Token, tokenize};
use super::{Binding, Declaration, Expression, ExpressionKind, Identifier, TypeName, TypeNameKind};
use crate::{SyntaxError, TextRange, TextSize};

/// A tree, which every text has, and what is wrong with the text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parsed<T> {
    pub tree: T,
    pub errors: Vec<SyntaxError>,
}

pub fn parse_expression(text: &str, base: TextSize) -> Parsed<Expression> {
    Parser::run(text, base, Parser::expression)
}

/// Reads a type in OCL's spelling or a programming language's. `const`, `*` and `&` are ignored.
pub fn parse_type(text: &str, base: TextSize) -> Parsed<TypeName> {
    Parser::run(text, base, |parser, tokens| {
        let lexemes = parser.without_decoration(tokens);
        match parser.piece(Token::StartType, Tokens { lexemes: &lexemes, ..tokens }) {
            Some(Piece::Type(type_name)) => type_name,
            _ => TypeName::new(tokens.range(), TypeNameKind::Broken),
        }
    })
}

/// A run of tokens, which has a place even when it is empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tokens<'a> {
    pub(crate) lexemes: &'a [Lexeme],
    /// The end of whatever comes before.
    after: TextSize,
}

impl<'a> Tokens<'a> {
    pub(crate) fn len(self) -> usize {
        self.lexemes.len()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.lexemes.is_empty()
    }

    pub(crate) fn at(self, index: usize) -> Option<Token> {
        self.lexemes.get(index).map(|lexeme| lexeme.token)
    }

    pub(crate) fn range(self) -> TextRange {
        match (self.lexemes.first(), self.lexemes.last()) {
            (Some(first), Some(last)) => first.range.cover(last.range),
            _ => TextRange::empty(self.after),
        }
    }

    pub(crate) fn take(self, count: usize) -> Tokens<'a> {
        Tokens { lexemes: &self.lexemes[..count], ..self }
    }

    pub(crate) fn skip(self, count: usize) -> Tokens<'a> {
        Tokens { lexemes: &self.lexemes[count..], after: self.take(count).range().end() }
    }

    /// The first such token outside all brackets.
    pub(crate) fn find(self, wanted: impl Fn(Token) -> bool) -> Option<usize> {
        let mut depth = 0_usize;
        self.lexemes.iter().position(|&Lexeme { token, .. }| {
            depth = depth.saturating_sub(token.closes().into());
            let found = depth == 0 && wanted(token);
            depth += usize::from(token.opens());
            found
        })
    }

    pub(crate) fn split_once(self, separator: Token) -> Option<(Tokens<'a>, Tokens<'a>)> {
        self.find(|token| token == separator).map(|index| (self.take(index), self.skip(index + 1)))
    }

    pub(crate) fn split(self, separator: Token) -> impl Iterator<Item = Tokens<'a>> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let all = rest?;
            let split = all.split_once(separator);
            rest = split.map(|(_, after)| after);
            Some(split.map_or(all, |(before, _)| before))
        })
    }

    /// What is inside, if the whole run is one pair of brackets.
    pub(crate) fn inside(self, open: Token, close: Token) -> Option<Tokens<'a>> {
        let end = self.find(Token::closes).filter(|end| end + 1 == self.len())?;
        (self.at(0) == Some(open) && self.at(end) == Some(close)).then(|| self.take(end).skip(1))
    }
}

pub(crate) struct Parser<'text> {
    pub(crate) builder: Builder<'text>,
    pub(crate) errors: Vec<SyntaxError>,
}

impl<'text> Parser<'text> {
    pub(crate) fn run<T>(
        text: &'text str,
        base: TextSize,
        read: impl FnOnce(&mut Self, Tokens<'_>) -> T,
    ) -> Parsed<T> {
        let lexemes = tokenize(text, base);
        let mut parser =
            Parser { builder: Builder { text, base, fault: None }, errors: Vec::new() };
        let tree = read(&mut parser, Tokens { lexemes: &lexemes, after: base });
        Parsed { tree, errors: parser.errors }
    }

    pub(crate) fn text(&self, range: TextRange) -> &'text str {
        self.builder.slice(range.start(), range.end())
    }

    /// The text of the token at `index` if that is a name, and otherwise nothing.
    pub(crate) fn word(&self, tokens: Tokens<'_>, index: usize) -> &'text str {
        tokens
            .lexemes
            .get(index)
            .filter(|lexeme| lexeme.token == Token::Name)
            .map_or("", |name| self.text(name.range))
    }

    pub(crate) fn starts_line(&self, tokens: Tokens<'_>, index: usize) -> bool {
        let gap = TextRange::new(
            tokens.lexemes[index - 1].range.end(),
            tokens.lexemes[index].range.start(),
        );
        self.text(gap).contains(['\n', '\r', '\\'])
    }

    pub(crate) fn identifier(&self, tokens: Tokens<'_>, index: usize) -> Identifier {
        let range = tokens.lexemes[index].range;
        self.builder.identifier(range.start(), range.end())
    }

    pub(crate) fn error(&mut self, range: TextRange, message: impl Into<String>, help: &str) {
        self.errors.push(SyntaxError { range, message: message.into(), help: Some(help.into()) });
    }

    pub(crate) fn expression(&mut self, tokens: Tokens<'_>) -> Expression {
        let valid = match self.piece_or_valid_length(Token::StartExpression, tokens) {
            Ok(Piece::Expression(expression)) => return expression,
            Ok(_) => 0,
            Err(valid) => valid,
        };
        let salvaged = match self.attempt(Token::StartExpression, &closed_off(tokens.take(valid))) {
            Ok(Piece::Expression(expression)) => Some(expression),
            _ => None,
        };
        Expression::new(tokens.range(), ExpressionKind::Broken(salvaged))
    }

    pub(crate) fn declarations(&mut self, tokens: Tokens<'_>) -> Vec<Declaration> {
        match self.piece(Token::StartDeclarations, tokens) {
            Some(Piece::Declarations(declarations)) => declarations,
            _ => Vec::new(),
        }
    }

    pub(crate) fn bindings(&mut self, tokens: Tokens<'_>) -> Vec<Binding> {
        match self.piece(Token::StartBindings, tokens) {
            Some(Piece::Bindings(bindings)) => bindings,
            _ => Vec::new(),
        }
    }

    /// Reads what `start` names, or reports one error.
    pub(crate) fn piece(&mut self, start: Token, tokens: Tokens<'_>) -> Option<Piece> {
        self.piece_or_valid_length(start, tokens).ok()
    }

    fn piece_or_valid_length(&mut self, start: Token, tokens: Tokens<'_>) -> Result<Piece, usize> {
        let (valid, error) = match (self.attempt(start, tokens.lexemes), self.builder.fault.take())
        {
            (Ok(piece), None) => return Ok(piece),
            (Ok(_), Some(fault)) => (tokens.len(), fault),
            (Err((valid, expected)), _) => (valid, self.explain(tokens, valid, &expected)),
        };
        self.errors.push(error);
        Err(valid)
    }

    /// On an error, gives the number of tokens before it and the terminals that could have come next.
    fn attempt(&mut self, start: Token, lexemes: &[Lexeme]) -> Result<Piece, (usize, Vec<String>)> {
        self.builder.fault = None;
        let base = self.builder.base;
        let input =
            lexemes.iter().map(|lexeme| (lexeme.range.start(), lexeme.token, lexeme.range.end()));
        let input = std::iter::once((base, start, base)).chain(input);
        PieceParser::new().parse(&mut self.builder, input).map_err(|error| match error {
            ParseError::UnrecognizedToken { token: (offset, ..), expected } => {
                (lexemes.partition_point(|lexeme| lexeme.range.start() < offset), expected)
            }
            ParseError::UnrecognizedEof { expected, .. } => (lexemes.len(), expected),
            _ => (0, Vec::new()),
        })
    }

    fn explain(&self, tokens: Tokens<'_>, valid: usize, expected: &[String]) -> SyntaxError {
        let wanted = describe(expected);
        let Some(found) = tokens.lexemes.get(valid) else {
            let Some(last) = tokens.lexemes.last() else {
                return SyntaxError {
                    range: tokens.range(),
                    message: format!("expected {wanted}"),
                    help: None,
                };
            };
            let message = format!("expected {wanted} after `{}`", self.text(last.range));
            return SyntaxError {
                range: last.range,
                message,
                help: advice(wanted, "").map(Into::into),
            };
        };
        let text = self.text(found.range);
        let (message, help) = match found.token {
            Token::Unknown if text.starts_with(['\'', '"']) => (
                "this string is never closed".into(),
                Some("end it with the same quote, on the same line"),
            ),
            Token::Unknown if text.starts_with('/') => {
                ("this comment is never closed".into(), None)
            }
            _ => (format!("expected {wanted}, found `{text}`"), advice(wanted, text)),
        };
        SyntaxError { range: found.range, message, help: help.map(Into::into) }
    }

    /// Drops C's qualifiers and pointers, and joins `unsigned long` into one name.
    fn without_decoration(&self, tokens: Tokens<'_>) -> Vec<Lexeme> {
        let mut kept: Vec<Lexeme> = Vec::with_capacity(tokens.len());
        for (index, &lexeme) in tokens.lexemes.iter().enumerate() {
            let is_decoration = match lexeme.token {
                Token::Star => tokens.at(index + 1) != Some(Token::CloseSquare),
                Token::Ampersand | Token::And => true,
                _ => {
                    tokens.len() > 1
                        && matches!(
                            self.word(tokens, index),
                            "const" | "volatile" | "struct" | "mut"
                        )
                }
            };
            match kept.last_mut() {
                _ if is_decoration => {}
                Some(last)
                    if lexeme.token == Token::Name
                        && last.token == Token::Name
                        && matches!(
                            self.word(tokens, index - 1),
                            "unsigned" | "signed" | "long" | "short"
                        ) =>
                {
                    last.range = last.range.cover(lexeme.range);
                }
                _ => kept.push(lexeme),
            }
        }
        kept
    }
}

/// The most telling of the terminals that the parser would have taken.
fn describe(expected: &[String]) -> &'static str {
    const DESCRIPTIONS: [(&str, &str); 13] = [
        ("if", "an expression"),
        ("Tuple", "a type"),
        ("Word", "a name"),
        (")", "`)`"),
        ("]", "`]`"),
        ("}", "`}`"),
        ("then", "`then`"),
        ("else", "`else`"),
        ("endif", "`endif`"),
        ("in", "`in`"),
        ("|", "`|`"),
        ("and", "an operator"),
        ("=", "`=`"),
    ];
    let is_expected =
        |terminal: &str| expected.iter().any(|candidate| candidate.trim_matches('"') == terminal);
    DESCRIPTIONS
        .iter()
        .find(|(terminal, _)| is_expected(terminal))
        .map_or("nothing more", |(_, words)| words)
}

fn advice(wanted: &str, found: &str) -> Option<&'static str> {
    Some(match (wanted, found) {
        (_, "^") => {
            "OCL's message operators are not supported: draw the message in a sequence diagram"
        }
        (_, ":=") => "compare with `=`; only actions and messages assign with `:=`",
        (_, "&") => "write `and`",
        ("an operator", "|") => "write `or`",
        (_, "?") => "write `if condition then a else b endif`",
        ("`then`" | "`else`" | "`endif`", _) => {
            "every `if` has the form `if condition then a else b endif`"
        }
        ("`in`", _) => "write `let name = value in expression`",
        ("an operator", _) => {
            "join the parts with an operator such as `and`; a comment starts with `--`"
        }
        _ => return None,
    })
}

/// The tokens, followed by the fewest empty ones that make them a whole expression.
fn closed_off(tokens: Tokens<'_>) -> Vec<Lexeme> {
    let mut awaited = Vec::new();
    for lexeme in tokens.lexemes {
        match lexeme.token {
            Token::OpenRound => awaited.push(Token::CloseRound),
            Token::OpenSquare => awaited.push(Token::CloseSquare),
            Token::OpenCurly => awaited.push(Token::CloseCurly),
            Token::If => awaited.extend([Token::Endif, Token::Else, Token::Then]),
            Token::Let => awaited.push(Token::In),
            token => _ = awaited.pop_if(|next| *next == token),
        }
    }
    let range = TextRange::empty(tokens.range().end());
    let mut lexemes = tokens.lexemes.to_vec();
    loop {
        if !lexemes.last().is_some_and(|last| last.token.ends_operand()) {
            lexemes.push(Lexeme { token: Token::Name, range });
        }
        let Some(token) = awaited.pop() else { return lexemes };
        lexemes.push(Lexeme { token, range });
    }
}
