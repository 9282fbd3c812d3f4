//! `boundary`: on and just off each comparison that steers a behaviour.

use indexmap::IndexMap;
use oclave_flow::{Action, Call, ElementId, NodeIndex, key_of};
use oclave_model::ir::{Builtin, Effect, Expr, ExprKind, Literal, Model, Type};

use super::clauses::{clauses, guards};
use super::{Behaviour, Demand};
use crate::Goal;

/// Comparisons count in guards, in Booleans that are assigned or passed, and in the contracts of calls.
pub(super) fn demands(behaviour: &Behaviour<'_>) -> Vec<Demand> {
    let vag = behaviour.vag;
    if vag.is_sketch() {
        return Vec::new();
    }
    let model = (behaviour.model)();
    let mut predicates = IndexMap::<(ElementId, Expr, Role), Vec<NodeIndex>>::new();
    for ((element, guard), nodes) in guards(vag) {
        let nodes = nodes.into_iter().map(|node| vag.first_sibling(node)).collect();
        predicates.insert((element, guard.clone(), Role::Steers), nodes);
    }
    for (index, node) in vag.graph.node_indices().zip(vag.graph.node_weights()) {
        // Goals are tried before a node's actions, so only its first sees the same state.
        let (Some(element), Some(action)) = (node.element, node.actions().next()) else { continue };
        for (predicate, role) in predicates_of(action, &model) {
            predicates.entry((element, predicate, role)).or_default().push(index);
        }
    }
    predicates.sort_by_key(|(element, ..), _| *element);

    let mut demands = Vec::new();
    for ((element, predicate, role), nodes) in &predicates {
        for clause in clauses(predicate) {
            for point in points(clause.expr, *role) {
                let words = point.display(behaviour.classes).to_string();
                demands.push(Demand {
                    key: key_of(
                        &words
                            .replace(" + ", " plus ")
                            .replace(" - ", " minus ")
                            .replace(" -", " minus "),
                    ),
                    element: *element,
                    description: format!(
                        "{words}, at the edge of `{}`",
                        clause.expr.display(behaviour.classes)
                    ),
                    goal: Goal::Hold(nodes.clone(), clause.while_deciding(point)),
                });
            }
        }
    }
    demands
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    /// It may be true or false.
    Steers,
    /// A precondition, which a test may not break.
    Limits,
}

fn predicates_of(action: &Action, model: &Model) -> Vec<(Expr, Role)> {
    let steering =
        |value: &Expr| (value.ty == Type::Boolean).then(|| (value.clone(), Role::Steers));
    match action {
        Action::Assign(_, value)
        | Action::Return(oclave_flow::Return { reply: oclave_flow::Reply::Value(value), .. }) => {
            Vec::from_iter(steering(value))
        }
        Action::Call(call) => {
            call.arguments.iter().filter_map(steering).chain(in_contract(call, model)).collect()
        }
        _ => Vec::new(),
    }
}

/// The precondition of the test's own call limits its inputs. That of an inner call is the design's to
/// meet, and its edge may well be out of reach.
fn in_contract(call: &Call, model: &Model) -> Vec<(Expr, Role)> {
    let class = call.receiver.ty.class().unwrap_or(call.operation.class);
    let Some((_, contract)) = model.contract(class, call.operation) else { return Vec::new() };
    let mut found = Vec::new();
    if call.origin == oclave_flow::Origin::Test {
        contract.preconditions.iter().for_each(|clause| conjuncts(&clause.expr, &mut found));
    }
    let mut body = contract.body.as_ref();
    while let Some(Expr { kind: ExprKind::If(parts), .. }) = body {
        found.push((&parts[0], Role::Steers));
        body = Some(&parts[2]);
    }
    found.extend(body.filter(|body| body.ty == Type::Boolean).map(|body| (body, Role::Steers)));
    for effect in &contract.effects {
        match effect {
            Effect::If { condition: value, .. } | Effect::Set(_, value)
                if value.ty == Type::Boolean =>
            {
                found.push((value, Role::Steers))
            }
            _ => {}
        }
    }
    found
        .into_iter()
        .filter_map(|(predicate, role)| Some((at_call(predicate, call)?, role)))
        .collect()
}

fn conjuncts<'a>(expr: &'a Expr, found: &mut Vec<(&'a Expr, Role)>) {
    match &expr.kind {
        ExprKind::Builtin(Builtin::And, parts) => {
            parts.iter().for_each(|part| conjuncts(part, found))
        }
        _ => found.push((expr, Role::Limits)),
    }
}

/// A contract's expression in the caller's terms, unless it speaks of the result.
fn at_call(expr: &Expr, call: &Call) -> Option<Expr> {
    fn substitute(expr: &mut Expr, call: &Call, is_whole: &mut bool) {
        match &mut expr.kind {
            ExprKind::Variable(variable) => match std::iter::once(&call.receiver)
                .chain(&call.arguments)
                .nth(variable.slot as usize)
            {
                Some(actual) if !actual.binds_locals() => return *expr = actual.clone(),
                _ => *is_whole = false,
            },
            ExprKind::Property { at_pre, .. } | ExprKind::Query { at_pre, .. } => *at_pre = false,
            _ => {}
        }
        expr.for_each_child_mut(|child| substitute(child, call, is_whole));
    }
    let (mut expr, mut is_whole) = (expr.clone(), true);
    substitute(&mut expr, call, &mut is_whole);
    is_whole.then_some(expr)
}

/// The equalities that put a comparison on its edge and just across it. Reals have no next value.
fn points(comparison: &Expr, role: Role) -> Vec<Expr> {
    let ExprKind::Builtin(builtin, sides) = &comparison.kind else { return Vec::new() };
    let (inside, outside): (&[i32], &[i32]) = match builtin {
        Builtin::Greater => (&[1], &[0]),
        Builtin::GreaterOrEqual => (&[0], &[-1]),
        Builtin::Less => (&[-1], &[0]),
        Builtin::LessOrEqual => (&[0], &[1]),
        Builtin::Equal => (&[0], &[-1, 1]),
        Builtin::NotEqual => (&[-1, 1], &[0]),
        _ => return Vec::new(),
    };
    let is_whole = |side: &Expr| matches!(side.ty, Type::Integer | Type::Date | Type::Instant);
    if !sides.iter().all(|side| is_whole(side) || side.ty == Type::Real) {
        return Vec::new();
    }
    let is_size = matches!(sides[0].kind, ExprKind::Builtin(Builtin::Size | Builtin::Length, _));
    let offsets = inside.iter().chain(outside.iter().filter(|_| role == Role::Steers));
    let targets = offsets
        .filter(|&&offset| offset == 0 || sides.iter().all(is_whole))
        .map(|&offset| shifted(&sides[1], offset));
    let possible = targets.filter(|target| !(is_size && *target == Expr::integer(-1)));
    possible.map(|target| Expr::test(Builtin::Equal, [sides[0].clone(), target])).collect()
}

fn shifted(value: &Expr, offset: i32) -> Expr {
    let builtin = if offset < 0 { Builtin::Subtract } else { Builtin::Add };
    match &value.kind {
        _ if offset == 0 => value.clone(),
        ExprKind::Literal(Literal::Integer(number)) => Expr::integer(number + offset),
        _ => Expr::builtin(builtin, [value.clone(), Expr::integer(1)], value.ty.clone()),
    }
}
