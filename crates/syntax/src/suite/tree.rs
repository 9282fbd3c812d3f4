//! Tests as written. Words in double quotes are an [`Identifier`] whose range includes the quotes.

use crate::TextRange;
use crate::ocl::{Binding, Expression, Identifier, Path};

/// `test NAME of DIAGRAM { … }`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    /// From `test` to the closing brace.
    pub range: TextRange,
    pub name: Identifier,
    pub diagram: Identifier,
    pub clauses: Vec<Clause>,
    /// It has a syntax error, so clauses may be missing and it must not be run.
    pub is_broken: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clause {
    /// From the keyword to the last token.
    pub range: TextRange,
    pub kind: ClauseKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ClauseKind {
    Given(Vec<Given>),
    Setup(Step),
    When(Step),
    /// `assume "words"` or `assume not "words"`
    Assume {
        words: Identifier,
        holds: bool,
    },
    Input(Input),
    Witness(Expression),
    /// Empty for `sends nothing`. See [`Expression::as_call`].
    Sends(Vec<Expression>),
    Then(Expectation),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Given {
    /// `name : Class { property = value, … }`
    Object { name: Identifier, class: Path, values: Vec<Binding> },
    /// `Class::property = value`
    Static { class: Path, property: Identifier, value: Expression },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// See [`Expression::as_call`].
    Call(Expression),
    Words(Identifier),
    /// `after 500 ms`; `unit` is in milliseconds.
    After {
        amount: Expression,
        unit: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Value(Expression),
    Throws(Identifier),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expectation {
    Holds(Expression),
    Words(Identifier),
    Throws(Identifier),
    Refused,
    /// `in Idle, "Door open"`
    States(Vec<Identifier>),
}
