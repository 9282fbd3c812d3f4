//! The concrete states that runs have reached.

use indexmap::IndexMap;
use oclave_coverage::{Goal, Progress};
use oclave_eval::run::{Cause, Machine, Move, Operand, Script, Stop};
use oclave_eval::{Configuration, Slot, Value};
use oclave_flow::{Control, EdgeIndex, NodeIndex, Vag};
use oclave_model::ir::Model;
use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::Guesser;
use super::frontier::Frontier;
use super::graph::{Arc, Graph, ORIGIN};
use super::step::{Cue, Outcome, Run, Stepper, Supplies};
use crate::faults::{Site, site};

/// Each state costs several hundred bytes.
const STATE_LIMIT: usize = 300_000;
/// Exploring goes on for this many moves after the last goal, which gives tours a few more ways to go.
const SPARE_MOVES: usize = 300;

pub(super) struct Space<'a> {
    pub(super) stepper: Stepper<'a>,
    pub(super) graph: Graph,
    pub(super) frontier: Frontier,
    /// The run in each state.
    pub(super) runs: Vec<Run<'a>>,
    pub(super) is_met: Vec<bool>,
    /// The first move that showed each design fault, with the state that it was made in.
    pub(super) failures: IndexMap<Site, (usize, Input)>,
    /// The states in which some move shows a design fault.
    pub(super) failing: FxHashSet<usize>,
    /// Whether a goal is met by a move that goes on to fail.
    pub(super) counts_failures: bool,
    /// Some move had data that could have been different, or could not be made.
    pub(super) has_gaps: bool,
    pub(super) moves: usize,
    /// How many moves had been made when the latest goal was met.
    latest_gain: usize,
    /// Of each arc.
    inputs: Vec<Input>,
    known: FxHashMap<Key, usize>,
    beginnings: FxHashMap<usize, Beginning>,
    guesser: Guesser<'a>,
    /// Exits after which a run went past a limit, which is slow to find out.
    shunned: FxHashSet<EdgeIndex>,
}

pub(super) type Input = (Cue, Supplies);

#[derive(PartialEq, Eq, Hash)]
struct Key {
    at: NodeIndex,
    control: Control,
    configuration: Configuration,
    frame: Vec<Slot>,
    progress: Progress,
    call: Option<Beginning>,
}

/// The state and exit that a call began with, which matter until it returns.
type Beginning = (usize, Option<EdgeIndex>);

impl<'a> Space<'a> {
    pub(super) fn new(model: &'a Model, vag: &'a Vag, goals: &[&'a Goal]) -> Self {
        Self {
            stepper: Stepper::new(model, vag, goals),
            graph: Graph { arcs: Vec::new(), exits: vec![Vec::new()], may_stop: vec![false] },
            frontier: Frontier::default(),
            runs: vec![Run {
                machine: Machine::new(model, vag, Configuration::default(), Value::Null),
                progress: Vec::new(),
            }],
            is_met: vec![false; goals.len()],
            failures: IndexMap::new(),
            failing: FxHashSet::default(),
            counts_failures: false,
            has_gaps: false,
            moves: 0,
            latest_gain: 0,
            inputs: Vec::new(),
            known: FxHashMap::default(),
            beginnings: FxHashMap::default(),
            guesser: Guesser::default(),
            shunned: FxHashSet::default(),
        }
    }

    /// Goes on until `patience` moves have met nothing new, and says whether no state is left to explore.
    pub(super) fn explore(&mut self, patience: usize, is_done: impl Fn(&Self) -> bool) -> bool {
        self.latest_gain = self.moves;
        let mut checked = None;
        while self.runs.len() < STATE_LIMIT {
            let idle = self.moves - self.latest_gain;
            let spell = (self.latest_gain, idle / SPARE_MOVES);
            if idle > patience
                || spell.1 > 0 && checked.replace(spell) != Some(spell) && is_done(self)
            {
                break;
            }
            let Some(state) = self.frontier.next() else { return true };
            self.expand(state);
        }
        false
    }

    fn expand(&mut self, state: usize) {
        for (event, goal) in self.stepper.discards_at(self.runs[state].machine.at).to_vec() {
            let arguments = (!self.is_met[goal])
                .then(|| self.guesser.arguments(&self.runs[state].machine, event));
            if let Some(first) = arguments.into_iter().flatten().next() {
                self.make(state, Cue::Discard(event, first), &Supplies::default());
            }
        }
        for exit in Vec::from_iter(self.runs[state].machine.open_exits()) {
            for arguments in self.guesser.arguments(&self.runs[state].machine, exit) {
                if !self.shunned.contains(&exit) {
                    self.make(state, Cue::Take(exit, arguments), &Supplies::default());
                }
            }
        }
    }

    /// Adds the states that a script passes.
    pub(super) fn follow(&mut self, script: &Script) {
        let known = |operands: &[Operand]| -> Vec<Value> {
            let value = |it: &Operand| {
                if let Operand::Known(value) = it { Some(value.clone()) } else { None }
            };
            operands.iter().filter_map(value).collect()
        };
        let mut offered =
            Supplies { inputs: known(&script.inputs), witnesses: known(&script.witnesses) };
        let mut next =
            Some((ORIGIN, Cue::Start(script.configuration.clone(), script.subject.clone())));
        let mut moves = script.moves.iter();
        while let Some((state, used)) = next.and_then(|(from, cue)| self.make(from, cue, &offered))
        {
            offered.inputs.drain(..used.inputs.len().min(offered.inputs.len()));
            offered.witnesses.drain(..used.witnesses.len().min(offered.witnesses.len()));
            next = moves.next().and_then(|it| {
                let Machine { vag, model, .. } = self.runs[state].machine;
                let exit = self.runs[state]
                    .machine
                    .open_exits()
                    .find(|&exit| it.takes(&vag.graph[exit].guard, model))?;
                let arguments = if let Move::Call { arguments, .. } = it {
                    known(arguments)
                } else {
                    Vec::new()
                };
                Some((state, Cue::Take(exit, arguments)))
            });
        }
    }

    /// Gives the state that a move leads to, and the values that it asked for.
    fn make(&mut self, from: usize, cue: Cue, offered: &Supplies) -> Option<(usize, Supplies)> {
        self.moves += 1;
        let Outcome { run, stop, met, used, .. } =
            self.stepper.run(&self.runs[from], &cue, offered);
        self.has_gaps |= !used.inputs.is_empty() || !used.witnesses.is_empty();
        let exit = if let Cue::Take(exit, _) = cue { Some(exit) } else { None };
        let stop = match stop {
            Ok(stop) => stop,
            Err(failure) => {
                if matches!(failure.cause, Cause::Endless | Cause::Limit) {
                    self.shunned.extend(exit);
                }
                self.has_gaps |=
                    matches!(failure.cause, Cause::Endless | Cause::Limit | Cause::Open);
                if failure.cause.is_design_fault() {
                    self.failures
                        .entry(site(failure.cause, failure.element))
                        .or_insert((from, (cue, used)));
                    self.failing.insert(from);
                    self.meet(if self.counts_failures { &met } else { &[] });
                }
                return None;
            }
        };
        let is_news = self.meet(&met);
        let is_in_call = stop == Stop::Choice && !run.machine.vag.is_sketch();
        let call = is_in_call.then(|| self.beginnings.get(&from).copied().unwrap_or((from, exit)));
        let to = self.state_of(run, (stop, call), is_news);
        let is_same =
            |&arc: &usize| self.graph.arcs[arc].to == to && self.graph.arcs[arc].met == met;
        if !self.graph.exits[from].iter().any(is_same) {
            self.graph.exits[from].push(self.graph.arcs.len());
            self.graph.arcs.push(Arc { from, to, met });
            self.inputs.push((cue, used.clone()));
        }
        Some((to, used))
    }

    fn meet(&mut self, goals: &[usize]) -> bool {
        let is_news = goals.iter().any(|&goal| !self.is_met[goal]);
        if is_news {
            goals.iter().for_each(|&goal| self.is_met[goal] = true);
            self.latest_gain = self.moves;
        }
        is_news
    }

    fn state_of(
        &mut self,
        run: Run<'a>,
        (stop, call): (Stop, Option<Beginning>),
        is_news: bool,
    ) -> usize {
        let machine = &run.machine;
        let key = Key {
            at: machine.at,
            control: machine.control.clone(),
            configuration: machine.configuration.clone(),
            frame: machine.frame.clone(),
            progress: run.progress.clone(),
            call,
        };
        *self.known.entry(key).or_insert_with(|| {
            let state = self.runs.len();
            self.frontier.add(
                state,
                (stop == Stop::Wait).then_some(&run),
                is_news || stop == Stop::Choice,
            );
            self.beginnings.extend(call.map(|call| (state, call)));
            self.graph.exits.push(Vec::new());
            self.graph.may_stop.push(stop != Stop::Choice);
            self.runs.push(run);
            state
        })
    }

    /// Every edge of the diagram's graph that these arcs pass.
    pub(super) fn route(&self, arcs: &[usize]) -> Vec<EdgeIndex> {
        let edges = |&arc: &usize| {
            let (cue, supplies) = &self.inputs[arc];
            self.stepper.run(&self.runs[self.graph.arcs[arc].from], cue, supplies).edges
        };
        arcs.iter().flat_map(edges).collect()
    }

    pub(super) fn script(&self, arcs: &[usize]) -> Script {
        let mut script = Script::default();
        arcs.iter().for_each(|&arc| self.extend(&mut script, &self.inputs[arc]));
        script
    }

    pub(super) fn extend(&self, script: &mut Script, (cue, supplies): &Input) {
        match cue {
            Cue::Start(configuration, subject) => {
                (script.configuration, script.subject) = (configuration.clone(), subject.clone())
            }
            Cue::Take(exit, arguments) | Cue::Discard(exit, arguments) => {
                let operands = std::iter::once(&script.subject).chain(arguments).cloned();
                script.moves.extend(Move::taking(self.stepper.vag, *exit, operands));
            }
        }
        script.inputs.extend(supplies.inputs.iter().cloned().map(Operand::Known));
        script.witnesses.extend(supplies.witnesses.iter().cloned().map(Operand::Known));
    }
}
