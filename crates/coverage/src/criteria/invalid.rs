//! `invalid` for a behaviour: the test's own call breaks one part of a precondition, and is refused.

use itertools::Itertools;
use oclave_flow::{Action, ElementId, Origin, key_of};
use oclave_model::ir::{Builtin, Classes, Expr, Rule};

use super::structure::conjuncts;
use super::{Behaviour, Demand};
use crate::{Breach, Goal, Way};

pub(super) fn demands(&Behaviour { vag, model, .. }: &Behaviour<'_>) -> Vec<Demand> {
    let model = model();
    let calls = vag.graph.node_weights().flat_map(|node| {
        node.actions().filter_map(|action| match action {
            Action::Call(call) if call.origin == Origin::Test => Some((node.element, call)),
            _ => None,
        })
    });
    let contracts = calls.filter_map(|(element, call)| {
        let class = call.receiver.ty.class().unwrap_or(call.operation.class);
        Some((element.unwrap_or(ElementId::DIAGRAM), model.contract(class, call.operation)?))
    });
    let mut demands = Vec::new();
    for (element, (operation, contract)) in contracts.unique_by(|(_, (operation, _))| *operation) {
        let name = &model.operation(operation).name;
        let is_only_call = vag.context.is_some_and(|context| context.operation.is_some());
        let stem = if is_only_call { String::new() } else { format!("{}_", key_of(name)) };
        let clauses = contract.preconditions.iter().zip(0..);
        let parts = clauses
            .flat_map(|(it, index)| conjuncts(&it.expr).into_iter().map(move |it| (it, index)));
        let parts = parts.collect_vec();
        for (place, &(part, index)) in parts.iter().enumerate() {
            let words = part.display(&*model).to_string();
            let way = Way::Calling(only_false(parts.iter().map(|it| it.0), place));
            demands.push(Demand {
                key: format!("{stem}needs_{}", key_of(&words)).into(),
                element,
                description: format!("`{name}` is refused where `{words}` is false"),
                goal: Goal::Break(Breach { rule: Rule::Precondition(operation, index), way }),
            });
        }
    }
    demands
}

/// A later part may rest on the false one, as in `a <> null and a.open`, so it need only not be false.
fn only_false<'a>(parts: impl Iterator<Item = &'a Expr>, broken: usize) -> Expr {
    let conditions = parts.cloned().enumerate().map(|(place, part)| match place.cmp(&broken) {
        std::cmp::Ordering::Less => part,
        std::cmp::Ordering::Equal => Expr::test(Builtin::Not, [part]),
        std::cmp::Ordering::Greater => {
            Expr::test(Builtin::Or, [Expr::test(Builtin::IsUndefined, [part.clone()]), part])
        }
    });
    super::structure::all(conditions)
}
