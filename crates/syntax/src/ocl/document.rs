//! Constraints: Complete OCL, cut into clauses so that a bad clause costs only itself.

use super::build::Piece;
use super::lexer::Token;
use super::parser::{Parsed, Parser, Tokens};
use super::text::unquote;
use super::{Declaration, Expression, Identifier, Path, TypeName};
use crate::{Name, TextRange, TextSize};

/// The OCL of a file, a note or a comment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Document {
    pub imports: Vec<Import>,
    pub contexts: Vec<Context>,
    /// In a note, the opening quote of each line of OCL that PlantUML takes for a comment and does not draw.
    pub dropped_lines: Vec<TextRange>,
}

/// `import 'path'`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Import {
    pub path: Name,
    pub range: TextRange,
}

/// A `context` and its clauses. One whose header has a syntax error is left out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Context {
    /// The enclosing `package`.
    pub package: Option<Path>,
    /// `None` for clauses that come before any `context`; what the note is attached to supplies theirs.
    pub header: Option<Header>,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Header {
    pub class: Path,
    pub subject: Subject,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// `context Class` or `context variable : Class`. A bare `context A::b` comes here too, since only the model knows
    /// whether `A` is a package or a class.
    Class { variable: Option<Identifier> },
    /// `context Class::name(parameters) : Result`
    Operation { name: Identifier, parameters: Vec<Declaration>, result: Option<TypeName> },
    /// `context Class::name : Type`
    Property { name: Identifier, type_name: TypeName },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clause {
    /// From the keyword to the end of the expression.
    pub range: TextRange,
    pub keyword: TextRange,
    pub name: Option<Identifier>,
    pub kind: ClauseKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ClauseKind {
    Invariant(Expression),
    Precondition(Expression),
    Postcondition(Expression),
    Body(Expression),
    Derive(Expression),
    Init(Expression),
    Definition(Box<Definition>),
    /// Empty for `modifies: nothing`.
    Modifies(Vec<Expression>),
    Partition(Expression),
}

/// `def: name : Type = value` or `def: name(parameters) : Type = value`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    pub is_static: bool,
    pub name: Identifier,
    pub parameters: Option<Vec<Declaration>>,
    pub type_name: Option<TypeName>,
    pub value: Expression,
}

/// Reads a `.ocl` file.
pub fn parse_document(text: &str, base: TextSize) -> Parsed<Document> {
    Parser::run(text, base, |parser, mut tokens| {
        let mut reader =
            Reader { parser, document: Document::default(), package: None, place: Place::Outside };
        while !tokens.is_empty() {
            let length = reader.section_length(tokens);
            reader.section(tokens.take(length));
            tokens = tokens.skip(length);
        }
        reader.document
    })
}

pub(super) fn is_clause_word(word: &str) -> bool {
    matches!(
        word,
        "inv" | "pre" | "post" | "body" | "def" | "derive" | "init" | "modifies" | "partition"
    )
}

#[derive(PartialEq)]
enum Place {
    Outside,
    InContext,
    InBrokenContext,
}

struct Reader<'parser, 'text> {
    parser: &'parser mut Parser<'text>,
    document: Document,
    package: Option<Path>,
    place: Place,
}

impl Reader<'_, '_> {
    /// The number of tokens up to the next keyword that starts a clause or a declaration.
    fn section_length(&self, tokens: Tokens<'_>) -> usize {
        let is_static = self.parser.word(tokens, 0) == "static";
        let keyword = usize::from(is_static && tokens.len() > 1);
        let is_named = tokens.at(keyword + 2) == Some(Token::Colon)
            || self.parser.word(tokens, 0) == "context";
        let first = keyword + 1 + usize::from(is_named);
        (first..tokens.len())
            .find(|&index| self.starts_section(tokens, index))
            .unwrap_or(tokens.len())
    }

    /// These words are also names, so they start a section only where a name makes no sense.
    fn starts_section(&self, tokens: Tokens<'_>, index: usize) -> bool {
        use Token::*;
        let word = self.parser.word(tokens, index);
        let is_clause = is_clause_word(word);
        if !is_clause && !matches!(word, "context" | "package" | "endpackage" | "import" | "static")
        {
            return false;
        }
        let previous = tokens.lexemes[index - 1].token;
        if previous.ends_operand() {
            return true;
        }
        // The expression before is unfinished, or ends in `>` or `*`.
        let next = self.parser.word(tokens, index + 1);
        match tokens.at(index + 1) {
            Some(Colon) if word == "inv" && self.parser.starts_line(tokens, index) => true,
            Some(Colon) => {
                is_clause
                    && !matches!(
                        previous,
                        OpenRound | OpenCurly | Comma | Semicolon | Let | ColonColon
                    )
                    && (previous != Colon || self.parser.starts_line(tokens, index))
            }
            Some(Name) if !self.parser.starts_line(tokens, index + 1) => {
                self.parser.starts_line(tokens, index)
                    || !(is_clause_word(next) || matches!(next, "context" | "endpackage"))
            }
            _ => word == "endpackage",
        }
    }

    fn section(&mut self, tokens: Tokens<'_>) {
        match self.parser.word(tokens, 0) {
            "import" => self.import(tokens),
            "package" => {
                self.package = self.header(tokens.skip(1)).map(|header| header.class);
                self.place = Place::Outside;
            }
            "endpackage" if tokens.len() == 1 => {
                (self.package, self.place) = (None, Place::Outside)
            }
            "context" => match self.header(tokens.skip(1)) {
                Some(header) => self.open_context(Some(header)),
                None => self.place = Place::InBrokenContext,
            },
            "static" if self.parser.word(tokens, 1) == "def" => self.clause(tokens.skip(1), true),
            word if is_clause_word(word) => self.clause(tokens, false),
            word => {
                let stray = tokens.lexemes[usize::from(word == "endpackage")].range;
                let message =
                    format!("expected `context` or a clause, found `{}`", self.parser.text(stray));
                self.parser.error(
                    stray,
                    message,
                    "write, for example, `context Account inv: balance >= 0`",
                );
            }
        }
    }

    fn import(&mut self, tokens: Tokens<'_>) {
        let path = if tokens.at(2) == Some(Token::Colon) { tokens.skip(3) } else { tokens.skip(1) };
        if path.len() == 1 && path.at(0) == Some(Token::String) {
            let range = path.range();
            self.document.imports.push(Import { path: unquote(self.parser.text(range)), range });
        } else {
            self.parser.error(
                tokens.range(),
                "expected a file name in quotes",
                "write `import 'model.puml'`",
            );
        }
    }

    fn header(&mut self, tokens: Tokens<'_>) -> Option<Header> {
        // An operation without a result may keep the colon.
        let has_bare_colon = matches!(tokens.lexemes, [.., close, last] if (close.token, last.token) == (Token::CloseRound, Token::Colon));
        let tokens = tokens.take(tokens.len() - usize::from(has_bare_colon));
        match self.parser.piece(Token::StartHeader, tokens)? {
            Piece::Header(header) => Some(*header),
            _ => None,
        }
    }

    fn open_context(&mut self, header: Option<Header>) {
        self.document.contexts.push(Context {
            package: self.package.clone(),
            header,
            clauses: Vec::new(),
        });
        self.place = Place::InContext;
    }

    fn clause(&mut self, tokens: Tokens<'_>, is_static: bool) {
        let keyword = tokens.lexemes[0].range;
        let word = self.parser.text(keyword);
        let name = (tokens.at(1) == Some(Token::Name)).then(|| self.parser.identifier(tokens, 1));
        let colon = 1 + usize::from(name.is_some());
        if tokens.at(colon) != Some(Token::Colon) {
            let help = format!("write `{word}: …` or `{word} name: …`");
            return self.parser.error(
                tokens.take(colon).range(),
                format!("expected `:` after `{word}`"),
                &help,
            );
        }
        let Some(kind) = self.clause_kind(word, tokens.skip(colon + 1), is_static) else { return };
        if self.place == Place::Outside {
            self.open_context(None);
        }
        if let (Place::InContext, Some(context)) = (&self.place, self.document.contexts.last_mut())
        {
            context.clauses.push(Clause { range: tokens.range(), keyword, name, kind });
        }
    }

    fn clause_kind(&mut self, word: &str, body: Tokens<'_>, is_static: bool) -> Option<ClauseKind> {
        let wrap = match word {
            "inv" => ClauseKind::Invariant,
            "pre" => ClauseKind::Precondition,
            "post" => ClauseKind::Postcondition,
            "body" => ClauseKind::Body,
            "derive" => ClauseKind::Derive,
            "init" => ClauseKind::Init,
            "partition" => ClauseKind::Partition,
            "modifies" if body.len() == 1 && self.parser.word(body, 0) == "nothing" => {
                return Some(ClauseKind::Modifies(Vec::new()));
            }
            _ => {
                let start =
                    if word == "def" { Token::StartDefinition } else { Token::StartExpressions };
                return match self.parser.piece(start, body)? {
                    Piece::Definition(definition) => {
                        Some(ClauseKind::Definition(Box::new(Definition {
                            is_static,
                            ..*definition
                        })))
                    }
                    Piece::Expressions(properties) => Some(ClauseKind::Modifies(properties)),
                    _ => None,
                };
            }
        };
        Some(wrap(self.parser.expression(body)))
    }
}
