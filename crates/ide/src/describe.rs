//! Declarations and their rules, written back as OCL.

use itertools::Itertools;
use oclave_model::ir::{
    Class, ClassKind, Classes, Clause, Contract, Declared, Effect, Model, Multiplicity, Operation,
    Place, Property,
};

pub(crate) fn declared(classes: &dyn Classes, declared: &Declared) -> String {
    match declared.multiplicity {
        Multiplicity::ONE | Multiplicity::MANY => declared.ty.display(classes).to_string(),
        bounds => format!("{} [{bounds}]", declared.ty.display(classes)),
    }
}

pub(crate) fn parameters(classes: &dyn Classes, operation: &Operation) -> Vec<String> {
    let all = operation.parameters.iter();
    all.map(|it| format!("{} : {}", it.name, declared(classes, &it.declared))).collect()
}

fn clauses(model: &Model, keyword: &str, clauses: &[Clause]) -> Vec<String> {
    let line = |Clause { name, expr }: &Clause| {
        let name = name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
        format!("  {keyword}{name}: {}", expr.display(model))
    };
    clauses.iter().map(line).collect()
}

fn marks(marks: &[(bool, &str)]) -> String {
    marks.iter().filter(|(applies, _)| *applies).map(|(_, word)| format!(" {{{word}}}")).join("")
}

pub(crate) fn class(model: &Model, class: &Class) -> Vec<String> {
    let keyword = match class.kind {
        ClassKind::Interface => "interface",
        ClassKind::Enum => "enum",
        _ if class.is_abstract => "abstract class",
        ClassKind::Class | ClassKind::DataType => "class",
    };
    let parents = class.parents.iter().map(|&parent| &model.class(parent).name).join(", ");
    let joint = if parents.is_empty() { "" } else { " extends " };
    let mut lines = vec![format!("{keyword} {}{joint}{parents}", class.name)];
    lines.extend(class.literals.iter().map(|literal| format!("  {literal}")));
    let property = |it: &Property| format!("  {} : {}", it.name, declared(model, &it.declared));
    lines.extend(class.properties.iter().map(property));
    lines.extend(class.operations.iter().map(|it| format!("  {}", signature(model, it))));
    let rules = model.inherited_rules(class.id);
    lines.extend(rules.flat_map(|(_, rules)| clauses(model, "inv", &rules.invariants)));
    lines
}

pub(crate) fn property(model: &Model, property: &Property) -> Vec<String> {
    let Property { id, name, is_static, is_read_only, .. } = property;
    let (owner, ty) = (&model.class(id.class).name, declared(model, &property.declared));
    let marks = marks(&[(*is_static, "static"), (*is_read_only, "readOnly")]);
    let values =
        [("derive", model.derivation(id.class, *id)), ("init", model.default_value(id.class, *id))];
    let values = values
        .into_iter()
        .filter_map(|(word, it)| Some(format!("  {word}: {}", it?.display(model))));
    [format!("{owner}::{name} : {ty}{marks}")].into_iter().chain(values).collect()
}

fn signature(classes: &dyn Classes, operation: &Operation) -> String {
    let Operation { name, is_static, is_query, is_async, .. } = operation;
    let result = operation.result.as_ref().map(|it| format!(" : {}", declared(classes, it)));
    let marks = marks(&[(*is_static, "static"), (*is_query, "query"), (*is_async, "async")]);
    format!(
        "{name}({}){}{marks}",
        parameters(classes, operation).join(", "),
        result.unwrap_or_default()
    )
}

pub(crate) fn operation(model: &Model, operation: &Operation) -> Vec<String> {
    let owner = operation.id.class;
    let mut lines = vec![format!("{}::{}", model.class(owner).name, signature(model, operation))];
    if let Some((_, contract)) = model.contract(owner, operation.id) {
        lines.extend(clauses(model, "pre", &contract.preconditions));
        lines.extend(clauses(model, "post", &contract.postconditions));
        lines.extend(contract.body.iter().map(|body| format!("  body: {}", body.display(model))));
        lines.extend(frame(model, contract));
    }
    lines
}

/// What the postconditions change.
fn frame(model: &Model, contract: &Contract) -> Option<String> {
    let mut changed = Vec::new();
    Effect::for_each_place(&contract.effects, &mut |place| {
        let Place::Property { object, property } = place else { return };
        let name = &model.property(*property).name;
        let owner = object.as_ref().map(|object| object.display(model).to_string());
        changed.push(
            owner.filter(|it| it != "self").map_or(name.to_string(), |it| format!("{it}.{name}")),
        );
    });
    let changed =
        if changed.is_empty() { "nothing".into() } else { changed.iter().unique().join(", ") };
    (!contract.postconditions.is_empty()).then(|| format!("  -- changes {changed}"))
}
