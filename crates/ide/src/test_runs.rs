//! What each test of a suite does on the model as it is now.

use oclave_coverage::suite::{Entry, TestRun, entries_of};
use oclave_coverage::{Criteria, measured};
use oclave_flow::{ElementKind, lowered};
use oclave_model::{Db, Diagram, Location, Name, SourceFile, diagrams, locate};

use crate::lenses::with_lens_criteria;

pub struct TestOutcome<'db> {
    pub entry: &'db Entry,
    pub run: &'db TestRun,
    diagram: Diagram<'db>,
}

/// A diagram with errors runs no tests.
pub fn test_outcomes(db: &dyn Db, model: SourceFile, criteria: Criteria) -> Vec<TestOutcome<'_>> {
    let mut outcomes = Vec::new();
    for &diagram in diagrams(db, model) {
        let has_errors = lowered(db, diagram).is_some_and(|lowered| lowered.has_errors);
        if has_errors || entries_of(db, diagram).next().is_none() {
            continue;
        }
        let measured = measured(db, diagram, with_lens_criteria(criteria));
        let runs = entries_of(db, diagram).zip(measured.into_iter().flat_map(|it| &it.runs));
        outcomes.extend(runs.map(|(entry, run)| TestOutcome { entry, run, diagram }));
    }
    outcomes.sort_by_key(|outcome| outcome.entry.range.start());
    outcomes
}

impl<'db> TestOutcome<'db> {
    pub fn in_words(&self) -> String {
        match &self.run.fault {
            Some(fault) => fault.message.clone(),
            None => {
                let met = crate::counted(self.run.met.len(), "obligation");
                format!("`{}` passes, and meets {met}", self.entry.name)
            }
        }
    }

    /// The messages, branches and transitions that it passes, in order.
    pub fn path(&self, db: &'db dyn Db) -> Vec<(Location, Name)> {
        let Some(lowered) = lowered(db, self.diagram) else { return Vec::new() };
        let steps = self.run.trace.elements.iter().filter_map(|&id| {
            let element = lowered.vag.element(id);
            matches!(element.kind, ElementKind::Message | ElementKind::Branch | ElementKind::Transition)
                .then(|| (locate(db, self.diagram, lowered.range(id)), element.label.clone()))
        });
        steps.collect()
    }
}
