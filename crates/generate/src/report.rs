//! A suite and its obligations, in no language or format.

use std::sync::Arc;

use oclave_coverage::suite::TestRun;
use oclave_coverage::{Obligation, Status};
use oclave_eval::run::Step;
use oclave_flow::{Kind, Vag};
use oclave_model::Name;
use oclave_model::ir::Model;

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// By diagram, and within one in the order of the suite.
    pub tests: Vec<TestCase>,
    pub obligations: Vec<Standing>,
}

/// A test as the model runs it. A slot that is open in its trace must not be asserted.
#[derive(Clone, Debug)]
pub struct TestCase {
    pub run: Arc<TestRun>,
    pub model: Arc<Model>,
    pub vag: Arc<Vag>,
    /// Of its diagram, from 1.
    pub line: usize,
    /// The first obligation that it meets, in words.
    pub scenario: String,
    /// The ids of the obligations that it meets.
    pub covers: Vec<Name>,
}

/// Where an obligation stands.
#[derive(Clone, Debug)]
pub struct Standing {
    pub obligation: Obligation,
    pub diagram: Name,
    /// From 1.
    pub line: usize,
    pub status: Status,
}

impl TestCase {
    pub fn passes(&self) -> bool {
        self.run.fault.is_none()
    }

    /// The steps that only build the start configuration, and those that are tested. What happens before
    /// any stimulus is a step only if there is something to assume or see in it, such as a configuration
    /// that is tested alone.
    pub fn steps(&self) -> (&[Step], &[Step]) {
        let Some((opening, stimulated)) = self.run.trace.steps.split_first() else {
            return (&[], &[]);
        };
        match self.run.prefix {
            0 if !opening.notes.is_empty()
                || opening.is_refused()
                || self.vag.kind == Kind::Classes
                || stimulated.is_empty() && !opening.states.is_empty() =>
            {
                (&[], &self.run.trace.steps)
            }
            prefix => stimulated.split_at(prefix.min(stimulated.len())),
        }
    }

    /// The `'@req` tags of the elements that it passes, each once.
    pub fn requirements(&self) -> Vec<Name> {
        use itertools::Itertools;
        let passed =
            std::iter::once(&oclave_flow::ElementId::DIAGRAM).chain(&self.run.trace.elements);
        passed
            .flat_map(|&element| &self.vag.element(element).requirements)
            .unique()
            .cloned()
            .collect()
    }
}
