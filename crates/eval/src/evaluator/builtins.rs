//! The library operations that are lazy, or need more than their arguments' values.

use oclave_model::ir::{Builtin, Classes, Expr, Type};

use super::{Evaluator, Outcome, Scope};
use crate::limit::SIZE;
use crate::{Limit, Slot, Value, library};

/// An `and` or an `or` of any number of operands, in four-valued logic.
pub(super) struct Junction {
    /// The operand that settles the result: `false` for `and`.
    deciding: bool,
    result: Slot,
}

impl Junction {
    pub(super) fn settled_by(deciding: bool) -> Self {
        Self { deciding, result: Slot::fixed(Value::Boolean(!deciding)) }
    }

    /// Says whether the result is now settled. An open operand settles nothing, since a later one may
    /// give the same result for certain.
    #[inline]
    pub(super) fn add(&mut self, operand: Slot) -> bool {
        let decides = operand.value.as_boolean() == Some(self.deciding);
        if decides && !operand.is_open {
            self.result = operand;
            return true;
        }
        self.result.is_open |= operand.is_open;
        let is_stronger = match (&operand.value, &self.result.value) {
            (Value::Boolean(_), _) => decides,
            (_, Value::Boolean(so_far)) => *so_far != self.deciding,
            (_, so_far) => so_far.is_null(),
        };
        if is_stronger {
            self.result.value = operand.value;
        }
        false
    }

    pub(super) fn result(self) -> Slot {
        self.result
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &'a [Expr],
        ty: &Type,
        scope: &Scope,
    ) -> Outcome {
        match (builtin, arguments) {
            (Builtin::And | Builtin::Or | Builtin::Implies, _) => {
                self.junction(builtin, arguments, scope)
            }
            (_, [source]) => {
                let source = self.value(source, scope)?;
                self.unary(builtin, source, ty)
            }
            (_, [left, right]) => {
                if let Some(left) = self.small_integer(left, scope)
                    && let Some(right) = self.small_integer(right, scope)
                    && let Some(result) = library::small(builtin, left, right)
                {
                    return Ok(result);
                }
                let values = [self.value(left, scope)?, self.value(right, scope)?];
                self.strict(builtin, &values, ty)
            }
            _ => {
                let values = arguments.iter().map(|argument| self.value(argument, scope));
                let values = values.collect::<Result<Vec<_>, _>>()?;
                self.strict(builtin, &values, ty)
            }
        }
    }

    fn junction(&mut self, builtin: Builtin, operands: &'a [Expr], scope: &Scope) -> Outcome {
        let mut junction = Junction::settled_by(builtin != Builtin::And);
        for (index, operand) in operands.iter().enumerate() {
            let mut operand = self.slot(operand, scope)?;
            if let (Builtin::Implies, 0, Value::Boolean(holds)) =
                (builtin, index, &mut operand.value)
            {
                *holds = !*holds;
            }
            if junction.add(operand) {
                break;
            }
        }
        Ok(self.take(junction.result()))
    }

    #[inline(never)]
    fn unary(&mut self, builtin: Builtin, source: Value, ty: &Type) -> Outcome {
        Ok(match (builtin, source) {
            (Builtin::IsUndefined, source) => source.is_undefined().into(),
            (Builtin::IsInvalid, source) => source.is_invalid().into(),
            (Builtin::IsNew | Builtin::ToString, Value::Null | Value::Invalid) => Value::Invalid,
            (Builtin::IsNew, Value::Object(object)) => (self.earlier.object(object).is_none()
                && self.current.object(object).is_some())
            .into(),
            (Builtin::IsNew, source) => matches!(source, Value::Data(_)).into(),
            (Builtin::ToString, text @ Value::String(_)) => text,
            (Builtin::ToString, Value::Enum(class, index)) => {
                Value::String(self.model.class(class).literals[index as usize].clone())
            }
            (Builtin::ToString, source) => {
                let text = source.display(self.model, self.current).to_string();
                self.budget.admit(Value::String(text.into()))?
            }
            (_, source) => return self.strict(builtin, &[source], ty),
        })
    }

    #[inline(never)]
    fn strict(&mut self, builtin: Builtin, arguments: &[Value], ty: &Type) -> Outcome {
        match arguments.first() {
            Some(Value::Collection(_)) => self.on_collection(builtin, arguments, ty),
            Some(Value::String(text)) => {
                self.budget.scan(text.len() / 8)?;
                self.budget.admit(library::apply(builtin, arguments, ty))
            }
            _ => self.budget.admit(library::apply(builtin, arguments, ty)),
        }
    }

    fn on_collection(&mut self, builtin: Builtin, arguments: &[Value], ty: &Type) -> Outcome {
        let size = |index: usize| arguments.get(index).map_or(0, |value| value.elements().len());
        let is_sorted = arguments[0].as_collection().is_some_and(|it| !it.kind().is_ordered());
        self.budget.scan(match builtin {
            Builtin::Product if size(0).saturating_mul(size(1)) > SIZE => return Err(Limit::Size),
            Builtin::Size | Builtin::IsEmpty | Builtin::NotEmpty => 0,
            Builtin::At | Builtin::First | Builtin::Last => 0,
            Builtin::Includes | Builtin::Excludes | Builtin::Count if is_sorted => 0,
            Builtin::IncludesAll | Builtin::ExcludesAll if is_sorted => size(1),
            _ => size(0) + size(1),
        })?;
        let result = library::apply(builtin, arguments, ty);
        let is_ordered = result.as_collection().is_some_and(|result| result.kind().is_ordered());
        let has_free_order =
            |value: &Value| value.as_collection().is_some_and(|it| it.has_free_order());
        self.is_open |= match builtin {
            Builtin::AsSequence | Builtin::AsOrderedSet => has_free_order(&arguments[0]),
            Builtin::Union => is_ordered && arguments.iter().any(has_free_order),
            Builtin::Flatten => is_ordered && library::takes_free_order(&arguments[0]),
            _ => false,
        };
        self.budget.admit(result)
    }
}
