//! Takes turns between exploring, solving and proving, the cheapest first, until each goal is settled.

use itertools::Itertools;
use oclave_coverage::{Goal, Status};
use oclave_eval::run::{Cause, Player, Script};
use oclave_flow::{Control, EdgeIndex, NodeKind, Path, Vag};
use oclave_solve::{Fact, Layout, Outcome, Solver, Verdict, script_of};
use rustc_hash::FxHashSet;

use super::claims::{Detail, claims};
use super::graph::{ORIGIN, Router};
use super::leap::{Aim, Leap, Setting};
use super::proof::Induction;
use super::space::Space;
use super::start::{Start, alone};
use super::step::{Run, nodes_after};
use crate::faults::FAULT_LIMIT;
use crate::solve::named;
use crate::subject::Subject;
use crate::words::rule_words;

/// How many moves in a row may meet nothing new. A large machine gets more for each goal.
const SHORT_PATIENCE: usize = 1_000;
const PATIENCE_PER_GOAL: usize = 10;
const LONG_PATIENCE: usize = 200_000;
/// Faults are looked for after each edit.
const LONG_PATIENCE_FOR_FAULTS: usize = 30_000;
/// How many questions that lead to nothing each stage may ask.
const VAIN_LEAP_LIMIT: usize = 12;
const FEW_STEPS: usize = 4;
const MANY_STEPS: usize = 8;
/// The solver takes on a route of so many moves.
const LONGEST_ROUTE: usize = 600;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Runs that pass. If they are rough, no one will read them.
    Tests { is_rough: bool },
    /// Runs that fail, and what runs can reach before they do.
    Faults,
}

#[derive(Clone, Copy)]
enum Stage {
    Explore(usize),
    /// So many steps from the nearest state at each station.
    Leap(usize),
    /// From the state with the most extreme values at each.
    LeapFromAfar(usize),
    Prove(Detail),
}

pub(super) struct Search<'a> {
    subject: &'a Subject,
    solver: &'a Solver,
    goals: &'a [&'a Goal],
    purpose: Purpose,
    start: Start,
    player: Player<'a>,
    pub(super) space: Space<'a>,
    /// For each goal that no run is looked for any more, why.
    pub(super) verdicts: Vec<Option<Status>>,
    /// A script for each goal that is a whole path.
    pub(super) paths: Vec<(usize, Script)>,
    /// There may be a design fault that has not been found.
    may_fail: bool,
    /// The states that the solver has gone on from, each with the number of steps.
    leaps: FxHashSet<(usize, usize)>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        subject: &'a Subject,
        solver: &'a Solver,
        goals: &'a [&'a Goal],
        purpose: Purpose,
    ) -> Self {
        let (model, vag) = (&*subject.model, subject.vag());
        let mut space = Space::new(model, vag, goals);
        space.counts_failures = purpose == Purpose::Faults;
        Self {
            subject,
            solver,
            goals,
            purpose,
            start: Start::new(model, vag),
            player: Player::new(model, vag),
            space,
            verdicts: vec![None; goals.len()],
            paths: Vec::new(),
            may_fail: purpose == Purpose::Faults,
            leaps: FxHashSet::default(),
        }
    }

    pub(super) fn run(&mut self) {
        use Stage::{Explore, Leap, LeapFromAfar, Prove};
        self.begin();
        let short = SHORT_PATIENCE + PATIENCE_PER_GOAL * self.goals.len();
        let long =
            if self.purpose == Purpose::Faults { LONG_PATIENCE_FOR_FAULTS } else { LONG_PATIENCE };
        let typed = [
            Explore(short),
            Prove(Detail::Coarse),
            Leap(1),
            Leap(FEW_STEPS),
            Prove(Detail::Fine),
            Explore(long),
            LeapFromAfar(2),
            Leap(MANY_STEPS),
            Prove(Detail::Fine),
        ];
        let stages = if self.subject.vag().is_sketch() { &[Explore(long)][..] } else { &typed };
        for &stage in stages {
            if self.is_settled() {
                return;
            }
            match stage {
                Explore(patience) => self.explore(patience),
                Prove(detail) => self.prove(detail),
                Leap(steps) => {
                    while self.leap_from_each(steps, false) && !self.is_settled() {
                        self.explore(short);
                    }
                }
                LeapFromAfar(steps) => {
                    if self.leap_from_each(steps, true) {
                        self.explore(short);
                    }
                }
            }
        }
    }

    /// Of a goal that is not met.
    pub(super) fn status(&self, goal: usize) -> Status {
        let states = self.space.runs.len() - 1;
        self.verdicts[goal].clone().unwrap_or_else(|| match () {
            _ if self.solver.is_cancelled() => Status::Unknown("the search was cancelled".into()),
            _ if self.subject.vag().is_sketch() => Status::Unknown(format!(
                "it was not reached within {states} states, or before a loop that never waits"
            )),
            _ => Status::OutOfBounds(format!(
                "no run has it within the {states} states that were explored"
            )),
        })
    }

    fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.goals.len())
            .filter(|&goal| !self.space.is_met[goal] && self.verdicts[goal].is_none())
    }

    fn hunts(&self) -> bool {
        // Past an endless loop the solver would only go round it.
        let loops = self.space.failures.contains_key(&(Cause::Endless, None));
        self.may_fail && self.space.failures.len() < FAULT_LIMIT && !loops
    }

    fn is_settled(&self) -> bool {
        self.solver.is_cancelled() || !self.hunts() && self.open().next().is_none()
    }

    fn settle_all(&mut self, status: Status) {
        self.open()
            .collect_vec()
            .into_iter()
            .for_each(|goal| self.verdicts[goal] = Some(status.clone()));
        self.may_fail = false;
    }

    fn begin(&mut self) {
        let (model, vag) = (&*self.subject.model, self.subject.vag());
        if let Some(script) = alone(model, vag, &self.space.stepper.validator) {
            self.space.follow(&named(script, &self.player));
        }
        if self.space.graph.exits[ORIGIN].is_empty() && !vag.is_sketch() {
            let status = self.solve_for(&[]).err();
            status.into_iter().for_each(|status| self.settle_all(status));
        }
        for goal in self.open().collect_vec() {
            let Goal::Follow(path) = self.goals[goal] else { continue };
            let judged = self.solve_for(&route_of(vag, path)).and_then(|script| {
                let failure = self.player.play(&script).failure;
                failure.map_or(Ok(script), |(_, failure)| Err(Status::Unknown(failure.message)))
            });
            self.space.is_met[goal] = judged.is_ok();
            match judged {
                Ok(script) => self.paths.push((goal, script)),
                Err(status) => self.verdicts[goal] = Some(status),
            }
        }
    }

    /// A run that takes a route from the start.
    fn solve_for(&mut self, route: &[EdgeIndex]) -> Result<Script, Status> {
        let layout = Layout::along(self.subject.vag(), route, 0);
        let layout =
            layout.ok_or_else(|| Status::Unknown("one step is too large for the solver".into()))?;
        let (outcome, mut scripts) = self.ask(&layout, &[Aim::Meet(Vec::new())]);
        scripts.pop().ok_or_else(|| match &outcome.verdicts[0] {
            Verdict::Impossible(conflict) => {
                let rules = conflict.iter().filter_map(|fact| match *fact {
                    Fact::Rule(rule) => {
                        Some(format!(" and {}", rule_words(&self.subject.model, rule)))
                    }
                    Fact::Own(_) => None,
                });
                let guards = if route.is_empty() { "" } else { ", the guards on the way" };
                Status::Infeasible(format!(
                    "the default values{guards}{} rule it out",
                    rules.unique().format("")
                ))
            }
            Verdict::OutOfBounds(bounds) => {
                Status::OutOfBounds(format!("no run has it within {bounds}"))
            }
            Verdict::Unknown(reason) => Status::Unknown(reason.clone()),
            Verdict::Met(_) => Status::Unknown("the solver gave no run".into()),
        })
    }

    /// Whatever the solver finds is replayed, and only that counts.
    fn ask(&mut self, layout: &Layout, aims: &[Aim]) -> (Outcome, Vec<Script>) {
        let known = self.space.failures.keys().copied().collect_vec();
        let leap = Leap { setting: self.setting(&known), layout, aims };
        let outcome = oclave_solve::search(&self.subject.model, self.solver, &leap);
        let script = |witness| named(script_of(self.subject.vag(), witness), &self.player);
        let scripts = outcome.witnesses.iter().map(script).collect_vec();
        scripts.iter().for_each(|script| self.space.follow(script));
        (outcome, scripts)
    }

    fn setting<'s>(&'s self, known: &'s [crate::faults::Site]) -> Setting<'s> {
        Setting {
            vag: self.subject.vag(),
            start: &self.start.conditions,
            purpose: self.purpose,
            known,
        }
    }

    fn explore(&mut self, patience: usize) {
        let (open, hunts, solver) = (self.open().collect_vec(), self.hunts(), self.solver);
        let is_done = |space: &Space<'_>| {
            solver.is_cancelled() || !hunts && open.iter().all(|&it| space.is_met[it])
        };
        let is_exhausted = self.space.explore(patience, is_done);
        let vag = self.subject.vag();
        let has_data = vag.graph.edge_indices().any(|exit| super::faults::has_data(vag, exit));
        if is_exhausted && self.start.is_fixed && !has_data && !self.space.has_gaps {
            self.settle_all(Status::Infeasible(
                "no sequence of events and choices leads there".into(),
            ));
        }
    }

    fn prove(&mut self, detail: Detail) {
        let Some(layout) = Layout::any_step(self.subject.vag()) else { return };
        let (open, known) =
            (self.open().collect_vec(), self.space.failures.keys().copied().collect_vec());
        // A goal is impossible if any of its parts is.
        let parts = open
            .iter()
            .flat_map(|&goal| parts(self.goals[goal]).into_iter().map(move |it| (goal, it)));
        let (open, aims): (Vec<_>, Vec<_>) =
            parts.map(|(goal, part)| (goal, Aim::Meet(vec![part]))).unzip();
        let aims = aims.into_iter().chain(self.hunts().then_some(Aim::Fail)).collect_vec();
        let (model, solver) = (&*self.subject.model, self.solver);
        let induction = Induction { model, solver, setting: self.setting(&known), layout: &layout };
        for (aim, reason) in induction.impossible(claims(&self.space, &layout, detail), &aims) {
            match open.get(aim) {
                Some(&goal) => self.verdicts[goal] = Some(Status::Infeasible(reason)),
                None => self.may_fail = false,
            }
        }
    }

    /// Goes on from each station that something open lies one step after. Says whether that found anything.
    fn leap_from_each(&mut self, steps: usize, is_afar: bool) -> bool {
        let vag = self.subject.vag();
        let score = |this: &Self| (this.open().count(), this.space.failures.len());
        let (before, mut vain) = (score(self), 0);
        let visits = self.space.frontier.stations.values();
        let states = visits.map(|it| if is_afar { it.farthest } else { it.first });
        for state in [ORIGIN].into_iter().chain(states).collect_vec() {
            if vain == VAIN_LEAP_LIMIT || self.is_settled() {
                break;
            }
            let hunts = self.hunts() && (state != ORIGIN || steps == 1);
            let aims = self.aims_near(state).chain(hunts.then_some(Aim::Fail)).collect_vec();
            if aims.is_empty() || !self.leaps.insert((state, steps)) {
                continue;
            }
            let earlier = score(self);
            let way = Router::from_origin(&self.space.graph).way_to(state);
            let route = (way.len() <= LONGEST_ROUTE).then(|| self.space.route(&way));
            let steps = if state == ORIGIN { 0 } else { steps };
            if let Some(layout) = route.and_then(|route| Layout::along(vag, &route, steps)) {
                self.ask(&layout, &aims);
            }
            if self.space.failures.len() > earlier.1 {
                // One question finds one fault.
                self.leaps.remove(&(state, steps));
            }
            vain += usize::from(score(self) == earlier);
        }
        score(self) != before
    }

    fn aims_near(&self, state: usize) -> impl Iterator<Item = Aim> {
        let Run { machine, progress } = &self.space.runs[state];
        let nodes = nodes_after(machine.vag, &machine.vag.graph[machine.at].exits).into_iter();
        let near = nodes.flat_map(|node| self.space.stepper.goals_at(node)).map(|goal| (goal, 0));
        let near = near.chain(progress.iter().copied()).sorted().dedup();
        let open =
            near.filter(|&(goal, _)| !self.space.is_met[goal] && self.verdicts[goal].is_none());
        open.map(|(goal, passed)| Aim::Meet(parts(self.goals[goal]).split_off(passed)))
    }
}

/// What a run must do for a goal, in the terms that the solver knows.
fn parts(goal: &Goal) -> Vec<Goal> {
    match goal {
        Goal::Chain(chain) => chain.links.iter().copied().map(Goal::Reach).collect(),
        Goal::Discard { state, .. } => vec![Goal::Reach(*state)],
        _ => vec![goal.clone()],
    }
}

/// Every edge of a path, up to its last turn or else to its end.
fn route_of(vag: &Vag, path: &Path) -> Vec<EdgeIndex> {
    let (mut turns, mut control, mut at) = (path.turns.iter(), Control::new(vag), vag.start());
    let next = || {
        let node = Some(&vag.graph[at]).filter(|_| path.ends || turns.len() > 0)?;
        node.actions().for_each(|action| control.perform(action));
        let &exit = match node.kind {
            NodeKind::Switch(register) => node.exits.get(control.read(register))?,
            _ if node.exits.len() > 1 => turns.next()?,
            _ => node.exits.first()?,
        };
        at = vag.target(exit);
        Some(exit)
    };
    std::iter::from_fn(next).collect()
}
