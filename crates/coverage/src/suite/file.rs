//! `NAME.suite`, cut into tests so that an edit re-runs only those of one diagram.

use std::sync::Arc;

use oclave_flow::{graph_of, lowered};
use oclave_model::{
    Code, Db, Diagnostic, Diagram, Name, SourceFile, TextRange, TextSize, diagrams,
};
use oclave_syntax::suite::parse_suite;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::classes::class_diagram;
use crate::{Criteria, measured, model_of};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Suite {
    pub entries: Vec<Entry>,
    /// The syntax errors. A suite that has any is never rewritten.
    pub errors: Vec<Diagnostic>,
    by_diagram: FxHashMap<Name, Vec<usize>>,
}

/// Ranges are in the suite's file.
#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: Name,
    pub name_range: TextRange,
    pub diagram: Name,
    pub diagram_range: TextRange,
    /// From `test` to the closing brace.
    pub range: TextRange,
}

/// The suite beside a model file, whether or not it exists.
pub fn suite_file(db: &dyn Db, model: SourceFile) -> SourceFile {
    db.file(&model.path(db).with_extension("suite"))
}

#[salsa::tracked]
pub fn suite(db: &dyn Db, file: SourceFile) -> Suite {
    let parsed = parse_suite(file.text(db), TextSize::new(0));
    let mut suite =
        Suite { errors: parsed.errors.iter().map(Diagnostic::from).collect(), ..Suite::default() };
    for test in parsed.tree.into_iter().filter(|test| !test.is_broken) {
        suite.by_diagram.entry(test.diagram.text.clone()).or_default().push(suite.entries.len());
        suite.entries.push(Entry {
            name: test.name.text,
            name_range: test.name.range,
            diagram: test.diagram.text,
            diagram_range: test.diagram.range,
            range: test.range,
        });
    }
    suite
}

/// A diagram's tests, in the order of [`crate::Measured::runs`].
pub fn entries_of<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> impl Iterator<Item = &'db Entry> {
    let suite = suite(db, suite_file(db, diagram.file(db)));
    suite.by_diagram.get(diagram.name(db)).into_iter().flatten().map(|&index| &suite.entries[index])
}

#[salsa::tracked(returns(deref))]
pub(crate) fn texts_of<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Vec<Arc<str>> {
    let text = suite_file(db, diagram.file(db)).text(db);
    entries_of(db, diagram).map(|entry| text[entry.range].into()).collect()
}

/// What is wrong in the suite of `model`, with ranges in the suite's file. A test is not judged while
/// its diagram has errors. Any criteria give the same result, so pass those that are measured anyway.
pub fn diagnostics(db: &dyn Db, model: SourceFile, criteria: Criteria) -> Vec<Diagnostic> {
    let file = suite_file(db, model);
    let (suite, text) = (suite(db, file), file.text(db));
    let mut found = suite.errors.clone();
    if suite.entries.is_empty() {
        return found;
    }
    let removal = |found: Diagnostic, entry: &Entry| {
        let rest = &text[usize::from(entry.range.end())..];
        let end = entry.range.end() + TextSize::of(rest) - TextSize::of(rest.trim_start());
        found.with_fix("Remove the test", TextRange::new(entry.range.start(), end), "")
    };
    let mut known = FxHashSet::default();
    for &diagram in diagrams(db, model) {
        let is_unresolved = oclave_model::context(db, diagram) == oclave_model::Context::Unresolved;
        if entries_of(db, diagram).next().is_none() {
            continue;
        }
        let is_known = is_unresolved
            || graph_of(db, diagram).is_some()
            || class_diagram(db, diagram).is_some();
        known.extend(is_known.then(|| diagram.name(db)));
        let is_sound = || {
            lowered(db, diagram).is_none_or(|it| !it.has_errors)
                && !model_of(db, diagram).has_errors
        };
        if !is_sound() {
            continue;
        }
        let runs = measured(db, diagram, criteria).into_iter().flat_map(|measured| &measured.runs);
        for (entry, run) in entries_of(db, diagram).zip(runs) {
            found.extend(
                run.fault.clone().map(|fault| removal(fault.moved_by(entry.range.start()), entry)),
            );
        }
    }
    let mut names = FxHashSet::default();
    for entry in &suite.entries {
        if !known.contains(&entry.diagram) {
            let message = format!(
                "`{}` tests `{}`, but the model has no such behaviour",
                entry.name, entry.diagram
            );
            let stale = Diagnostic::warning(Code::StaleTest, entry.diagram_range, message);
            found.push(removal(
                stale.with_help(
                    "Name the diagram as its `@startuml` line does, or remove the test.",
                ),
                entry,
            ));
        }
        if !names.insert(&entry.name) {
            let twice = Diagnostic::error(
                Code::Syntax,
                entry.name_range,
                format!("there is already a test `{}`", entry.name),
            );
            found.push(twice.with_help("Rename one of the two."));
        }
    }
    found.sort_by_key(|found| found.range.start());
    found
}
