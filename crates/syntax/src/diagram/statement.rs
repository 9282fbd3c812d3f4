//! What the grammar makes of one line. Every `&str` is a slice of the diagram's text.

use lalrpop_util::ParseError;

use super::lex::{Arrow, Form, Lexer, Mention, Mode};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unreachable_pub, unused_qualifications, reason = "generated")]
    grammar,
    "/diagram.rs"
);

/// Parses `text` in `mode`. A failure gives the rest of the text from where it stops making sense.
pub(crate) fn parse(mode: Mode, text: &str) -> Result<Statement<'_>, &str> {
    grammar::LineParser::new().parse(Lexer::new(mode, text).map(Ok)).map_err(|error| match error {
        ParseError::UnrecognizedToken { token, .. } | ParseError::ExtraToken { token } => {
            &text[token.0..]
        }
        _ => &text[text.len()..],
    })
}

pub(crate) enum Statement<'a> {
    Message(Message<'a>),
    Relation(Relation<'a>),
    LegacyArrow(LegacyArrow<'a>),
    Declaration(Declaration<'a>),
    Note(Note<'a>),
    Reference { over: Vec<&'a str>, label: Option<&'a str> },
    Control(Control<'a>),
}

/// `first`, or `first as second`.
#[derive(Clone, Copy)]
pub(crate) struct Naming<'a> {
    pub(crate) first: Mention<'a>,
    pub(crate) second: Option<Mention<'a>>,
}

impl<'a> Naming<'a> {
    pub(crate) fn word(text: &'a str) -> Self {
        Naming { first: Mention { form: Form::Word, text }, second: None }
    }

    /// The name that statements use, and the one that is drawn if it differs. Aliases run both ways.
    pub(crate) fn resolve(self) -> (&'a str, Option<&'a str>) {
        match self.second {
            None => (self.first.text, None),
            Some(second)
                if second.form == Form::Quoted
                    || self.first.form == Form::Word && second.form != Form::Word =>
            {
                (self.first.text, Some(second.text))
            }
            Some(second) => (second.text, Some(self.first.text)),
        }
    }

    /// `A as B`, which only some declarations allow.
    pub(crate) fn is_unquoted_alias(self) -> bool {
        self.second
            .is_some_and(|second| second.form != Form::Quoted && self.first.form != Form::Quoted)
    }
}

pub(crate) struct Message<'a> {
    pub(crate) left: Option<Naming<'a>>,
    pub(crate) arrow: Arrow,
    pub(crate) right: Option<Naming<'a>>,
    /// The further receivers of `A -> B & C`.
    pub(crate) others: Vec<&'a str>,
    pub(crate) suffix: &'a str,
    pub(crate) label: Option<&'a str>,
}

pub(crate) struct Relation<'a> {
    pub(crate) left: End<'a>,
    pub(crate) arrow: Arrow,
    pub(crate) right: End<'a>,
    pub(crate) label: Option<&'a str>,
}

pub(crate) struct End<'a> {
    pub(crate) name: Mention<'a>,
    pub(crate) quoted: Option<&'a str>,
    pub(crate) role: Option<&'a str>,
    pub(crate) qualifier: Option<&'a str>,
}

pub(crate) struct LegacyArrow<'a> {
    pub(crate) from: Option<Naming<'a>>,
    pub(crate) label: Option<&'a str>,
    pub(crate) to: Naming<'a>,
    pub(crate) is_decision: bool,
    pub(crate) hidden: bool,
}

pub(crate) struct Declaration<'a> {
    pub(crate) naming: Naming<'a>,
    pub(crate) generics: Option<&'a str>,
    /// A run of `<<…>>`.
    pub(crate) stereotypes: Option<&'a str>,
    pub(crate) extends: Vec<&'a str>,
    pub(crate) implements: Vec<&'a str>,
    pub(crate) ending: Ending<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending<'a> {
    None,
    Open,
    /// `{ }`.
    Empty,
    Label(&'a str),
    /// A description that runs on to a line which ends with this character.
    LongText(char),
}

pub(crate) struct Note<'a> {
    pub(crate) placement: Placement<'a>,
    pub(crate) ending: Ending<'a>,
}

pub(crate) enum Placement<'a> {
    Unstated,
    Previous(Side),
    Beside {
        side: Side,
        has_of: bool,
        target: &'a str,
        member: Option<&'a str>,
    },
    /// Empty for `across`.
    Over(Vec<&'a str>),
    OnLink,
    Named {
        text: Option<&'a str>,
        alias: &'a str,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    LeftOrRight,
    TopOrBottom,
}

pub(crate) enum Control<'a> {
    If(Test<'a>),
    ElseIf { incoming: Option<&'a str>, test: Test<'a> },
    Else(Option<&'a str>),
    Switch(&'a str),
    Case(&'a str),
    While(Test<'a>),
    EndWhile(Option<&'a str>),
    RepeatWhile { condition: Option<&'a str>, label: Option<&'a str>, exit: Option<&'a str> },
}

pub(crate) struct Test<'a> {
    pub(crate) condition: &'a str,
    pub(crate) label: Option<&'a str>,
}
