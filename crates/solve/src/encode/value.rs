//! Symbolic OCL values, their choice and their equality.

use std::rc::Rc;

use oclave_eval::Value;
use oclave_model::Name;
use oclave_model::ir::{ClassId, Classes, CollectionKind, Declared, Type};

use super::Encoder;
use super::collection::{Collection, Item};
use crate::term::{Substitution, Term, Terms};

/// An OCL value in terms of the solver's variables. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symbolic {
    /// Counts only where `invalid` does not hold.
    pub(super) null: Term,
    pub(super) invalid: Term,
    /// Counts only where neither holds.
    pub(super) shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    /// It is always null or invalid.
    Nothing,
    Scalar(Kind, Term),
    Record(Rc<Record>),
    Collection(Rc<Collection>),
    /// It could not be encoded, and its flags mean nothing. It is never part of another value, and any
    /// scalar that is computed from it is left free.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Boolean,
    Number,
    String,
    Enum(ClassId),
    Object,
}

/// A tuple, or an instance of a data type with all of its stored properties.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Record {
    pub(super) class: Option<ClassId>,
    pub(super) fields: Vec<(Name, Symbolic)>,
}

impl From<Shape> for Symbolic {
    fn from(shape: Shape) -> Self {
        Self { null: Term::FALSE, invalid: Term::FALSE, shape }
    }
}

impl Symbolic {
    pub const NULL: Self = Self { null: Term::TRUE, invalid: Term::FALSE, shape: Shape::Nothing };
    pub const INVALID: Self =
        Self { null: Term::FALSE, invalid: Term::TRUE, shape: Shape::Nothing };
    pub(super) const UNKNOWN: Self =
        Self { null: Term::FALSE, invalid: Term::FALSE, shape: Shape::Unknown };

    pub fn boolean(term: Term) -> Self {
        Shape::Scalar(Kind::Boolean, term).into()
    }

    pub fn number(term: Term) -> Self {
        Shape::Scalar(Kind::Number, term).into()
    }

    pub(super) fn string(term: Term) -> Self {
        Shape::Scalar(Kind::String, term).into()
    }

    pub(super) fn object(term: Term) -> Self {
        Shape::Scalar(Kind::Object, term).into()
    }

    pub(super) fn record(class: Option<ClassId>, fields: Vec<(Name, Symbolic)>) -> Option<Self> {
        let is_known = fields.iter().all(|(_, field)| field.shape != Shape::Unknown);
        is_known.then(|| Shape::Record(Rc::new(Record { class, fields })).into())
    }

    /// The term of a number, which counts only where the value is defined.
    pub fn as_number(&self) -> Option<Term> {
        self.scalar(Kind::Number)
    }

    pub(super) fn scalar(&self, wanted: Kind) -> Option<Term> {
        match self.shape {
            Shape::Scalar(kind, term) if kind == wanted => Some(term),
            _ => None,
        }
    }

    /// Whether two values can look alike here and still differ in the order of a collection.
    pub(super) fn hides_order(&self) -> bool {
        match &self.shape {
            Shape::Collection(all) => {
                all.is_shuffled || all.items.iter().any(|item| item.element.hides_order())
            }
            Shape::Record(record) => record.fields.iter().any(|field| field.1.hides_order()),
            _ => false,
        }
    }

    pub(super) fn known(self) -> Option<Self> {
        (!matches!(self.shape, Shape::Unknown)).then_some(self)
    }

    pub(super) fn invalid_if(self, terms: &Terms, condition: Term) -> Self {
        Self { invalid: terms.or(self.invalid, condition), ..self }
    }

    pub(super) fn undefined(&self, terms: &Terms) -> Term {
        terms.or(self.null, self.invalid)
    }

    pub(super) fn defined(&self, terms: &Terms) -> Term {
        terms.not(self.undefined(terms))
    }

    pub(super) fn substituted(&self, terms: &Terms, substitution: &mut Substitution) -> Self {
        let shape = match &self.shape {
            Shape::Nothing | Shape::Unknown => self.shape.clone(),
            Shape::Scalar(kind, term) => {
                Shape::Scalar(*kind, terms.substitute(*term, substitution))
            }
            Shape::Record(record) => {
                let mut record = Record::clone(record);
                for (_, field) in &mut record.fields {
                    *field = field.substituted(terms, substitution);
                }
                Shape::Record(Rc::new(record))
            }
            Shape::Collection(collection) => {
                let items = collection.items.iter().map(|it| it.substituted(terms, substitution));
                Shape::Collection(Rc::new(Collection { items: items.collect(), ..**collection }))
            }
        };
        let [null, invalid] =
            [self.null, self.invalid].map(|it| terms.substitute(it, substitution));
        Self { null, invalid, shape }
    }
}

impl Encoder<'_> {
    /// False for null and invalid.
    pub fn is_true(&self, value: &Symbolic) -> Term {
        let holds = value.scalar(Kind::Boolean).unwrap_or(Term::FALSE);
        self.test(value, self.terms.and(value.defined(self.terms), holds))
    }

    /// False for null and invalid.
    pub fn is_false(&self, value: &Symbolic) -> Term {
        let holds = value.scalar(Kind::Boolean).unwrap_or(Term::TRUE);
        self.test(value, self.terms.and_not(value.defined(self.terms), holds))
    }

    pub fn is_null(&self, value: &Symbolic) -> Term {
        self.test(value, self.terms.and_not(value.null, value.invalid))
    }

    pub fn is_invalid(&self, value: &Symbolic) -> Term {
        self.test(value, value.invalid)
    }

    /// Neither null nor invalid.
    pub fn is_defined(&self, value: &Symbolic) -> Term {
        self.test(value, value.defined(self.terms))
    }

    fn test(&self, value: &Symbolic, result: Term) -> Term {
        if matches!(value.shape, Shape::Unknown) { self.any_truth() } else { result }
    }

    /// Stands for a condition that could not be encoded.
    pub(super) fn any_truth(&self) -> Term {
        self.terms.fresh_function(&self.scope, crate::Sort::Boolean)
    }

    /// A concrete value that holds no object.
    pub fn constant(&self, value: &Value) -> Symbolic {
        self.try_constant(value).unwrap_or(Symbolic::UNKNOWN)
    }

    fn try_constant(&self, value: &Value) -> Option<Symbolic> {
        /// Z3's alphabet ends here.
        const LAST_CHARACTER: char = '\u{2ffff}';
        let terms = self.terms;
        Some(match value {
            Value::Null => Symbolic::NULL,
            Value::Invalid => Symbolic::INVALID,
            Value::Boolean(value) => Symbolic::boolean((*value).into()),
            Value::Integer(_) | Value::BigInteger(_) => {
                Symbolic::number(terms.integer(value.to_integer()?))
            }
            Value::Real(_) => Symbolic::number(terms.real(value.to_real()?)),
            Value::String(text) if text.chars().all(|it| it <= LAST_CHARACTER) => {
                Symbolic::string(terms.string(text))
            }
            Value::Enum(class, index) => {
                Shape::Scalar(Kind::Enum(*class), terms.integer(*index)).into()
            }
            Value::Collection(collection) => {
                let items = collection.items().iter().map(|it| Item::certain(self.constant(it)));
                self.collection(collection.kind(), items.collect())?.into()
            }
            Value::Tuple(parts) => {
                let parts = parts.iter().map(|(name, part)| (name.clone(), self.constant(part)));
                Symbolic::record(None, parts.collect())?
            }
            Value::Data(data) => {
                let field = |(id, value): &(_, Value)| {
                    (self.model.property(*id).name.clone(), self.constant(value))
                };
                Symbolic::record(Some(data.class), data.fields.iter().map(field).collect())?
            }
            Value::String(_) | Value::Object(_) => return None,
        })
    }

    /// The value in the shape that is declared, as the evaluator stores it.
    pub fn fitted(&mut self, value: Symbolic, declared: &Declared) -> Symbolic {
        let Type::Collection(kind, _) = declared.ty else { return value };
        let fitted = self.members(&value).and_then(|members| match kind {
            CollectionKind::Collection => Some(members),
            kind => self.converted(members, kind),
        });
        fitted.map_or(Symbolic::UNKNOWN, |it| Symbolic { invalid: value.invalid, ..it.into() })
    }

    pub fn ite(&self, condition: Term, then: &Symbolic, otherwise: &Symbolic) -> Symbolic {
        self.choice(condition, then, otherwise).unwrap_or(Symbolic::UNKNOWN)
    }

    pub(super) fn choice(
        &self,
        condition: Term,
        then: &Symbolic,
        otherwise: &Symbolic,
    ) -> Option<Symbolic> {
        let terms = self.terms;
        let shape = match (&then.shape, &otherwise.shape) {
            _ if condition == Term::TRUE || then == otherwise => return then.clone().known(),
            _ if condition == Term::FALSE => return otherwise.clone().known(),
            (Shape::Unknown, _) | (_, Shape::Unknown) => return None,
            (Shape::Nothing, shape) | (shape, Shape::Nothing) => shape.clone(),
            (Shape::Scalar(kind, left), Shape::Scalar(other, right)) if kind == other => {
                Shape::Scalar(*kind, terms.ite(condition, *left, *right))
            }
            (Shape::Record(left), Shape::Record(right)) if left.is_like(right) => {
                let fields =
                    left.fields.iter().zip(&right.fields).map(|(left, right)| {
                        (left.0.clone(), self.ite(condition, &left.1, &right.1))
                    });
                Symbolic::record(left.class, fields.collect())?.shape
            }
            (Shape::Collection(left), Shape::Collection(right)) if left.kind == right.kind => {
                Shape::Collection(Rc::new(self.either_collection(condition, left, right)))
            }
            _ => return None,
        };
        let null = terms.ite(condition, then.null, otherwise.null);
        Some(Symbolic {
            null,
            invalid: terms.ite(condition, then.invalid, otherwise.invalid),
            shape,
        })
    }

    /// The value of the case that holds, and `invalid` if there is no case at all.
    pub(super) fn select(&self, mut cases: Vec<(Term, Symbolic)>) -> Option<Symbolic> {
        let last = cases.pop().map_or(Symbolic::INVALID, |case| case.1).known()?;
        cases.iter().rev().try_fold(last, |rest, (guard, value)| self.choice(*guard, value, &rest))
    }

    /// Whether OCL's `=` gives true.
    pub fn equal(&mut self, left: &Symbolic, right: &Symbolic) -> Term {
        let valid = self.terms.not(self.terms.or(left.invalid, right.invalid));
        match self.same(left, right) {
            Some(same) => self.terms.and(valid, same),
            None => self.any_truth(),
        }
    }

    /// Equality of two values that are not invalid.
    pub(super) fn same(&self, left: &Symbolic, right: &Symbolic) -> Option<Term> {
        let terms = self.terms;
        let same_content = match (&left.shape, &right.shape) {
            (Shape::Unknown, _) | (_, Shape::Unknown) => return None,
            (one, other) if one == other && !left.hides_order() => Term::TRUE,
            (Shape::Scalar(Kind::Object, left), Shape::Scalar(Kind::Object, right)) => {
                self.same_object(*left, *right)
            }
            (Shape::Scalar(kind, left), Shape::Scalar(other, right)) if kind == other => {
                terms.equal(*left, *right)
            }
            (Shape::Record(left), Shape::Record(right)) if left.is_like(right) => {
                let fields = left.fields.iter().zip(&right.fields);
                let fields = fields.map(|(left, right)| self.same(&left.1, &right.1));
                terms.all(fields.collect::<Option<Vec<_>>>()?)
            }
            (Shape::Collection(left), Shape::Collection(right)) if left.kind == right.kind => {
                self.same_collection(left, right)?
            }
            _ => Term::FALSE,
        };
        Some(terms.ite(left.null, right.null, terms.and_not(same_content, right.null)))
    }

    pub(super) fn same_object(&self, left: Term, right: Term) -> Term {
        match self.is_bounded() {
            true => self.terms.same_case(left, right),
            false => self.terms.equal(left, right),
        }
    }
}

impl Record {
    pub(super) fn is_like(&self, other: &Record) -> bool {
        let names = self.fields.iter().map(|field| &field.0);
        self.class == other.class && names.eq(other.fields.iter().map(|field| &field.0))
    }
}
