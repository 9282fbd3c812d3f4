//! Values as OCL literals that parse back to the same value.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;
use oclave_model::ir::{Classes, Literal, Model};

use crate::{Configuration, Value};

impl Value {
    /// Objects appear by their names in `configuration`.
    pub fn display<'a>(&'a self, model: &'a Model, configuration: &'a Configuration) -> Shown<'a> {
        Shown { value: self, model, configuration }
    }
}

#[derive(Clone, Copy)]
pub struct Shown<'a> {
    value: &'a Value,
    model: &'a Model,
    configuration: &'a Configuration,
}

impl Display for Shown<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let show = |value| Shown { value, ..*self };
        let literal = match self.value {
            Value::Null => Literal::Null,
            Value::Invalid => Literal::Invalid,
            Value::Boolean(value) => Literal::Boolean(*value),
            Value::Integer(value) => return write!(out, "{value}"),
            Value::BigInteger(value) => return write!(out, "{value}"),
            Value::Real(value) => Literal::Real(Box::new((**value).clone())),
            Value::String(text) => Literal::String(text.clone()),
            Value::Enum(class, index) => Literal::Enum(*class, *index),
            Value::Object(object) => match self.configuration.object(*object) {
                Some(object) => return out.write_str(&object.name),
                None => Literal::Invalid,
            },
            Value::Data(data) => {
                let fields = data.fields.iter().format_with(", ", |(property, value), write| {
                    write(&format_args!(
                        "{} = {}",
                        self.model.property(*property).name,
                        show(value)
                    ))
                });
                return write!(out, "{}{{{fields}}}", self.model.class(data.class).name);
            }
            Value::Collection(collection) => {
                let items = collection.items().iter().map(show).format(", ");
                return write!(out, "{:?}{{{items}}}", collection.kind());
            }
            Value::Tuple(parts) => {
                let parts = parts.iter().format_with(", ", |(name, value), write| {
                    write(&format_args!("{name} = {}", show(value)))
                });
                return write!(out, "Tuple{{{parts}}}");
            }
        };
        literal.display(self.model).fmt(out)
    }
}
