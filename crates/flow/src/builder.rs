//! Assembles a graph and its source map.

use oclave_model::ir::{Declared, Expr, Variable};
use oclave_model::{Name, Sink, TextRange};
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Handover;
use crate::vag::*;
use crate::words::{key_of, proposition_of};

pub(crate) struct Builder {
    vag: Vag,
    ranges: Vec<TextRange>,
    /// Lowering may visit the same text twice, and must get the same element.
    elements: FxHashMap<(ElementKind, TextRange, Name), ElementId>,
    key_counts: FxHashMap<(ElementKind, Name), u32>,
    propositions: FxHashMap<String, Proposition>,
    pub(crate) sink: Sink,
    pub(crate) handovers: Vec<Handover>,
}

/// One way out of a choice in words.
pub(crate) struct Alternative {
    pub(crate) words: Name,
    /// False when the exit is taken because `words` do not hold.
    pub(crate) sense: bool,
    pub(crate) branch: Option<ElementId>,
}

impl Builder {
    /// `range` is the diagram's first line.
    pub(crate) fn new(name: Name, kind: Kind, context: Option<Context>, range: TextRange) -> Self {
        let mut graph = DiGraph::new();
        graph.add_node(Node::default());
        let vag = Vag {
            name: name.clone(),
            kind,
            context,
            variables: vec![],
            registers: 0,
            elements: vec![],
            shape: crate::Shape::default(),
            graph,
        };
        let mut builder = Self {
            vag,
            ranges: Vec::new(),
            elements: FxHashMap::default(),
            key_counts: FxHashMap::default(),
            propositions: FxHashMap::default(),
            sink: Sink::default(),
            handovers: Vec::new(),
        };
        builder.element(ElementKind::Diagram, &name, &name, range);
        builder
    }

    /// Keeps all of a finished graph but its nodes and edges.
    pub(crate) fn emptying(vag: &Vag) -> Self {
        let mut builder = Self::new(vag.name.clone(), vag.kind, vag.context, TextRange::default());
        builder.vag = Vag { graph: builder.vag.graph, ..vag.clone() };
        builder
    }

    pub(crate) fn compacted(mut self) -> Vag {
        Vag { graph: compact(self.vag.graph, &mut self.vag.shape), ..self.vag }
    }

    pub(crate) fn vag(&self) -> &Vag {
        &self.vag
    }

    pub(crate) fn shape_mut(&mut self) -> &mut crate::Shape {
        &mut self.vag.shape
    }

    pub(crate) fn start(&self) -> NodeIndex {
        self.vag.start()
    }

    /// `stem` holds the few words that its key is made from.
    pub(crate) fn element(
        &mut self,
        kind: ElementKind,
        stem: &str,
        label: &str,
        range: TextRange,
    ) -> ElementId {
        let next = ElementId(self.ranges.len() as u32);
        let id = *self.elements.entry((kind, range, label.into())).or_insert(next);
        if id == next {
            let mut key = key_of(stem);
            let count = self.key_counts.entry((kind, key.clone())).or_default();
            *count += 1;
            if *count > 1 {
                key = format!("{key}-{count}").into();
            }
            let label = label.into();
            self.vag.elements.push(Element {
                kind,
                key,
                label,
                parent: None,
                is_drawn: true,
                requirements: vec![],
                waivers: vec![],
            });
            self.ranges.push(range);
        }
        id
    }

    /// An outcome of `decision`.
    pub(crate) fn branch(
        &mut self,
        decision: ElementId,
        stem: &str,
        label: &str,
        range: TextRange,
    ) -> ElementId {
        let branch = self.element(ElementKind::Branch, stem, label, range);
        self.element_mut(branch).parent = Some(decision);
        branch
    }

    /// Shows the elements from `first` on at `range`, for those that stand in another text.
    pub(crate) fn move_elements(&mut self, first: usize, range: TextRange) {
        self.ranges[first..].fill(range);
    }

    pub(crate) fn element_mut(&mut self, id: ElementId) -> &mut Element {
        &mut self.vag.elements[id.0 as usize]
    }

    pub(crate) fn variable(&mut self, name: Name, declared: Declared) -> Variable {
        self.vag.variables.push(Slot { name: name.clone(), declared });
        Variable { slot: self.vag.variables.len() as u32 - 1, name }
    }

    pub(crate) fn read(&self, variable: &Variable) -> Expr {
        let ty = self.vag.variables[variable.slot as usize].declared.ty.clone();
        Expr::variable(variable.slot, variable.name.clone(), ty)
    }

    /// `variable := value`.
    pub(crate) fn assign(&self, variable: &Variable, value: Expr) -> Action {
        let declared = self.vag.variables[variable.slot as usize].declared.clone();
        Action::Assign(oclave_model::ir::Place::Variable(variable.clone(), declared), value)
    }

    pub(crate) fn register(&mut self) -> Register {
        self.vag.registers += 1;
        Register(self.vag.registers - 1)
    }

    pub(crate) fn add(&mut self, node: Node) -> NodeIndex {
        self.vag.graph.add_node(node)
    }

    pub(crate) fn node_mut(&mut self, node: NodeIndex) -> &mut Node {
        &mut self.vag.graph[node]
    }

    /// Adds the next exit of `from`.
    pub(crate) fn connect(&mut self, from: NodeIndex, to: NodeIndex, edge: Edge) {
        let edge = self.vag.graph.add_edge(from, to, edge);
        self.vag.graph[from].exits.push(edge);
    }

    /// Adds `node` after `at`.
    pub(crate) fn then(&mut self, at: NodeIndex, node: Node) -> NodeIndex {
        let node = self.add(node);
        self.connect(at, node, Edge::default());
        node
    }

    /// Adds the next exit of `from`, and gives the junction where it arrives.
    pub(crate) fn exit(
        &mut self,
        from: NodeIndex,
        guard: Guard,
        element: Option<ElementId>,
    ) -> NodeIndex {
        let junction = self.add(Node::default());
        self.connect(from, junction, Edge { guard, element });
        junction
    }

    pub(crate) fn join(&mut self, tails: impl IntoIterator<Item = NodeIndex>) -> NodeIndex {
        let merge = self.add(Node::default());
        tails.into_iter().for_each(|tail| self.connect(tail, merge, Edge::default()));
        merge
    }

    /// Adds a decision after `at`, and gives where its true and false exits arrive.
    pub(crate) fn decide(
        &mut self,
        at: NodeIndex,
        test: Expr,
        decision: Option<ElementId>,
        branches: [Option<ElementId>; 2],
    ) -> [NodeIndex; 2] {
        let node = self.then(at, Node::new(NodeKind::Decision(test), decision));
        branches.map(|branch| self.exit(node, Guard::None, branch))
    }

    /// Marks the decision that leads to `arrival` as a sibling of the one before it.
    pub(crate) fn mark_sibling(&mut self, arrival: NodeIndex) {
        if let Some(decision) =
            self.vag.graph.neighbors_directed(arrival, petgraph::Incoming).next()
        {
            self.vag.graph[decision].is_sibling = true;
        }
    }

    /// Adds a choice among guards in words, which exclude each other, and gives where each arrives.
    pub(crate) fn choose(
        &mut self,
        at: NodeIndex,
        decision: Option<ElementId>,
        alternatives: &[Alternative],
    ) -> Vec<NodeIndex> {
        let node = self.then(at, Node::new(NodeKind::Choice, decision));
        let claims: Vec<_> =
            alternatives.iter().map(|alternative| self.claim(alternative)).collect();
        let mut taken = FxHashSet::default();
        let mut arrivals = Vec::new();
        for (alternative, &own) in alternatives.iter().zip(&claims) {
            let others =
                claims.iter().flatten().filter(|other| Some(other.0) != own.map(|own| own.0));
            let implies =
                own.into_iter().chain(others.map(|&(other, value)| (other, !value))).collect();
            let mut names =
                (2..).map(|count| Name::from(format!("{} ({count})", alternative.words)));
            let mut words = alternative.words.clone();
            while !taken.insert((words.clone(), alternative.sense)) {
                words = names.next().unwrap_or_default();
            }
            let guard = Guard::Assumed(Assumption { words, sense: alternative.sense, implies });
            arrivals.push(self.exit(node, guard, alternative.branch));
        }
        arrivals
    }

    fn claim(&mut self, alternative: &Alternative) -> Option<(Proposition, bool)> {
        let (text, sense) = proposition_of(&alternative.words)?;
        let next = Proposition(self.propositions.len() as u32);
        Some((*self.propositions.entry(text).or_insert(next), sense == alternative.sense))
    }

    pub(crate) fn finish(mut self) -> (Vag, Vec<TextRange>, Sink) {
        self.vag.graph = compact(std::mem::take(&mut self.vag.graph), &mut self.vag.shape);
        drop_single_propositions(&mut self.vag.graph);
        crate::outcome::tie_outcomes(&mut self.vag.graph, self.propositions.len() as u32);
        (self.vag, self.ranges, self.sink)
    }
}

/// Drops the nodes that nothing leads to and the junctions that only pass control on, and numbers the rest
/// breadth first.
fn compact(graph: DiGraph<Node, Edge>, shape: &mut crate::Shape) -> DiGraph<Node, Edge> {
    let mut entries = vec![0u32; graph.node_count()];
    graph.raw_edges().iter().for_each(|edge| entries[edge.target().index()] += 1);
    let (nodes, edges) = graph.into_nodes_edges();
    let mut nodes: Vec<Node> = nodes.into_iter().map(|node| node.weight).collect();
    let mut edges: Vec<(NodeIndex, Edge)> =
        edges.into_iter().map(|edge| (edge.target(), edge.weight)).collect();
    let passes_on = |node: &Node| {
        node.kind == NodeKind::Junction
            && node.exits.len() == 1
            && node.element.is_none()
            && node.actions().next().is_none()
            && node.conditions.is_empty()
            && node.phrases.is_empty()
    };

    let mut compact = DiGraph::with_capacity(nodes.len(), edges.len());
    let mut renamed = vec![None; nodes.len()];
    renamed[0] = Some(compact.add_node(std::mem::take(&mut nodes[0])));
    let mut renamed_edges = vec![None; edges.len()];
    let mut next = 0;
    while next < compact.node_count() {
        let from = NodeIndex::new(next);
        let mut exits = std::mem::take(&mut compact[from].exits);
        for exit in &mut exits {
            let (mut to, edge) = std::mem::take(&mut edges[exit.index()]);
            while entries[to.index()] == 1
                && passes_on(&nodes[to.index()])
                && let (after, onward) = &edges[nodes[to.index()].exits[0].index()]
                && *onward == Edge::default()
            {
                to = *after;
            }
            let to = *renamed[to.index()]
                .get_or_insert_with(|| compact.add_node(std::mem::take(&mut nodes[to.index()])));
            *exit = *renamed_edges[exit.index()].insert(compact.add_edge(from, to, edge));
        }
        compact[from].exits = exits;
        next += 1;
    }
    let waits =
        shape.waits.iter().filter_map(|&(wait, state)| Some((renamed[wait.index()]?, state)));
    shape.waits = waits.collect();
    shape.events = shape.events.iter().filter_map(|event| renamed_edges[event.index()]).collect();
    compact
}

/// A condition that one choice alone mentions need not be remembered, which keeps searches small.
fn drop_single_propositions(graph: &mut DiGraph<Node, Edge>) {
    let mut first_choice = FxHashMap::default();
    let mut repeated = FxHashSet::default();
    for edge in graph.raw_edges() {
        let Guard::Assumed(assumption) = &edge.weight.guard else { continue };
        for (proposition, _) in &assumption.implies {
            if *first_choice.entry(*proposition).or_insert(edge.source()) != edge.source() {
                repeated.insert(*proposition);
            }
        }
    }
    for edge in graph.edge_weights_mut() {
        if let Guard::Assumed(assumption) = &mut edge.guard {
            assumption.implies.retain(|(proposition, _)| repeated.contains(proposition));
        }
    }
}
