//! A file's diagnostics, by position, with ranges relative to the file.

use oclave_model::{Db, Diagnostic, SourceFile, diagrams, place};

use crate::inquiry::{Verdicts, solver_diagnostics};

/// Everything that is found on each keystroke.
pub fn diagnostics(db: &dyn Db, file: SourceFile) -> Vec<Diagnostic> {
    all_diagnostics(db, file, &Verdicts::new())
}

/// The same with the solver's, from verdicts that may be older than the text.
pub fn all_diagnostics(db: &dyn Db, file: SourceFile, verdicts: &Verdicts) -> Vec<Diagnostic> {
    let mut found = oclave_model::file_diagnostics(db, file);
    found.extend_from_slice(oclave_eval::constraint_diagnostics(db, file));
    for &diagram in diagrams(db, file) {
        let own = oclave_flow::lowered(db, diagram).into_iter().flat_map(|it| &it.sink.diagnostics);
        found.extend(own.filter_map(|diagnostic| place(db, diagram, diagnostic)));
    }
    found.extend(solver_diagnostics(db, file, verdicts));
    found.sort_by_key(|diagnostic| diagnostic.range.start());
    found.dedup();
    found
}
