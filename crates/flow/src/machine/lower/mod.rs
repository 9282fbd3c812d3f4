//! From a chart to a graph.
//!
//! Outside orthogonal states, the place in the graph says which state is active: each leaf has its own
//! wait. An outermost orthogonal state, a *cluster*, has one wait, and finds its active states by walking
//! down the registers of its regions. Each piece is built once and jumped to, so the graph grows with the
//! diagram and not with its configurations.

mod cluster;
mod dispatch;
mod fire;
mod guards;

use rustc_hash::{FxHashMap, FxHashSet};

use super::chart::*;
use crate::builder::Builder;
use crate::vag::{Action, Edge, Guard, Node, NodeIndex, NodeKind, Register};

/// A piece of the graph.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    /// Takes a transition whose guard holds.
    Fire(TransitionId),
    /// Leaves a pseudostate.
    Pass(VertexId),
    /// Offers an event to a state, and then to those around it.
    Offer(VertexId, EventId),
    /// Finishes what is under way in a cluster.
    Stabilize(VertexId),
    /// Offers the change event to whatever is active in a state, and then rests.
    Settle(VertexId),
    /// Ends the step in whatever is active in a state.
    Rest(VertexId),
    /// Leaves everything inside a state, and returns to its caller.
    Vacate(VertexId),
}

/// What a register holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Memory {
    /// The number of the region's active state.
    Active(RegionId),
    /// The number of the state that history would restore.
    Last(RegionId),
    /// Which of the region's transitions the present event selected.
    Selected(RegionId),
    /// Whether the region's active state has yet to complete.
    Incomplete(RegionId),
    /// Whether the present event selected a transition inside an orthogonal state.
    Handled(VertexId),
    /// Whether it enabled one there that had to give way.
    Preempted(VertexId),
    /// Whether a region of the cluster has used or deferred the present event.
    Consumed(VertexId),
    /// Who called [`Goal::Vacate`].
    Caller(VertexId),
    /// Whether a call started the present step.
    Called,
}

struct Lowering<'a> {
    chart: &'a Chart,
    builder: &'a mut Builder,
    goals: FxHashMap<Goal, NodeIndex>,
    pending: Vec<(Goal, NodeIndex)>,
    registers: FxHashMap<Memory, Register>,
    /// For each [`Goal::Vacate`], the switch that returns from it.
    returns: FxHashMap<VertexId, NodeIndex>,
    /// Where each step ends, and the wait after it.
    rests: Vec<(NodeIndex, NodeIndex)>,
    remembered: FxHashSet<RegionId>,
    /// The events of the transitions that leave each state or one inside it, in the order written.
    inner_events: Vec<Vec<EventId>>,
    change: Option<EventId>,
    /// The events that some label names, and that have yet to get an exit.
    unlisted: FxHashSet<EventId>,
}

pub(super) fn lower(builder: &mut Builder, chart: &Chart) {
    let labelled = chart.transitions.iter().filter(|transition| transition.text.is_some());
    let mut lowering = Lowering {
        chart,
        builder,
        goals: FxHashMap::default(),
        pending: Vec::new(),
        registers: FxHashMap::default(),
        returns: FxHashMap::default(),
        rests: Vec::new(),
        remembered: remembered_regions(chart),
        inner_events: inner_events(chart),
        unlisted: labelled.flat_map(|transition| &transition.events).copied().collect(),
        change: chart.events.iter().position(|event| matches!(event, Event::Change)),
    };
    let mut start = lowering.builder.start();
    if let Some(pool) = &chart.pool {
        start = lowering.builder.then(start, pool.setup.clone());
    }
    lowering.start_region(start, ROOT);
    while let Some((goal, at)) = lowering.pending.pop() {
        match goal {
            Goal::Fire(transition) => lowering.fire(at, transition),
            Goal::Pass(pseudostate) => lowering.pass(at, pseudostate),
            Goal::Offer(state, event) => lowering.offer(at, state, event),
            Goal::Stabilize(cluster) => lowering.stabilize(at, cluster),
            Goal::Settle(state) => lowering.settle(at, state),
            Goal::Rest(state) => lowering.rest(at, state),
            Goal::Vacate(state) => lowering.vacate(at, state),
        }
    }
    lowering.end_steps();
}

fn remembered_regions(chart: &Chart) -> FxHashSet<RegionId> {
    let mut remembered = FxHashSet::default();
    for vertex in &chart.vertices {
        let VertexKind::History { is_deep } = vertex.kind else { continue };
        let mut pending = vec![vertex.region];
        while let Some(region) = pending.pop() {
            remembered.insert(region);
            let states = chart.regions[region].states.iter().filter(|_| is_deep);
            pending.extend(states.flat_map(|&state| &chart.vertices[state].regions));
        }
    }
    remembered
}

fn inner_events(chart: &Chart) -> Vec<Vec<EventId>> {
    let mut events = vec![Vec::new(); chart.vertices.len()];
    let mut seen = FxHashSet::default();
    for transition in &chart.transitions {
        for &event in &transition.events {
            let states =
                chart.lineage(transition.source).take_while(|&it| seen.insert((it, event)));
            states.for_each(|state| events[state].push(event));
        }
    }
    events
}

impl Lowering<'_> {
    fn node_of(&mut self, goal: Goal) -> NodeIndex {
        *self.goals.entry(goal).or_insert_with(|| {
            let node = self.builder.add(Node::default());
            self.pending.push((goal, node));
            node
        })
    }

    fn go(&mut self, at: NodeIndex, goal: Goal) {
        let node = self.node_of(goal);
        self.jump(at, node);
    }

    fn jump(&mut self, at: NodeIndex, to: NodeIndex) {
        self.builder.connect(at, to, Edge::default());
    }

    fn junction(&mut self) -> NodeIndex {
        self.builder.add(Node::default())
    }

    fn register(&mut self, memory: Memory) -> Register {
        *self.registers.entry(memory).or_insert_with(|| self.builder.register())
    }

    fn setting(&mut self, memory: Memory, value: u32) -> Action {
        Action::SetRegister(self.register(memory), value)
    }

    fn set(&mut self, at: NodeIndex, memory: Memory, value: u32) -> NodeIndex {
        let action = self.setting(memory, value);
        self.builder.then(at, Node::performing([action]))
    }

    fn switch(&mut self, at: NodeIndex, memory: Memory) -> NodeIndex {
        let register = self.register(memory);
        self.builder.then(at, Node::new(NodeKind::Switch(register), None))
    }

    /// Where the switch arrives for its next value.
    fn case(&mut self, switch: NodeIndex) -> NodeIndex {
        self.builder.exit(switch, Guard::None, None)
    }

    /// Where a flag that is clear, and one that is set, arrive.
    fn flag(&mut self, at: NodeIndex, memory: Memory) -> [NodeIndex; 2] {
        let switch = self.switch(at, memory);
        [self.case(switch), self.case(switch)]
    }

    /// Switches on a register that holds one of the region's states. Gives where it arrives for none, and
    /// for each state.
    fn by_state(
        &mut self,
        at: NodeIndex,
        memory: Memory,
        region: RegionId,
    ) -> (NodeIndex, Vec<(VertexId, NodeIndex)>) {
        let switch = self.switch(at, memory);
        let none = self.case(switch);
        let states = self.chart.regions[region].states.iter();
        (none, states.map(|&state| (state, self.case(switch))).collect())
    }

    fn by_active(
        &mut self,
        at: NodeIndex,
        region: RegionId,
    ) -> (NodeIndex, Vec<(VertexId, NodeIndex)>) {
        self.by_state(at, Memory::Active(region), region)
    }

    fn perform(&mut self, at: NodeIndex, nodes: &[Node]) -> NodeIndex {
        nodes.iter().fold(at, |at, node| self.builder.then(at, node.clone()))
    }
}
