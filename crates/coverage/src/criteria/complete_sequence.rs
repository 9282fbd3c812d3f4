//! `complete-sequence`: each way from the first state to a final one, or back to the first.

use std::collections::VecDeque;
use std::sync::Arc;

use itertools::Itertools;
use oclave_flow::{ElementId, Shape, Vag};

use super::Demand;
use crate::{Chain, Goal};

/// With more ways than this, there is one through each transition.
const SEQUENCE_LIMIT: usize = 64;
/// Listing them may also run into ways that lead nowhere.
const EFFORT_LIMIT: usize = 100_000;

/// A transition and the outermost vertex at its other end.
type Hop = (ElementId, usize);

/// A way visits no outermost state twice. It may stay in one for any number of steps.
pub(super) fn demands(vag: &Vag) -> Vec<Demand> {
    let mut demands = Vec::new();
    for &start in &vag.shape.starts {
        let map = Map::new(&vag.shape, start);
        let from_start = tree(&map.forward, [start]);
        let own = (0..map.forward.len()).filter(|&it| it == start || from_start[it].is_some());
        let moving =
            own.flat_map(|from| map.forward[from].iter().filter(move |(_, to)| *to != from));
        let breakers: Arc<[_]> = moving.map(|(transition, _)| *transition).sorted().collect();
        for links in map.all().unwrap_or_else(|| map.basis(&from_start)) {
            let elements = || links.iter().map(|&link| vag.element(link));
            demands.push(Demand {
                key: elements().map(|it| &it.key).join("+").into(),
                element: links[links.len() - 1],
                description: elements().map(|it| format!("`{}`", it.label)).join(", then "),
                goal: Goal::Chain(Chain { links, breakers: breakers.clone() }),
            });
        }
    }
    demands
}

struct Map {
    start: usize,
    forward: Vec<Vec<Hop>>,
    is_end: Vec<bool>,
}

impl Map {
    fn new(shape: &Shape, start: usize) -> Self {
        let mut forward = vec![Vec::new(); shape.vertices.len()];
        for (id, vertex) in shape.vertices.iter().enumerate() {
            // The transitions of a fork or a join fire together, so the first stands for them.
            let arrows = vertex.outgoing.iter().take(if vertex.is_bar { 1 } else { usize::MAX });
            for arrow in arrows.filter(|arrow| !arrow.is_internal) {
                let (from, to) = (vertex.outermost, shape.vertices[arrow.target].outermost);
                if from != to || (id, arrow.target) == (start, start) {
                    forward[from].push((arrow.transition, to));
                }
            }
        }
        let is_end = shape
            .vertices
            .iter()
            .enumerate()
            .map(|(id, it)| id == start || it.is_final && it.outermost == id);
        Self { start, forward, is_end: is_end.collect() }
    }

    /// `None` if there are too many.
    fn all(&self) -> Option<Vec<Vec<ElementId>>> {
        let (mut found, mut links) = (Vec::new(), Vec::new());
        let mut path = vec![(self.start, self.forward[self.start].iter())];
        let mut is_on_path = vec![false; self.forward.len()];
        for _ in 0..EFFORT_LIMIT {
            let Some((vertex, hops)) = path.last_mut() else {
                return Some(found).filter(|found| found.len() <= SEQUENCE_LIMIT);
            };
            match hops.next() {
                Some(&(link, to)) if self.is_end[to] && found.len() <= SEQUENCE_LIMIT => {
                    found.push([&links[..], &[link]].concat())
                }
                Some(&(_, to)) if self.is_end[to] => return None,
                Some(&(_, to)) if is_on_path[to] => {}
                Some(&(link, to)) => {
                    is_on_path[to] = true;
                    links.push(link);
                    path.push((to, self.forward[to].iter()));
                }
                None => {
                    is_on_path[*vertex] = false;
                    links.pop();
                    path.pop();
                }
            }
        }
        None
    }

    /// For each transition that no earlier way takes, the shortest way through it.
    fn basis(&self, from_start: &[Option<Hop>]) -> Vec<Vec<ElementId>> {
        let hops = || {
            (0..)
                .zip(&self.forward)
                .flat_map(|(from, hops)| hops.iter().map(move |&hop| (from, hop)))
        };
        let mut backward = vec![Vec::new(); self.forward.len()];
        hops().for_each(|(from, (link, to))| backward[to].push((link, from)));
        let to_end = tree(&backward, self.is_end.iter().positions(|&is_end| is_end));
        let along = |tree: &[Option<Hop>], vertex: usize| {
            std::iter::successors(tree[vertex], |(_, next)| tree[*next])
                .map(|(link, _)| link)
                .collect_vec()
        };
        let (mut found, mut taken) = (Vec::new(), rustc_hash::FxHashSet::default());
        for (from, (link, to)) in hops() {
            let is_whole = (from == self.start || from_start[from].is_some())
                && (self.is_end[to] || to_end[to].is_some());
            if is_whole && !taken.contains(&link) {
                let links = along(from_start, from)
                    .into_iter()
                    .rev()
                    .chain([link])
                    .chain(along(&to_end, to))
                    .collect_vec();
                taken.extend(links.iter().copied());
                found.push(links);
            }
        }
        found
    }
}

/// For each vertex other than the roots, the first hop of a shortest way back to one.
fn tree(hops: &[Vec<Hop>], roots: impl IntoIterator<Item = usize>) -> Vec<Option<Hop>> {
    let mut pending = VecDeque::from_iter(roots);
    let (mut back, mut is_found) = (vec![None; hops.len()], vec![false; hops.len()]);
    pending.iter().for_each(|&root| is_found[root] = true);
    while let Some(vertex) = pending.pop_front() {
        for &(link, next) in &hops[vertex] {
            if !std::mem::replace(&mut is_found[next], true) {
                back[next] = Some((link, vertex));
                pending.push_back(next);
            }
        }
    }
    back
}
