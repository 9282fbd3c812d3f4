//! Coverage in the text.

use std::collections::BTreeMap;

use itertools::Itertools;
use oclave_coverage::{Criteria, Criterion, Measured, Obligation, Status, measured};
use oclave_flow::{ElementId, Kind, lowered};
use oclave_model::{Db, Name, SourceFile, TextSize, diagrams, file_range};

use crate::{TestOutcome, Topic, Verdict, Verdicts, counted, model_file, summary, test_outcomes};

const LONGEST_NAME: usize = 60;
/// More would not fit on a line.
const MOST_PATHS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lens {
    /// It stands above the line that holds this.
    pub offset: TextSize,
    pub title: String,
    pub diagram: Name,
    pub action: LensAction,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LensAction {
    /// Says what is not covered.
    Describe,
    /// For one criterion, or else for the project's.
    Generate(Option<Criterion>),
    /// For the path that has this obligation's id.
    GeneratePath(Name),
    /// Both name a test.
    Run(Name),
    ShowPath(Name),
}

/// The criteria that lenses count by, whatever the project asks for.
pub(crate) fn with_lens_criteria(criteria: Criteria) -> Criteria {
    criteria.iter().chain([Criterion::Amp, Criterion::Transition, Criterion::Cond]).collect()
}

pub fn lenses(db: &dyn Db, file: SourceFile, criteria: Criteria, verdicts: &Verdicts) -> Vec<Lens> {
    if file.has_extension(db, "suite") {
        return test_lenses(db, file, criteria);
    }
    let mut lenses = Vec::new();
    for &diagram in diagrams(db, file) {
        let lowered = lowered(db, diagram);
        if lowered.is_none() && !criteria.concern_classes() {
            continue;
        }
        let Some(measured) = measured(db, diagram, with_lens_criteria(criteria)) else { continue };
        let name = diagram.name(db);
        let verdict = verdicts.get(&Topic::Diagram(name.clone()));
        let tally = Tally::new(measured, verdict);
        let mark = if verdict.is_some_and(|it| it.is_stale) { " (stale)" } else { "" };
        let is_sound = lowered.is_none_or(|it| !it.has_errors);
        let generate = tally.offer(criteria).filter(|_| is_sound);
        let headline = tally.headline().map(|title| (title + mark, LensAction::Describe));
        let above =
            headline.into_iter().chain(generate).chain(tally.open_paths().filter(|_| is_sound));
        let above = above.map(|(title, action)| (diagram.offset(db), title, action));
        let decisions = tally.open_decisions().filter_map(|(decision, title)| {
            let offset = file_range(db, diagram, lowered?.range(decision)).start();
            Some((offset, title, LensAction::Generate(Some(Criterion::Cond))))
        });
        let lens = |(offset, title, action)| Lens { offset, title, diagram: name.clone(), action };
        lenses.extend(above.chain(decisions).map(lens));
    }
    lenses
}

fn test_lenses(db: &dyn Db, suite: SourceFile, criteria: Criteria) -> Vec<Lens> {
    let outcomes = model_file(db, suite).into_iter().flat_map(|it| test_outcomes(db, it, criteria));
    let lenses = outcomes.flat_map(|TestOutcome { entry, run, .. }| {
        let verdict = if run.fault.is_some() { "Run (fails)" } else { "Run (passes)" };
        let actions = [
            (verdict, LensAction::Run(entry.name.clone())),
            ("Show path", LensAction::ShowPath(entry.name.clone())),
        ];
        let (offset, diagram) = (entry.range.start(), &entry.diagram);
        actions.map(|(title, action)| Lens {
            offset,
            title: title.into(),
            diagram: diagram.clone(),
            action,
        })
    });
    lenses.collect()
}

/// One diagram's obligations, with what the solver last said of those that no test covers.
pub(crate) struct Tally<'a> {
    measured: &'a Measured,
    pub(crate) obligations: Vec<(&'a Obligation, Status)>,
}

impl<'a> Tally<'a> {
    pub(crate) fn new(measured: &'a Measured, verdict: Option<&Verdict>) -> Self {
        let status = |index, obligation: &Obligation| match measured.status(index) {
            Status::Uncovered => verdict
                .and_then(|it| it.obstacles.get(&obligation.id))
                .cloned()
                .unwrap_or(Status::Uncovered),
            status => status,
        };
        let obligations = measured.obligations.iter().enumerate();
        Self {
            measured,
            obligations: obligations.map(|(index, it)| (it, status(index, it))).collect(),
        }
    }

    fn statuses(&self, criterion: Criterion) -> impl Iterator<Item = &Status> + Clone {
        self.obligations
            .iter()
            .filter(move |(it, _)| it.criterion == criterion)
            .map(|(_, status)| status)
    }

    fn headline(&self) -> Option<String> {
        let (criterion, noun) = match self.measured.vag.kind {
            Kind::StateMachine => (Criterion::Transition, "transition"),
            Kind::Classes => {
                let statuses = self.obligations.iter().map(|(_, status)| status);
                return self.obligations.first().map(|_| summary(statuses, "obligation"));
            }
            _ => (Criterion::Amp, "path"),
        };
        let statuses = self.statuses(criterion);
        statuses.clone().next().map(|_| summary(statuses, noun))
    }

    /// Paths come first: each needs a test of its own, so their number is known before solving.
    fn offer(&self, criteria: Criteria) -> Option<(String, LensAction)> {
        let uncovered =
            |criterion| self.statuses(criterion).filter(|it| **it == Status::Uncovered).count();
        match (uncovered(Criterion::Amp), criteria.iter().map(uncovered).sum()) {
            (paths @ 1.., _) if criteria.contains(Criterion::Amp) => Some((
                format!("Generate {}", counted(paths, "test")),
                LensAction::Generate(Some(Criterion::Amp)),
            )),
            (_, 0) => None,
            (_, others) => Some((
                format!("Generate tests for {}", counted(others, "obligation")),
                LensAction::Generate(None),
            )),
        }
    }

    /// The first uncovered paths. Where only one is left, the offer for all says as much.
    fn open_paths(&self) -> impl Iterator<Item = (String, LensAction)> {
        let open = self.obligations.iter().filter(|(obligation, status)| {
            obligation.criterion == Criterion::Amp && *status == Status::Uncovered
        });
        let count = if open.clone().nth(1).is_some() { MOST_PATHS } else { 0 };
        open.take(count).map(|(path, _)| {
            (
                format!("Only: {}", shortened(&path.description)),
                LensAction::GeneratePath(path.id.clone()),
            )
        })
    }

    fn open_decisions(&self) -> impl Iterator<Item = (ElementId, String)> {
        let mut decisions = BTreeMap::<ElementId, Vec<&str>>::new();
        for (obligation, status) in &self.obligations {
            if obligation.criterion == Criterion::Cond && *status == Status::Uncovered {
                let decision = self.measured.vag.element(obligation.element).parent;
                decisions
                    .entry(decision.unwrap_or(obligation.element))
                    .or_default()
                    .push(&obligation.description);
            }
        }
        decisions.into_iter().map(|(decision, branches)| {
            (decision, format!("Not covered: {}", branches.into_iter().map(shortened).join("; ")))
        })
    }
}

fn shortened(name: &str) -> String {
    match name.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.into(),
    }
}
