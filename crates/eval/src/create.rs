//! Makes objects with their default values, and whole configurations from snapshots.

use std::sync::Arc;

use itertools::Itertools;
use oclave_model::Name;
use oclave_model::ir::{ClassId, ClassKind, Classes, ExprKind, Model, PropertyId, Snapshot};
use rustc_hash::FxHashSet;

use crate::configuration::fitted;
use crate::{Configuration, Evaluator, Limit, Object, ObjectId, Slot, Value};

pub fn is_data_type(model: &Model, class: ClassId) -> bool {
    model.class(class).kind == ClassKind::DataType
}

/// A snapshot, made concrete.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loaded {
    pub configuration: Configuration,
    /// The snapshot's instances in order: the frame for expressions that name them.
    pub frame: Vec<Slot>,
    /// To-one roles that were given several objects, with all of them. Each holds the first.
    pub overfull: Vec<(ObjectId, PropertyId, Vec<ObjectId>)>,
}

impl Configuration {
    /// Adds an object with its default values.
    pub fn create(&mut self, model: &Model, class: ClassId, name: Name) -> Result<ObjectId, Limit> {
        let object = self.insert(Object::blank(model, class, name));
        self.apply_defaults(model, object, |_| false)?;
        Ok(object)
    }

    /// A new object under a name of its own, or an instance of a data type, with default values.
    pub fn instantiate(&mut self, model: &Model, class: ClassId) -> Result<Value, Limit> {
        if is_data_type(model, class) {
            return Ok(Value::Data(Arc::new(Evaluator::new(model, self).data(class, &[])?)));
        }
        let name = self.fresh_name(&model.class(class).name);
        self.create(model, class, name).map(Value::Object)
    }

    /// `newLoan1` for the first `Loan` that a run makes.
    fn fresh_name(&self, class: &str) -> Name {
        let stem = format!("new{}", class.replace(|c: char| !c.is_alphanumeric(), ""));
        let number =
            |(_, object): (_, &Object)| object.name.strip_prefix(&stem)?.parse::<u32>().ok();
        let last = self.objects().filter_map(number).max().unwrap_or(0);
        format!("{stem}{}", u64::from(last) + 1).into()
    }

    fn apply_defaults(
        &mut self,
        model: &Model,
        object: ObjectId,
        is_given: impl Fn(PropertyId) -> bool,
    ) -> Result<(), Limit> {
        let Some(class) = self.object(object).map(|object| object.class) else { return Ok(()) };
        if model.inherited_rules(class).all(|(_, rules)| rules.defaults.is_empty()) {
            return Ok(());
        }
        for property in crate::stored_properties(model, class).filter(|it| !is_given(it.id)) {
            if let Some(default) = model.default_value(class, property.id) {
                let value = Evaluator::new(model, self).evaluate(default, &[object.into()])?;
                self.set(model, object, property.id, value);
            }
        }
        Ok(())
    }

    /// An attribute with neither a value nor a default is null.
    pub fn load(model: &Model, snapshot: &Snapshot) -> Result<Loaded, Limit> {
        let mut configuration = Configuration::default();
        let mut frame = Vec::with_capacity(snapshot.objects.len());
        for instance in &snapshot.objects {
            frame.push(match is_data_type(model, instance.class) {
                true => Slot::default(),
                false => {
                    let object = Object::blank(model, instance.class, instance.name.clone());
                    configuration.insert(object).into()
                }
            });
        }
        let loaded = Loaded { configuration, frame, overfull: Vec::new() };
        let mut loader = Loader { model, snapshot, loaded, links: Vec::new() };
        loader.data_values()?;
        loader.values()?;
        loader.links();
        loader.defaults()?;
        Ok(loader.loaded)
    }
}

struct Loader<'a> {
    model: &'a Model,
    snapshot: &'a Snapshot,
    loaded: Loaded,
    /// `(object, role, partner)`, in the order written.
    links: Vec<(Value, PropertyId, Value)>,
}

impl Loader<'_> {
    /// Makes each instance of a data type after those that it holds. On a cycle it holds null.
    fn data_values(&mut self) -> Result<(), Limit> {
        let instances = &self.snapshot.objects;
        let is_data = |index: &usize| is_data_type(self.model, instances[*index].class);
        let mut pending: Vec<_> =
            (0..instances.len()).filter(is_data).map(|it| (it, false)).collect();
        let held = self.snapshot.links.iter().filter(|link| is_data(&(link.0 as usize)));
        let held = held.into_group_map_by(|link| link.0 as usize);
        let mut started = FxHashSet::default();
        while let Some((index, is_ready)) = pending.pop() {
            let (instance, links) = (&instances[index], held.get(&index).into_iter().flatten());
            if is_ready {
                let Loaded { configuration, frame, .. } = &self.loaded;
                let mut evaluator = Evaluator::new(self.model, configuration);
                let mut data = evaluator.data(instance.class, &[])?;
                for (property, value) in &instance.values {
                    let value = evaluator.evaluate(value, frame)?.value;
                    data.set(*property, fitted(value, &self.model.property(*property).declared));
                }
                for &&(_, role, target) in links {
                    if let Some((_, field)) = data.fields.iter_mut().find(|(id, _)| *id == role) {
                        hold(field, frame[target as usize].value.clone());
                    }
                }
                let data = evaluator.budget.admit(Value::Data(Arc::new(data)))?;
                self.loaded.frame[index] = data.into();
            } else if started.insert(index) {
                pending.push((index, true));
                let mut needed: Vec<_> = links.map(|link| link.2 as usize).collect();
                for (_, value) in &instance.values {
                    value.walk(&mut |part| {
                        if let ExprKind::Variable(variable) = &part.kind {
                            needed.push(variable.slot as usize);
                        }
                    });
                }
                pending.extend(needed.into_iter().filter(is_data).map(|index| (index, false)));
            }
        }
        Ok(())
    }

    fn values(&mut self) -> Result<(), Limit> {
        let Loaded { configuration, frame, .. } = &mut self.loaded;
        for (property, value) in &self.snapshot.statics {
            let value = Evaluator::new(self.model, configuration).evaluate(value, frame)?;
            configuration.set_static(self.model, *property, value);
        }
        for (instance, slot) in self.snapshot.objects.iter().zip(frame.iter()) {
            let Value::Object(object) = slot.value else { continue };
            for (property, value) in &instance.values {
                let value = Evaluator::new(self.model, configuration).evaluate(value, frame)?;
                if self.model.property(*property).role.is_some() {
                    let partners = value.value.elements().iter().cloned();
                    self.links.extend(partners.map(|partner| (object.into(), *property, partner)));
                } else {
                    configuration.set(self.model, object, *property, value);
                }
            }
        }
        Ok(())
    }

    /// Fills each role at once. What was written on a role's own side gives its order.
    fn links(&mut self) {
        let value = |index: u32| &self.loaded.frame[index as usize].value;
        let opposite = |role| self.model.property(role).role.as_ref().map(|role| role.opposite);
        let drawn = self.snapshot.links.iter();
        let drawn = drawn.map(|&(from, role, to)| (value(from).clone(), role, value(to).clone()));
        self.links.extend(drawn);
        let forward =
            |(from, role, to): &(Value, _, Value)| Some((from.as_object()?, *role, to.clone()));
        let backward = |(from, role, to): &(Value, _, Value)| {
            Some((to.as_object()?, opposite(*role)?, from.clone()))
        };
        let mut ends: Vec<_> = self.links.iter().filter_map(forward).collect();
        ends.extend(self.links.iter().filter_map(backward));
        ends.sort_by_key(|(object, role, _)| (*object, *role));
        for group in ends.chunk_by(|left, right| (left.0, left.1) == (right.0, right.1)) {
            let (object, role, first) = &group[0];
            let Some(slot) = self.loaded.configuration.slot_mut(*object, *role) else { continue };
            let partners = group.iter().map(|(_, _, partner)| partner);
            if let Value::Collection(collection) = &slot.value {
                let items = partners.unique().cloned().collect();
                slot.value = Value::collection(collection.kind(), items);
                continue;
            }
            slot.value = first.clone();
            if partners.clone().any(|partner| partner != first) {
                let all = partners.filter_map(Value::as_object).unique();
                self.loaded.overfull.push((*object, *role, all.collect()));
            }
        }
    }

    fn defaults(&mut self) -> Result<(), Limit> {
        let Loaded { configuration, frame, .. } = &mut self.loaded;
        for (instance, slot) in self.snapshot.objects.iter().zip(frame.iter()) {
            let Value::Object(object) = slot.value else { continue };
            let slots = configuration.object(object).into_iter().flat_map(|object| &object.slots);
            let filled = slots.filter(|(_, slot)| !slot.value.elements().is_empty());
            let given: Vec<_> = filled
                .map(|(id, _)| *id)
                .chain(instance.values.iter().map(|(id, _)| *id))
                .collect();
            configuration.apply_defaults(self.model, object, |id| given.contains(&id))?;
        }
        Ok(())
    }
}

fn hold(field: &mut Value, item: Value) {
    match field {
        Value::Collection(collection) => collection.insert(item),
        single => *single = item,
    }
}
