//! Gathers a unit's diagnostics and references.

use oclave_syntax::diagram::{Body, Text};

use crate::constraints::{binding_diagnostics, checked};
use crate::directives::{check_directives, is_allowed, unread};
use crate::schema::findings;
use crate::snapshot::object_diagram;
use crate::{
    Code, Db, Diagnostic, Diagram, Edit, Fix, Reference, Severity, Sink, SourceFile, Symbol,
    TextRange, TextSize, Unit, declarations, diagrams, file_range, is_typed, locate_exactly,
    parsed, visible_files,
};

/// With ranges relative to the unit's text, and before any `'@allow`.
#[salsa::tracked(returns(deref))]
pub fn unit_diagnostics<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Vec<Diagnostic> {
    let mut sink = Sink::default();
    check_directives(db, unit, &mut sink);
    let mut all = sink.diagnostics;
    if let Some(findings) = findings(db, unit) {
        all.extend_from_slice(findings.diagnostics(db));
        for placed in findings.bindings(db) {
            all.extend(
                binding_diagnostics(db, placed.binding)
                    .iter()
                    .map(|it| it.clone().moved_by(placed.offset)),
            );
        }
    }
    if let Unit::Diagram(diagram) = unit {
        let parsed = parsed(db, diagram);
        all.extend(object_diagram(db, diagram).iter().flat_map(|it| &it.sink.diagnostics).cloned());
        if !parsed.is_incomplete {
            all.extend(parsed.tree.errors.iter().map(Diagnostic::from));
            all.extend(unclosed_blocks(&parsed.tree));
        }
    }
    all
}

/// PlantUML draws these without a word, with all that follows inside.
fn unclosed_blocks(tree: &oclave_syntax::diagram::Diagram) -> Vec<Diagnostic> {
    let (Body::Class(structure) | Body::UseCase(structure)) = &tree.body else { return Vec::new() };
    let packages =
        structure.packages.iter().filter(|it| it.unclosed).map(|it| (&it.name, it.range));
    let entities =
        structure.entities.iter().filter(|it| it.unclosed).map(|it| (&it.name, it.range));
    let is_reported =
        |range: TextRange| tree.errors.iter().any(|error| range.contains_range(error.range));
    let warn = |(name, _): (&Text, _)| {
        Diagnostic::warning(
            Code::UnclosedBlock,
            name.range,
            format!("the `{{` of `{}` is never closed", name.text),
        )
        .with_help("Add a `}` where it ends.")
    };
    packages.chain(entities).filter(|(_, range)| !is_reported(*range)).map(warn).collect()
}

/// With ranges relative to the diagram's source.
#[salsa::tracked(returns(deref))]
fn source_diagnostics<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Vec<Diagnostic> {
    let (parsed, source) = (parsed(db, diagram), diagram.source(db));
    let mut all: Vec<_> = parsed.preprocessor_errors.iter().map(Diagnostic::from).collect();
    let first_line = TextRange::up_to(TextSize::of(source.lines().next().unwrap_or_default()));
    for (file, path) in &parsed.included {
        let line = || {
            source
                .lines()
                .find(|line| line.trim_start().starts_with('!') && line.contains(path.as_str()))
        };
        // The preprocessor reports a missing file itself, as PlantUML does.
        let Some(mut found) = unread(db, *file, &Text { text: path.clone(), range: first_line })
        else {
            continue;
        };
        if file.content(db) != &crate::Content::Missing {
            found.range =
                line().map_or(first_line, |line| crate::names::range_of(source, line.trim()));
            all.push(found);
        }
    }
    if diagram.is_unclosed(db) {
        let found =
            Diagnostic::warning(Code::UnclosedBlock, first_line, "this diagram is never closed");
        all.push(found.with_help("Add `@enduml` after its last line."));
    }
    all
}

/// Makes a diagnostic's ranges relative to the unit's file, and drops the fixes that would edit included
/// or generated text. In a file that is not typed, only a syntax error stays an error. `None` if an
/// `'@allow` silences it.
pub fn place<'db>(
    db: &'db dyn Db,
    unit: impl Into<Unit<'db>>,
    found: &Diagnostic,
) -> Option<Diagnostic> {
    let unit = unit.into();
    let file = unit.file(db);
    if matches!(unit, Unit::Diagram(diagram) if is_allowed(db, diagram, found)) {
        return None;
    }
    let place_edit = |edit: &Edit| {
        let location = locate_exactly(db, unit, edit.range).filter(|it| it.file == file)?;
        Some(Edit { range: location.range, text: edit.text.clone() })
    };
    let place_fix = |fix: &Fix| {
        Some(Fix {
            title: fix.title.clone(),
            edits: fix.edits.iter().map(place_edit).collect::<Option<_>>()?,
        })
    };
    let may_be_error = found.code == Code::Syntax || is_typed(db, file);
    Some(Diagnostic {
        severity: if may_be_error { found.severity } else { found.severity.max(Severity::Warning) },
        range: file_range(db, unit, found.range),
        fixes: found.fixes.iter().filter_map(place_fix).collect(),
        ..found.clone()
    })
}

/// All that this crate finds in a file, by position, with ranges relative to the file.
#[salsa::tracked(returns(clone))]
pub fn file_diagnostics(db: &dyn Db, file: SourceFile) -> Vec<Diagnostic> {
    let mut all = unit_diagnostics(db, Unit::File(file)).to_vec();
    for &diagram in diagrams(db, file) {
        all.extend(
            source_diagnostics(db, diagram)
                .iter()
                .map(|it| it.clone().moved_by(diagram.offset(db))),
        );
        all.extend(
            unit_diagnostics(db, diagram.into()).iter().filter_map(|it| place(db, diagram, it)),
        );
    }
    all.sort_by_key(|found| found.range.start());
    all.dedup();
    all
}

/// Checks a diagram's OCL from its last note to its first, for a thread that works towards another.
pub fn check_backwards<'db>(db: &'db dyn Db, diagram: Diagram<'db>) {
    for placed in
        findings(db, diagram.into()).iter().flat_map(|findings| findings.bindings(db)).rev()
    {
        binding_diagnostics(db, placed.binding);
    }
}

/// Whether the file, or one that it imports, has an error that this crate finds.
#[salsa::tracked(returns(copy))]
pub fn has_errors(db: &dyn Db, file: SourceFile) -> bool {
    let mut all = visible_files(db, file).iter().flat_map(|&file| file_diagnostics(db, file));
    all.any(|found| found.severity == Severity::Error)
}

/// The unit's diagnostics and references, with ranges relative to its text. It copies every reference, so
/// use [`file_diagnostics`] on each keystroke and this on request.
pub fn sink<'db>(db: &'db dyn Db, unit: impl Into<Unit<'db>>) -> Sink {
    let unit = unit.into();
    let mut sink = Sink::default();
    check_directives(db, unit, &mut sink);
    sink.diagnostics = unit_diagnostics(db, unit).to_vec();
    sink.references.extend(declarations(db, unit));
    if let Some(findings) = findings(db, unit) {
        sink.references.extend(findings.references(db));
        for placed in findings.bindings(db) {
            let references = &checked(db, placed.binding).sink.references;
            sink.references
                .extend(references.iter().map(|it| shifted_reference(it, placed.offset)));
        }
    }
    if let Unit::Diagram(diagram) = unit {
        sink.references
            .extend(object_diagram(db, diagram).iter().flat_map(|it| &it.sink.references));
    }
    sink.references.sort_by_key(|reference| reference.range.start());
    sink.references.dedup();
    sink
}

fn shifted_reference(reference: &Reference, offset: TextSize) -> Reference {
    let symbol = match reference.symbol {
        Symbol::Local(range) => Symbol::Local(range + offset),
        other => other,
    };
    Reference { range: reference.range + offset, symbol }
}
