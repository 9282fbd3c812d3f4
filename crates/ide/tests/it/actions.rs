use oclave_ide::{Selected, Verdicts, code_actions};
use oclave_model::{Code, TextRange, TextSize};

use crate::marked::{ATM, ELEVATOR, LIBRARY, Marked, marked, with};

/// Applies the action that is offered anywhere in the cursor's file, or only at the cursor if there is one.
#[track_caller]
fn applied(source: &str, title: &str, verdicts: impl Fn(&Marked) -> Verdicts) -> Marked {
    let mut project = marked(source);
    let Marked { ref db, file, offset } = project;
    let whole = TextRange::up_to(TextSize::of(file.text(db)));
    let range = if source.contains('¦') { TextRange::empty(offset) } else { whole };
    let (files, verdicts) = (project.files(), verdicts(&project));
    let found = oclave_ide::all_diagnostics(db, file, Default::default(), &verdicts);
    let actions =
        code_actions(Selected { db, files: &files, file, range, verdicts: &verdicts }, &found);
    let titles: Vec<_> = actions.iter().map(|action| &action.title).collect();
    let action = actions.iter().find(|it| it.title == title);
    project.apply(&action.unwrap_or_else(|| panic!("{titles:?} for {found:#?}")).change);
    project
}

/// Afterwards the project says each of `expected`, and has no diagnostic.
#[track_caller]
fn check(source: &str, title: &str, expected: &[&str]) {
    let project = applied(source, title, |_| Verdicts::new());
    let text = project.all_text();
    assert_eq!(project.diagnostics(&Verdicts::new()), [], "in\n{text}");
    expected.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in\n{text}"));
}

#[track_caller]
fn check_branch(source: &str, expected: &str) {
    let project = applied(source, "Add an `else` branch", Marked::verdicts);
    let text = project.all_text();
    assert!(text.contains(expected), "in\n{text}");
    assert_eq!(project.diagnostics(&project.verdicts()), [], "in\n{text}");
}

const SHOP: &str = "@startuml order
'@import lib/shop.puml
'@context Shop::order
actor User
User -> shop : order(count)
shop -> depot : pick()
depot -> shelf : take(1)
shelf -> shelf : stock := stock - count
@enduml
=== lib/shop.puml
@startuml
class Shop {
  order(count : Integer)
}
class Depot {
  pick()
}
class Shelf {
  stock : Integer
  take(row : Integer)
}
Shop --> Depot
Depot --> Shelf
@enduml
=== rules.ocl
import 'lib/shop.puml'
context Shelf::take(row : Integer) pre: row > 0
";

#[test]
fn a_gap_is_closed_along_the_messages_and_in_every_signature() {
    let source = with(SHOP, "take(1)\n", "take(1)\nactivate shelf\n");
    let expected = [
        "shop -> depot : pick(count)",
        "depot -> shelf : take(1, count)",
        "  pick(count : Integer)",
        "  take(row : Integer, count : Integer)",
        "context Shelf::take(row : Integer, count : Integer) pre",
    ];
    check(&source, "Pass `count` along `pick` and `take`", &expected);
}

#[test]
fn a_gap_in_a_communication_diagram_is_closed() {
    let source = with(LIBRARY, "validateCopy(copyId : Integer)", "validateCopy()");
    let source = with(&source, "]: validateCopy(copyId)", "]: validateCopy()");
    check(&source, "Pass `copyId` along `validateCopy`", &[LIBRARY]);
}

#[test]
fn missing_members_are_declared_with_the_types_that_their_use_implies() {
    let call =
        with(ATM, "  a --> atm\n", "  a --> atm\n  atm -> a : n := note(amount, 'x', b > 0)\n");
    let signature = "  note(amount : Integer, value2 : String, value3 : Boolean) : Integer\n}";
    check(&call, "Declare operation `note` in `Account`", &[signature]);
    let guard = with(ATM, "alt b > amount", "alt isOpen");
    check(&guard, "Declare attribute `isOpen` in `ATM`", &["  isOpen : Boolean\n}"]);
    let rule = with(ATM, "balance >= 0", "self.owner <> 'nobody'");
    check(&rule, "Declare attribute `owner` in `Account`", &["  owner : String\n}"]);
    let trigger = with(ELEVATOR, "[*] --> Idle\n", "[*] --> Idle\nIdle --> Idle : ring(times)\n");
    check(&trigger, "Declare operation `ring` in `Elevator`", &["  ring(times : Integer)\n}"]);
}

#[test]
fn a_member_finds_its_place_in_any_form_of_class() {
    for (class, expected) in [
        ("class A", "class A {\n  size : Integer\n}"),
        ("class A {}", "class A {\n  size : Integer\n}"),
        ("class B\nA --> B", "class A {\n  size : Integer\n}\nA --> B"),
    ] {
        let source = format!("@startuml\n{class}\n/' context A inv: size > 0 '/\n@enduml\n");
        check(&source, "Declare attribute `size` in `A`", &[expected]);
        check(
            &source.replace('\n', "\r\n"),
            "Declare attribute `size` in `A`",
            &[&expected.replace('\n', "\r\n")],
        );
    }
}

#[test]
fn a_missing_class_is_declared_or_imported() {
    let machine = "@startuml door\n'@context Door\n[*] --> Shut\n@enduml\n";
    check(
        machine,
        "Declare class `Door`",
        &["@startuml classes\nclass Door\n@enduml\n\n@startuml door"],
    );
    check(&format!("{ATM}{machine}"), "Declare class `Door`", &["end note\nclass Door\n@enduml"]);
    let apart = format!("{machine}=== lib/doors.puml\n@startuml\nclass Door\n@enduml\n");
    check(
        &apart,
        "Import `Door` from lib/doors.puml",
        &["@startuml door\n'@import lib/doors.puml\n"],
    );
}

#[test]
fn the_missing_branch_is_added() {
    check_branch(
        &with(ATM, "else\n  atm --> Customer : false\n", ""),
        "else\n  atm --> Customer : false\nend",
    );
    let machine = with(
        ELEVATOR,
        "Load --> Overloaded : [else]\nOverloaded --> Idle : removeWeight(w) / subtractFromWeight(w)\n",
        "",
    );
    check_branch(
        &with(&machine, "actualWeight <= maxWeight", "actualWeight <= 60"),
        "Load --> Idle : [else]",
    );
    let activity = "@startuml classes\nclass A {\n  n : Integer\n  run(x : Integer)\n}\n@enduml
@startuml run\n'@context A::run\nstart\nswitch (x)\ncase (1)\n:n := 1;\ncase (2)\n:n := 2;\nendswitch\nstop\n@enduml\n";
    check_branch(activity, "case (else)\nendswitch");
    let communication =
        "@startuml classes\nclass A {\n  run(x : Integer)\n  up()\n  down()\n}\n@enduml
@startuml run\n'@context A::run\nallowmixing\nactor User\nobject \"a : A\" as a
User --> a : run(x)\na --> a : 1a [x > 0]: up()\na --> a : 1b [x < 0]: down()\n@enduml\n";
    check_branch(communication, "a --> a : 1c [else]: down()");
}

#[test]
fn a_counterexample_becomes_a_test_that_fails_until_the_model_is_mended() {
    let faulty = with(ATM, "alt b > amount", "alt b + 1 >= amount");
    let project = applied(&faulty, "Keep the counterexample as a test", Marked::verdicts);
    let suite = project.all_text().split_off(faulty.len());
    assert!(
        suite.starts_with("test withdraw_precondition_unmet of withdraw {\n  given"),
        "{suite}"
    );
    let codes: Vec<_> = project.diagnostics(&Verdicts::new()).iter().map(|it| it.code).collect();
    assert_eq!(codes, [Code::StaleTest]);
    assert_eq!(marked(&format!("{ATM}=== main.suite\n{suite}")).diagnostics(&Verdicts::new()), []);
}

#[test]
fn sketches_become_typed_diagrams() {
    let title = "Turn this sketch into a typed diagram";
    let sequence = "@startuml login\nactor User¦
User -> \"Web Server\" : log in
\"Web Server\" -> Store : find(name)
Store --> \"Web Server\" : true
alt attempts < 3
  \"Web Server\" --> User : welcome back
else account is locked
  \"Web Server\" --> User : sorry
end\n@enduml\n";
    let expected = [
        "'@context WebServer::logIn",
        "  attempts : Integer\n  logIn() : String",
        "  find(name : Integer) : Boolean",
        "WebServer --> Store",
        "else \"account is locked\"",
        ": 'welcome back'",
    ];
    check(sequence, title, &expected);
    let machine = "@startuml door\n[*] --> Shut¦\nShut --> Open : push [not jammed] / ring the bell
Open --> Shut : pull(force) [force > 2] / count := count + 1\n@enduml\n";
    let expected =
        ["'@context Door", "  count : Integer", "  pull(force : Integer)", "/ ringTheBell()"];
    check(machine, title, &expected);
    let activity = "@startuml make tea\nstart¦\n:boil water;\nif (is it strong?) then (yes)\n:add milk;\nendif\nstop\n@enduml\n";
    check(activity, title, &["'@context MakeTea::run", ":addMilk();", "if (\"is it strong?\")"]);
}
