//! Turns what people draw into a well-formed chart, with hidden states where UML would have wanted them.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::chart::*;

impl Chart {
    /// Settles the structure, which reading the labels relies on.
    pub(super) fn tidy(&mut self) {
        let used: FxHashSet<RegionId> = self.vertices.iter().map(|vertex| vertex.region).collect();
        for vertex in &mut self.vertices {
            vertex.regions.retain(|region| used.contains(region));
            // A pseudostate with states inside, or a named end that goes on, is a state in all but looks.
            if !vertex.regions.is_empty()
                || vertex.kind == VertexKind::Final && !vertex.outgoing.is_empty()
            {
                vertex.kind = VertexKind::State;
            }
        }
        self.index();
        for bar in 0..self.vertices.len() {
            if self.vertices[bar].kind == VertexKind::Bar {
                self.enclose_branches(bar);
            }
        }
        self.index();
    }

    /// Gives every region its initial pseudostate, and makes forks and joins regular.
    pub(super) fn complete(&mut self) {
        for bar in 0..self.vertices.len() {
            if self.is_join(bar) {
                self.vertices[bar].region = self.common_region(&self.sources(bar));
                self.rest_before(bar);
            } else if self.is_fork(bar) {
                self.vertices[bar].region = self.common_region(&self.targets(bar));
            }
            if self.is_fork(bar) {
                self.rest_after(bar);
            }
        }
        self.index();
        self.add_initials();
        self.index();
    }

    /// PlantUML lets a fork lead to plain states. Each branch gets a region of a hidden state.
    fn enclose_branches(&mut self, fork: VertexId) {
        let region = self.vertices[fork].region;
        let targets = self.targets(fork);
        let Some(heads) =
            targets.iter().map(|&it| self.lifted(it, region)).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        let may_head =
            |&head: &VertexId| head != fork && self.vertices[head].kind != VertexKind::Final;
        if heads.len() < 2 || !heads.iter().all_unique() || !heads.iter().all(may_head) {
            return;
        }
        let links = self.transitions.iter().filter_map(|link| {
            Some((self.lifted(link.source, region), self.lifted(link.target, region)?))
        });
        let links: Vec<_> = links.collect();
        let graph = Links {
            after: links.iter().filter_map(|&(from, to)| Some((from?, to))).into_group_map(),
            before: links.iter().map(|&(from, to)| (to, from)).into_group_map(),
        };
        let is_open = |it: VertexId| may_head(&it) && !heads.contains(&it);
        let branches: Vec<_> = heads.iter().map(|&head| graph.owned_by(head, is_open)).collect();
        let all = self.add_hidden(VertexKind::State, region);
        for branch in branches {
            let region = self.add_region(all);
            branch.into_iter().for_each(|vertex| self.vertices[vertex].region = region);
        }
    }

    /// A branch that reaches a join by an event or a guard waits for the others in a hidden state.
    fn rest_before(&mut self, join: VertexId) {
        for id in self.vertices[join].incoming.clone() {
            let Transition { source, ref events, ref guard, .. } = self.transitions[id];
            let is_plain = events.is_empty() && matches!(guard, Test::Always);
            if !is_plain || !self.vertices[source].is_state() {
                let waiting = self.add_hidden(VertexKind::State, self.vertices[source].region);
                self.transitions[id].target = waiting;
                self.link(waiting, join);
            }
        }
    }

    /// A fork enters states only, so a pseudostate after it is reached through a hidden one.
    fn rest_after(&mut self, fork: VertexId) {
        for id in self.vertices[fork].outgoing.clone() {
            let target = self.transitions[id].target;
            if !self.vertices[target].is_state() {
                let passing = self.add_hidden(VertexKind::State, self.vertices[target].region);
                self.transitions[id].target = passing;
                self.link(passing, target);
            }
        }
    }

    fn add_initials(&mut self) {
        let initials = (0..self.vertices.len()).filter(|&id| self.is_start(id));
        let mut initials = initials.into_group_map_by(|&id| self.vertices[id].region);
        for region in 0..self.regions.len() {
            let mut starts =
                initials.remove(&region).unwrap_or_else(|| self.presumed_starts(region));
            if let [only] = starts[..]
                && self.vertices[only].kind == VertexKind::Initial
            {
                self.regions[region].initial = Some(only);
                continue;
            }
            if starts.is_empty() {
                starts.push(self.add_hidden(VertexKind::State, region));
            }
            let initial = self.add_hidden(VertexKind::Initial, region);
            self.regions[region].initial = Some(initial);
            for start in starts {
                self.link(initial, start);
            }
        }
    }

    pub(super) fn is_start(&self, vertex: VertexId) -> bool {
        let vertex = &self.vertices[vertex];
        vertex.kind == VertexKind::Initial && !vertex.outgoing.is_empty()
    }

    /// Where a region without `[*]` starts: at each state that nothing leads to, or else at the first one.
    pub(super) fn presumed_starts(&self, region: RegionId) -> Vec<VertexId> {
        let states = self.regions[region].states.iter().copied();
        let named = states.clone().filter(|&id| !self.vertices[id].name.is_empty());
        let goes_on = |&id: &VertexId| {
            !self.vertices[id].regions.is_empty() || self.outgoing(id).any(|it| !it.is_internal)
        };
        let is_root = |&id: &VertexId| self.incoming(id).all(|transition| transition.source == id);
        let roots: Vec<_> = named.clone().filter(goes_on).filter(is_root).collect();
        if !roots.is_empty() {
            return roots;
        }
        named.filter(goes_on).chain(states.filter(|_| region == ROOT)).take(1).collect()
    }
}

/// The transitions among the vertices of one region. One from outside it has no source.
struct Links {
    after: HashMap<VertexId, Vec<VertexId>>,
    before: HashMap<VertexId, Vec<Option<VertexId>>>,
}

impl Links {
    /// `head`, and the vertices that can only be reached through it.
    fn owned_by(&self, head: VertexId, is_open: impl Fn(VertexId) -> bool) -> FxHashSet<VertexId> {
        let after = |vertex| self.after.get(&vertex).into_iter().flatten().copied();
        let (mut owned, mut pending) = (FxHashSet::from_iter([head]), vec![head]);
        while let Some(vertex) = pending.pop() {
            pending.extend(after(vertex).filter(|&next| is_open(next) && owned.insert(next)));
        }
        pending.extend(&owned);
        while let Some(vertex) = pending.pop() {
            let mut before = self.before.get(&vertex).into_iter().flatten();
            let is_shared = before.any(|from| from.is_none_or(|from| !owned.contains(&from)));
            if vertex != head && is_shared && owned.remove(&vertex) {
                pending.extend(after(vertex));
            }
        }
        owned
    }
}
