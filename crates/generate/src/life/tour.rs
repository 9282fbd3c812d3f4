//! Short tests that between them meet every goal in a graph.

use super::graph::{Graph, ORIGIN, Router};
use super::postman;

/// A test takes on more only while it stays this short, so that a person can follow it.
const MOVES_PER_TEST: usize = 16;
/// In a large machine the tests grow instead, since each has to walk in from the start again.
const GOALS_PER_EXTRA_MOVE: usize = 30;
const GOALS_PER_CHOICE: usize = 10;

/// Each is a list of arcs from the origin to a state where a test may stop.
pub(super) fn tours(graph: &Graph, goals: usize) -> Vec<Vec<usize>> {
    let is_usable = usable_arcs(graph);
    let mut providers = vec![0u32; goals];
    let usable = || (0..graph.arcs.len()).filter(|&arc| is_usable[arc]);
    usable().flat_map(|arc| &graph.arcs[arc].met).for_each(|&goal| providers[goal] += 1);
    let is_forced = |&arc: &usize| graph.arcs[arc].met.iter().any(|&goal| providers[goal] == 1);
    let forced: Vec<_> = usable().filter(is_forced).collect();
    let mut is_free = Vec::from_iter(providers.iter().map(|&count| count > 0));
    let mut planner = Planner {
        graph,
        router: Router::new(graph),
        origin: Router::from_origin(graph),
        is_wanted: is_free.clone(),
        limit: MOVES_PER_TEST.max(goals / GOALS_PER_EXTRA_MOVE),
        tour: Vec::new(),
        tours: Vec::new(),
    };
    forced.iter().flat_map(|&arc| &graph.arcs[arc].met).for_each(|&goal| is_free[goal] = false);
    // Where there is hardly a choice of arcs, only their order is left, and the best one can be computed.
    if is_free.iter().filter(|&&is_free| is_free).count() * GOALS_PER_CHOICE <= goals {
        postman::order(graph, &forced).into_iter().for_each(|arc| planner.visit(arc));
    }
    planner.visit_nearest_first(&is_usable);
    planner.end_tour();
    planner.tours
}

/// The arcs after which the step can be finished.
fn usable_arcs(graph: &Graph) -> Vec<bool> {
    let mut entries = vec![Vec::new(); graph.exits.len()];
    let midway = graph.arcs.iter().filter(|arc| !graph.may_stop[arc.from]);
    midway.for_each(|arc| entries[arc.to].push(arc.from));
    let mut can_finish = graph.may_stop.clone();
    let mut pending: Vec<_> = (0..entries.len()).filter(|&state| can_finish[state]).collect();
    while let Some(state) = pending.pop() {
        let earlier = entries[state].iter().copied();
        pending.extend(earlier.filter(|&from| !std::mem::replace(&mut can_finish[from], true)));
    }
    graph.arcs.iter().map(|arc| can_finish[arc.to]).collect()
}

struct Planner<'a> {
    graph: &'a Graph,
    router: Router<'a>,
    origin: Router<'a>,
    is_wanted: Vec<bool>,
    limit: usize,
    /// The test in the making.
    tour: Vec<usize>,
    tours: Vec<Vec<usize>>,
}

impl Planner<'_> {
    fn position(&self) -> usize {
        self.tour.last().map_or(ORIGIN, |&arc| self.graph.arcs[arc].to)
    }

    fn is_useful(&self, arc: usize) -> bool {
        self.graph.arcs[arc].met.iter().any(|&goal| self.is_wanted[goal])
    }

    fn visit(&mut self, arc: usize) {
        if self.is_useful(arc) {
            let onward = self.router.nearest(self.position(), |other| other == arc);
            self.go(onward, self.origin.ending_with(arc));
        }
    }

    fn visit_nearest_first(&mut self, is_usable: &[bool]) {
        let graph = self.graph;
        let by_depth = self.origin.found().iter().flat_map(|&state| &graph.exits[state]);
        for arc in Vec::from_iter(by_depth.copied().filter(|&arc| is_usable[arc])) {
            while self.is_useful(arc) {
                let (from, is_wanted) = (self.position(), &self.is_wanted);
                let is_goal = |it: usize| {
                    is_usable[it] && graph.arcs[it].met.iter().any(|&goal| is_wanted[goal])
                };
                let onward = self.router.nearest(from, is_goal);
                self.go(onward, self.origin.ending_with(arc));
            }
        }
    }

    /// Goes on with this test, or else starts another.
    fn go(&mut self, onward: Option<Vec<usize>>, afresh: Vec<usize>) {
        let is_better = |onward: &Vec<usize>| {
            // To start again gains nothing if the way back in is itself most of a test.
            let is_short = self.tour.len() + onward.len()
                <= (self.limit + 1).max(afresh.len() + self.limit / 2);
            is_short && onward.len() <= afresh.len() + 1
        };
        let way = onward.filter(is_better).unwrap_or_else(|| {
            self.end_tour();
            afresh
        });
        self.take(way);
    }

    fn take(&mut self, way: Vec<usize>) {
        let met = way.iter().flat_map(|&arc| &self.graph.arcs[arc].met);
        met.for_each(|&goal| self.is_wanted[goal] = false);
        self.tour.extend(way);
    }

    fn end_tour(&mut self) {
        let (graph, position) = (self.graph, self.position());
        if self.tour.is_empty() {
            return;
        }
        if !graph.may_stop[position] {
            let rest = self.router.nearest(position, |arc| graph.may_stop[graph.arcs[arc].to]);
            self.take(rest.unwrap_or_default());
        }
        self.tours.push(std::mem::take(&mut self.tour));
    }
}
