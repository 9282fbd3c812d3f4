//! Ids that survive edits to other classes.

/// A hash of the class's name, so that it needs no table and does not depend on the order of declarations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, salsa::SalsaValue)]
pub struct ClassId(u64);

impl ClassId {
    /// `name` is qualified by its packages only where the plain name is ambiguous.
    pub fn named(name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(name.as_bytes()))
    }
}

/// An attribute or role, by its place in the class that declares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PropertyId {
    pub class: ClassId,
    pub index: u32,
}

/// An operation, by its place in the class that declares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OperationId {
    pub class: ClassId,
    pub index: u32,
}

/// A constraint that can fail, or conflict with others. The source map knows where each stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rule {
    Invariant(ClassId, u32),
    Multiplicity(PropertyId),
    /// The range of a sized integer.
    Range(PropertyId),
    Precondition(OperationId, u32),
    Postcondition(OperationId, u32),
}
