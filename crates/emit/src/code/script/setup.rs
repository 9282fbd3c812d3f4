//! The statements that build a test's start configuration.

use oclave_eval::run::Step;
use oclave_eval::{Configuration, Evaluator, Object, ObjectId, Value};
use oclave_model::ir::{ClassId, Classes, Property, PropertyId};

use super::super::driver::is_kept;
use super::{Form, Purpose, Script, Term, Written};

impl Script<'_> {
    /// Builds what there is after the opening step, since that step is the work of constructors.
    pub(super) fn build(&mut self, opening: &Step) -> Written {
        let start = &opening.after;
        start.objects().try_for_each(|(id, _)| self.create(start, id))?;
        for (id, object) in start.objects() {
            let (variable, class) = self.variable(id)?;
            let given = self.driver.method(class, Purpose::Create).map(|it| &it.properties);
            for (property, slot) in &object.slots {
                let property = self.model.property(*property);
                if is_kept(self.model, property)
                    && given.is_none_or(|given| !given.contains(&property.id))
                    && !self.starts_so(opening, (id, object), property)
                {
                    let value = self.literal(&slot.value, &property.declared)?;
                    let parts = vec![variable.clone(), value];
                    self.run(self.method(class, Purpose::Set(property.id), parts)?);
                }
            }
        }
        for (property, value) in self.statics(start) {
            let value = self.literal(&value, &property.declared)?;
            self.run(self.method(property.id.class, Purpose::Set(property.id), vec![value])?);
        }
        Ok(())
    }

    /// Makes an object, after those that its `create` takes.
    fn create(&mut self, start: &Configuration, id: ObjectId) -> Written {
        let Some(object) = start.object(id).filter(|_| !self.objects.contains_key(&id)) else {
            return Ok(());
        };
        let value = |property| object.slot(property).map(|slot| &slot.value);
        let taken = self.driver.method(object.class, Purpose::Create).map(|it| &it.properties);
        for needed in taken.into_iter().flatten().filter_map(|&it| value(it)?.as_object()) {
            self.create(start, needed)?;
        }
        let variable = self.bind(&object.name, self.creation(object.class, &value)?);
        self.objects.insert(id, (variable, object.class));
        Ok(())
    }

    pub(super) fn creation<'v>(
        &self,
        class: ClassId,
        value: &dyn Fn(PropertyId) -> Option<&'v Value>,
    ) -> Written<Term> {
        let method = self.driver.method(class, Purpose::Create);
        let taken = method.iter().flat_map(|it| it.properties.iter().zip(&it.parameters));
        let arguments = taken.map(|(&property, parameter)| {
            let declared = &self.model.property(property).declared;
            let value = self.literal(value(property).unwrap_or(&Value::Null), declared)?;
            Ok(Form::Named.of([Term::word(&parameter.name), value]))
        });
        self.method(class, Purpose::Create, arguments.collect::<Written<_>>()?)
    }

    /// Whether a new object has that value already. A machine's defaults are part of what is tested.
    fn starts_so(
        &self,
        opening: &Step,
        (id, object): (ObjectId, &Object),
        property: &Property,
    ) -> bool {
        let Some(default) = self.model.default_value(object.class, property.id) else {
            return object
                .slot(property.id)
                .is_none_or(|slot| slot.value == Value::absent(&property.declared));
        };
        let default = Evaluator::new(self.model, &opening.before).evaluate(default, &[id.into()]);
        self.case.vag.is_life()
            && default.is_ok_and(|default| opening.before.get(id, property.id) == Some(&default))
    }
}

impl<'a> Script<'a> {
    /// The static properties that can change, with the values that the model fixes for them.
    pub(super) fn statics(&self, state: &Configuration) -> Vec<(&'a Property, Value)> {
        let model = self.model;
        let properties = model.classes().flat_map(|class| &class.properties);
        let value = |property: &'a Property| {
            let slot = state.get_static(property.id).cloned().or_else(|| {
                let default = model.default_value(property.id.class, property.id)?;
                Evaluator::new(model, state).evaluate(default, &[]).ok()
            });
            Some((property, slot.filter(|slot| !slot.is_open)?.value))
        };
        properties.filter(|it| it.is_static && is_kept(model, it)).filter_map(value).collect()
    }
}
