//! Source text in, and a model or its diagnostics out.

mod classes;
mod constraints;
mod corpus;
mod files;
mod incremental;
mod objects;

use std::fmt::Write;

use itertools::Itertools;

use crate::ir::{Class, ClassKind, Classes, Declared, Model, Multiplicity};
use crate::{Db, SourceFile, file_diagnostics, model, testing};

/// Text that has no `@startuml` becomes one diagram.
fn wrapped(text: &str) -> String {
    if text.contains("@startuml") { text.into() } else { format!("@startuml\n{text}\n@enduml\n") }
}

fn assert_lines(actual: &str, expected: &str) {
    let clean = |text: &str| text.lines().map(str::trim).filter(|line| !line.is_empty()).join("\n");
    assert!(
        clean(actual) == clean(expected),
        "expected:\n{}\n\nfound:\n{}",
        clean(expected),
        clean(actual)
    );
}

/// `expected` lists the diagnostics, and then each class with its members and rules.
#[track_caller]
fn check(text: &str, expected: &str) {
    let (db, file) = testing::single(&wrapped(text));
    assert_lines(&(diagnostics(&db, file) + &describe(&model(&db, file))), expected);
}

#[track_caller]
fn check_diagnostics(text: &str, expected: &str) {
    let (db, file) = testing::single(&wrapped(text));
    assert_lines(&diagnostics(&db, file), expected);
}

fn diagnostics(db: &dyn Db, file: SourceFile) -> String {
    let text = file.text(db);
    let all = file_diagnostics(db, file).into_iter();
    all.map(|it| format!("{:?} {} at `{}`\n", it.severity, it.code.name(), &text[it.range]))
        .collect()
}

fn describe(model: &Model) -> String {
    model.classes().map(|class| members(model, class) + &rules(model, class)).collect()
}

fn flags(flags: &[(bool, &str)]) -> String {
    flags.iter().filter(|flag| flag.0).map(|flag| format!(" {}", flag.1)).collect()
}

fn declared(model: &Model, declared: &Declared) -> String {
    let mut text = declared.ty.display(model).to_string();
    let usual = if declared.is_collection() { Multiplicity::MANY } else { Multiplicity::ONE };
    if declared.multiplicity != usual {
        write!(text, " [{}]", declared.multiplicity).unwrap();
    }
    text.extend(declared.range.map(|(least, greatest)| format!(" in {least}..{greatest}")));
    text
}

fn members(model: &Model, class: &Class) -> String {
    let kind = format!("{:?}", class.kind);
    let own = [
        (class.kind != ClassKind::Class, &*kind),
        (class.is_abstract, "abstract"),
        (class.is_external, "external"),
    ];
    let ancestors: String =
        class.lineage[1..].iter().map(|&id| format!(" < {}", model.class(id).name)).collect();
    let mut text = format!("{}{}{ancestors}\n", class.name, flags(&own));
    text.extend(class.literals.iter().map(|literal| format!("  #{literal}\n")));
    for it in &class.properties {
        let is_hidden = it.role.as_ref().is_some_and(|role| !role.is_navigable);
        let own = [
            (it.is_static, "static"),
            (it.is_read_only, "readOnly"),
            (it.is_derived, "derived"),
            (is_hidden, "hidden"),
        ];
        let opposite =
            it.role.as_ref().map(|role| format!(" <-> {}", model.property(role.opposite).name));
        let ty = declared(model, &it.declared);
        writeln!(text, "  {} : {ty}{}{}", it.name, opposite.unwrap_or_default(), flags(&own))
            .unwrap();
    }
    for it in &class.operations {
        let parameters = it
            .parameters
            .iter()
            .map(|it| format!("{} : {}", it.name, declared(model, &it.declared)))
            .join(", ");
        let result = it.result.as_ref().map(|result| format!(" : {}", declared(model, result)));
        let own = [
            (it.is_static, "static"),
            (it.is_abstract, "abstract"),
            (it.is_query, "query"),
            (it.is_async, "async"),
            (!it.is_public, "private"),
        ];
        writeln!(text, "  {}({parameters}){}{}", it.name, result.unwrap_or_default(), flags(&own))
            .unwrap();
    }
    text
}

fn rules(model: &Model, class: &Class) -> String {
    let (rules, mut text) = (model.rules(class.id), String::new());
    let mut line = |word: &str, name: &str, expr: &crate::ir::Expr| {
        let head = format!("{word} {name}");
        writeln!(text, "  {}: {}", head.trim_end(), expr.display(model)).unwrap();
    };
    for (word, clauses) in [("inv", &rules.invariants), ("partition", &rules.partitions)] {
        clauses.iter().for_each(|it| line(word, it.name.as_deref().unwrap_or(""), &it.expr));
    }
    for (word, values) in [("derive", &rules.derivations), ("init", &rules.defaults)] {
        values.iter().for_each(|(&id, expr)| line(word, &model.property(id).name, expr));
    }
    for (&id, contract) in &rules.contracts {
        let name = &model.operation(id).name;
        contract.preconditions.iter().for_each(|it| line("pre", name, &it.expr));
        contract.postconditions.iter().for_each(|it| line("post", name, &it.expr));
        contract.body.iter().for_each(|it| line("body", name, it));
    }
    text
}
