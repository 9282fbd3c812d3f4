//! The salsa database: imports, names, types, and a typed IR with its source map.

mod diagnostic;
pub mod ir;
mod sink;

pub use diagnostic::{Code, Diagnostic, Edit, Fix, Severity};
pub use oclave_syntax::{Name, TextRange, TextSize};
pub use sink::{Reference, Sink, Symbol};
