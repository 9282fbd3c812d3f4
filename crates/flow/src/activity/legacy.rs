//! The legacy syntax, which draws the graph arrow by arrow.

use itertools::Itertools;
use oclave_syntax::diagram::activity::{ActionKind, Legacy, NodeKind};
use petgraph::graph::DiGraph;
use petgraph::visit::{Bfs, DfsPostOrder, NodeFiltered, Walker};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use super::steps::{Way, words_of};
use crate::{Action, Guard, Node, NodeIndex};

type Drawing = DiGraph<(), ()>;

/// The diagram's nodes as they are being connected.
struct Wiring<'a> {
    legacy: &'a Legacy,
    /// Where each node's lowering begins.
    heads: Vec<NodeIndex>,
    /// The arrows that leave each node, in the order written.
    leaving: Vec<Vec<usize>>,
    /// The ends of the arrows that close a loop.
    backward: FxHashSet<(usize, usize)>,
    /// The fork that each join closes.
    forks: FxHashMap<usize, usize>,
}

impl Lowering<'_> {
    pub(super) fn legacy(&mut self, legacy: &Legacy) {
        let mut drawing = Drawing::new();
        let heads =
            legacy.nodes.iter().map(|_| (drawing.add_node(()), self.junction()).1).collect();
        let mut leaving = vec![Vec::new(); legacy.nodes.len()];
        for (index, arrow) in legacy.arrows.iter().enumerate() {
            drawing.add_edge(NodeIndex::new(arrow.from), NodeIndex::new(arrow.to), ());
            leaving[arrow.from].push(index);
        }
        let starts = starts(legacy, &drawing);
        let (backward, forks) = (backward(&drawing, &starts), forks(legacy, &drawing));
        let wiring = Wiring { legacy, heads, leaving, backward, forks };
        self.entries.extend(starts.iter().map(|start| wiring.heads[start.index()]));
        let forks: FxHashSet<_> = wiring.forks.values().copied().collect();
        let notes = legacy.notes.iter().copied().into_group_map();
        for (index, node) in legacy.nodes.iter().enumerate() {
            let mut at = wiring.heads[index];
            if node.kind == NodeKind::Action {
                at = self.step(at, &node.label, ActionKind::Plain, node.label.range);
            }
            at =
                notes.get(&index).into_iter().flatten().fold(at, |at, &note| self.remark(at, note));
            if let Some(&fork) = wiring.forks.get(&index) {
                at = self.next_branch(at, &wiring, fork);
            }
            match wiring.leaving[index][..] {
                [] => {}
                [only] => self.follow(at, &wiring, only),
                [first, ..] if forks.contains(&index) => self.follow(at, &wiring, first),
                _ => self.legacy_decision(at, &wiring, index),
            }
        }
    }

    fn follow(&mut self, at: NodeIndex, wiring: &Wiring, arrow: usize) {
        let arrow = &wiring.legacy.arrows[arrow];
        match wiring.backward.contains(&(arrow.from, arrow.to)) {
            true => self.go_round(at, wiring.heads[arrow.to]),
            false => self.jump(at, wiring.heads[arrow.to]),
        }
    }

    fn legacy_decision(&mut self, at: NodeIndex, wiring: &Wiring, index: usize) {
        let node = &wiring.legacy.nodes[index];
        let arrows = wiring.leaving[index].iter().map(|&arrow| &wiring.legacy.arrows[arrow]);
        let ways: Vec<_> =
            arrows.map(|arrow| Way::new(arrow.label.as_ref(), arrow.range)).collect();
        let question =
            if node.kind == NodeKind::Decision { words_of(&node.label) } else { String::new() };
        let arrivals = match ways.as_array().filter(|_| !question.is_empty()) {
            Some(both) => self.either(at, &node.label, node.label.range, both).into(),
            None => self.decide(at, &question, node.label.range, &ways),
        };
        for (&arrow, at) in wiring.leaving[index].iter().zip(arrivals) {
            self.follow(at, wiring, arrow);
        }
    }

    /// At a join, starts the fork's next branch. Gives where it arrives after the last.
    fn next_branch(&mut self, at: NodeIndex, wiring: &Wiring, fork: usize) -> NodeIndex {
        let finished = self.builder.register();
        let switch = self.builder.then(at, Node::new(crate::NodeKind::Switch(finished), None));
        let case = |this: &mut Self, count| {
            let at = this.builder.exit(switch, Guard::None, None);
            this.builder.then(at, Node::performing([Action::SetRegister(finished, count)]))
        };
        for (count, &arrow) in (1..).zip(&wiring.leaving[fork][1..]) {
            let at = case(self, count);
            self.follow(at, wiring, arrow);
        }
        case(self, 0)
    }
}

/// `(*)`, or else the nodes that nothing leads to, or else the first.
fn starts(legacy: &Legacy, drawing: &Drawing) -> Vec<NodeIndex> {
    let is_start = |node: &NodeIndex| legacy.nodes[node.index()].kind == NodeKind::Start;
    let candidates: [Vec<_>; 3] = [
        drawing.node_indices().filter(is_start).collect(),
        drawing.externals(petgraph::Incoming).collect(),
        drawing.node_indices().take(1).collect(),
    ];
    candidates.into_iter().find(|nodes| !nodes.is_empty()).unwrap_or_default()
}

fn backward(drawing: &Drawing, starts: &[NodeIndex]) -> FxHashSet<(usize, usize)> {
    let mut order = vec![0; drawing.node_count()];
    let mut search = DfsPostOrder::empty(drawing);
    search.stack.extend(starts);
    search.iter(drawing).zip(1..).for_each(|(node, finished)| order[node.index()] = finished);
    let ends =
        drawing.raw_edges().iter().map(|edge| (edge.source().index(), edge.target().index()));
    ends.filter(|&(from, to)| order[from] <= order[to]).collect()
}

/// Pairs each fork with the nearest bar that all its branches reach. One without such a join is a choice.
fn forks(legacy: &Legacy, drawing: &Drawing) -> FxHashMap<usize, usize> {
    let is_bar = |node: &NodeIndex| legacy.nodes[node.index()].kind == NodeKind::Bar;
    let mut forks = FxHashMap::default();
    for fork in drawing.node_indices().filter(|it| is_bar(it) && drawing.neighbors(*it).count() > 1)
    {
        let onward = NodeFiltered::from_fn(drawing, |node| node != fork);
        let reached =
            |head| Bfs::new(&onward, head).iter(&onward).filter(is_bar).collect::<Vec<_>>();
        let branches: Vec<_> = drawing.neighbors(fork).map(reached).collect();
        let is_shared = |bar: &&NodeIndex| branches.iter().all(|bars| bars.contains(bar));
        if let Some(join) =
            branches[0].iter().filter(is_shared).find(|it| !forks.contains_key(&it.index()))
        {
            forks.insert(join.index(), fork.index());
        }
    }
    forks
}
