//! Signatures whose bodies follow the OCL checker.
#![allow(unused_variables)]
use crate::ir::*;
use crate::*;
use std::sync::Arc;

/// A closed part of a model.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slice {
    pub model: Arc<Model>,
    /// One of its classes or constraints has an error, so results drawn from it cannot be trusted.
    pub has_errors: bool,
}

/// Every class that the file sees, with its constraints.
pub fn model(db: &dyn Db, file: SourceFile) -> Arc<Model> {
    Arc::default()
}

/// The classes that `roots` reach by generalisation, associations, types and OCL.
pub fn slice(db: &dyn Db, file: SourceFile, roots: &[ClassId]) -> Slice {
    Slice::default()
}

/// Whether the file, or one that it imports, has an error that this crate finds.
pub fn has_errors(db: &dyn Db, file: SourceFile) -> bool {
    false
}

/// All that this crate finds in a file, by position, with ranges relative to the file.
pub fn file_diagnostics(db: &dyn Db, file: SourceFile) -> Vec<Diagnostic> {
    Vec::new()
}

/// Makes a diagnostic's ranges relative to the unit's file. `None` if an `'@allow` silences it.
pub fn place<'db>(
    db: &'db dyn Db,
    unit: impl Into<Unit<'db>>,
    found: &Diagnostic,
) -> Option<Diagnostic> {
    None
}

/// The unit's diagnostics and references, with ranges relative to its text.
pub fn sink<'db>(db: &'db dyn Db, unit: impl Into<Unit<'db>>) -> Sink {
    Sink::default()
}

/// The names that the unit declares, which are among its references too.
pub fn declarations<'db>(db: &'db dyn Db, unit: impl Into<Unit<'db>>) -> &'db [Reference] {
    &[]
}

pub fn assumptions<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> &'db [Assumption] {
    &[]
}

/// Where a symbol of the file's scope is first declared.
pub fn symbol_location(db: &dyn Db, file: SourceFile, symbol: Symbol) -> Option<Location> {
    None
}

pub fn rule_location(db: &dyn Db, file: SourceFile, rule: Rule) -> Option<Location> {
    None
}

/// An object diagram. Ranges are relative to its text.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ObjectDiagram {
    pub name: Name,
    pub snapshot: Arc<Snapshot>,
    /// The name of each object, where it is declared.
    pub ranges: Vec<TextRange>,
    pub has_errors: bool,
}

/// The file's own object diagrams.
pub fn snapshots(db: &dyn Db, file: SourceFile) -> Vec<(Diagram<'_>, &ObjectDiagram)> {
    Vec::new()
}
