//! Answers a question: small bounds first, then a proof for any size, then larger bounds.

mod bounds;
mod question;
mod round;

use itertools::Itertools;
use oclave_eval::Validator;
use oclave_model::ir::{ClassId, Model};

pub use bounds::Bounds;
pub(crate) use bounds::{Hints, concrete_classes};
use bounds::{Sizes, raise};
pub use question::{Fact, Observation, Outcome, Posed, Question, Verdict, Witness};
use round::Round;

use crate::solver::{GoalResult, Solver};
use crate::term::Terms;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Scale {
    /// The objects of each class whose mandatory partners get slots.
    seed: u32,
    /// The fewest slots that a class gets.
    floor: u32,
    /// Z3's resource limit for one check. It gets through a few million in a second.
    effort: u32,
}

/// Only for goals that are too much for the solver at the next size.
const TINY: Scale = Scale { seed: 1, floor: 1, effort: 20_000_000 };
const SMALL: Scale = Scale { seed: 1, floor: 2, effort: 20_000_000 };
const MEDIUM: Scale = Scale { seed: 2, floor: 3, effort: 3_000_000 };
const LARGE: Scale = Scale { seed: 3, floor: 6, effort: 3_000_000 };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Links {
    Sparse,
    Any,
}

/// Only the first step of `search`. It tells which goals are easily met, and nothing about the others.
pub fn easily_met(model: &Model, solver: &Solver, question: &dyn Question) -> Vec<bool> {
    let verdicts = Search::begun(model, solver, question).outcome.verdicts;
    verdicts.iter().map(|verdict| matches!(verdict, Verdict::Met(_))).collect()
}

/// The witnesses that one round finds, at a size that goes just past each limit in the model. It proves
/// nothing, so the question's goals may differ from one encoding to the next.
pub fn witnesses(model: &Model, solver: &Solver, question: &dyn Question) -> Vec<Witness> {
    let mut search = Search::new(model, solver, question);
    let (terms, small) =
        (Terms::default(), Bounds::new(model, (SMALL.seed, SMALL.floor), &search.sizes));
    let Hints { wanted, beyond } = Round::new(&terms, model, Some(&small), question).hints();
    search.allow(wanted.into_iter().chain(beyond));
    search.within(MEDIUM, Links::Any);
    if search.outcome.witnesses.is_empty() && search.has_given_up {
        search = Search::new(model, solver, question);
        search.within(SMALL, Links::Any);
    }
    search.outcome.witnesses
}

pub fn search(model: &Model, solver: &Solver, question: &dyn Question) -> Outcome {
    let mut search = Search::begun(model, solver, question);
    search.allow(search.hints.wanted.clone());
    search.within(SMALL, Links::Sparse);
    search.prove();
    search.within(SMALL, Links::Any);
    search.within(TINY, Links::Any);
    search.allow(search.hints.beyond.clone());
    for scale in [MEDIUM, LARGE] {
        search.within(scale, Links::Sparse);
        search.within(scale, Links::Any);
    }
    search.outcome
}

/// The goals that may be impossible, since a small search does not meet them. To find out that a goal is
/// possible takes much longer without bounds.
pub fn doubtful(model: &Model, solver: &Solver, question: &dyn Question) -> Vec<usize> {
    let (terms, bounds) =
        (Terms::default(), Bounds::new(model, (SMALL.seed, SMALL.floor), &Sizes::new()));
    let mut round = Round::new(&terms, model, Some(&bounds), question);
    round.posed.is_rough = true;
    let (results, _) =
        round.solve(solver, &Vec::from_iter(0..round.posed.goals.len()), MEDIUM.effort);
    results.iter().positions(|result| *result != GoalResult::Satisfiable).collect()
}

/// Those of `goals` that are impossible at any size, each with its conflict.
pub fn refute(
    model: &Model,
    solver: &Solver,
    question: &dyn Question,
    goals: &[usize],
) -> Vec<(usize, Vec<Fact>)> {
    let terms = Terms::default();
    Round::new(&terms, model, None, question).refute(solver, goals)
}

struct Search<'a> {
    model: &'a Model,
    solver: &'a Solver,
    question: &'a dyn Question,
    validator: Validator<'a>,
    outcome: Outcome,
    sizes: Sizes,
    hints: Hints,
    /// The bounds of the last round.
    tried: Option<Bounds>,
    has_false_witness: bool,
    has_given_up: bool,
}

impl<'a> Search<'a> {
    fn begun(model: &'a Model, solver: &'a Solver, question: &'a dyn Question) -> Self {
        let mut search = Self::new(model, solver, question);
        search.within(SMALL, Links::Sparse);
        search
    }

    fn new(model: &'a Model, solver: &'a Solver, question: &'a dyn Question) -> Self {
        let mut search = Search {
            model,
            solver,
            question,
            validator: Validator::new(model),
            outcome: Outcome::default(),
            sizes: Sizes::new(),
            hints: Hints::default(),
            tried: None,
            has_false_witness: false,
            has_given_up: false,
        };
        search.allow(question.needs().into_iter().map(|(class, size)| (Some(class), size)));
        search
    }

    fn allow(&mut self, sizes: impl IntoIterator<Item = (Option<ClassId>, u32)>) {
        sizes.into_iter().for_each(|(class, size)| raise(&mut self.sizes, class, size));
    }

    fn goals_where(&self, test: impl Fn(&Verdict) -> bool) -> Vec<usize> {
        self.outcome.verdicts.iter().positions(test).collect()
    }

    /// The goals that another round may settle. Where the solver gave up, a larger problem will not help.
    fn open_goals(&self, scale: Scale) -> Vec<usize> {
        self.goals_where(|verdict| match verdict {
            Verdict::OutOfBounds(_) => scale != TINY,
            Verdict::Unknown(_) => (scale == TINY) != self.has_false_witness,
            _ => false,
        })
    }

    /// Absent if the round could settle nothing.
    fn next_bounds(&self, scale: Scale, links: Links) -> Option<Bounds> {
        if self.tried.is_some() && self.open_goals(scale).is_empty() {
            return None;
        }
        let bounds = Bounds::new(self.model, (scale.seed, scale.floor), &self.sizes);
        let bounds = if links == Links::Sparse { bounds.sparse() } else { bounds };
        (self.tried.as_ref() != Some(&bounds)).then_some(bounds)
    }

    fn within(&mut self, scale: Scale, links: Links) {
        let Some(bounds) = self.next_bounds(scale, links) else { return };
        let terms = Terms::default();
        let mut round = Round::new(&terms, self.model, Some(&bounds), self.question);
        // One false witness should not spoil several goals again.
        round.posed.packs &= !self.has_false_witness;
        self.hints = round.hints();
        let out_of_bounds = Verdict::OutOfBounds(round.used(&bounds));
        if self.tried.replace(bounds.clone()).is_none() {
            self.outcome.verdicts = vec![out_of_bounds.clone(); round.posed.goals.len()];
        }
        let goals = self.open_goals(scale);
        let (results, witnesses) = round.solve(self.solver, &goals, scale.effort);
        self.has_given_up |= results.iter().any(|result| matches!(result, GoalResult::Unknown(_)));
        // A round that only tries for more takes nothing from what is known.
        let is_extra = (bounds.is_sparse || scale != SMALL) && !self.solver.is_cancelled();
        for (goal, result) in goals.into_iter().zip(results) {
            self.outcome.verdicts[goal] = match result {
                GoalResult::Refuted(_) if !bounds.is_sparse && scale != TINY => {
                    out_of_bounds.clone()
                }
                GoalResult::Unknown(reason) if !is_extra => Verdict::Unknown(reason),
                _ => continue,
            };
        }
        witnesses.into_iter().for_each(|witness| self.replay(witness, &round));
    }

    fn replay(&mut self, mut witness: Witness, round: &Round) {
        let claimed = witness.goals.clone();
        let broken = match self.validator.check(&witness.configuration) {
            Ok(violations) => violations.iter().map(|violation| violation.rule).collect(),
            Err(unchecked) => vec![unchecked.rule],
        };
        if broken.is_empty() {
            self.question.confirm(&mut witness);
        } else {
            witness.goals.clear();
        }
        let met = Verdict::Met(self.outcome.witnesses.len());
        for goal in claimed {
            let is_confirmed = witness.goals.contains(&goal);
            self.has_false_witness |= !is_confirmed;
            match &mut self.outcome.verdicts[goal] {
                Verdict::Met(_) => {}
                verdict if is_confirmed => *verdict = met.clone(),
                verdict => *verdict = Verdict::Unknown(round.excuse(&broken)),
            }
        }
        if self.outcome.verdicts.contains(&met) {
            self.outcome.witnesses.push(witness);
        }
    }

    fn unsettled_goals(&self) -> Vec<usize> {
        self.goals_where(|verdict| !matches!(verdict, Verdict::Met(_) | Verdict::Impossible(_)))
    }

    fn prove(&mut self) {
        if self.unsettled_goals().is_empty() {
            return;
        }
        let terms = Terms::default();
        let whole = Round::new(&terms, self.model, None, self.question);
        let near = whole.has_many_rules().then(|| Round::near(&terms, self.model, self.question));
        for round in near.into_iter().chain([whole]) {
            for (goal, conflict) in round.refute(self.solver, &self.unsettled_goals()) {
                self.outcome.verdicts[goal] = Verdict::Impossible(conflict);
            }
        }
    }
}
