//! Turns one clause's OCL tokens into the suite grammar's, where a whole expression is one token.

use crate::TextSize;
use crate::ocl::lexer::Token;
use crate::ocl::milliseconds_in;
use crate::ocl::parser::{Parser, Tokens};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Symbol<'a> {
    Test,
    Given,
    Setup,
    When,
    Assume,
    Input,
    Witness,
    Sends,
    Then,
    Of,
    After,
    Throws,
    Refused,
    Nothing,
    In,
    Unit(u32),
    Quoted,
    Expression(Tokens<'a>),
    Plain(Token),
}

pub(super) fn keyword(word: &str) -> Option<Symbol<'static>> {
    Some(match word {
        "test" => Symbol::Test,
        "given" => Symbol::Given,
        "setup" => Symbol::Setup,
        "when" => Symbol::When,
        "assume" => Symbol::Assume,
        "input" => Symbol::Input,
        "witness" => Symbol::Witness,
        "sends" => Symbol::Sends,
        "then" => Symbol::Then,
        "of" => Symbol::Of,
        "after" => Symbol::After,
        "throws" => Symbol::Throws,
        "refused" => Symbol::Refused,
        "nothing" => Symbol::Nothing,
        "in" => Symbol::In,
        _ => return None,
    })
}

impl Symbol<'_> {
    pub(super) fn starts_clause(self) -> bool {
        use Symbol::*;
        matches!(self, Given | Setup | When | Assume | Input | Witness | Sends | Then)
    }
}

pub(super) struct Scanner<'a, 'p> {
    parser: &'p Parser<'p>,
    rest: Tokens<'a>,
    symbols: Vec<(TextSize, Symbol<'a>, TextSize)>,
}

impl<'a, 'p> Scanner<'a, 'p> {
    /// `tokens` is a clause or a test's heading, and so starts with a keyword.
    pub(super) fn scan(
        parser: &'p Parser<'p>,
        tokens: Tokens<'a>,
    ) -> Vec<(TextSize, Symbol<'a>, TextSize)> {
        let mut scanner =
            Scanner { parser, rest: tokens, symbols: Vec::with_capacity(tokens.len() + 1) };
        if let Some(first) = scanner.keyword_at(0) {
            scanner.emit(1, first);
            scanner.body(first);
        }
        while !scanner.rest.is_empty() {
            scanner.plain();
        }
        scanner.symbols
    }

    /// Emits what is special about the clause; the rest is plain tokens.
    fn body(&mut self, clause: Symbol<'_>) {
        use Symbol::*;
        let length = self.rest.len();
        let names_something = self.rest.at(1) == Some(Token::Name) || self.is_quoted(1);
        match (clause, self.keyword_at(0)) {
            (Test, _) if matches!(self.keyword_at(1), Some(Of)) => {
                self.plain();
                self.emit(1, Of);
            }
            (Test | Assume, _) => {}
            (Given, _) => self.givens(),
            (Setup | When | Then, _) if length == 1 && self.is_quoted(0) => {}
            (Input | Then, Some(word @ Throws)) | (Then, Some(word @ In)) if names_something => {
                self.emit(1, word)
            }
            (Then, Some(word @ Refused)) | (Sends, Some(word @ Nothing)) if length == 1 => {
                self.emit(1, word)
            }
            (Setup | When, Some(After)) if self.rest.at(1) != Some(Token::Dot) => self.delay(),
            (Sends, _) => {
                self.expression_until_comma();
                while self.rest.at(0) == Some(Token::Comma) {
                    self.plain();
                    self.expression_until_comma();
                }
            }
            _ => self.expression(length),
        }
    }

    fn givens(&mut self) {
        while let Some(token) = self.rest.at(0) {
            self.plain();
            if token == Token::Equal {
                self.expression_until_comma();
            }
        }
    }

    fn delay(&mut self) {
        self.emit(1, Symbol::After);
        let last = self.rest.len().saturating_sub(1);
        if let Some(unit) = milliseconds_in(self.parser.word(self.rest, last)) {
            self.expression(last);
            self.emit(1, Symbol::Unit(unit));
        }
    }

    /// An expression also ends at a bracket that it did not open.
    fn expression_until_comma(&mut self) {
        let mut depth = 0_isize;
        let end = self.rest.lexemes.iter().position(|lexeme| {
            depth += isize::from(lexeme.token.opens()) - isize::from(lexeme.token.closes());
            depth < 0 || depth == 0 && lexeme.token == Token::Comma
        });
        self.expression(end.unwrap_or(self.rest.len()));
    }

    fn expression(&mut self, length: usize) {
        self.emit(length, Symbol::Expression(self.rest.take(length)));
    }

    fn plain(&mut self) {
        let symbol = if self.is_quoted(0) {
            Symbol::Quoted
        } else {
            Symbol::Plain(self.rest.lexemes[0].token)
        };
        self.emit(1, symbol);
    }

    fn emit(&mut self, length: usize, symbol: Symbol<'a>) {
        let range = self.rest.take(length).range();
        self.symbols.push((range.start(), symbol, range.end()));
        self.rest = self.rest.skip(length);
    }

    fn keyword_at(&self, index: usize) -> Option<Symbol<'static>> {
        keyword(self.parser.text(self.rest.lexemes.get(index)?.range))
    }

    fn is_quoted(&self, index: usize) -> bool {
        self.rest.at(index) == Some(Token::String)
            && self.parser.text(self.rest.lexemes[index].range).starts_with('"')
    }
}
