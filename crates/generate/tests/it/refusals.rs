//! `invalid`, and `then refused`.

use crate::classes::classes;
use crate::harness::{Case, assert_has, typed};

fn door(precondition: &str) -> Case {
    let classes = format!(
        "class Key {{\nfits : Boolean\n}}\nclass Door {{\nturns : Integer\nopen(key : Key, times : Integer)\n}}\n\
         note as N\ncontext Door inv: turns >= 0\ncontext Door::open(key : Key, times : Integer)\n{precondition}\nend note"
    );
    typed(&classes, "Door::open", "[-> Door : open(key, times)\nDoor -> Door : turns := turns + 1")
}

#[test]
fn each_part_of_a_precondition_is_broken_alone() {
    let case = door("pre: key <> null and key.fits\npre: times > 0");
    let suite = case.full_suite("invalid");
    assert_has(&suite, &["open(null, ", "fits = false"]);
    assert_eq!(suite.matches("then  refused").count(), 4);
    let case = case.with_suite(&suite);
    assert_eq!((case.stale(), case.generate("invalid").added), (vec![], vec![]));
}

#[test]
fn a_rule_that_cannot_be_broken_alone_is_infeasible() {
    assert_eq!(
        door("pre: times > 0 and times > 5 and turns >= 0").statuses("invalid")[1..],
        [
            "needs_times_above_0 infeasible",
            "needs_times_above_5 covered",
            "needs_turns_at_least_0 infeasible"
        ]
    );
}

#[test]
fn a_refused_test_meets_nothing_else() {
    let suite = "test t of it { given d : Door { turns = 0 } when d.open(null, 0) then refused }";
    let report = door("pre: times > 0").with_suite(suite).task("amp,eml,ca,invalid").report(None);
    assert_eq!(report.tests[0].covers, ["it/invalid/needs_times_above_0"]);
}

#[test]
fn breaking_two_rules_passes_but_covers_nothing() {
    let case =
        classes("class A {\nx : Integer\n}\nnote as N\ncontext A inv: x > 0 inv: x <> 0\nend note")
            .with_suite("test t of classes { given a : A { x = 0 } then refused }");
    let test = &case.task("invalid").report(None).tests[0];
    assert!(test.passes() && test.covers.is_empty());
}

#[test]
fn a_refusal_that_the_model_does_not_make_is_stale() {
    for (test, reason) in [
        (
            "given d : Door { turns = 0 } when d.open(null, 1) then refused",
            "the call meets its precondition",
        ),
        ("given d : Door { turns = 0 } then refused", "the configuration breaks no rule"),
        ("given d : Door { turns = -1 } when d.open(null, 0) then refused", "at the start"),
        ("given d : Door { turns = -1 } then refused when d.open(null, 1)", "no step can follow"),
        (
            "given d : Door { turns = 0 } when d.open(null, 0) then refused then d.turns = 1",
            "d.turns",
        ),
    ] {
        let stale =
            door("pre: times > 0").with_suite(&format!("test t of it {{ {test} }}")).stale();
        assert_has(&stale[0].message, &[reason]);
    }
}

#[test]
fn each_multiplicity_is_missed_by_one_on_either_side() {
    let case = classes("class Club\nClub \"1 club\" -- \"2..3 players\" Player");
    let keys = ["player_club_0", "player_club_2", "club_players_1", "club_players_4"];
    assert_eq!(case.statuses("invalid"), keys.map(|key| format!("{key} covered")));
}

#[test]
fn the_ends_of_an_association_class_count_as_one_rule() {
    let case =
        classes("class Job\nPerson \"* staff\" -- \"0..2 employers\" Firm\n(Person, Firm) .. Job");
    assert_has(&case.full_suite("invalid"), &["test classes_person_job_3 "]);
}

#[test]
fn a_machine_refuses_an_event_and_keeps_its_state() {
    let classes = "class Lamp {\nlevel : Integer = 0\nswitchOn()\ndim(by : Integer)\n}\n\
                   note as N\ncontext Lamp::dim(by : Integer) pre: by > 0\nend note";
    let case = typed(
        classes,
        "Lamp",
        "[*] --> Off\nOff --> On : switchOn\nOn --> On : dim(by) / level := by",
    );
    assert_has(&case.full_suite("invalid"), &["level = 0", ".dim(", "then  refused"]);
}

#[test]
fn an_overfull_role_keeps_the_objects_that_attributes_hold() {
    let case =
        classes("class Unit\nclass Line {\nunit : Unit\n}\nBill \"0..1 bill\" -- \"* lines\" Line");
    assert_has(&case.full_suite("invalid"), &["test classes_line_bill_2 ", "unit = unit1"]);
}
