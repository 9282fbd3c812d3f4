//! Waits for an event, and offers it to the active states from the inside out.

use itertools::Itertools;

use petgraph::visit::Dfs;

use super::cluster::Claimed;
use super::{Goal, Lowering, Memory};
use crate::machine::chart::*;
use crate::vag::{Action, Condition, Guard, Node, NodeIndex, NodeKind, Stimulus};

fn is_call(stimulus: &Stimulus) -> bool {
    matches!(stimulus, Stimulus::Call { .. })
}

impl Lowering<'_> {
    /// The transitions from `vertex` on `event`, or on completion.
    pub(super) fn enabled_by(&self, vertex: VertexId, event: Option<EventId>) -> Vec<TransitionId> {
        let outgoing = self.chart.vertices[vertex].outgoing.iter().copied();
        let matches =
            |events: &[EventId]| event.map_or(events.is_empty(), |it| events.contains(&it));
        outgoing.filter(|&id| matches(&self.chart.transitions[id].events)).collect()
    }

    /// Takes one of `transitions`, and gives where it arrives if no guard holds.
    pub(super) fn fire_one(
        &mut self,
        at: NodeIndex,
        transitions: &[TransitionId],
        may_fail: bool,
    ) -> Option<NodeIndex> {
        let outcomes = self.decide(at, transitions, may_fail);
        outcomes.taken.into_iter().for_each(|(id, at)| self.go(at, Goal::Fire(id)));
        outcomes.none
    }

    /// Takes a completion transition of a state outside any cluster.
    pub(super) fn complete(&mut self, at: NodeIndex, state: VertexId) -> Option<NodeIndex> {
        self.fire_one(at, &self.enabled_by(state, None), false)
    }

    /// Leaves a pseudostate, where the machine cannot stay.
    pub(super) fn branch(&mut self, at: NodeIndex, id: VertexId) {
        let vertex = &self.chart.vertices[id];
        let Some(stuck) = self.fire_one(at, &vertex.outgoing, false) else { return };
        if self.builder.vag().is_sketch() {
            return self.wait(stuck, id);
        }
        let conditions = vec![Condition::no_branch()];
        let element = self.decision_of(&vertex.outgoing);
        self.builder.then(stuck, Node { conditions, element, ..Node::default() });
    }

    pub(super) fn settle(&mut self, at: NodeIndex, state: VertexId) {
        let Some(at) = self.descend(at, state, Goal::Settle) else { return };
        match self.change.filter(|change| self.events_at(state).contains(change)) {
            Some(change) => self.go(at, Goal::Offer(state, change)),
            None => self.go(at, Goal::Rest(state)),
        }
    }

    pub(super) fn rest(&mut self, at: NodeIndex, state: VertexId) {
        let Some(at) = self.descend(at, state, Goal::Rest) else { return };
        let is_end = self.chart.vertices[state].kind == VertexKind::Final
            && self.chart.parent(state).is_none();
        if is_end && self.builder.vag().is_sketch() && self.chart.vertices[state].element.is_none()
        {
            self.builder.node_mut(at).phrases.push("the final state is reached".into());
        }
        if is_end {
            let end = self.junction();
            return self.rests.push((at, end));
        }
        let at = self.recall(at, state);
        self.wait(at, state);
    }

    /// Offers the next event that the machine has kept for itself. Gives where it arrives if there is none.
    fn recall(&mut self, at: NodeIndex, state: VertexId) -> NodeIndex {
        let Some(pool) = &self.chart.pool else { return at };
        let [mut at, idle] = self.builder.decide(at, pool.is_waiting.clone(), None, [None; 2]);
        for (index, recall) in pool.recalls.iter().enumerate() {
            let mut is_next = at;
            if index + 1 < pool.recalls.len() {
                [is_next, at] = self.builder.decide(at, recall.is_next.clone(), None, [None; 2]);
            }
            let taken = self.builder.then(is_next, recall.take.clone());
            self.go(taken, Goal::Offer(state, recall.event));
        }
        idle
    }

    /// Hands on to the active substate, unless `state` is a leaf or a cluster.
    fn descend(
        &mut self,
        at: NodeIndex,
        state: VertexId,
        goal: fn(VertexId) -> Goal,
    ) -> Option<NodeIndex> {
        let &[region] = &self.chart.vertices[state].regions[..] else { return Some(at) };
        let (_, states) = self.by_active(at, region);
        states.into_iter().for_each(|(inner, at)| self.go(at, goal(inner)));
        None
    }

    /// The events that something may handle while a leaf or a cluster is active.
    fn events_at(&self, state: VertexId) -> Vec<EventId> {
        let around = self.chart.lineage(state).skip(1).flat_map(|outer| self.chart.outgoing(outer));
        let around = around.flat_map(|transition| &transition.events);
        self.inner_events[state].iter().chain(around).copied().unique().collect()
    }

    pub(super) fn wait(&mut self, at: NodeIndex, state: VertexId) {
        let wait = self.builder.add(Node::new(NodeKind::Wait, None));
        self.rests.push((at, wait));
        let vertex = &self.chart.vertices[state];
        self.builder.shape_mut().waits.extend(vertex.element.map(|element| (wait, element)));
        for event in self.events_at(state) {
            let Event::Outside { stimulus, arrival } = &self.chart.events[event] else { continue };
            let mut arrival = Node::clone(arrival);
            if !self.builder.vag().is_sketch() {
                arrival.effect.push(Action::Forget);
            }
            if self.chart.departure.is_some() {
                arrival.effect.push(self.setting(Memory::Called, is_call(stimulus).into()));
            }
            let at = self.builder.exit(wait, Guard::Stimulus(stimulus.clone()), None);
            *self.builder.node_mut(at) = arrival;
            if self.unlisted.remove(&event) && (is_call(stimulus) || self.builder.vag().is_sketch())
            {
                let exit = self.builder.node_mut(wait).exits.last().copied();
                self.builder.shape_mut().events.extend(exit);
            }
            self.go(at, Goal::Offer(state, event));
        }
    }

    pub(super) fn offer(&mut self, mut at: NodeIndex, state: VertexId, event: EventId) {
        let chart = self.chart;
        if chart.vertices[state].is_orthogonal() {
            if chart.pool.is_some() {
                at = self.set(at, Memory::Consumed(state), 0);
            }
            let stabilize = self.node_of(Goal::Stabilize(state));
            at = self.select_inside(
                at,
                state,
                event,
                Claimed { selected: stabilize, preempted: stabilize },
            );
        }
        let mut around = chart.lineage(state).skip(1);
        let outer = around.find(|&outer| !self.enabled_by(outer, Some(event)).is_empty());
        let transitions = self.enabled_by(state, Some(event));
        let Some(at) = self.fire_one(at, &transitions, outer.is_some()) else { return };
        match outer {
            Some(outer) => self.go(at, Goal::Offer(outer, event)),
            None if !chart.vertices[state].is_state() => self.go(at, Goal::Pass(state)),
            None if Some(event) == self.change => self.go(at, Goal::Rest(state)),
            None => self.go(at, Goal::Settle(state)),
        }
    }

    /// The test's call returns just before each wait, if a call started the step.
    pub(super) fn end_steps(&mut self) {
        let graph = &self.builder.vag().graph;
        let mut first_step = Dfs::new(graph, self.builder.start());
        while first_step.next(graph).is_some() {}
        let is_timer =
            |event: &Event| matches!(event, Event::Outside { stimulus, .. } if !is_call(stimulus));
        let has_timers = self.chart.events.iter().any(is_timer);
        for (mut at, wait) in std::mem::take(&mut self.rests) {
            if let Some(departure) = &self.chart.departure {
                if has_timers || first_step.discovered.contains(at.index()) {
                    let [uncalled, called] = self.flag(at, Memory::Called);
                    self.jump(uncalled, wait);
                    at = called;
                }
                at = self.builder.then(at, departure.clone());
            }
            self.jump(at, wait);
        }
    }
}
