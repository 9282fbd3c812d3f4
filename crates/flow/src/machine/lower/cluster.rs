//! Orthogonal states. An event first selects a transition in each region, with every guard read before any
//! effect. Then the selected ones fire in the order of their regions.

use super::{Goal, Lowering, Memory};
use crate::machine::chart::*;
use crate::vag::{Node, NodeIndex};

/// Where to go when the states around may not use the event.
#[derive(Clone, Copy)]
pub(super) struct Claimed {
    pub(super) selected: NodeIndex,
    /// A transition was enabled, but gave way to one in an earlier region.
    pub(super) preempted: NodeIndex,
}

impl Lowering<'_> {
    /// Gives where it arrives if the event enables no transition inside `state`.
    pub(super) fn select_inside(
        &mut self,
        mut at: NodeIndex,
        state: VertexId,
        event: EventId,
        claimed: Claimed,
    ) -> NodeIndex {
        let chart = self.chart;
        let regions = chart.vertices[state].regions.iter().copied();
        let listens = |inner: &VertexId| self.inner_events[*inner].contains(&event);
        let regions: Vec<_> =
            regions.filter(|&it| chart.regions[it].states.iter().any(listens)).collect();
        if let [only] = regions[..] {
            return self.select_in_region(at, only, event, claimed);
        }
        if regions.is_empty() {
            return at;
        }
        let (handled, yielded) = (Memory::Handled(state), Memory::Preempted(state));
        for region in regions {
            let inner = Claimed { selected: self.junction(), preempted: self.junction() };
            let ignored = self.select_in_region(at, region, event, inner);
            let tails = [
                self.set(inner.selected, handled, 1),
                self.set(inner.preempted, yielded, 1),
                ignored,
            ];
            at = self.builder.join(tails);
        }
        for (memory, next) in [(handled, claimed.selected), (yielded, claimed.preempted)] {
            let [clear, set] = self.flag(at, memory);
            let reset = [handled, yielded].map(|memory| self.setting(memory, 0));
            let set = self.builder.then(set, Node::performing(reset));
            self.jump(set, next);
            at = clear;
        }
        at
    }

    fn select_in_region(
        &mut self,
        at: NodeIndex,
        region: RegionId,
        event: EventId,
        claimed: Claimed,
    ) -> NodeIndex {
        let ignored = self.junction();
        let (_, states) = self.by_active(at, region);
        for (state, at) in states {
            let at = self.select_inside(at, state, event, claimed);
            let outcomes = self.decide(at, &self.enabled_by(state, Some(event)), true);
            outcomes.none.into_iter().for_each(|at| self.jump(at, ignored));
            for (id, at) in outcomes.taken {
                let mut at = self.unless_preempted(at, id, claimed.preempted);
                if let Some(cluster) = self
                    .chart
                    .cluster(state)
                    .filter(|_| self.chart.pool.is_some() && !self.chart.transitions[id].defers)
                {
                    at = self.set(at, Memory::Consumed(cluster), 1);
                }
                let number =
                    self.selectable(region).position(|other| other == id).unwrap_or_default();
                let at = self.set(at, Memory::Selected(region), number as u32 + 1);
                self.jump(at, claimed.selected);
            }
        }
        ignored
    }

    /// A transition cannot leave an orthogonal state in which an earlier region has selected one.
    fn unless_preempted(
        &mut self,
        mut at: NodeIndex,
        id: TransitionId,
        preempted: NodeIndex,
    ) -> NodeIndex {
        let chart = self.chart;
        let Transition { source, is_internal: false, .. } = chart.transitions[id] else {
            return at;
        };
        let domain = self.domain(id);
        for outer in chart.lineage(source).skip(1) {
            if chart.vertices[outer].is_orthogonal() && chart.lifted(outer, domain).is_some() {
                let [free, taken] = self.flag(at, Memory::Handled(outer));
                self.jump(taken, preempted);
                at = free;
            }
        }
        at
    }

    /// An event is deferred once, and only if no other region uses it.
    pub(super) fn unless_consumed(&mut self, at: NodeIndex, cluster: VertexId) -> NodeIndex {
        let [free, consumed] = self.flag(at, Memory::Consumed(cluster));
        self.go(consumed, Goal::Stabilize(cluster));
        self.set(free, Memory::Consumed(cluster), 1)
    }

    fn selectable(&self, region: RegionId) -> impl Iterator<Item = TransitionId> {
        let chart = self.chart;
        let outgoing =
            chart.regions[region].states.iter().flat_map(|&it| &chart.vertices[it].outgoing);
        outgoing.copied().filter(|&id| !chart.transitions[id].events.is_empty())
    }

    /// Does the first thing that is left to do, which leads back here: starts a region, fires a selected
    /// transition, or takes a completion transition.
    pub(super) fn stabilize(&mut self, at: NodeIndex, cluster: VertexId) {
        let at = self.start_regions(at, cluster);
        let at = self.fire_selected(at, cluster);
        let at = self.complete_active(at, cluster);
        self.go(at, Goal::Settle(cluster));
    }

    fn start_regions(&mut self, mut at: NodeIndex, state: VertexId) -> NodeIndex {
        for &region in &self.chart.vertices[state].regions {
            let (none, states) = self.by_active(at, region);
            self.start_region(none, region);
            let tails: Vec<_> =
                states.into_iter().map(|(inner, at)| self.start_regions(at, inner)).collect();
            at = self.builder.join(tails);
        }
        at
    }

    fn fire_selected(&mut self, mut at: NodeIndex, state: VertexId) -> NodeIndex {
        let chart = self.chart;
        for &region in &chart.vertices[state].regions {
            let switch = self.switch(at, Memory::Selected(region));
            at = self.case(switch);
            for id in self.selectable(region).collect::<Vec<_>>() {
                let case = self.case(switch);
                let case = self.set(case, Memory::Selected(region), 0);
                self.go(case, Goal::Fire(id));
            }
            // Nothing is selected inside an inactive state, so there is no need to ask which is active.
            at = chart.regions[region]
                .states
                .iter()
                .fold(at, |at, &inner| self.fire_selected(at, inner));
        }
        at
    }

    /// Inner states complete before those around them.
    fn complete_active(&mut self, mut at: NodeIndex, state: VertexId) -> NodeIndex {
        let vertex = &self.chart.vertices[state];
        for &region in &vertex.regions {
            let (_, states) = self.by_active(at, region);
            let tails: Vec<_> =
                states.into_iter().map(|(inner, at)| self.complete_active(at, inner)).collect();
            at = self.builder.join(tails);
        }
        let transitions = self.enabled_by(state, None);
        if transitions.is_empty() {
            return at;
        }
        let [next, at] = self.flag(at, Memory::Incomplete(vertex.region));
        let at = self.if_finished(at, state, next);
        let at = self.set(at, Memory::Incomplete(vertex.region), 0);
        let outcomes = self.decide(at, &transitions, false);
        outcomes.none.into_iter().for_each(|at| self.jump(at, next));
        for (id, mut at) in outcomes.taken {
            let target = self.chart.transitions[id].target;
            let others =
                if self.chart.is_join(target) { self.chart.sources(target) } else { Vec::new() };
            for other in others.into_iter().filter(|&other| other != state) {
                at = self.if_active(at, self.chart.vertices[other].region, |it| it == other, next);
                at = self.if_finished(at, other, next);
            }
            self.go(at, Goal::Fire(id));
        }
        next
    }

    /// Goes on if each region of the state is in a final state.
    fn if_finished(&mut self, at: NodeIndex, state: VertexId, otherwise: NodeIndex) -> NodeIndex {
        let chart = self.chart;
        let is_final = |inner: VertexId| chart.vertices[inner].kind == VertexKind::Final;
        let regions = chart.vertices[state].regions.iter();
        regions.fold(at, |at, &region| self.if_active(at, region, is_final, otherwise))
    }

    fn if_active(
        &mut self,
        at: NodeIndex,
        region: RegionId,
        is_wanted: impl Fn(VertexId) -> bool,
        otherwise: NodeIndex,
    ) -> NodeIndex {
        let wanted = self.junction();
        let (none, states) = self.by_active(at, region);
        self.jump(none, otherwise);
        for (state, at) in states {
            self.jump(at, if is_wanted(state) { wanted } else { otherwise });
        }
        wanted
    }
}
