//! The state of a system: its objects, static properties and clock.

use std::collections::BTreeMap;
use std::sync::Arc;

use oclave_model::Name;
use oclave_model::ir::{ClassId, Classes, Declared, Model, Property, PropertyId, Type};
use rustc_hash::FxHashSet;

use crate::{Collection, ObjectId, Slot, Value};

/// A clone shares everything with its original until one of them changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Configuration {
    /// By id, with a gap for each destroyed object.
    objects: Arc<Vec<Option<Arc<Object>>>>,
    statics: Arc<BTreeMap<PropertyId, Slot>>,
    /// The value of `now`, in milliseconds.
    pub clock: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub name: Name,
    pub class: ClassId,
    /// Every one of `stored_properties`, in that order.
    pub slots: Vec<(PropertyId, Slot)>,
}

/// The attributes and roles that each instance of `class` holds: neither static nor derived.
pub fn stored_properties(model: &Model, class: ClassId) -> impl Iterator<Item = &Property> {
    let all = model.class(class).lineage.iter().flat_map(|&owner| &model.class(owner).properties);
    all.filter(|property| !property.is_static && !property.is_derived)
}

impl Object {
    /// An object with null or an empty collection in every property.
    pub fn blank(model: &Model, class: ClassId, name: Name) -> Self {
        let absent = |property: &Property| (property.id, Value::absent(&property.declared).into());
        Self { name, class, slots: stored_properties(model, class).map(absent).collect() }
    }

    #[inline]
    pub fn slot(&self, property: PropertyId) -> Option<&Slot> {
        self.slots.iter().find(|(id, _)| *id == property).map(|(_, slot)| slot)
    }
}

impl Configuration {
    /// Nothing if it was destroyed, or does not exist yet.
    #[inline]
    pub fn object(&self, object: ObjectId) -> Option<&Object> {
        self.objects.get(object.0 as usize)?.as_deref()
    }

    /// In order of creation.
    pub fn objects(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        let numbered = self.objects.iter().zip(0..);
        numbered.filter_map(|(object, id)| Some((ObjectId(id), object.as_deref()?)))
    }

    pub fn object_named(&self, name: &str) -> Option<ObjectId> {
        self.objects().find(|(_, object)| object.name == name).map(|(id, _)| id)
    }

    /// How many objects were ever added, which is also the next one's id.
    pub fn created(&self) -> usize {
        self.objects.len()
    }

    /// The objects of a class and of its subclasses.
    pub fn instances(&self, model: &Model, class: ClassId) -> impl Iterator<Item = ObjectId> {
        let is_leaf = model.class(class).children.is_empty();
        let belongs = move |other| other == class || !is_leaf && model.is_subclass(other, class);
        self.objects().filter(move |(_, object)| belongs(object.class)).map(|(id, _)| id)
    }

    /// Nothing for a derived property, or an object that does not exist or has no such property.
    #[inline]
    pub fn get(&self, object: ObjectId, property: PropertyId) -> Option<&Slot> {
        self.object(object)?.slot(property)
    }

    /// Nothing until it is set; the evaluator then reads its default value.
    pub fn get_static(&self, property: PropertyId) -> Option<&Slot> {
        self.statics.get(&property)
    }

    pub fn statics(&self) -> impl Iterator<Item = (PropertyId, &Slot)> {
        self.statics.iter().map(|(property, slot)| (*property, slot))
    }

    pub fn set_static(&mut self, model: &Model, property: PropertyId, mut slot: Slot) {
        slot.value = fitted(slot.value, &model.property(property).declared);
        Arc::make_mut(&mut self.statics).insert(property, slot);
    }

    /// Adds an object just as it is: the caller keeps opposite roles in step.
    pub fn insert(&mut self, object: Object) -> ObjectId {
        Arc::make_mut(&mut self.objects).push(Some(Arc::new(object)));
        ObjectId(self.objects.len() as u32 - 1)
    }

    pub fn rename(&mut self, object: ObjectId, name: Name) {
        if let Some(Some(object)) = Arc::make_mut(&mut self.objects).get_mut(object.0 as usize) {
            Arc::make_mut(object).name = name;
        }
    }

    /// Changes one slot alone: the caller keeps opposite roles in step.
    pub fn slot_mut(&mut self, object: ObjectId, property: PropertyId) -> Option<&mut Slot> {
        let object = Arc::make_mut(&mut self.objects).get_mut(object.0 as usize)?.as_mut()?;
        let mut slots = Arc::make_mut(object).slots.iter_mut();
        slots.find(|(id, _)| *id == property).map(|(_, slot)| slot)
    }

    /// Stores a value. For a role, old partners lose the object and new ones gain it; a new partner that
    /// can have only one leaves the one that it had. Multiplicities are for `validate` to check.
    pub fn set(&mut self, model: &Model, object: ObjectId, property: PropertyId, mut slot: Slot) {
        let declaration = model.property(property);
        slot.value = fitted(slot.value, &declaration.declared);
        let Some(role) = &declaration.role else {
            if let Some(stored) = self.slot_mut(object, property) {
                *stored = slot;
            }
            return;
        };
        let Some(stored) = self.slot_mut(object, property) else { return };
        let old = std::mem::replace(stored, slot.clone());
        let (before, after) = (partners(&old.value), partners(&slot.value));
        let opposite = |partner| End { object: partner, property: role.opposite };
        for partner in ids(&old.value).filter(|partner| !after.contains(partner)) {
            self.detach(opposite(partner), object, slot.is_open);
        }
        for partner in ids(&slot.value).filter(|partner| !before.contains(partner)) {
            self.attach(opposite(partner), End { object, property }, slot.is_open);
        }
    }

    /// Adds one object to a role or one value to a collection, without copying what is there.
    pub fn add(&mut self, model: &Model, object: ObjectId, property: PropertyId, item: Slot) {
        let declaration = model.property(property);
        let Some(stored) = self.slot_mut(object, property) else { return };
        let Value::Collection(collection) = &mut stored.value else {
            return self.set(model, object, property, item);
        };
        stored.is_open |= item.is_open;
        match (&declaration.role, item.value) {
            (Some(role), Value::Object(partner)) => {
                collection.insert(partner.into());
                let opposite = End { object: partner, property: role.opposite };
                self.attach(opposite, End { object, property }, item.is_open);
            }
            (Some(_), _) => {}
            (None, Value::Invalid) => stored.value = Value::Invalid,
            (None, value) => collection.insert(value),
        }
    }

    /// Removes an object and its links. Reading a property through any other reference gives `invalid`.
    pub fn destroy(&mut self, model: &Model, object: ObjectId) {
        let entry = Arc::make_mut(&mut self.objects).get_mut(object.0 as usize);
        let Some(gone) = entry.and_then(Option::take) else { return };
        for (property, slot) in &gone.slots {
            let Some(role) = &model.property(*property).role else { continue };
            for partner in ids(&slot.value) {
                self.detach(End { object: partner, property: role.opposite }, object, slot.is_open);
            }
        }
    }

    fn detach(&mut self, end: End, partner: ObjectId, is_open: bool) {
        let Some(slot) = self.slot_mut(end.object, end.property) else { return };
        slot.is_open |= is_open;
        match &mut slot.value {
            Value::Collection(collection) => collection.remove(&partner.into()),
            single if single.as_object() == Some(partner) => *single = Value::Null,
            _ => {}
        }
    }

    fn attach(&mut self, end: End, partner: End, is_open: bool) {
        let Some(slot) = self.slot_mut(end.object, end.property) else { return };
        if let Value::Collection(collection) = &mut slot.value {
            slot.is_open |= is_open;
            return collection.insert(partner.object.into());
        }
        let old = std::mem::replace(slot, Slot { value: partner.object.into(), is_open });
        if let Some(object) = old.value.as_object().filter(|&old| old != partner.object) {
            self.detach(End { object, ..partner }, end.object, is_open || old.is_open);
        }
    }
}

/// One object's end of an association.
#[derive(Clone, Copy)]
struct End {
    object: ObjectId,
    property: PropertyId,
}

fn ids(value: &Value) -> impl Iterator<Item = ObjectId> {
    value.elements().iter().filter_map(Value::as_object)
}

fn partners(value: &Value) -> FxHashSet<ObjectId> {
    ids(value).collect()
}

/// The value in the shape that is declared, so that a to-many property always holds its own kind.
pub(crate) fn fitted(value: Value, declared: &Declared) -> Value {
    match (&declared.ty, value) {
        (_, Value::Invalid) => Value::Invalid,
        (Type::Collection(kind, _), Value::Collection(collection)) => {
            Value::Collection(collection.converted(*kind))
        }
        (Type::Collection(kind, _), single) => {
            Value::Collection(Collection::new(*kind, single.elements().to_vec()))
        }
        (_, value) => value,
    }
}
