//! Ties `Success` to a guard such as `the call failed` that follows it with no step in between.

use petgraph::Direction::Incoming;
use petgraph::graph::DiGraph;

use crate::{Edge, Guard, Node, NodeIndex, NodeKind, Proposition};

/// Closes an exit that says something failed to the runs that have just assumed success. It stays open to
/// others, so this only drops paths that a tester could not carry out. Propositions from `first` on are free.
pub(crate) fn tie_outcomes(graph: &mut DiGraph<Node, Edge>, first: u32) {
    let mut free = (first..).map(Proposition);
    for success in graph.edge_indices() {
        let affirmed = |edge: &Edge| match &edge.guard {
            Guard::Assumed(it) if it.sense => it.words.to_lowercase(),
            _ => String::new(),
        };
        if !["success", "successful", "succeeded", "ok"]
            .contains(&affirmed(&graph[success]).trim_end_matches('?'))
        {
            continue;
        }
        let Some(next) = choice_after_merge(graph, graph.raw_edges()[success.index()].target())
        else {
            continue;
        };
        let says_failed = |words: String| {
            let mut conjuncts = words.split("&&").flat_map(|part| part.split(" and "));
            !words.contains("||")
                && !words.contains(" or ")
                && conjuncts.any(|part| part.trim().ends_with("failed") && !part.contains("not "))
        };
        let failure =
            graph[next].exits.iter().copied().find(|&exit| says_failed(affirmed(&graph[exit])));
        let Some((failure, outcome)) = failure.zip(free.next()) else { continue };
        for (exit, value) in [(success, true), (failure, false)] {
            if let Guard::Assumed(assumption) = &mut graph[exit].guard {
                assumption.implies.push((outcome, value));
            }
        }
    }
}

fn choice_after_merge(graph: &DiGraph<Node, Edge>, mut at: NodeIndex) -> Option<NodeIndex> {
    let mut has_merged = false;
    for _ in 0..graph.node_count() {
        has_merged |= graph.neighbors_directed(at, Incoming).nth(1).is_some();
        match (&graph[at].kind, &graph[at].exits[..]) {
            (NodeKind::Choice, _) => return has_merged.then_some(at),
            (NodeKind::Junction, [only]) if graph[at].effect.is_empty() => {
                at = graph.raw_edges()[only.index()].target()
            }
            _ => return None,
        }
    }
    None
}
