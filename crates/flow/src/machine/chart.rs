//! A state diagram as a tree of regions and vertices, with the transitions between them.

use itertools::Itertools;
use oclave_model::ir::Expr;
use oclave_model::{Name, TextRange};
use oclave_syntax::diagram::{NoteIndex, Text};

use crate::vag::{ElementId, Node, Stimulus};

pub(super) type VertexId = usize;
pub(super) type RegionId = usize;
pub(super) type TransitionId = usize;
pub(super) type EventId = usize;

/// The one region at the top. Several drawn there belong to a hidden state in it.
pub(super) const ROOT: RegionId = 0;

#[derive(Default)]
pub(super) struct Chart {
    pub(super) vertices: Vec<Vertex>,
    pub(super) regions: Vec<Region>,
    pub(super) transitions: Vec<Transition>,
    pub(super) events: Vec<Event>,
    /// Ends the call that started a step.
    pub(super) departure: Option<Node>,
    pub(super) pool: Option<Pool>,
}

/// How to use the events that the machine has sent itself or deferred.
pub(super) struct Pool {
    pub(super) setup: Node,
    /// Puts the deferred events first in line, at a change of state.
    pub(super) release: Node,
    pub(super) is_waiting: Expr,
    pub(super) recalls: Vec<Recall>,
}

pub(super) struct Recall {
    pub(super) event: EventId,
    pub(super) is_next: Expr,
    /// Removes it from the line, and puts its arguments where a call would.
    pub(super) take: Node,
}

#[derive(Default)]
pub(super) struct Region {
    pub(super) owner: Option<VertexId>,
    /// Filled by [`Chart::index`].
    pub(super) states: Vec<VertexId>,
    pub(super) initial: Option<VertexId>,
}

#[derive(Default)]
pub(super) struct Vertex {
    pub(super) kind: VertexKind,
    /// Empty for `[*]`, `[H]` and the hidden states that lowering adds.
    pub(super) name: Name,
    /// What is drawn, without markup.
    pub(super) words: Name,
    pub(super) range: TextRange,
    /// The statement that declares it, if one does.
    pub(super) declaration: Option<TextRange>,
    pub(super) region: RegionId,
    pub(super) regions: Vec<RegionId>,
    pub(super) descriptions: Vec<Text>,
    pub(super) notes: Vec<NoteIndex>,
    pub(super) element: Option<ElementId>,
    /// `entry` and then `do`.
    pub(super) entry: Vec<Node>,
    pub(super) exit: Vec<Node>,
    /// These three are filled by [`Chart::index`]. A state's number is its place in its region, from 1.
    pub(super) number: u32,
    pub(super) outgoing: Vec<TransitionId>,
    pub(super) incoming: Vec<TransitionId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum VertexKind {
    #[default]
    State,
    Final,
    Initial,
    Choice,
    /// A fork, a join or both: the transitions tell which.
    Bar,
    History {
        is_deep: bool,
    },
    /// An entry or exit point, which belongs to every region of its state.
    Point,
}

#[derive(Default)]
pub(super) struct Transition {
    pub(super) source: VertexId,
    pub(super) target: VertexId,
    /// It neither leaves nor enters a state.
    pub(super) is_internal: bool,
    pub(super) defers: bool,
    pub(super) text: Option<Text>,
    pub(super) range: TextRange,
    pub(super) notes: Vec<NoteIndex>,
    pub(super) element: Option<ElementId>,
    /// None for a completion transition, or one that leaves a pseudostate.
    pub(super) events: Vec<EventId>,
    pub(super) guard: Test,
    pub(super) effect: Vec<Node>,
}

#[derive(Clone, Default)]
pub(super) enum Test {
    #[default]
    Always,
    Else,
    Words(Name, TextRange),
    Holds(Expr, Name, TextRange),
}

pub(super) enum Event {
    /// Comes from the test. `arrival` starts the step.
    Outside { stimulus: Stimulus, arrival: Box<Node> },
    /// `when(…)`: offered after every step.
    Change,
}

impl Vertex {
    pub(super) fn is_state(&self) -> bool {
        matches!(self.kind, VertexKind::State | VertexKind::Final)
    }

    pub(super) fn is_orthogonal(&self) -> bool {
        self.regions.len() > 1
    }
}

impl Chart {
    pub(super) fn add_vertex(&mut self, vertex: Vertex) -> VertexId {
        self.vertices.push(vertex);
        self.vertices.len() - 1
    }

    pub(super) fn add_hidden(&mut self, kind: VertexKind, region: RegionId) -> VertexId {
        self.add_vertex(Vertex { kind, region, ..Vertex::default() })
    }

    pub(super) fn add_region(&mut self, owner: VertexId) -> RegionId {
        self.regions.push(Region { owner: Some(owner), ..Region::default() });
        self.vertices[owner].regions.push(self.regions.len() - 1);
        self.regions.len() - 1
    }

    pub(super) fn link(&mut self, source: VertexId, target: VertexId) -> &mut Transition {
        self.transitions.push_mut(Transition { source, target, ..Transition::default() })
    }

    /// Brings the lists of states and transitions up to date.
    pub(super) fn index(&mut self) {
        self.regions.iter_mut().for_each(|region| region.states.clear());
        for (id, vertex) in self.vertices.iter_mut().enumerate() {
            vertex.outgoing.clear();
            vertex.incoming.clear();
            if vertex.is_state() {
                let states = &mut self.regions[vertex.region].states;
                states.push(id);
                vertex.number = states.len() as u32;
            }
        }
        for (id, transition) in self.transitions.iter().enumerate() {
            self.vertices[transition.source].outgoing.push(id);
            if !transition.is_internal {
                self.vertices[transition.target].incoming.push(id);
            }
        }
    }

    pub(super) fn outgoing(&self, vertex: VertexId) -> impl Iterator<Item = &Transition> + Clone {
        self.vertices[vertex].outgoing.iter().map(|&id| &self.transitions[id])
    }

    pub(super) fn incoming(&self, vertex: VertexId) -> impl Iterator<Item = &Transition> + Clone {
        self.vertices[vertex].incoming.iter().map(|&id| &self.transitions[id])
    }

    /// Those that leave a pseudostate come after all that enter it, as far as loops allow.
    pub(super) fn transitions_in_flow_order(&self) -> Vec<TransitionId> {
        let awaited = |vertex: &Vertex| if vertex.is_state() { 0 } else { vertex.incoming.len() };
        let mut awaited: Vec<_> = self.vertices.iter().map(awaited).collect();
        let all = 0..self.transitions.len();
        let mut order: Vec<_> =
            all.clone().filter(|&id| awaited[self.transitions[id].source] == 0).collect();
        let mut next = 0;
        while let Some(&id) = order.get(next) {
            let target = self.transitions[id].target;
            if awaited[target] == 1 {
                order.extend(&self.vertices[target].outgoing);
            }
            awaited[target] = awaited[target].saturating_sub(1);
            next += 1;
        }
        order.extend(all.filter(|&id| awaited[self.transitions[id].source] > 0));
        order
    }

    pub(super) fn parent(&self, vertex: VertexId) -> Option<VertexId> {
        self.regions[self.vertices[vertex].region].owner
    }

    /// The vertex, then each state around it.
    pub(super) fn lineage(&self, vertex: VertexId) -> impl Iterator<Item = VertexId> + Clone {
        std::iter::successors(Some(vertex), |&inner| self.parent(inner))
    }

    /// The vertex itself, or the state around it, that lies directly in `region`.
    pub(super) fn lifted(&self, vertex: VertexId, region: RegionId) -> Option<VertexId> {
        self.lineage(vertex).find(|&outer| self.vertices[outer].region == region)
    }

    /// The innermost region that holds them all.
    pub(super) fn common_region(&self, vertices: &[VertexId]) -> RegionId {
        let regions = vertices.first().into_iter().flat_map(|&first| self.lineage(first));
        let mut regions = regions.map(|outer| self.vertices[outer].region);
        let holds_all =
            |&region: &RegionId| vertices.iter().all(|&it| self.lifted(it, region).is_some());
        regions.find(holds_all).unwrap_or(ROOT)
    }

    /// Whether all of them can be active at once, and none is inside another.
    pub(super) fn are_concurrent(&self, vertices: &[VertexId]) -> bool {
        let apart = |(&one, &other): (&VertexId, &VertexId)| {
            let shared = self.lineage(one).find(|outer| self.lineage(other).contains(outer));
            shared.is_some_and(|shared| {
                let regions = &self.vertices[shared].regions;
                let holder = |it| regions.iter().find(|&&region| self.lifted(it, region).is_some());
                holder(one).zip(holder(other)).is_some_and(|(one, other)| one != other)
            })
        };
        vertices.len() > 1 && vertices.iter().tuple_combinations().all(apart)
    }

    pub(super) fn sources(&self, vertex: VertexId) -> Vec<VertexId> {
        self.incoming(vertex).map(|transition| transition.source).collect()
    }

    pub(super) fn targets(&self, vertex: VertexId) -> Vec<VertexId> {
        self.outgoing(vertex).map(|transition| transition.target).collect()
    }

    pub(super) fn is_fork(&self, vertex: VertexId) -> bool {
        self.vertices[vertex].kind == VertexKind::Bar && self.are_concurrent(&self.targets(vertex))
    }

    pub(super) fn is_join(&self, vertex: VertexId) -> bool {
        self.vertices[vertex].kind == VertexKind::Bar && self.are_concurrent(&self.sources(vertex))
    }

    /// The outermost state with several regions that is, or holds, the vertex.
    pub(super) fn cluster(&self, vertex: VertexId) -> Option<VertexId> {
        self.lineage(vertex).filter(|&outer| self.vertices[outer].is_orthogonal()).last()
    }

    /// Whether the state is composite and each of its regions has a final state.
    pub(super) fn can_finish(&self, state: VertexId) -> bool {
        let regions = &self.vertices[state].regions;
        let is_final = |&inner: &VertexId| self.vertices[inner].kind == VertexKind::Final;
        !regions.is_empty()
            && regions.iter().all(|&it| self.regions[it].states.iter().any(is_final))
    }
}
