//! Questions about the shape of expressions and places.

use crate::ir::{Builtin, Expr, ExprKind, Place, PropertyId};

/// The property of a place; `None` stands for `result`.
pub(super) fn key(place: &Place) -> Option<PropertyId> {
    if let Place::Property { property, .. } = place { Some(*property) } else { None }
}

pub(super) fn object_of(place: &Place) -> Option<&Expr> {
    if let Place::Property { object, .. } = place { object.as_ref() } else { None }
}

/// The place that an expression reads in the present state.
pub(super) fn key_read_by(expr: &Expr) -> Option<Option<PropertyId>> {
    match &expr.kind {
        ExprKind::Property { property, at_pre: false, .. } => Some(Some(*property)),
        ExprKind::Variable(variable) if variable.name == "result" => Some(None),
        _ => None,
    }
}

pub(super) fn mentions(expr: &Expr, wanted: impl Fn(&Expr) -> bool) -> bool {
    let mut found = false;
    expr.walk(&mut |part| found = found || wanted(part));
    found
}

/// Whether two expressions name one object or property, `@pre` and the names of locals aside.
pub(super) fn same_path(left: Option<&Expr>, right: Option<&Expr>) -> bool {
    match (left.map(|it| &it.kind), right.map(|it| &it.kind)) {
        (Some(ExprKind::Local(left)), Some(ExprKind::Local(right))) => left.slot == right.slot,
        (
            Some(ExprKind::Property { source: left, property, .. }),
            Some(ExprKind::Property { source: right, property: other, .. }),
        ) => property == other && same_path(left.as_deref(), right.as_deref()),
        (left, right) => left == right,
    }
}

pub(super) fn uses_local(place: &Place) -> bool {
    object_of(place)
        .is_some_and(|object| mentions(object, |part| matches!(part.kind, ExprKind::Local(_))))
}

pub(super) fn is_literal(expr: &Expr) -> bool {
    !mentions(expr, |part| {
        !matches!(
            part.kind,
            ExprKind::Literal(_) | ExprKind::Collection(..) | ExprKind::Builtin(Builtin::Negate, _)
        )
    })
}

pub(super) fn conjuncts<'a>(term: &'a Expr, found: &mut Vec<&'a Expr>) {
    match &term.kind {
        ExprKind::Builtin(Builtin::And, operands) => {
            operands.iter().for_each(|operand| conjuncts(operand, found))
        }
        _ => found.push(term),
    }
}

/// Whether `read` is a property in the present state that the term also reads with `@pre`.
pub(super) fn is_read_earlier(read: &Expr, term: &Expr) -> bool {
    matches!(read.kind, ExprKind::Property { at_pre: false, .. })
        && mentions(term, |part| {
            matches!(part.kind, ExprKind::Property { at_pre: true, .. })
                && same_path(Some(part), Some(read))
        })
}
