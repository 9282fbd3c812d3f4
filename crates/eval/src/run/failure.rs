//! Why a run stops short.

use oclave_flow::{Blame, ElementId};
use oclave_model::ir::Rule;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub cause: Cause,
    /// Where it is best shown.
    pub element: ElementId,
    /// In the model's words, without a capital or a full stop.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// The test asks for something that the model does not allow, perhaps against this rule.
    Test(Option<Rule>),
    /// There is no object to send to.
    MissingLink,
    /// No branch applies, or no result is given.
    MissingFlow,
    OverlappingGuards,
    Substitution,
    /// A guard, an argument or a result is `invalid`, or null where it may not be.
    Undefined,
    Precondition(Rule),
    /// Without a rule, a reply contradicts the operation's `body`.
    Postcondition(Option<Rule>),
    /// An invariant, a multiplicity or a range does not hold after a step.
    Broken(Rule),
    /// An argument or a result does not fit its sized integer.
    Overflow,
    /// A branch turns on a value that the model leaves open, so no test could force it.
    Open,
    /// A state machine goes on from transition to transition, and never waits for an event.
    Endless,
    /// The run went past a limit of the evaluator.
    Limit,
}

impl Cause {
    /// Whether it shows a fault in the model, rather than in the test or a limit of oclave.
    pub fn is_design_fault(self) -> bool {
        !matches!(self, Cause::Test(_) | Cause::Open | Cause::Limit)
    }

    pub fn rule(self) -> Option<Rule> {
        match self {
            Cause::Test(rule) | Cause::Postcondition(rule) => rule,
            Cause::Precondition(rule) | Cause::Broken(rule) => Some(rule),
            _ => None,
        }
    }
}

impl From<Blame> for Cause {
    fn from(blame: Blame) -> Self {
        match blame {
            Blame::Test => Cause::Test(None),
            Blame::MissingLink => Cause::MissingLink,
            Blame::MissingFlow => Cause::MissingFlow,
            Blame::Substitution => Cause::Substitution,
            Blame::OverlappingGuards => Cause::OverlappingGuards,
        }
    }
}
