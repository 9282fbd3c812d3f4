//! Models as source text, through the real evaluator and Z3.

use std::path::Path;

use oclave_coverage::{Criteria, Status};
use oclave_flow::lowered;
use oclave_generate::{Generated, Selection, Task};
use oclave_model::{
    Database, Diagnostic, Fix, SourceFile, diagrams, file_diagnostics, place, testing,
};
use oclave_solve::Solver;

pub(crate) const ATM: &str = include_str!("../../../../tests/models/atm.puml");
pub(crate) const LIBRARY: &str = include_str!("../../../../tests/models/library.puml");

pub(crate) struct Case {
    pub(crate) db: Database,
    pub(crate) file: SourceFile,
}

/// A class diagram, and a behaviour called `it`.
pub(crate) fn typed(classes: &str, context: &str, behaviour: &str) -> Case {
    Case::new(&format!(
        "@startuml classes\n{classes}\n@enduml\n@startuml it\n'@context {context}\n{behaviour}\n@enduml\n"
    ))
}

pub(crate) fn sketch(behaviour: &str) -> Case {
    Case::new(&format!("@startuml it\n{behaviour}\n@enduml\n"))
}

pub(crate) fn fixed(text: &str, fix: &Fix) -> String {
    let mut edits = fix.edits.clone();
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.range.start()));
    let mut text = text.to_owned();
    edits.iter().for_each(|edit| {
        text.replace_range(std::ops::Range::<usize>::from(edit.range), &edit.text)
    });
    text
}

impl Case {
    pub(crate) fn new(text: &str) -> Self {
        let (db, file) = testing::single(text);
        Self { db, file }
    }

    pub(crate) fn text(&self) -> &str {
        self.file.text(&self.db)
    }

    pub(crate) fn with_suite(mut self, suite: &str) -> Self {
        self.db.set_text(Path::new("test.suite"), suite);
        self
    }

    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut found = file_diagnostics(&self.db, self.file);
        for &diagram in diagrams(&self.db, self.file) {
            let own = lowered(&self.db, diagram).into_iter().flat_map(|it| &it.sink.diagnostics);
            found.extend(own.filter_map(|it| place(&self.db, diagram, it)));
        }
        found
    }

    /// Each as ``code `text`: message``.
    pub(crate) fn complaints(&self) -> Vec<String> {
        self.diagnostics()
            .iter()
            .map(|it| format!("{} `{}`: {}", it.code.name(), &self.text()[it.range], it.message))
            .collect()
    }

    pub(crate) fn stale(&self) -> Vec<Diagnostic> {
        oclave_coverage::suite::diagnostics(&self.db, self.file, Criteria::default())
    }

    #[track_caller]
    pub(crate) fn task(&self, criteria: &str) -> Task {
        assert_eq!(self.complaints(), [""; 0]);
        let criteria =
            if criteria.is_empty() { Criteria::default() } else { criteria.parse().unwrap() };
        Task::new(&self.db, self.file, &Selection { criteria, ..Selection::default() }).unwrap()
    }

    #[track_caller]
    pub(crate) fn generate(&self, criteria: &str) -> Generated {
        self.task(criteria).generate(&Solver::in_process())
    }

    /// The suite that meets every obligation of these criteria.
    #[track_caller]
    pub(crate) fn full_suite(&self, criteria: &str) -> String {
        let generated = self.generate(criteria);
        let unmet: Vec<_> =
            generated.report.obligations.iter().filter(|it| it.status != Status::Covered).collect();
        assert!(unmet.is_empty(), "{unmet:#?}\n{}", generated.addition);
        generated.addition
    }

    /// Each as `key status`, after generating.
    #[track_caller]
    pub(crate) fn statuses(&self, criteria: &str) -> Vec<String> {
        let obligations = self.generate(criteria).report.obligations;
        obligations
            .iter()
            .map(|it| format!("{} {}", it.obligation.key(), it.status.name()))
            .collect()
    }

    /// Each as `code at element: message`.
    #[track_caller]
    pub(crate) fn faults(&self) -> Vec<String> {
        let mut found = Vec::new();
        for subject in self.task("").subjects() {
            let faults = subject.faults(&Solver::in_process()).into_iter();
            found.extend(faults.map(|it| {
                format!(
                    "{} at {}: {}",
                    it.code.name(),
                    subject.vag().element(it.element).label,
                    it.message
                )
            }));
        }
        found
    }
}

#[track_caller]
pub(crate) fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

/// There is one item, and it holds each of `parts`.
#[track_caller]
pub(crate) fn assert_one(items: &[String], parts: &[&str]) {
    assert_eq!(items.len(), 1, "{items:#?}");
    assert_has(&items[0], parts);
}
