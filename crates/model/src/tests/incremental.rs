use std::path::Path;
use std::sync::Arc;

use super::describe;
use crate::ir::{ClassId, Rule};
use crate::{
    Database, Db, SourceFile, Symbol, assumptions, diagrams, file_diagnostics, model,
    rule_location, sink, slice, snapshots, symbol_location, testing,
};

const TEXT: &str = "@startuml bank
' a comment
class Account {
  balance : Integer = 0
  pay(amount : Integer) : Boolean
}
class Savings extends Account
Bank \"1 bank\" *-- \"* accounts\" Account
note right of Account
  inv: balance >= 0
end note
note right of Account::pay
  post: balance = balance@pre - amount
end note
/' context Bank def: total : Integer = accounts.balance->sum() inv: total < 99 '/
@enduml
@startuml lift
'@import more.ocl
enum Way {
  up
}
package tower {
class Lift {
  floor : Integer
  way : Way
}
}
Lift -- Rider
(Lift, Rider) .. Trip
note right of Lift
  inv: floor >= 1
end note
@enduml
@startuml pay
'@context Account::pay
User -> Account : pay(amount)
@enduml
@startuml initial
object \"b : Bank\" as b
object \"a : Savings\" as a {
  balance = 3
}
b -- a
@enduml
";

fn project(text: &str) -> (Database, SourceFile) {
    testing::project(&[
        ("test.puml", text),
        ("more.ocl", "import 'test.puml'\ncontext Lift inv: way = Way::up"),
    ])
}

/// How many classes a slice has. It stands for any query that another crate builds on one.
#[salsa::tracked(returns(copy))]
fn slice_user(db: &dyn Db, file: SourceFile) -> usize {
    slice(db, file, &[ClassId::named("Account")]).model.classes().count()
}

/// Asserts how often each of the named queries executes after the edit.
#[track_caller]
fn check(old: &str, new: &str, expected: &[(&str, usize)]) {
    let (mut db, file) = project(TEXT);
    let ask = |db: &Database| (file_diagnostics(db, file), slice_user(db, file));
    assert_eq!(ask(&db), (Vec::new(), 3));
    let executed = db.take_executed();
    assert!(expected.iter().all(|(name, _)| executed.iter().any(|it| it == name)), "{executed:?}");
    db.set_text(Path::new("test.puml"), TEXT.replacen(old, new, 1));
    ask(&db);
    let executed = db.take_executed();
    let count = |&(name, _): &(_, _)| (name, executed.iter().filter(|it| *it == name).count());
    assert_eq!(expected.iter().map(count).collect::<Vec<_>>(), expected, "{executed:?}");
}

#[test]
fn editing_a_behaviour_touches_no_other_diagram() {
    let expected =
        [("parsed", 1), ("unit_diagnostics", 1), ("schema", 0), ("checked", 0), ("slice_user", 0)];
    check("User ->", "Someone ->", &expected);
}

#[test]
fn editing_a_comment_checks_nothing() {
    let expected = [
        ("parsed", 1),
        ("unit_diagnostics", 1),
        ("document", 0),
        ("checked", 0),
        ("class_rules", 0),
        ("object_diagram", 0),
        ("slice_user", 0),
    ];
    check("a comment", "a longer comment", &expected);
}

#[test]
fn editing_a_constraint_checks_only_its_note() {
    check(
        "floor >= 1",
        "floor >= 2",
        &[("document", 1), ("checked", 1), ("class_rules", 1), ("slice_user", 0)],
    );
    check("balance >= 0", "balance >= 1", &[("document", 1), ("checked", 1), ("slice_user", 1)]);
}

#[test]
fn editing_a_class_checks_only_its_users() {
    check(
        "  way : Way",
        "  way : Way\n  load : int",
        &[("document", 0), ("checked", 2), ("object_diagram", 0), ("slice_user", 0)],
    );
}

#[test]
fn adding_a_class_checks_nothing() {
    check(
        "enum Way",
        "class New\nenum Way",
        &[("checked", 0), ("object_diagram", 0), ("slice_user", 0)],
    );
}

#[test]
fn files_that_only_import_share_one_model() {
    let user = "@startuml\n'@import test.puml\nA -> B : go\n@enduml";
    let (db, one) =
        testing::project(&[("one.puml", user), ("two.puml", user), ("test.puml", TEXT)]);
    assert!(Arc::ptr_eq(&model(&db, one), &model(&db, db.file(Path::new("two.puml")))));
}

#[test]
fn edits_leave_nothing_behind() {
    let (mut db, file) = project(TEXT);
    let mut slots_after = |rounds: std::ops::Range<u32>| {
        for round in rounds {
            let text = TEXT
                .replace("Rider", &format!("Rider{round}"))
                .replace("floor >= 1", &format!("Lost{round}::x"));
            db.set_text(Path::new("test.puml"), text);
            file_diagnostics(&db, file);
            for name in ["Account", "Lift"] {
                slice(&db, file, &[ClassId::named(name)]);
            }
        }
        let usage = <dyn salsa::Database>::memory_usage(&mut db);
        usage.structs.iter().chain(usage.queries.values()).map(|it| it.count()).sum::<usize>()
    };
    assert_eq!(slots_after(0..20), slots_after(20..200));
}

fn all_results(db: &Database, file: SourceFile) -> String {
    let (model, account) = (model(db, file), ClassId::named("Account"));
    let per_diagram: Vec<_> =
        diagrams(db, file).iter().map(|&it| (sink(db, it), assumptions(db, it))).collect();
    let objects: Vec<_> = snapshots(db, file).into_iter().map(|(_, objects)| objects).collect();
    let places = [
        rule_location(db, file, Rule::Invariant(account, 0)),
        symbol_location(db, file, Symbol::Class(account)),
    ];
    let places = places.map(|place| place.map(|place| place.range));
    let results = (
        file_diagnostics(db, file),
        [slice(db, file, &[account]), slice(db, file, &[account, ClassId::named("Lift")])],
        per_diagram,
        objects,
        places,
    );
    format!("{}{model:?}{results:?}", describe(&model))
}

#[test]
fn results_after_random_edits_equal_fresh_ones() {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut db, file) = project(TEXT);
    let lines: Vec<_> = TEXT.split_inclusive('\n').collect();
    let mut text = String::new();
    for round in 0..600 {
        if round % 6 == 0 {
            text = TEXT.into();
        }
        let at = random.usize(..text.len());
        let line = text[..at].rfind('\n').map_or(0, |index| index + 1);
        match random.u8(..4) {
            0 => text.insert(at, char::from(*random.choice(b"ab1{}\"':*<(\n ").unwrap())),
            1 => text.replace_range(at..text.len().min(at + random.usize(1..4)), ""),
            2 => text.insert_str(line, random.choice(&lines).unwrap()),
            _ => {
                text.replace_range(line..text[at..].find('\n').map_or(text.len(), |it| at + it), "")
            }
        }
        db.set_text(Path::new("test.puml"), text.as_str());
        // An editor does not ask for everything on every keystroke.
        if random.u8(..3) == 0 {
            file_diagnostics(&db, file);
            continue;
        }
        let (fresh, fresh_file) = project(&text);
        assert!(
            all_results(&db, file) == all_results(&fresh, fresh_file),
            "round {round}:\n{text}"
        );
    }
}
