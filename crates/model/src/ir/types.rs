//! OCL's types.

use std::sync::Arc;

use super::ClassId;
use crate::Name;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Any,
    /// The type of `null`, and the result of an operation that has none.
    Void,
    Invalid,
    Boolean,
    Integer,
    Real,
    String,
    /// Its values are integers that count days.
    Date,
    /// Its values are integers that count milliseconds.
    Instant,
    Enum(ClassId),
    /// An instance of a class, an interface or a `<<dataType>>`.
    Object(ClassId),
    /// An undeclared type, which has equality and nothing else. Its values are strings.
    Opaque(Name),
    Collection(CollectionKind, Arc<Type>),
    /// Parts are sorted by name.
    Tuple(Arc<[(Name, Type)]>),
    /// Stands for a fault that is already reported, and conforms both ways so that it causes no more.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CollectionKind {
    /// Only types have this kind; values have one of the others.
    Collection,
    Set,
    OrderedSet,
    Bag,
    Sequence,
}

impl CollectionKind {
    pub fn is_unique(self) -> bool {
        matches!(self, Self::Set | Self::OrderedSet)
    }

    pub fn is_ordered(self) -> bool {
        matches!(self, Self::OrderedSet | Self::Sequence)
    }
}

impl Type {
    /// The element type of a collection, and any other type itself.
    pub fn element(&self) -> &Type {
        match self {
            Type::Collection(_, element) => element,
            other => other,
        }
    }

    /// The class of an object, or of the objects in a collection.
    pub fn class(&self) -> Option<ClassId> {
        match self.element() {
            Type::Object(class) => Some(*class),
            _ => None,
        }
    }
}

/// A type as an attribute, parameter or result declares it, with the limits that OCL's types do not carry.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Declared {
    pub ty: Type,
    /// `1` for a plain value, `0..1` where it may be null, and the size of a collection.
    pub multiplicity: Multiplicity,
    /// The least and greatest value of a sized integer such as `u8`, or of each element.
    pub range: Option<(i128, i128)>,
}

impl Declared {
    pub fn plain(ty: Type) -> Self {
        let many = matches!(ty, Type::Collection(..));
        Self {
            ty,
            multiplicity: if many { Multiplicity::MANY } else { Multiplicity::ONE },
            range: None,
        }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.ty, Type::Collection(..))
    }

    /// Whether an argument or a result may be null. Any that is an object may, unlike an attribute.
    pub fn passes_null(&self) -> bool {
        self.is_nullable() || matches!(self.ty, Type::Object(_) | Type::Opaque(_) | Type::Any)
    }

    pub fn is_nullable(&self) -> bool {
        !self.is_collection() && self.multiplicity.lower == 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Multiplicity {
    pub lower: u32,
    pub upper: Option<u32>,
}

impl Multiplicity {
    pub const ONE: Self = Self { lower: 1, upper: Some(1) };
    pub const OPTIONAL: Self = Self { lower: 0, upper: Some(1) };
    pub const MANY: Self = Self { lower: 0, upper: None };

    pub fn allows(self, count: usize) -> bool {
        count >= self.lower as usize && self.upper.is_none_or(|upper| count <= upper as usize)
    }
}

impl std::fmt::Display for Multiplicity {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.lower, self.upper) {
            (0, None) => write!(out, "*"),
            (lower, None) => write!(out, "{lower}..*"),
            (lower, Some(upper)) if lower == upper => write!(out, "{lower}"),
            (lower, Some(upper)) => write!(out, "{lower}..{upper}"),
        }
    }
}
