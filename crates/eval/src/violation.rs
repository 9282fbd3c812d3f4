//! A broken rule, and how to say so in the model's words.

use oclave_model::ir::{ClassId, Classes, Model, Property, Rule};

use crate::{Configuration, Evaluator, ObjectId, Value, out_of_range};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Violation {
    pub rule: Rule,
    /// The object on which it was found. There is none for a static property.
    pub object: Option<ObjectId>,
    /// What breaks it: the object, or an instance of a data type that the object holds. Null for a static
    /// property, and for an invariant that does not mention `self`.
    pub subject: Value,
    /// It rests on a value that the model leaves open, so another witness might not break it.
    pub is_open: bool,
}

impl Violation {
    /// For an invariant, this names the innermost sub-expression that is to blame and the values in it.
    pub fn message(&self, model: &Model, configuration: &Configuration) -> String {
        let mut evaluator = Evaluator::new(model, configuration);
        let (Rule::Multiplicity(property) | Rule::Range(property)) = self.rule else {
            return self.broken_invariant(&mut evaluator);
        };
        let value = match &self.subject {
            Value::Null => evaluator.read_static(property),
            subject => evaluator.read_property(subject.clone(), property),
        };
        let value = value.map_or(Value::Invalid, |slot| slot.value);
        let property = model.property(property);
        let path = match &self.subject {
            Value::Null => format!("{}::{}", model.class(property.id.class).name, property.name),
            subject => format!("{}.{}", evaluator.shortened(subject), property.name),
        };
        match (self.rule, out_of_range(&value, &property.declared).zip(property.declared.range)) {
            (Rule::Range(_), Some((number, (least, greatest)))) => {
                let number = evaluator.shortened(number);
                format!("`{path}` holds {number}, outside its range {least}..{greatest}")
            }
            _ => wrong_count(&path, property, &value, &evaluator),
        }
    }

    fn broken_invariant(&self, evaluator: &mut Evaluator) -> String {
        let model = evaluator.model;
        let Rule::Invariant(class, index) = self.rule else { return String::new() };
        let subject = match (&self.subject, self.object) {
            (Value::Null, _) => "the configuration".to_owned(),
            (data @ Value::Data(_), Some(owner)) => {
                format!(
                    "`{}` in `{}`",
                    evaluator.shortened(data),
                    evaluator.shortened(&owner.into())
                )
            }
            (subject, _) => format!("`{}`", evaluator.shortened(subject)),
        };
        let expr = &model.rules(class).invariants[index as usize].expr;
        let broken = format!("{subject} breaks {}", invariant_name(model, class, index));
        match evaluator.blame(expr, &[self.subject.clone().into()]) {
            Ok(blame) => format!("{broken}: {blame}"),
            Err(_) => broken,
        }
    }
}

pub(crate) fn invariant_name(model: &Model, class: ClassId, index: u32) -> String {
    let owner = &model.class(class).name;
    match &model.rules(class).invariants[index as usize].name {
        Some(name) => format!("the invariant `{name}` of `{owner}`"),
        None => format!("an invariant of `{owner}`"),
    }
}

pub(crate) fn wrong_count(
    path: &str,
    property: &Property,
    value: &Value,
    evaluator: &Evaluator,
) -> String {
    let multiplicity = property.declared.multiplicity;
    let noun = if property.role.is_some() { "object" } else { "value" };
    match value.elements().len() {
        _ if value.is_invalid() => format!("`{path}` is invalid"),
        0 if property.role.is_none() && !property.declared.is_collection() => {
            format!("`{path}` has no value, and it is not optional")
        }
        0 => format!("`{path}` has no {noun}, but its multiplicity is {multiplicity}"),
        count => format!(
            "`{path}` has {count} {noun}{}, {}, but its multiplicity is {multiplicity}",
            if count == 1 { "" } else { "s" },
            evaluator.shortened(value)
        ),
    }
}
