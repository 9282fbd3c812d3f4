//! The directed Chinese postman problem: the order of some arcs that needs the fewest others between them.

use std::collections::VecDeque;

use super::graph::{Graph, ORIGIN};

/// A way between two required arcs: another arc, or the end of a test.
struct Link {
    from: usize,
    to: usize,
    /// How often it is taken.
    flow: u32,
}

/// The best order if the required arcs hang together, and a good one otherwise.
pub(super) fn order(graph: &Graph, required: &[usize]) -> Vec<usize> {
    let states = graph.exits.len();
    let endings = (0..states).filter(|&state| graph.may_stop[state]).map(|state| (state, ORIGIN));
    let links = graph.arcs.iter().map(|arc| (arc.from, arc.to)).chain(endings);
    let mut links: Vec<_> = links.map(|(from, to)| Link { from, to, flow: 0 }).collect();
    let mut surplus = vec![0i32; states];
    let mut exits = vec![Vec::new(); states];
    for &arc in required.iter().rev() {
        let (from, to) = (graph.arcs[arc].from, graph.arcs[arc].to);
        surplus[to] += 1;
        surplus[from] -= 1;
        exits[from].push((to, Some(arc)));
    }
    balance(&mut links, &mut surplus);
    for link in &links {
        exits[link.from].extend((0..link.flow).map(|_| (link.to, None)));
    }
    (0..states).flat_map(|state| circuit(&mut exits, state)).collect()
}

/// Sends each surplus to a deficit at the least cost in all, by successive shortest paths.
fn balance(links: &mut [Link], surplus: &mut [i32]) {
    let mut incident = vec![Vec::new(); surplus.len()];
    for (index, link) in links.iter().enumerate().filter(|(_, link)| link.from != link.to) {
        incident[link.from].push(index);
        incident[link.to].push(index);
    }
    let mut has_moved = true;
    while std::mem::take(&mut has_moved) {
        let via = shortest_paths(links, &incident, surplus);
        for sink in 0..surplus.len() {
            while surplus[sink] < 0 && send(links, surplus, &via, sink) {
                has_moved = true;
            }
        }
    }
}

/// For each state, the last link of a cheapest path from a surplus. Undoing a link's flow saves its cost.
fn shortest_paths(links: &[Link], incident: &[Vec<usize>], surplus: &[i32]) -> Vec<Option<usize>> {
    let mut is_queued = Vec::from_iter(surplus.iter().map(|&it| it > 0));
    let mut costs = Vec::from_iter(is_queued.iter().map(|&it| if it { 0 } else { i32::MAX }));
    let mut queue: VecDeque<_> = (0..surplus.len()).filter(|&state| is_queued[state]).collect();
    let mut via = vec![None; surplus.len()];
    while let Some(state) = queue.pop_front() {
        is_queued[state] = false;
        for &index in &incident[state] {
            let (next, cost) = match &links[index] {
                link if link.from == state => (link.to, costs[state] + 1),
                link if link.flow > 0 => (link.from, costs[state] - 1),
                _ => continue,
            };
            if cost < costs[next] {
                (costs[next], via[next]) = (cost, Some(index));
                if !std::mem::replace(&mut is_queued[next], true) {
                    queue.push_back(next);
                }
            }
        }
    }
    via
}

/// Sends one unit along the path to `sink`, unless earlier ones have used it up.
fn send(links: &mut [Link], surplus: &mut [i32], via: &[Option<usize>], sink: usize) -> bool {
    let (mut state, mut path) = (sink, Vec::new());
    while let Some(index) = via[state] {
        let (link, is_forward) = (&links[index], links[index].to == state);
        if !is_forward && link.flow == 0 {
            return false;
        }
        path.push((index, is_forward));
        state = if is_forward { link.from } else { link.to };
    }
    if surplus[state] <= 0 {
        return false;
    }
    for (index, is_forward) in path {
        let flow = &mut links[index].flow;
        *flow = if is_forward { *flow + 1 } else { *flow - 1 };
    }
    surplus[state] -= 1;
    surplus[sink] += 1;
    true
}

/// The required arcs along an Euler circuit of the exits that are left, by Hierholzer's method.
fn circuit(exits: &mut [Vec<(usize, Option<usize>)>], first: usize) -> Vec<usize> {
    let (mut path, mut arcs) = (vec![(first, None)], Vec::new());
    while let Some(&(state, arc)) = path.last() {
        match exits[state].pop() {
            Some(next) => path.push(next),
            None => {
                arcs.extend(arc);
                path.pop();
            }
        }
    }
    arcs.reverse();
    arcs
}
