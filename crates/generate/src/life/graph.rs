//! The states that have been found and the moves between them, without their data.

/// The state before a test has started. Each arc from it is one way to start.
pub(super) const ORIGIN: usize = 0;

pub(super) struct Graph {
    pub(super) arcs: Vec<Arc>,
    /// The arcs from each state.
    pub(super) exits: Vec<Vec<usize>>,
    /// For each state, whether a test may end there.
    pub(super) may_stop: Vec<bool>,
}

pub(super) struct Arc {
    pub(super) from: usize,
    pub(super) to: usize,
    /// The goals that it meets, sorted.
    pub(super) met: Vec<usize>,
}

/// A breadth-first search, whose memory serves the next one too.
pub(super) struct Router<'a> {
    graph: &'a Graph,
    /// The arc by which the latest search came to each state.
    via: Vec<Option<usize>>,
    /// The states that it came to, nearest first.
    found: Vec<usize>,
}

impl<'a> Router<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        Self { graph, via: vec![None; graph.exits.len()], found: Vec::new() }
    }

    /// One that knows the shortest way to every state.
    pub(super) fn from_origin(graph: &'a Graph) -> Self {
        let mut router = Self::new(graph);
        router.nearest(ORIGIN, |_| false);
        router
    }

    /// The fewest arcs whose last one satisfies `is_goal`.
    pub(super) fn nearest(
        &mut self,
        from: usize,
        is_goal: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        self.found.drain(..).for_each(|state| self.via[state] = None);
        self.found.push(from);
        let mut next = 0;
        while let Some(&state) = self.found.get(next) {
            for &arc in &self.graph.exits[state] {
                if is_goal(arc) {
                    return Some(self.ending_with(arc));
                }
                let to = self.graph.arcs[arc].to;
                if to != from && self.via[to].is_none() {
                    self.via[to] = Some(arc);
                    self.found.push(to);
                }
            }
            next += 1;
        }
        None
    }

    pub(super) fn found(&self) -> &[usize] {
        &self.found
    }

    /// The way that the latest search took to a state.
    pub(super) fn way_to(&self, state: usize) -> Vec<usize> {
        self.via[state].map_or_else(Vec::new, |arc| self.ending_with(arc))
    }

    pub(super) fn ending_with(&self, last: usize) -> Vec<usize> {
        let earlier = |&arc: &usize| self.via[self.graph.arcs[arc].from];
        let mut way: Vec<_> = std::iter::successors(Some(last), earlier).collect();
        way.reverse();
        way
    }
}
