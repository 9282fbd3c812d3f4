//! Activity diagrams as sketches.

use crate::walk::{check, findings};

#[test]
fn labels_set_the_sense_of_a_branch() {
    let body = "start
        if (paid?) then (no)
          :remind;
        elseif (in stock?) then
          :ship;
        else (no, order it)
          :order;
        endif
        stop";
    check(body, "=>\n the activity starts | not paid? => remind");
    check(body, "=>\n the activity starts | paid? | in stock? => ship");
    check(body, "=>\n the activity starts | paid? | not in stock? => order");
}

#[test]
fn other_labels_answer_the_question() {
    let body = "start
        if (lock) then (taken)
          :work;
        else (busy)
          :wait;
        endif
        switch (colour?)
        case (red)
          :halt;
        case (green)
          :drive;
        endswitch";
    check(body, "=>\n the activity starts | lock: busy | colour? green => wait, drive");
}

#[test]
fn loops_go_round_until_their_condition_or_a_break_ends_them() {
    let body = "start
        while (empty?) is (no)
          :take;
          if (bad?) then (yes)
            break
          endif
        endwhile (yes)
        repeat :send;
        backward :pause;
        repeat while (failed?)
        :done;";
    check(
        body,
        "=>\n the activity starts | not empty? | not bad? | not empty? | bad? | failed? | not failed? \
         => take, take, send, pause, send, done",
    );
}

#[test]
fn an_endless_loop_ends_its_tests_at_a_wait() {
    check(
        "start\nwhile (forever)\n:poll;\nendwhile",
        "=>\n the activity starts => poll\n the next round begins => poll",
    );
    check(
        "start\nrepeat\n:button; <<input>>\n:ring;\nrepeat while (true)",
        "=>\n the activity starts =>\n button => ring\n button => ring",
    );
    check(
        "start\nlabel top\n:spin;\ngoto top",
        "=>\n the activity starts => spin\n the next round begins => spin",
    );
}

#[test]
fn every_branch_of_a_fork_runs() {
    check(
        "title Lunch
         |Cook|
         start
         fork
           :fry;
           detach
         fork again
           |Waiter|
           :lay table;
           note right: for two
         end fork
         :serve;",
        "=>\n Lunch starts => Cook: fry (in parallel), Waiter: lay table (in parallel), Note: for two, Waiter: serve",
    );
}

#[test]
fn connectors_continue_a_flow_and_detach_starts_another() {
    let body = "start\n:one;\n(A)\ndetach\n(A)\n:two;\ndetach\n:other;";
    check(body, "=>\n flow 1 of the activity starts => one, two");
    check(body, "=>\n flow 2 of the activity starts => other");
    assert_eq!(findings(body), [""; 0]);
}

#[test]
fn only_the_first_unreachable_step_is_reported() {
    assert_eq!(
        findings("start\n:a;\nif (x) then\nstop\nelse\ngoto away\nendif\n:b;\n:c;"),
        [
            "Warning: there is no label `away`, so the flow ends here",
            "Warning: no flow reaches the step `b`"
        ]
    );
}

#[test]
fn the_legacy_syntax_has_decisions_loops_and_bars() {
    check(
        r#"(*) --> "Read" as read
           if "valid?" then
             -->[yes] ===split===
           else
             -->[no] read
           endif
           ===split=== --> "Store"
           --> ===gather===
           ===split=== --> "Log"
           --> ===gather===
           --> "Reply"
           --> (*)"#,
        "=>\n the activity starts | not valid? | valid? => Read, Read, Store, Log, Reply",
    );
}
