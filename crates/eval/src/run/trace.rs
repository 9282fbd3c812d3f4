//! What a run did.

use oclave_flow::{EdgeIndex, ElementId};
use oclave_model::Name;
use oclave_model::ir::{Expr, OperationId};

use super::Failure;
use crate::{Configuration, Slot, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// Every element passed, in order.
    pub elements: Vec<ElementId>,
    /// The exit taken at each node that has several.
    pub turns: Vec<EdgeIndex>,
    /// The probes that were true.
    pub held: Vec<usize>,
    /// The first is what happens before any stimulus.
    pub steps: Vec<Step>,
    /// It ran to an end of the graph, rather than stopping between steps.
    pub is_complete: bool,
    /// The position of the move that it failed in, and why.
    pub failure: Option<(Option<usize>, Failure)>,
}

/// A stimulus and all that follows from it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    pub stimulus: Option<EdgeIndex>,
    /// The target and arguments of a call.
    pub call: Option<(Value, Vec<Value>)>,
    pub before: Configuration,
    pub after: Configuration,
    pub result: Option<Slot>,
    /// The calls between objects.
    pub messages: Vec<Sent>,
    /// What is assumed and what is seen, in order.
    pub notes: Vec<Note>,
    /// The results that external calls gave.
    pub inputs: Vec<Value>,
    pub witnesses: Vec<Value>,
    /// What the model says of the values that it leaves open. Variable `n` is the object with id `n`, and
    /// one named `result` is the result.
    pub constraints: Vec<Expr>,
    /// The active leaf states afterwards.
    pub states: Vec<ElementId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// The exit picked at a choice.
    Assumed(EdgeIndex),
    Phrase(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sent {
    /// Null for a static operation.
    pub receiver: Slot,
    pub operation: OperationId,
    pub arguments: Vec<Slot>,
    /// Its place among its neighbours is not fixed.
    pub is_concurrent: bool,
    /// How many calls are in progress around it.
    pub depth: usize,
}

impl Trace {
    /// The start configuration, and the one after each step.
    pub fn configurations(&self) -> impl Iterator<Item = &Configuration> {
        self.steps
            .first()
            .map(|first| &first.before)
            .into_iter()
            .chain(self.steps.iter().map(|step| &step.after))
    }
}
