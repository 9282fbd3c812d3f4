//! `coll`: each collection that a behaviour goes through is empty, has one element, and has several.

use oclave_flow::{NodeIndex, Vag, key_of};
use oclave_model::ir::{Builtin, Classes, Expr, ExprKind, Multiplicity, Type};

use super::{Behaviour, Demand};
use crate::Goal;

/// A stated upper bound above this makes a test too long to read.
const LARGEST: u32 = 20;

pub(super) fn demands(&Behaviour { vag, classes, .. }: &Behaviour<'_>) -> Vec<Demand> {
    let mut demands = Vec::new();
    for node in vag.graph.node_indices() {
        let (Some((_, items)), Some(element)) =
            (vag.graph[node].loop_source(), decision_after(vag, node))
        else {
            continue;
        };
        let words = items.display(classes).to_string();
        let size = Expr::builtin(Builtin::Size, [items.clone()], Type::Integer);
        for (builtin, count) in sizes(multiplicity(items, classes)) {
            let amount = if builtin == Builtin::Equal {
                count.to_string()
            } else {
                format!("{count} or more")
            };
            demands.push(Demand {
                key: key_of(&format!("{words} size {amount}")),
                element,
                description: format!("the size of `{words}` is {amount}"),
                goal: Goal::Hold(
                    vec![node],
                    Expr::test(builtin, [size.clone(), Expr::integer(count)]),
                ),
            });
        }
    }
    demands
}

fn decision_after(vag: &Vag, node: NodeIndex) -> Option<oclave_flow::ElementId> {
    let onward = std::iter::successors(Some(node), |&node| {
        Some(vag.target(*vag.graph[node].exits.first()?))
    });
    let decision = onward
        .take(vag.graph.node_count())
        .map(|node| &vag.graph[node])
        .find(|node| node.exits.len() > 1)?;
    vag.graph[decision.exits[0]].element
}

fn multiplicity(items: &Expr, classes: &dyn Classes) -> Multiplicity {
    match items.kind {
        ExprKind::Property { property, .. } => classes.property(property).declared.multiplicity,
        _ => Multiplicity::MANY,
    }
}

fn sizes(allowed: Multiplicity) -> Vec<(Builtin, u32)> {
    let mut exact = vec![0, 1, allowed.lower];
    exact.extend(allowed.upper.filter(|&upper| upper <= LARGEST));
    exact.retain(|&size| allowed.allows(size as usize));
    exact.sort_unstable();
    exact.dedup();
    let several = exact.iter().all(|&size| size < 2) && allowed.allows(2);
    exact
        .into_iter()
        .map(|size| (Builtin::Equal, size))
        .chain(several.then_some((Builtin::GreaterOrEqual, 2)))
        .collect()
}
