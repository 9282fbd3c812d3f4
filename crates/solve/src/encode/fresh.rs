//! Values that the solver chooses, and what makes them easy to read.

use oclave_eval::{Value, is_data_type, stored_properties};
use oclave_model::Name;
use oclave_model::ir::{ClassId, Classes, CollectionKind, Declared, Multiplicity, Type};
use rustc_hash::FxHashMap;

use super::collection::{Collection, Item};
use super::value::{Kind, Shape, Symbolic};
use super::{Encoder, State};
use crate::term::{Sort, Term, Terms};

/// Data types that hold each other are cut off at this depth.
const DEEPEST_DATA: usize = 4;
const LONGEST_COLLECTION: u32 = 128;

/// What a readable witness looks like.
#[derive(Default)]
pub(crate) struct Taste {
    /// Links and elements, which should be absent.
    pub(super) extras: Vec<Term>,
    numbers: Vec<Term>,
    /// Each with the text that it should have.
    strings: Vec<(Term, Term)>,
    uses: FxHashMap<Name, u32>,
}

impl Taste {
    /// In falling order of importance.
    pub(crate) fn values(&self, terms: &Terms) -> [Vec<Term>; 4] {
        let numbers = || self.numbers.iter().copied();
        let ranges =
            [(-100, 100_000), (0, 100_000), (0, 100)].into_iter().flat_map(|(least, most)| {
                numbers()
                    .map(move |it| terms.between(terms.integer(least), it, terms.integer(most)))
            });
        let distinct =
            numbers().zip((2..100).cycle()).map(|(it, own)| terms.equal(it, terms.integer(own)));
        let whole = numbers().map(|it| terms.equal(it, terms.floor(it)));
        let telling =
            numbers().map(|it| terms.less(terms.integer(1), it)).chain(distinct).chain(whole);
        let named = self.strings.iter().map(|&(string, text)| terms.equal(string, text));
        let plain = named
            .clone()
            .zip(&self.strings)
            .map(|(is_named, it)| terms.or(is_named, terms.is_plain(it.0)));
        [ranges.collect(), telling.collect(), named.collect(), plain.collect()]
    }
}

/// Where a fresh value stands.
#[derive(Clone)]
pub(super) struct Origin {
    /// Strings are named after it.
    pub(super) name: Name,
    /// The value is a function of these.
    pub(super) parameters: Vec<Term>,
    /// Where its objects exist.
    pub(super) state: State,
    pub(super) depth: usize,
}

impl Encoder<'_> {
    /// A value that the environment chooses. It conforms to its declaration and its objects exist in
    /// `state`, wherever the guards of the enclosing calls of `under` hold.
    pub fn input(&mut self, name: &str, declared: &Declared, state: State) -> Symbolic {
        let origin = Origin { name: name.into(), parameters: Vec::new(), state, depth: 0 };
        let mut conditions = Vec::new();
        let Some(value) = self.fresh(declared, &origin, &mut conditions) else {
            return Symbolic::UNKNOWN;
        };
        conditions
            .extend([self.has_multiplicity(&value, declared), self.is_in_range(&value, declared)]);
        conditions.extend(self.data_rules(&value, declared, state).into_iter().map(|rule| rule.1));
        self.exclude(self.terms.not(self.terms.all(conditions)));
        value
    }

    /// Any value at all of a scalar type, null and invalid included.
    pub(super) fn arbitrary(&mut self, ty: &Type) -> Option<Symbolic> {
        let shape = match *ty {
            Type::Object(class) if is_data_type(self.model, class) => return None,
            Type::Object(class) if self.is_bounded() => {
                let slots = self.all_slots(class).into_iter().map(|slot| (slot, Term::TRUE));
                self.one_slot(slots.collect(), &mut Vec::new())
            }
            _ => {
                let (kind, sort) = scalar_kind(ty)?;
                Shape::Scalar(kind, self.terms.fresh_function(&self.scope, sort))
            }
        };
        let null = if shape == Shape::Nothing { Term::TRUE } else { self.any_truth() };
        Some(Symbolic { null, invalid: self.any_truth(), shape })
    }

    /// Adds to `conditions` what it takes for the value to be of the type. Sizes and ranges are left free.
    pub(super) fn fresh(
        &mut self,
        declared: &Declared,
        origin: &Origin,
        conditions: &mut Vec<Term>,
    ) -> Option<Symbolic> {
        let terms = self.terms;
        let mut own = Vec::new();
        let shape = self.fresh_shape(declared, origin, &mut own)?;
        let null = match shape {
            _ if !declared.is_nullable() => Term::FALSE,
            Shape::Nothing => Term::TRUE,
            _ => terms.fresh_function(&origin.parameters, Sort::Boolean),
        };
        conditions.push(terms.or(null, terms.all(own)));
        let null = terms.or(null, (shape == Shape::Nothing).into());
        Some(Symbolic { null, invalid: Term::FALSE, shape })
    }

    fn fresh_shape(
        &mut self,
        declared: &Declared,
        origin: &Origin,
        conditions: &mut Vec<Term>,
    ) -> Option<Shape> {
        let inner = Origin { depth: origin.depth + 1, ..origin.clone() };
        match &declared.ty {
            Type::Collection(CollectionKind::Collection, _) | Type::Any if !self.is_bounded() => {
                None
            }
            Type::Any => self.fresh_scalar(&Type::Integer, origin, conditions),
            Type::Collection(kind, element) => {
                let element = Declared::plain(Type::clone(element));
                let collection = match self.is_bounded() {
                    true => self.fresh_list(
                        (*kind, declared.multiplicity),
                        &element,
                        origin,
                        conditions,
                    ),
                    false => self.fresh_family(*kind, &element, origin, conditions),
                };
                Some(Symbolic::from(collection?).shape)
            }
            Type::Tuple(parts) => {
                let parts = parts.iter().map(|(name, ty)| {
                    let origin = Origin { name: name.clone(), ..inner.clone() };
                    Some((
                        name.clone(),
                        self.fresh(&Declared::plain(ty.clone()), &origin, conditions)?,
                    ))
                });
                Some(Symbolic::record(None, parts.collect::<Option<_>>()?)?.shape)
            }
            Type::Object(class) if is_data_type(self.model, *class) => {
                self.fresh_data(*class, inner, conditions)
            }
            Type::Object(class) if self.is_bounded() => {
                let instances = self.instances_of(*class, origin.state)?.items.into_iter();
                let slots = instances.map(|it| Some((it.element.scalar(Kind::Object)?, it.guard)));
                Some(self.one_slot(slots.collect::<Option<_>>()?, conditions))
            }
            Type::Void | Type::Invalid | Type::Error => Some(Shape::Nothing),
            ty => self.fresh_scalar(ty, origin, conditions),
        }
    }

    fn fresh_scalar(
        &mut self,
        ty: &Type,
        origin: &Origin,
        conditions: &mut Vec<Term>,
    ) -> Option<Shape> {
        let (terms, (kind, sort)) = (self.terms, scalar_kind(ty)?);
        let term = terms.fresh_function(&origin.parameters, sort);
        match (kind, ty) {
            (_, Type::Enum(class)) => {
                let last = self.model.class(*class).literals.len() as i64 - 1;
                conditions.push(terms.between(terms.integer(0), term, terms.integer(last)));
            }
            (_, Type::Object(class)) => {
                let instances = self.instances_of(*class, origin.state)?;
                conditions.push(self.includes(&instances, &Symbolic::object(term))?);
            }
            (Kind::Number, _) => self.taste.numbers.push(term),
            (Kind::String, _) => {
                let uses = self.taste.uses.entry(origin.name.clone()).or_default();
                *uses += 1;
                self.taste.strings.push((term, terms.string(&format!("{}{uses}", origin.name))));
            }
            _ => {}
        }
        Some(Shape::Scalar(kind, term))
    }

    /// One of the slots, each given with the condition under which it may be taken.
    fn one_slot(&mut self, slots: Vec<(Term, Term)>, conditions: &mut Vec<Term>) -> Shape {
        let terms = self.terms;
        let (mut cases, mut is_untaken) = (Vec::new(), Term::TRUE);
        for (place, &(slot, is_allowed)) in slots.iter().enumerate() {
            let is_last = place + 1 == slots.len();
            let takes = if is_last { Term::TRUE } else { terms.variable(Sort::Boolean) };
            cases.push((slot, terms.and(is_untaken, takes)));
            conditions.push(terms.implies(terms.and(is_untaken, takes), is_allowed));
            is_untaken = terms.and_not(is_untaken, takes);
        }
        let object = terms.one_of(cases);
        conditions.push(object.is_some().into());
        object.map_or(Shape::Nothing, |object| Shape::Scalar(Kind::Object, object))
    }

    fn fresh_data(
        &mut self,
        class: ClassId,
        origin: Origin,
        conditions: &mut Vec<Term>,
    ) -> Option<Shape> {
        let (model, concrete) = (self.model, self.concrete_classes(class));
        let Some(&class) = concrete.first().filter(|_| origin.depth <= DEEPEST_DATA) else {
            conditions.push(Term::FALSE);
            return self.is_bounded().then_some(Shape::Nothing);
        };
        if concrete.len() > 1 && !self.is_bounded() {
            return None;
        }
        let fields = stored_properties(model, class).map(|property| {
            let origin = Origin { name: property.name.clone(), ..origin.clone() };
            let declared = &property.declared;
            let value = match super::world::is_link_of_data(model, property) {
                true if self.is_bounded() => self.constant(&Value::absent(declared)),
                true => {
                    let optional =
                        Declared { multiplicity: Multiplicity::OPTIONAL, ..declared.clone() };
                    self.fresh(&optional, &origin, &mut Vec::new())?
                }
                false => self.fresh(declared, &origin, conditions)?,
            };
            Some((property.name.clone(), value))
        });
        Some(Symbolic::record(Some(class), fields.collect::<Option<_>>()?)?.shape)
    }

    fn fresh_list(
        &mut self,
        (kind, size): (CollectionKind, Multiplicity),
        element: &Declared,
        origin: &Origin,
        conditions: &mut Vec<Term>,
    ) -> Option<Collection> {
        let terms = self.terms;
        let length = self.bounds?.length().max(size.lower).min(size.upper.unwrap_or(u32::MAX));
        let length = if origin.depth > 2 { length.min(size.lower) } else { length };
        self.hints.note_multiplicity(None, size);
        let origin = Origin { depth: origin.depth + 1, ..origin.clone() };
        let (mut items, mut guard) = (Vec::new(), Term::TRUE);
        for _ in 0..length.min(LONGEST_COLLECTION) {
            guard = terms.and(guard, terms.variable(Sort::Boolean));
            self.taste.extras.push(guard);
            let mut own = Vec::new();
            items.push(Item::guarded(guard, self.fresh(element, &origin, &mut own)?));
            conditions.push(terms.implies(guard, terms.all(own)));
        }
        self.collection(kind, items)
    }

    /// A collection of any size: one element for each of some uninterpreted indices.
    fn fresh_family(
        &mut self,
        kind: CollectionKind,
        element: &Declared,
        origin: &Origin,
        conditions: &mut Vec<Term>,
    ) -> Option<Collection> {
        let (terms, index) = (self.terms, self.terms.open_variable(Sort::Object));
        let origin =
            Origin { parameters: [&origin.parameters[..], &[index]].concat(), ..origin.clone() };
        let guard = terms.fresh_function(&origin.parameters, Sort::Boolean);
        let mut own = Vec::new();
        let element = self.fresh(element, &origin, &mut own)?;
        conditions.push(terms.for_all(&[index], terms.implies(guard, terms.all(own))));
        self.collection(kind, vec![Item { variables: vec![index], guard, element }])
    }
}

pub(super) fn scalar_kind(ty: &Type) -> Option<(Kind, Sort)> {
    Some(match ty {
        Type::Boolean => (Kind::Boolean, Sort::Boolean),
        Type::Integer | Type::Date | Type::Instant => (Kind::Number, Sort::Integer),
        Type::Real => (Kind::Number, Sort::Real),
        Type::String | Type::Opaque(_) => (Kind::String, Sort::String),
        Type::Enum(class) => (Kind::Enum(*class), Sort::Integer),
        Type::Object(_) => (Kind::Object, Sort::Object),
        _ => return None,
    })
}
