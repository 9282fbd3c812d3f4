//! A graph with its loops written out, so that it has no cycle.

use petgraph::Direction::Incoming;
use petgraph::visit::{Dfs, Reversed};
use rustc_hash::{FxHashMap, FxHashSet};

use oclave_model::ir::Multiplicity;

use crate::{EdgeIndex, NodeIndex, NodeKind, Vag};

/// Nested loops multiply.
pub const PLACE_LIMIT: usize = 100_000;
/// A stated upper bound above this counts as none.
const STATED_ROUNDS_LIMIT: u32 = 100;

/// In topological order, from the start.
pub struct Unrolled {
    pub places: Vec<Place>,
    pub has_loops: bool,
}

/// A node in one round of each loop that it lies in.
pub struct Place {
    pub node: NodeIndex,
    /// One for each exit of the node.
    pub ways: Vec<Way>,
}

#[derive(Clone, Copy)]
pub struct Way {
    pub edge: EdgeIndex,
    pub to: Target,
    /// If it leaves a loop: after how many full rounds, and whether that number is one to cover.
    pub leaves: Option<(u32, bool)>,
    /// It goes back to the head of a loop that never ends.
    pub is_endless: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Place(usize),
    /// It would start one round more than is written out.
    Cut,
}

struct Loop {
    head: NodeIndex,
    /// The node that decides on each round.
    gate: NodeIndex,
    stated: Multiplicity,
    rounds: u32,
    is_endless: bool,
}

/// Each loop that a node lies in, and the rounds completed in it.
type Counts = Vec<(usize, u32)>;

/// Writes out `rounds` rounds of each loop, or as many as it states. `None` past [`PLACE_LIMIT`].
pub fn unroll(vag: &Vag, rounds: u32) -> Option<Unrolled> {
    let loops = Loops::find(vag, rounds)?;
    let entered =
        |node: NodeIndex| loops.around(node).iter().map(|&index| (index, 0)).collect::<Counts>();
    let mut found = vec![(vag.start(), entered(vag.start()))];
    let mut known = FxHashMap::from_iter([(found[0].clone(), 0)]);
    let mut places = Vec::with_capacity(vag.graph.node_count());
    while let Some((node, counts)) = found.get(places.len()).cloned() {
        let mut way = |&edge: &EdgeIndex| {
            let (next, mut way) = loops.follow(vag, edge, &counts);
            if let Some(next) = next {
                way.to = Target::Place(*known.entry((vag.target(edge), next)).or_insert_with_key(
                    |key| {
                        found.push(key.clone());
                        found.len() - 1
                    },
                ));
            }
            way
        };
        places.push(Place { node, ways: vag.graph[node].exits.iter().map(&mut way).collect() });
        if found.len() > PLACE_LIMIT.max(vag.graph.node_count()) {
            return None;
        }
    }
    Some(Unrolled { places: sorted(places), has_loops: !loops.all.is_empty() })
}

struct Loops {
    all: Vec<Loop>,
    by_node: FxHashMap<NodeIndex, Vec<usize>>,
    back_edges: FxHashSet<EdgeIndex>,
}

impl Loops {
    fn find(vag: &Vag, rounds: u32) -> Option<Self> {
        let back_edges = back_edges(vag);
        let mut loops = Self {
            all: Vec::new(),
            by_node: FxHashMap::default(),
            back_edges: back_edges.iter().copied().collect(),
        };
        if back_edges.is_empty() {
            return Some(loops);
        }
        let can_end = can_end(vag);
        let mut tails = std::collections::BTreeMap::<NodeIndex, Vec<NodeIndex>>::new();
        back_edges
            .iter()
            .for_each(|&edge| tails.entry(vag.target(edge)).or_default().push(vag.source(edge)));
        let mut size = 0;
        for (head, mut pending) in tails {
            let mut body = FxHashSet::from_iter([head]);
            while let Some(node) = pending.pop() {
                if body.insert(node) {
                    pending.extend(vag.graph.neighbors_directed(node, Incoming));
                }
            }
            size += body.len();
            if size > 10 * PLACE_LIMIT {
                return None;
            }
            body.into_iter()
                .for_each(|node| loops.by_node.entry(node).or_default().push(loops.all.len()));
            loops.all.push(Loop::at(vag, head, rounds, !can_end[head.index()]));
        }
        Some(loops)
    }

    fn around(&self, node: NodeIndex) -> &[usize] {
        self.by_node.get(&node).map_or(&[], Vec::as_slice)
    }

    /// The counts after an edge, unless it is cut.
    fn follow(&self, vag: &Vag, edge: EdgeIndex, counts: &Counts) -> (Option<Counts>, Way) {
        let (from, to) = (vag.source(edge), vag.target(edge));
        let mut way = Way { edge, to: Target::Cut, leaves: None, is_endless: false };
        let mut next = Counts::new();
        for &index in self.around(to) {
            let this = &self.all[index];
            let mut count =
                counts.iter().find(|(other, _)| *other == index).map_or(0, |(_, count)| *count);
            if this.head == to && self.back_edges.contains(&edge) {
                count += 1;
                way.is_endless = this.is_endless;
            }
            next.push((index, count));
        }
        for &(index, count) in counts.iter().filter(|(index, _)| !self.around(to).contains(index)) {
            let is_typical = self.all[index].is_typical(from, count)
                && way.leaves.is_none_or(|(_, typical)| typical);
            way.leaves = Some((count, is_typical));
        }
        let is_within = next.iter().all(|&(index, count)| count <= self.all[index].rounds);
        (is_within.then_some(next), way)
    }
}

impl Loop {
    fn at(vag: &Vag, head: NodeIndex, rounds: u32, is_endless: bool) -> Self {
        let stated = match vag.graph[head].kind {
            NodeKind::Loop(stated) => stated,
            _ => Multiplicity::MANY,
        };
        let upper = stated.upper.filter(|&upper| upper <= STATED_ROUNDS_LIMIT);
        let rounds = upper.unwrap_or(rounds.max(stated.lower));
        let only_exit = |node: &NodeIndex| match vag.graph[*node].exits[..] {
            [only] => Some(vag.target(only)).filter(|&next| next != head),
            _ => None,
        };
        let straight = std::iter::successors(Some(head), only_exit).take(vag.graph.node_count());
        Self { head, gate: straight.last().unwrap_or(head), stated, rounds, is_endless }
    }

    /// Loops are covered at 0, 1 and 2 rounds and at their stated bounds, and a way out of the middle of
    /// one in the first two.
    fn is_typical(&self, from: NodeIndex, count: u32) -> bool {
        let Multiplicity { lower, upper } = self.stated;
        match from == self.gate {
            true => {
                self.stated.allows(count as usize)
                    && (count <= 2 || count == lower || Some(count) == upper)
            }
            false => count < 2 && upper.is_none_or(|upper| count < upper),
        }
    }
}

/// petgraph's depth-first search recurses, which a long diagram would overflow.
fn back_edges(vag: &Vag) -> Vec<EdgeIndex> {
    let mut is_open = vec![None; vag.graph.node_count()];
    let mut path = vec![(vag.start(), vag.graph[vag.start()].exits.iter())];
    is_open[vag.start().index()] = Some(true);
    let mut found = Vec::new();
    while let Some((node, exits)) = path.last_mut() {
        let Some(&edge) = exits.next() else {
            is_open[node.index()] = Some(false);
            path.pop();
            continue;
        };
        let next = vag.target(edge);
        match is_open[next.index()] {
            Some(true) => found.push(edge),
            Some(false) => {}
            None => {
                is_open[next.index()] = Some(true);
                path.push((next, vag.graph[next].exits.iter()));
            }
        }
    }
    found
}

/// For each node, whether some end lies after it.
pub fn can_end(vag: &Vag) -> Vec<bool> {
    let is_end =
        |node: &NodeIndex| vag.graph[*node].exits.is_empty() && !vag.graph[*node].is_dead_end();
    leading_to(vag, vag.graph.node_indices().filter(is_end))
}

/// For each node, whether it is one of `targets` or one of them lies after it.
pub fn leading_to(vag: &Vag, targets: impl Iterator<Item = NodeIndex>) -> Vec<bool> {
    let backwards = Reversed(&vag.graph);
    let mut search = Dfs::empty(backwards);
    search.stack.extend(targets);
    let mut leads = vec![false; vag.graph.node_count()];
    while let Some(node) = search.next(backwards) {
        leads[node.index()] = true;
    }
    leads
}

/// Depth first, so that the places of one branch stay together.
fn sorted(places: Vec<Place>) -> Vec<Place> {
    let targets = |place: &Place| -> Vec<usize> {
        place
            .ways
            .iter()
            .rev()
            .filter_map(|way| if let Target::Place(to) = way.to { Some(to) } else { None })
            .collect()
    };
    let mut entries = vec![0u32; places.len()];
    places.iter().flat_map(targets).for_each(|to| entries[to] += 1);
    let (mut ready, mut rank, mut next) = (vec![0], vec![0; places.len()], 0);
    while let Some(place) = ready.pop() {
        rank[place] = next;
        next += 1;
        for to in targets(&places[place]) {
            entries[to] -= 1;
            ready.extend((entries[to] == 0).then_some(to));
        }
    }
    let mut ranked: Vec<_> = rank.iter().zip(places).collect();
    ranked.sort_unstable_by_key(|(rank, _)| **rank);
    let renumbered = |(_, mut place): (_, Place)| {
        for way in &mut place.ways {
            if let Target::Place(to) = &mut way.to {
                *to = rank[*to];
            }
        }
        place
    };
    ranked.into_iter().map(renumbered).collect()
}
