//! The work of `generate` and `coverage` on one file.

use std::sync::Arc;

use oclave_coverage::suite::{Names, TestRun, run_test, suite, suite_file, write_test};
use oclave_coverage::{Criteria, Status, element_ranges, measured};
use oclave_eval::run::Trace;
use oclave_flow::{Kind, graph_of};
use oclave_model::{Db, Name, SourceFile, diagrams, file_range, is_typed};
use oclave_solve::Solver;
use oclave_syntax::Lines;

use crate::ledger::Ledger;
use crate::{Report, Standing, Subject, TestCase};

#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub criteria: Criteria,
    /// Every diagram of the file, unless one is named.
    pub diagram: Option<Name>,
    /// If there are any, tests are made only for the obligations with these ids.
    pub obligations: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// There is no behaviour of the selected name, but there are these.
    NoSuchDiagram(Vec<Name>),
    /// This diagram or its classes have errors.
    ModelErrors(Name),
    SuiteErrors,
}

/// It owns all that it needs, so the database is free while it runs.
pub struct Task {
    parts: Vec<Part>,
    wanted: Vec<Name>,
    taken_names: Vec<Name>,
    suite: String,
}

struct Part {
    subject: Subject,
    /// Of each element.
    lines: Vec<usize>,
}

pub struct Generated {
    /// To be put at the end of the suite, whose bytes all stay. Empty if there is nothing to add.
    pub addition: String,
    pub added: Vec<Name>,
    /// As things stand with the addition.
    pub report: Report,
}

impl Task {
    pub fn new(db: &dyn Db, file: SourceFile, selection: &Selection) -> Result<Self, Refusal> {
        let criteria = criteria_for(db, file, selection.criteria);
        let all = || {
            diagrams(db, file).iter().copied().filter(|&it| measured(db, it, criteria).is_some())
        };
        let lines = Lines::new(file.text(db));
        let mut parts = Vec::new();
        for diagram in all().filter(|diagram| {
            selection.diagram.as_ref().is_none_or(|name| name == diagram.name(db))
        }) {
            let subject = Subject::new(db, diagram, criteria)
                .ok_or_else(|| Refusal::ModelErrors(diagram.name(db).clone()))?;
            let line = |range| lines.number(file_range(db, diagram, range).start());
            let lines = element_ranges(db, diagram).into_iter().map(line).collect();
            parts.push(Part { lines, subject });
        }
        if parts.is_empty() && selection.diagram.is_some() {
            return Err(Refusal::NoSuchDiagram(all().map(|it| it.name(db).clone()).collect()));
        }
        let file = suite_file(db, file);
        let existing = Some(suite(db, file))
            .filter(|suite| suite.errors.is_empty())
            .ok_or(Refusal::SuiteErrors)?;
        let taken_names = existing.entries.iter().map(|entry| entry.name.clone()).collect();
        Ok(Self {
            parts,
            wanted: selection.obligations.clone(),
            taken_names,
            suite: file.text(db).to_owned(),
        })
    }

    pub fn subjects(&self) -> impl Iterator<Item = &Subject> {
        self.parts.iter().map(|part| &part.subject)
    }

    /// The suite as it is. With a solver, what no test meets is told apart from what none can.
    pub fn report(&self, solver: Option<&Solver>) -> Report {
        let (mut report, classes) = (Report::default(), self.class_ledgers());
        for part in &self.parts {
            let statuses = solver
                .map_or_else(|| part.subject.statuses(), |solver| part.subject.assess(solver));
            part.add_to(&mut report, (&[], statuses), &classes);
        }
        report
    }

    /// Behaviours come first, so that class diagrams get tests of their own only for what is left.
    pub fn generate(&self, solver: &Solver) -> Generated {
        let mut writer = Writer {
            solver,
            names: self.taken_names.iter().collect(),
            texts: Vec::new(),
            added: Vec::new(),
            classes: self.class_ledgers(),
        };
        if self.subjects().any(Subject::can_pack) {
            writer.classes.iter_mut().for_each(|ledger| ledger.rule_out(solver));
        }
        let mut outcomes = vec![(Vec::new(), Vec::new()); self.parts.len()];
        let (classes, behaviours): (Vec<_>, Vec<_>) =
            self.subjects().zip(&mut outcomes).partition(|(it, _)| it.vag().kind == Kind::Classes);
        for (subject, outcome) in behaviours {
            let mut ledger = self.ledger(subject);
            *outcome = (writer.write_tests(&mut ledger), ledger.statuses);
        }
        for (place, (subject, outcome)) in classes.into_iter().enumerate() {
            let mut ledger = std::mem::replace(&mut writer.classes[place], self.ledger(subject));
            *outcome = (writer.write_tests(&mut ledger), ledger.statuses);
        }
        let mut report = Report::default();
        for (part, (runs, statuses)) in self.parts.iter().zip(outcomes) {
            part.add_to(&mut report, (&runs, statuses), &writer.classes);
        }
        Generated { addition: self.addition(&writer.texts), added: writer.added, report }
    }

    fn ledger<'a>(&self, subject: &'a Subject) -> Ledger<'a> {
        let (obligations, statuses) = (&subject.measured.obligations, subject.statuses());
        let is_wanted =
            |it: usize| self.wanted.is_empty() || self.wanted.contains(&obligations[it].id);
        let open =
            (0..statuses.len()).filter(|&it| statuses[it] == Status::Uncovered && is_wanted(it));
        Ledger { subject, judge: subject.judge(), open: open.collect(), statuses }
    }

    fn class_ledgers(&self) -> Vec<Ledger<'_>> {
        let classes = self.subjects().filter(|subject| subject.vag().kind == Kind::Classes);
        classes.map(|subject| self.ledger(subject)).collect()
    }

    /// A blank line stands between tests, and lines end as they do in the suite.
    fn addition(&self, tests: &[String]) -> String {
        let ending = self.suite.replace('\r', "");
        let gap = match () {
            _ if tests.is_empty() || ending.is_empty() || ending.ends_with("\n\n") => "",
            _ if ending.ends_with('\n') => "\n",
            _ => "\n\n",
        };
        let addition = format!("{gap}{}", tests.join("\n"));
        if self.suite.contains("\r\n") { addition.replace('\n', "\r\n") } else { addition }
    }
}

/// A file with constraints and no behaviour has only the class criteria to offer.
fn criteria_for(db: &dyn Db, file: SourceFile, asked: Criteria) -> Criteria {
    let has_constraints = || {
        let model = oclave_model::model(db, file);
        let mut rules = model.classes().map(|class| model.rules(class.id));
        rules.any(|it| {
            !(it.invariants.is_empty() && it.partitions.is_empty() && it.contracts.is_empty())
        })
    };
    let is_all_structure = asked == Criteria::default()
        && is_typed(db, file)
        && diagrams(db, file).iter().all(|&diagram| graph_of(db, diagram).is_none())
        && has_constraints();
    if is_all_structure { Criteria::of_classes() } else { asked }
}

/// Makes the new tests of one file.
struct Writer<'a> {
    solver: &'a Solver,
    names: Names,
    texts: Vec<String>,
    added: Vec<Name>,
    classes: Vec<Ledger<'a>>,
}

impl Writer<'_> {
    fn write_tests(&mut self, ledger: &mut Ledger<'_>) -> Vec<Arc<TestRun>> {
        let (subject, open) = (ledger.subject, ledger.open.clone());
        let (candidates, unmet) = subject.candidates(self.solver, &open);
        ledger.settle(unmet);
        let mut runs = Vec::new();
        for candidate in candidates {
            let aim = &subject.measured.obligations[candidate.aim];
            let name = self.names.fresh(subject.vag(), aim);
            let trace = self.packed(subject, &candidate.trace, &open).unwrap_or(candidate.trace);
            // What counts is the test as it will be read back.
            let written =
                write_test(&name, Some(&aim.description), &subject.model, subject.vag(), &trace);
            match written.map(|text| (run_test(text.trim_end(), &ledger.judge), text)) {
                Ok((TestRun { fault: Some(fault), .. }, _)) => {
                    ledger.statuses[candidate.aim] = unwritable(&fault.message)
                }
                Ok((run, _)) if !run.met.contains(&candidate.aim) => {
                    ledger.statuses[candidate.aim] = unwritable("read back, it no longer meets it")
                }
                Err(reason) => ledger.statuses[candidate.aim] = unwritable(&reason),
                Ok((run, text)) => {
                    if subject.vag().kind != Kind::Classes {
                        self.classes.iter_mut().for_each(|classes| classes.credit(&run.trace));
                    }
                    runs.push(Arc::new(run));
                    self.texts.push(text);
                    self.added.push(name);
                }
            }
        }
        ledger.settle(runs.iter().flat_map(|run| &run.met).map(|&met| (met, Status::Covered)));
        runs
    }

    fn packed(&self, subject: &Subject, trace: &Trace, open: &[usize]) -> Option<Trace> {
        let wanted: Vec<_> = self.classes.iter().flat_map(Ledger::wanted).collect();
        let is_worthwhile = subject.can_pack() && !wanted.is_empty();
        is_worthwhile.then(|| subject.packed(self.solver, (trace, open), &wanted))?
    }
}

fn unwritable(reason: &str) -> Status {
    Status::Unknown(format!("a run meets it, but cannot be written as a test: {reason}"))
}

impl Part {
    fn add_to(
        &self,
        report: &mut Report,
        (new_runs, statuses): (&[Arc<TestRun>], Vec<Status>),
        classes: &[Ledger<'_>],
    ) {
        let Subject { measured, model } = &self.subject;
        report.tests.extend(measured.runs.iter().chain(new_runs).map(|run| {
            let own = || run.met.iter().map(|&met| &measured.obligations[met]);
            let is_credited = run.fault.is_none() && measured.vag.kind != Kind::Classes;
            let on_the_way = classes.iter().filter(|_| is_credited).flat_map(|classes| {
                let met = classes.judge.met_on_the_way(&run.trace).into_iter();
                met.map(|met| &classes.subject.measured.obligations[met])
            });
            TestCase {
                run: run.clone(),
                model: model.clone(),
                vag: measured.vag.clone(),
                line: self.lines[0],
                scenario: own().next().map(|it| it.description.clone()).unwrap_or_default(),
                covers: own().chain(on_the_way).map(|it| it.id.clone()).collect(),
            }
        }));
        report.obligations.extend(measured.obligations.iter().zip(statuses).map(
            |(obligation, status)| Standing {
                obligation: obligation.clone(),
                diagram: measured.vag.name.clone(),
                line: self.lines[obligation.element.0 as usize],
                status,
            },
        ));
    }
}
