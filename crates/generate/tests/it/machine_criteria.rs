//! Pairs, complete sequences and discarded events, and the length of tours.

use itertools::Itertools;

use crate::harness::{Case, assert_has, assert_one, sketch};
use crate::machines::{ELEVATOR, machine, unmet};

#[test]
fn each_way_in_is_paired_with_each_way_out() {
    let door = sketch("[*] --> A\nA --> B : x\nA --> B : y\nB --> A : z\nB --> B : w");
    assert_eq!(door.statuses("transition-pair").len(), 8);
    door.full_suite("transition-pair");
    let suite = "test t of it {\n when \"x\"\n when \"w\"\n when \"z\"\n}\n";
    let report = door.with_suite(suite).task("transition-pair").report(None);
    assert_eq!(
        report.tests[0].covers,
        ["it/transition-pair/a_to_b_x+b_to_b_w", "it/transition-pair/b_to_b_w+b_to_a_z"]
    );
}

#[test]
fn a_pair_may_have_other_regions_and_substates_between() {
    let nested = "[*] --> A\nA --> P : x\nstate P {\n[*] --> B\nB --> [*] : y\n--\n[*] --> C\nC --> [*] : z\n}\nP --> A";
    assert_has(
        &sketch(nested).statuses("transition-pair").join("\n"),
        &["a_to_p_x+p_to_a covered"],
    );
}

#[test]
fn a_pair_that_the_data_forbids_is_infeasible() {
    let behaviour =
        "[*] --> A\nA --> A : clear / on := false\nA --> A : set / on := true\nA --> [*] : go [on]";
    let case = machine("on : Boolean = false; clear(); set(); go()", "", behaviour);
    assert_one(&unmet(&case, "transition-pair"), &["a_to_a_clear+a_to_", "infeasible"]);
}

#[test]
fn the_elevator_has_every_pair_sequence_and_discard() {
    let elevator = Case::new(ELEVATOR);
    let counts =
        ["transition-pair", "complete-sequence", "discard"].map(|it| elevator.statuses(it));
    assert_eq!(counts.each_ref().map(Vec::len), [21, 5, 10]);
    assert!(counts.iter().flatten().all(|it| it.ends_with(" covered")), "{counts:#?}");
}

#[test]
fn a_discarded_event_expects_the_same_state_and_values() {
    let behaviour = "[*] --> A\nA --> B : a\nB --> A : b / x := n";
    let case = machine(
        "x : Integer = 0; a(); b(n : Integer)",
        "context M::b(n : Integer)\npre: n > 6",
        behaviour,
    );
    assert_has(&case.full_suite("discard"), &["when  m.b(7)\n  then  m.x = 0\n  then  in A"]);
    assert_eq!(
        sketch("[*] --> A\nA --> B : go\nB --> A").statuses("discard"),
        ["b_ignores_go covered"]
    );
}

#[test]
fn too_many_sequences_give_way_to_one_through_each_transition() {
    let ladder = (0..12)
        .map(|it| format!("S{it} --> S{0} : left\nS{it} --> S{0} : right", it + 1))
        .join("\n");
    let statuses =
        sketch(&format!("[*] --> S0\n{ladder}\nS12 --> [*] : end")).statuses("complete-sequence");
    assert_eq!(statuses.len(), 13);
    assert!(statuses.iter().all(|it| it.ends_with(" covered")));
}

#[test]
fn a_machine_whose_transitions_form_one_circuit_repeats_none() {
    let hops = (0..5)
        .cartesian_product([1, 2, 3])
        .map(|(from, by)| format!("S{from} --> S{} : by{by}", (from + by) % 5));
    let suite = sketch(&format!("[*] --> S0\n{}", hops.format("\n"))).full_suite("transition");
    assert_eq!(suite.matches("when ").count(), 15);
}
