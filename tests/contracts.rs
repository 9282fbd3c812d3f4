//! Contracts, judged with and without the behaviours that call them.

use crate::harness::Project;

const ACCOUNT: &str = "@startuml
class Account {
  balance : Integer
  take(amount : Integer)
  limit() : Integer
}
Account <|-- Savings
note as Rules
  context Account inv: balance >= 0
RULES
end note
@enduml
";

const TAKE: &str = "context Account::take(amount : Integer)\n post: balance = balance@pre - amount";
const GUARDED_TAKE: &str = "context Account::take(amount : Integer)\n pre: amount <= balance\n post: balance = balance@pre - amount";

fn warnings(project: &Project) -> Vec<String> {
    let found = project.oclave("check --format json").succeeds().json();
    let words = |it: &serde_json::Value| {
        format!("{} {}", it["code"].as_str().unwrap(), it["message"].as_str().unwrap())
    };
    found["diagnostics"].as_array().unwrap().iter().map(words).collect()
}

#[track_caller]
fn check(rules: &str, expected: &[&str]) {
    let found = warnings(&Project::new(&[("bank.puml", &ACCOUNT.replace("RULES", rules))]));
    assert_eq!(found.len(), expected.len().min(1), "{found:#?}");
    expected.iter().for_each(|part| assert!(found[0].contains(part), "no {part:?} in {found:#?}"));
}

#[test]
fn an_operation_is_judged_alone_unless_a_behaviour_calls_it() {
    check(TAKE, &["invariant-broken", "`Account::take`"]);
    check(GUARDED_TAKE, &[]);
    let caller = "@startuml\n'@import bank.puml\n'@context Card::pay\n[-> Card : pay(n)\nopt n <= account.balance\nCard -> account : take(n)\nend\n@enduml
@startuml classes\nclass Card {\n pay(n : Integer)\n}\nCard --> Account\n@enduml";
    assert_eq!(
        warnings(&Project::new(&[
            ("bank.puml", &ACCOUNT.replace("RULES", TAKE)),
            ("pay.puml", caller)
        ])),
        [""; 0]
    );
}

#[test]
fn a_contract_that_nothing_satisfies() {
    check(
        "context Account::take(amount : Integer)\n pre: balance < 0",
        &["unsatisfiable-contract", "`balance < 0`", "`balance >= 0`"],
    );
    check(
        "context Account::limit() : Integer\n post: result > 1 and result < 2",
        &["unsatisfiable-contract", "postcondition"],
    );
    check(
        "context Account::limit() : Integer\n post: result = 10 div balance",
        &["unsatisfiable-contract", "when balance = 0"],
    );
}

#[test]
fn an_override_accepts_and_promises_at_least_as_much() {
    let with =
        |own: &str| format!("{GUARDED_TAKE}\ncontext Savings::take(amount : Integer)\n{own}");
    check(
        &with("pre: amount <= balance and amount < 100\npost: balance = balance@pre - amount"),
        &["not-substitutable", "refuses a call"],
    );
    check(
        &with("pre: amount <= balance\npost: balance = 0"),
        &["not-substitutable", "which the superclass promises"],
    );
    check(&with("post: balance = (balance@pre - amount).max(0)"), &[]);
    let limits = |own: &str| {
        format!(
            "context Account::limit() : Integer\n post: result > 5\ncontext Savings::limit() : Integer\n post: {own}"
        )
    };
    check(&limits("result > 0"), &["not-substitutable", "`result > 5`"]);
    check(&limits("result > 9"), &[]);
}

#[test]
fn allow_silences_a_fault_of_the_solver() {
    let model = ACCOUNT
        .replace("RULES", TAKE)
        .replace("note as", "'@allow invariant-broken callers check\nnote as");
    assert_eq!(warnings(&Project::new(&[("bank.puml", &model)])), [""; 0]);
}
