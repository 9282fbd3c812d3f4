//! A state machine as it is drawn, for the criteria that speak of more than one element.

use oclave_model::Name;
use oclave_model::ir::Expr;

use crate::{EdgeIndex, ElementId, NodeIndex};

/// Empty for any other behaviour.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    pub vertices: Vec<Vertex>,
    /// The vertex that each outermost region starts in.
    pub starts: Vec<usize>,
    /// Each wait, with the state whose events it takes.
    pub waits: Vec<(NodeIndex, ElementId)>,
    /// One exit for each event that a test may send at any time. A timer expires only while it runs.
    pub events: Vec<EdgeIndex>,
    /// The slot that holds the milliseconds that each timer has left, with the words of its expiry.
    pub timers: Vec<(u32, Name)>,
    /// The other objects whose machines run too, as the one under test navigates to them.
    pub partners: Vec<Expr>,
    /// The slots where the arguments of their events arrive.
    pub arguments: Vec<u32>,
    /// The slots of the lists that are empty whenever a step is over.
    pub queues: Vec<u32>,
}

/// A state or a pseudostate.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Vertex {
    pub state: Option<ElementId>,
    /// Itself, or the state around it that lies in an outermost region.
    pub outermost: usize,
    pub is_final: bool,
    /// A fork or a join, whose transitions fire together.
    pub is_bar: bool,
    pub outgoing: Vec<Arrow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Arrow {
    pub transition: ElementId,
    pub target: usize,
    pub is_internal: bool,
}
