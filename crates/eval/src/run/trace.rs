//! What a run did.

use oclave_flow::{EdgeIndex, ElementId, NodeIndex};
use oclave_model::Name;
use oclave_model::ir::{Expr, OperationId, Rule};

use super::Failure;
use crate::{Configuration, Slot, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// Every element passed, in order.
    pub elements: Vec<ElementId>,
    /// The exit taken at each node that has several.
    pub turns: Vec<EdgeIndex>,
    /// Each event that no active state named, as one of `Shape::events`, with where the run was waiting.
    pub discards: Vec<(NodeIndex, EdgeIndex)>,
    /// The probes that were true.
    pub held: Vec<usize>,
    /// The first is what happens before any stimulus.
    pub steps: Vec<Step>,
    /// The graph's variables at the end.
    pub frame: Vec<Slot>,
    /// It ran to an end of the graph, rather than stopping between steps.
    pub is_complete: bool,
    /// The position of the move that it failed in, and why.
    pub failure: Option<(Option<usize>, Failure)>,
}

/// A stimulus and all that follows from it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    pub stimulus: Option<EdgeIndex>,
    /// The milliseconds that the test let pass. The stimulus is then that of any timer.
    pub elapsed: Option<i64>,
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
    /// The rules for which the call is refused, or in the first step the start configuration.
    pub broken: Vec<Rule>,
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

impl Step {
    /// A refused step changes nothing, and is the last.
    pub fn is_refused(&self) -> bool {
        !self.broken.is_empty()
    }

    /// Whether the model fixes every receiver and argument.
    pub fn has_fixed_messages(&self) -> bool {
        self.messages
            .iter()
            .all(|it| !it.receiver.is_open && it.arguments.iter().all(|argument| !argument.is_open))
    }
}

impl Trace {
    /// Marks as open what `other`, an equally valid run of the same script, does differently.
    pub fn open_differences(&mut self, other: &Trace) {
        for (step, other) in self.steps.iter_mut().zip(&other.steps) {
            if let (true, Some(result)) = (step.result != other.result, &mut step.result) {
                result.is_open = true;
            }
            let slots = step
                .after
                .objects()
                .flat_map(|(id, object)| object.slots.iter().map(move |slot| (id, slot)));
            let differing = slots
                .filter(|(id, (property, slot))| other.after.get(*id, *property) != Some(slot));
            for (id, property) in
                differing.map(|(id, (property, _))| (id, *property)).collect::<Vec<_>>()
            {
                step.after.slot_mut(id, property).into_iter().for_each(|slot| slot.is_open = true);
            }
            if step.messages.len() != other.messages.len()
                || !step.messages.iter().all(|it| other.messages.contains(it))
            {
                step.messages.iter_mut().for_each(|message| message.receiver.is_open = true);
            }
        }
    }

    /// The start configuration, and the one after each step.
    pub fn configurations(&self) -> impl Iterator<Item = &Configuration> {
        self.steps
            .first()
            .map(|first| &first.before)
            .into_iter()
            .chain(self.steps.iter().map(|step| &step.after))
    }
}
