//! Typed state machines, and activities that are the life of an object.

use itertools::Itertools;
use oclave_coverage::Status;

use crate::harness::{Case, assert_has, assert_one, typed};

pub(crate) const ELEVATOR: &str = include_str!("../../../../tests/models/elevator.puml");

/// A behaviour of the class `M`, which has these members, with semicolons between them, and this OCL.
pub(crate) fn machine(members: &str, rules: &str, behaviour: &str) -> Case {
    let members = members.split("; ").join("\n");
    let note = if rules.is_empty() {
        String::new()
    } else {
        format!("note right of M\n{rules}\nend note")
    };
    typed(&format!("class M {{\n{members}\n}}\n{note}"), "M", behaviour)
}

/// Each obligation that stays unmet, as `key status: reason`.
pub(crate) fn unmet(case: &Case, criteria: &str) -> Vec<String> {
    let obligations = case.generate(criteria).report.obligations;
    let unmet = obligations.iter().filter(|it| it.status != Status::Covered);
    let words =
        |status: &Status| format!("{}: {}", status.name(), status.reason().unwrap_or_default());
    unmet.map(|it| format!("{} {}", it.obligation.key(), words(&it.status))).collect()
}

#[test]
fn the_elevator_has_nine_feasible_transitions_and_no_fault() {
    let elevator = Case::new(ELEVATOR);
    assert_eq!(elevator.statuses("transition").len(), 9);
    assert_eq!(elevator.faults(), [""; 0]);
    let suite = elevator.full_suite("transition,state,cond");
    let overloaded = suite.split("\ntest ").find(|test| test.contains("in Overloaded")).unwrap();
    let before = overloaded.split("in Overloaded").next().unwrap();
    assert!(before.matches("insertWeight(").count() >= 3, "{suite}");
    assert!(
        suite.lines().filter(|it| it.contains("given")).all(|it| it.contains("actualWeight = 0,"))
    );
}

#[test]
fn the_elevator_is_tested_at_each_edge_of_its_load() {
    let elevator = Case::new(ELEVATOR);
    let suite = elevator.generate("").addition;
    assert_has(&suite, &["Weight = 50 ", "Weight = 51 ", "Weight = 1200 ", "Weight = 1201 "]);
    assert_eq!(unmet(&elevator, ""), [""; 0]);
    assert_eq!(elevator.with_suite(&suite).generate("").addition, "");
}

#[test]
fn a_counter_gets_to_500_beside_other_data() {
    let behaviour = "[*] --> A\nA --> A : tick / count := count + 1\nA --> A : add(n) / sum := sum + n\n\
                     A --> B : go [count >= 500]\nB --> [*] : go";
    let members = "count : Integer = 0; sum : Integer = 0; tick(); go(); add(n : Integer)";
    let case = machine(members, "context M::add(n : Integer)\npre: n > 0 and n < 90", behaviour);
    assert_has(&case.full_suite("transition"), &["m.count = 500"]);
}

#[test]
fn a_counter_that_only_falls_never_exceeds_its_start() {
    let behaviour =
        "[*] --> A\nA --> A : use / tokens := tokens - 1\nA --> B : go [tokens > 4]\nB --> A : go";
    let case = machine("tokens : Integer = 1; use(); go()", "", behaviour);
    assert_has(
        &unmet(&case, "transition")[0],
        &["a_to_b_go infeasible", "`tokens <= ", "which always holds"],
    );
    let faults = case.faults();
    assert_has(&faults.join("\n"), &["dead-guard at tokens > 4", "unreachable-state at B"]);
    assert_eq!(faults.len(), 2, "{faults:#?}");
}

#[test]
fn induction_knows_each_state_and_strides_and_sums() {
    for (effects, guard) in [
        (["x := x + 2", "x := x + 4"], "x = 7"),
        (["x := x + n; y := y - n", "x := x - 1; y := y + 1"], "x + y = 3"),
        (["x := 5", "x := 0; y := n"], "x = 5"),
    ] {
        let [there, back] = effects;
        let behaviour = format!(
            "[*] --> A\nA --> B : e(n) / {there}\nB --> A : e(n) / {back}\nA --> [*] : go [{guard}]"
        );
        let case =
            machine("x : Integer = 0; y : Integer = 0; e(n : Integer); go()", "", &behaviour);
        assert_one(&unmet(&case, "transition"), &["go infeasible"]);
    }
}

#[test]
fn what_is_neither_reached_nor_disproved_is_out_of_bounds() {
    let behaviour =
        "[*] --> A\nA --> A : tick / count := count + 1\nA --> [*] : go [count > 100000000]";
    let case = machine("count : Integer = 0; tick(); go()", "", behaviour);
    assert_one(&unmet(&case, "transition"), &["go out-of-bounds"]);
}

#[test]
fn the_solver_chooses_what_has_no_default_and_what_came_earlier() {
    let chain = (0..10).map(|it| format!("S{it} --> S{} : next", it + 1)).join("\n");
    let behaviour = format!(
        "[*] --> A\nA --> S0 : set(n) / code := 3 * n\n{chain}\nS10 --> [*] : next [code = 2331 and limit = 77]"
    );
    let case =
        machine("code : Integer = 0; limit : Integer; set(n : Integer); next()", "", &behaviour);
    assert_has(&case.full_suite("transition"), &["limit = 77", "m.set(777)"]);
}

#[test]
fn a_fault_comes_with_the_events_that_lead_to_it() {
    let faults = |rules, behaviour| {
        machine("x : Integer = 0; up(); e(n : Integer)", rules, behaviour).faults()
    };
    let counting = "[*] --> A\nA --> A : up / x := x + 1";
    assert_one(&faults("inv: x < 3", counting), &["invariant-broken", "up(), up(), up(),"]);
    assert_eq!(
        faults("inv: x <> 9", "[*] --> A\nA --> A : up [x < 5] / x := x + 1\nA --> [*] : e"),
        [""; 0]
    );
    assert_one(&faults("inv: x < 500", counting), &["the calls are up() 500 times,"]);
    let overlapping = "[*] --> A\nA --> A : e(n) [n * 3 > 100]\nA --> [*] : e(n) [n < 35]";
    assert_one(&faults("", overlapping), &["overlapping-guards", "e(34)"]);
    let choice = "state C <<choice>>\n[*] --> A\nA --> C : e(n) / x := 2 * n\nC --> A : [x < 14]\nC --> [*] : [x > 14]";
    assert_one(&faults("", choice), &["missing-flow", "e(7)"]);
    assert_one(
        &faults("", "[*] --> A\nA --> B : up\nB --> C\nC --> B"),
        &["endless-loop", "up()", "`C --> B`"],
    );
    assert_one(&faults("", "[*] --> A\nA --> B : up"), &["dead-end at B", "up()"]);
    assert_one(
        &faults("", "[*] --> A\nA --> A : up [x < 2] / x := x + 1"),
        &["dead-end at A", "up(), up(),"],
    );
}

#[test]
fn an_event_that_no_active_state_names_changes_nothing() {
    let case = || {
        machine(
            "x : Integer = 0; a(); b(n : Integer)",
            "context M::b(n : Integer)\npre: n > 0",
            "[*] --> A\nA --> B : a\nB --> A : b / x := n",
        )
    };
    let suite = |n| {
        format!(
            "test t of it {{\n  given m : M\n  when m.b({n})\n  then m.x = 0\n  then in A\n}}\n"
        )
    };
    assert_eq!(case().with_suite(&suite(1)).stale(), []);
    assert_has(&case().with_suite(&suite(0)).stale()[0].message, &["precondition"]);
}

#[test]
fn regions_timers_queues_and_choices_of_the_environment_are_covered() {
    let members = "x : Integer = 0; a(); b(n : Integer); c()";
    for behaviour in [
        "[*] --> P\nstate P {\n[*] --> A\nA --> B : b(n) / x := 7 * n\n--\n[*] --> C\nC --> D : a [x = 91]\n}\nP --> [*] : c",
        "[*] --> P\nstate P {\n[*] --> A\nA --> B : after(1 s)\nB --> A : b(n) [n * n = 49]\n}\nP --> [*] : after(3 s)",
        "[*] --> A\nA : b / defer\nA --> B : a\nB --> C : b(n) [n * 2 = 26] / send c()\nC --> [*] : c",
        "[*] --> A\nA --> A : a [\"it jams\"] / x := x + 1\nA --> [*] : c [x = 2]",
    ] {
        assert_eq!(
            unmet(&machine(members, "", behaviour), "transition,state"),
            [""; 0],
            "{behaviour}"
        );
    }
}

#[test]
fn a_suite_lets_any_time_pass() {
    let blinking = "[*] --> P\nstate P {\n[*] --> A\nA --> A : after(1 s) / x := x + 1\n}\nP --> B : after(3500 ms)\nB --> P : go";
    let suite = "test t of it {\n given m : M\n when after 999 ms\n then m.x = 0\n when after 1 ms\n then m.x = 1\n \
                 when after 2499 ms\n then m.x = 3\n then in A\n when after 9 s\n then m.x = 3\n then in B\n}\n";
    let stale =
        |behaviour| machine("x : Integer = 0; go()", "", behaviour).with_suite(suite).stale();
    assert_eq!(stale(blinking), []);
    assert_has(&stale("[*] --> A\nA --> A : go")[0].message, &["does not wait for time"]);
}

#[test]
fn the_life_of_an_object_starts_from_its_defaults() {
    let life = "start\nwhile (x < 6)\n:put(n); <<input>>\nif (n * 2 = 18) then\n:x := x + 1;\nendif\nendwhile\nstop";
    let case = machine("x : Integer = 0; put(n : Integer)", "", life);
    assert_has(&case.full_suite("cond,eml"), &["given m : M { x = 0 }", "m.put(9)", "m.x = 6"]);
    assert!(unmet(&case, "amp").iter().all(|it| it.contains("infeasible")));
    assert_eq!(case.faults(), [""; 0]);
}
