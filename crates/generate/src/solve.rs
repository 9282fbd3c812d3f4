//! Tests for a typed behaviour, from the solver.

use std::cell::RefCell;

use heck::ToLowerCamelCase;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use oclave_coverage::{Goal, Judge, Status};
use oclave_eval::run::{Cause, Player, Script};
use oclave_flow::{PLACE_LIMIT, Unrolled, unroll};
use oclave_model::ir::Classes;
use oclave_solve::{
    Bounds, Encoder, Fact, Posed, Question, Runs, Solver, Verdict, Witness, script_of,
};
use oclave_syntax::suite::quote_name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::subject::{Findings, Subject};
use crate::words::{cause_words, rule_words};

/// Of each loop that states no bound.
pub(crate) const ROUNDS: u32 = 3;

pub(crate) fn search(
    subject: &Subject,
    solver: &Solver,
    open: &[usize],
    is_rough: bool,
) -> Findings {
    let Some(unrolled) = unroll(subject.vag(), ROUNDS) else {
        let status =
            Status::Unknown(format!("its loops written out have more than {PLACE_LIMIT} nodes"));
        return Findings {
            scripts: Vec::new(),
            unmet: open.iter().map(|&it| (it, status.clone())).collect(),
        };
    };
    // Criteria share goals, and each is asked once.
    let goal_of = |obligation: usize| &subject.measured.obligations[obligation].goal;
    let goals: IndexMap<&Goal, usize> =
        open.iter().map(|&obligation| (goal_of(obligation), obligation)).collect();
    let question = Covering {
        subject,
        unrolled,
        goals,
        is_rough,
        judge: subject.judge(),
        causes: RefCell::default(),
        refusals: RefCell::default(),
    };
    let outcome = oclave_solve::search(&subject.model, solver, &question);
    let unmet = open.iter().filter_map(|&obligation| {
        let goal = question.goals.get_index_of(goal_of(obligation))?;
        Some((obligation, question.status(goal, &outcome.verdicts[goal])?))
    });
    let scripts = outcome
        .witnesses
        .iter()
        .map(|witness| named(script_of(subject.vag(), witness), &question.judge.player));
    Findings { scripts: scripts.collect(), unmet: unmet.collect() }
}

pub(crate) fn out_of_bounds(bounds: &Bounds, unrolled: &Unrolled) -> Status {
    let rounds = unrolled.has_loops.then(|| format!(", and {ROUNDS} rounds of each loop"));
    Status::OutOfBounds(format!("no run has it within {bounds}{}", rounds.unwrap_or_default()))
}

/// Names objects after the lifelines and variables that come to hold them.
pub(crate) fn named(mut script: Script, player: &Player<'_>) -> Script {
    let mut renamed = FxHashSet::default();
    for (variable, slot) in player.vag.variables.iter().zip(player.play(&script).frame) {
        let is_class = player.model.class_named(&variable.name).is_some();
        let name = if is_class {
            variable.name.to_lower_camel_case().into()
        } else {
            variable.name.clone()
        };
        let is_free = name != "result"
            && quote_name(&name) == name.as_str()
            && name != "self"
            && script.configuration.object_named(&name).is_none();
        if let Some(object) =
            slot.value.as_object().filter(|&object| is_free && renamed.insert(object))
        {
            script.configuration.rename(object, name);
        }
    }
    script
}

/// Asks for runs that pass and meet obligations, each as many as it can.
struct Covering<'a> {
    subject: &'a Subject,
    unrolled: Unrolled,
    /// Each with an obligation that has it.
    goals: IndexMap<&'a Goal, usize>,
    is_rough: bool,
    judge: Judge<'a>,
    /// What each `Fact::Own` stands for.
    causes: RefCell<IndexSet<Cause>>,
    /// Why the evaluator did not agree that a goal is met.
    refusals: RefCell<FxHashMap<usize, String>>,
}

impl Question for Covering<'_> {
    fn pose(&self, encoder: &mut Encoder) -> Posed {
        let goals: Vec<&Goal> = self.goals.keys().copied().collect();
        let runs = Runs::encode(encoder, (self.subject.vag(), &self.unrolled), &goals);
        let terms = encoder.terms;
        let fact = |cause: Cause| match cause {
            Cause::Test(Some(rule)) => Fact::Rule(rule),
            _ => Fact::Own(self.causes.borrow_mut().insert_full(cause).0),
        };
        Posed {
            facts: runs.checks.iter().map(|check| (fact(check.cause), check.holds)).collect(),
            axioms: Vec::from_iter(encoder.is_bounded().then(|| terms.not(runs.is_cut))),
            goals: runs.meets,
            packs: !self.is_rough,
            priorities: vec![runs.is_determined],
            is_rough: self.is_rough,
            observations: runs.observations,
            ..Posed::default()
        }
    }

    fn confirm(&self, witness: &mut Witness) {
        let trace = self.judge.play(&script_of(self.subject.vag(), witness));
        if let Some((_, failure)) =
            trace.failure.as_ref().filter(|(_, it)| matches!(it.cause, Cause::Open | Cause::Limit))
        {
            self.refusals
                .borrow_mut()
                .extend(witness.goals.iter().map(|&goal| (goal, failure.message.clone())));
        }
        let met = self.judge.met(&trace);
        witness.goals.retain(|&goal| met.binary_search(&self.goals[goal]).is_ok());
    }
}

impl Covering<'_> {
    fn status(&self, goal: usize, verdict: &Verdict) -> Option<Status> {
        Some(match verdict {
            Verdict::Met(_) => return None,
            Verdict::Impossible(conflict) => Status::Infeasible(self.conflict_words(conflict)),
            Verdict::OutOfBounds(bounds) => out_of_bounds(bounds, &self.unrolled),
            Verdict::Unknown(reason) => {
                Status::Unknown(self.refusals.borrow().get(&goal).unwrap_or(reason).clone())
            }
        })
    }

    fn conflict_words(&self, conflict: &[Fact]) -> String {
        let (model, causes) = (&*self.subject.model, self.causes.borrow());
        let words = conflict.iter().map(|fact| match *fact {
            Fact::Rule(rule) => rule_words(model, rule),
            Fact::Own(cause) => cause_words(model, causes[cause]),
        });
        match conflict {
            [] => "the guards and assignments on the way rule it out".into(),
            _ => format!("it conflicts with {}", words.unique().join(" and ")),
        }
    }
}
