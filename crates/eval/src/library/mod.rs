//! OCL's standard library, as functions of values.

mod collections;
mod numbers;
mod strings;
mod types;

use oclave_model::ir::{Builtin, CollectionKind, Type};

pub(crate) use collections::{flatten_into, takes_free_order};
pub(crate) use numbers::small;
pub(crate) use types::type_operation;

use crate::Value;

/// Applies an operation that is strict in `invalid` and needs nothing but its arguments. `ty` is the type
/// of the result.
#[inline]
pub(crate) fn apply(builtin: Builtin, arguments: &[Value], ty: &Type) -> Value {
    let result = match (builtin, arguments) {
        _ if arguments.iter().any(Value::is_invalid) => None,
        (Builtin::Equal, [left, right]) => Some((left == right).into()),
        (Builtin::NotEqual, [left, right]) => Some((left != right).into()),
        (Builtin::OclAsSet, [Value::Null]) => Some(Value::collection(CollectionKind::Set, vec![])),
        (Builtin::OclAsSet, [single]) => {
            Some(Value::collection(CollectionKind::Set, vec![single.clone()]))
        }
        (Builtin::Not | Builtin::IsEmpty | Builtin::NotEmpty, [Value::Null]) => match builtin {
            Builtin::Not => Some(Value::Null),
            _ => Some((builtin == Builtin::IsEmpty).into()),
        },
        (Builtin::Not, [Value::Boolean(value)]) => Some((!value).into()),
        (Builtin::Xor, [Value::Boolean(left), Value::Boolean(right)]) => {
            Some((left != right).into())
        }
        (Builtin::Xor, _) => Some(Value::Null),
        (_, [Value::Collection(source), rest @ ..]) => {
            collections::apply(builtin, source, rest, ty)
        }
        (_, [Value::String(source), rest @ ..]) => strings::apply(builtin, source, rest),
        (_, [operand]) => numbers::unary(builtin, operand),
        (_, [left, right]) => numbers::binary(builtin, left, right),
        _ => None,
    };
    result.unwrap_or(Value::Invalid)
}

/// The outcome of one of the four comparisons.
#[inline]
fn compared(builtin: Builtin, order: std::cmp::Ordering) -> Option<Value> {
    Some(Value::Boolean(match builtin {
        Builtin::Less => order.is_lt(),
        Builtin::LessOrEqual => order.is_le(),
        Builtin::Greater => order.is_gt(),
        Builtin::GreaterOrEqual => order.is_ge(),
        _ => return None,
    }))
}

/// OCL's position from 1 as an index, if it is among the first `count`.
fn index(position: &Value, count: usize) -> Option<usize> {
    usize::try_from(position.as_i64()?).ok()?.checked_sub(1).filter(|index| *index < count)
}

/// The indices from position `first` to `last`, which may not be empty.
fn span(first: &Value, last: &Value, count: usize) -> Option<std::ops::Range<usize>> {
    Some(index(first, count)?..index(last, count)? + 1).filter(|span| !span.is_empty())
}

fn number(count: usize) -> Value {
    Value::Integer(count as i64)
}
