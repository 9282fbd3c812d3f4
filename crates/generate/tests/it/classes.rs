//! `aem`, `gn` and `ca`.

use std::path::Path;

use oclave_coverage::{Criteria, Status, measured};
use oclave_model::diagrams;

use crate::harness::{ATM, Case, assert_has, typed};

pub(crate) fn classes(text: &str) -> Case {
    Case::new(&format!("@startuml classes\n{text}\n@enduml\n"))
}

fn constrained(members: &str, clauses: &str) -> Case {
    classes(&format!("class A {{\n{members}\n}}\nnote as N\ncontext A\n{clauses}\nend note"))
}

/// The values of the single partitions of `ca`, with a `!` after those that are infeasible.
fn partitions(case: &Case) -> Vec<String> {
    let singles = case.statuses("ca").into_iter().filter(|it| !it.contains('+'));
    singles.map(|it| it[2..].replace(" covered", "").replace(" infeasible", "!")).collect()
}

#[test]
fn each_type_has_default_partitions() {
    for (member, expected) in [
        ("x : Boolean", &["x_true", "x_false"][..]),
        ("x : Integer", &["x_below_0", "x_0", "x_above_0"]),
        ("x : u8", &["x_0", "x_between_0_and_255", "x_255"]),
        ("x : String [0..1]", &["x_empty", "x_not_empty", "x_null"]),
        ("x : Date [0..1]", &["x_not_null", "x_null"]),
        ("x : Integer [1..4]", &["x_of_size_1", "x_of_size_2_to_3", "x_of_size_4"]),
        ("x : Date", &[]),
        ("{static} x : Integer", &[]),
    ] {
        assert_eq!(
            partitions(&classes(&format!("class A {{\n{member}\n}}"))),
            expected,
            "{member}"
        );
    }
}

#[test]
fn constraints_refine_partitions() {
    for (members, clauses, expected) in [
        ("x : Integer", "inv: x >= 1 and 2 >= x", &["x_below_1!", "x_1", "x_2", "x_above_2!"][..]),
        (
            "x : Real",
            "inv: x > -1 and x <= 0",
            &["x_below_minus_1!", "x_minus_1!", "x_between_minus_1_and_0", "x_0", "x_above_0!"],
        ),
        ("x : u8", "inv: x <> 300", &["x_0", "x_between_0_and_255", "x_255"]),
        ("x : String", "inv: x.size() > 0", &["x_size_0!", "x_size_above_0"]),
        ("x : Integer\ny : Integer", "inv: x <= y", &["x_below_y", "x_equal_to_y", "x_above_y!"]),
        ("x : Integer\nf()", "context A::f() pre: x > 7", &["x_below_7", "x_7", "x_above_7"]),
        ("x : Date\ny : Date", "partition leap: x = y", &["leap_true"]),
    ] {
        let clauses = if clauses.starts_with("context") {
            format!("inv: true\n{clauses}")
        } else {
            clauses.into()
        };
        assert_eq!(partitions(&constrained(members, &clauses)), expected, "{clauses}");
    }
}

#[test]
fn a_small_product_is_full_and_a_large_one_goes_by_pairs() {
    let widths = |count: usize| {
        let members: String = (0..count).map(|it| format!("flag{it} : Boolean\n")).collect();
        let case = classes(&format!("class A {{\n{members}}}"));
        case.full_suite("ca");
        let widths = case.statuses("ca").into_iter().map(|it| it.split('+').count());
        widths.filter(|&width| width > 1).collect::<Vec<_>>()
    };
    assert_eq!(widths(4), [4; 16]);
    assert_eq!(widths(5), [2; 40]);
}

#[test]
fn a_combination_that_breaks_a_rule_names_it() {
    let case = constrained("x : Boolean\ny : Boolean", "inv both: x implies y");
    let mut open = case.generate("ca").report.obligations;
    open.retain(|it| it.status != Status::Covered);
    let found: Vec<_> =
        open.iter().map(|it| (it.obligation.key(), it.status.reason().unwrap())).collect();
    assert_eq!(found, [("a_x_true+a_y_false", "it conflicts with the invariant `both` of `A`")]);
}

#[test]
fn a_pair_of_sizes_is_met_by_linked_objects_alone() {
    let suite = "test t of classes { given a : A { bs = Set{b1, b2} }, b1 : B, b2 : B, \
                 b3 : B { owners = Set{a2, a3} }, a2 : A, a3 : A }";
    let case = classes("class A\nclass B\nA \"1..2 owners\" -- \"1..2 bs\" B").with_suite(suite);
    let mut report = case.task("aem").report(None);
    report.obligations.retain(|it| it.status == Status::Covered);
    let keys: Vec<_> = report.obligations.iter().map(|it| it.obligation.key()).collect();
    assert_eq!(keys, ["a_bs_2_with_owners_1", "a_bs_1_with_owners_2"]);
}

#[test]
fn a_size_too_large_to_read_is_out_of_bounds() {
    assert_eq!(
        classes("class A\nA \"1\" -- \"0..4000000000 bs\" B").statuses("aem"),
        [
            "a_bs_0_with_a_1 covered",
            "a_bs_1_to_3999999999_with_a_1 covered",
            "a_bs_4000000000_with_a_1 out-of-bounds"
        ]
    );
}

#[test]
fn each_specialisation_gets_an_object_of_its_own_class() {
    let case = classes("abstract class A\nabstract class B\nA <|-- B\nB <|-- C\nC <|-- D");
    assert_eq!(case.statuses("gn"), ["b covered", "c covered", "d covered"]);
    assert_has(&case.full_suite("gn"), &["c1 : C", "d1 : D"]);
}

#[test]
fn a_behaviour_test_gets_credit_for_the_configuration_after_its_step() {
    let case = typed(
        "class A {\nopen : Boolean\nshut()\n}",
        "A::shut",
        "[-> A : shut()\nA -> A : open := false",
    )
    .with_suite("test t of it { given a : A { open = true } when a.shut() }");
    let generated = case.generate("ca");
    assert_eq!(generated.addition, "");
    assert_eq!(
        generated.report.tests[0].covers,
        ["classes/ca/a_open_true", "classes/ca/a_open_false"]
    );
    let stale =
        case.with_suite("test t of it { given a : A { open = true } when a.shut() then a.open }");
    assert!(
        stale.task("ca").report(None).obligations.iter().all(|it| it.status == Status::Uncovered)
    );
}

#[test]
fn what_no_behaviour_test_holds_gets_a_test_of_its_own() {
    let case = typed(
        "class A {\nopen : Boolean\ngo()\n}\nclass Apart {\nflag : Boolean\n}",
        "A::go",
        "[-> A : go()\nA -> A : open := open",
    );
    let generated = case.generate("amp,ca");
    assert_eq!(generated.added, ["it", "classes_apart_flag_true"]);
    let case = case.with_suite(&generated.addition);
    assert_eq!((case.stale(), case.generate("amp,ca").added), (vec![], vec![]));
}

#[test]
fn a_configuration_that_the_model_no_longer_allows_is_stale() {
    let case = constrained("x : Integer", "inv: x > 0");
    let stale = case.with_suite("test t of classes { given a : A { x = 0 } }").stale();
    assert_has(&stale[0].message, &["at the start, `a` breaks an invariant"]);
}

#[test]
fn only_a_file_with_constraints_and_no_behaviour_has_them_by_default() {
    assert_eq!(constrained("x : Integer", "inv: x > 0").statuses("").len(), 3);
    assert_eq!(constrained("x : Integer", "inv: x > 0").statuses("amp"), [""; 0]);
    assert_eq!(classes("class A {\nx : Integer\n}").statuses(""), [""; 0]);
    assert!(
        Case::new(ATM).generate("").report.obligations.iter().all(|it| it.diagram == "withdraw")
    );
}

#[test]
fn an_allow_justifies_a_class_an_attribute_an_association_or_one_partition() {
    let case = classes(
        "'@allow ca old\nclass A {\nx : Boolean\n}\nclass B {\n'@allow ca/b_y_false never\ny : Boolean\n}\n\
         '@allow aem legacy\nA \"1\" -- \"0..1\" B",
    );
    let report = case.task("aem,ca").report(None);
    let reasons: Vec<_> =
        report.obligations.iter().map(|it| it.status.reason().unwrap_or("-")).collect();
    assert_eq!(reasons, ["legacy", "legacy", "old", "old", "-", "never"]);
}

#[test]
fn a_keystroke_does_no_work_for_class_criteria_that_are_not_selected() {
    let mut case = Case::new(ATM);
    for text in [ATM.into(), ATM.replace("balance : Integer", "balance : u32")] {
        case.db.set_text(Path::new("test.puml"), &*text);
        let all = diagrams(&case.db, case.file).iter();
        assert_eq!(all.filter_map(|&it| measured(&case.db, it, Criteria::default())).count(), 1);
        let executed = case.db.take_executed();
        assert!(executed.iter().any(|it| it.contains("lowered")), "{executed:?}");
        assert!(!executed.iter().any(|it| {
            ["class_diagram", "declarers", "whole"].iter().any(|name| it.contains(name))
        }));
    }
}

/// Some partitions are called infeasible without the solver, so trying every value checks that.
#[test]
fn every_valid_value_lies_in_one_partition_and_every_other_partition_is_infeasible() {
    let mut random = fastrand::Rng::with_seed(4);
    let suite: String = (-4..=4)
        .map(|x| format!("test t{} of classes {{ given a : A {{ x = {x} }} }}\n", x + 4))
        .collect();
    for _ in 0..40 {
        let mut comparison = || {
            let operator = random.choice(["<", "<=", "=", "<>", ">=", ">"]).unwrap();
            let (constant, is_swapped) = (random.i32(-3..=3), random.bool());
            if is_swapped {
                format!("{constant} {operator} x")
            } else {
                format!("x {operator} {constant}")
            }
        };
        let [one, two, three] = [(); 3].map(|()| comparison());
        let joint = random.choice(["and", "or", "implies", "inv:"]).unwrap();
        let clauses = format!("inv: {one} and {two} {joint} {three}");
        let case = constrained("x : Integer", &clauses);
        let expected = case.statuses("ca");
        let report = case.with_suite(&suite).task("ca").report(None);
        assert!(
            report.tests.iter().all(|it| it.covers.len() == usize::from(it.passes())),
            "{clauses}"
        );
        let tried = report.obligations.iter().map(|it| match it.status {
            Status::Covered => format!("{} covered", it.obligation.key()),
            _ => format!("{} infeasible", it.obligation.key()),
        });
        assert_eq!(tried.collect::<Vec<_>>(), expected, "{clauses}");
    }
}
