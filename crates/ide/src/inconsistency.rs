//! `inconsistent-model`.

use itertools::Itertools;
use oclave_generate::Inconsistency;
use oclave_model::ir::Rule;
use oclave_model::{Code, Db, Diagnostic, Location, SourceFile};
use oclave_model::{rule_location, scope};
use oclave_syntax::Lines;

use crate::diagnostics::is_allowed_at;

/// It stands on the last of the conflicting rules that `file` holds. If it holds none, the fault is
/// another file's.
pub(crate) fn diagnostic(
    db: &dyn Db,
    file: SourceFile,
    found: &Inconsistency,
) -> Option<Diagnostic> {
    let locations = found.conflict.iter().filter_map(|&rule| rule_location(db, file, rule));
    let own = locations.filter(|location| location.file == file);
    let range = own.map(|location| location.range).max_by_key(|range| range.start())?;
    let classes = scope(db, file);
    let names = found.classes.iter().filter_map(|&class| classes.get(class));
    let names = names.map(|class| format!("`{}`", class.name)).join(" or ");
    let mut rules = found.conflict.iter().filter_map(|&rule| quote_rule(db, file, rule)).unique();
    let message = format!("no {names} can exist under these rules: {}", rules.join("; "));
    let diagnostic = Diagnostic::warning(Code::InconsistentModel, range, message);
    (!is_allowed_at(db, Location { file, range }, diagnostic.code))
        .then(|| diagnostic.with_help("Weaken or remove one of them."))
}

/// The line that states a rule, and where it is.
pub fn quote_rule(db: &dyn Db, file: SourceFile, rule: Rule) -> Option<String> {
    let Location { file, range } = rule_location(db, file, rule)?;
    let (lines, name) = (Lines::new(file.text(db)), file.path(db).file_name()?.display());
    Some(format!(
        "`{}` ({name}:{})",
        lines.around(range.start()).1.trim(),
        lines.number(range.start())
    ))
}
