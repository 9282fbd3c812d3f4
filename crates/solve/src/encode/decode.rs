//! A solution as a configuration and values.

use std::sync::Arc;

use oclave_eval::{Configuration, Data, Object, ObjectId, Value, stored_properties};
use oclave_model::Name;
use oclave_model::ir::{ClassId, Classes, Model, PropertyId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::value::{Kind, Shape};
use super::world::NO_OBJECT;
use super::{Encoder, Symbolic};
use crate::term::{Constant, Term};

/// The start state of a finished bounded encoding.
pub(crate) struct Picture {
    /// In the order of the objects' ids.
    slots: Vec<Slot>,
    values: Vec<((PropertyId, Term), Symbolic)>,
}

struct Slot {
    term: Term,
    number: i64,
    /// Absent for an object that a run creates.
    class: Option<ClassId>,
    is_used: Term,
}

impl Encoder<'_> {
    pub(crate) fn picture(&self) -> Picture {
        let slot = |term, class, is_used| Slot {
            term,
            number: self.terms.as_small_integer(term).unwrap_or_default(),
            class,
            is_used,
        };
        let start = self.world.active.values().flat_map(|slots| slots.iter());
        let start =
            start.map(|&it| slot(it, Some(self.world.slots[&it].0), self.world.slots[&it].1));
        let created = self.world.created.iter().map(|it| slot(it.object, None, it.guard));
        let mut slots: Vec<_> = start.chain(created).collect();
        slots.sort_by_key(|slot| slot.number);
        Picture { slots, values: self.world.start_values.clone().into_iter().collect() }
    }

    /// That no object is there without need, and then no link or element.
    pub(crate) fn sparseness(&self) -> [Vec<Term>; 2] {
        let slots = self.world.active.values().flat_map(|slots| slots.iter().enumerate());
        let mut slots: Vec<_> = slots.collect();
        slots.sort_by_key(|&(place, _)| std::cmp::Reverse(place));
        let objects = slots.into_iter().map(|(_, slot)| self.terms.not(self.world.slots[slot].1));
        [objects.collect(), self.taste.extras.iter().map(|&it| self.terms.not(it)).collect()]
    }

    /// The classes that have slots, with how many.
    pub(crate) fn slot_counts(&self) -> Vec<(Name, u32)> {
        let active = self.world.active.iter().filter(|(_, slots)| !slots.is_empty());
        active.map(|(&id, slots)| (self.model.class(id).name.clone(), slots.len() as u32)).collect()
    }
}

impl Picture {
    pub(crate) fn observe(&self, observed: &mut Vec<Term>) {
        observed.extend(self.slots.iter().map(|slot| slot.is_used));
        self.values.iter().for_each(|(_, value)| value.observe(observed));
    }
}

impl Symbolic {
    /// Adds the terms whose values it takes to decode this.
    pub(crate) fn observe(&self, observed: &mut Vec<Term>) {
        observed.extend([self.null, self.invalid]);
        match &self.shape {
            Shape::Nothing | Shape::Unknown => {}
            Shape::Scalar(_, term) => observed.push(*term),
            Shape::Record(record) => record.fields.iter().for_each(|it| it.1.observe(observed)),
            Shape::Collection(collection) => {
                for item in &collection.items {
                    observed.push(item.guard);
                    item.element.observe(observed);
                }
            }
        }
    }
}

pub(crate) struct Decoder<'a> {
    model: &'a Model,
    picture: &'a Picture,
    constants: FxHashMap<Term, &'a Constant>,
    /// By the number of the slot.
    ids: FxHashMap<i64, ObjectId>,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(
        model: &'a Model,
        picture: &'a Picture,
        constants: FxHashMap<Term, &'a Constant>,
    ) -> Self {
        let mut decoder = Self { model, picture, constants, ids: FxHashMap::default() };
        let used = picture.slots.iter().filter(|slot| decoder.holds(slot.is_used));
        decoder.ids = used.zip(0..).map(|(slot, id)| (slot.number, ObjectId(id))).collect();
        decoder
    }

    pub(crate) fn holds(&self, term: Term) -> bool {
        *self.constants[&term] == Constant::Boolean(true)
    }

    pub(crate) fn configuration(&self) -> Configuration {
        let mut configuration = Configuration::default();
        let (mut names, mut objects) = (Names::default(), FxHashMap::default());
        for slot in self.picture.slots.iter().filter(|slot| self.holds(slot.is_used)) {
            if let Some(class) = slot.class {
                let name = names.next(&self.model.class(class).name);
                objects.insert(
                    slot.term,
                    configuration.insert(Object::blank(self.model, class, name)),
                );
            }
        }
        for ((property, owner), value) in &self.picture.values {
            if *owner == NO_OBJECT {
                configuration.set_static(self.model, *property, self.value(value).into());
            } else if let Some(slot) =
                objects.get(owner).and_then(|&it| configuration.slot_mut(it, *property))
            {
                slot.value = self.value(value);
            }
        }
        configuration
    }

    /// What could not be encoded is `invalid`.
    pub(crate) fn value(&self, value: &Symbolic) -> Value {
        match &value.shape {
            _ if self.holds(value.invalid) => Value::Invalid,
            _ if self.holds(value.null) => Value::Null,
            Shape::Nothing | Shape::Unknown => Value::Invalid,
            Shape::Scalar(kind, term) => self.scalar(*kind, *term).unwrap_or(Value::Invalid),
            Shape::Record(record) => {
                let fields = record.fields.iter().map(|(name, it)| (name.clone(), self.value(it)));
                let Some(class) = record.class else { return Value::Tuple(fields.collect()) };
                let fields = stored_properties(self.model, class).zip(fields);
                let fields = fields.map(|(property, (_, value))| (property.id, value)).collect();
                Value::Data(Arc::new(Data { class, fields }))
            }
            Shape::Collection(collection) => {
                let present = collection.items.iter().filter(|item| self.holds(item.guard));
                Value::collection(
                    collection.kind,
                    present.map(|it| self.value(&it.element)).collect(),
                )
            }
        }
    }

    fn scalar(&self, kind: Kind, term: Term) -> Option<Value> {
        Some(match (kind, self.constants[&term].clone()) {
            (Kind::Enum(class), Constant::Integer(index)) => {
                Value::Enum(class, index.try_into().ok()?)
            }
            (Kind::Object, Constant::Integer(slot)) => {
                Value::Object(*self.ids.get(&slot.try_into().ok()?)?)
            }
            (_, Constant::Boolean(value)) => value.into(),
            (_, Constant::Integer(value)) => value.into(),
            (_, Constant::Real(value)) => (*value).into(),
            (_, Constant::String(text)) => text.as_str().into(),
        })
    }
}

/// Names objects after their classes: `account1`, `atm1`, `memberManager2`.
#[derive(Default)]
struct Names {
    counts: FxHashMap<String, u32>,
    taken: FxHashSet<String>,
}

impl Names {
    fn next(&mut self, class: &str) -> Name {
        let mut stem =
            heck::AsLowerCamelCase(class.rsplit("::").next().unwrap_or(class)).to_string();
        if !stem.starts_with(char::is_alphabetic) {
            stem.insert_str(0, "object");
        }
        let count = self.counts.entry(stem.clone()).or_default();
        loop {
            *count += 1;
            let name = format!("{stem}{count}");
            if self.taken.insert(name.clone()) {
                return name.into();
            }
        }
    }
}
