//! Evaluates an expression that someone typed, over a file's object diagram.

use oclave_model::check::{Environment, Named, check_expression};
use oclave_model::ir::{Snapshot, Type};
use oclave_model::{Db, Diagnostic, Name, Severity, Sink, SourceFile, TextSize};

use crate::{Configuration, Evaluator, Limit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The value as an OCL literal.
    pub literal: String,
    /// OCL or the model allows other values too.
    pub is_open: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unanswered {
    /// The expression's errors, with ranges relative to it.
    Expression(Vec<Diagnostic>),
    /// No object diagram has the name that was asked for. These do exist.
    NoSuchDiagram(Vec<Name>),
    Limit(Limit),
}

/// Objects go by their names in the object diagram called `diagram`, or else in the file's first. The
/// file's own errors are for the caller to report.
pub fn answer(
    db: &dyn Db,
    file: SourceFile,
    diagram: Option<&str>,
    expression: &str,
) -> Result<Answer, Unanswered> {
    let diagrams = oclave_model::snapshots(db, file);
    let nothing = Snapshot::default();
    let snapshot = match diagrams.iter().find(|(_, it)| diagram.is_none_or(|name| it.name == name))
    {
        Some((_, found)) => &found.snapshot,
        None if diagram.is_none() => &nothing,
        None => {
            return Err(Unanswered::NoSuchDiagram(
                diagrams.iter().map(|(_, it)| it.name.clone()).collect(),
            ));
        }
    };
    let objects = snapshot.objects.iter().zip(0..);
    let objects: Vec<_> = objects
        .map(|(it, slot)| Named::slot(slot, it.name.clone(), Type::Object(it.class), None))
        .collect();
    let parsed = oclave_syntax::ocl::parse_expression(expression, TextSize::default());
    let mut sink = Sink {
        diagnostics: parsed.errors.iter().map(Diagnostic::from).collect(),
        ..Sink::default()
    };
    let environment = Environment { variables: &objects, ..Environment::default() };
    let expr = check_expression(
        &parsed.tree,
        &environment,
        None,
        &oclave_model::scope(db, file),
        &mut sink,
    );
    sink.diagnostics.retain(|found| found.severity == Severity::Error);
    if !sink.diagnostics.is_empty() {
        return Err(Unanswered::Expression(sink.diagnostics));
    }
    let model = oclave_model::model(db, file);
    let loaded = Configuration::load(&model, snapshot).map_err(Unanswered::Limit)?;
    let result = Evaluator::new(&model, &loaded.configuration).evaluate(&expr, &loaded.frame);
    let result = result.map_err(Unanswered::Limit)?;
    let literal = result.value.display(&model, &loaded.configuration).to_string();
    Ok(Answer { literal, is_open: result.is_open })
}
