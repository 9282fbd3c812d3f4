//! The language server, through its protocol.

use serde_json::{Value, json};

use crate::harness::{ATM, Editor, Project};

const CLASSES: &str = "@startuml\nclass Account {\n  balance : Integer\n}\n@enduml\n";
const RULES: &str = "import 'bank.puml'\ncontext Account inv: '😀日' <> '' and balance >= 0\n";
const NONE: [&str; 0] = [];

fn bank() -> Project {
    Project::new(&[("bank.puml", CLASSES), ("rules.ocl", RULES)])
}

#[test]
fn the_exit_status_says_whether_shutdown_came_first() {
    let project = Project::new(&[]);
    assert_eq!(Editor::start(&project).exit(), Some(1));
    let mut editor = Editor::start(&project);
    editor.request("shutdown", Value::Null).unwrap();
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn positions_are_right_after_emoji_and_a_fix_repairs_the_name() {
    let project = bank();
    let mut editor = Editor::start(&project);
    editor.open("rules.ocl");
    editor.replace("rules.ocl", "balance", "balanse");
    let range = editor.range_of("rules.ocl", "balanse");
    assert_eq!(editor.diagnostics("rules.ocl")[0]["range"], range);

    let mut parameters = editor.about("rules.ocl");
    parameters["range"] = range;
    parameters["context"] = json!({ "diagnostics": [] });
    let actions = editor.request("textDocument/codeAction", parameters).unwrap();
    editor.apply(&actions[0]["edit"]);
    assert_eq!(editor.text("rules.ocl"), RULES);
    assert_eq!(editor.codes("rules.ocl"), NONE);
}

#[test]
fn an_unsaved_edit_reaches_the_files_that_import_it_until_it_is_discarded() {
    let project = bank();
    let mut editor = Editor::start(&project);
    editor.open("rules.ocl");
    assert_eq!(editor.codes("rules.ocl"), NONE);
    editor.open("bank.puml");
    editor.replace("bank.puml", "balance", "funds");
    assert_eq!(editor.codes("rules.ocl"), ["unknown-name"]);
    editor.close("bank.puml");
    assert_eq!(editor.codes("rules.ocl"), NONE);
}

#[test]
fn a_change_on_disk_is_noticed() {
    let project = Project::new(&[("rules.ocl", RULES)]);
    let mut editor = Editor::start(&project);
    editor.open("rules.ocl");
    assert_eq!(editor.codes("rules.ocl")[0], "missing-file");
    project.write("bank.puml", CLASSES);
    let changes = json!([{ "uri": editor.uri("bank.puml"), "type": 1 }]);
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    assert_eq!(editor.codes("rules.ocl"), NONE);
}

#[test]
fn a_burst_of_edits_is_applied_in_order() {
    let project = Project::new(&[("atm.puml", ATM)]);
    let mut editor = Editor::start(&project);
    editor.open("atm.puml");
    for round in 0..1500 {
        let longer = format!("amount > 0 + {round}");
        editor.replace("atm.puml", "amount > 0", &longer);
        editor.replace("atm.puml", &longer, "amount > 0");
    }
    editor.replace("atm.puml", "amount > 0", "amount > zero");
    let ranges: Vec<_> =
        editor.diagnostics("atm.puml").iter().map(|it| it["range"].clone()).collect();
    assert_eq!(ranges, [editor.range_of("atm.puml", "zero")]);
}

#[test]
fn a_request_about_a_closed_file_is_refused() {
    let project = bank();
    let mut editor = Editor::start(&project);
    let mut parameters = editor.about("bank.puml");
    parameters["options"] = json!({ "tabSize": 2, "insertSpaces": true });
    let refusal = editor.request("textDocument/formatting", parameters).unwrap_err();
    assert!(refusal.ends_with("bank.puml is not open"), "{refusal}");
}
