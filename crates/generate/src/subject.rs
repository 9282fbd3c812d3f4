//! One diagram with all that generation needs, owned, so that no solver runs while the database is held.

use std::sync::Arc;

use itertools::Itertools;
use oclave_coverage::{Criteria, Criterion, Goal, Judge, Measured, Status, measured, model_of};
use oclave_eval::run::{Script, Trace};
use oclave_flow::{Action, Kind, Origin, Vag, lowered};
use oclave_model::ir::Model;
use oclave_model::{Db, Diagram};
use oclave_solve::Solver;

use crate::{explore, life, populate, refuse, solve};

#[derive(Clone, Debug)]
pub struct Subject {
    pub measured: Arc<Measured>,
    pub model: Arc<Model>,
}

/// Equal subjects get equal answers.
impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        let (one, two) = (&self.measured, &other.measured);
        self.model == other.model
            && (Arc::ptr_eq(one, two)
                || (&one.vag, &one.obligations, &one.is_covered)
                    == (&two.vag, &two.obligations, &two.is_covered))
    }
}

impl Eq for Subject {}

/// What a search makes of some obligations.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) scripts: Vec<Script>,
    /// The obligations that no script meets, by position, and why.
    pub(crate) unmet: Vec<(usize, Status)>,
}

/// A run that is worth a test.
pub(crate) struct Candidate {
    pub(crate) trace: Trace,
    /// The obligation that it is named after.
    pub(crate) aim: usize,
}

impl Subject {
    /// `None` unless the diagram is measured, and neither it nor its classes have an error.
    pub fn new<'db>(db: &'db dyn Db, diagram: Diagram<'db>, criteria: Criteria) -> Option<Self> {
        if lowered(db, diagram).is_some_and(|lowered| lowered.has_errors) {
            return None;
        }
        let measured = measured(db, diagram, criteria)?.clone();
        let slice = Some(model_of(db, diagram)).filter(|slice| !slice.has_errors)?;
        Some(Self { measured, model: slice.model.clone() })
    }

    pub fn vag(&self) -> &Vag {
        &self.measured.vag
    }

    pub(crate) fn judge(&self) -> Judge<'_> {
        Judge::new(&self.model, self.vag(), &self.measured.obligations)
    }

    /// What is known of each obligation without a search.
    pub(crate) fn statuses(&self) -> Vec<Status> {
        (0..self.measured.obligations.len())
            .map(|obligation| self.measured.status(obligation))
            .collect()
    }

    /// The status of each obligation. One that a new test could meet stays uncovered.
    pub fn assess(&self, solver: &Solver) -> Vec<Status> {
        let mut statuses = self.statuses();
        let open: Vec<_> =
            (0..statuses.len()).filter(|&it| statuses[it] == Status::Uncovered).collect();
        [self.search(solver, &open, true), refuse::cover(self, solver, &open)]
            .into_iter()
            .flat_map(|findings| findings.unmet)
            .for_each(|(obligation, status)| statuses[obligation] = status);
        statuses
    }

    /// Leaves out the obligations that ask for a refusal.
    fn search(&self, solver: &Solver, open: &[usize], is_rough: bool) -> Findings {
        let is_breach = |&it: &usize| matches!(self.measured.obligations[it].goal, Goal::Break(_));
        let open = &open.iter().copied().filter(|it| !is_breach(it)).collect::<Vec<_>>()[..];
        match self.vag().is_sketch() {
            _ if open.is_empty() => Findings::default(),
            _ if self.vag().kind == Kind::Classes => populate::cover(self, solver, open, is_rough),
            _ if self.vag().is_life() => life::search(self, solver, open, is_rough),
            true => explore::search(self, open),
            false => solve::search(self, solver, open, is_rough),
        }
    }

    /// Few runs that meet all of `open` that can be met, in the order of their aims, and what stands in
    /// the way of the rest.
    pub(crate) fn candidates(
        &self,
        solver: &Solver,
        open: &[usize],
    ) -> (Vec<Candidate>, Vec<(usize, Status)>) {
        let judge = self.judge();
        let mut unmet = Vec::new();
        let mut runs_for = |wanted: &[usize], findings: Findings, is_refusal: bool| {
            unmet.extend(findings.unmet);
            let run = |script| {
                let trace =
                    if is_refusal { judge.play_to_refusal(script) } else { judge.play(script) };
                let mut met = judge.met(&trace);
                met.retain(|obligation| wanted.binary_search(obligation).is_ok());
                (trace, met)
            };
            findings.scripts.iter().map(run).collect::<Vec<_>>()
        };
        // An input at the edge of its range, often 0 or 1, hides wrong arithmetic. So it shares a test
        // only with what computes nothing.
        let (mut extremes, ordinary): (Vec<_>, Vec<_>) =
            open.iter().partition(|&&it| self.is_extreme(it));
        let mut runs = runs_for(open, self.search(solver, &ordinary, false), false);
        extremes.retain(|extreme| runs.iter().all(|(_, met)| !met.contains(extreme)));
        if !extremes.is_empty() {
            let idle =
                runs.iter().filter(|(trace, _)| computes_nothing(trace)).flat_map(|(_, met)| met);
            let aims: Vec<_> = extremes.iter().chain(idle).copied().unique().collect();
            let wanted: Vec<_> = aims.iter().copied().sorted().collect();
            runs.extend(runs_for(&wanted, self.search(solver, &aims, false), false));
        }
        runs.extend(runs_for(open, refuse::cover(self, solver, open), true));
        let mut times_met = vec![0; self.measured.obligations.len()];
        runs.iter().flat_map(|(_, met)| met).for_each(|&obligation| times_met[obligation] += 1);
        // Early runs were made when much was open, and later ones may well do all that they do.
        runs.retain(|(_, met)| {
            let is_needed = met.iter().any(|&obligation| times_met[obligation] == 1);
            met.iter().filter(|_| !is_needed).for_each(|&obligation| times_met[obligation] -= 1);
            is_needed
        });
        let aimed = |(trace, met): (Trace, Vec<usize>)| {
            Some(Candidate { trace, aim: met.into_iter().find(|&it| times_met[it] == 1)? })
        };
        let mut candidates: Vec<_> = runs.into_iter().filter_map(aimed).collect();
        candidates.sort_by_key(|candidate| candidate.aim);
        (candidates, unmet)
    }

    /// Whether it asks for the edge of the precondition of an interaction's own call.
    fn is_extreme(&self, obligation: usize) -> bool {
        let (obligation, vag) = (&self.measured.obligations[obligation], self.vag());
        let Goal::Hold(nodes, _) = &obligation.goal else { return false };
        let is_step =
            |action: &Action| matches!(action, Action::Call(call) if call.origin == Origin::Test);
        obligation.criterion == Criterion::Boundary
            && !vag.is_life()
            && nodes.iter().any(|&node| vag.graph[node].actions().any(is_step))
    }
}

fn computes_nothing(trace: &Trace) -> bool {
    trace.steps.iter().all(|step| {
        step.before == step.after && step.result.as_ref().is_none_or(|it| !it.value.is_number())
    })
}
