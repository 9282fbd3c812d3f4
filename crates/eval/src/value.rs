//! OCL's values. `==`, hashing and ordering all agree with OCL's `=`.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use oclave_model::Name;
use oclave_model::ir::{ClassId, CollectionKind, Declared, Literal, PropertyId, Type};

use crate::Collection;

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Invalid,
    Boolean(bool),
    /// Also a `Date` or an `Instant`.
    Integer(i64),
    /// Only for what does not fit `Integer`: make it with `Value::from`.
    BigInteger(Arc<BigInt>),
    Real(Arc<BigRational>),
    /// Also a value of an opaque type.
    String(Name),
    Enum(ClassId, u32),
    Object(ObjectId),
    Data(Arc<Data>),
    Collection(Collection),
    /// Parts are sorted by name.
    Tuple(Arc<[(Name, Value)]>),
}

/// An object's place in its configuration. It is never used again after the object is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub u32);

/// An instance of a `<<dataType>>`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Data {
    pub class: ClassId,
    /// Every one of `stored_properties`, in that order.
    pub fields: Vec<(PropertyId, Value)>,
}

/// What a property or variable holds, or an expression gives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slot {
    pub value: Value,
    /// The model does not fix the value: this one is only a witness, which no test may expect.
    pub is_open: bool,
}

impl Slot {
    pub const fn fixed(value: Value) -> Self {
        Self { value, is_open: false }
    }

    pub const fn open(value: Value) -> Self {
        Self { value, is_open: true }
    }
}

impl<T: Into<Value>> From<T> for Slot {
    fn from(value: T) -> Self {
        Self::fixed(value.into())
    }
}

impl Data {
    pub fn get(&self, property: PropertyId) -> Option<&Value> {
        self.fields.iter().find(|(id, _)| *id == property).map(|(_, value)| value)
    }

    pub fn set(&mut self, property: PropertyId, value: Value) {
        if let Some(field) = self.fields.iter_mut().find(|(id, _)| *id == property) {
            field.1 = value;
        }
    }
}

impl Value {
    /// What a property holds before anything is stored in it: an empty collection, or null.
    pub fn absent(declared: &Declared) -> Self {
        match declared.ty {
            Type::Collection(kind, _) => Self::Collection(Collection::empty(kind)),
            _ => Self::Null,
        }
    }

    /// A plain value of a declared type, to stand in where the model fixes none. Null for an object.
    pub fn example(declared: &Declared) -> Self {
        match declared.ty {
            Type::Boolean => Self::Boolean(false),
            Type::Integer | Type::Real | Type::Date | Type::Instant => Self::Integer(0),
            Type::String | Type::Opaque(_) => Self::String(Name::default()),
            Type::Enum(class) => Self::Enum(class, 0),
            _ => Self::absent(declared),
        }
    }

    /// A collection of `items`, or `invalid` if one of them is.
    pub fn collection(kind: CollectionKind, items: Vec<Value>) -> Self {
        if items.iter().any(Value::is_invalid) {
            return Self::Invalid;
        }
        Self::Collection(Collection::new(kind, items))
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Boolean(true))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_invalid(&self) -> bool {
        matches!(self, Self::Invalid)
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self, Self::Null | Self::Invalid)
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Integer(_) | Self::BigInteger(_) | Self::Real(_))
    }

    pub fn as_boolean(&self) -> Option<bool> {
        if let Self::Boolean(value) = self { Some(*value) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Integer(value) = self { Some(*value) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn as_object(&self) -> Option<ObjectId> {
        if let Self::Object(object) = self { Some(*object) } else { None }
    }

    pub fn as_collection(&self) -> Option<&Collection> {
        if let Self::Collection(collection) = self { Some(collection) } else { None }
    }

    pub fn to_integer(&self) -> Option<BigInt> {
        match self {
            Self::Integer(value) => Some((*value).into()),
            Self::BigInteger(value) => Some((**value).clone()),
            _ => None,
        }
    }

    pub fn to_real(&self) -> Option<BigRational> {
        match self {
            Self::Real(value) => Some((**value).clone()),
            other => other.to_integer().map(BigRational::from_integer),
        }
    }

    /// The elements of a collection, nothing for an undefined value, and any other value alone.
    pub fn elements(&self) -> &[Value] {
        match self {
            Self::Null | Self::Invalid => &[],
            Self::Collection(collection) => collection.items(),
            single => std::slice::from_ref(single),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Null => 0,
            Self::Invalid => 1,
            Self::Boolean(_) => 2,
            Self::Integer(_) | Self::BigInteger(_) | Self::Real(_) => 3,
            Self::String(_) => 4,
            Self::Enum(..) => 5,
            Self::Object(_) => 6,
            Self::Data(_) => 7,
            Self::Collection(_) => 8,
            Self::Tuple(_) => 9,
        }
    }

    fn compare_compound(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Boolean(left), Self::Boolean(right)) => left.cmp(right),
            (Self::Real(left), Self::Real(right)) => left.cmp(right),
            (Self::String(left), Self::String(right)) => left.cmp(right),
            (Self::Enum(class, left), Self::Enum(other, right)) => {
                (class, left).cmp(&(other, right))
            }
            (Self::Data(left), Self::Data(right)) => left.cmp(right),
            (Self::Collection(left), Self::Collection(right)) => left.cmp(right),
            (Self::Tuple(left), Self::Tuple(right)) => left.cmp(right),
            _ if self.is_number() && other.is_number() => self.to_real().cmp(&other.to_real()),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left.cmp(right),
            (Self::Object(left), Self::Object(right)) => left.cmp(right),
            _ => self.compare_compound(other),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rank().hash(state);
        match self {
            Self::Null | Self::Invalid => {}
            Self::Boolean(value) => value.hash(state),
            Self::Integer(value) => value.hash(state),
            Self::BigInteger(value) => value.hash(state),
            Self::Real(value) if !value.is_integer() => (value.numer(), value.denom()).hash(state),
            Self::Real(value) => match value.numer().to_i64() {
                Some(small) => small.hash(state),
                None => value.numer().hash(state),
            },
            Self::String(text) => text.hash(state),
            Self::Enum(class, index) => (class, index).hash(state),
            Self::Object(object) => object.hash(state),
            Self::Data(data) => data.hash(state),
            Self::Collection(collection) => collection.hash(state),
            Self::Tuple(parts) => parts.hash(state),
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Boolean(value)
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self::Integer(value)
    }
}

impl From<BigInt> for Value {
    fn from(value: BigInt) -> Self {
        value.to_i64().map_or_else(|| Self::BigInteger(Arc::new(value)), Self::Integer)
    }
}

impl From<BigRational> for Value {
    fn from(value: BigRational) -> Self {
        Self::Real(Arc::new(value))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<ObjectId> for Value {
    fn from(object: ObjectId) -> Self {
        Self::Object(object)
    }
}

impl From<&Literal> for Value {
    #[inline]
    fn from(literal: &Literal) -> Self {
        match literal {
            Literal::Null => Self::Null,
            Literal::Invalid => Self::Invalid,
            Literal::Boolean(value) => Self::Boolean(*value),
            Literal::Integer(value) => {
                value.to_i64().map_or_else(|| value.clone().into(), Self::Integer)
            }
            Literal::Real(value) => (**value).clone().into(),
            Literal::String(text) => Self::String(text.clone()),
            Literal::Enum(class, index) => Self::Enum(*class, *index),
        }
    }
}
