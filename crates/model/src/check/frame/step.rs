//! One change that a postcondition calls for, with the conditions and bindings around it.

use rustc_hash::FxHashMap;

use super::shapes::{key, key_read_by, mentions, object_of, same_path, uses_local};
use crate::Name;
use crate::ir::{Builtin, ClassId, Classes, Effect, Expr, ExprKind, Iteration, Place, Type};

#[derive(Clone, PartialEq)]
pub(super) enum Scope {
    /// The condition, and the value that it has.
    If(Expr, bool),
    Let(Name, Expr),
    ForEach(Name, Expr),
}

pub(super) enum Change {
    Set(Expr),
    Add(Expr),
    Choose(Cause),
    /// `is_explicit` if `oclIsNew` calls for it, and not only `exists`.
    Create {
        class: ClassId,
        name: Name,
        steps: Vec<Step>,
        is_explicit: bool,
    },
}

/// Why a place is open.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    /// An inequality, which may have been meant as a check.
    Inequality,
    /// A collection must gain or lose an old value, which adding a new object cannot bring about.
    Membership,
    Other,
}

pub(super) struct Step {
    pub(super) scopes: Vec<Scope>,
    /// For a creation, where the new object goes, if anywhere.
    pub(super) place: Option<Place>,
    pub(super) change: Change,
    /// The index of its postcondition.
    pub(super) clause: usize,
}

impl Scope {
    /// Gives a condition and its opposite the same expression.
    pub(super) fn condition(condition: &Expr, holds: bool) -> Scope {
        let ExprKind::Builtin(builtin, operands) = &condition.kind else {
            return Scope::If(condition.clone(), holds);
        };
        let opposite = match builtin {
            Builtin::Not => return Scope::condition(&operands[0], !holds),
            Builtin::NotEqual => Builtin::Equal,
            Builtin::Less => Builtin::GreaterOrEqual,
            Builtin::LessOrEqual => Builtin::Greater,
            Builtin::NotEmpty => Builtin::IsEmpty,
            _ => return Scope::If(condition.clone(), holds),
        };
        Scope::If(Expr::test(opposite, operands.clone()), !holds)
    }

    pub(super) fn expr(&self) -> &Expr {
        let (Scope::If(expr, _) | Scope::Let(_, expr) | Scope::ForEach(_, expr)) = self;
        expr
    }

    pub(super) fn around(self, body: Vec<Effect>) -> Effect {
        match self {
            Scope::If(condition, true) => {
                Effect::If { condition, then: body, otherwise: Vec::new() }
            }
            Scope::If(condition, false) => {
                Effect::If { condition, then: Vec::new(), otherwise: body }
            }
            Scope::Let(name, value) => Effect::Let { name, value, body },
            Scope::ForEach(element, source) => Effect::ForEach { source, element, body },
        }
    }

    /// Whether this scope is entered and `inner` holds there.
    fn and(&self, inner: Expr) -> Expr {
        let kind = match self.clone() {
            Scope::If(condition, holds) => {
                let condition =
                    if holds { condition } else { Expr::test(Builtin::Not, [condition]) };
                return if inner == Expr::boolean(true) {
                    condition
                } else {
                    Expr::test(Builtin::And, [condition, inner])
                };
            }
            Scope::Let(name, value) => {
                ExprKind::Let { name, value: Box::new(value), body: Box::new(inner) }
            }
            Scope::ForEach(element, source) => ExprKind::Iterate {
                iteration: Iteration::Exists,
                source: Box::new(source),
                element,
                body: Box::new(inner),
            },
        };
        Expr { kind, ty: Type::Boolean }
    }
}

impl Step {
    pub(super) fn is_choice(&self) -> bool {
        matches!(self.change, Change::Choose(_))
    }

    /// This step and those inside it.
    pub(super) fn with_inner(&self) -> Vec<&Step> {
        let inner = if let Change::Create { steps, .. } = &self.change { &steps[..] } else { &[] };
        std::iter::once(self).chain(inner.iter().flat_map(Step::with_inner)).collect()
    }

    /// The property that it changes as `modifies:` would list it, where that can be written.
    pub(super) fn as_modifies_item(&self, classes: &dyn Classes) -> Option<Expr> {
        let Some(place @ Place::Property { object, property }) = &self.place else { return None };
        let object = match (object, uses_local(place)) {
            (object, false) => object.clone(),
            (_, true) => {
                let mut binders =
                    self.scopes.iter().filter(|scope| !matches!(scope, Scope::If(..)));
                let is_direct =
                    matches!(object.as_ref()?.kind, ExprKind::Local(ref local) if local.slot == 0);
                Some(binders.next().filter(|_| is_direct)?.expr().clone())
            }
        };
        let kind =
            ExprKind::Property { source: object.map(Box::new), property: *property, at_pre: false };
        Some(Expr { kind, ty: classes.property(*property).declared.ty.clone() })
    }

    /// The number of scopes that both are in, if they change the same place.
    fn shares_place_with(&self, other: &Step) -> Option<usize> {
        let (place, other_place) = (self.place.as_ref()?, other.place.as_ref()?);
        let is_same = |(left, right): &(&Scope, &Scope)| match (left, right) {
            (Scope::ForEach(_, left), Scope::ForEach(_, right)) => {
                same_path(Some(left), Some(right))
            }
            _ => left == right,
        };
        let shared = self.scopes.iter().zip(&other.scopes).take_while(is_same).count();
        let binds =
            |step: &Step| step.scopes[shared..].iter().any(|scope| !matches!(scope, Scope::If(..)));
        let has_own_locals = uses_local(place) && (binds(self) || binds(other));
        (same_path(object_of(place), object_of(other_place)) && !has_own_locals).then_some(shared)
    }

    /// Keeps this step out of the cases that `other` deals with. Returns whether any case is left.
    fn yield_to(&mut self, other: &Step) -> bool {
        let Some(shared) = self.shares_place_with(other) else { return true };
        let known = |condition: &Expr, holds: bool| {
            self.scopes.iter().any(|scope| matches!(scope, Scope::If(own, value) if own == condition && *value == holds))
        };
        let further = &other.scopes[shared..];
        if further
            .iter()
            .any(|scope| matches!(scope, Scope::If(condition, holds) if known(condition, !holds)))
        {
            return true;
        }
        let mut further: Vec<&Scope> = further
            .iter()
            .filter(
                |scope| !matches!(scope, Scope::If(condition, holds) if known(condition, *holds)),
            )
            .collect();
        while further.pop_if(|last| matches!(last, Scope::Let(..))).is_some() {}
        let guard = match further[..] {
            [] => return false,
            [Scope::If(condition, holds)] => Scope::If(condition.clone(), !holds),
            _ => Scope::If(
                further.iter().rfold(Expr::boolean(true), |inner, scope| scope.and(inner)),
                false,
            ),
        };
        // A condition on the place itself can be read only after the choice.
        if !mentions(guard.expr(), |part| key_read_by(part) == self.place.as_ref().map(key)) {
            self.scopes.insert(shared, guard);
        }
        true
    }

    /// Of two steps for one place, the one that says less gives way.
    fn firmness(&self) -> u8 {
        match self.change {
            Change::Create { is_explicit: true, .. } | Change::Set(_) | Change::Add(_) => 3,
            Change::Create { .. } => 2,
            Change::Choose(Cause::Membership | Cause::Other) => 1,
            Change::Choose(Cause::Inequality) => 0,
        }
    }
}

/// Leaves a place open only where nothing fixes it, and only once.
pub(super) fn settle(steps: Vec<Step>) -> Vec<Step> {
    let mut numbered: Vec<(usize, Step)> = steps.into_iter().enumerate().collect();
    numbered.sort_by_key(|(_, step)| (std::cmp::Reverse(step.firmness()), step.scopes.len()));
    let mut kept: Vec<(usize, Step)> = Vec::with_capacity(numbered.len());
    let mut by_key: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (position, mut step) in numbered {
        let rivals = by_key.entry(step.place.as_ref().map(key)).or_default();
        let mut firmer = rivals.iter().map(|&index| &kept[index].1);
        let stays = match step.firmness() {
            3 => true,
            2 => {
                firmer.all(|rival| !matches!(rival.change, Change::Set(_)) || step.yield_to(rival))
            }
            _ if matches!(step.change, Change::Choose(Cause::Membership)) => firmer.all(|rival| {
                matches!(rival.change, Change::Add(_) | Change::Create { .. })
                    || step.yield_to(rival)
            }),
            _ => firmer.all(|rival| step.yield_to(rival)),
        };
        if stays {
            rivals.push(kept.len());
            kept.push((position, step));
        }
    }
    kept.sort_by_key(|(position, step)| (!step.is_choice(), *position));
    kept.into_iter().map(|(_, step)| step).collect()
}
