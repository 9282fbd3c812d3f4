//! What a worker is asked, and what it answers.

use serde::{Deserialize, Serialize};

use crate::term::{Constant, Node, Term, Terms};

/// Many goals over one set of facts. It owns its terms, so its bytes are its identity.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Problem {
    pub(crate) nodes: Vec<Node>,
    pub(crate) axioms: Vec<Term>,
    /// Hold like axioms, and are what a refutation names.
    pub(crate) facts: Vec<Term>,
    pub(crate) goals: Vec<Term>,
    /// Absent where only refutations matter.
    pub(crate) wishes: Option<Wishes>,
    /// Z3's deterministic resource limit for each check.
    pub(crate) effort: u32,
}

/// What a solution should be like. Each list is in falling order of importance.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Wishes {
    /// Count for more than meeting further goals.
    pub(crate) priorities: Vec<Term>,
    /// Whether a solution should meet as many open goals as it can.
    pub(crate) packs: bool,
    /// Settled one list at a time, so that a hard list does not cost the ones before it.
    pub(crate) preferences: Vec<Vec<Term>>,
    pub(crate) observed: Vec<Term>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) results: Vec<GoalResult>,
    pub(crate) solutions: Vec<Solution>,
    /// The clock had a say, so another run may differ.
    pub(crate) is_transient: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum GoalResult {
    Satisfiable,
    /// With the facts that it takes.
    Refuted(Vec<usize>),
    Unknown(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Solution {
    pub(crate) goals: Vec<usize>,
    /// The values of the observed terms.
    pub(crate) values: Vec<Constant>,
}

impl Problem {
    /// Copies in what the problem needs of `terms`.
    pub(crate) fn detached_from(mut self, terms: &Terms) -> Self {
        let mut roots = Vec::new();
        roots.extend(self.axioms.iter_mut().chain(&mut self.facts).chain(&mut self.goals));
        if let Some(wishes) = &mut self.wishes {
            roots.extend(wishes.priorities.iter_mut().chain(&mut wishes.observed));
            roots.extend(wishes.preferences.iter_mut().flatten());
        }
        self.nodes = terms.extract(roots);
        self
    }
}

impl Answer {
    pub(crate) fn unknown(problem: &Problem, reason: &str) -> Self {
        let results = vec![GoalResult::Unknown(reason.into()); problem.goals.len()];
        Self { results, solutions: Vec::new(), is_transient: true }
    }
}
