//! Object diagrams against their classes.

use std::fmt::Write;

use oclave_eval::constraint_diagnostics;
use oclave_model::testing;

const CLASSES: &str = "@startuml classes
class Span <<dataType>> {
  from : Integer
  to : Integer
}
class Team {
  level : u8 = 1
  season : Span [0..1]
}
class Player {
  number : Integer
  age : Integer = 20
}
class Keeper extends Player
Team \"0..1 team\" -- \"0..2 players\" Player
note as N
  context Span inv: from <= to
  context Player inv adult: number > 0 and (team <> null implies age >= 18)
  context Player inv distinct: Player.allInstances()->isUnique(number)
  context Team inv young: players->forAll(p | 100 div p.age > 1)
end note
@enduml
";

/// Each message after the text that it points at.
fn violations(objects: &str) -> Vec<String> {
    let text = format!("{CLASSES}@startuml objects\n{objects}\n@enduml\n");
    let (db, file) = crate::open(&text);
    let found = constraint_diagnostics(&db, file).iter();
    found
        .map(|it| format!("{}: {}", text[it.range].split(' ').next().unwrap(), it.message))
        .collect()
}

fn player(name: &str, values: &str) -> String {
    format!("object \"{name} : Keeper\" as {name} {{\n{values}\n}}\n")
}

const TEAM: &str = "object \"red : Team\" as red\n";

#[test]
fn a_valid_diagram_has_none() {
    assert_eq!(violations(&format!("{TEAM}{}red -- ann", player("ann", "number = 1"))), [""; 0]);
}

#[test]
fn an_invariant_blames_its_innermost_part() {
    assert_eq!(
        violations(&format!("{TEAM}{}red -- ann", player("ann", "number = 1\nage = 0"))),
        [
            "red: `red` breaks the invariant `young` of `Team`: `100.div(p.age)` is invalid, where p = ann, p.age = 0",
            "ann: `ann` breaks the invariant `adult` of `Player`: `age >= 18` is false, where age = 0",
        ]
    );
}

#[test]
fn an_invariant_without_self_is_reported_once() {
    let found = violations(&(player("ann", "number = 7") + &player("bo", "number = 7")));
    assert_eq!(found.len(), 1);
    assert!(found[0].contains("the configuration breaks the invariant `distinct`"), "{found:?}");
    assert!(
        found[0].contains("ann") && found[0].contains("= bo") && found[0].contains("= 7"),
        "{found:?}"
    );
}

#[test]
fn multiplicities_and_ranges_are_checked() {
    let players =
        ["a", "b", "c"].iter().zip(1..).map(|(name, n)| player(name, &format!("number = {n}")));
    let objects = format!(
        "{TEAM}object \"blue : Team\" as blue {{\nlevel = 256\n}}\n{}red -- a\nred -- b\nred -- c\nblue -- a",
        players.collect::<String>()
    );
    assert_eq!(
        violations(&objects),
        [
            "a: `a.team` has 2 objects, Set{red, blue}, but its multiplicity is 0..1",
            "red: `red.players` has 3 objects, Set{a, b, c}, but its multiplicity is 0..2",
            "blue: `blue.level` holds 256, outside its range 0..255",
        ]
    );
    assert_eq!(
        violations(&player("ann", ""))[0],
        "ann: `ann.number` has no value, and it is not optional"
    );
}

#[test]
fn a_data_type_keeps_its_invariants_wherever_it_is_held() {
    let found = violations(
        "object \"red : Team\" as red {\nseason = odd\n}\nobject \"odd : Span\" as odd {\nfrom = 2\nto = 1\n}",
    );
    assert_eq!(
        found,
        [
            "red: `Span{from = 2, to = 1}` in `red` breaks an invariant of `Span`: `from <= to` is false, where from = 2, to = 1"
        ]
    );
}

#[test]
fn an_untyped_file_has_no_errors() {
    let (db, file) = testing::single(
        "@startuml\nclass A {\nn : Integer\n}\n@enduml\n@startuml\nobject \"a : A\" as a\nobject \"b : B\" as b\n@enduml",
    );
    assert_eq!(constraint_diagnostics(&db, file), []);
}

/// Were `isUnique` evaluated for each object, this would pass the limit on work.
#[test]
fn a_part_without_self_is_evaluated_once() {
    let classes = CLASSES.replace("inv distinct:", "inv distinct: age > 0 and");
    let mut text = format!("{classes}@startuml objects\n");
    (1..=6_000).for_each(|n| {
        write!(text, "{}", player(&format!("p{n}"), &format!("number = {n}"))).unwrap()
    });
    let (db, file) = crate::open(&(text + "@enduml"));
    assert_eq!(constraint_diagnostics(&db, file), []);
}
