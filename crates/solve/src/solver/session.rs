//! Answers one problem with one incremental Z3 solver.

use rustc_hash::{FxHashMap, FxHashSet};
use z3::ast::Bool;
use z3::{Model, Params, SatResult, StatisticsValue};

use super::contest::Contest;
use super::problem::{Answer, GoalResult, Problem, Solution, Wishes};
use super::translate::Translation;
use crate::term::Term;

/// All the refutations of one problem may cost as much as this many at the limit.
const PROOFS_AT_FULL_EFFORT: u32 = 100;
const EXHAUSTED: &str = "the solver reached its limit of effort";
const OLDEST_Z3: [u32; 3] = [4, 13, 3];
/// For the checks that Z3's resource limit fails to stop.
const CHECK_MILLISECONDS: u32 = 20_000;

/// Runs in the thread's current Z3 context, which must be new.
pub(super) fn answer(problem: &Problem) -> Answer {
    let version = z3::full_version();
    if !is_recent(version) {
        let reason = format!("Z3 {version} is too old: oclave needs 4.13.3 or later");
        return Answer::unknown(problem, &reason);
    }
    let mut session = Session::new(problem);
    let is_hard = session.translation.is_hard();
    for goal in 0..problem.goals.len() {
        if session.results[goal].is_none() {
            session.results[goal] = Some(match is_hard {
                true => session.apart(|session| session.decide(goal)),
                false => session.decide(goal),
            });
        }
    }
    let Session { results, solutions, is_transient, .. } = session;
    Answer { results: results.into_iter().flatten().collect(), solutions, is_transient }
}

fn is_recent(version: &str) -> bool {
    let parts = version.trim_start_matches("Z3 ").split(['.', ' ']);
    parts.map_while(|part| part.parse::<u32>().ok()).ge(OLDEST_Z3)
}

fn limit(solver: &z3::Solver, effort: u32) {
    let mut parameters = Params::new();
    parameters.set_u32("rlimit", effort);
    solver.set_params(&parameters);
}

enum Check {
    Satisfied,
    /// With the assumptions that conflict.
    Conflict(Vec<Term>),
    Unknown(String),
}

struct Session<'a> {
    problem: &'a Problem,
    translation: Translation<'a>,
    solver: z3::Solver,
    /// Z3 assumes only literals, so each assumed term has one that implies it.
    switches: FxHashMap<Term, Bool>,
    switched: FxHashMap<Bool, Term>,
    results: Vec<Option<GoalResult>>,
    solutions: Vec<Solution>,
    is_transient: bool,
    /// For the next goal.
    effort: u32,
}

/// A model, with the assumptions that later ones must keep.
struct Best {
    model: Model,
    kept: Vec<Term>,
}

impl<'a> Session<'a> {
    fn new(problem: &'a Problem) -> Self {
        let translation = Translation::new(&problem.nodes);
        let solver = z3::Solver::new();
        let mut parameters = Params::new();
        parameters.set_u32("timeout", CHECK_MILLISECONDS);
        parameters.set_bool("ctrl_c", false);
        solver.set_params(&parameters);
        translation.definitions.iter().for_each(|definition| solver.assert(definition));
        problem.axioms.iter().for_each(|&axiom| solver.assert(translation.boolean(axiom)));
        Self {
            problem,
            translation,
            solver,
            switches: FxHashMap::default(),
            switched: FxHashMap::default(),
            results: vec![None; problem.goals.len()],
            solutions: Vec::new(),
            is_transient: false,
            effort: problem.effort,
        }
    }

    fn switch(&mut self, term: Term) -> Bool {
        let switch = self.switches.entry(term).or_insert_with(|| {
            let switch = Bool::fresh_const("assumed");
            self.solver.assert(switch.implies(self.translation.boolean(term)));
            self.switched.insert(switch.clone(), term);
            switch
        });
        switch.clone()
    }

    fn check(&mut self, assumed: &[Term]) -> Check {
        let switches: Vec<_> = assumed.iter().map(|&term| self.switch(term)).collect();
        match self.solver.check_assumptions(&switches) {
            SatResult::Sat => Check::Satisfied,
            SatResult::Unsat => {
                let core = self.solver.get_unsat_core();
                Check::Conflict(core.iter().map(|switch| self.switched[switch]).collect())
            }
            SatResult::Unknown => {
                let reason = self.solver.get_reason_unknown().unwrap_or_default();
                self.is_transient |= reason.contains("timeout");
                Check::Unknown(match reason {
                    _ if reason.contains("incomplete") => {
                        "the arithmetic or the strings are beyond the solver".into()
                    }
                    _ => EXHAUSTED.into(),
                })
            }
        }
    }

    /// Instantiating quantifiers by pattern finds most proofs, but can run in circles and miss a short one.
    fn check_without_patterns(&mut self, assumed: &[Term]) -> Check {
        let use_patterns = |solver: &z3::Solver, is_on| {
            let mut parameters = Params::new();
            parameters.set_bool("ematching", is_on);
            solver.set_params(&parameters);
        };
        use_patterns(&self.solver, false);
        let check = self.check(assumed);
        use_patterns(&self.solver, true);
        check
    }

    /// Z3's deterministic count of its work so far.
    fn effort_spent(&self) -> u32 {
        match self.solver.get_statistics().value("rlimit count") {
            Some(StatisticsValue::UInt(count)) => count,
            _ => 0,
        }
    }

    fn decide(&mut self, goal: usize) -> GoalResult {
        let problem = self.problem;
        if problem.wishes.is_none() && self.effort_spent() / PROOFS_AT_FULL_EFFORT > problem.effort
        {
            return GoalResult::Unknown(EXHAUSTED.into());
        }
        let kept = [&problem.facts[..], &[problem.goals[goal]]].concat();
        limit(&self.solver, self.effort);
        let before = self.effort_spent();
        let check = match self.check(&kept) {
            Check::Unknown(_) if problem.wishes.is_none() => self.check_without_patterns(&kept),
            check => check,
        };
        let spent = self.effort_spent().wrapping_sub(before);
        // What follows only improves an answer, so it may not cost much more than the answer did.
        limit(&self.solver, spent.saturating_mul(2).clamp(problem.effort / 20, problem.effort));
        match (check, &problem.wishes) {
            (Check::Unknown(reason), None) => GoalResult::Unknown(reason),
            (Check::Unknown(reason), Some(_)) => {
                // It is likely the facts that are hard, and then every goal would take as long.
                self.effort = (self.effort / 2).max(problem.effort / 50);
                GoalResult::Unknown(reason)
            }
            (Check::Conflict(core), _) => GoalResult::Refuted(self.minimal_facts(goal, &core)),
            (Check::Satisfied, None) => GoalResult::Satisfiable,
            (Check::Satisfied, Some(wishes)) => match self.solution(goal, kept, wishes) {
                Some(solution) => {
                    for &met in &solution.goals {
                        self.results[met] = Some(GoalResult::Satisfiable);
                    }
                    self.solutions.push(solution);
                    GoalResult::Satisfiable
                }
                None => GoalResult::Unknown("the solver's answer has no exact value".into()),
            },
        }
    }

    /// Drops each fact that the refutation can do without.
    fn minimal_facts(&mut self, goal: usize, core: &[Term]) -> Vec<usize> {
        let Problem { facts, goals, .. } = self.problem;
        let mut needed: Vec<_> = (0..facts.len()).filter(|&at| core.contains(&facts[at])).collect();
        for candidate in needed.clone() {
            let others = needed.iter().filter(|&&fact| fact != candidate).map(|&fact| facts[fact]);
            let assumed: Vec<_> = others.chain([goals[goal]]).collect();
            if needed.contains(&candidate)
                && let Check::Conflict(core) = self.check(&assumed)
            {
                needed.retain(|&fact| fact != candidate && core.contains(&facts[fact]));
            }
        }
        needed
    }

    fn solution(&mut self, goal: usize, kept: Vec<Term>, wishes: &Wishes) -> Option<Solution> {
        let goals = &self.problem.goals;
        let mut best = Best { model: self.solver.get_model()?, kept };
        self.grant(&mut best, &wishes.priorities);
        if wishes.packs {
            let open = (goal + 1..goals.len()).filter(|&other| self.results[other].is_none());
            let open: Vec<_> = open.map(|other| goals[other]).collect();
            self.grant(&mut best, &open);
        }
        self.apart(|this| wishes.preferences.iter().for_each(|list| this.settle(&mut best, list)));
        let is_met = |&other: &usize| self.translation.holds(&best.model, goals[other]);
        let values = wishes.observed.iter().map(|&term| self.translation.value(&best.model, term));
        let goals: Vec<_> = (0..goals.len()).filter(is_met).collect();
        goals.contains(&goal).then_some(Solution { goals, values: values.collect::<Option<_>>()? })
    }

    /// Grants what it can of a list and fixes the outcome, so that later lists search less.
    fn settle(&mut self, best: &mut Best, wishes: &[Term]) {
        best.kept.drain(..).for_each(|term| self.solver.assert(self.translation.boolean(term)));
        if self.grant(best, wishes) {
            let denied = wishes.iter().filter(|&&wish| !self.translation.holds(&best.model, wish));
            denied.for_each(|&wish| self.solver.assert(self.translation.boolean(wish).not()));
        }
    }

    /// Leaves nothing behind to slow the checks that follow, and nothing to speed them up.
    fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let switches = self.switches.clone();
        self.solver.push();
        let result = work(self);
        self.solver.pop(1);
        self.switches = switches;
        result
    }

    /// Keeps each wish that agrees with the ones kept before it, and says whether the effort sufficed. All
    /// are assumed at once and the last of each conflict is dropped, so only one check builds a model.
    fn grant(&mut self, best: &mut Best, wishes: &[Term]) -> bool {
        let holds = |&&wish: &&Term| self.translation.holds(&best.model, wish);
        let granted: FxHashSet<_> = wishes.iter().filter(holds).copied().collect();
        let mut contest = Contest::new(wishes);
        let is_complete = loop {
            if contest.live().all(|wish| granted.contains(&wish)) {
                break true;
            }
            let assumed: Vec<_> = best.kept.iter().copied().chain(contest.live()).collect();
            match self.check(&assumed) {
                Check::Conflict(mut core) => {
                    core.retain(|term| !best.kept.contains(term));
                    if !contest.resolve(&core) {
                        break false;
                    }
                }
                Check::Unknown(_) => break false,
                Check::Satisfied => {
                    let Some(model) = self.solver.get_model() else { break false };
                    *best = Best { model, kept: assumed };
                    return true;
                }
            }
        };
        best.kept.extend(wishes.iter().filter(|wish| granted.contains(wish)));
        is_complete
    }
}

#[test]
fn accepts_only_a_recent_z3() {
    assert!(is_recent(z3::full_version()));
    assert!(is_recent("Z3 4.13.3.0") && is_recent("5.0.0.0"));
    assert!(!is_recent("Z3 4.8.12.0") && !is_recent("4.13.2.0"));
}
