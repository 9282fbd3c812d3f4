//! Design faults that the solver finds in an interaction.

use crate::harness::{ATM, Case, assert_one, typed};

fn atm(from: &str, to: &str) -> Vec<String> {
    assert!(ATM.contains(from));
    Case::new(&ATM.replace(from, to)).faults()
}

fn alternatives(first: &str, second: &str) -> Vec<String> {
    let classes = "class A {\n balance : Integer\n f(amount : Integer)\n g()\n}\nnote right of A::f\n pre: amount > 0\nend note";
    let body = format!(
        "allowmixing\nactor U\nobject \"a : A\" as a\nU --> a : f(amount)\na --> a : 1a [{first}]: g()\\n1b [{second}]: g()"
    );
    typed(classes, "A::f", &body).faults()
}

#[test]
fn guarded_alternatives_must_cover_every_case_once() {
    assert_one(
        &alternatives("balance > amount", "balance < amount"),
        &["missing-flow", "when balance = amount = ", "no branch applies"],
    );
    assert_one(
        &alternatives("balance >= amount", "balance <= amount"),
        &["overlapping-guards", "balance = amount = ", "both hold"],
    );
    assert_eq!(alternatives("balance > amount", "amount >= balance"), [""; 0]);
    assert_eq!(alternatives("balance > amount", "balance - amount < 1"), [""; 0]);
}

#[test]
fn an_alt_that_leaves_the_result_undefined_misses_a_flow() {
    assert_one(
        &atm("else\n", "else b < amount\n"),
        &["missing-flow", "balance = amount = ", "`withdraw` gives no result"],
    );
}

#[test]
fn a_dead_guard_names_what_it_conflicts_with() {
    assert_one(
        &atm("alt b > amount", "alt b < 0"),
        &["dead-guard at b < 0", "the invariant `solvent` of `Account`"],
    );
    assert_one(
        &atm("alt b > amount", "alt amount < 0"),
        &["dead-guard", "the precondition `amount > 0` of `withdraw`"],
    );
}

#[test]
fn a_call_must_meet_its_precondition() {
    assert_one(
        &atm("alt b > amount", "alt b > 0"),
        &["precondition-unmet at atm -> a : update(b - amount)", "`newBalance >= 0`"],
    );
}

#[test]
fn messages_must_meet_the_postcondition_over_them() {
    let found = atm(
        "pre: amount > 0",
        "pre: amount > 0\n post: result implies account.balance = account.balance@pre - 2 * amount",
    );
    assert_one(&found, &["postcondition-unmet at Customer -> atm"]);
}

#[test]
fn a_step_must_keep_the_invariants() {
    assert_one(
        &atm("post: balance = newBalance", "post: balance = newBalance - 2"),
        &["invariant-broken at atm -> a : update", "`solvent`"],
    );
}

#[test]
fn no_test_starts_where_the_design_fails() {
    let case = Case::new(&ATM.replace("post: balance = newBalance", "post: balance = -newBalance"));
    let report = case.generate("amp").report;
    assert_eq!(report.tests.len(), 1);
    assert_eq!(
        report.obligations[0].status.reason(),
        Some("it conflicts with the invariant `solvent` of `Account` after the step")
    );
}

#[test]
fn an_optional_receiver_must_be_guarded() {
    let classes = "class A {\n f()\n}\nclass B {\n x : Integer\n g()\n}\nA --> \"0..1 b\" B";
    assert_one(
        &typed(classes, "A::f", "[-> A : f()\nA -> b : g()").faults(),
        &["missing-link", "there is no `b` to send to"],
    );
    assert_one(
        &typed(classes, "A::f", "[-> A : f()\nopt b.x > 0\nA -> b : g()\nend").faults(),
        &["undefined-value", "b = null"],
    );
    assert_eq!(
        typed(classes, "A::f", "[-> A : f()\nopt b <> null\nA -> b : g()\nend").faults(),
        [""; 0]
    );
}

#[test]
fn a_sized_integer_can_overflow() {
    let case = typed(
        "class A {\n count : u8\n f()\n}",
        "A::f",
        "[-> A : f()\nA -> A : count := count + 1",
    );
    assert_one(&case.faults(), &["overflow", "when count = 255"]);
}
