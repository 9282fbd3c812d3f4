//! What a search is asked, and what it answers.

use oclave_eval::{Configuration, Value};
use oclave_model::ir::{ClassId, Rule};

use super::Bounds;
use crate::{Encoder, Symbolic, Term};

/// Goals over a valid start state. A closure over an `Encoder` is one too.
pub trait Question {
    /// Called once for each size that is tried, and once without bounds. It must give the same goals and
    /// facts, in the same order, each time.
    fn pose(&self, encoder: &mut Encoder) -> Posed;

    /// How many objects of a class some goal takes, where the OCL does not say. A class that the encoding
    /// touches gets a few without being named here.
    fn needs(&self) -> Vec<(ClassId, u32)> {
        Vec::new()
    }

    /// Replays a witness, whose configuration is valid, and removes the goals that it does not really meet.
    fn confirm(&self, _witness: &mut Witness) {}
}

impl<F: Fn(&mut Encoder) -> Posed> Question for F {
    fn pose(&self, encoder: &mut Encoder) -> Posed {
        self(encoder)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Posed {
    /// Hold for every goal, and may be named in a conflict.
    pub facts: Vec<(Fact, Term)>,
    /// Hold for every goal, and are never named.
    pub axioms: Vec<Term>,
    pub goals: Vec<Term>,
    /// Whether each witness should meet as many open goals as it can, in their order.
    pub packs: bool,
    /// Wishes that count for more than meeting further goals, in falling order of importance.
    pub priorities: Vec<Term>,
    /// Wishes that count for less than that, and for more than being small and readable.
    pub preferences: Vec<Term>,
    /// No one will read the witnesses, so they need not be small or readable.
    pub is_rough: bool,
    pub observations: Vec<Observation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fact {
    Rule(Rule),
    /// Numbered by the question.
    Own(usize),
}

/// A value that a witness reports if the guard holds.
#[derive(Clone, Debug)]
pub struct Observation {
    /// Whatever the question likes.
    pub tag: usize,
    pub guard: Term,
    pub value: Symbolic,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    pub configuration: Configuration,
    /// The observations whose guard holds, in order, each with its tag.
    pub values: Vec<(usize, Value)>,
    pub goals: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// By the witness with this index, and by none before it.
    Met(usize),
    /// At any size. No fact can be left out of the conflict, as far as the solver could tell.
    Impossible(Vec<Fact>),
    OutOfBounds(Bounds),
    /// With the reason, in words that can follow a colon.
    Unknown(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub witnesses: Vec<Witness>,
    /// One for each goal.
    pub verdicts: Vec<Verdict>,
}
