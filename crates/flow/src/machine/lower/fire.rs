//! Takes a transition: exits innermost first, then its effect, then entries outermost first.

use itertools::Itertools;

use super::{Goal, Lowering, Memory};
use crate::machine::chart::*;
use crate::vag::{Action, Node, NodeIndex, NodeKind};

impl Lowering<'_> {
    pub(super) fn fire(&mut self, mut at: NodeIndex, id: TransitionId) {
        let chart = self.chart;
        let Transition { source, target, is_internal, .. } = chart.transitions[id];
        if is_internal {
            if let Some(cluster) = chart.cluster(source).filter(|_| chart.transitions[id].defers) {
                at = self.unless_consumed(at, cluster);
            }
            at = self.take(at, id);
            return self
                .go(at, chart.cluster(source).map_or(Goal::Settle(source), Goal::Stabilize));
        }
        let domain = self.domain(id);
        at = self.leave_up_to(at, source, domain);
        if let Some(pool) = chart.pool.as_ref().filter(|_| chart.vertices[source].is_state()) {
            at = self.builder.then(at, pool.release.clone());
        }
        let together =
            if chart.is_join(target) { &chart.vertices[target].incoming[..] } else { &[id] };
        at = together.iter().fold(at, |at, &id| self.take(at, id));
        if !chart.vertices[source].is_state()
            && !chart.vertices[target].is_state()
            && target <= source
        {
            // Every loop of choices has such a transition.
            at = self.builder.then(at, Node::performing([Action::Forget]));
        }
        at = self.enter_down_to(at, &[target], domain);
        self.arrive(at, target);
    }

    /// The innermost region that the transition stays in.
    pub(super) fn domain(&self, id: TransitionId) -> RegionId {
        let chart = self.chart;
        let Transition { source, target, .. } = chart.transitions[id];
        // The region of the point's state that holds the other end.
        let inside = |point: VertexId, other: VertexId| {
            let owner =
                chart.parent(point).filter(|_| chart.vertices[point].kind == VertexKind::Point)?;
            let mut regions = chart.vertices[owner].regions.iter().copied();
            regions
                .find(|&region| chart.lifted(other, region).is_some())
                .map(|region| (owner, region))
        };
        match (inside(source, target), inside(target, source)) {
            (Some((owner, _)), _)
                if chart.vertices[owner].is_orthogonal()
                    && chart.incoming(source).any(|it| inside(source, it.source).is_some()) =>
            {
                chart.vertices[owner].region
            }
            (Some((_, region)), _) | (_, Some((_, region))) => region,
            _ => chart.common_region(&[source, target]),
        }
    }

    /// The vertex and the states around it, as far out as `domain`. Nothing for a point on its border.
    fn path(&self, vertex: VertexId, domain: RegionId) -> Vec<VertexId> {
        let chart = self.chart;
        let Some(outermost) = chart.lifted(vertex, domain) else { return Vec::new() };
        let path = chart.lineage(vertex).take_while_inclusive(|&outer| outer != outermost);
        path.filter(|&outer| chart.vertices[outer].is_state()).collect()
    }

    fn take(&mut self, at: NodeIndex, id: TransitionId) -> NodeIndex {
        let transition = &self.chart.transitions[id];
        let at = self.builder.then(at, Node::new(NodeKind::Junction, transition.element));
        self.perform(at, &transition.effect)
    }

    fn leave_up_to(&mut self, mut at: NodeIndex, source: VertexId, domain: RegionId) -> NodeIndex {
        let path = self.path(source, domain);
        // Inside a state with several regions, only the registers know all that is active.
        let first = path.iter().rposition(|&state| self.chart.vertices[state].is_orthogonal());
        let path = &path[first.unwrap_or(0)..];
        if let Some(&innermost) = path.first().filter(|&&state| first.is_some() || state == source)
        {
            at = self.call_vacate(at, innermost);
        }
        path.iter().fold(at, |at, &state| self.leave(at, state))
    }

    fn call_vacate(&mut self, at: NodeIndex, state: VertexId) -> NodeIndex {
        if self.chart.vertices[state].regions.is_empty() {
            return at;
        }
        let caller = self.register(Memory::Caller(state));
        let back = self.returns.entry(state);
        let back =
            *back.or_insert_with(|| self.builder.add(Node::new(NodeKind::Switch(caller), None)));
        let number = self.builder.node_mut(back).exits.len() as u32;
        let at = self.set(at, Memory::Caller(state), number);
        self.go(at, Goal::Vacate(state));
        let after = self.case(back);
        self.set(after, Memory::Caller(state), 0)
    }

    pub(super) fn vacate(&mut self, mut at: NodeIndex, state: VertexId) {
        for &region in self.chart.vertices[state].regions.iter().rev() {
            let (none, states) = self.by_active(at, region);
            let mut tails = vec![none];
            for (inner, at) in states {
                let at = self.call_vacate(at, inner);
                tails.push(self.leave(at, inner));
            }
            at = self.builder.join(tails);
        }
        self.jump(at, self.returns[&state]);
    }

    fn leave(&mut self, at: NodeIndex, state: VertexId) -> NodeIndex {
        let vertex = &self.chart.vertices[state];
        let at = self.perform(at, &vertex.exit);
        let mut actions: Vec<_> = vertex.element.map(Action::LeaveState).into_iter().collect();
        if vertex.region != ROOT {
            actions.push(self.setting(Memory::Active(vertex.region), 0));
        }
        if self.is_inside_cluster(state) {
            actions.push(self.setting(Memory::Selected(vertex.region), 0));
            actions.push(self.setting(Memory::Incomplete(vertex.region), 0));
        }
        self.builder.then(at, Node::performing(actions))
    }

    fn enter_down_to(
        &mut self,
        at: NodeIndex,
        targets: &[VertexId],
        domain: RegionId,
    ) -> NodeIndex {
        let paths = targets.iter().flat_map(|&target| self.path(target, domain).into_iter().rev());
        let states: Vec<_> = paths.unique().collect();
        states.into_iter().fold(at, |at, state| self.enter(at, state))
    }

    fn enter(&mut self, at: NodeIndex, state: VertexId) -> NodeIndex {
        let vertex = &self.chart.vertices[state];
        let region = vertex.region;
        let mut node = Node::new(NodeKind::Junction, vertex.element);
        node.effect.extend(vertex.element.map(Action::EnterState));
        if region != ROOT {
            node.effect.push(self.setting(Memory::Active(region), vertex.number));
        }
        if self.remembered.contains(&region) {
            let number = if vertex.kind == VertexKind::Final { 0 } else { vertex.number };
            node.effect.push(self.setting(Memory::Last(region), number));
        }
        if self.chart.cluster(state).is_some() && !self.enabled_by(state, None).is_empty() {
            node.effect.push(self.setting(Memory::Incomplete(region), 1));
        }
        let at = self.builder.then(at, node);
        self.perform(at, &vertex.entry)
    }

    /// Goes on from a vertex that was just entered.
    fn arrive(&mut self, at: NodeIndex, id: VertexId) {
        let vertex = &self.chart.vertices[id];
        match (self.chart.cluster(id), vertex.regions.first()) {
            _ if !vertex.is_state() => self.go(at, Goal::Pass(id)),
            (Some(cluster), _) => self.go(at, Goal::Stabilize(cluster)),
            (None, Some(&region)) => self.start_region(at, region),
            (None, None) => {
                let finished = self.chart.parent(id).filter(|_| vertex.kind == VertexKind::Final);
                let resting = self.complete(at, finished.unwrap_or(id));
                resting.into_iter().for_each(|at| self.go(at, Goal::Settle(id)));
            }
        }
    }

    pub(super) fn start_region(&mut self, at: NodeIndex, region: RegionId) {
        if let Some(initial) = self.chart.regions[region].initial {
            self.go(at, Goal::Pass(initial));
        }
    }

    pub(super) fn pass(&mut self, at: NodeIndex, id: VertexId) {
        let chart = self.chart;
        let vertex = &chart.vertices[id];
        let at = self.perform(at, &vertex.entry);
        match vertex.kind {
            VertexKind::History { is_deep } => {
                let next = chart.parent(id).and_then(|owner| chart.cluster(owner));
                let next = next.map(|cluster| self.node_of(Goal::Stabilize(cluster)));
                let never_left = self.restore(at, vertex.region, is_deep, next);
                match vertex.outgoing.is_empty() {
                    true => self.start_region(never_left, vertex.region),
                    false => self.branch(never_left, id),
                }
            }
            _ if chart.is_fork(id) => self.fork(at, id),
            _ if chart.outgoing(id).any(|transition| !transition.events.is_empty()) => {
                self.wait(at, id);
            }
            _ => self.branch(at, id),
        }
    }

    fn fork(&mut self, mut at: NodeIndex, fork: VertexId) {
        let targets = self.chart.targets(fork);
        let domain = self.chart.common_region(&[&targets[..], &[fork]].concat());
        at = self.leave_up_to(at, fork, domain);
        at = self.chart.vertices[fork].outgoing.iter().fold(at, |at, &id| self.take(at, id));
        at = self.enter_down_to(at, &targets, domain);
        self.arrive(at, targets[0]);
    }

    /// Enters the state that the region was last in and goes on to `next`, which only a cluster has. Gives
    /// where it arrives if there is no such state.
    fn restore(
        &mut self,
        at: NodeIndex,
        region: RegionId,
        is_deep: bool,
        next: Option<NodeIndex>,
    ) -> NodeIndex {
        let (never_left, states) = self.by_state(at, Memory::Last(region), region);
        for (state, at) in states {
            let vertex = &self.chart.vertices[state];
            if vertex.kind == VertexKind::Final {
                continue;
            }
            let mut at = self.enter(at, state);
            let inner = if is_deep { &vertex.regions[..] } else { &[] };
            let cluster = self.chart.cluster(state);
            match (next.or_else(|| Some(self.node_of(Goal::Stabilize(cluster?)))), inner) {
                (Some(next), _) => {
                    for &region in inner {
                        let after = self.junction();
                        let never_left = self.restore(at, region, is_deep, Some(after));
                        self.jump(never_left, after);
                        at = after;
                    }
                    self.jump(at, next);
                }
                (None, &[region]) => {
                    let never_left = self.restore(at, region, is_deep, None);
                    self.start_region(never_left, region);
                }
                (None, _) => self.arrive(at, state),
            }
        }
        never_left
    }

    pub(super) fn is_inside_cluster(&self, vertex: VertexId) -> bool {
        self.chart.parent(vertex).and_then(|parent| self.chart.cluster(parent)).is_some()
    }
}
