//! Machines that signal each other.

use crate::harness::{Case, assert_has, assert_one};
use crate::machines::unmet;

/// A client that is linked to a server and to two lamps.
fn system(client: &str, server: &str) -> Case {
    Case::new(&format!(
        "@startuml classes\nclass Client {{\ngot : Integer = 0\nask(n : Integer)\nanswer(n : Integer)\nstop()\n}}\n\
         class Server {{\nserved : Integer = 0\nserve(n : Integer)\n}}\nclass Lamp {{\nlit : Boolean = false\ntoggle()\n}}\n\
         Client \"1 client\" -- \"1 server\" Server\nClient \"0..1 redOf\" --> \"1 red\" Lamp\nClient \"0..1 greenOf\" --> \"1 green\" Lamp\n@enduml\n\
         @startuml client\n'@context Client\n{client}\n@enduml\n@startuml server\n'@context Server\n{server}\n@enduml\n\
         @startuml lamp\n'@context Lamp\n[*] --> Off\nOff --> On : toggle / lit := true\nOn --> Off : toggle / lit := false\n@enduml\n"
    ))
}

const CLIENT: &str = "[*] --> Idle\nIdle --> Waiting : ask(n) / send server.serve(n); send red.toggle()\n\
                      Waiting --> Idle : answer(n) / got := n; send green.toggle(); send red.toggle()";
const ONCE: &str = "[*] --> Up\nUp --> Down : serve(n) / served := served + 1; send client.answer(2 * n)\nDown --> [*] : serve";

#[test]
fn each_signal_is_handled_in_turn_by_the_machine_of_its_receiver() {
    let suite = "test t of client {
      given c : Client { server = s, red = r, green = g }, s : Server, r : Lamp, g : Lamp
      when  c.ask(4)
      sends s.serve(4), r.toggle(), c.answer(8), g.toggle(), r.toggle()
      then  c.got = 8 and s.served = 1 and g.lit and not r.lit
      then  in Idle
      when  c.ask(5)
      sends s.serve(5), r.toggle()
      then  c.got = 8 and s.served = 1 and r.lit
      then  in Waiting\n}\n";
    assert_eq!(system(CLIENT, ONCE).with_suite(suite).stale(), []);
    system(CLIENT, ONCE).full_suite("transition,state");
}

#[test]
fn arguments_are_solved_and_facts_proved_across_machines() {
    let client = format!(
        "{CLIENT}\nIdle --> [*] : stop [server.served = 1 and got = 5000 and not red.lit]\nWaiting --> [*] : stop [server.served > 1]"
    );
    let case = system(&client, ONCE);
    assert_one(&unmet(&case, "transition"), &["waiting_to_", "infeasible"]);
}

#[test]
fn machines_that_answer_each_other_for_ever_are_an_endless_loop() {
    let client = "[*] --> A\nA --> A : ask(n) / send server.serve(n)\nA --> A : answer(n) / send server.serve(n)";
    let faults =
        system(client, "[*] --> Up\nUp --> Up : serve(n) / send client.answer(n)").faults();
    assert_has(&faults[0], &["endless-loop", "ask(1)"]);
}
