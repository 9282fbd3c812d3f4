//! State diagrams.

use super::{NoteIndex, Text};
use crate::TextRange;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StateMachine {
    /// Never empty; several when `--` or `||` stands at the top level.
    pub regions: Vec<Region>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Region {
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// All its lines.
    pub range: TextRange,
    pub kind: StatementKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StatementKind {
    /// A name may be declared several times, or only used in a transition.
    State(State),
    Transition(Transition),
    /// `State : text`: an entry or exit action, an internal transition, or prose.
    Description {
        state: Text,
        text: Text,
    },
    Note(NoteIndex),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    /// What other statements call it: the alias if it has one.
    pub name: Text,
    /// What is drawn, when there is an alias.
    pub display: Option<Text>,
    pub kind: StateKind,
    pub stereotypes: Vec<Text>,
    /// The text of `state A : text`.
    pub description: Option<Text>,
    /// Empty unless it has a `{ }` body.
    pub regions: Vec<Region>,
    pub unclosed: bool,
}

/// What the stereotype makes of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StateKind {
    Plain,
    /// `<<start>>`.
    Initial,
    /// `<<end>>`.
    Final,
    Choice,
    Fork,
    Join,
    History,
    DeepHistory,
    /// Also `<<inputPin>>` and `<<expansionInput>>`.
    EntryPoint,
    /// Also `<<outputPin>>` and `<<expansionOutput>>`.
    ExitPoint,
    /// `frame Name { }`: only a box around states.
    Frame,
}

/// From source to target, whichever way its arrow is written. Hidden ones are styling, and dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transition {
    pub from: Vertex,
    pub to: Vertex,
    pub label: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Vertex {
    /// `[*]`: the region's initial state as a source, its final state as a target.
    Terminal(TextRange),
    State(Text),
    /// `[H]`, `[H*]`, `State[H]`. Without a state, it is the enclosing one's.
    History {
        range: TextRange,
        state: Option<Text>,
        deep: bool,
    },
    /// `==Name==`: a fork or join.
    Bar(Text),
}
