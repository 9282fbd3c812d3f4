//! `fp`: each clause decides its predicate, both ways.

use oclave_flow::{ElementKind, key_of};
use oclave_model::ir::{Builtin, Expr};

use super::clauses::{clauses, guards};
use super::{Behaviour, Demand, elements};
use crate::Goal;

/// A guard of one clause, or in words, asks for just what `cond` does.
pub(super) fn demands(&Behaviour { vag, classes, .. }: &Behaviour<'_>) -> Vec<Demand> {
    let mut simple = elements::demands(vag, ElementKind::Branch);
    let mut compound = Vec::new();
    for ((element, guard), nodes) in guards(vag) {
        let clauses = clauses(guard);
        if clauses.iter().all(|clause| clause.decides.is_none()) {
            continue;
        }
        let outcomes: Vec<_> =
            vag.graph[nodes[0]].exits.iter().filter_map(|&exit| vag.graph[exit].element).collect();
        simple.retain(|demand| !outcomes.contains(&demand.element));
        for (clause, value) in clauses.iter().flat_map(|clause| [(clause, true), (clause, false)]) {
            let words = clause.expr.display(classes).to_string();
            let has_value = if value {
                clause.expr.clone()
            } else {
                Expr::test(Builtin::Not, [clause.expr.clone()])
            };
            compound.push(Demand {
                key: format!("{}_decides_{value}", key_of(&words)).into(),
                element,
                description: format!(
                    "`{words}` is {value} and decides `{}`",
                    vag.element(element).label
                ),
                goal: Goal::Hold(
                    nodes.iter().map(|&node| vag.first_sibling(node)).collect(),
                    clause.while_deciding(has_value),
                ),
            });
        }
    }
    simple.extend(compound);
    simple
}
