//! What a rename must leave as it is.

use itertools::Itertools;
use oclave_coverage::suite::suite_file;
use oclave_coverage::{Criteria, measured};
use oclave_flow::{ElementKind, Guard, Stimulus, graph_of};
use oclave_model::{
    Code, Context, Db, Location, Name, Severity, SourceFile, Symbol, TextSize, context, diagrams,
    scope,
};
use oclave_syntax::Lines;
use oclave_syntax::suite::{ClauseKind, Expectation, Step, parse_suite, quote_title, quote_words};
use rustc_hash::FxHashMap;

use super::search::overridden;
use super::{Meaning, mention_at, mentions};
use crate::lenses::with_lens_criteria;
use crate::text::{find_word, line_at};
use crate::trees::{all_units, extent};
use crate::{Change, diagnostics, model_file};

/// All that can be said of some files without their names.
pub(super) struct Fingerprint {
    faults: Vec<(Code, String)>,
    /// How often each thing is mentioned. It changes when one name captures or joins another.
    counts: Vec<usize>,
    /// For each behaviour, how many obligations are covered, and of how many.
    coverage: Vec<(usize, usize)>,
}

impl Fingerprint {
    pub(super) fn of(db: &dyn Db, files: &[SourceFile]) -> Self {
        let found = files.iter().flat_map(|&file| diagnostics(db, file));
        let criteria = with_lens_criteria(Criteria::default());
        let behaviours = files.iter().flat_map(|&file| diagrams(db, file));
        let coverage =
            behaviours.filter_map(|&diagram| measured(db, diagram, criteria)).map(|it| {
                (it.is_covered.iter().filter(|&&covered| covered).count(), it.is_covered.len())
            });
        Self {
            faults: found.map(|found| (found.code, found.message)).collect(),
            counts: files.iter().flat_map(|&file| mention_counts(db, file)).collect(),
            coverage: coverage.collect(),
        }
    }

    pub(super) fn difference(&self, after: &Self) -> Option<String> {
        let codes = |of: &Self| of.faults.iter().map(|(code, _)| *code).sorted().collect_vec();
        if codes(self) != codes(after) {
            let new = after.faults.iter().find(|fault| !self.faults.contains(fault));
            let clash = "another use of that name would change its meaning";
            return Some(new.map_or(clash.into(), |(_, message)| message.clone()));
        }
        if self.counts != after.counts {
            return Some("that name is taken".into());
        }
        (self.coverage != after.coverage).then(|| "the tests would cover something else".into())
    }
}

fn mention_counts(db: &dyn Db, file: SourceFile) -> Vec<usize> {
    let classes = scope(db, model_file(db, file).unwrap_or(file));
    let mut counts = FxHashMap::<_, usize>::default();
    for unit in all_units(db, file) {
        for mention in &mentions(db, unit).all {
            let key = match &mention.meaning {
                Meaning::Symbol(Symbol::Local(_)) => (Some(unit), mention.meaning.clone()),
                Meaning::Symbol(Symbol::Operation(id)) => {
                    let root = overridden(&classes, *id).pop().unwrap_or(*id);
                    (None, Meaning::Symbol(Symbol::Operation(root)))
                }
                meaning => (None, meaning.clone()),
            };
            *counts.entry(key).or_default() += 1;
        }
    }
    counts.into_values().sorted().collect()
}

/// Says where an error keeps the name from being understood, so that a rename would miss it.
pub(super) fn unread_use(db: &dyn Db, file: SourceFile, name: &str) -> Option<String> {
    let text = file.text(db);
    let errors = diagnostics(db, file).into_iter().filter(|it| it.severity == Severity::Error);
    let unchecked = diagrams(db, file).iter().filter(|&&it| context(db, it) == Context::Unresolved);
    let ranges = errors.map(|error| line_at(text, error.range.start()));
    let ranges = ranges.chain(unchecked.map(|&diagram| extent(db, diagram)));
    let mut uses =
        ranges.flat_map(|range| find_word(&text[range], name).map(move |it| it + range.start()));
    let missed = uses.find(|it| mention_at(db, file, it.start()).is_none())?;
    let (line, path) = (Lines::new(text).number(missed.start()), file.path(db));
    let path = path.file_name().unwrap_or_default().display();
    Some(format!("an error hides what `{name}` means at line {line} of {path}; mend it first"))
}

/// The words by which tests speak of each behaviour of a file, in an order that no name affects.
pub(super) struct Wordings {
    file: SourceFile,
    diagrams: Vec<(Name, Vec<Name>)>,
}

impl Wordings {
    pub(super) fn of(db: &dyn Db, file: SourceFile) -> Self {
        let graphs = diagrams(db, file).iter().filter_map(|&diagram| graph_of(db, diagram));
        let words = graphs.map(|vag| {
            let states = vag.elements_of(ElementKind::State).map(|(_, state)| &state.label);
            let phrases = vag.graph.node_weights().flat_map(|node| &node.phrases);
            let guards = vag.graph.edge_weights().filter_map(|edge| match &edge.guard {
                Guard::Assumed(assumption) => Some(&assumption.words),
                Guard::Stimulus(Stimulus::Words(words)) => Some(words),
                _ => None,
            });
            (vag.name.clone(), states.chain(phrases).chain(guards).cloned().collect())
        });
        Self { file, diagrams: words.collect() }
    }

    /// Makes the suite say `new` wherever it says `self`.
    pub(super) fn reword(&self, db: &dyn Db, new: &Self, change: &mut Change) {
        let mut changed = FxHashMap::default();
        for ((diagram, old), (_, new)) in self.diagrams.iter().zip(&new.diagrams) {
            let pairs = old.iter().zip(new).filter(|(old, new)| old != new);
            changed.extend(pairs.map(|(old, new)| ((diagram, old), new)));
        }
        let file = suite_file(db, self.file);
        for test in parse_suite(file.text(db), TextSize::new(0)).tree {
            for clause in &test.clauses {
                let (written, is_state) = match &clause.kind {
                    ClauseKind::Then(Expectation::States(states)) => (&states[..], true),
                    ClauseKind::Setup(Step::Words(words))
                    | ClauseKind::When(Step::Words(words))
                    | ClauseKind::Assume { words, .. }
                    | ClauseKind::Then(Expectation::Words(words)) => {
                        (std::slice::from_ref(words), false)
                    }
                    _ => continue,
                };
                for old in written {
                    let Some(new) = changed.get(&(&test.diagram.text, &old.text)) else { continue };
                    let text = if is_state { quote_title(new).into() } else { quote_words(new) };
                    change.replace(Location { file, range: old.range }, text);
                }
            }
        }
    }
}
