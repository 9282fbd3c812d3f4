use itertools::Itertools;

use super::{assert_lines, diagnostics, wrapped};
use crate::ir::Classes;
use crate::{model, snapshots, testing};

const CLASSES: &str = "'@req R
    enum Level {\njunior\nsenior\n}
    class Person {\nage : int\nname : String\nlevel : Level\nborn : Date\nseen : Instant\n{static} count : int\n}
    abstract class Shape
    Person \"* staff\" -- \"* employers\" Company\n(Person, Company) .. Job
    Person \"0..1 mother\" -- \"* children\" Person
    Person \"1 owner\" -- \"* cars\" Car";

const OBJECTS: &str = "object \"ann : Person\" as ann\nobject \"bob : Person\" as bob
    object \"<u>:Car</u>\" as car\nobject \"acme : Company\" as c\nobject \"job : Job\" as job\n";

/// `expected` lists the diagnostics, then the values and then the links.
#[track_caller]
fn check(statements: &str, expected: &str) {
    let (db, file) =
        testing::single(&(wrapped(CLASSES) + &wrapped(&format!("{OBJECTS}{statements}"))));
    let (model, mut text) = (model(&db, file), diagnostics(&db, file));
    for (_, diagram) in snapshots(&db, file) {
        assert_eq!(diagram.has_errors, text.contains("Error"));
        let (objects, snapshot) = (&diagram.snapshot.objects, &diagram.snapshot);
        let own =
            objects.iter().flat_map(|it| it.values.iter().map(|value| (it.name.as_str(), value)));
        for (owner, (id, value)) in
            own.chain(snapshot.statics.iter().map(|value| ("static", value)))
        {
            text += &format!("{owner}.{} = {}\n", model.property(*id).name, value.display(&*model));
        }
        for &(from, id, to) in &snapshot.links {
            let [from, to] = [from, to].map(|index| &objects[index as usize].name);
            text += &format!("{from}.{} has {to}\n", model.property(id).name);
        }
    }
    assert_lines(&text, expected);
}

#[test]
fn slots() {
    check(
        "ann : age = 30\nann : name = 'Ann'\nann : level = senior\nann : mother = bob\nann : cars = car\nann : count = 1 + 1",
        "ann.age = 30\nann.name = 'Ann'\nann.level = Level::senior\nann.mother = bob\nann.cars = Set{car}\nstatic.count = 1 + 1",
    );
}

#[test]
fn dates_and_times() {
    check(
        "ann : born = 2024-02-29\nann : seen = '1970-01-02T00:01:02.5Z'",
        "ann.born = 19782\nann.seen = 86462500",
    );
    check("ann : born = 2023-02-29", "Error type-mismatch at `2023-02-29`");
}

#[test]
fn links() {
    check(
        "car -- ann\nann \"mother\" -- bob\nann --> bob : mother\nann ..> c",
        "car.owner has ann\nann.children has bob\nann.mother has bob",
    );
}

#[test]
fn link_objects() {
    let expected = "job.staff has ann\njob.employers has acme";
    check("ann -- c\n(ann, c) .. job", expected);
    check("job -- ann\njob -- c", expected);
    check("ann -- c", "Error type-mismatch at `ann -- c`");
}

#[test]
fn faults() {
    for (statement, expected) in [
        ("ann -- bob", "unknown-name at `ann -- bob`"),
        ("car -- c", "unknown-name at `car -- c`"),
        ("ann -- nobody", "unknown-name at `nobody`"),
        ("ann : aeg = 1", "unknown-name at `aeg`"),
        ("ann : age = true", "type-mismatch at `true`"),
        ("ann : employers = c", "type-mismatch at `employers`"),
        ("object \"x : Lost\" as x", "unknown-name at `Lost`"),
        ("object \"x : Shape\" as x", "type-mismatch at `Shape`"),
        ("object \"ann : Car\" as x", "duplicate-member at `ann`"),
        ("object plain", "unknown-name at `plain`"),
    ] {
        check(statement, &format!("Error {expected}"));
    }
}

#[test]
fn pictures_and_communication_diagrams_are_not_configurations() {
    for text in [
        wrapped("object \"a : Lost\" as a"),
        wrapped(CLASSES) + &wrapped("object a\nobject b\na -- b"),
        wrapped(CLASSES) + &wrapped(&format!("{OBJECTS}ann --> car : 1: drive()")),
        wrapped(CLASSES) + &wrapped(&format!("'@context Person\n{OBJECTS}")),
    ] {
        let (db, file) = testing::single(&text);
        assert!(snapshots(&db, file).is_empty() && diagnostics(&db, file).is_empty(), "{text}");
    }
}

#[test]
fn many_objects_keep_their_ranges() {
    let objects = (0..5000)
        .map(|n| format!("object \"p{n} : Person\" as p{n} {{\nmother = p{}\n}}", n / 2))
        .join("\n");
    let (db, file) =
        testing::single(&(wrapped(CLASSES) + &format!("@startuml initial\n{objects}\n@enduml")));
    let [(diagram, found)] = snapshots(&db, file)[..] else { panic!("one object diagram") };
    assert_eq!(
        (&*found.name, found.snapshot.objects.len(), found.has_errors),
        ("initial", 5000, false)
    );
    assert_eq!(&diagram.source(&db)[found.ranges[4321]], "p4321");
}
