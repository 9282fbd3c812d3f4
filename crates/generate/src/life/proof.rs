//! Proofs by induction: drops claims until each that is left holds at the start and is kept by every step.
//! What no step can do while they hold, no run of any length can.

use itertools::Itertools;
use oclave_model::ir::{Expr, Model};
use oclave_solve::{Encoder, Fact, Layout, Moment, Posed, Solver, Steps, Term, doubtful, refute};

use super::claims::Claim;
use super::leap::{Aim, Setting};
use crate::words::rule_words;

/// Each round drops at least one claim, and a long chain of them could take a round each.
const ROUND_LIMIT: usize = 24;

pub(super) struct Induction<'a> {
    pub(super) model: &'a Model,
    pub(super) solver: &'a Solver,
    pub(super) setting: Setting<'a>,
    /// Of any step.
    pub(super) layout: &'a Layout,
}

impl Induction<'_> {
    /// The positions of the aims that are impossible, each with the reason.
    pub(super) fn impossible(&self, claims: Vec<Claim>, aims: &[Aim]) -> Vec<(usize, String)> {
        let claims = self.inductive(claims).unwrap_or_default();
        let question = |encoder: &mut Encoder| {
            let (mut posed, steps) = self.setting.pose(encoder, self.layout, aims);
            // Past a cut a run could do anything, so it is goal 0.
            posed.goals.insert(0, steps.runs.is_cut);
            let assumed = assumed(encoder, &steps, &claims);
            posed.facts.extend((0..).map(Fact::Own).zip(assumed));
            posed
        };
        let goals = doubtful(self.model, self.solver, &question);
        if goals.len() < 2 || goals[0] != 0 {
            return Vec::new();
        }
        let refuted = refute(self.model, self.solver, &question, &goals);
        let Some(((0, _), refuted)) = refuted.split_first() else { return Vec::new() };
        refuted.iter().map(|(goal, conflict)| (goal - 1, self.reason(conflict, &claims))).collect()
    }

    fn inductive(&self, mut claims: Vec<Claim>) -> Option<Vec<Claim>> {
        for _ in 0..ROUND_LIMIT {
            let question = |encoder: &mut Encoder| {
                let (posed, steps) = self.setting.pose(encoder, self.layout, &[]);
                let mut axioms = posed.axioms;
                axioms.extend(steps.runs.checks.iter().map(|check| check.holds));
                axioms.extend(assumed(encoder, &steps, &claims));
                let is_broken = |claim| {
                    let holds = holds(encoder, claim, (&steps.after, &steps.arrivals));
                    encoder.terms.not(holds)
                };
                Posed { axioms, goals: claims.iter().map(is_broken).collect(), ..Posed::default() }
            };
            let mut kept = doubtful(self.model, self.solver, &question);
            if kept.len() == claims.len() {
                let proved = refute(self.model, self.solver, &question, &kept);
                kept = proved.into_iter().map(|(claim, _)| claim).collect();
            }
            if kept.len() == claims.len() {
                return Some(claims);
            }
            claims = kept.into_iter().map(|claim| claims[claim].clone()).collect();
        }
        None
    }

    fn reason(&self, conflict: &[Fact], claims: &[Claim]) -> String {
        let words = conflict.iter().filter_map(|fact| match *fact {
            Fact::Rule(rule) => Some(rule_words(self.model, rule)),
            Fact::Own(claim) => {
                let Claim { fact, station } = &claims[claim];
                let place = if station.is_some() { " there" } else { "" };
                let words = format!("`{}`, which always holds{place}", fact.display(self.model));
                Some(words).filter(|_| *fact != Expr::boolean(false))
            }
        });
        match words.unique().join(" and ") {
            _ if conflict.is_empty() => "the guards and assignments on the way rule it out".into(),
            words if words.is_empty() => "no run gets to a state that leads there".into(),
            words => format!("it conflicts with {words}"),
        }
    }
}

fn assumed(encoder: &mut Encoder, steps: &Steps, claims: &[Claim]) -> Vec<Term> {
    claims.iter().map(|claim| holds(encoder, claim, (&steps.before, &steps.departures))).collect()
}

/// `stations` say where the run is at that moment.
fn holds(encoder: &mut Encoder, claim: &Claim, (moment, stations): (&Moment, &[Term])) -> Term {
    let terms = encoder.terms;
    let applies =
        claim.station.map_or_else(|| terms.any(stations.iter().copied()), |it| stations[it]);
    terms.implies(applies, moment.satisfies(encoder, &claim.fact))
}
