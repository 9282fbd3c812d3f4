//! What is left of a postcondition once everything that the model fixes is filled in.

use oclave_model::ir::{Builtin, Expr, ExprKind, Literal, Model, Part, Type};

use crate::{Configuration, Evaluator, Slot, Value};

/// The conjuncts of `clause` that speak of open values, as expressions over the later state alone. In them
/// variable `n` is the object with id `n`, and the one after the last object is the result. `frame` comes
/// with the slot of the result, if the result is one that a test can see.
pub(super) fn residue(
    clause: &Expr,
    model: &Model,
    (later, earlier): (&Configuration, &Configuration),
    (frame, result): (&[Slot], Option<usize>),
) -> Vec<Expr> {
    if let ExprKind::Builtin(Builtin::And, parts) = &clause.kind {
        return parts
            .iter()
            .flat_map(|part| residue(part, model, (later, earlier), (frame, result)))
            .collect();
    }
    let grounder = Grounder { model, later, earlier, frame, result };
    let mut rest = clause.clone();
    let is_whole = grounder.ground(&mut rest, 0).is_some();
    Vec::from_iter((is_whole && !matches!(rest.kind, ExprKind::Literal(_))).then_some(rest))
}

struct Grounder<'a> {
    model: &'a Model,
    later: &'a Configuration,
    earlier: &'a Configuration,
    frame: &'a [Slot],
    result: Option<usize>,
}

impl Grounder<'_> {
    /// `None` if some part can be said only in terms of the earlier state, or of a value that no test sees.
    fn ground(&self, expr: &mut Expr, bindings: u32) -> Option<()> {
        let mut has_locals = false;
        expr.walk(&mut |part| has_locals |= matches!(part.kind, ExprKind::Local(_)));
        if bindings == 0 || !has_locals {
            let slot = Evaluator::new(self.model, self.later)
                .after(self.earlier)
                .evaluate(expr, self.frame)
                .ok()?;
            if !slot.is_open {
                *expr = self.constant(&slot.value, &expr.ty)?;
                return Some(());
            }
        }
        let inner = match &mut expr.kind {
            ExprKind::Variable(variable) => {
                self.result.filter(|&result| result == variable.slot as usize)?;
                variable.slot = self.later.created() as u32;
                bindings
            }
            ExprKind::Property { at_pre: true, .. }
            | ExprKind::Query { at_pre: true, .. }
            | ExprKind::AllInstances { at_pre: true, .. }
            | ExprKind::Builtin(Builtin::IsNew, _) => return None,
            ExprKind::Let { .. } | ExprKind::Iterate { .. } | ExprKind::Fold { .. } => bindings + 1,
            _ => bindings,
        };
        let mut is_whole = true;
        expr.for_each_child_mut(|child| is_whole &= self.ground(child, inner).is_some());
        is_whole.then_some(())
    }

    fn constant(&self, value: &Value, ty: &Type) -> Option<Expr> {
        let literal = match value {
            Value::Null => Literal::Null,
            Value::Invalid => Literal::Invalid,
            Value::Boolean(value) => Literal::Boolean(*value),
            Value::Integer(_) | Value::BigInteger(_) => Literal::Integer(value.to_integer()?),
            Value::Real(value) => Literal::Real(Box::new((**value).clone())),
            Value::String(text) => Literal::String(text.clone()),
            Value::Enum(class, index) => Literal::Enum(*class, *index),
            Value::Object(id) => {
                return Some(Expr::variable(
                    id.0,
                    self.earlier.object(*id)?.name.clone(),
                    ty.clone(),
                ));
            }
            Value::Collection(items) => {
                let parts = items
                    .items()
                    .iter()
                    .map(|item| self.constant(item, ty.element()).map(Part::Item));
                return Some(Expr {
                    kind: ExprKind::Collection(items.kind(), parts.collect::<Option<_>>()?),
                    ty: ty.clone(),
                });
            }
            Value::Data(_) | Value::Tuple(_) => return None,
        };
        Some(Expr::literal(literal, ty.clone()))
    }
}
