//! `sequence-numbering`.

use crate::harness::{Case, LIBRARY, assert_one, fixed, sketch, typed};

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

#[test]
fn a_wrong_number_anywhere_in_the_library_is_shown_there() {
    let messages = LIBRARY.match_indices([':', '[']).map(|(at, _)| LIBRARY[..at].trim_end());
    let numbers: Vec<_> = messages
        .filter(|before| before.contains("Librarian --> ctl"))
        .filter_map(|before| {
            let start = before.rfind([' ', '/', 'n'])? + 1;
            let digits =
                before[start..].trim_start_matches(['A', 'B']).trim_end_matches(['a', 'b']);
            digits.parse::<u32>().ok().map(|_| (before.rfind(digits).unwrap(), digits.len()))
        })
        .collect();
    assert_eq!(numbers.len(), 22);
    for (at, length) in numbers {
        let seeded = Case::new(&format!("{}40{}", &LIBRARY[..at], &LIBRARY[at + length..]));
        let found = seeded.diagnostics();
        let is_there = found.len() == 1 && found[0].range.contains_inclusive((at as u32).into());
        assert!(is_there, "{}: {:#?}", &LIBRARY[at..at + 20], seeded.complaints());
    }
}
