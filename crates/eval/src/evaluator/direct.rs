//! Reads plain operands in place. Most of a constraint is such reads, and copying each costs more than the
//! operation on it. `None` always means "evaluate it in the general way".

use num_traits::ToPrimitive;
use oclave_model::ir::{Expr, ExprKind, Literal, PropertyId};

use super::{Evaluator, Scope};
use crate::{Slot, Value};

impl<'a> Evaluator<'a> {
    /// A stored property of an object that is not open.
    #[inline]
    pub(super) fn stored(
        &self,
        source: &Expr,
        property: PropertyId,
        scope: &Scope,
    ) -> Option<&'a Slot> {
        self.current.get(self.fixed(source, scope)?.as_object()?, property)
    }

    #[inline]
    pub(super) fn small_integer(&self, expr: &Expr, scope: &Scope) -> Option<i64> {
        match &expr.kind {
            ExprKind::Literal(Literal::Integer(value)) => value.to_i64(),
            _ => self.fixed(expr, scope)?.as_i64(),
        }
    }

    /// The value of a variable or of a path of stored properties, unless it is open.
    #[inline]
    fn fixed<'s>(&'s self, expr: &Expr, scope: &Scope<'s>) -> Option<&'s Value> {
        let slot = match &expr.kind {
            ExprKind::Variable(variable) => scope.frame.get(variable.slot as usize)?,
            ExprKind::Local(local) => &self.locals.get(scope.base + local.slot as usize)?.slot,
            ExprKind::Property { source: Some(source), property, at_pre: false } => {
                self.stored(source, *property, scope)?
            }
            _ => return None,
        };
        (!slot.is_open).then_some(&slot.value)
    }
}
