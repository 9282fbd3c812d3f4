//! What constraints compare, and with what.

use std::cmp::Ordering;

use num_rational::BigRational;
use oclave_model::ir::{Builtin, Clause, Expr, ExprKind, Literal, Model, PropertyId, Type};
use rustc_hash::FxHashMap;

/// A number as the model writes it.
#[derive(Clone)]
pub(super) struct Constant {
    pub(super) value: BigRational,
    pub(super) expr: Expr,
}

impl Constant {
    pub(super) fn integer(value: i128) -> Self {
        Self { value: BigRational::from_integer(value.into()), expr: Expr::integer(value) }
    }

    pub(super) fn of(expr: &Expr) -> Option<Self> {
        let value = match &expr.kind {
            ExprKind::Literal(Literal::Integer(value)) => value.clone().into(),
            ExprKind::Literal(Literal::Real(value)) => (**value).clone(),
            ExprKind::Builtin(Builtin::Negate, operand) => -Self::of(&operand[0])?.value,
            _ => return None,
        };
        Some(Self { value, expr: expr.clone() })
    }
}

/// Of two numbers, dates or instants. A constant stands on the right.
pub(super) struct Comparison<'a> {
    pub(super) left: &'a Expr,
    pub(super) right: &'a Expr,
    builtin: Builtin,
    is_swapped: bool,
}

impl<'a> Comparison<'a> {
    pub(super) fn of(expr: &'a Expr) -> Option<Self> {
        use Builtin::*;
        let ExprKind::Builtin(
            builtin @ (Less | LessOrEqual | Equal | NotEqual | GreaterOrEqual | Greater),
            operands,
        ) = &expr.kind
        else {
            return None;
        };
        let is_swapped = Constant::of(&operands[0]).is_some();
        let [left, right] = [is_swapped, !is_swapped].map(|it| &operands[usize::from(it)]);
        let comparison = Self { left, right, builtin: *builtin, is_swapped };
        operands.iter().all(|it| is_ordered(&it.ty)).then_some(comparison)
    }

    /// Its value when the left side stands so to the right.
    pub(super) fn holds(&self, ordering: Ordering) -> bool {
        let ordering = if self.is_swapped { ordering.reverse() } else { ordering };
        match self.builtin {
            Builtin::Less => ordering.is_lt(),
            Builtin::LessOrEqual => ordering.is_le(),
            Builtin::Equal => ordering.is_eq(),
            Builtin::NotEqual => ordering.is_ne(),
            Builtin::GreaterOrEqual => ordering.is_ge(),
            _ => ordering.is_gt(),
        }
    }
}

pub(super) fn is_ordered(ty: &Type) -> bool {
    matches!(ty, Type::Integer | Type::Real | Type::Date | Type::Instant)
}

/// The constants that any invariant, contract or derivation compares each attribute with.
pub(super) struct Cuts<'a>(FxHashMap<PropertyId, Vec<&'a Expr>>);

impl<'a> Cuts<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let mut cuts = FxHashMap::<_, Vec<_>>::default();
        let mut note = |part: &'a Expr| {
            if let Some(Comparison { left, right, .. }) = Comparison::of(part)
                && let ExprKind::Property { property, .. } = left.kind
                && Constant::of(right).is_some()
            {
                cuts.entry(property).or_default().push(right);
            }
        };
        for rules in model.classes().map(|class| model.rules(class.id)) {
            let contracts = || rules.contracts.values();
            let conditions =
                contracts().flat_map(|it| it.preconditions.iter().chain(&it.postconditions));
            let clauses = rules.invariants.iter().chain(conditions).map(|clause| &clause.expr);
            let bodies = contracts().filter_map(|contract| contract.body.as_ref());
            clauses
                .chain(bodies)
                .chain(rules.derivations.values())
                .for_each(|it| it.walk(&mut note));
        }
        Self(cuts)
    }

    pub(super) fn of(&self, attribute: PropertyId) -> impl Iterator<Item = Constant> {
        self.0.get(&attribute).into_iter().flatten().filter_map(|expr| Constant::of(expr))
    }
}

/// The parts that `and` joins at the top of a condition.
pub(in crate::criteria) fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::Builtin(Builtin::And, operands) => operands.iter().flat_map(conjuncts).collect(),
        _ => vec![condition],
    }
}

/// The operands of a condition that is made of other conditions.
pub(super) fn connected(condition: &Expr) -> Option<&[Expr]> {
    use Builtin::*;
    match &condition.kind {
        ExprKind::Builtin(Not | And | Or | Xor | Implies | Equal | NotEqual, operands)
            if operands.iter().all(|operand| operand.ty == Type::Boolean) =>
        {
            Some(operands)
        }
        ExprKind::If(parts) => Some(&parts[..]),
        _ => None,
    }
}

/// The conditions in this one that are made of no others.
pub(super) fn atoms(condition: &Expr) -> Vec<&Expr> {
    match connected(condition) {
        Some(operands) => operands.iter().flat_map(atoms).collect(),
        None if matches!(condition.kind, ExprKind::Literal(_)) => Vec::new(),
        None => vec![condition],
    }
}

pub(in crate::criteria) fn all(conditions: impl IntoIterator<Item = Expr>) -> Expr {
    let joined = conditions.into_iter().reduce(|one, other| Expr::test(Builtin::And, [one, other]));
    joined.unwrap_or(Expr::boolean(true))
}

/// A part of a clause in OCL, or the clause's name if the part is all of it.
pub(super) fn words_of(part: &Expr, clause: &Clause, model: &Model) -> String {
    let name = clause.name.as_ref().filter(|_| std::ptr::eq(part, &clause.expr));
    name.map_or_else(|| shown(part, model), ToString::to_string)
}

pub(super) fn shown(expr: &Expr, model: &Model) -> String {
    let text = expr.display(model).to_string();
    text.strip_prefix("self.").map(str::to_owned).unwrap_or(text)
}
