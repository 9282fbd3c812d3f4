//! Typed state machines and activities, run on their graphs.

use itertools::Itertools;
use oclave_eval::run::{Move, Operand, Player, Script, Step};
use oclave_eval::{Configuration, ObjectId, Value, stored_properties};
use oclave_flow::{Vag, lowered};
use oclave_model::ir::{Classes, Model};
use oclave_model::{diagrams, snapshots};

const CLASSES: &str = "@startuml classes
class Press {
  load : Integer = 0
  log : String = ''
  {static} limit : Integer = 10 {readOnly}
  feed(amount : Integer)
  start()
  stop()
  ping(n : Integer)
  total(n : Integer) : Integer
  - add(amount : Integer)
}
class Lamp {
  level : Integer = 0
  set(to : Integer)
  bump() : Integer
}
Press --> \"1 lamp\" Lamp
Press --> \"0..1 spare\" Lamp
note as N
  context Press::feed(amount : Integer) pre: amount > 0
  context Press::add(amount : Integer) post: load = load@pre + amount
  context Lamp::set(to : Integer) post: level = to
  context Lamp::bump() : Integer post: level = level@pre + 1 and result = level
end note
@enduml
@startuml objects
object \"press : Press\" as press
object \"lamp : Lamp\" as lamp
press --> \"lamp\" lamp
@enduml
";

fn source(context: &str, body: &str) -> String {
    format!("{CLASSES}@startuml behaviour\n'@context {context}\n{body}\n@enduml\n")
}

fn errors(body: &str) -> Vec<String> {
    let (db, file) = crate::open(&source("Press", body));
    let found = &lowered(&db, diagrams(&db, file)[2]).unwrap().sink.diagnostics;
    found.iter().map(|found| found.message.clone()).collect()
}

/// Each line of `script` is `call(integers) => states, changed attributes, messages and result`. The first
/// has no call.
#[track_caller]
fn check(context: &str, body: &str, script: &str) {
    let (db, file) = crate::open(&source(context, body));
    let behaviour = lowered(&db, diagrams(&db, file)[2]).unwrap();
    assert_eq!(behaviour.sink.diagnostics, []);
    let model = oclave_model::model(&db, file);
    let loaded = Configuration::load(&model, &snapshots(&db, file)[0].1.snapshot).unwrap();
    let subject = loaded.frame[0].value.clone();
    let lines: Vec<_> = script.lines().filter_map(|line| line.split_once("=>")).collect();
    let call = |(call, _): &(&str, &str)| {
        if call.contains(" expires in ") {
            return Some(Move::Words(call.trim().into()));
        }
        let mut words = call.split(['(', ',', ')', ' ']).filter(|word| !word.is_empty());
        let operation = model.operations_named(model.class_named("Press")?.id, words.next()?)[0].id;
        let arguments = words.map(|word| Operand::Known(Value::Integer(word.parse().unwrap())));
        Some(Move::Call {
            target: Operand::Known(subject.clone()),
            operation,
            arguments: arguments.collect(),
        })
    };
    let moves = lines.iter().filter_map(call).collect();
    let script =
        Script { configuration: loaded.configuration, subject, moves, ..Script::default() };
    let trace = Player::new(&model, &behaviour.vag).play(&script);
    let mut seen: Vec<_> =
        trace.steps.iter().map(|step| describe(step, &model, &behaviour.vag)).collect();
    if let Some((_, failure)) = trace.failure {
        *seen.last_mut().unwrap() = format!("fails: {}", failure.message);
    }
    assert_eq!(seen, lines.iter().map(|(_, expected)| expected.trim()).collect::<Vec<_>>());
}

fn describe(step: &Step, model: &Model, vag: &Vag) -> String {
    let show = |value: &Value| value.display(model, &step.after).to_string();
    let states = step.states.iter().map(|&state| vag.element(state).label.to_string());
    let properties = stored_properties(model, model.class_named("Press").unwrap().id);
    let changes = properties.filter_map(|property| {
        let [before, after] =
            [&step.before, &step.after].map(|it| it.get(ObjectId(0), property.id));
        Some(format!("{} = {}", property.name, show(&after.filter(|_| before != after)?.value)))
    });
    let messages = step.messages.iter().map(|sent| {
        let arguments = sent.arguments.iter().map(|it| show(&it.value)).join(", ");
        format!(
            "{}.{}({arguments})",
            show(&sent.receiver.value),
            model.operation(sent.operation).name
        )
    });
    let result = step.result.iter().map(|result| format!("result = {}", show(&result.value)));
    states.chain(changes).chain(messages).chain(result).join(", ")
}

#[test]
fn a_choice_sees_the_arguments_and_the_effect_before_it() {
    check(
        "Press",
        "state Full <<choice>>
         Full --> Ready : [load >= limit] / send lamp.set(n)
         Full --> Idle : [else]
         [*] --> Idle : / log := 'new'
         Idle --> Full : feed(n) [n < 20] / add(n)
         Ready --> [*] : stop",
        "         => Idle, log = 'new'
         feed(4)  => Idle, load = 4
         feed(50) => Idle
         feed(6)  => Ready, load = 10, lamp.set(6)
         stop     =>",
    );
}

#[test]
fn a_step_fails_on_a_precondition_a_missing_flow_or_an_overlap() {
    let body = "state Size <<choice>>
        [*] --> Idle
        Idle --> Size : feed
        Size --> Small : [amount < 5]
        Size --> Odd : [amount.mod(2) = 1]";
    check("Press", body, "=> Idle\n feed(2) => Small");
    check("Press", body, "=> Idle\n feed(6) => fails: no branch applies");
    check(
        "Press",
        body,
        "=> Idle\n feed(3) => fails: `amount < 5` and `amount.mod(2) = 1` both hold",
    );
    check(
        "Press",
        body,
        "=> Idle\n feed(0) => fails: the precondition of `feed` is not met: `amount > 0` is false, where amount = 0",
    );
}

#[test]
fn completion_and_change_transitions_run_within_the_step() {
    check(
        "Press",
        "[*] --> Working
         state Working {
           [*] --> Warm
           Warm : entry / log := log + 'w'
           Warm --> Idle
           Idle : feed(n) / load := load + n
           Idle --> [*] : stop
         }
         Working : exit / log := log + 'x'
         Working --> Jammed : when(load > limit) / load := 0
         Working --> Done
         Jammed --> Working : start",
        "         => Idle, log = 'w'
         feed(10) => Idle, load = 10
         feed(1)  => Jammed, load = 0, log = 'wx'
         start    => Idle, log = 'wxw'
         stop     => Done, log = 'wxwx'",
    );
}

#[test]
fn regions_read_their_guards_before_any_effect() {
    check(
        "Press",
        "state meet <<join>>
         [*] --> Both
         state Both {
           [*] --> A1
           A1 --> A2 : start / load := 5
           --
           [*] --> B1
           B1 --> B2 : start [load = 0] / log := load.toString()
           B2 --> B3 : stop
         }
         A2 --> meet
         B3 --> meet
         meet --> Done",
        "      => A1, B1
         start => A2, B2, load = 5, log = '5'
         stop  => Done",
    );
}

#[test]
fn deferred_events_keep_their_order_and_arguments() {
    check(
        "Press",
        "[*] --> Busy
         Busy : ping / defer
         Busy : feed / defer
         Busy --> Idle : stop / send start()
         Idle : ping(n) / log := log + 'p' + n.toString()
         Idle : feed(n) / log := log + 'f' + n.toString()
         Idle --> Busy : start / log := log + 's'",
        "        => Busy
         ping(1) => Busy
         feed(2) => Busy
         ping(3) => Busy
         stop    => Busy, log = 'p1f2p3s'
         stop    => Busy, log = 'p1f2p3ss'",
    );
}

#[test]
fn an_event_that_one_region_uses_is_not_deferred_by_another() {
    check(
        "Press",
        "[*] --> Both
         state Both {
           [*] --> Busy
           Busy : ping / defer
           --
           [*] --> Listening
           Listening : ping(n) [n > 1] / load := n
         }
         Both --> Idle : stop
         Idle : ping(n) / log := log + n.toString()",
        "        => Busy, Listening
         ping(1) => Busy, Listening
         ping(2) => Busy, Listening, load = 2
         stop    => Idle, log = '1'",
    );
}

#[test]
fn timers_expire_in_order_and_restart_on_entry() {
    let body = "[*] --> On
        state On {
          [*] --> Blink
          Blink --> Blink : after(2 s) / load := load + 1
        }
        On --> Off : after(5000 ms)
        Off --> On : start";
    let blink = "after(2 s) expires in Blink";
    let twice = format!("=> Blink\n {blink} => Blink, load = 1\n {blink} => Blink, load = 2");
    let late = "fails: the diagram takes for granted that no other timer expires first";
    check("Press", body, &format!("{twice}\n {blink} => {late}"));
    check(
        "Press",
        body,
        &format!(
            "{twice}\n after(5000 ms) expires in On => Off\n start => Blink\n {blink} => Blink, load = 3"
        ),
    );
    assert_eq!(
        errors("[*] --> On\nOn --> Off : after(1 s) [now > now]"),
        ["`after` does not advance `now`, which this model reads"]
    );
}

#[test]
fn actions_call_create_and_need_their_links() {
    check(
        "Press",
        "[*] --> Idle
         Idle : start / load := lamp.bump(); spare := create Lamp(level = 3)
         Idle : ping / spare.set(n)
         Idle : stop / spare := null",
        "        => Idle
         start   => Idle, load = 1, spare = newLamp1, lamp.bump()
         ping(2) => Idle, newLamp1.set(2)
         stop    => Idle, spare = null
         ping(2) => fails: there is no `spare` to send to",
    );
}

#[test]
fn each_faulty_label_gets_one_error() {
    assert_eq!(
        errors(
            "state Pick <<choice>>
             [*] --> Idle
             Idle --> Idle : fed(n) [n > 0]
             Idle --> Idle : feed(a, b)
             Idle --> Idle : start [load] / limit := 2
             Idle --> Pick : stop / lod := 1
             Idle --> Pick : ping(n)
             Pick --> Idle : [n > 0]
             Pick --> Idle : start"
        ),
        [
            "`Press` has no operation `fed`",
            "this names 2 parameters, but `feed` has 1",
            "expected `Boolean`, found `Integer`",
            "`limit` is read-only, so it cannot be assigned",
            "there is no variable or property `lod` here",
            "there is no variable or property `n` here",
            "only a transition that leaves a state can have a trigger"
        ]
    );
}

#[test]
fn an_activity_can_be_the_body_of_an_operation() {
    let body = "start
        :sum := 0; <<task>>
        if (n >= 0) then (no)
          :result := -1;
          stop
        endif
        while (n > 0)
          :sum := sum + n;
          :n := n - 1;
        endwhile
        switch (sum)
        case (6)
          :send lamp.set(sum);
        case (else)
          :load := sum;
        endswitch
        :result := sum;";
    check("Press::total", body, "=>\n total(3) => lamp.set(6), result = 6");
    check("Press::total", body, "=>\n total(4) => load = 10, result = 10");
    check("Press::total", body, "=>\n total(-2) => result = -1");
}

#[test]
fn an_activity_can_be_the_life_of_an_object() {
    check(
        "Press",
        "start
         :log := 'up';
         repeat
           :feed(n); <<input>>
           :add(n);
         repeat while (load < limit)
         :stop; <<input>>
         :load := 0;",
        "=> log = 'up'\n feed(6) => load = 6\n feed(6) => load = 12\n stop => load = 0",
    );
}
