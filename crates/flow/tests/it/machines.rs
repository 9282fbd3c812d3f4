//! State diagrams as sketches.

use std::fmt::Write;

use crate::walk::{check, findings, graph};

#[test]
fn exits_run_inside_out_and_entries_outside_in() {
    check(
        "[*] --> On : / boot
         state On {
           On : entry / +On
           On : exit / -On
           On : poke / poked
           [*] --> Low
           Low : do / hum
           Low : Entry: +Low
           Low : /exit -Low
           Low --> High : up / raise
           High : enter / +High\\nexit / -High
           High --> On : reset
         }
         On --> Off : up / overheat
         On --> On : restart
         Off --> High : boost",
        "        => boot, +On, +Low, hum @ Low
         poke    => poked @ Low
         restart => -Low, -On, +On, +Low, hum @ Low
         up      => -Low, raise, +High @ High
         up      => -High, -On, overheat @ Off
         boost   => +On, +High @ High
         reset   => -High, -On, +On, +Low, hum @ Low",
    );
}

#[test]
fn an_event_goes_outwards_while_guards_fail() {
    check(
        "[*] --> Outer
         state Outer {
           [*] --> Inner
           Inner --> Next : go [ready]
         }
         Outer --> Away : go [allowed]
         Away --> Outer : back",
        "                                 => @ Inner
         go | not ready | not allowed => @ Inner
         go | not ready | allowed     => @ Away
         back                         => @ Inner
         go | ready                   => @ Next",
    );
}

#[test]
fn a_choice_comes_after_the_effect_before_it() {
    check(
        "state Check <<choice>>
         [*] --> Idle
         Idle --> Check : pay / count coins
         Check --> Open : enough
         Check --> Idle : [else] / refund",
        "                    => @ Idle
         pay | not enough => count coins, refund @ Idle
         pay | enough     => count coins @ Open",
    );
}

const PLAYER: &str = "[*] --> Off
    state On {
      [*] --> Radio
      state Disc {
        [*] --> First
        First --> Second : next
      }
      Radio --> Disc : insert
    }
    On --> Off : off
    Off --> On[H] : shallow
    Off --> On[H*] : deep";

#[test]
fn history_restores_one_level_or_all() {
    check(
        PLAYER,
        "        => @ Off
         deep    => @ Radio
         insert  => @ First
         next    => @ Second
         off     => @ Off
         deep    => @ Second
         off     => @ Off
         shallow => @ First",
    );
}

const KEYBOARD: &str = "state Broken
    [*] --> Active
    state Active {
      [*] --> Small
      Small : exit / -Small
      Small --> Caps : toggle / caps
      Caps : exit / -Caps
      Caps --> [*] : finish
      --
      [*] --> Arrows
      Arrows : exit / -Arrows
      Arrows --> Digits : toggle / digits
      Arrows --> Broken : spill
      Digits --> [*] : done
    }
    Active : exit / -Active
    Active --> Asleep : toggle / sleep
    Active --> Done : / both finished
    Asleep --> Digits : wake";

#[test]
fn every_region_gets_the_event_before_their_state_does() {
    check(
        KEYBOARD,
        "       => @ Arrows Small
         toggle => -Small, caps, -Arrows, digits @ Caps Digits
         toggle => -Caps, -Active, sleep @ Asleep
         wake   => @ Digits Small
         toggle => -Small, caps @ Caps Digits
         done   => @ Caps
         finish => -Caps, -Active, both finished @ Done",
    );
}

#[test]
fn leaving_one_region_leaves_them_all() {
    check(KEYBOARD, "=> @ Arrows Small\n spill => -Arrows, -Small, -Active @ Broken");
}

#[test]
fn a_transition_that_would_leave_gives_way_to_an_earlier_region() {
    check(
        "state Out
         [*] --> Both
         state Both {
           [*] --> A1
           A1 --> A2 : go
           --
           [*] --> Pair
           state Pair {
             [*] --> B1
             B1 --> Out : go
             --
             [*] --> C1
           }
           Pair --> Pair : go / never
         }",
        "=> @ A1 B1 C1\n go => @ A2 B1 C1\n go => @ Out",
    );
}

#[test]
fn a_fork_needs_no_regions() {
    check(
        "state split <<fork>>
         state gather <<join>>
         [*] --> Idle
         Idle --> split : order
         split --> Cooking : / light stove
         split --> Billing
         Cooking --> Plating : cooked
         Cooking --> Idle : cancel
         Plating --> gather
         Billing --> gather : paid
         gather --> Served : / ring",
        "                  => @ Idle
         order             => light stove @ Billing Cooking
         cancel            => @ Idle
         order             => light stove @ Billing Cooking
         paid              => @ Cooking
         cooked            => @ Plating
         Plating completes => ring @ Served",
    );
}

#[test]
fn points_lead_across_a_border() {
    check(
        "state Wash {
           state quick <<entryPoint>>
           state abort <<exitPoint>>
           [*] --> Soak
           quick --> Rinse : / skip
           Soak --> Rinse : next
           Rinse --> abort : fault / drain
         }
         Wash : entry / lock
         Wash : exit / unlock
         [*] --> Idle
         Idle --> quick : hurry
         abort --> Idle : / beep",
        "=> @ Idle\n hurry => lock, skip @ Rinse\n fault => drain, unlock, beep @ Idle",
    );
}

#[test]
fn a_tester_can_take_transitions_without_triggers() {
    check(
        "[*] --> Boot : power up
         state \"Up and running\" as Up
         Boot --> Up
         Up --> Down : [link lost] raise alarm
         Down --> Up : retry
         Down --> Boot : retry
         Down --> [*]
         note right of Down : the lamp is red",
        "                         =>
         power up                 => @ Boot
         Boot completes           => @ Up and running
         link lost                => raise alarm, Note: the lamp is red @ Down
         retry | it goes to Up and running => @ Up and running
         link lost                => raise alarm, Note: the lamp is red @ Down
         Down completes           => the final state is reached",
    );
}

#[test]
fn a_machine_without_a_start_gets_a_hint_and_still_runs() {
    let body = "state Open\nOpen --> Shut : push\nNew --> Open : fit";
    assert_eq!(
        findings(body),
        ["Hint: this machine has no initial state, so tests start in `New`"]
    );
    check(body, "=> @ New\n fit => @ Open");
}

#[test]
fn unreachable_states_and_near_misses_are_reported() {
    assert_eq!(
        findings(
            "state Running
             state Step1
             [*] --> Step1
             Step1 --> Step2
             Step1 --> Running
             Running --> Runing : again
             Lost --> Further
             Legend : only text"
        ),
        [
            "Warning: `Runing` is drawn as a state of its own, beside `Running`",
            "Warning: `Lost` can never be active: no transition leads to it",
            "Warning: `Further` can never be active: only unreachable states lead to it",
        ]
    );
    assert_eq!(findings(PLAYER), [""; 0]);
}

#[test]
fn the_graph_grows_with_the_diagram_and_not_with_its_configurations() {
    let size = |count: usize| {
        let mut body = String::from("[*] --> All\nstate All {\n");
        for n in 0..count {
            let separator = if n == 0 { "" } else { "--\n" };
            writeln!(
                body,
                "{separator}[*] --> Off{n}\nOff{n} --> On{n} : on{n}\nOn{n} --> Off{n} : tick"
            )
            .unwrap();
        }
        body.push_str("}\n");
        (0..count).for_each(|n| writeln!(body, "All --> Stop{n} : stop{n}").unwrap());
        graph(&body).graph.node_count()
    };
    assert!(size(80) < size(40) * 21 / 10);
}
