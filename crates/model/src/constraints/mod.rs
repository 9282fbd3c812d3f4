//! From OCL text to each class's `Rules`.
//!
//! A passage is parsed once per text, and checked once per scope. Ranges stay relative to the passage
//! until they are published.

mod clauses;
mod passage;
mod rules;
mod signature;

pub(crate) use clauses::{Statement, checked};
pub(crate) use passage::{Attachment, Occurrence, Passage, document, passages};
pub use rules::{UseCase, use_cases};
pub(crate) use rules::{binding_diagnostics, class_rules, statements};
pub(crate) use signature::parameters_agree;

use crate::Name;
use crate::ir::{ClassId, OperationId, PropertyId};
use crate::scope::Sources;

/// A piece of OCL, and what it is about in one scope.
#[salsa::tracked(debug)]
pub(crate) struct Binding<'db> {
    #[returns(copy)]
    pub(crate) sources: Sources<'db>,
    pub(crate) source: Source<'db>,
    /// Whether its file is typed.
    #[tracked]
    #[returns(copy)]
    pub(crate) is_typed: bool,
    /// For each of its contexts. `None` for one that names nothing, which is reported.
    #[tracked]
    #[returns(deref)]
    pub(crate) targets: Vec<Option<Target>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub(crate) enum Source<'db> {
    Passage {
        passage: Passage<'db>,
        use_case: Option<Name>,
    },
    /// What follows an attribute's `=`.
    Default {
        class: ClassId,
        text: Name,
        is_derivation: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub(crate) class: ClassId,
    pub(crate) member: Member,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Member {
    None,
    Property(PropertyId),
    Operation(OperationId),
}
