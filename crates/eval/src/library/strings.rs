//! Strings are sequences of Unicode characters, counted from 1.

use num_bigint::BigInt;
use num_rational::BigRational;
use oclave_model::ir::{Builtin, CollectionKind};

use super::{compared, number, span};
use crate::Value;

/// Longer numerals and larger exponents are not read, since the work grows faster than the text.
const DIGITS: usize = 10_000;

pub(super) fn apply(builtin: Builtin, text: &str, arguments: &[Value]) -> Option<Value> {
    let string = |text: String| Value::String(text.into());
    let substring = |first, last| {
        let span = span(first, last, text.chars().count())?;
        Some(Value::String(text.chars().take(span.end).skip(span.start).collect()))
    };
    Some(match (builtin, arguments) {
        (Builtin::Length | Builtin::Size, []) => number(text.chars().count()),
        (Builtin::Substring, [first, last]) => substring(first, last)?,
        (Builtin::CharacterAt, [position]) => substring(position, position)?,
        (Builtin::Characters, []) => {
            let characters = text.chars().map(|one| Value::String([one].into_iter().collect()));
            Value::collection(CollectionKind::Sequence, characters.collect())
        }
        (Builtin::ToUpperCase, []) => string(text.to_uppercase()),
        (Builtin::ToLowerCase, []) => string(text.to_lowercase()),
        (Builtin::ToBoolean, []) => (text == "true").into(),
        (Builtin::ToInteger, []) => integer(text)?.into(),
        (Builtin::ToReal, []) => real(text)?.into(),
        (Builtin::Concat | Builtin::Add, [Value::String(other)]) => string([text, other].concat()),
        (Builtin::EqualsIgnoreCase, [Value::String(other)]) => {
            (text.to_uppercase() == other.to_uppercase()).into()
        }
        // Nothing is a substring of the empty string, not even the empty string.
        (Builtin::Find, [Value::String(other)]) => match text.find(other.as_str()) {
            Some(offset) if !text.is_empty() => number(text[..offset].chars().count() + 1),
            _ => number(0),
        },
        (_, [Value::String(other)]) => compared(builtin, text.cmp(other))?,
        _ => return None,
    })
}

fn integer(text: &str) -> Option<BigInt> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_numeral = digits.len() <= DIGITS && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_numeral.then(|| text.parse().ok())?
}

fn real(text: &str) -> Option<BigRational> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<i32>().ok().filter(|e| e.unsigned_abs() as usize <= DIGITS)?;
    let digits =
        integer(&[whole, fraction].concat()).filter(|_| !fraction.starts_with(['-', '+']))?;
    Some(BigRational::from_integer(10.into()).pow(exponent - fraction.len() as i32) * digits)
}
