//! A configuration as someone wrote it: an object diagram, or the `given` of a test.

use super::{ClassId, Expr, PropertyId};
use crate::Name;

/// In its expressions, variable `n` is object `n`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Snapshot {
    pub objects: Vec<Instance>,
    /// `(from, role, to)`: object `to` is in that role of object `from`.
    pub links: Vec<(u32, PropertyId, u32)>,
    pub statics: Vec<(PropertyId, Expr)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub name: Name,
    pub class: ClassId,
    /// Attributes and roles. Whatever is left out has its default value, or none.
    pub values: Vec<(PropertyId, Expr)>,
}
