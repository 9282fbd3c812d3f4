//! What the solver is asked in the search for design faults.

use std::cell::RefCell;

use indexmap::IndexMap;
use oclave_coverage::Goal;
use oclave_eval::run::{Cause, Player};
use oclave_flow::{ElementId, Unrolled};
use oclave_solve::{Encoder, Fact, Posed, Question, Runs, Term, Witness, script_of};

use crate::faults::{Site, site};

/// One goal for each place where a run with valid inputs may fail.
pub(crate) struct Hunt<'a> {
    pub(crate) player: &'a Player<'a>,
    pub(crate) unrolled: &'a Unrolled,
    /// Those of the latest encoding.
    pub(crate) sites: RefCell<Vec<Site>>,
}

impl Question for Hunt<'_> {
    fn pose(&self, encoder: &mut Encoder) -> Posed {
        let runs = Runs::encode(encoder, (self.player.vag, self.unrolled), &[]);
        let mut goals = IndexMap::<Site, Term>::new();
        for check in runs.checks.iter().filter(|check| check.cause.is_design_fault()) {
            let fails = goals.entry(site(check.cause, check.element)).or_insert(Term::FALSE);
            *fails = encoder.terms.or(*fails, check.fails_first);
        }
        self.sites.replace(goals.keys().copied().collect());
        Posed { goals: goals.into_values().collect(), ..valid_inputs(encoder, runs) }
    }

    fn confirm(&self, witness: &mut Witness) {
        let failure = self.player.play(&script_of(self.player.vag, witness)).failure;
        let shown = failure.map(|(_, failure)| site(failure.cause, failure.element));
        witness.goals.retain(|&goal| Some(self.sites.borrow()[goal]) == shown);
    }
}

/// One goal for each branch: a run takes it before the design fails.
pub(crate) struct Branches<'a> {
    pub(crate) player: &'a Player<'a>,
    pub(crate) unrolled: &'a Unrolled,
    pub(crate) branches: &'a [ElementId],
}

impl Question for Branches<'_> {
    fn pose(&self, encoder: &mut Encoder) -> Posed {
        let goals: Vec<_> = self.branches.iter().copied().map(Goal::Reach).collect();
        let runs = Runs::encode(
            encoder,
            (self.player.vag, self.unrolled),
            &goals.iter().collect::<Vec<_>>(),
        );
        Posed {
            goals: runs.meets_without_fault.clone(),
            is_rough: true,
            ..valid_inputs(encoder, runs)
        }
    }

    fn confirm(&self, witness: &mut Witness) {
        let trace = self.player.play(&script_of(self.player.vag, witness));
        witness.goals.retain(|&goal| trace.elements.contains(&self.branches[goal]));
    }
}

/// Assumes what a test must do, as far as the run gets, and names the rules among that.
fn valid_inputs(encoder: &Encoder, runs: Runs) -> Posed {
    let mut posed = Posed {
        priorities: vec![runs.is_determined],
        observations: runs.observations,
        ..Posed::default()
    };
    for check in &runs.checks {
        let is_met = || encoder.terms.not(check.fails_first);
        match check.cause {
            Cause::Test(Some(rule)) => posed.facts.push((Fact::Rule(rule), is_met())),
            Cause::Test(None) => posed.axioms.push(is_met()),
            _ => {}
        }
    }
    posed
}
