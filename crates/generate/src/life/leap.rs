//! Asks the solver for a run that takes a known route and then a few steps of its own. The start
//! configuration and the arguments along the route are the solver's to choose too.

use oclave_coverage::Goal;
use oclave_eval::run::Cause;
use oclave_flow::Vag;
use oclave_model::ir::Expr;
use oclave_solve::{Encoder, Fact, Layout, Posed, Question, Runs, Steps, Term, Terms};

use super::search::Purpose;
use crate::faults::{Site, site};

/// What the questions about one behaviour share.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) vag: &'a Vag,
    /// What holds at the start.
    pub(super) start: &'a [Expr],
    pub(super) purpose: Purpose,
    /// The design faults that have been found.
    pub(super) known: &'a [Site],
}

#[derive(Clone)]
pub(super) enum Aim {
    /// All of these, after the route.
    Meet(Vec<Goal>),
    /// A design fault that has not been found.
    Fail,
}

impl Setting<'_> {
    /// The runs that suit the purpose, with a goal for each aim.
    pub(super) fn pose(
        &self,
        encoder: &mut Encoder,
        layout: &Layout,
        aims: &[Aim],
    ) -> (Posed, Steps) {
        let wanted =
            aims.iter().flat_map(|aim| if let Aim::Meet(goals) = aim { &goals[..] } else { &[] });
        let steps = Steps::encode(encoder, (self.vag, layout), &Vec::from_iter(wanted));
        let (terms, runs) = (encoder.terms, &steps.runs);
        let must_pass = self.purpose != Purpose::Faults;
        let mut meets =
            if must_pass { &runs.meets } else { &runs.meets_without_fault }.iter().copied();
        let goal = |aim: &Aim| match aim {
            Aim::Meet(goals) => terms.all(meets.by_ref().take(goals.len())),
            Aim::Fail => self.fails(terms, runs),
        };
        let mut posed = Posed { goals: aims.iter().map(goal).collect(), ..Posed::default() };
        for check in
            runs.checks.iter().filter(|check| must_pass || matches!(check.cause, Cause::Test(_)))
        {
            let holds = if must_pass { check.holds } else { terms.not(check.fails_first) };
            match check.cause.rule() {
                Some(rule) => posed.facts.push((Fact::Rule(rule), holds)),
                None => posed.axioms.push(holds),
            }
        }
        for condition in self.start {
            let holds = steps.before.satisfies(encoder, condition);
            posed.axioms.push(terms.implies(steps.is_opening, holds));
        }
        (posed, steps)
    }

    fn fails(&self, terms: &Terms, runs: &Runs) -> Term {
        let faults = runs.checks.iter().filter(|check| check.cause.is_design_fault());
        let new = faults.filter(|check| !self.known.contains(&site(check.cause, check.element)));
        terms.any(new.map(|check| check.fails_first))
    }
}

pub(super) struct Leap<'a> {
    pub(super) setting: Setting<'a>,
    pub(super) layout: &'a Layout,
    pub(super) aims: &'a [Aim],
}

impl Question for Leap<'_> {
    fn pose(&self, encoder: &mut Encoder) -> Posed {
        let (mut posed, steps) = self.setting.pose(encoder, self.layout, self.aims);
        let terms = encoder.terms;
        posed.axioms.push(steps.is_followed);
        posed.axioms.extend(encoder.is_bounded().then(|| terms.not(steps.runs.is_cut)));
        Posed {
            priorities: vec![steps.runs.is_determined],
            preferences: steps.stops.into_iter().rev().collect(),
            is_rough: self.setting.purpose == Purpose::Tests { is_rough: true },
            observations: steps.runs.observations,
            ..posed
        }
    }
}
