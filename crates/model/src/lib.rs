//! The salsa database: imports, names, types, and a typed IR with its source map.

pub mod check;
mod constraints;
mod database;
mod diagnostic;
mod diagram;
mod directives;
pub mod ir;
mod location;
mod missing;
mod names;
mod outline;
mod report;
mod schema;
mod scope;
mod sink;
mod slice;
mod snapshot;
mod source_map;
pub mod testing;
#[cfg(test)]
mod tests;
mod value;

pub use constraints::{UseCase, use_cases};
pub use database::{Content, Database, Db, Loader, Settings, SourceFile, normalize};
pub use diagnostic::{Code, Diagnostic, Edit, Fix, Severity};
pub use diagram::{Diagram, Parsed, Unit, diagrams, file_kind, parsed, units};
pub use directives::{Allowance, Context, Import, allowances, context, imports, requirements};
pub use location::{Location, file_range, locate, locate_exactly};
pub use missing::{Missing, PROBE, Sought};
pub use names::{resolve_class, resolve_operation, resolve_property};
pub use oclave_syntax::{Name, TextRange, TextSize};
pub use outline::{has_numbered_messages, is_typed};
pub use report::{check_backwards, file_diagnostics, has_errors, place, sink, unit_diagnostics};
pub use schema::Assumption;
pub use scope::{Scope, scope, visible_files};
pub use sink::{Reference, Sink, Symbol};
pub use slice::{Mentions, Slice, model, slice, whole_slice};
pub use snapshot::{ObjectDiagram, SnapshotBuilder, object_diagram, snapshots};
pub use source_map::{assumptions, declarations, rule_location, symbol_location};
