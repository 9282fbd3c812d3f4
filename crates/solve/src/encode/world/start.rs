//! What properties hold in the start state.

use oclave_model::ir::{Classes, CollectionKind, Property, Type};

use super::{NO_OBJECT, opposite};
use crate::encode::collection::{Collection, Item};
use crate::encode::fresh::Origin;
use crate::encode::value::{Kind, Shape};
use crate::encode::{Encoder, Symbolic};
use crate::term::{Sort, Substitution, Term};

impl Encoder<'_> {
    /// `object` is a slot, any object if there are no bounds, or `NO_OBJECT`.
    pub(super) fn start_value(&mut self, property: &Property, object: Term) -> Symbolic {
        let is_pattern = !self.is_bounded() && object != NO_OBJECT;
        let key = (property.id, if is_pattern { self.world.this } else { object });
        if !self.world.start_values.contains_key(&key) {
            let scope = std::mem::take(&mut self.scope);
            let value = match opposite(self.model, property) {
                Some(opposite) if self.is_bounded() => {
                    Some(self.linked_slots(property, opposite, object))
                }
                Some(opposite) => self.linked_objects(property, opposite),
                None => self.attribute(property, key.1),
            };
            self.scope = scope;
            self.world.start_values.entry(key).or_insert(value.unwrap_or(Symbolic::UNKNOWN));
        }
        let value = &self.world.start_values[&key];
        match is_pattern {
            true => value.substituted(self.terms, &mut Substitution::from_iter([(key.1, object)])),
            false => value.clone(),
        }
    }

    fn attribute(&mut self, property: &Property, object: Term) -> Option<Symbolic> {
        let is_pattern = object == self.world.this;
        let parameters = if is_pattern { vec![object] } else { Vec::new() };
        let origin =
            Origin { name: property.name.clone(), parameters, state: self.start(), depth: 0 };
        let mut conditions = Vec::new();
        let value = self.fresh(&property.declared, &origin, &mut conditions)?;
        let matters = if object == NO_OBJECT { Term::TRUE } else { self.owns(property, object) };
        self.assume(self.terms.implies(matters, self.terms.all(conditions)));
        Some(value)
    }

    /// Whether the object is there at the start and has the property.
    fn owns(&self, property: &Property, object: Term) -> Term {
        let owners = self.concrete_classes(property.id.class);
        self.terms.and(self.exists_at_start(object), self.has_class(object, &owners))
    }

    fn linked_slots(&mut self, role: &Property, opposite: &Property, slot: Term) -> Symbolic {
        let terms = self.terms;
        self.world.used_roles.extend([role.id, opposite.id]);
        self.hints.note_multiplicity(Some(opposite.id.class), role.declared.multiplicity);
        let (owners, partners) =
            (self.start_slots(role.id.class), self.start_slots(opposite.id.class));
        let own_place = (owners.iter().position(|&it| it == slot).unwrap_or(0), owners.len());
        let mut links = Vec::new();
        for (place, &partner) in partners.iter().enumerate() {
            if self.bounds.is_some_and(|bounds| bounds.may_link(own_place, (place, partners.len())))
            {
                links.push((partner, self.link((role, slot), (opposite, partner))));
            }
        }
        if let Type::Collection(kind, _) = role.declared.ty {
            let items = links.iter().map(|&(it, link)| Item::guarded(link, Symbolic::object(it)));
            return Collection::of(kind, items.collect()).into();
        }
        let count = terms.count(links.iter().map(|link| link.1));
        self.assume(terms.less_or_equal(count, terms.integer(1)));
        let mut null = terms.equal(count, terms.integer(0));
        let Some(partner) = terms.one_of(links) else { return Symbolic::NULL };
        // Saying here that a mandatory role is filled keeps "null" out of all that reads it.
        if !role.declared.is_nullable() {
            self.assume(terms.not(terms.and(self.exists_at_start(slot), null)));
            null = Term::FALSE;
        }
        Symbolic { null, ..Symbolic::object(partner) }
    }

    fn link(&mut self, one: (&Property, Term), other: (&Property, Term)) -> Term {
        let terms = self.terms;
        let key = (one.0.id, one.1, other.1).min((other.0.id, other.1, one.1));
        if let Some(&link) = self.world.links.get(&key) {
            return link;
        }
        let link = terms.variable(Sort::Boolean);
        let both_exist = terms.and(self.exists_at_start(one.1), self.exists_at_start(other.1));
        self.assume(terms.implies(link, both_exist));
        self.taste.extras.push(link);
        self.world.links.insert(key, link);
        link
    }

    /// Defines both ends of an association as functions of `this`, and gives the first.
    fn linked_objects(&mut self, role: &Property, opposite: &Property) -> Option<Symbolic> {
        let (terms, this) = (self.terms, self.world.this);
        self.world.used_roles.extend([role.id, opposite.id]);
        let partner = |end: &Property| {
            let null = terms.fresh_function(&[this], Sort::Boolean);
            let object = Symbolic::object(terms.fresh_function(&[this], Sort::Object));
            (!end.declared.is_collection()).then_some(Symbolic { null, ..object })
        };
        let (ends, partners) = ([role, opposite], [role, opposite].map(partner));
        let other = terms.open_variable(Sort::Object);
        let relation = terms.fresh_function(&[this, other], Sort::Boolean);
        // Whether `to` is in that end's role of `from`.
        let is_linked = |side: usize, from: Term, to: Term| {
            let (side, from, to) =
                if partners[1 - side].is_some() { (1 - side, to, from) } else { (side, from, to) };
            let Some(partner) = &partners[side] else {
                let (first, second) = if side == 0 { (from, to) } else { (to, from) };
                return terms.substitute(
                    relation,
                    &mut [(this, first), (other, second)].into_iter().collect(),
                );
            };
            let partner = partner.substituted(terms, &mut [(this, from)].into_iter().collect());
            let object = partner.scalar(Kind::Object).unwrap_or(to);
            terms.and_not(terms.equal(object, to), partner.null)
        };
        for side in [0, 1] {
            let candidates = self.start_family(&self.concrete_classes(ends[1 - side].id.class));
            let candidate = candidates.variables[0];
            let linked = candidates.only_if(terms, is_linked(side, this, candidate));
            let value = match (&partners[side], &ends[side].declared.ty) {
                (Some(partner @ Symbolic { shape: Shape::Scalar(_, object), .. }), _) => {
                    let has_partner = terms.and_not(self.owns(ends[side], this), partner.null);
                    self.assume(
                        terms.implies(has_partner, terms.replace(linked.guard, candidate, *object)),
                    );
                    partner.clone()
                }
                (_, Type::Collection(kind, _)) => Collection::of(*kind, vec![linked]).into(),
                _ => Collection::of(CollectionKind::Set, vec![linked]).into(),
            };
            self.world.start_values.insert((ends[side].id, this), value);
        }
        self.world.start_values.get(&(role.id, this)).cloned()
    }

    /// A read-only static property with a default is a constant.
    pub(super) fn static_start_value(&mut self, property: &Property) -> Symbolic {
        let default = self.model.rules(property.id.class).defaults.get(&property.id);
        match default.filter(|_| self.model.property(property.id).is_read_only) {
            Some(default) => {
                let value = self.call(default, vec![Symbolic::NULL], self.start());
                self.fitted(value, &property.declared)
            }
            None => self.start_value(property, NO_OBJECT),
        }
    }
}
