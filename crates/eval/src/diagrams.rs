//! Checks a file's object diagrams against its classes.

use oclave_model::ir::{Classes, CollectionKind, Model, Rule};
use oclave_model::{Code, Db, Diagnostic, ObjectDiagram, SourceFile, TextRange};

use crate::violation::{invariant_name, wrong_count};
use crate::{Configuration, Evaluator, Limit, Loaded, ObjectId, Value, validate};

/// Explaining a violation costs as much as finding it, and nobody reads more.
const MOST_REPORTED: usize = 100;

/// The `constraint-violated` diagnostics of a file, with ranges relative to it. Nothing in an untyped file is
/// an error, so it has none.
#[salsa::tracked(returns(deref))]
pub fn constraint_diagnostics(db: &dyn Db, file: SourceFile) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if !oclave_model::is_typed(db, file) {
        return found;
    }
    for (diagram, _) in oclave_model::snapshots(db, file) {
        let violations = violations(db, diagram).iter();
        found.extend(violations.filter_map(|it| oclave_model::place(db, diagram, it)));
    }
    found
}

#[salsa::tracked(returns(deref))]
fn violations<'db>(db: &'db dyn Db, diagram: oclave_model::Diagram<'db>) -> Vec<Diagnostic> {
    let file = diagram.file(db);
    let mut snapshots = oclave_model::snapshots(db, file).into_iter();
    let Some((_, objects)) = snapshots.find(|(other, _)| *other == diagram) else {
        return Vec::new();
    };
    let classes: Vec<_> = objects.snapshot.objects.iter().map(|object| object.class).collect();
    let slice = oclave_model::slice(db, file, &classes);
    if objects.has_errors || slice.has_errors || objects.ranges.is_empty() {
        return Vec::new();
    }
    check(&slice.model, objects)
}

fn check(model: &Model, diagram: &ObjectDiagram) -> Vec<Diagnostic> {
    let unchecked = |what: String, limit: Limit| {
        let message = format!("{what} was not checked: {limit}");
        vec![Diagnostic::warning(Code::ConstraintViolated, diagram.ranges[0], message)]
    };
    let loaded = match Configuration::load(model, &diagram.snapshot) {
        Ok(loaded) => loaded,
        Err(limit) => return unchecked("this diagram".into(), limit),
    };
    let violations = match validate(model, &loaded.configuration) {
        Ok(violations) => violations,
        Err(stopped) => return unchecked(rule_name(model, stopped.rule), stopped.limit),
    };
    // Instances of data types have no id, so the objects' ranges are the others, in order.
    let ranges = loaded.frame.iter().zip(&diagram.ranges);
    let ranges: Vec<TextRange> = ranges
        .filter(|(slot, _)| slot.value.as_object().is_some())
        .map(|(_, range)| *range)
        .collect();
    let error = |object: Option<ObjectId>, message| {
        let range = object.map_or(diagram.ranges[0], |object| ranges[object.0 as usize]);
        Diagnostic::error(Code::ConstraintViolated, range, message)
    };
    let violations = violations.iter().filter(|violation| !violation.is_open);
    let broken = violations.map(|it| error(it.object, it.message(model, &loaded.configuration)));
    let overfull =
        overfull_roles(model, &loaded).map(|(object, message)| error(Some(object), message));
    overfull.chain(broken).take(MOST_REPORTED).collect()
}

fn overfull_roles<'a>(
    model: &'a Model,
    loaded: &'a Loaded,
) -> impl Iterator<Item = (ObjectId, String)> {
    let evaluator = Evaluator::new(model, &loaded.configuration);
    loaded.overfull.iter().map(move |(object, role, partners)| {
        let role = model.property(*role);
        let path = format!("{}.{}", evaluator.shortened(&(*object).into()), role.name);
        let partners = partners.iter().copied().map(Value::Object).collect();
        let partners = Value::collection(CollectionKind::Set, partners);
        (*object, wrong_count(&path, role, &partners, &evaluator))
    })
}

fn rule_name(model: &Model, rule: Rule) -> String {
    match rule {
        Rule::Invariant(class, index) => invariant_name(model, class, index),
        Rule::Multiplicity(property) | Rule::Range(property) => {
            format!("`{}`", model.property(property).name)
        }
        Rule::Precondition(operation, _) | Rule::Postcondition(operation, _) => {
            format!("`{}`", model.operation(operation).name)
        }
    }
}
