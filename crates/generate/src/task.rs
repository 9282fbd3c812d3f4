//! The work of `generate` and `coverage` on one file.

use std::sync::Arc;

use oclave_coverage::suite::{Names, TestRun, run_test, suite, suite_file, write_test};
use oclave_coverage::{Criteria, Status};
use oclave_flow::{ElementId, graph_of, lowered};
use oclave_model::{Db, Name, SourceFile, diagrams, file_range};
use oclave_solve::Solver;
use oclave_syntax::Lines;

use crate::{Report, Standing, Subject, TestCase};

#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub criteria: Criteria,
    /// Every behaviour of the file, unless one is named.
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
        let behaviours = || {
            diagrams(db, file).iter().copied().filter(|&diagram| graph_of(db, diagram).is_some())
        };
        let lines = Lines::new(file.text(db));
        let mut parts = Vec::new();
        for diagram in behaviours().filter(|diagram| {
            selection.diagram.as_ref().is_none_or(|name| name == diagram.name(db))
        }) {
            let found = Subject::new(db, diagram, selection.criteria).zip(lowered(db, diagram));
            let (subject, lowered) =
                found.ok_or_else(|| Refusal::ModelErrors(diagram.name(db).clone()))?;
            let line = |element| {
                lines.number(file_range(db, diagram, lowered.range(ElementId(element))).start())
            };
            parts.push(Part {
                lines: (0..subject.vag().elements.len() as u32).map(line).collect(),
                subject,
            });
        }
        if parts.is_empty() && selection.diagram.is_some() {
            return Err(Refusal::NoSuchDiagram(
                behaviours().map(|diagram| diagram.name(db).clone()).collect(),
            ));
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
        let mut report = Report::default();
        for part in &self.parts {
            let statuses = solver
                .map_or_else(|| part.subject.statuses(), |solver| part.subject.assess(solver));
            part.add_to(&mut report, &[], statuses);
        }
        report
    }

    pub fn generate(&self, solver: &Solver) -> Generated {
        let mut names: Names = self.taken_names.iter().collect();
        let (mut texts, mut added, mut report) = (Vec::new(), Vec::new(), Report::default());
        for part @ Part { subject, .. } in &self.parts {
            let (obligations, judge) = (&subject.measured.obligations, subject.judge());
            let mut statuses = subject.statuses();
            let is_wanted =
                |it: usize| self.wanted.is_empty() || self.wanted.contains(&obligations[it].id);
            let open: Vec<_> = (0..statuses.len())
                .filter(|&it| statuses[it] == Status::Uncovered && is_wanted(it))
                .collect();
            let (candidates, unmet) = subject.candidates(solver, &open);
            unmet.into_iter().for_each(|(obligation, status)| statuses[obligation] = status);

            let mut runs = Vec::new();
            for candidate in candidates {
                let aim = &obligations[candidate.aim];
                let name = names.fresh(subject.vag(), aim);
                // What counts is the test as it will be read back.
                let written = write_test(
                    &name,
                    Some(&aim.description),
                    &subject.model,
                    subject.vag(),
                    &candidate.trace,
                );
                match written.map(|text| (run_test(text.trim_end(), &judge), text)) {
                    Ok((TestRun { fault: Some(fault), .. }, _)) => {
                        statuses[candidate.aim] = unwritable(&fault.message)
                    }
                    Err(reason) => statuses[candidate.aim] = unwritable(&reason),
                    Ok((run, text)) => {
                        runs.push(Arc::new(run));
                        texts.push(text);
                        added.push(name);
                    }
                }
            }
            runs.iter().flat_map(|run| &run.met).for_each(|&met| statuses[met] = Status::Covered);
            part.add_to(&mut report, &runs, statuses);
        }
        Generated { addition: self.addition(&texts), added, report }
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

fn unwritable(reason: &str) -> Status {
    Status::Unknown(format!("a run meets it, but cannot be written as a test: {reason}"))
}

impl Part {
    fn add_to(&self, report: &mut Report, new_runs: &[Arc<TestRun>], statuses: Vec<Status>) {
        let Subject { measured, model } = &self.subject;
        report.tests.extend(measured.runs.iter().chain(new_runs).map(|run| {
            TestCase {
                run: run.clone(),
                model: model.clone(),
                vag: measured.vag.clone(),
                line: self.lines[0],
                scenario: run
                    .met
                    .first()
                    .map(|&met| measured.obligations[met].description.clone())
                    .unwrap_or_default(),
                covers: run.met.iter().map(|&met| measured.obligations[met].id.clone()).collect(),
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
