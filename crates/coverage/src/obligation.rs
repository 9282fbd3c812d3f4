//! What a suite must do, as predicates on a trace.

use oclave_flow::{ElementId, NodeIndex, Path};
use oclave_model::Name;
use oclave_model::ir::Expr;

use crate::{Breach, Criterion, Population};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Obligation {
    /// `diagram/criterion/key`, where the key comes from words and not from positions.
    pub id: Name,
    pub criterion: Criterion,
    /// Where it is shown.
    pub element: ElementId,
    pub description: String,
    pub goal: Goal,
    /// The reason given by an `'@allow`.
    pub waiver: Option<Name>,
}

impl Obligation {
    pub fn key(&self) -> &str {
        self.id.rsplit('/').next().unwrap_or_default()
    }
}

/// Measuring evaluates a goal, and generating solves for it. Only a run that passes meets one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    Reach(ElementId),
    Follow(Path),
    /// The condition is true on arrival at one of the nodes.
    Hold(Vec<NodeIndex>, Expr),
    /// In the start configuration or after a step, in a test of any diagram of the file.
    Have(Population),
    Break(Breach),
    Chain(crate::Chain),
    /// One of `Shape::events` comes at the wait of a state that does not name it.
    Discard {
        state: ElementId,
        wait: NodeIndex,
        event: oclave_flow::EdgeIndex,
    },
}

/// Where an obligation stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Covered,
    Uncovered,
    /// Impossible at any size and depth, with what conflicts.
    Infeasible(String),
    /// Impossible within these bounds.
    OutOfBounds(String),
    Unknown(String),
    Justified(String),
}

impl Status {
    pub fn name(&self) -> &'static str {
        match self {
            Status::Covered => "covered",
            Status::Uncovered => "uncovered",
            Status::Infeasible(_) => "infeasible",
            Status::OutOfBounds(_) => "out-of-bounds",
            Status::Unknown(_) => "unknown",
            Status::Justified(_) => "justified",
        }
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Status::Covered | Status::Uncovered => None,
            Status::Infeasible(reason)
            | Status::OutOfBounds(reason)
            | Status::Unknown(reason)
            | Status::Justified(reason) => Some(reason),
        }
    }

    /// Whether it counts towards the share that is covered.
    pub fn is_due(&self) -> bool {
        !matches!(self, Status::Infeasible(_) | Status::Justified(_))
    }
}
