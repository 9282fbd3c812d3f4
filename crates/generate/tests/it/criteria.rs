//! The obligations of each criterion, and their statuses.

use crate::harness::{Case, assert_has, typed};

fn guarded(body: &str) -> Case {
    let classes = "class A {\n x : Integer\n on : Boolean\n f(n : Integer)\n g()\n pick() : Integer\n}\nclass B {\n y : Integer\n}\nA --> \"0..1 b\" B
note right of A::pick\n post: result > 0\nend note";
    typed(classes, "A::f", &format!("[-> A : f(n)\n{body}"))
}

fn opt(guard: &str) -> Case {
    guarded(&format!("opt {guard}\nA -> A : g()\nend"))
}

#[test]
fn complementary_guards_are_one_condition() {
    let case = guarded("alt b = null\nA -> A : g()\nelse b <> null\nA -> A : g()\nend");
    assert_eq!(case.statuses("cond"), ["b_is_null covered", "b_is_not_null covered"]);
}

#[test]
fn each_clause_decides_both_ways() {
    let generated = opt("on and (n > 0 or x > 0)").generate("fp");
    assert_eq!(generated.report.obligations.len(), 6);
    assert!(generated.report.obligations.iter().all(|it| it.status.name() == "covered"));
    assert!((4..=5).contains(&generated.added.len()));
    opt("b <> null and b.y > 0").full_suite("fp");
    assert!(
        opt("n > 5 or n > 0").statuses("fp").contains(&"n_above_5_decides_true infeasible".into())
    );
}

#[test]
fn boundaries_are_traced_back_to_the_inputs() {
    let suite = guarded(
        "A -> A : twice := n * 2 + 1\nA -> A : big := twice - n >= 100\nopt big\nA -> A : g()\nend",
    )
    .full_suite("boundary");
    assert_has(&suite, &["a.f(99)", "a.f(98)"]);
}

#[test]
fn impossible_is_told_from_out_of_bounds() {
    let body =
        "A -> A : i := 0\nloop i < n\nA -> A : i := i + 1\nend\nopt i = 50\nA -> A : g()\nend";
    assert!(guarded(body).statuses("cond").contains(&"i_is_50 out-of-bounds".into()));
    assert_eq!(opt("n > x and x > n").statuses("cond")[0], "n_above_x_and_x_above_n infeasible");
}

#[test]
fn a_branch_on_an_open_value_is_unknown() {
    let report =
        guarded("A -> A : r := pick()\nopt r > 5\nA -> A : g()\nend").generate("cond").report;
    assert!(report.tests.is_empty());
    for standing in report.obligations {
        assert_eq!(
            standing.status,
            oclave_coverage::Status::Unknown(
                "`r > 5` turns on a value that the model leaves open".into()
            )
        );
    }
}

#[test]
fn allow_justifies_a_branch_and_the_paths_through_it() {
    let case = guarded("'@allow uncovered only in the field\nopt n > 0\nA -> A : g()\nend");
    assert_eq!(
        case.statuses("amp,cond"),
        [
            "n_above_0 justified",
            "n_at_most_0 covered",
            "n_above_0 justified",
            "n_at_most_0 covered"
        ]
    );
}

#[test]
fn many_paths_are_counted_and_a_basis_stands_for_them() {
    let body: String =
        (0..40).map(|bit| format!("opt \"switch {bit}\"\nA -> A : g()\nend\n")).collect();
    let report = guarded(&body).task("amp").report(None);
    assert_eq!(report.obligations.len(), 41);
    assert_has(&report.obligations[0].obligation.description, &["1099511627776 paths"]);
    assert_eq!(guarded(&body).full_suite("cond").matches("test ").count(), 2);
}

#[test]
fn ids_survive_an_edit_elsewhere() {
    let ids = |case: Case| {
        case.task("cond,eml")
            .report(None)
            .obligations
            .into_iter()
            .map(|it| it.obligation.id)
            .collect::<Vec<_>>()
    };
    let after = ids(guarded("opt on\nA -> A : x := 1\nend\nopt n > 0\nA -> A : g()\nend"));
    assert!(ids(opt("n > 0")).iter().all(|id| after.contains(id)));
}

#[test]
fn a_null_passed_on_one_path_is_not_lost_to_another() {
    let classes = "class A {\n f(n : Integer)\n}\nclass B {\n x : Integer\n set(v : Integer [0..1])\n}\nA --> B";
    let body = "[-> A : f(n)\nalt n > 0\nA -> b : set(null)\nelse\nA -> b : set(5)\nend\nopt v = null\nb -> b : x := 0\nend";
    typed(classes, "A::f", body).full_suite("cond");
}

#[test]
fn unordered_guards_are_all_read_whichever_holds() {
    let classes = "class A {\n f(n : Integer)\n g()\n}";
    let links = "allowmixing\nactor U\nobject \"a : A\" as a\nU --> a : f(n)
a --> a : 1a [n <= 5]: g()\\n1b [n > 5 and n < 9]: g()\\n1c [n >= 9]: g()";
    typed(classes, "A::f", links).full_suite("boundary");
    let machine = "[*] --> S\nS --> S : f(n) [n <= 5]\nS --> S : f(n) [n > 5 and n < 9]";
    typed(classes, "A", machine).full_suite("fp,boundary");
}
