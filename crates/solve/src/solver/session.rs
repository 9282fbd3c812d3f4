//! Answers one problem with one incremental Z3 solver.

use rustc_hash::FxHashMap;
use z3::ast::Bool;
use z3::{Model, Params, SatResult};

use super::problem::{Answer, GoalResult, Problem, Solution, Wishes};
use super::translate::Translation;
use crate::term::Term;

const OLDEST_Z3: [u32; 3] = [4, 13, 3];
/// For the checks that Z3's resource limit fails to stop.
const CHECK_MILLISECONDS: u32 = 20_000;
/// After this many conflicts in one list of wishes, all the wishes of a conflict are dropped at once.
const CAREFUL_CONFLICTS: usize = 200;

/// Runs in the thread's current Z3 context, which must be new.
pub(super) fn answer(problem: &Problem) -> Answer {
    let version = z3::full_version();
    if !is_recent(version) {
        let reason = format!("Z3 {version} is too old: oclave needs 4.13.3 or later");
        return Answer::unknown(problem, &reason);
    }
    let mut session = Session::new(problem);
    for goal in 0..problem.goals.len() {
        if session.results[goal].is_none() {
            session.results[goal] = Some(session.decide(goal));
        }
    }
    let Session { results, solutions, is_transient, .. } = session;
    Answer { results: results.into_iter().flatten().collect(), solutions, is_transient }
}

fn is_recent(version: &str) -> bool {
    let parts = version.trim_start_matches("Z3 ").split(['.', ' ']);
    parts.map_while(|part| part.parse::<u32>().ok()).ge(OLDEST_Z3)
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
        parameters.set_u32("rlimit", problem.effort);
        parameters.set_u32("timeout", CHECK_MILLISECONDS);
        parameters.set_bool("ctrl_c", false);
        solver.set_params(&parameters);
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
                    _ => "the solver reached its limit of effort".into(),
                })
            }
        }
    }

    fn decide(&mut self, goal: usize) -> GoalResult {
        let problem = self.problem;
        let kept = [&problem.facts[..], &[problem.goals[goal]]].concat();
        match (self.check(&kept), &problem.wishes) {
            (Check::Unknown(reason), _) => GoalResult::Unknown(reason),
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
        wishes.preferences.iter().for_each(|list| self.grant(&mut best, list));
        let is_met = |&other: &usize| self.translation.holds(&best.model, goals[other]);
        let values = wishes.observed.iter().map(|&term| self.translation.value(&best.model, term));
        let goals: Vec<_> = (0..goals.len()).filter(is_met).collect();
        goals.contains(&goal).then_some(Solution { goals, values: values.collect::<Option<_>>()? })
    }

    /// Keeps each wish that agrees with the ones kept before it. All are assumed at once and the last of
    /// each conflict is dropped, so that only the final check has to build a model.
    fn grant(&mut self, best: &mut Best, wishes: &[Term]) {
        if wishes.iter().all(|&wish| self.translation.holds(&best.model, wish)) {
            best.kept.extend(wishes);
            return;
        }
        let places: FxHashMap<_, _> = wishes.iter().copied().zip(0..wishes.len()).rev().collect();
        // For each dropped wish, the earlier ones that it gave way to.
        let mut dropped = FxHashMap::<usize, Vec<usize>>::default();
        for conflicts in 0.. {
            let live = wishes.iter().filter(|wish| !dropped.contains_key(&places[wish]));
            let assumed: Vec<_> = best.kept.iter().chain(live).copied().collect();
            let core = match self.check(&assumed) {
                Check::Conflict(core) => core,
                Check::Unknown(_) => break,
                Check::Satisfied => match self.solver.get_model() {
                    Some(model) => return *best = Best { model, kept: assumed },
                    None => break,
                },
            };
            let wished = core.iter().filter(|term| !best.kept.contains(term));
            let mut rivals: Vec<_> = wished.map(|term| places[term]).collect();
            rivals.sort_unstable();
            let Some(last) = rivals.pop() else { break };
            if conflicts < CAREFUL_CONFLICTS {
                dropped.retain(|_, earlier| !earlier.contains(&last));
            } else {
                dropped.extend(rivals.drain(..).map(|rival| (rival, Vec::new())));
            }
            dropped.insert(last, rivals);
        }
        best.kept.extend(wishes.iter().filter(|&&wish| self.translation.holds(&best.model, wish)));
    }
}

#[test]
fn accepts_only_a_recent_z3() {
    assert!(is_recent(z3::full_version()));
    assert!(is_recent("Z3 4.13.3.0") && is_recent("5.0.0.0"));
    assert!(!is_recent("Z3 4.8.12.0") && !is_recent("4.13.2.0"));
}
