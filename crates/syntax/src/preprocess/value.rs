//! The values of variables and expressions.

use std::fmt;
use std::rc::Rc;

pub(super) use serde_json::Value as Json;

#[derive(Clone)]
pub(super) enum Value {
    Integer(i64),
    Text(String),
    Json(Rc<Json>),
}

impl Value {
    pub(super) fn is_true(&self) -> bool {
        match self {
            Value::Integer(number) => *number != 0,
            Value::Text(text) => !text.is_empty(),
            Value::Json(json) => **json != Json::Bool(false),
        }
    }

    /// Roughly what it costs to copy.
    pub(super) fn weight(&self) -> usize {
        match self {
            Value::Integer(_) => 0,
            Value::Text(text) => text.len(),
            Value::Json(json) => json.to_string().len(),
        }
    }

    pub(super) fn to_integer(&self) -> Option<i64> {
        match self {
            Value::Integer(number) => Some(*number),
            other => other.to_string().trim().parse().ok(),
        }
    }

    /// Text that spells an array or object counts as one.
    pub(super) fn to_json(&self) -> Json {
        match self {
            Value::Integer(number) => Json::from(*number),
            Value::Text(text) if text.starts_with(['[', '{']) => {
                text.parse().unwrap_or_else(|_| text.as_str().into())
            }
            Value::Text(text) => text.as_str().into(),
            Value::Json(json) => Json::clone(json),
        }
    }

    /// Applies a binary operator. `None` for a division by zero.
    pub(super) fn combine(&self, operator: &str, other: &Value) -> Option<Value> {
        let numbers = if let (Value::Integer(left), Value::Integer(right)) = (self, other) {
            Some((*left, *right))
        } else {
            None
        };
        let order = || {
            numbers.map_or_else(
                || self.to_string().cmp(&other.to_string()),
                |(left, right)| left.cmp(&right),
            )
        };
        Some(match (operator, numbers) {
            ("||", _) => (self.is_true() || other.is_true()).into(),
            ("&&", _) => (self.is_true() && other.is_true()).into(),
            ("==", _) => order().is_eq().into(),
            ("!=", _) => order().is_ne().into(),
            ("<=", _) => order().is_le().into(),
            (">=", _) => order().is_ge().into(),
            ("<", _) => order().is_lt().into(),
            (">", _) => order().is_gt().into(),
            ("+", Some((left, right))) => left.wrapping_add(right).into(),
            ("-", Some((left, right))) => left.wrapping_sub(right).into(),
            ("*", Some((left, right))) => left.wrapping_mul(right).into(),
            ("/", Some((left, right))) => left.checked_div(right)?.into(),
            ("+", None) => format!("{self}{other}").into(),
            _ => format!("{self}{operator}{other}").into(),
        })
    }
}

/// The JSON value at the start of `text`, and its length.
pub(super) fn leading_json(text: &str) -> Option<(Json, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    Some((values.next()?.ok()?, values.byte_offset()))
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Integer(number) => number.fmt(formatter),
            Value::Text(text) => text.fmt(formatter),
            Value::Json(json) => json.fmt(formatter),
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Value::Integer(truth.into())
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Value::Integer(number)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Value::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::Text(text.to_owned())
    }
}

impl From<Json> for Value {
    fn from(json: Json) -> Self {
        match json {
            Json::String(text) => Value::Text(text),
            json => json.as_i64().map_or_else(|| Value::Json(Rc::new(json)), Value::Integer),
        }
    }
}
