//! Integers never wrap, and Reals are exact.

use num_rational::BigRational;
use num_traits::Zero;
use oclave_model::ir::Builtin;

use super::compared;
use crate::Value;

pub(super) fn unary(builtin: Builtin, operand: &Value) -> Option<Value> {
    let negated = || binary(Builtin::Subtract, &Value::Integer(0), operand);
    match (builtin, operand) {
        _ if !operand.is_number() => None,
        (Builtin::Negate, _) => negated(),
        (Builtin::Abs, _) if *operand < Value::Integer(0) => negated(),
        (Builtin::Floor | Builtin::ToInteger, Value::Real(real)) => {
            Some(real.floor().to_integer().into())
        }
        // Of two nearest integers OCL takes the larger.
        (Builtin::Round, Value::Real(real)) => {
            Some((&**real + BigRational::new(1.into(), 2.into())).floor().to_integer().into())
        }
        (Builtin::Abs | Builtin::Floor | Builtin::Round | Builtin::ToInteger, _) => {
            Some(operand.clone())
        }
        (Builtin::ToReal, _) => operand.to_real().map(Value::from),
        _ => None,
    }
}

/// Nothing where the result is not small too.
#[inline]
pub(crate) fn small(builtin: Builtin, left: i64, right: i64) -> Option<Value> {
    match builtin {
        Builtin::Add => left.checked_add(right).map(Value::Integer),
        Builtin::Subtract => left.checked_sub(right).map(Value::Integer),
        Builtin::Multiply => left.checked_mul(right).map(Value::Integer),
        Builtin::Div => left.checked_div(right).map(Value::Integer),
        Builtin::Mod => left.checked_rem(right).map(Value::Integer),
        Builtin::Equal => Some((left == right).into()),
        Builtin::NotEqual => Some((left != right).into()),
        _ => compared(builtin, left.cmp(&right)),
    }
}

#[inline]
pub(super) fn binary(builtin: Builtin, left: &Value, right: &Value) -> Option<Value> {
    if let (Value::Integer(left), Value::Integer(right)) = (left, right)
        && let Some(result) = small(builtin, *left, *right)
    {
        return Some(result);
    }
    if !left.is_number() || !right.is_number() {
        return None;
    }
    match builtin {
        Builtin::Max => Some(left.max(right).clone()),
        Builtin::Min => Some(left.min(right).clone()),
        Builtin::Add | Builtin::Subtract | Builtin::Multiply | Builtin::Div | Builtin::Mod => {
            integer(builtin, left, right).or_else(|| real(builtin, left, right))
        }
        Builtin::Divide => real(builtin, left, right),
        _ => compared(builtin, left.cmp(right)),
    }
}

/// `div` rounds towards zero, so `mod` has the sign of its left operand.
fn integer(builtin: Builtin, left: &Value, right: &Value) -> Option<Value> {
    let (left, right) = (left.to_integer()?, right.to_integer()?);
    Some(Value::from(match builtin {
        Builtin::Add => left + right,
        Builtin::Subtract => left - right,
        Builtin::Multiply => left * right,
        _ if right.is_zero() => return None,
        Builtin::Div => left / right,
        _ => left % right,
    }))
}

fn real(builtin: Builtin, left: &Value, right: &Value) -> Option<Value> {
    let (left, right) = (left.to_real()?, right.to_real()?);
    Some(Value::from(match builtin {
        Builtin::Add => left + right,
        Builtin::Subtract => left - right,
        Builtin::Multiply => left * right,
        Builtin::Divide if !right.is_zero() => left / right,
        _ => return None,
    }))
}
