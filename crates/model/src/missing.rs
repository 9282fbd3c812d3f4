//! What an unknown name was expected to be. Editors declare it from this, and complete it.

use crate::Name;
use crate::ir::{ClassId, Type};

/// A name that no model has. An editor writes it at the cursor to learn what could stand there, so it is
/// reported even where other faults would hide it.
pub const PROBE: &str = "oclave_cursor_";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Missing {
    pub name: Name,
    pub sought: Sought,
    /// The types of a call's arguments.
    pub arguments: Option<Vec<Type>>,
    /// The type that its place calls for.
    pub hint: Option<Type>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sought {
    Class,
    Property(ClassId),
    /// Any operation, query or not.
    Operation(ClassId),
    /// After `.` or `->` in an expression.
    Member(Type),
    /// After `Class::`.
    Static(ClassId),
    /// A name by itself: a variable, or a member of one of `sources`, innermost first.
    Value {
        variables: Vec<(Name, Type)>,
        sources: Vec<Type>,
    },
}

impl Missing {
    pub(crate) fn new(name: &Name, sought: Sought) -> Self {
        Self { name: name.clone(), sought, arguments: None, hint: None }
    }
}
