//! Finding configurations, printing them, and inconsistent classes.

use std::sync::Arc;

use itertools::Itertools;
use oclave_emit::object_diagram::object_diagram;
use oclave_eval::Configuration;
use oclave_model::check::{Environment, check_expression};
use oclave_model::ir::{Classes, Model, Rule};
use oclave_model::{Sink, file_diagnostics, snapshots, testing};
use oclave_solve::{Fact, Solver, Verdict};

use crate::{Found, find, inconsistencies};

fn source(classes: &str) -> String {
    format!("@startuml classes\n{classes}\n@enduml\n")
}

fn model(classes: &str) -> Arc<Model> {
    let (db, file) = testing::single(&source(classes));
    assert_eq!(file_diagnostics(&db, file), []);
    oclave_model::model(&db, file)
}

/// Also checks that what is found reads back from its object diagram.
fn found(classes: &str, condition: &str) -> Result<(Found, String), Verdict> {
    let model = model(classes);
    let (tree, mut sink) =
        (oclave_syntax::ocl::parse_expression(condition, 0.into()).tree, Sink::default());
    let condition = check_expression(&tree, &Environment::default(), None, &*model, &mut sink);
    assert_eq!(sink.diagnostics, []);
    let found = find(&model, &Solver::in_process(), Some(&condition))?;
    let diagram =
        object_diagram(&model, &found.configuration, "found", &["classes.puml"]).to_string();
    let (db, file) =
        testing::project(&[("found.puml", &diagram), ("classes.puml", &source(classes))]);
    assert_eq!(file_diagnostics(&db, file), [], "{diagram}");
    let loaded = Configuration::load(&model, &snapshots(&db, file)[0].1.snapshot).unwrap();
    assert_eq!(loaded.configuration, found.configuration, "{diagram}");
    Ok((found, diagram))
}

fn causes(classes: &str) -> Vec<String> {
    let model = model(classes);
    let name = |rule: &Rule| match *rule {
        Rule::Invariant(class, index) => {
            model.rules(class).invariants[index as usize].name.clone().unwrap()
        }
        Rule::Multiplicity(id) => model.property(id).name.clone(),
        other => panic!("{other:?}"),
    };
    let found = inconsistencies(&model, &Solver::in_process()).into_iter();
    let lines = found.map(|it| {
        let classes = it.classes.iter().map(|&class| &model.class(class).name).format(", ");
        format!("{classes}: {}", it.conflict.iter().map(name).sorted().format(", "))
    });
    lines.collect()
}

const BANK: &str = r#"
class ATM
class Account {
  owner : String
  balance : Integer
}
ATM "0..1 atm" -- "1 account" Account
note as Rules
  context Account inv solvent: balance >= 0
  context Account inv named: owner <> ''
end note"#;

#[test]
fn prints_one_object_of_each_class() {
    let expected = r#"@startuml found
'@import classes.puml
object "atm1 : ATM" as atm1
object "account1 : Account" as account1 {
  owner = 'owner1'
  balance = 2
}
atm1 "atm" -- "account" account1
@enduml
"#;
    assert_eq!(found(BANK, "true").unwrap().1, expected);
}

#[test]
fn every_kind_of_value_reads_back() {
    let classes = r#"
enum Colour {
  red
  green
}
class Money <<dataType>> {
  cents : Integer
}
class Item {
  {static} made : Integer = 0
  colour : Colour
  price : Money
  weight : Real
  due : Date
  label : String
  tags : Sequence(String)
  note : String [0..1] = 'none'
  twin : Item [0..1]
}
Item "0..1 whole" -- "* parts {ordered}" Item
note as Rules
  context Item inv: made = 7 and weight * 3 = 1 and note = null and tags->size() = 2 and due < 0
  context Item inv: label = 'it\'s } @enduml\n' and twin <> null
end note"#;
    let (found, _) = found(classes, "Item.allInstances()->exists(parts->size() = 2)").unwrap();
    assert_eq!(found.configuration.created(), 2);
}

#[test]
fn names_the_constraints_that_conflict_with_the_condition() {
    let conflict = found(BANK, "ATM.allInstances()->exists(account.balance < 0)").unwrap_err();
    let solvent = Rule::Invariant(oclave_model::ir::ClassId::named("Account"), 0);
    assert_eq!(conflict, Verdict::Impossible(vec![Fact::Rule(solvent), Fact::Own(0)]));
}

#[test]
fn leaves_out_only_the_classes_that_cannot_be_there() {
    let (found, _) = found(BANK, "ATM.allInstances()->isEmpty()").unwrap();
    assert_eq!(found.configuration.created(), 1);
    assert_eq!(found.absent[0].1, Verdict::Impossible(vec![Fact::Own(0)]));
}

#[test]
fn a_class_that_takes_larger_bounds_joins_the_others() {
    let classes = "
class Small
class Crowd {
  n : Integer
}
note as Rules
  context Crowd inv: 2 * Crowd.allInstances()->size() = 10
end note";
    let (found, _) = found(classes, "true").unwrap();
    assert_eq!((found.configuration.created(), found.absent), (6, Vec::new()));
}

#[test]
fn a_consistent_model_raises_nothing() {
    assert_eq!(causes(BANK), [""; 0]);
}

#[test]
fn one_cause_is_reported_once_with_a_minimal_conflict() {
    let classes =
        format!("{BANK}\nnote as More\n  context Account inv broke: balance < 0\nend note");
    assert_eq!(causes(&classes), ["Account: broke, solvent"]);
}

#[test]
fn multiplicities_can_conflict_by_counting_alone() {
    let classes = r#"
class Paper
class Author
Paper "1 written" -- "2 writers" Author
Paper "1 read" -- "1 reader" Author
note as Rules
  context Paper inv harmless: true
end note"#;
    assert_eq!(causes(classes), ["Paper, Author: read, reader, writers, written"]);
}

#[test]
fn a_class_that_is_only_large_is_not_inconsistent() {
    let classes = "
class Crowd
note as Rules
  context Crowd inv: Crowd.allInstances()->size() > 5000
end note";
    assert_eq!(causes(classes), [""; 0]);
}

#[test]
fn a_long_chain_of_doomed_classes_is_one_cause() {
    let classes = (0..=80).map(|it| format!("class C{it} {{\n  n : Integer\n}}")).join("\n");
    let links =
        (0..80).map(|it| format!("C{it} \"* before\" -- \"1 next\" C{}", it + 1)).join("\n");
    let rules = (0..80).map(|it| format!("context C{it} inv low: n >= 0 inv falls: next.n <= n"));
    let rules = rules.chain(["context C40 inv negative: n < 0".into()]).join("\n");
    let source = format!("{classes}\n{links}\nnote as Rules\n{rules}\nend note");
    assert_eq!(causes(&source), ["C40: low, negative"]);
}

#[test]
fn a_class_that_needs_a_large_one_is_still_judged() {
    let classes = r#"
class Crowd
class Leader
Leader "* leaders" -- "1 crowd" Crowd
note as Rules
  context Crowd inv large: Crowd.allInstances()->size() > 4
  context Leader inv never: false
end note"#;
    assert_eq!(causes(classes), ["Leader: never"]);
}
