//! The diagnostics of each keystroke.

use oclave_model::{Db, Diagnostic, SourceFile};

/// Everything that is found without the solver, by position, with ranges relative to the file.
pub fn diagnostics(db: &dyn Db, file: SourceFile) -> Vec<Diagnostic> {
    oclave_model::file_diagnostics(db, file)
}
