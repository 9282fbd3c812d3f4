//! Which objects there are, and their classes.

use std::rc::Rc;

use oclave_eval::is_data_type;
use oclave_model::ir::{ClassId, Classes, CollectionKind, Expr};

use super::State;
use crate::encode::collection::{Collection, Item};
use crate::encode::value::{Kind, Shape};
use crate::encode::{Encoder, Symbolic};
use crate::term::{Sort, Term};

/// Slots are numbered by class and then by place, and new objects come last, as the evaluator numbers them.
const SLOTS_PER_CLASS: usize = 1 << 16;
const FIRST_SPARE: u64 = 1 << 48;

impl Encoder<'_> {
    /// The start state, which `search` assumes to be valid.
    pub fn start(&self) -> State {
        self.world.start
    }

    /// The instantiable classes among a class and its descendants, in the model's order.
    pub fn concrete_classes(&self, class: ClassId) -> Vec<ClassId> {
        let mut classes = crate::search::concrete_classes(self.model, class);
        classes.sort_by_key(|class| self.world.numbers[class]);
        classes
    }

    /// `Class.allInstances()`.
    pub fn instances(&mut self, class: ClassId, state: State) -> Symbolic {
        self.instances_of(class, state).map_or(Symbolic::UNKNOWN, Symbolic::from)
    }

    /// Whether there is an object of exactly this concrete class.
    pub fn has_own_instance(&mut self, class: ClassId, state: State) -> Term {
        let Some(items) = self.own_instances(class, state) else { return self.any_truth() };
        self.terms.not(Collection::of(CollectionKind::Set, items).is_empty(self.terms))
    }

    /// Whether some object of the class, or of a subclass, meets a condition on `self`.
    pub fn has_instance_where(&mut self, class: ClassId, condition: &Expr, state: State) -> Term {
        let terms = self.terms;
        let Some(instances) = self.instances_of(class, state) else { return self.any_truth() };
        terms.any(instances.items.iter().map(|item| {
            let frame = std::slice::from_ref(&item.element);
            let value = self.for_item(item, |this| this.expression(condition, frame, state, state));
            item.some(terms, self.is_true(&value))
        }))
    }

    /// Whether the value is an object of exactly this class.
    pub fn is_type_of(&self, value: &Symbolic, class: ClassId) -> Term {
        self.is_among(value, &[class])
    }

    /// Whether the value is an object of this class or of a subclass.
    pub fn is_kind_of(&self, value: &Symbolic, class: ClassId) -> Term {
        self.is_among(value, &self.concrete_classes(class))
    }

    pub(in crate::encode) fn is_among(&self, value: &Symbolic, classes: &[ClassId]) -> Term {
        let belongs = match &value.shape {
            Shape::Unknown => return self.any_truth(),
            Shape::Scalar(Kind::Object, object) => self.has_class(*object, classes),
            Shape::Record(record) => record.class.is_some_and(|it| classes.contains(&it)).into(),
            _ => Term::FALSE,
        };
        self.terms.and(value.defined(self.terms), belongs)
    }

    pub(in crate::encode) fn has_class(&self, object: Term, classes: &[ClassId]) -> Term {
        let (terms, world) = (self.terms, &self.world);
        if self.is_bounded() {
            let cases = terms.cases(object);
            let matching = cases.iter().filter(|case| classes.contains(&world.slots[&case.0].0));
            let matching: Vec<_> = matching.map(|case| case.1).collect();
            return if matching.len() == cases.len() { Term::TRUE } else { terms.any(matching) };
        }
        if let Some(creation) = world.created.iter().find(|creation| creation.object == object) {
            return classes.contains(&creation.class).into();
        }
        let own = terms.replace(world.class, world.this, object);
        terms.any(classes.iter().map(|class| terms.equal(own, terms.integer(world.numbers[class]))))
    }

    /// Lets a concrete class have instances at the start, and gives its slots.
    pub(super) fn activate(&mut self, class: ClassId) -> Rc<[Term]> {
        let terms = self.terms;
        if let Some(slots) = self.world.active.get(&class) {
            return slots.clone();
        }
        let count = self.bounds.map_or(0, |bounds| bounds.slots(class)) as usize;
        let first = self.world.numbers[&class] * SLOTS_PER_CLASS;
        let slots: Rc<[Term]> =
            (first..first + count).map(|number| terms.integer(number)).collect();
        // Slots fill up in order, since it makes no difference which are used.
        let mut previous = Term::TRUE;
        for &slot in slots.iter() {
            let is_used = terms.variable(Sort::Boolean);
            self.assume(terms.implies(is_used, previous));
            self.world.slots.insert(slot, (class, is_used));
            previous = is_used;
        }
        self.world.active.insert(class, slots.clone());
        slots
    }

    /// The slots that may hold an instance of the class at the start.
    pub(super) fn start_slots(&mut self, class: ClassId) -> Vec<Term> {
        let classes = self.concrete_classes(class).into_iter();
        classes.flat_map(|class| self.activate(class).to_vec()).collect()
    }

    pub(in crate::encode) fn all_slots(&mut self, class: ClassId) -> Vec<Term> {
        let mut slots = self.start_slots(class);
        let spares = self.world.created.iter().filter(|it| self.model.is_subclass(it.class, class));
        slots.extend(spares.map(|creation| creation.object));
        slots
    }

    /// An object that is not there at the start, and differs from all others of its kind.
    pub(super) fn spare(&mut self, class: ClassId) -> Term {
        let terms = self.terms;
        if self.is_bounded() {
            let slot = terms.integer(FIRST_SPARE + self.world.created.len() as u64);
            self.world.slots.insert(slot, (class, Term::FALSE));
            return slot;
        }
        let object = terms.variable(Sort::Object);
        let others = self.world.created.iter().map(|other| terms.equal(other.object, object));
        let is_old = terms.any(others.chain([self.exists_at_start(object)]));
        self.assume(terms.and_not(self.has_class(object, &[class]), is_old));
        object
    }

    pub(super) fn exists_at_start(&self, object: Term) -> Term {
        let (terms, world) = (self.terms, &self.world);
        if self.is_bounded() {
            let cases = terms.cases(object);
            return terms.any(cases.iter().map(|case| terms.and(case.1, world.slots[&case.0].1)));
        }
        terms.replace(world.exists, world.this, object)
    }

    /// The objects that one of these concrete classes has at the start, as one item.
    pub(super) fn start_family(&mut self, classes: &[ClassId]) -> Item {
        classes.iter().for_each(|&class| drop(self.activate(class)));
        let object = self.terms.open_variable(Sort::Object);
        let guard = self.terms.and(self.exists_at_start(object), self.has_class(object, classes));
        Item { variables: vec![object], guard, element: Symbolic::object(object) }
    }

    /// The objects of exactly one class.
    pub(super) fn own_instances(&mut self, class: ClassId, state: State) -> Option<Vec<Item>> {
        let terms = self.terms;
        let mut items = Vec::new();
        if self.is_bounded() {
            for &slot in self.activate(class).iter() {
                items.push(Item::guarded(self.world.slots[&slot].1, Symbolic::object(slot)));
            }
        } else {
            items.push(self.start_family(&[class]));
        }
        let created = self.world.created.iter().filter(|creation| creation.class == class);
        items.extend(created.map(|it| Item::guarded(it.guard, Symbolic::object(it.object))));
        let remaining = items.iter().map(|item| {
            let is_gone = self.is_gone(item.element.scalar(Kind::Object)?, state);
            Some(item.only_if(terms, terms.not(is_gone)))
        });
        remaining.collect::<Option<_>>().filter(|_| !self.has_lost_count(state))
    }

    pub(in crate::encode) fn instances_of(
        &mut self,
        class: ClassId,
        state: State,
    ) -> Option<Collection> {
        let literals = 0..self.model.class(class).literals.len();
        let literal = |index| Shape::Scalar(Kind::Enum(class), self.terms.integer(index)).into();
        let mut items: Vec<_> = literals.map(|index| Item::certain(literal(index))).collect();
        for class in self.concrete_classes(class) {
            if !is_data_type(self.model, class) {
                items.extend(self.own_instances(class, state)?);
            }
        }
        Some(Collection::of(CollectionKind::Set, items))
    }
}
