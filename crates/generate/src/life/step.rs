//! One move of a concrete run, and the goals that it meets.

use oclave_coverage::{Chains, Goal, Progress};
use oclave_eval::run::{Failure, Machine, Observer, Stop};
use oclave_eval::{Configuration, Evaluator, Slot, Validator, Value};
use oclave_flow::{EdgeIndex, ElementId, Guard, NodeIndex, Stimulus, Vag};
use oclave_model::ir::{Declared, Expr, Model};
use rustc_hash::FxHashMap;

/// What the test does.
#[derive(Clone)]
pub(super) enum Cue {
    /// With the object under test.
    Start(Configuration, Value),
    /// With the arguments of a call.
    Take(EdgeIndex, Vec<Value>),
    /// An event that no active state names.
    Discard(EdgeIndex, Vec<Value>),
}

/// A run between two moves.
pub(super) struct Run<'a> {
    pub(super) machine: Machine<'a>,
    pub(super) progress: Progress,
}

/// The values that a run asks for on its way.
#[derive(Clone, Default)]
pub(super) struct Supplies {
    pub(super) inputs: Vec<Value>,
    pub(super) witnesses: Vec<Value>,
}

pub(super) struct Outcome<'a> {
    pub(super) run: Run<'a>,
    pub(super) stop: Result<Stop, Failure>,
    pub(super) met: Vec<usize>,
    pub(super) used: Supplies,
    pub(super) edges: Vec<EdgeIndex>,
}

pub(super) struct Stepper<'a> {
    pub(super) model: &'a Model,
    pub(super) vag: &'a Vag,
    pub(super) validator: Validator<'a>,
    /// The slots that no later step reads.
    passing: Vec<usize>,
    by_element: Vec<Vec<usize>>,
    probes: FxHashMap<NodeIndex, Vec<(usize, &'a Expr)>>,
    chains: Chains<'a>,
    /// For each wait, the events to discard there, each with its goal.
    discards: FxHashMap<NodeIndex, Vec<(EdgeIndex, usize)>>,
}

impl<'a> Stepper<'a> {
    pub(super) fn new(model: &'a Model, vag: &'a Vag, goals: &[&'a Goal]) -> Self {
        let lasting = vag.lasting_variables();
        let mut stepper = Self {
            model,
            vag,
            validator: Validator::new(model),
            passing: (1..vag.variables.len())
                .filter(|it| lasting.binary_search(it).is_err())
                .collect(),
            by_element: vec![Vec::new(); vag.elements.len()],
            probes: FxHashMap::default(),
            chains: Chains::default(),
            discards: FxHashMap::default(),
        };
        for (index, goal) in goals.iter().enumerate() {
            match goal {
                Goal::Reach(element) => stepper.by_element[element.0 as usize].push(index),
                Goal::Hold(nodes, test) => nodes
                    .iter()
                    .for_each(|&it| stepper.probes.entry(it).or_default().push((index, test))),
                Goal::Chain(chain) => stepper.chains.add(index, chain),
                Goal::Discard { wait, event, .. } => {
                    stepper.discards.entry(*wait).or_default().push((*event, index))
                }
                _ => {}
            }
        }
        stepper
    }

    /// Where `offered` runs out, the run is given plain values.
    pub(super) fn run(&self, from: &Run<'a>, cue: &Cue, offered: &Supplies) -> Outcome<'a> {
        let (met, used, edges) = Default::default();
        let mut watcher =
            Watcher { stepper: self, offered, met, used, edges, progress: from.progress.clone() };
        let (mut machine, stop) = match cue {
            Cue::Start(configuration, subject) => {
                let mut machine =
                    Machine::new(self.model, self.vag, configuration.clone(), subject.clone());
                let stop = machine.start(&mut watcher);
                (machine, stop)
            }
            Cue::Take(exit, arguments) => {
                let mut machine = self.given(&from.machine, *exit, arguments);
                let stop = machine.take(*exit, &mut watcher);
                (machine, stop)
            }
            Cue::Discard(event, arguments) => {
                let mut machine = self.given(&from.machine, *event, arguments);
                let goals = self.discards_at(machine.at).iter().filter(|(it, _)| it == event);
                watcher.met.extend(goals.map(|(_, goal)| goal));
                let stop = machine.discard(*event, &mut watcher).map(|()| Stop::Wait);
                (machine, stop)
            }
        };
        let stop = stop.and_then(|stop| {
            if stop != Stop::Choice {
                machine.settle(&self.validator)?;
                self.passing.iter().for_each(|&slot| machine.frame[slot] = Slot::default());
            }
            Ok(stop)
        });
        let Watcher { mut met, used, edges, progress, .. } = watcher;
        met.sort_unstable();
        met.dedup();
        Outcome { run: Run { machine, progress }, stop, met, used, edges }
    }

    fn given(&self, from: &Machine<'a>, exit: EdgeIndex, arguments: &[Value]) -> Machine<'a> {
        let mut machine = from.clone();
        if let Guard::Stimulus(Stimulus::Call { parameters, .. }) = &self.vag.graph[exit].guard {
            for (parameter, argument) in parameters.iter().zip(arguments) {
                machine.frame[parameter.slot as usize] = argument.clone().into();
            }
        }
        machine
    }

    pub(super) fn discards_at(&self, wait: NodeIndex) -> &[(EdgeIndex, usize)] {
        self.discards.get(&wait).map_or(&[], Vec::as_slice)
    }

    /// The goals that lie or begin at a node or on its exits.
    pub(super) fn goals_at(&self, index: NodeIndex) -> impl Iterator<Item = usize> {
        let node = &self.vag.graph[index];
        let elements =
            node.exits.iter().filter_map(|&it| self.vag.graph[it].element).chain(node.element);
        let at = |it: ElementId| {
            self.by_element[it.0 as usize].iter().copied().chain(self.chains.beginning_with(it))
        };
        let probed = self.probes.get(&index).into_iter().flatten().map(|(goal, _)| *goal);
        let discards = self.discards_at(index).iter().map(|(_, goal)| *goal);
        elements.flat_map(at).chain(probed).chain(discards)
    }
}

/// The nodes that a step may pass after these exits, whatever the data.
pub(super) fn nodes_after(vag: &Vag, exits: &[EdgeIndex]) -> Vec<NodeIndex> {
    let mut found: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> =
        exits.iter().map(|&exit| vag.target(exit)).collect();
    let mut next = 0;
    while let Some(node) = found.get_index(next).map(|&it| &vag.graph[it]) {
        if node.kind != oclave_flow::NodeKind::Wait {
            found.extend(node.exits.iter().map(|&exit| vag.target(exit)));
        }
        next += 1;
    }
    found.into_iter().collect()
}

/// `None` if it is undefined or open, or takes too long.
pub(super) fn value_of(machine: &Machine<'_>, expr: &Expr, frame: &[Slot]) -> Option<Value> {
    let slot = Evaluator::new(machine.model, &machine.configuration).evaluate(expr, frame).ok()?;
    (!slot.is_open && !slot.value.is_undefined()).then_some(slot.value)
}

struct Watcher<'w, 'a> {
    stepper: &'w Stepper<'a>,
    offered: &'w Supplies,
    met: Vec<usize>,
    used: Supplies,
    edges: Vec<EdgeIndex>,
    progress: Progress,
}

impl Watcher<'_, '_> {
    fn pass(&mut self, element: Option<ElementId>) {
        let Some(element) = element else { return };
        self.met.extend(&self.stepper.by_element[element.0 as usize]);
        self.stepper.chains.pass(element, &mut self.progress, &mut self.met);
    }
}

impl Observer for Watcher<'_, '_> {
    fn node(&mut self, node: NodeIndex, machine: &Machine<'_>) {
        self.pass(machine.vag.graph[node].element);
        let probes = self.stepper.probes.get(&node).into_iter().flatten();
        let held = probes.filter(|(_, test)| {
            value_of(machine, test, &machine.frame).is_some_and(|it| it.is_true())
        });
        self.met.extend(held.map(|(goal, _)| goal));
    }

    fn edge(&mut self, edge: EdgeIndex, machine: &Machine<'_>) {
        self.pass(machine.vag.graph[edge].element);
        self.edges.push(edge);
    }

    fn input(&mut self, declared: &Declared) -> Option<Value> {
        Some(supply(&self.offered.inputs, &mut self.used.inputs, declared))
    }

    fn witness(&mut self, declared: &Declared) -> Option<Value> {
        Some(supply(&self.offered.witnesses, &mut self.used.witnesses, declared))
    }
}

fn supply(offered: &[Value], used: &mut Vec<Value>, declared: &Declared) -> Value {
    let value = offered.get(used.len()).cloned().unwrap_or_else(|| Value::example(declared));
    used.push(value.clone());
    value
}
