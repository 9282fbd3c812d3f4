//! Coverage is measured by running the suite.

use oclave_generate::{Refusal, Selection, Task};

use crate::harness::{ATM, Case, assert_has, fixed, sketch, typed};

const REFUSED: &str = "test refused of withdraw {
  given atm : ATM { account = a }, a : Account { balance = 20 }
  when  atm.withdraw(20)
  then  result = false and a.balance = 20
}";

fn paths(case: &Case) -> Vec<&'static str> {
    case.task("amp").report(None).obligations.iter().map(|it| it.status.name()).collect()
}

#[test]
fn generating_adds_only_what_is_missing() {
    let case = Case::new(ATM).with_suite(REFUSED);
    assert_eq!(paths(&case), ["uncovered", "covered"]);
    let generated = case.generate("amp");
    assert_eq!(generated.added, ["withdraw_b_above_amount"]);
    assert!(generated.addition.starts_with("\n\ntest "));
    let case = case.with_suite(&format!("{REFUSED}{}", generated.addition));
    assert_eq!(case.generate("amp").addition, "");
}

#[test]
fn new_tests_keep_the_line_endings_of_the_suite() {
    let addition =
        Case::new(ATM).with_suite(&REFUSED.replace('\n', "\r\n")).generate("amp").addition;
    assert_eq!(addition.matches('\n').count(), addition.matches("\r\n").count());
}

#[test]
fn editing_a_guard_makes_a_test_stale_and_its_fix_updates_it() {
    let edited = ATM.replace("alt b > amount", "alt b >= amount");
    let case = Case::new(&edited).with_suite(REFUSED);
    assert_eq!(paths(&case), ["uncovered", "uncovered"]);
    let [stale] = &case.stale()[..] else { panic!("{:#?}", case.stale()) };
    assert_eq!(
        (stale.code.name(), &REFUSED[stale.range]),
        ("stale-test", "then  result = false and a.balance = 20")
    );
    let updated = fixed(REFUSED, &stale.fixes[0]);
    assert_has(&updated, &["then  result = true and a.balance = 0"]);
    assert_eq!(paths(&Case::new(&edited).with_suite(&updated)), ["covered", "uncovered"]);
    assert_eq!(fixed(REFUSED, &stale.fixes[1]), "");
}

#[test]
fn each_way_of_going_stale_is_named() {
    for (from, to, reason) in [
        ("balance = 20 }", "balance = -1 }", "at the start, `a` breaks the invariant `solvent`"),
        ("{ account = a }", "", "`atm.account`"),
        ("withdraw(20)", "withdraw(0)", "the precondition of `withdraw` is not met"),
        ("a : Account", "a : Wallet", "there is no class `Wallet`"),
        ("of withdraw", "of deposit", "the model has no such behaviour"),
        ("  then", "  sends nothing\n  then", "it sends a.getBalance()"),
        ("  then", "  when atm.withdraw(1)\n  then", "the diagram has come to its end"),
    ] {
        let stale = Case::new(ATM).with_suite(&REFUSED.replace(from, to)).stale();
        assert_eq!(stale.len(), 1, "{to}: {stale:#?}");
        assert_has(&stale[0].message, &[reason]);
    }
}

#[test]
fn a_sketch_test_goes_stale_when_its_words_change() {
    let diagram = "A -> B : ask\nopt known\nB --> A : answer\nend";
    let suite = sketch(diagram).full_suite("");
    assert_eq!(sketch(&diagram.replace("opt", "B -> C : log\nopt")).with_suite(&suite).stale(), []);
    let reworded = sketch(&diagram.replace("answer", "reply")).with_suite(&suite);
    let updated = fixed(&suite, &reworded.stale()[0].fixes[0]);
    assert_has(&updated, &["B replies to A: reply"]);
    assert_eq!(reworded.with_suite(&updated).stale(), []);
    assert_has(
        &sketch(&diagram.replace("known", "found")).with_suite(&suite).stale()[0].message,
        &["needs `assume \"found\"`"],
    );
}

#[test]
fn a_test_expects_only_what_the_model_fixes() {
    let classes = "class A {\n x : Integer\n pick(n : Integer) : Integer\n}\nnote right of A::pick\n pre: n = 4\n post: result > n and x = 1\nend note";
    let suite = typed(classes, "A::pick", "[-> A : pick(n)").full_suite("amp");
    assert_has(&suite, &["witness ", "a.x = 1 and result > 4"]);
    assert!(!suite.contains("result = "), "{suite}");
}

#[test]
fn a_suite_with_syntax_errors_is_left_alone() {
    let case = Case::new(ATM).with_suite(&format!("<<<<<<< ours\n{REFUSED}"));
    assert_eq!(
        Task::new(&case.db, case.file, &Selection::default()).err(),
        Some(Refusal::SuiteErrors)
    );
}

#[test]
fn an_edit_reruns_only_the_tests_of_its_own_diagram() {
    let other = "@startuml other\nA -> B : ask\n@enduml\n";
    let mut case = Case::new(&format!("{ATM}{other}")).with_suite(REFUSED);
    case.task("");
    case.db.set_text(
        std::path::Path::new("test.puml"),
        format!("{ATM}{}", other.replace("ask", "tell")),
    );
    case.db.take_executed();
    case.task("");
    let executed = case.db.take_executed();
    let count = |query: &str| executed.iter().filter(|name| *name == query).count();
    assert_eq!([count("parsed"), count("lowered"), count("measured")], [1, 1, 1], "{executed:?}");
}

#[test]
fn a_postcondition_can_change_a_part_of_a_value() {
    let classes = "class Money <<dataType>> {\n cents : Integer\n unit : Integer\n}\nclass A {\n fee : Money\n raise()\n}
note right of A::raise\n post: fee.cents = fee@pre.cents + 5\nend note";
    let suite = "test t of it {\n given a : A { fee = Money{cents = 1, unit = 2} }\n when a.raise()\n then a.fee = Money{cents = 6, unit = 2}\n}";
    let case = typed(classes, "A::raise", "[-> A : raise()");
    assert_has(&case.full_suite("amp"), &["a.fee = Money{"]);
    assert_eq!(case.with_suite(suite).stale(), []);
}
