//! `oclave eval`, `oclave find`, and what `check` says of classes and objects.

use crate::harness::{ATM, Editor, Project};

const OBJECTS: &str = "\
@startuml today
'@import atm.puml
object \"a : Account\" as a {
  balance = -5
}
@enduml
";
const CONFLICT: &str = "\
@startuml
class A {
  n : Integer
}
note top of A
  inv: n > 3
  inv: n <> 7
  inv: n < 2
end note
@enduml
";

#[test]
fn eval_needs_no_file() {
    let project = Project::new(&[]);
    let value = |expr| project.oclave_with(&["eval", "--expr", expr]).succeeds().stdout;
    assert_eq!(value("-1 + Set{1, 2}->sum()"), "2\n");
    assert_eq!(value("1 / 0"), "invalid\n");
    project.oclave("eval --expr 1+true").exits(1).says("1 | 1+true");
}

#[test]
fn eval_looks_into_a_configuration_that_check_rejects() {
    let project = Project::new(&[("atm.puml", ATM), ("today.puml", OBJECTS)]);
    project.oclave("check today.puml").exits(1).prints("constraint-violated");
    assert_eq!(project.oclave("eval today.puml --expr a.balance").succeeds().stdout, "-5\n");
    project.oclave("eval today.puml --expr 1 --diagram other").exits(2).says("today");
}

#[test]
fn what_find_prints_is_a_valid_model_that_meets_the_condition() {
    let project = Project::new(&[("atm.puml", ATM)]);
    let condition = "Account.allInstances()->exists(balance>99)";
    project.write(
        "found.puml",
        project.oclave(&format!("find atm.puml --expr {condition}")).succeeds().stdout,
    );
    project.oclave("check found.puml --deny-warnings").succeeds();
    project.oclave(&format!("eval found.puml --expr {condition}")).succeeds().prints("true");
}

#[test]
fn find_names_the_constraints_that_conflict() {
    let project = Project::new(&[("atm.puml", ATM)]);
    let ran = project.oclave("find atm.puml --expr Account.allInstances()->exists(balance<0)");
    ran.exits(1).prints("`inv solvent: balance >= 0` (atm.puml:13)").prints("(--expr)");
}

#[test]
fn an_inconsistent_model_is_a_warning_from_the_solver() {
    let project = Project::new(&[("a.puml", CONFLICT)]);
    let ran = project.oclave("check a.puml").succeeds().prints("warning[inconsistent-model]");
    assert!(!ran.prints("`inv: n > 3` (a.puml:6)").stdout.contains("n <> 7"));
    project.oclave("check a.puml --deny-warnings").exits(1);
    project.oclave("check a.puml --deny-warnings --no-solver").succeeds();
    project.write(
        "a.puml",
        CONFLICT.replace("note top", "'@allow inconsistent-model draft\nnote top"),
    );
    project.oclave("check a.puml --deny-warnings").succeeds();
}

#[test]
fn a_verdict_follows_the_keystroke_diagnostics_and_stays_until_the_next() {
    let project = Project::new(&[("a.puml", CONFLICT)]);
    let mut editor = Editor::start(&project);
    editor.open("a.puml");
    assert!(editor.codes("a.puml").is_empty());
    assert_eq!(editor.codes("a.puml"), ["inconsistent-model"]);
    editor.replace("a.puml", "n < 2", "n < 20");
    assert_eq!(editor.codes("a.puml"), ["inconsistent-model"]);
    assert!(editor.codes("a.puml").is_empty());
}
