//! Later states. A state is a chain of guarded writes, and a read replays the ones that concern it.

use oclave_eval::{Value, is_data_type, stored_properties};
use oclave_model::ir::{ClassId, Classes, Property, PropertyId};

use super::{NO_OBJECT, State, opposite};
use crate::encode::collection::{Collection, Item};
use crate::encode::value::{Kind, Shape};
use crate::encode::{Encoder, Symbolic};
use crate::term::Term;

#[derive(Clone)]
pub(super) struct Write {
    previous: Option<usize>,
    guard: Term,
    pub(super) change: Change,
}

#[derive(Clone)]
pub(super) enum Change {
    Set {
        object: Term,
        property: PropertyId,
        value: Symbolic,
        is_default: bool,
    },
    Create(Term, ClassId),
    /// With a class that the object is an instance of.
    Destroy(Term, ClassId),
    /// It was written in a way that could not be encoded.
    Forget(PropertyId),
    /// Objects of the class were created in a way that could not be encoded.
    LoseCount(ClassId),
}

pub(in crate::encode) struct Creation {
    pub(in crate::encode) object: Term,
    pub(in crate::encode) guard: Term,
    pub(super) class: ClassId,
}

impl Encoder<'_> {
    /// The writes that lead to a state, last first, each with its number.
    pub(super) fn history(&self, state: State) -> impl Iterator<Item = (usize, &Write)> {
        let writes = &self.world.writes;
        std::iter::successors(state.last_write, |&it| writes[it].previous)
            .map(|it| (it, &writes[it]))
    }

    fn write(&mut self, state: &mut State, guard: Term, change: Change) {
        if guard != Term::FALSE {
            self.world.writes.push(Write { previous: state.last_write, guard, change });
            state.last_write = Some(self.world.writes.len() - 1);
        }
    }

    /// Where `guard` holds, stores a value and keeps the opposite role in step. The object of a static
    /// property is ignored, and nothing happens to one that is undefined or destroyed.
    pub fn set(
        &mut self,
        state: &mut State,
        guard: Term,
        place: (&Symbolic, PropertyId),
        value: Symbolic,
    ) {
        let (owner, property) = place;
        let declaration = self.model.property(property);
        let (object, guard) = match owner.shape {
            _ if declaration.is_static => (NO_OBJECT, guard),
            Shape::Scalar(Kind::Object, object) => {
                (object, self.terms.and(guard, self.exists(owner, *state)))
            }
            Shape::Unknown => return self.forget(state, property),
            _ => return,
        };
        let value = self.fitted(value, &declaration.declared);
        self.write(state, guard, Change::Set { object, property, value, is_default: false });
    }

    pub(in crate::encode) fn forget(&mut self, state: &mut State, property: PropertyId) {
        self.write(state, Term::TRUE, Change::Forget(property));
    }

    pub(in crate::encode) fn lose_count(&mut self, state: &mut State, class: ClassId) {
        self.write(state, Term::TRUE, Change::LoseCount(class));
        for property in stored_properties(self.model, class) {
            self.forget(state, property.id);
        }
    }

    pub(super) fn has_lost_count(&self, state: State) -> bool {
        self.history(state).any(|(_, write)| matches!(write.change, Change::LoseCount(_)))
    }

    /// Where `guard` holds, makes an object with its default values. Objects that one run creates must be
    /// encoded in the order in which it creates them.
    pub fn create(&mut self, state: &mut State, guard: Term, class: ClassId) -> Symbolic {
        let model = self.model;
        if is_data_type(model, class) {
            return self.data(class, &[], *state).unwrap_or(Symbolic::UNKNOWN);
        }
        if guard == Term::FALSE {
            return Symbolic::NULL;
        }
        let object = self.spare(class);
        self.world.created.push(Creation { object, guard, class });
        self.write(state, guard, Change::Create(object, class));
        for property in stored_properties(model, class) {
            let Some(default) = model.default_value(class, property.id) else { continue };
            let value = self
                .under(guard, |this| this.call(default, vec![Symbolic::object(object)], *state));
            let value = self.fitted(value, &property.declared);
            self.write(
                state,
                guard,
                Change::Set { object, property: property.id, value, is_default: true },
            );
        }
        Symbolic::object(object)
    }

    /// Where `guard` holds, removes an instance of `class`, or of a subclass, with its links.
    pub fn destroy(&mut self, state: &mut State, guard: Term, object: &Symbolic, class: ClassId) {
        let guard = self.terms.and(guard, self.is_defined(object));
        let object = match object.shape {
            Shape::Unknown => self.arbitrary(&oclave_model::ir::Type::Object(class)),
            _ => Some(object.clone()),
        };
        if let Some(object) = object.and_then(|object| object.scalar(Kind::Object)) {
            self.world.has_destroyed = true;
            self.write(state, guard, Change::Destroy(object, class));
        }
    }

    /// Whether the value is an object that is there in this state.
    pub fn exists(&self, value: &Symbolic, state: State) -> Term {
        match value.shape {
            Shape::Unknown => self.any_truth(),
            Shape::Scalar(Kind::Object, object) => {
                self.terms.and_not(value.defined(self.terms), self.is_gone(object, state))
            }
            _ => Term::FALSE,
        }
    }

    /// Whether an object that exists at some time is destroyed by now, or is yet to be created.
    pub(in crate::encode) fn is_gone(&self, object: Term, state: State) -> Term {
        let terms = self.terms;
        if self.world.created.is_empty() && !self.world.has_destroyed {
            return Term::FALSE;
        }
        let mut unborn: Vec<_> =
            self.world.created.iter().map(|creation| creation.object).collect();
        let mut ways = Vec::new();
        for (_, write) in self.history(state) {
            match write.change {
                Change::Create(created, _) => unborn.retain(|&other| other != created),
                Change::Destroy(other, _) => {
                    ways.push(terms.and(write.guard, self.same_object(other, object)))
                }
                _ => {}
            }
        }
        terms.any(unborn.into_iter().map(|other| self.same_object(other, object)).chain(ways))
    }

    /// Whether `oclIsNew` gives true for an object.
    pub(in crate::encode) fn is_new(
        &self,
        object: Term,
        state: State,
        earlier: State,
    ) -> Option<Term> {
        let is_new = self.terms.and_not(self.is_gone(object, earlier), self.is_gone(object, state));
        (!self.has_lost_count(state)).then_some(is_new)
    }

    /// Whether this end of this object was set after `earlier`, other than to its default.
    pub fn was_set(&self, place: (&Symbolic, PropertyId), state: State, earlier: State) -> Term {
        let owner =
            place.0.scalar(Kind::Object).filter(|_| !self.model.property(place.1).is_static);
        let since =
            self.history(state).take_while(|(number, _)| Some(*number) > earlier.last_write);
        self.terms.any(since.map(|(_, write)| match write.change {
            Change::Set { object, property, is_default: false, .. } if property == place.1 => {
                let is_same = owner.map_or(Term::TRUE, |owner| self.same_object(owner, object));
                self.terms.and(write.guard, is_same)
            }
            _ => Term::FALSE,
        }))
    }

    /// What a stored property of an object holds, if the object is there.
    pub(in crate::encode) fn stored(
        &mut self,
        property: &Property,
        object: Term,
        state: State,
    ) -> Option<Symbolic> {
        if !self.is_bounded() || object == NO_OBJECT {
            return self.replayed(property, object, state);
        }
        let mut values = Vec::new();
        for &(slot, condition) in self.terms.cases(object).iter() {
            if self.model.is_subclass(self.world.slots[&slot].0, property.id.class) {
                values.push((condition, self.replayed(property, slot, state)?));
            }
        }
        self.select(values)
    }

    fn replayed(&mut self, property: &Property, object: Term, state: State) -> Option<Symbolic> {
        let other_end = opposite(self.model, property).map(|it| it.id);
        let concerns = |id: PropertyId| id == property.id || Some(id) == other_end;
        let (mut pending, mut known) = (Vec::new(), None);
        for (number, write) in self.history(state) {
            match write.change {
                Change::Forget(id) if concerns(id) => return None,
                Change::Set { property, .. } if concerns(property) => {}
                Change::Destroy(..) if other_end.is_some() => {}
                Change::Create(_, class)
                    if !property.is_static && self.model.is_subclass(class, property.id.class) => {}
                _ => continue,
            }
            known = self.world.values.get(&(property.id, object, number)).cloned();
            if known.is_some() {
                break;
            }
            pending.push((number, write.clone()));
        }
        let is_spare = self.world.created.iter().any(|creation| creation.object == object);
        let mut value = known.unwrap_or_else(|| match object {
            NO_OBJECT => self.static_start_value(property),
            _ if is_spare => self.constant(&Value::absent(&property.declared)),
            _ => self.start_value(property, object),
        });
        for (number, write) in pending.into_iter().rev() {
            value = self.after(&write, (property, object), value).unwrap_or(Symbolic::UNKNOWN);
            self.world.values.insert((property.id, object, number), value.clone());
        }
        value.known()
    }

    /// What a place holds after one write, given what it held before.
    fn after(
        &self,
        write: &Write,
        (property, object): (&Property, Term),
        mut held: Symbolic,
    ) -> Option<Symbolic> {
        let terms = self.terms;
        let is_same =
            |other| if object == NO_OBJECT { Term::TRUE } else { self.same_object(other, object) };
        match &write.change {
            Change::Create(created, _) => self.choice(
                is_same(*created),
                &self.constant(&Value::absent(&property.declared)),
                &held,
            ),
            Change::Destroy(gone, _) => self.detached(&held, write.guard, &only(*gone)),
            Change::Set { object: owner, property: written, value, .. } => {
                let other_end = opposite(self.model, property);
                if other_end.is_some_and(|end| end.id == *written) {
                    let is_partner =
                        self.includes(&self.members(value)?, &Symbolic::object(object))?;
                    held = self.detached(
                        &held,
                        terms.and_not(write.guard, is_partner),
                        &only(*owner),
                    )?;
                    held = self.attached(&held, terms.and(write.guard, is_partner), *owner)?;
                }
                if *written == property.id {
                    // A partner that can have only one leaves the one that it had.
                    if other_end.is_some_and(|end| !end.declared.is_collection()) {
                        held = self.detached(&held, write.guard, &self.members(value)?)?;
                    }
                    held = self.choice(terms.and(write.guard, is_same(*owner)), value, &held)?;
                }
                Some(held)
            }
            Change::Forget(_) | Change::LoseCount(_) => None,
        }
    }

    fn detached(&self, held: &Symbolic, guard: Term, partners: &Collection) -> Option<Symbolic> {
        let terms = self.terms;
        let leaves = |partner: &Symbolic| Some(terms.and(guard, self.includes(partners, partner)?));
        match &held.shape {
            Shape::Collection(all) => {
                let rest = self.filtered(all, |partner| Some(terms.not(leaves(partner)?)))?;
                Some(Symbolic { invalid: held.invalid, ..rest.into() })
            }
            _ => {
                Some(Symbolic { null: terms.or(held.null, leaves(held)?), ..held.clone().known()? })
            }
        }
    }

    fn attached(&self, held: &Symbolic, guard: Term, partner: Term) -> Option<Symbolic> {
        let partner = Symbolic::object(partner);
        let Shape::Collection(all) = &held.shape else { return self.choice(guard, &partner, held) };
        let is_new = self.terms.and_not(guard, self.includes(all, &partner)?);
        let all = self.including(all, Item::guarded(is_new, partner))?;
        Some(Symbolic { invalid: held.invalid, ..all.into() })
    }
}

fn only(object: Term) -> Collection {
    let item = Item::certain(Symbolic::object(object));
    Collection::of(oclave_model::ir::CollectionKind::Set, vec![item])
}
