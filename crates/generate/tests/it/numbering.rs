//! `sequence-numbering`.

use crate::harness::{Case, assert_one, fixed, sketch, typed};

fn chain(numbers: [&str; 4]) -> Case {
    let [one, two, three, four] = numbers;
    sketch(&format!(
        "object a\nobject b\nobject c\na --> b : {one}: f()\nb --> c : {two}: g()\nc --> b : {three}: h()\nb --> a : {four}: i()"
    ))
}

#[track_caller]
fn is_mended(case: &Case, parts: &[&str]) {
    assert_one(&case.complaints(), parts);
    let mended = Case::new(&fixed(case.text(), &case.diagnostics()[0].fixes[0]));
    assert_eq!(mended.complaints(), [""; 0]);
}

#[test]
fn each_kind_of_fault_is_shown_at_its_number_and_mended() {
    is_mended(&chain(["1", "2", "2", "4"]), &["sequence-numbering `2`", "two messages 2"]);
    is_mended(&chain(["1", "7", "3", "4"]), &["sequence-numbering `7`"]);
    is_mended(&chain(["1", "3", "4", "5"]), &["sequence-numbering `3`", "no message 2 before 3"]);
    is_mended(
        &chain(["1", "1.1", "1.2.1", "2"]),
        &["sequence-numbering `1.2.1`", "to be nested in"],
    );
    assert_one(
        &chain(["1", "2", "9/3", "4"]).complaints(),
        &["sequence-numbering `9`", "no message 9"],
    );
    assert_one(&chain(["1", "4/2", "3", "4"]).complaints(), &["waits for one that follows it"]);
}

#[test]
fn control_cannot_jump() {
    assert_one(&chain(["1", "3", "2", "4"]).complaints(), &["control jumps to `c`"]);
    assert_one(
        &chain(["1", "2", "1.1", "3"]).complaints(),
        &["nested in a message to `b`, but `c` sends it"],
    );
}

#[test]
fn numbers_in_a_sequence_diagram_follow_its_lines() {
    let diagram = |numbers: [&str; 3]| {
        let [one, two, three] = numbers;
        let body = format!(
            "[-> A : {one}: f()\nalt x\nA -> A : {two}: g()\nelse\nA -> A : {three}: g()\nend"
        );
        typed("class A {\n x : Boolean\n f()\n g()\n}", "A::f", &body)
    };
    for right in [["1", "2", "3"], ["1", "2a", "2b"], ["1", "1.1", "1.1"], ["1", "1.1", "1.2"]] {
        assert_eq!(diagram(right).complaints(), [""; 0], "{right:?}");
    }
    is_mended(&diagram(["1", "3", "4"]), &["sequence-numbering `3`", "message 3 is 2"]);
}
