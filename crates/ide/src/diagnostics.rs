//! A file's diagnostics, by position, with ranges relative to the file.

use oclave_coverage::Criteria;
use oclave_model::{Code, Database, Db, Diagnostic, Location, SourceFile, Unit, diagrams, place};

use crate::inquiry::{Verdicts, solver_diagnostics};
use crate::lenses::with_lens_criteria;
use crate::suites;

/// Everything that is found on each keystroke.
pub fn diagnostics(db: &dyn Db, file: SourceFile) -> Vec<Diagnostic> {
    all_diagnostics(db, file, Criteria::default(), &Verdicts::new())
}

/// The same with the solver's, from verdicts that may be older than the text. The criteria change
/// no result; passing the project's saves running a suite twice.
pub fn all_diagnostics(
    db: &dyn Db,
    file: SourceFile,
    criteria: Criteria,
    verdicts: &Verdicts,
) -> Vec<Diagnostic> {
    if file.has_extension(db, "suite") {
        return suites::diagnostics(db, file, with_lens_criteria(criteria));
    }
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

/// Whether an `'@allow` for the code stands before a place in a file. It is known by ranges in a diagram's
/// expanded text, so it is not found where the preprocessor changed that.
pub(crate) fn is_allowed_at(db: &dyn Db, Location { file, range }: Location, code: Code) -> bool {
    let holder = diagrams(db, file).iter().rfind(|it| it.offset(db) <= range.start());
    holder.filter(|&&it| Unit::from(it).text(db) == &**it.source(db)).is_some_and(|&diagram| {
        place(db, diagram, &Diagnostic::warning(code, range - diagram.offset(db), "")).is_none()
    })
}

/// Runs `work`, which checks the file from its start, while another thread checks it from its end.
pub fn on_two_cores<T>(db: &Database, file: SourceFile, work: impl FnOnce() -> T) -> T {
    /// Below this, starting a thread costs more than it saves.
    const SHORTEST: usize = 100_000;
    if file.text(db).len() < SHORTEST {
        return work();
    }
    let other = db.clone();
    let helper = crate::spawn("backwards", move || {
        for &diagram in diagrams(&other, file).iter().rev() {
            oclave_model::check_backwards(&other, diagram);
            oclave_flow::lowered(&other, diagram);
        }
    });
    let result = work();
    // A panic there happens in `work` too, which reports it.
    let _ = helper.join();
    result
}
