//! Evaluates expressions as it reads them.

use super::machine::{Machine, Run, STEP, error};
use super::value::{Json, Value, leading_json};
use crate::diagram::lex::{Cursor, is_word};

/// Each with how tightly it binds.
const OPERATORS: &[(&str, u8)] = &[
    ("||", 1),
    ("&&", 2),
    ("==", 3),
    ("!=", 3),
    ("<=", 4),
    (">=", 4),
    ("<", 4),
    (">", 4),
    ("+", 5),
    ("-", 5),
    ("*", 6),
    ("/", 6),
];

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    Value,
    /// Whether it is defined, as in `!ifdef`.
    Existence,
}

pub(super) fn string<'t>(cursor: &mut Cursor<'t>) -> Option<&'t str> {
    let quote = cursor.rest.chars().next().filter(|it| matches!(it, '"' | '\''))?;
    let (text, rest) = cursor.rest[1..].split_once(quote)?;
    cursor.rest = rest;
    Some(text)
}

impl Machine<'_> {
    /// The value of all of `text`.
    pub(super) fn evaluate(&mut self, text: &str) -> Run<Value> {
        let mut cursor = Cursor::new(text);
        let mut value = self.expression(&mut cursor)?;
        // Of several values in a row, PlantUML keeps the last.
        while !cursor.after_space().at_end() {
            value = self.expression(&mut cursor)?;
        }
        Ok(value)
    }

    pub(super) fn are_defined(&mut self, names: &str) -> Run<bool> {
        Ok(self.binary(&mut Cursor::new(names), 0, Reading::Existence)?.is_true())
    }

    pub(super) fn expression(&mut self, cursor: &mut Cursor) -> Run<Value> {
        self.binary(cursor, 0, Reading::Value)
    }

    /// Charges for making `value`, so that doubling a text soon stops.
    pub(super) fn counted(&mut self, value: Value) -> Run<Value> {
        self.spend(STEP / 10 + value.weight()).map(|()| value)
    }

    fn binary(&mut self, cursor: &mut Cursor, above: u8, reading: Reading) -> Run<Value> {
        let mut value = self.operand(cursor, reading)?;
        loop {
            cursor.skip_space();
            let next = OPERATORS.iter().find(|(operator, _)| cursor.rest.starts_with(operator));
            let Some(&(operator, tightness)) = next.filter(|(_, tightness)| *tightness > above)
            else {
                return Ok(value);
            };
            cursor.take(operator.len());
            let right = self.nested(|machine| machine.binary(cursor, tightness, reading))?;
            let Some(combined) = value.combine(operator, &right) else {
                return error("this divides by zero");
            };
            value = self.counted(combined)?;
        }
    }

    fn operand(&mut self, cursor: &mut Cursor, reading: Reading) -> Run<Value> {
        cursor.skip_space();
        if let Some(text) = string(cursor) {
            return Ok(text.into());
        }
        if let Some((json, length)) =
            matches!(cursor.peek(), b'[' | b'{').then(|| leading_json(cursor.rest)).flatten()
        {
            cursor.take(length);
            return Ok(json.into());
        }
        if cursor.eat("(") {
            let value = self.nested(|machine| machine.binary(cursor, 0, reading))?;
            return if cursor.eat(")") {
                Ok(value)
            } else {
                error("a `(` in this expression is not closed")
            };
        }
        if cursor.eat("!") {
            return Ok((!self.nested(|machine| machine.operand(cursor, reading))?.is_true()).into());
        }
        self.word(cursor, reading)
    }

    /// A number, a call, a variable, or else a word that stands for itself.
    fn word(&mut self, cursor: &mut Cursor, reading: Reading) -> Run<Value> {
        let start = *cursor;
        cursor.eat_any(&["$", "%", "-"]);
        cursor.take_while(is_word);
        let name = cursor.since(start);
        if reading == Reading::Existence {
            return Ok((self.variable(name).is_some() || self.macros.contains_key(name)).into());
        }
        if let Some(number) = name.parse::<i64>().ok().filter(|_| cursor.peek() != b'.') {
            return Ok(number.into());
        }
        if !name.is_empty() && cursor.after_space().peek() == b'(' {
            cursor.skip_space();
            return self.call(name, cursor);
        }
        if let Some(value) = self.access(name, cursor)? {
            return Ok(value);
        }
        cursor.take_while(|it| !it.is_whitespace() && !"()\"',+-*/<>=!&|".contains(it));
        match cursor.since(start) {
            "" => error("a value is missing from this expression"),
            word => Ok(word.into()),
        }
    }

    /// The variable `name`, followed through any `.field` and `[index]` at `cursor` if it is JSON.
    pub(super) fn access(&mut self, name: &str, cursor: &mut Cursor) -> Run<Option<Value>> {
        let whole = match self.variable(name).cloned() {
            None => return Ok(None),
            Some(Value::Json(json)) => json,
            Some(Value::Text(text))
                if text.starts_with(['[', '{']) && matches!(cursor.peek(), b'.' | b'[') =>
            {
                self.spend(text.len())?;
                Value::Text(text).to_json().into()
            }
            Some(value) => return self.counted(value).map(Some),
        };
        let mut json = &*whole;
        while json.is_array() || json.is_object() {
            let key = if let Some(field) =
                cursor.attempt(|it| it.eat(".").then(|| it.take_some(is_word))?)
            {
                field.to_owned()
            } else if let Some(index) = cursor.matched(b'[', b']') {
                self.nested(|machine| machine.substitute(index))?.trim_matches('"').to_owned()
            } else {
                break;
            };
            let Some(inner) = json.get(&key).or_else(|| json.get(key.parse::<usize>().ok()?))
            else {
                return Ok(Some("".into()));
            };
            json = inner;
        }
        self.counted(Json::clone(json).into()).map(Some)
    }
}
