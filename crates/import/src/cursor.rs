//! The tokens of USE's models and scripts.

use std::ops::Range;

use logos::Logos;

use crate::Note;

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t\r\n\f\u{feff}]+")]
#[logos(skip(r"(--|//)[^\r\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
enum Kind {
    #[regex(r"[A-Za-z_$\u{c0}-\u{d7ff}][A-Za-z0-9_$\u{c0}-\u{d7ff}]*")]
    Word,
    #[regex(r"[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")]
    #[regex(r"'([^'\\\r\n]|\\[^\r\n])*'")]
    #[regex(r#""[^"\r\n]*""#)]
    Literal,
    #[regex(r"::|:=|->|\.\.|<=|>=|<>")]
    Sign,
}

struct Token {
    kind: Kind,
    span: Range<usize>,
    line: usize,
}

/// Words after which an expression goes on.
const CONNECTIVES: [&str; 11] =
    ["and", "or", "xor", "implies", "div", "not", "if", "then", "else", "let", "in"];

pub(crate) struct Cursor<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    pub(crate) position: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let (mut line, mut counted) = (1, 0);
        let tokens = Kind::lexer(text).spanned().map(|(kind, span)| {
            line +=
                text[std::mem::replace(&mut counted, span.start)..span.start].matches('\n').count();
            Token { kind: kind.unwrap_or(Kind::Sign), span, line }
        });
        Cursor { text, tokens: tokens.collect(), position: 0 }
    }

    /// The text of the token that many ahead; empty at the end.
    pub(crate) fn peek(&self, ahead: usize) -> &'a str {
        self.text_at(self.position + ahead)
    }

    fn text_at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.text[token.span.clone()])
    }

    pub(crate) fn is_done(&self) -> bool {
        self.position >= self.tokens.len()
    }

    pub(crate) fn is_word(&self, ahead: usize) -> bool {
        self.tokens.get(self.position + ahead).is_some_and(|token| token.kind == Kind::Word)
    }

    pub(crate) fn line(&self) -> usize {
        self.tokens.get(self.position).or(self.tokens.last()).map_or(1, |token| token.line)
    }

    pub(crate) fn next(&mut self) -> &'a str {
        self.position += 1;
        self.text_at(self.position - 1)
    }

    pub(crate) fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek(0) == text;
        self.position += usize::from(is_next);
        is_next
    }

    pub(crate) fn note(&self, message: impl Into<String>) -> Note {
        Note { script: None, line: self.line(), message: message.into() }
    }

    pub(crate) fn unexpected(&self, wanted: &str) -> Note {
        match self.peek(0) {
            "" => self.note(format!("expected {wanted} before the end")),
            found => self.note(format!("expected {wanted}, found `{found}`")),
        }
    }

    pub(crate) fn expect(&mut self, text: &str) -> Result<(), Note> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub(crate) fn name(&mut self) -> Result<String, Note> {
        if self.is_word(0) { Ok(self.next().into()) } else { Err(self.unexpected("a name")) }
    }

    /// One item, or several with commas between.
    pub(crate) fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Note>,
    ) -> Result<Vec<T>, Note> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Such a list, perhaps empty, in round brackets.
    pub(crate) fn bracketed<T>(
        &mut self,
        item: impl FnMut(&mut Self) -> Result<T, Note>,
    ) -> Result<Vec<T>, Note> {
        self.expect("(")?;
        let items = if self.peek(0) == ")" { Vec::new() } else { self.list(item)? };
        self.expect(")").map(|()| items)
    }

    /// Skips a pair of round brackets, if one is next.
    pub(crate) fn skip_brackets(&mut self) {
        let mut depth = 0;
        while !self.is_done() && (depth > 0 || self.peek(0) == "(") {
            let token = self.next();
            depth += i32::from(token == "(") - i32::from(token == ")");
            if depth == 0 {
                return;
            }
        }
    }

    pub(crate) fn type_name(&mut self) -> Result<String, Note> {
        let start = self.position;
        if matches!(
            &*self.name()?,
            "Set" | "OrderedSet" | "Bag" | "Sequence" | "Collection" | "Tuple"
        ) {
            self.skip_brackets();
        }
        Ok(self.since(start).replace('\n', " ").replace("UnlimitedNatural", "Integer"))
    }

    /// Takes an expression, which ends where one operand would follow another.
    pub(crate) fn expression(&mut self) -> Result<String, Note> {
        let start = self.position;
        let (mut depth, mut open_lets, mut has_operand) = (0, 0, false);
        while let Some(token) = self.tokens.get(self.position) {
            let text = self.peek(0);
            let is_selected = self.position > start
                && matches!(self.text_at(self.position - 1), "." | "::" | "#");
            let is_connective = !is_selected && CONNECTIVES.contains(&text);
            let is_over = match text {
                ")" | "}" | "]" | ";" | ":=" | "!" => true,
                "," => open_lets == 0,
                "@" => self.peek(1) != "pre",
                "endif" => false,
                _ => has_operand && token.kind != Kind::Sign && !is_connective,
            };
            if depth == 0 && is_over {
                break;
            }
            depth += i32::from(matches!(text, "(" | "{" | "["))
                - i32::from(matches!(text, ")" | "}" | "]"));
            open_lets += i32::from(text == "let") - i32::from(text == "in" && is_connective);
            has_operand =
                matches!(text, ")" | "}" | "]") || token.kind != Kind::Sign && !is_connective;
            self.position += 1;
        }
        if self.position == start {
            Err(self.unexpected("an expression"))
        } else {
            Ok(self.since(start))
        }
    }

    /// The text of the tokens from `start`, without comments or indentation.
    pub(crate) fn since(&self, start: usize) -> String {
        let tokens = &self.tokens[start..self.position.min(self.tokens.len())];
        let mut text = String::new();
        for (index, token) in tokens.iter().enumerate() {
            let own = &self.text[token.span.clone()];
            match index.checked_sub(1).map(|previous| &tokens[previous]) {
                // PlantUML gives a meaning to lines that start with these.
                Some(previous)
                    if previous.line < token.line
                        && !own.starts_with(['\'', '@', '/'])
                        && own != "end" =>
                {
                    text.push('\n')
                }
                Some(previous) if previous.span.end < token.span.start => text.push(' '),
                _ => {}
            }
            text.push_str(own);
        }
        text
    }
}
