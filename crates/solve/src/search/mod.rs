//! Answers a question: small bounds first, then a proof for any size, then larger bounds.

mod bounds;
mod question;

use oclave_eval::Validator;
use oclave_model::ir::Model;

pub use bounds::Bounds;
pub(crate) use bounds::{Hints, concrete_classes};
use bounds::{Sizes, raise};
pub use question::{Fact, Observation, Outcome, Posed, Question, Verdict, Witness};

use crate::encode::{Decoder, Encoder, Picture};
use crate::solver::{GoalResult, Problem, Solution, Solver, Wishes};
use crate::term::{Term, Terms};

/// Z3's resource limit for one check. It gets through some millions in a second.
const BOUNDED_EFFORT: u32 = 20_000_000;
const GROWTH_EFFORT: u32 = 3_000_000;
const PROOF_EFFORT: u32 = 300_000;
/// For each round: the objects of each class whose mandatory partners get slots, and the least slots.
const SMALL: (u32, u32) = (1, 2);
const MEDIUM: (u32, u32) = (2, 3);
const LARGE: (u32, u32) = (3, 6);

pub fn search(model: &Model, solver: &Solver, question: &dyn Question) -> Outcome {
    let mut sizes = Sizes::new();
    question.needs().into_iter().for_each(|(class, size)| raise(&mut sizes, Some(class), size));
    let mut search = Search {
        model,
        solver,
        question,
        validator: Validator::new(model),
        outcome: Outcome::default(),
        hints: Hints::default(),
        tried: None,
        effort: BOUNDED_EFFORT,
        has_false_witness: false,
    };
    search.within(Bounds::new(model, SMALL, &sizes).sparse());
    search.hints.wanted.iter().for_each(|(&class, &size)| raise(&mut sizes, class, size));
    search.within(Bounds::new(model, SMALL, &sizes).sparse());
    search.prove();
    search.within(Bounds::new(model, SMALL, &sizes));
    search.hints.beyond.iter().for_each(|(&class, &size)| raise(&mut sizes, class, size));
    search.effort = GROWTH_EFFORT;
    for scale in [MEDIUM, LARGE] {
        search.within(Bounds::new(model, scale, &sizes).sparse());
        search.within(Bounds::new(model, scale, &sizes));
    }
    search.outcome
}

struct Search<'a> {
    model: &'a Model,
    solver: &'a Solver,
    question: &'a dyn Question,
    validator: Validator<'a>,
    outcome: Outcome,
    hints: Hints,
    /// The bounds of the last round.
    tried: Option<Bounds>,
    effort: u32,
    has_false_witness: bool,
}

/// One bounded encoding, as far as decoding needs it.
struct Round<'a> {
    goals: &'a [usize],
    picture: Picture,
    observations: Vec<Observation>,
    observed: Vec<Term>,
}

impl Search<'_> {
    fn goals_where(&self, test: impl Fn(&Verdict) -> bool) -> Vec<usize> {
        let verdicts = self.outcome.verdicts.iter().enumerate();
        verdicts.filter(|(_, verdict)| test(verdict)).map(|(goal, _)| goal).collect()
    }

    /// The goals that another round may settle. Where the solver gave up, a larger problem will not help.
    fn open_goals(&self) -> Vec<usize> {
        self.goals_where(|verdict| match verdict {
            Verdict::OutOfBounds(_) => true,
            Verdict::Unknown(_) => self.has_false_witness,
            _ => false,
        })
    }

    fn within(&mut self, bounds: Bounds) {
        if self.tried.as_ref().is_some_and(|last| *last == bounds || self.open_goals().is_empty()) {
            return;
        }
        let terms = Terms::default();
        let mut encoder = Encoder::new(&terms, self.model, Some(&bounds));
        let posed = self.question.pose(&mut encoder);
        let rules = encoder.start_rules();
        if self.tried.replace(bounds.clone()).is_none() {
            self.outcome.verdicts =
                vec![Verdict::OutOfBounds(Bounds::default()); posed.goals.len()];
        }
        self.hints = encoder.hints.clone();
        let goals = self.open_goals();
        let facts = rules.iter().map(|rule| rule.1).chain(posed.facts.iter().map(|fact| fact.1));
        let axioms = encoder.axioms.iter().chain(&posed.axioms).copied().chain(facts).collect();
        let (results, witnesses) = self.solved(&encoder, posed, axioms, &goals);
        let mut used = bounds.clone();
        used.used = encoder.slot_counts();
        // A round that only tries for more takes nothing from what is known.
        let is_extra = bounds.is_sparse || self.effort == GROWTH_EFFORT;
        for (goal, result) in goals.into_iter().zip(results) {
            self.outcome.verdicts[goal] = match result {
                GoalResult::Refuted(_) if bounds.is_sparse => continue,
                GoalResult::Refuted(_) => Verdict::OutOfBounds(used.clone()),
                GoalResult::Unknown(_) if is_extra && !self.solver.is_cancelled() => continue,
                GoalResult::Unknown(reason) => Verdict::Unknown(reason),
                // Until a witness passes the replay.
                GoalResult::Satisfiable => Verdict::Unknown(match &encoder.approximated {
                    Some(expr) => format!("the solver cannot encode `{expr}`"),
                    None => "the solver's answer did not hold when it was replayed".into(),
                }),
            };
        }
        witnesses.into_iter().for_each(|witness| self.replay(witness));
    }

    fn solved(
        &self,
        encoder: &Encoder,
        posed: Posed,
        axioms: Vec<Term>,
        goals: &[usize],
    ) -> (Vec<GoalResult>, Vec<Witness>) {
        let terms = encoder.terms;
        let goal_terms: Vec<_> = goals.iter().map(|&goal| posed.goals[goal]).collect();
        let for_all = |result| (vec![result; goals.len()], Vec::new());
        if encoder.is_too_large() {
            return for_all(GoalResult::Unknown("the problem is too large for the solver".into()));
        }
        if axioms.contains(&Term::FALSE) || goal_terms.iter().all(|&goal| goal == Term::FALSE) {
            return for_all(GoalResult::Refuted(Vec::new()));
        }
        let round = Round::new(encoder, goals, posed.observations);
        let [objects, extras] = encoder.sparseness();
        let mut preferences = vec![posed.preferences];
        if !posed.is_rough {
            preferences.extend([objects, extras].into_iter().chain(encoder.taste.values(terms)));
        }
        let wishes = Wishes {
            priorities: encoder
                .doubts
                .iter()
                .map(|&it| terms.not(it))
                .chain(posed.priorities)
                .collect(),
            // One false witness should not spoil several goals again.
            packs: posed.packs && !self.has_false_witness,
            preferences,
            observed: round.observed.clone(),
        };
        let problem = Problem {
            axioms,
            goals: goal_terms,
            wishes: Some(wishes),
            effort: self.effort,
            ..Problem::default()
        };
        let answer = self.solver.solve(&problem.detached_from(terms));
        let witnesses = answer.solutions.iter().map(|solution| round.witness(self.model, solution));
        (answer.results.clone(), witnesses.collect())
    }

    fn replay(&mut self, mut witness: Witness) {
        let claimed = witness.goals.clone();
        match self.validator.check(&witness.configuration) {
            Ok(violations) if violations.is_empty() => self.question.confirm(&mut witness),
            _ => witness.goals.clear(),
        }
        self.has_false_witness |= claimed.iter().any(|goal| !witness.goals.contains(goal));
        let mut new = witness.goals.clone();
        new.retain(|&goal| !matches!(self.outcome.verdicts[goal], Verdict::Met(_)));
        if !new.is_empty() {
            let met = Verdict::Met(self.outcome.witnesses.len());
            new.into_iter().for_each(|goal| self.outcome.verdicts[goal] = met.clone());
            self.outcome.witnesses.push(witness);
        }
    }

    fn prove(&mut self) {
        let goals = self.goals_where(|verdict| !matches!(verdict, Verdict::Met(_)));
        if goals.is_empty() {
            return;
        }
        let terms = Terms::default();
        let mut encoder = Encoder::new(&terms, self.model, None);
        let posed = self.question.pose(&mut encoder);
        let rules =
            encoder.start_rules().into_iter().map(|(rule, holds)| (Fact::Rule(rule), holds));
        let (names, facts): (Vec<_>, Vec<_>) = rules.chain(posed.facts).unzip();
        if encoder.is_too_large() {
            return;
        }
        let problem = Problem {
            axioms: [encoder.axioms, posed.axioms].concat(),
            facts,
            goals: goals.iter().map(|&goal| posed.goals[goal]).collect(),
            effort: PROOF_EFFORT,
            ..Problem::default()
        };
        let answer = self.solver.solve(&problem.detached_from(&terms));
        for (&goal, result) in goals.iter().zip(&answer.results) {
            if let GoalResult::Refuted(core) = result {
                let mut conflict: Vec<_> = core.iter().map(|&fact| names[fact]).collect();
                conflict.sort_unstable();
                conflict.dedup();
                self.outcome.verdicts[goal] = Verdict::Impossible(conflict);
            }
        }
    }
}

impl<'a> Round<'a> {
    fn new(encoder: &Encoder, goals: &'a [usize], observations: Vec<Observation>) -> Self {
        let (picture, mut observed) = (encoder.picture(), Vec::new());
        picture.observe(&mut observed);
        for observation in &observations {
            observed.push(observation.guard);
            observation.value.observe(&mut observed);
        }
        observed.sort_unstable();
        observed.dedup();
        Self { goals, picture, observations, observed }
    }

    fn witness(&self, model: &Model, solution: &Solution) -> Witness {
        let constants = self.observed.iter().copied().zip(&solution.values).collect();
        let decoder = Decoder::new(model, &self.picture, constants);
        let made = self.observations.iter().filter(|observation| decoder.holds(observation.guard));
        Witness {
            configuration: decoder.configuration(),
            values: made
                .map(|observation| (observation.tag, decoder.value(&observation.value)))
                .collect(),
            goals: solution.goals.iter().map(|&place| self.goals[place]).collect(),
        }
    }
}
