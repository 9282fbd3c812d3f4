use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use oclave_coverage::Criteria;
use oclave_generate::Selection;
use oclave_ide::{Verdicts, definition, prepare_rename, references, rename, task, tokens};
use oclave_model::{Location, TextRange, TextSize};
use oclave_solve::Solver;

use crate::marked::{ATM, ATM_SUITE, ELEVATOR, LIBRARY, Marked, marked, with};

#[track_caller]
fn check_definition(source: &str, expected: &str) {
    let project = marked(source);
    assert_eq!(
        project.show(definition(&project.db, project.file, project.offset).unwrap()),
        expected
    );
}

#[track_caller]
fn check_references(source: &str, expected: &[&str]) {
    let project = marked(source);
    let found = references(&project.db, &project.files(), (project.file, project.offset));
    assert_eq!(found.iter().map(|(place, _)| project.show(*place)).collect::<Vec<_>>(), expected);
}

fn renamed(source: &str, new: &str) -> Result<String, String> {
    let mut project = marked(source);
    let (files, before) = (project.files(), project.all_text());
    let change = rename(&mut project.db, &files, (project.file, project.offset), new);
    assert_eq!(project.all_text(), before, "trying it out leaves no trace");
    change.map(|change| project.apply(&change))
}

#[track_caller]
fn check_rename(source: &str, new: &str, expected: &[&str]) {
    let text = renamed(source, new).unwrap();
    expected.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in\n{text}"));
}

#[track_caller]
fn check_refusal(source: &str, new: &str, reason: &str) {
    let refusal = renamed(source, new).unwrap_err();
    assert!(refusal.contains(reason), "{refusal}");
}

/// With the suite that generation writes for it.
fn with_tests(model: &str) -> String {
    let project = marked(model);
    let task = task(&project.db, project.file, &Selection::default());
    let suite = task.map(|task| task.generate(&Solver::in_process()).addition);
    format!("{model}=== main.suite\n{}", suite.unwrap_or_default())
}

#[test]
fn definitions_are_found_from_labels_notes_and_suites() {
    check_definition(&with(ATM, ": update(b", ": up¦date(b"), "«update»(newBalance : Integer)");
    check_definition(&with(ATM, "alt b >", "alt ¦b >"), "atm -> a : «b» := getBalance()");
    check_definition(&with(ATM, "of ATM::withdraw", "of A¦TM::withdraw"), "class «ATM» {");
    check_definition(&with(ELEVATOR, "--> Load", "--> Lo¦ad"), "state «Load» <<choice>>");
    let suite = format!("{ATM}{ATM_SUITE}");
    check_definition(&with(&suite, "a.balance", "a.bal¦ance"), "«balance» : Integer");
    check_definition(&with(&suite, "of withdraw {", "of with¦draw {"), "@startuml «withdraw»");
}

#[test]
fn references_cross_files_and_include_overrides_but_no_strangers() {
    let source = "@startuml\nclass Shape {\n  ar¦ea() : Real {query}\n}\nclass Disc extends Shape {\n  area() : Real {query}\n}\n@enduml
=== other.puml\n@startuml\nclass Shape {\n  area() : Integer\n}\n@enduml
=== rules.ocl\nimport 'main.puml'\ncontext Disc inv: area() > 0\n";
    let declaration = "«area»() : Real {query}";
    check_references(source, &[declaration, declaration, "context Disc inv: «area»() > 0"]);
    let sketch = "@startuml\nAnn -> B¦ob : hi Bob\nactivate Bob\nnote over Bob : Bob\n@enduml\n";
    check_references(sketch, &["Ann -> «Bob» : hi Bob", "activate «Bob»", "note over «Bob» : Bob"]);
}

const IMPLIED: &str = "@startuml classes
class Till {\n  pay()\n}\nclass Card {\n  funds : Integer\n  charge()\n}
Till --> Card
/' context Till inv: card.funds >= 0 '/
@enduml
@startuml pay\n'@context Till::pay\nactor User\nUser -> Till : pay()\nTill -> card : charge()\n@enduml\n";

#[test]
fn names_that_a_class_implies_follow_it() {
    let expected = ["Till --> Purse", "inv: purse.funds", "Till -> purse : charge()"];
    check_rename(&with(IMPLIED, "class Card", "class ¦Card"), "Purse", &expected);
    check_rename(
        &with(IMPLIED, "User -> Till", "User -> ¦Till"),
        "Desk",
        &["class Desk", "Desk -> card"],
    );
    let expected = ["Till --> \"mine\" Card", "inv: mine.funds", "Till -> mine : charge()"];
    check_rename(&with(IMPLIED, "card.funds", "¦card.funds"), "mine", &expected);
}

#[test]
fn a_diagram_and_an_object_are_renamed_wherever_they_are_named() {
    let outer = "@startuml outer\nA -> B : go\nref over A, B : inner\n@enduml\n";
    let source = format!("{outer}@startuml in¦ner\nB -> A : back\n@enduml\n");
    check_rename(&with_tests(&source), "reply", &["A, B : reply", "@startuml reply", "of reply {"]);
    let objects = "@startuml one\nobject \"¦a : Account\" as a {\n  balance = 1\n}\nobject \"m : ATM\" as m\nm -- a\n@enduml\n";
    check_rename(&format!("{ATM}{objects}"), "mine", &["\"mine : Account\" as mine", "m -- mine"]);
}

#[test]
fn included_text_is_renamed_once_and_its_other_users_with_it() {
    let user = |name| {
        format!("@startuml {name}\n!include part.iuml\n/' context A inv: size > 0 '/\n@enduml\n")
    };
    let main = with(&user("one"), "size", "¦size");
    let source = format!(
        "{main}=== two.puml\n{}=== part.iuml\nclass A {{\n  size : Integer\n}}\n",
        user("two")
    );
    assert_eq!(
        renamed(&source, "length"),
        Ok(marked(&source).all_text().replace("size", "length"))
    );
}

#[test]
fn sketch_tests_follow_participants_and_states() {
    let sequence = with_tests(
        "@startuml talk\nactor Ann\nAnn -> B¦ob : call Bob\nBob --> Ann : hello\n@enduml\n",
    );
    let text = renamed(&sequence, "Eve").unwrap();
    assert_eq!(
        text,
        marked(&sequence).all_text().replace("Bob", "Eve").replace("call Eve", "call Bob")
    );
    let machine = with_tests(
        "@startuml door\n[*] --> Sh¦ut\nShut --> Open : push\nOpen --> Shut : pull\n@enduml\n",
    );
    check_rename(&machine, "Closed", &["Open --> Closed", "in Closed"]);
}

#[test]
fn a_rename_that_would_change_the_model_is_refused() {
    check_refusal(&with(ATM, "class ATM", "class ¦ATM"), "Account", "cannot become `Account`");
    check_refusal(
        &with(ATM, "  update(newB", "  update(¦newB"),
        "balance",
        "cannot become `balance`",
    );
    check_refusal(&with(ATM, "alt b >", "alt ¦b >"), "amount", "cannot become `amount`");
    check_refusal(&with(ATM, "alt b >", "alt ¦b >"), "and", "is not a name");
    check_refusal("@startuml\n¦Ann -> Bob : hi\n@enduml\n", "Bob", "that name is taken");
    check_refusal(&with(ATM, "@startuml bank", "@startuml ¦bank"), "withdraw", "already has");
    let broken = with(ATM, "balance >= 0", "nothing.balance >= 0");
    check_refusal(&with(&broken, "  balance :", "  ¦balance :"), "funds", "line 13 of main.puml");
    let made = "@startuml\n!$who = \"Bob\"\n¦Bob -> Ann : hi\nAnn -> $who : ho\n@enduml\n";
    check_refusal(made, "Eve", "a macro");
}

fn models_under(folder: &Path) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    entries.filter(|path| path.extension().is_some_and(|it| it == "puml")).collect()
}

/// Diagnostics, and the status of each obligation that is known without the solver.
fn standing(project: &Marked) -> Vec<String> {
    let codes = project.diagnostics(&Verdicts::new()).into_iter().map(|it| it.code.name());
    let selection = Selection { criteria: Criteria::default(), ..Selection::default() };
    let report = task(&project.db, project.file, &selection).map(|task| task.report(None));
    let statuses = report.into_iter().flat_map(|it| it.obligations).map(|it| it.status.name());
    codes.chain(statuses).map(String::from).collect()
}

#[test]
fn renaming_any_name_of_any_example_leaves_its_diagnostics_and_coverage() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let examples = std::fs::read_dir(root.join("examples")).into_iter().flatten();
    let folders = examples.map(|entry| entry.unwrap().path()).chain([root.join("tests/models")]);
    let paths = folders.flat_map(|folder| models_under(&folder));
    let models: BTreeSet<_> = paths.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert!(models.contains(LIBRARY));
    let mut failures = Vec::new();
    for source in models.iter().map(|model| with_tests(model)) {
        let mut project = marked(&source);
        let (files, file, before) = (project.files(), project.file, standing(&project));
        let whole = TextRange::up_to(TextSize::of(file.text(&project.db)));
        let mut places = tokens(&project.db, file, whole);
        let mut declarations = BTreeSet::new();
        places.retain(|(range, _)| {
            declarations
                .insert(definition(&project.db, file, range.start()).map(|it| it.range.start()))
        });
        for (range, _) in places {
            let (_, old) = prepare_rename(&project.db, file, range.start()).unwrap();
            let shown = project.show(Location { file, range });
            let originals: Vec<_> =
                files.iter().map(|it| it.text(&project.db).to_owned()).collect();
            match rename(&mut project.db, &files, (file, range.start()), &format!("{old}Renamed")) {
                Ok(change) => {
                    assert!(project.apply(&change).contains("Renamed"), "{shown}");
                    assert_eq!(standing(&project), before, "{shown}");
                }
                Err(refusal) => failures.push(format!("{shown}: {refusal}")),
            }
            for (file, text) in files.iter().zip(originals) {
                let path = file.path(&project.db).to_owned();
                project.db.set_text(&path, text);
            }
        }
    }
    assert_eq!(failures, [""; 0]);
}
