//! Everything with a position that checking produces, kept apart from the IR.

use crate::ir::{ClassId, OperationId, PropertyId};
use crate::{Diagnostic, TextRange};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sink {
    pub diagnostics: Vec<Diagnostic>,
    pub references: Vec<Reference>,
    /// Pairs that are one thing because they have one name, as a lifeline and a role are.
    pub ties: Vec<[Symbol; 2]>,
}

/// A name in the text, and what it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub range: TextRange,
    pub symbol: Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub enum Symbol {
    Class(ClassId),
    Property(PropertyId),
    Operation(OperationId),
    Parameter(OperationId, u32),
    EnumLiteral(ClassId, u32),
    /// A name that means something in this text alone, by the range that declares it.
    Local(TextRange),
}

impl Sink {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub fn refer(&mut self, range: TextRange, symbol: Symbol) {
        self.references.push(Reference { range, symbol });
    }
}
