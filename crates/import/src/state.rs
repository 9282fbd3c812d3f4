//! The objects and variables that a script has made so far.

use oclave_eval::{Configuration, Evaluator, ObjectId, Slot, Value};
use oclave_model::check::{Environment, Named, check_expression, conforms, find_operation};
use oclave_model::ir::{Classes, Model, Property, Type};
use oclave_model::{Name, Severity, Sink};
use oclave_syntax::ocl::{Expression, ExpressionKind, Feature, Source, parse_expression};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::script::Outcome;
use crate::specification::{Association, Specification};

pub(crate) type Typed = (Value, Type);

/// The names of attributes that some object leaves undefined.
pub(crate) fn undefined_attributes(model: &Model, configuration: &Configuration) -> Vec<String> {
    let slots = configuration.objects().flat_map(|(_, object)| &object.slots);
    slots
        .filter(|(_, slot)| slot.value.is_undefined())
        .map(|(id, _)| model.property(*id).name.to_string())
        .collect()
}

pub(crate) struct State<'a> {
    specification: &'a Specification,
    model: &'a Model,
    pub(crate) configuration: Configuration,
    object_names: FxHashSet<Name>,
    /// The script's own variables, then those of each operation that it has entered.
    scopes: Vec<FxHashMap<Name, Typed>>,
}

impl<'a> State<'a> {
    pub(crate) fn new(specification: &'a Specification, model: &'a Model) -> Self {
        let (configuration, object_names) = Default::default();
        State {
            specification,
            model,
            configuration,
            object_names,
            scopes: vec![FxHashMap::default()],
        }
    }

    pub(crate) fn reset(&mut self) {
        *self = State::new(self.specification, self.model);
    }

    fn parse(&self, text: &str) -> Outcome<Expression> {
        let mut parsed =
            parse_expression(&crate::ocl::translate(text, self.specification), 0.into());
        parsed.errors.pop().map_or(Ok(parsed.tree), |error| Err(error.message))
    }

    pub(crate) fn evaluate(&self, text: &str, expected: Option<&Type>) -> Outcome<Typed> {
        self.value_of(&self.parse(text)?, expected)
    }

    fn value_of(&self, tree: &Expression, expected: Option<&Type>) -> Outcome<Typed> {
        let (mut variables, mut frame) = (Vec::new(), Vec::new());
        self.gather(tree, &mut variables, &mut frame);
        let (environment, mut sink) =
            (Environment { variables: &variables, ..Environment::default() }, Sink::default());
        let expr = check_expression(tree, &environment, expected, self.model, &mut sink);
        if let Some(error) =
            sink.diagnostics.into_iter().find(|found| found.severity == Severity::Error)
        {
            return Err(error.message);
        }
        let result = Evaluator::new(self.model, &self.configuration).evaluate(&expr, &frame);
        let value = result.map_err(|limit| limit.to_string())?.value;
        // USE has one undefined value.
        Ok((if value.is_invalid() { Value::Null } else { value }, expr.ty))
    }

    /// Makes a frame of just the variables that the expression names, since a script may have thousands.
    fn gather(&self, tree: &Expression, variables: &mut Vec<Named>, frame: &mut Vec<Slot>) {
        if let Some(name) = tree.as_name()
            && let Some((value, ty)) =
                self.scopes.iter().rev().find_map(|scope| scope.get(&name.text))
        {
            variables.push(Named::slot(frame.len() as u32, name.text.clone(), ty.clone(), None));
            frame.push(Slot::fixed(value.clone()));
        }
        tree.kind.for_each_child(&mut |child| self.gather(child, variables, frame));
    }

    fn object(&self, value: &Value) -> Outcome<ObjectId> {
        let object = value.as_object().filter(|&id| self.configuration.object(id).is_some());
        object.ok_or_else(|| "it needs an object where there is none".into())
    }

    fn property(&self, object: ObjectId, name: &str) -> Outcome<&'a Property> {
        let class = self
            .configuration
            .object(object)
            .map(|object| object.class)
            .ok_or("the object is gone")?;
        let property = self.model.property_named(class, name);
        property.ok_or_else(|| {
            format!("`{}` has no attribute or role `{name}`", self.model.class(class).name)
        })
    }

    pub(crate) fn create(
        &mut self,
        class: &str,
        name: Option<&str>,
        ends: &[String],
    ) -> Outcome<Typed> {
        let id = self.model.class_named(class).filter(|it| it.is_instantiable()).map(|it| it.id);
        let id = id.ok_or_else(|| format!("there is no concrete class `{class}`"))?;
        let ends = if ends.is_empty() { None } else { Some(self.ends(class, ends)?) };
        let name = name.map_or_else(|| self.fresh_name(class), Name::from);
        if oclave_syntax::ocl::quote_name(&name) != name.as_str()
            || !self.object_names.insert(name.clone())
        {
            return Err(format!("the name `{name}` is taken, or is no identifier"));
        }
        let object = self
            .configuration
            .create(self.model, id, name.clone())
            .map_err(|limit| limit.to_string())?;
        let created = (Value::Object(object), Type::Object(id));
        self.scopes[0].insert(name, created.clone());
        if let Some((association, partners)) = ends {
            for (end, partner) in association.ends.iter().zip(partners) {
                self.link(object, &end.role, partner)?;
            }
        }
        Ok(created)
    }

    /// `Person1` for the first `Person`, as in USE.
    fn fresh_name(&self, class: &str) -> Name {
        let name = |number: usize| Name::from(format!("{class}{number}"));
        // Numbers are taken from 1 upwards, so bisection finds a free one.
        let (mut taken, mut free) = (0, 1);
        while self.object_names.contains(&name(free)) {
            (taken, free) = (free, 2 * free);
        }
        while free - taken > 1 {
            let middle = taken.midpoint(free);
            *if self.object_names.contains(&name(middle)) { &mut taken } else { &mut free } =
                middle;
        }
        name(free)
    }

    fn ends(&self, name: &str, ends: &[String]) -> Outcome<(&'a Association, Vec<ObjectId>)> {
        let association = self
            .specification
            .associations
            .iter()
            .find(|it| it.name == name && it.ends.len() == ends.len());
        let association = association
            .ok_or_else(|| format!("there is no association `{name}` with {} ends", ends.len()))?;
        let partners = association.ends.iter().zip(ends).map(|(end, text)| {
            let expected = self.model.class_named(&end.class).map(|class| Type::Object(class.id));
            self.object(&self.evaluate(text, expected.as_ref())?.0)
        });
        Ok((association, partners.collect::<Outcome<_>>()?))
    }

    fn held(&self, object: ObjectId, role: &Property) -> &[Value] {
        self.configuration.get(object, role.id).map_or(&[], |slot| slot.value.elements())
    }

    fn link(&mut self, object: ObjectId, role: &str, partner: ObjectId) -> Outcome {
        let role = self.property(object, role)?;
        let opposite = role.role.as_ref().map(|it| (partner, self.model.property(it.opposite)));
        let is_full = |(owner, end): &(ObjectId, &Property)| {
            !end.declared.is_collection() && !self.held(*owner, end).is_empty()
        };
        if let Some((_, full)) = [(object, role)].into_iter().chain(opposite).find(is_full) {
            return Err(format!("the role `{}` holds one object, and has one already", full.name));
        }
        self.configuration.add(self.model, object, role.id, partner.into());
        Ok(())
    }

    pub(crate) fn insert(&mut self, name: &str, ends: &[String]) -> Outcome {
        let (association, partners) = self.ends(name, ends)?;
        match association.is_class {
            true => self.create(name, None, ends).map(drop),
            false => self.link(partners[0], &association.ends[1].role, partners[1]),
        }
    }

    pub(crate) fn delete(&mut self, name: &str, ends: &[String]) -> Outcome {
        let (association, partners) = self.ends(name, ends)?;
        if let Some(class) = self.model.class_named(name).filter(|_| association.is_class) {
            let joins = |&link: &ObjectId| {
                association.ends.iter().zip(&partners).all(|(end, &partner)| {
                    self.property(link, &end.role)
                        .is_ok_and(|role| self.held(link, role) == [Value::Object(partner)])
                })
            };
            let link = self
                .configuration
                .instances(self.model, class.id)
                .find(joins)
                .ok_or("there is no such link")?;
            self.remove(link);
            return Ok(());
        }
        let role = self.property(partners[0], &association.ends[1].role)?;
        let mut rest = self.held(partners[0], role).to_vec();
        rest.remove(
            rest.iter()
                .position(|held| *held == Value::Object(partners[1]))
                .ok_or("there is no such link")?,
        );
        let value = if let Type::Collection(kind, _) = role.declared.ty {
            Value::collection(kind, rest)
        } else {
            Value::Null
        };
        self.configuration.set(self.model, partners[0], role.id, Slot::fixed(value));
        Ok(())
    }

    /// The object's link objects go with it.
    pub(crate) fn destroy(&mut self, text: &str) -> Outcome {
        let mut doomed: Vec<ObjectId> =
            self.evaluate(text, None)?.0.elements().iter().filter_map(Value::as_object).collect();
        while let Some(id) = doomed.pop() {
            for (property, slot) in
                self.configuration.object(id).into_iter().flat_map(|object| &object.slots)
            {
                let opposite = self
                    .model
                    .property(*property)
                    .role
                    .as_ref()
                    .map(|role| self.model.property(role.opposite));
                if opposite.is_some_and(|opposite| self.is_link_end(opposite)) {
                    doomed.extend(slot.value.elements().iter().filter_map(Value::as_object));
                }
            }
            self.remove(id);
        }
        Ok(())
    }

    fn is_link_end(&self, role: &Property) -> bool {
        let class = &self.model.class(role.id.class).name;
        let mut links =
            self.specification.associations.iter().filter(|it| it.is_class && it.name == *class);
        links.any(|link| link.ends.iter().any(|end| end.role == role.name))
    }

    fn remove(&mut self, id: ObjectId) {
        if let Some(object) = self.configuration.object(id) {
            self.object_names.remove(&object.name);
        }
        self.configuration.destroy(self.model, id);
    }

    pub(crate) fn assign(&mut self, target: &str, value: &str) -> Outcome {
        self.store(target, |state, expected| state.evaluate(value, expected))
    }

    /// `value` is given the type that the target asks for.
    pub(crate) fn store(
        &mut self,
        target: &str,
        value: impl FnOnce(&Self, Option<&Type>) -> Outcome<Typed>,
    ) -> Outcome {
        match *self.parse(target)?.kind {
            ExpressionKind::Feature(Feature {
                source: Source::Implicit,
                name,
                arguments: None,
                ..
            }) => {
                let value = value(self, None)?;
                self.scopes.last_mut().map(|scope| scope.insert(name.text, value));
            }
            ExpressionKind::Feature(Feature {
                source: Source::Dot(owner),
                name,
                arguments: None,
                ..
            }) => {
                let object = self.object(&self.value_of(&owner, None)?.0)?;
                let property = self.property(object, &name.text)?;
                let (value, ty) = value(self, Some(&property.declared.ty))?;
                if property.is_derived || !conforms(&ty, &property.declared.ty, self.model) {
                    return Err(format!("`{}` cannot take that value", name.text));
                }
                self.configuration.set(self.model, object, property.id, Slot::fixed(value));
            }
            _ => return Err("only a variable or an attribute can be assigned".into()),
        }
        Ok(())
    }

    /// `openter` gives the commands up to `opexit` a `self` and the parameters.
    pub(crate) fn enter(&mut self, receiver: &str, name: &str, arguments: &[String]) -> Outcome {
        let receiver = self.evaluate(receiver, None)?;
        let operation = receiver
            .1
            .class()
            .and_then(|class| find_operation(self.model, class, name, arguments.len()));
        let operation =
            operation.ok_or_else(|| format!("the object has no such operation `{name}`"))?;
        let parameters = operation.parameters.iter().zip(arguments).map(|(parameter, argument)| {
            Ok((parameter.name.clone(), self.evaluate(argument, Some(&parameter.declared.ty))?))
        });
        let scope = parameters.chain([Ok(("self".into(), receiver))]).collect::<Outcome<_>>()?;
        self.scopes.push(scope);
        Ok(())
    }

    pub(crate) fn leave(&mut self) {
        self.scopes.truncate((self.scopes.len() - 1).max(1));
    }
}
