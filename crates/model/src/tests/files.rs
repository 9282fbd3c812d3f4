use std::path::Path;

use itertools::Itertools;

use super::{assert_lines, check_diagnostics, diagnostics, wrapped};
use crate::ir::{ClassId, Classes};
use crate::{
    Content, Context, Db, Symbol, context, diagrams, has_errors, model, parsed, requirements,
    symbol_location, testing,
};

#[test]
fn diagram_names_are_unique() {
    let text = ["", "a", "a", "a_2", ""]
        .map(|name| format!("@startuml {name}\nclass A\n@enduml\n"))
        .concat();
    let (db, file) = testing::single(&text);
    let names = diagrams(&db, file).iter().map(|diagram| diagram.name(&db).as_str());
    assert_eq!(names.collect_vec(), ["test", "a", "a_3", "a_2", "test_2"]);
}

#[test]
fn imports_are_transitive_and_may_form_cycles() {
    let (db, file) = testing::project(&[
        ("a.puml", &wrapped("'@import sub/b.md\nclass A")),
        ("sub/b.md", "```plantuml\n'@import ../rules.ocl\nclass B\n```"),
        ("rules.ocl", "import 'a.puml'\ncontext B inv: A.allInstances()->isEmpty()"),
    ]);
    let model = model(&db, file);
    assert_eq!(model.class_names(), ["B", "A"]);
    assert_eq!(model.rules(ClassId::named("B")).invariants.len(), 1);
    assert!(!has_errors(&db, file));
}

#[test]
fn a_file_that_appears_or_vanishes_reaches_its_users() {
    let (mut db, file) = testing::single(&wrapped("'@import bank.puml\nclass A"));
    assert_lines(&diagnostics(&db, file), "Error missing-file at `bank.puml`");
    db.set_text(Path::new("lib/bank.puml"), wrapped("class Bank"));
    db.set_include_paths(vec!["lib".into()]);
    assert_eq!(model(&db, file).class_names(), ["Bank", "A"]);
    db.set_text(Path::new("./bank.puml"), wrapped("'@req R\nclass Nearer extends Nearer"));
    assert_eq!(model(&db, file).class_names(), ["Nearer", "A"]);
    assert!(has_errors(&db, file) && diagnostics(&db, file).is_empty());
    db.reload(Path::new("bank.puml"));
    assert_eq!(db.file(Path::new("bank.puml")).content(&db), &Content::Missing);
    assert_eq!(model(&db, file).class_names(), ["Bank", "A"]);
}

#[test]
fn included_text_is_located_in_its_own_file() {
    let (main, shared) =
        (wrapped("!include shared.iuml"), "class A {\n  x : int\n}\n/' context A inv: x > 0 '/\n");
    let (db, file) = testing::project(&[("a.puml", &main.repeat(2)), ("shared.iuml", shared)]);
    let class = ClassId::named("A");
    let location = symbol_location(&db, file, Symbol::Class(class)).unwrap();
    assert_eq!(&location.file.text(&db)[location.range], "A");
    assert_eq!(location.file.path(&db), Path::new("shared.iuml"));
    assert_eq!(model(&db, file).rules(class).invariants.len(), 1);
}

#[test]
fn nothing_outside_the_project_is_read() {
    check_diagnostics(
        "!include ../x.iuml\nclass A",
        "Warning outside-project at `!include ../x.iuml`",
    );
    check_diagnostics("'@import ../x.puml\nclass A", "Error outside-project at `../x.puml`");
}

#[test]
fn contexts_resolve() {
    let behaviour = |line| wrapped(&format!("{line}\nUser -> B : f()"));
    let lines =
        ["", "'@context B", "'@context B::f", "'@context B::f(x)", "'@context B::g", "'@context C"];
    let text = lines.map(behaviour).concat()
        + &wrapped("class A {\nf()\nf(x : int)\n}\nclass B extends A");
    let (db, file) = testing::single(&text);
    let (model, class) = (model(&db, file), ClassId::named("B"));
    let operation =
        |index: usize| Context::Operation(class, model.operations_named(class, "f")[index].id);
    let found = diagrams(&db, file)[..6].iter().map(|&diagram| context(&db, diagram)).collect_vec();
    assert_eq!(
        found,
        [
            Context::Sketch,
            Context::Class(class),
            operation(0),
            operation(1),
            Context::Unresolved,
            Context::Unresolved
        ]
    );
    assert_lines(&diagnostics(&db, file), "Error unknown-name at `g`\nError unknown-name at `C`");
}

#[test]
fn faults_in_directives() {
    check_diagnostics(
        "'@author Someone\n'@required by law\n'@contxt A\nclass A",
        "Warning unknown-directive at `contxt`",
    );
    check_diagnostics("'@import\nclass A", "Error syntax at `'@import`");
    check_diagnostics("'@context A\n'@context B\nclass A", "Error syntax at `'@context B`");
}

#[test]
fn directives_apply_to_the_next_element() {
    let text = "'@req A-1, A-2\n'@allow duplicate-member kept for the picture\nclass A {\nx\nx\n}\nclass B {\ny\ny\n}";
    check_diagnostics(text, "Warning duplicate-member at `y`");
    let (db, file) = testing::single(&wrapped(text));
    assert_eq!(requirements(&parsed(&db, diagrams(&db, file)[0]).tree.directives), ["A-1", "A-2"]);
}

#[test]
fn unclosed_blocks() {
    check_diagnostics("package p {\nclass A", "Warning unclosed-block at `p`");
    check_diagnostics("@startuml a\nclass A", "Warning unclosed-block at `@startuml a`");
}
