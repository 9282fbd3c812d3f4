//! The message paths of a graph: counted without being listed, and listed only while they are few.

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use crate::unroll::{Place, Target, Way, unroll};
use crate::{Control, EdgeIndex, NodeKind, Vag};

/// With more paths than this, a basis set stands for them.
pub const PATH_LIMIT: usize = 32;
/// Guards in words can rule out paths, which only walking them shows.
const WALK_LIMIT: usize = 200_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Paths {
    pub listed: Vec<Path>,
    /// Present when `listed` is only a basis set: how many paths the graph has, if they could be counted.
    pub beyond_limit: Option<Option<BigUint>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    /// The exit taken at each node that has several.
    pub turns: Vec<EdgeIndex>,
    /// False if it goes once round a loop that never ends.
    pub ends: bool,
    /// In a basis set, the position of the turn that no earlier path takes.
    pub novelty: Option<usize>,
}

pub fn paths(vag: &Vag) -> Paths {
    let Some(unrolled) = unroll(vag, 2) else {
        return Paths { listed: Vec::new(), beyond_limit: Some(None) };
    };
    let mut counts = vec![BigUint::ZERO; unrolled.places.len()];
    for (index, place) in unrolled.places.iter().enumerate().rev() {
        let onward = |way: &Way| match way.to {
            _ if way.leaves.is_some_and(|(_, is_typical)| !is_typical) => BigUint::ZERO,
            _ if way.is_endless => BigUint::from(1u8),
            Target::Place(to) => counts[to].clone(),
            Target::Cut => BigUint::ZERO,
        };
        counts[index] = match &vag.graph[place.node] {
            node if node.is_dead_end() => BigUint::ZERO,
            _ if place.ways.is_empty() => BigUint::from(1u8),
            _ => place.ways.iter().map(onward).sum(),
        };
    }
    let walker = Walker {
        vag,
        places: &unrolled.places,
        is_live: counts.iter().map(|count| *count != BigUint::ZERO).collect(),
    };
    let count = counts.swap_remove(0);
    let may_be_fewer =
        vag.registers > 0 || vag.graph.edge_weights().any(|edge| edge.is_remembered());
    match (count <= PATH_LIMIT.into() || may_be_fewer).then(|| walker.all()).flatten() {
        Some(listed) => Paths { listed, beyond_limit: None },
        None => Paths { listed: walker.basis(), beyond_limit: Some(Some(count)) },
    }
}

struct Walker<'a> {
    vag: &'a Vag,
    places: &'a [Place],
    /// Whether some path goes on from each place to an end.
    is_live: Vec<bool>,
}

impl<'a> Walker<'a> {
    fn is_usable(&self, way: &Way) -> bool {
        way.leaves.is_none_or(|(_, is_typical)| is_typical)
            && (way.is_endless || matches!(way.to, Target::Place(to) if self.is_live[to]))
    }

    /// Performs a place's actions, and gives the ways that are open after them.
    fn visit(
        &self,
        place: usize,
        control: &mut Control,
    ) -> impl DoubleEndedIterator<Item = &'a Way> {
        let node = &self.vag.graph[self.places[place].node];
        node.actions().for_each(|action| control.perform(action));
        let ways = &self.places[place].ways;
        let ways = match node.kind {
            NodeKind::Switch(register) => &ways[control.read(register)..][..1],
            _ => ways,
        };
        ways.iter().filter(|way| self.is_usable(way) && control.admits(&self.vag.graph[way.edge]))
    }

    /// Gives the next place, unless the path is over.
    fn take(&self, way: &Way, control: &mut Control, turns: &mut Vec<EdgeIndex>) -> Option<usize> {
        control.take(&self.vag.graph[way.edge]);
        turns.extend(self.vag.is_turn(way.edge).then_some(way.edge));
        match way.to {
            Target::Place(to) if !way.is_endless => Some(to),
            _ => None,
        }
    }

    /// `None` if there are too many.
    fn all(&self) -> Option<Vec<Path>> {
        let mut listed = Vec::new();
        let mut pending =
            vec![(Some(0).filter(|_| self.is_live[0]), Control::new(self.vag), Vec::new())];
        pending.retain(|(start, ..)| start.is_some());
        for _ in 0..WALK_LIMIT + PATH_LIMIT * self.places.len() {
            let Some((place, mut control, mut turns)) = pending.pop() else { return Some(listed) };
            match place.filter(|&place| !self.places[place].ways.is_empty()) {
                None if listed.len() == PATH_LIMIT => return None,
                None => listed.push(Path { turns, ends: place.is_some(), novelty: None }),
                Some(place) => {
                    let ways: Vec<_> = self.visit(place, &mut control).collect();
                    let Some((first, others)) = ways.split_first() else { continue };
                    for way in others.iter().rev() {
                        let (mut control, mut turns) = (control.clone(), turns.clone());
                        pending.push((self.take(way, &mut control, &mut turns), control, turns));
                    }
                    pending.push((self.take(first, &mut control, &mut turns), control, turns));
                }
            }
        }
        None
    }

    /// One path for each turn that no earlier path takes, and for each number of rounds of each loop. Each
    /// keeps to the first open way wherever it can, so that it differs from another in one turn.
    fn basis(&self) -> Vec<Path> {
        let mut approaches = vec![None; self.places.len()];
        let mut goals = Vec::new();
        for (index, place) in
            self.places.iter().enumerate().filter(|(index, _)| self.is_live[*index])
        {
            if index != 0 && approaches[index].is_none() {
                continue;
            }
            for way in place.ways.iter().filter(|way| self.is_usable(way)) {
                goals.extend(self.vag.is_turn(way.edge).then_some((index, way)));
                if let (Target::Place(to), false) = (way.to, way.is_endless) {
                    approaches[to].get_or_insert((index, way));
                }
            }
        }
        let mut taken = FxHashSet::default();
        let mut listed = Vec::new();
        for (place, way) in goals {
            if !taken.contains(&(way.edge, way.leaves)) {
                let route =
                    std::iter::successors(Some((place, way)), |(place, _)| approaches[*place]);
                listed.extend(self.through(route.collect(), &mut taken));
            }
        }
        listed
    }

    /// A path that takes the first way of `route`, which lists an approach to it backwards.
    fn through(
        &self,
        route: Vec<(usize, &Way)>,
        taken: &mut FxHashSet<(EdgeIndex, Option<(u32, bool)>)>,
    ) -> Option<Path> {
        let (goal_place, goal) = route[0];
        // What the goal assumes must not be contradicted on the way to it.
        let mut control = Control::new(self.vag);
        control.take(&self.vag.graph[goal.edge]);
        let mut route = route.into_iter().rev().peekable();
        let (mut turns, mut ways, mut novelty) = (Vec::new(), Vec::new(), None);
        let mut at = Some(0);
        while let Some(place) = at.filter(|&place| !self.places[place].ways.is_empty()) {
            while route.next_if(|(earlier, _)| *earlier < place).is_some() {}
            let wanted =
                route.peek().filter(|(on_route, _)| *on_route == place).map(|(_, way)| way.edge);
            let way = self
                .visit(place, &mut control)
                .min_by_key(|way| (Some(way.edge) != wanted, way.leaves.is_none()))?;
            if (place, way.edge) == (goal_place, goal.edge) {
                novelty = Some(turns.len());
            }
            ways.push((way.edge, way.leaves));
            at = self.take(way, &mut control, &mut turns);
        }
        novelty?;
        taken.extend(ways.into_iter().filter(|(edge, _)| self.vag.is_turn(*edge)));
        Some(Path { turns, ends: at.is_some(), novelty })
    }
}
