//! One encoding of a question, solved: within bounds for witnesses, or without for refutations.

use itertools::Itertools;
use oclave_model::ir::{Model, Rule};

use super::{Bounds, Fact, Hints, Observation, Posed, Question, Witness};
use crate::encode::{Decoder, Encoder, Picture};
use crate::solver::{GoalResult, Problem, Solution, Solver, Wishes};
use crate::term::{Term, Terms};

const MANY_RULES: usize = 60;
const PROOF_EFFORT: u32 = 300_000;

pub(super) struct Round<'a> {
    encoder: Encoder<'a>,
    pub(super) posed: Posed,
    rules: Vec<(Rule, Term)>,
}

impl<'a> Round<'a> {
    pub(super) fn new(
        terms: &'a Terms,
        model: &'a Model,
        bounds: Option<&'a Bounds>,
        question: &dyn Question,
    ) -> Self {
        let mut encoder = Encoder::new(terms, model, bounds);
        let posed = question.pose(&mut encoder);
        Self { rules: encoder.start_rules(usize::MAX), encoder, posed }
    }

    /// Without bounds, and with only the rules of the question's own classes and of their neighbours.
    pub(super) fn near(terms: &'a Terms, model: &'a Model, question: &dyn Question) -> Self {
        let mut encoder = Encoder::new(terms, model, None);
        let posed = question.pose(&mut encoder);
        Self { rules: encoder.start_rules(1), encoder, posed }
    }

    /// Whether a proof might drown in rules that it does not need.
    pub(super) fn has_many_rules(&self) -> bool {
        self.rules.len() > MANY_RULES
    }

    pub(super) fn hints(&self) -> Hints {
        self.encoder.hints.clone()
    }

    pub(super) fn used(&self, bounds: &Bounds) -> Bounds {
        bounds.clone().with_used(self.encoder.slot_counts())
    }

    /// Why a witness failed its replay: at one of the `broken` rules, or else at a goal.
    pub(super) fn excuse(&self, broken: &[Rule]) -> String {
        let approximated = &self.encoder.approximated;
        let is_culprit =
            |rule: Option<Rule>| rule.map_or(broken.is_empty(), |it| broken.contains(&it));
        match approximated.iter().find(|(rule, _)| is_culprit(**rule)).or(approximated.first()) {
            Some((_, expr)) => format!("the solver cannot encode `{expr}`"),
            None => "the solver's answer did not hold when it was replayed".into(),
        }
    }

    fn facts(&self) -> impl Iterator<Item = (Fact, Term)> {
        let rules = self.rules.iter().map(|&(rule, holds)| (Fact::Rule(rule), holds));
        rules.chain(self.posed.facts.iter().copied())
    }

    fn problem(&self, goals: &[usize], effort: u32) -> Problem {
        Problem {
            axioms: [&self.encoder.axioms[..], &self.posed.axioms].concat(),
            goals: goals.iter().map(|&goal| self.posed.goals[goal]).collect(),
            effort,
            ..Problem::default()
        }
    }

    /// The goals that are impossible, each with its conflict.
    pub(super) fn refute(&self, solver: &Solver, goals: &[usize]) -> Vec<(usize, Vec<Fact>)> {
        if goals.is_empty() || self.encoder.is_too_large() {
            return Vec::new();
        }
        let (names, facts): (Vec<_>, Vec<_>) = self.facts().unzip();
        let problem = Problem { facts, ..self.problem(goals, PROOF_EFFORT) };
        let answer = solver.solve(&problem.detached_from(self.encoder.terms));
        let refuted = goals.iter().zip(&answer.results).filter_map(|(&goal, result)| {
            let GoalResult::Refuted(core) = result else { return None };
            Some((goal, core.iter().map(|&fact| names[fact]).sorted().dedup().collect()))
        });
        refuted.collect()
    }

    /// A result for each goal, and witnesses that have yet to be replayed.
    pub(super) fn solve(
        &self,
        solver: &Solver,
        goals: &[usize],
        effort: u32,
    ) -> (Vec<GoalResult>, Vec<Witness>) {
        let for_all = |result| (vec![result; goals.len()], Vec::new());
        if self.encoder.is_too_large() {
            return for_all(GoalResult::Unknown("the problem is too large for the solver".into()));
        }
        let mut problem = self.problem(goals, effort);
        problem.axioms.extend(self.facts().map(|(_, holds)| holds));
        if problem.axioms.contains(&Term::FALSE)
            || problem.goals.iter().all(|&it| it == Term::FALSE)
        {
            return for_all(GoalResult::Refuted(Vec::new()));
        }
        let picture = self.encoder.picture();
        let observed = self.observed(&picture);
        problem.wishes = Some(self.wishes(observed.clone()));
        let answer = solver.solve(&problem.detached_from(self.encoder.terms));
        let witness = |Solution { goals: places, values }: &Solution| {
            let constants = observed.iter().copied().zip(values).collect();
            let decoder = Decoder::new(self.encoder.model, &picture, constants);
            let made = self.posed.observations.iter().filter(|it| decoder.holds(it.guard));
            Witness {
                configuration: decoder.configuration(),
                values: made.map(|it| (it.tag, decoder.value(&it.value))).collect(),
                goals: places.iter().map(|&place| goals[place]).collect(),
            }
        };
        (answer.results.clone(), answer.solutions.iter().map(witness).collect())
    }

    fn observed(&self, picture: &Picture) -> Vec<Term> {
        let mut observed = Vec::new();
        picture.observe(&mut observed);
        for Observation { guard, value, .. } in &self.posed.observations {
            observed.push(*guard);
            value.observe(&mut observed);
        }
        observed.into_iter().sorted().dedup().collect()
    }

    fn wishes(&self, observed: Vec<Term>) -> Wishes {
        let Self { encoder, posed, .. } = self;
        let mut preferences = vec![posed.preferences.clone()];
        if !posed.is_rough {
            preferences.extend(encoder.sparseness());
            preferences.extend(encoder.taste.values(encoder.terms));
        }
        let is_exact = encoder.doubts.iter().map(|&doubt| encoder.terms.not(doubt));
        let priorities = is_exact.chain(posed.priorities.iter().copied()).collect();
        Wishes { priorities, packs: posed.packs, preferences, observed }
    }
}
