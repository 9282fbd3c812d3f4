//! Conditions on a configuration, which the goals of class diagrams are made of.

use oclave_eval::{Configuration, Evaluator, ObjectId, Slot, Value};
use oclave_model::ir::{ClassId, Classes, Expr, Model, Property, Rule};

/// Some object of the class, or of a subclass, meets a condition on `self`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Specimen {
    pub class: ClassId,
    pub condition: Expr,
}

/// A configuration has each of the specimens.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Population {
    pub specimens: Vec<Specimen>,
    /// How many objects of a class that may take.
    pub needs: Vec<(ClassId, u32)>,
    /// A rule that plainly says the opposite, so that no solver need be asked.
    pub forbidden_by: Option<Rule>,
}

/// A test breaks one rule and no other, and is refused.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Breach {
    pub rule: Rule,
    pub way: Way,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    /// The start configuration has this.
    Having(Population),
    /// It gives a second object to the rule's role, which holds one.
    Overfilling,
    /// The test's call has a receiver and arguments for which this is true.
    Calling(Expr),
}

impl Population {
    pub fn of(class: ClassId, condition: Expr) -> Self {
        Self {
            specimens: vec![Specimen { class, condition }],
            needs: Vec::new(),
            forbidden_by: None,
        }
    }

    /// A value that the model leaves open meets no condition.
    pub fn is_in(&self, model: &Model, configuration: &Configuration) -> bool {
        self.specimens.iter().all(|Specimen { class, condition }| {
            let mut objects = configuration.instances(model, *class);
            objects.any(|object| is_surely_true(condition, &[object.into()], model, configuration))
        })
    }
}

pub(crate) fn is_surely_true(
    condition: &Expr,
    frame: &[Slot],
    model: &Model,
    configuration: &Configuration,
) -> bool {
    let result = Evaluator::new(model, configuration).evaluate(condition, frame);
    result.is_ok_and(|slot| slot.value.is_true() && !slot.is_open)
}

/// Whether a role holds an object whose single opposite role is taken by another. That is how a
/// configuration records two objects in a role for one.
pub(crate) fn is_one_sided(
    model: &Model,
    configuration: &Configuration,
    (owner, property): (ObjectId, &Property),
    value: &Value,
) -> bool {
    let opposite = property.role.as_ref().map(|role| model.property(role.opposite));
    opposite.filter(|it| !it.declared.is_collection()).is_some_and(|opposite| {
        let partners = value.elements().iter().filter_map(Value::as_object);
        let mut back = partners.filter_map(|partner| configuration.get(partner, opposite.id));
        back.any(|slot| slot.value.as_object() != Some(owner))
    })
}

/// The multiplicities of the roles for one that have several objects.
pub(crate) fn overfilled(model: &Model, configuration: &Configuration) -> Vec<Rule> {
    let mut rules = Vec::new();
    for (owner, object) in configuration.objects() {
        for (property, slot) in &object.slots {
            let property = model.property(*property);
            if is_one_sided(model, configuration, (owner, property), &slot.value) {
                rules.extend(property.role.iter().map(|role| Rule::Multiplicity(role.opposite)));
            }
        }
    }
    rules
}
