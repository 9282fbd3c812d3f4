//! The running examples of the papers.

use crate::harness::{ATM, Case, LIBRARY, assert_has, assert_one};

#[test]
fn the_atm_has_two_paths_and_no_fault() {
    let atm = Case::new(ATM);
    assert_eq!(atm.statuses("amp"), ["b_above_amount covered", "b_at_most_amount covered"]);
    assert_eq!(atm.generate("amp").added, ["withdraw_b_above_amount", "withdraw_b_at_most_amount"]);
    assert_eq!(atm.faults(), [""; 0]);
}

#[test]
fn one_boundary_test_of_the_atm_asks_for_the_whole_balance() {
    let report = Case::new(ATM).generate("boundary").report;
    let test = report
        .tests
        .iter()
        .find(|test| test.covers.iter().any(|id| id == "withdraw/boundary/b_is_amount"))
        .unwrap();
    let step = &test.steps().1[0];
    let account = step.before.object(step.before.object_named("a").unwrap()).unwrap();
    assert_eq!(account.slots[0].1.value, step.call.as_ref().unwrap().1[0]);
    assert_eq!(step.result.as_ref().unwrap().value.as_boolean(), Some(false));
}

#[test]
fn the_library_has_five_paths_and_eight_outcomes() {
    let library = Case::new(LIBRARY);
    assert_eq!(library.statuses("amp").len(), 5);
    assert_eq!(library.statuses("cond").len(), 8);
    let suite = library.full_suite("amp,cond,fp,eml");
    assert_eq!(suite.matches("test ").count(), 5);
    assert_has(&suite, &["loanCopy.status = Status::checkedOut", "loanCopy.loan.member = member"]);
}

#[test]
fn nothing_in_the_library_stops_a_sixth_loan() {
    assert_one(
        &Case::new(LIBRARY).faults(),
        &["invariant-broken at ctl -> borrower", "member has 5 loans", "0..5"],
    );
}

#[test]
fn an_apparent_cycle_is_one_path() {
    let figure = crate::harness::sketch(
        "object A\nobject B\nobject C\nA --> B : 1: foo()\nB --> C : 1.1: bar()\\n1.1.1.1: bar()\nC --> B : 1.1.1: foo()",
    );
    assert_eq!(figure.statuses("amp"), ["only_path covered"]);
    assert_eq!(figure.statuses("eml").len(), 4);
}

#[test]
fn the_atm_is_debited_an_amount_that_tells_wrong_arithmetic() {
    for criteria in ["amp", ""] {
        let report = Case::new(ATM).generate(criteria).report;
        assert_eq!(report.tests.len(), 2);
        let step = &report.tests[0].steps().1[0];
        let (amount, left) =
            (&step.call.as_ref().unwrap().1[0], &step.messages[1].arguments[0].value);
        assert!(amount != left && amount.as_i64() > Some(1), "{amount:?} leaves {left:?}");
    }
}
