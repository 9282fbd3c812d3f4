//! What each test of a suite does on the model as it is now.

use oclave_coverage::suite::{Entry, TestRun, entries_of};
use oclave_coverage::{Criteria, measured};
use oclave_flow::{ElementKind, Vag, lowered};
use oclave_generate::Subject;
use oclave_model::{Db, Diagram, Location, Name, SourceFile, diagrams, locate};

use crate::lenses::with_lens_criteria;

pub struct TestOutcome<'db> {
    pub entry: &'db Entry,
    pub run: &'db TestRun,
    pub vag: &'db Vag,
    diagram: Diagram<'db>,
}

/// A diagram with errors runs no tests.
pub fn test_outcomes(db: &dyn Db, model: SourceFile, criteria: Criteria) -> Vec<TestOutcome<'_>> {
    let (criteria, mut outcomes) = (with_lens_criteria(criteria), Vec::new());
    for &diagram in diagrams(db, model) {
        if entries_of(db, diagram).next().is_some()
            && Subject::new(db, diagram, criteria).is_some()
            && let Some(measured) = measured(db, diagram, criteria)
        {
            let (runs, vag) = (entries_of(db, diagram).zip(&measured.runs), &*measured.vag);
            outcomes.extend(runs.map(|(entry, run)| TestOutcome { entry, run, vag, diagram }));
        }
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
            matches!(
                element.kind,
                ElementKind::Message | ElementKind::Branch | ElementKind::Transition
            )
            .then(|| (locate(db, self.diagram, lowered.range(id)), element.label.clone()))
        });
        steps.collect()
    }
}
