//! What an evaluation may use. Going past a limit is an error, never the value `invalid`.

use std::fmt;

use crate::Value;

const CALL_DEPTH: u32 = 10_000;
const STEPS: u64 = 20_000_000;
/// A large configuration earns more steps, so that linear work never reaches the limit.
const STEPS_PER_OBJECT: u64 = 1_000;
/// In elements, counting those of nested collections, or in bytes of a string.
pub(crate) const SIZE: usize = 2_000_000;
const NESTING: u32 = 100;
const NUMBER_BITS: u64 = 65_536;
/// Copying this many elements costs about as much as one round of an iterator.
const ELEMENTS_PER_STEP: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    Recursion,
    Work,
    Size,
    Nesting,
    Digits,
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Limit::Recursion => write!(
                out,
                "queries or derived properties call each other more than {CALL_DEPTH} deep; \
                 check that the recursion ends"
            ),
            Limit::Work => write!(
                out,
                "the evaluation takes more than {STEPS} steps; nest fewer iterators, \
                 or use `isUnique` in place of `forAll` over pairs"
            ),
            Limit::Size => write!(
                out,
                "a collection or string would have more than {SIZE} elements; build a smaller one"
            ),
            Limit::Nesting => write!(
                out,
                "collections or tuples would nest more than {NESTING} deep; flatten them"
            ),
            Limit::Digits => {
                write!(out, "a number would have more than {NUMBER_BITS} bits; use smaller numbers")
            }
        }
    }
}

impl std::error::Error for Limit {}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    steps: u64,
    calls: u32,
}

impl Budget {
    pub(crate) fn for_objects(count: usize) -> Self {
        Self { steps: STEPS + STEPS_PER_OBJECT * count as u64, calls: 0 }
    }

    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) -> Result<(), Limit> {
        self.steps = self.steps.checked_sub(steps as u64).ok_or(Limit::Work)?;
        Ok(())
    }

    pub(crate) fn scan(&mut self, elements: usize) -> Result<(), Limit> {
        self.spend(elements / ELEMENTS_PER_STEP)
    }

    pub(crate) fn enter_call(&mut self) -> Result<(), Limit> {
        if self.calls == CALL_DEPTH {
            return Err(Limit::Recursion);
        }
        self.spend(1)?;
        self.calls += 1;
        Ok(())
    }

    pub(crate) fn leave_call(&mut self) {
        self.calls -= 1;
    }

    /// Pays for a value that was just built, and refuses one that is too large to work with.
    #[inline]
    pub(crate) fn admit(&mut self, value: Value) -> Result<Value, Limit> {
        let bits = match &value {
            Value::BigInteger(number) => number.bits(),
            Value::Real(number) => number.numer().bits().max(number.denom().bits()),
            Value::String(_) | Value::Collection(_) | Value::Tuple(_) | Value::Data(_) => {
                let mut size = 0;
                measure(&value, 0, &mut size)?;
                self.scan(size)?;
                return Ok(value);
            }
            _ => return Ok(value),
        };
        if bits > NUMBER_BITS {
            return Err(Limit::Digits);
        }
        // Reducing a fraction is quadratic in its length.
        let words = bits as usize / 64 + 1;
        self.spend(if matches!(value, Value::Real(_)) { 8 * words * words } else { words })?;
        Ok(value)
    }
}

fn measure(value: &Value, depth: u32, size: &mut usize) -> Result<(), Limit> {
    if depth > NESTING {
        return Err(Limit::Nesting);
    }
    let mut part = |part: &Value| {
        *size += 1;
        match part {
            Value::Collection(_) | Value::Tuple(_) | Value::Data(_) => {
                measure(part, depth + 1, size)
            }
            _ => Ok(()),
        }
    };
    match value {
        Value::Collection(collection) => collection.items().iter().try_for_each(part)?,
        Value::Tuple(parts) => parts.iter().try_for_each(|(_, value)| part(value))?,
        Value::Data(data) => data.fields.iter().try_for_each(|(_, value)| part(value))?,
        Value::String(text) => *size += text.len(),
        _ => {}
    }
    if *size > SIZE { Err(Limit::Size) } else { Ok(()) }
}
