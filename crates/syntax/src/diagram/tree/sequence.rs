//! Sequence diagrams.

use super::{NoteIndex, Text};
use crate::TextRange;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sequence {
    /// Only the declared ones, `create actor A` included; messages may name others.
    pub participants: Vec<Participant>,
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Participant {
    pub range: TextRange,
    pub kind: ParticipantKind,
    /// What other statements call it: the alias if it has one.
    pub name: Text,
    /// What is drawn, when there is an alias.
    pub display: Option<Text>,
    pub stereotypes: Vec<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ParticipantKind {
    Participant,
    Actor,
    Boundary,
    Control,
    Entity,
    Database,
    Collections,
    Queue,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// All its lines.
    pub range: TextRange,
    pub kind: StatementKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StatementKind {
    Message(Message),
    /// `return label`: a reply to the message that made the latest activation.
    Return(Option<Text>),
    Activate(Text),
    /// A bare `deactivate` ends the latest activation.
    Deactivate(Option<Text>),
    Create(Text),
    Destroy(Text),
    Fragment(Fragment),
    /// `ref over A, B : label`.
    Reference {
        over: Vec<Text>,
        label: Text,
    },
    /// `== label ==`.
    Divider(Text),
    /// `...` or `... label ...`.
    Delay(Option<Text>),
    /// `autoactivate on` or `off`.
    AutoActivate(bool),
    Note(NoteIndex),
}

/// A message from sender to receiver, whichever way its arrow is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// `None` for a found message, `[-> A`.
    pub from: Option<Text>,
    /// `None` for a message that leaves the diagram, `A ->]`.
    pub to: Option<Text>,
    pub label: Option<Text>,
    /// A dotted line, `-->`.
    pub is_reply: bool,
    /// A thin head, `->>`.
    pub is_async: bool,
    /// `->x`.
    pub is_lost: bool,
    /// `<->`.
    pub is_bidirectional: bool,
    /// `++`: activates the receiver.
    pub activates: bool,
    /// `--`: deactivates the sender.
    pub deactivates: bool,
    /// `**`: creates the receiver.
    pub creates: bool,
    /// `!!`: destroys the receiver.
    pub destroys: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fragment {
    pub kind: FragmentKind,
    /// The first, then one for each `else`. Never empty.
    pub operands: Vec<Operand>,
    pub unclosed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FragmentKind {
    Alt,
    Opt,
    Loop,
    Par,
    Break,
    Critical,
    Group,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operand {
    /// The line that opens it.
    pub header: TextRange,
    /// The guard or label as written, with any brackets or quotes.
    pub guard: Option<Text>,
    pub statements: Vec<Statement>,
}
