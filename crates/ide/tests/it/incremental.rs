//! What an edit does not cost.

use std::path::Path;

use oclave_coverage::Criteria;
use oclave_ide::{Inquiry, Topic, Verdicts, diagnostics, inquiries, lenses};
use oclave_model::testing::project;
use oclave_model::{Database, SourceFile};
use oclave_solve::Solver;

const ATM: &str = include_str!("../../../../tests/models/atm.puml");

/// The ATM with this many more copies of its sequence diagram, and a test for each.
fn model(copies: usize) -> (Database, SourceFile) {
    let sequence = &ATM[ATM.find("@startuml withdraw").unwrap()..];
    let copy = |number| sequence.replace("@startuml withdraw", &format!("@startuml copy{number}"));
    let test = |number| {
        format!(
            "test refused{number} of copy{number} {{\n\
             given atm : ATM {{ account = a }}, a : Account {{ balance = 0 }}\n\
             when atm.withdraw(1)\nthen result = false\n}}\n"
        )
    };
    let text: String = std::iter::once(ATM.into()).chain((0..copies).map(copy)).collect();
    project(&[("atm.puml", &text), ("atm.suite", &(0..copies).map(test).collect::<String>())])
}

/// All that the server computes after a keystroke.
fn refresh(db: &Database, file: SourceFile) -> Vec<(Topic, Option<Inquiry>)> {
    assert_eq!(diagnostics(db, file), []);
    assert_eq!(diagnostics(db, oclave_coverage::suite::suite_file(db, file)), []);
    assert!(!lenses(db, file, Criteria::default(), &Verdicts::new()).is_empty());
    inquiries(db, file, Criteria::default()).collect()
}

fn edit(db: &mut Database, file: SourceFile, old: &str, new: &str) {
    let text = file.text(db).replacen(old, new, 1);
    assert_ne!(text, file.text(db));
    db.set_text(Path::new("atm.puml"), text);
}

#[test]
fn editing_one_diagram_runs_no_query_of_another() {
    let executed = |copies| {
        let (mut db, file) = model(copies);
        refresh(&db, file);
        db.take_executed();
        edit(&mut db, file, "alt b > amount", "alt b >= amount");
        refresh(&db, file);
        db.take_executed()
    };
    let few = executed(1);
    assert_eq!(few, executed(9), "more diagrams below the edit must not mean more queries");
    for query in ["parsed", "lowered", "measured"] {
        assert_eq!(few.iter().filter(|name| *name == query).count(), 1, "{query} in {few:?}");
    }
}

#[test]
fn editing_a_comment_calls_no_solver() {
    let (mut db, file) = model(1);
    let solver = Solver::in_process();
    let solve = |inquiries: &[(Topic, Option<Inquiry>)]| {
        inquiries
            .iter()
            .flat_map(|(_, inquiry)| inquiry)
            .for_each(|inquiry| drop(inquiry.run(&solver)));
        solver.calls()
    };
    let before = refresh(&db, file);
    let calls = solve(&before);
    for line in ["class ATM", "note as", "actor Customer", "  atm -> a : update"] {
        edit(&mut db, file, line, &format!("' a remark\n{line}"));
        // The server starts work only for an inquiry that differs from the last.
        assert!(refresh(&db, file) == before, "a comment before `{line}`");
    }
    assert_eq!(solve(&refresh(&db, file)), calls);
    edit(&mut db, file, "b > amount", "b >= amount");
    assert!(solve(&refresh(&db, file)) > calls);
}
