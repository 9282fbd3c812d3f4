//! Abstract tests for diagrams in words.

use crate::harness::{assert_has, assert_one, sketch};

const LOGIN: &str = "actor User\nUser -> App : log in\nalt **valid** password\nApp --> User : welcome\nnote right : within 2 s\nelse locked out\nApp --> User : call us\nelse\nApp --> User : try again\nend";

#[test]
fn each_path_gets_one_test_in_the_words_of_the_diagram() {
    let suite = sketch(LOGIN).full_suite("");
    assert_eq!(suite.matches("test ").count(), 3);
    let first = "when  \"User sends App: log in\"\n  assume \"valid password\"\n  then  \"App replies to User: welcome\"\n  then  \"Note: within 2 s\"";
    assert_has(&suite, &[first, "assume \"locked out\"", "assume \"otherwise\""]);
}

#[test]
fn the_same_words_are_one_condition_unless_a_loop_lies_between() {
    let paths = |between: &str| {
        sketch(&format!(
            "A -> B : go\nopt cached\nB -> C : x\nend\n{between}\nopt not cached\nB -> C : y\nend"
        ))
        .statuses("amp")
        .len()
    };
    assert_eq!(paths(""), 2);
    assert_eq!(paths("loop each file\nB -> C : z\nend"), 12);
}

#[test]
fn a_branch_that_contradicts_its_surroundings_is_infeasible() {
    let case = sketch("A -> B : go\nopt cached\nopt not cached\nB -> C : x\nend\nend");
    assert_eq!(case.statuses("eml"), ["go covered", "x infeasible"]);
}

#[test]
fn a_machine_gets_short_tours_through_every_transition() {
    let ring: String = (0..40)
        .map(|state| {
            format!("S{state} --> S{} : next\nS{state} --> S0 : reset\n", (state + 1) % 40)
        })
        .collect();
    let suite = sketch(&format!("[*] --> S0\n{ring}")).full_suite("");
    assert!(suite.split("test ").all(|test| test.matches("when ").count() <= 48));
}

#[test]
fn an_endless_activity_has_tests_that_end() {
    let case =
        sketch("start\nwhile (true)\n:read;\nif (empty?) then (yes)\n:sleep;\nendif\nendwhile");
    assert_eq!(case.full_suite("").matches("test ").count(), 2);
}

#[test]
fn success_is_not_followed_at_once_by_failure() {
    let case = sketch(
        "start\nrepeat\n:call;\nif (Success) then (no)\n:back off;\nendif\nrepeat while (call failed && tries left) is (yes)\nstop",
    );
    let suite = case.full_suite("");
    assert_eq!(suite.matches("test ").count(), 4, "{suite}");
    assert!(!suite.contains("assume \"Success\"\n  assume \"call failed"), "{suite}");
}

#[test]
fn slips_and_open_blocks_get_a_warning() {
    assert_one(
        &sketch("participant Server\nClient -> Sever : ask").complaints(),
        &["unknown-name `Sever`", "beside `Server`"],
    );
    assert_eq!(sketch("participant Node1\nNode1 -> Node2 : ask").complaints(), [""; 0]);
    for (diagram, line) in [
        ("A -> B\nalt x\nB -> A", "alt x"),
        ("start\nwhile (more)\n:read;", "while (more)"),
        ("[*] --> A\nstate A {\n[*] --> B", "state A {"),
    ] {
        assert_one(&sketch(diagram).complaints(), &[&format!("unclosed-block `{line}`")]);
    }
}
