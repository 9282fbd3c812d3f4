//! Activity diagrams.

use super::{NoteIndex, Text};
use crate::TextRange;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Activity {
    Current(Vec<Statement>),
    /// `(*) --> "Step"`.
    Legacy(Legacy),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// All its lines.
    pub range: TextRange,
    pub kind: StatementKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StatementKind {
    Start,
    Stop,
    /// `end`: ends this flow.
    End,
    /// `kill` or `detach`.
    Detach,
    Break,
    Action(Action),
    /// `-> label;`.
    Arrow(Text),
    /// `if`, each `elseif`, then `else` if it is written.
    If(Choice),
    /// `switch (subject)`, with a branch for each `case`, whose text is the branch's condition.
    Switch {
        subject: Text,
        choice: Choice,
    },
    While(Loop),
    Repeat(Loop),
    Fork(Parallel),
    Split(Parallel),
    /// `partition`, `group`, `package`, `rectangle` or `card`.
    Group {
        name: Text,
        statements: Vec<Statement>,
        unclosed: bool,
    },
    /// `|Lane|`: what follows belongs to that lane.
    Swimlane(Text),
    /// `(A)`.
    Connector(Text),
    Label(Text),
    Goto(Text),
    Note(NoteIndex),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    /// Without the `:` and the closing character. It may span lines.
    pub label: Text,
    pub kind: ActionKind,
}

/// From the stereotype or the closing character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ActionKind {
    Plain,
    /// `<<input>>`, `<<acceptEvent>>` or `<`.
    Input,
    /// `<<output>>`, `<<sendSignal>>` or `>`.
    Output,
    /// `<<timeEvent>>`.
    TimeEvent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub branches: Vec<Branch>,
    pub unclosed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    /// The line that opens it.
    pub header: TextRange,
    /// `None` for `else`.
    pub condition: Option<Text>,
    /// The `yes` of `then (yes)`, `is (yes)` or `else (yes)`.
    pub label: Option<Text>,
    /// The `no` of `(no) elseif (…)`: the label of the previous condition's other way out.
    pub incoming_label: Option<Text>,
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    /// The `while` or `repeat while` line; the `repeat` line if that is missing.
    pub header: TextRange,
    pub condition: Option<Text>,
    /// The label of the way round, `is (yes)`.
    pub continue_label: Option<Text>,
    /// The label of the way out, `endwhile (no)` or `not (no)`.
    pub exit_label: Option<Text>,
    /// The action of `repeat :action;` is the first.
    pub statements: Vec<Statement>,
    /// `backward :action;`, done on the way round.
    pub backward: Option<Box<Statement>>,
    pub unclosed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parallel {
    pub branches: Vec<Vec<Statement>>,
    /// `end merge` or `end fork {or}`: the first branch to finish goes on.
    pub merges: bool,
    pub unclosed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Legacy {
    /// Each node once, in order of first mention.
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    /// Each attached note with the index of its node.
    pub notes: Vec<(usize, NoteIndex)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub kind: NodeKind,
    /// An action's words, a decision's condition or a bar's name, at the first mention.
    pub label: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    Start,
    End,
    Action,
    Decision,
    /// `===Name===`: a fork or join.
    Bar,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrow {
    pub range: TextRange,
    /// Indices into [`Legacy::nodes`].
    pub from: usize,
    pub to: usize,
    /// The `yes` of `-->[yes]`.
    pub label: Option<Text>,
}
