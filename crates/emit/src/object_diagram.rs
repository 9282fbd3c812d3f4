//! A configuration as a PlantUML object diagram that reads back as the same configuration.

use std::fmt::{self, Display, Formatter};

use oclave_eval::{Configuration, Object, ObjectId, Value, is_data_type};
use oclave_model::ir::{Classes, Model, Property};

/// From `@startuml` to `@enduml`. `imports` are the files that hold the classes.
pub fn object_diagram<'a>(
    model: &'a Model,
    configuration: &'a Configuration,
    name: &'a str,
    imports: &'a [&'a str],
) -> impl Display + 'a {
    fmt::from_fn(move |out| {
        let printer = Printer { model, configuration };
        writeln!(out, "@startuml {name}")?;
        imports.iter().try_for_each(|path| writeln!(out, "'@import {path}"))?;
        configuration.objects().try_for_each(|(id, object)| printer.object(out, id, object))?;
        configuration.objects().try_for_each(|(_, object)| printer.links(out, object))?;
        writeln!(out, "@enduml")
    })
}

struct Printer<'a> {
    model: &'a Model,
    configuration: &'a Configuration,
}

impl Printer<'_> {
    fn object(&self, out: &mut Formatter<'_>, id: ObjectId, object: &Object) -> fmt::Result {
        let (model, configuration) = (self.model, self.configuration);
        let own =
            object.slots.iter().map(|(property, slot)| (model.property(*property), &slot.value));
        let own = own.filter(|(property, value)| !self.is_shown_by_lines(object, property, value));
        // A static value stands in the first object of its class.
        let statics = configuration.statics().filter(|(property, _)| {
            configuration.instances(model, property.class).next() == Some(id)
        });
        let statics = statics.map(|(property, slot)| (model.property(property), &slot.value));
        let mut values = own.chain(statics).peekable();
        write!(out, "object \"{0} : {1}\" as {0}", object.name, model.class(object.class).name)?;
        if values.peek().is_none() {
            return writeln!(out);
        }
        writeln!(out, " {{")?;
        for (property, value) in values {
            writeln!(out, "  {} = {}", property.name, value.display(model, configuration))?;
        }
        writeln!(out, "}}")
    }

    /// Lines give the partners in the order of the objects, and cannot say that a default is unwanted.
    fn is_shown_by_lines(&self, object: &Object, property: &Property, value: &Value) -> bool {
        let partners = value.elements();
        self.opposite(property).is_some()
            && partners.is_sorted()
            && (!partners.is_empty()
                || self.model.default_value(object.class, property.id).is_none())
    }

    fn opposite(&self, property: &Property) -> Option<&Property> {
        let opposite = self.model.property(property.role.as_ref()?.opposite);
        (!is_data_type(self.model, opposite.id.class)).then_some(opposite)
    }

    /// Each link is drawn from just one of its ends.
    fn links(&self, out: &mut Formatter<'_>, object: &Object) -> fmt::Result {
        for (id, slot) in &object.slots {
            let role = self.model.property(*id);
            let Some(opposite) = self.opposite(role).filter(|it| self.comes_first(role, it)) else {
                continue;
            };
            let mut partners: Vec<_> =
                slot.value.elements().iter().filter_map(Value::as_object).collect();
            partners.sort_unstable();
            for partner in partners.into_iter().filter_map(|it| self.configuration.object(it)) {
                writeln!(
                    out,
                    "{} \"{}\" -- \"{}\" {}",
                    object.name, opposite.name, role.name, partner.name
                )?;
            }
        }
        Ok(())
    }

    fn comes_first(&self, role: &Property, opposite: &Property) -> bool {
        let key = |end: &Property| (&self.model.class(end.id.class).name, end.id.index);
        key(role) <= key(opposite)
    }
}
