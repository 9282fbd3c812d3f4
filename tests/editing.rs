//! Navigation, completion and edits through the server, with positions after emoji and CJK text.

use serde_json::{Value, json};

use crate::harness::{ATM, Editor, Project};

const CLASSES: &str = "@startuml\nclass 口座 {\n  balance : Integer\n}\n@enduml\n";
const RULES: &str =
    "import 'bank.puml'\r\ncontext 口座 inv: '😀日' <> '' and self.balance >= 0\r\n";

fn with_rules(test: impl FnOnce(&mut Editor)) {
    let more = "import '../bank.puml'\ncontext 口座 inv: '😀' <> '' and balance < 9\n";
    let files = [
        ("oclave.toml", ""),
        ("bank.puml", CLASSES),
        ("rules.ocl", RULES),
        ("more/closed.ocl", more),
    ];
    let project = Project::new(&files);
    let mut editor = Editor::start(&project);
    editor.open("rules.ocl");
    test(&mut editor);
}

fn ask(editor: &mut Editor, method: &str, mut parameters: Value, more: Value) -> Value {
    parameters.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    editor.request(&format!("textDocument/{method}"), parameters).unwrap()
}

fn at_balance(editor: &mut Editor, method: &str, more: Value) -> Value {
    ask(editor, method, editor.at("rules.ocl", "balance"), more)
}

#[test]
fn a_name_is_found_explained_and_completed() {
    with_rules(|editor| {
        let range = editor.range_of("rules.ocl", "balance");
        assert_eq!(at_balance(editor, "definition", json!({}))["uri"], editor.uri("bank.puml"));
        assert_eq!(
            at_balance(editor, "documentHighlight", json!({})),
            json!([{ "range": range, "kind": 2 }])
        );
        let hover = at_balance(editor, "hover", json!({}));
        assert_eq!(
            (&hover["range"], &hover["contents"]["value"]),
            (&range, &json!("```ocl\n口座::balance : Integer\n```"))
        );
        assert_eq!(
            at_balance(editor, "completion", json!({}))["items"][0]["detail"],
            "balance : Integer"
        );
        let uses =
            at_balance(editor, "references", json!({ "context": { "includeDeclaration": false } }));
        assert_eq!(uses.as_array().unwrap().len(), 2);
        assert_eq!(uses[1], json!({ "uri": editor.uri("rules.ocl"), "range": range }));

        let whole = editor.about("rules.ocl");
        let tokens = ask(editor, "semanticTokens/full", whole.clone(), json!({}));
        let gap = range["start"]["character"].as_u64().unwrap() - 8;
        assert_eq!(tokens["data"], json!([1, 8, 2, 0, 0, 0, gap, 7, 1, 0]));
        assert_eq!(
            ask(editor, "documentLink", whole.clone(), json!({}))[0]["target"],
            editor.uri("bank.puml")
        );
        assert_eq!(ask(editor, "documentSymbol", whole, json!({}))[0]["name"], "口座");
    });
}

#[test]
fn a_rename_reaches_closed_files_and_a_refusal_says_why() {
    with_rules(|editor| {
        let edit = at_balance(editor, "rename", json!({ "newName": "残高" }));
        editor.apply(&edit);
        assert_eq!(editor.text("rules.ocl"), RULES.replace("balance", "残高"));
        assert_eq!(editor.text("bank.puml"), CLASSES.replace("balance", "残高"));
        assert!(editor.text("more/closed.ocl").ends_with("and 残高 < 9\n"));
        let refusal = editor.request("textDocument/prepareRename", editor.at("rules.ocl", "inv"));
        assert!(refusal.unwrap_err().contains("no name here"));
    });
}

#[test]
fn a_quick_fix_edits_another_file() {
    with_rules(|editor| {
        editor.replace("rules.ocl", "balance", "limit");
        let selection = json!({ "range": editor.range_of("rules.ocl", "limit"), "context": { "diagnostics": [] } });
        let actions = ask(editor, "codeAction", editor.about("rules.ocl"), selection);
        editor.apply(&actions[0]["edit"]);
        assert!(editor.text("bank.puml").contains("  limit : Integer\n}"));
        editor.replace("rules.ocl", ">= 0", ">= 1");
        assert!(editor.diagnostics("rules.ocl").is_empty());
    });
}

#[test]
fn symbols_come_from_every_folder_and_follow_the_disk() {
    let project = Project::new(&[
        ("one/oclave.toml", ""),
        ("two/oclave.toml", ""),
        ("one/bank.puml", CLASSES),
    ]);
    let mut editor = Editor::start(&project);
    let folders = ["one", "two"].map(|name| json!({ "uri": editor.uri(name), "name": name }));
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": folders, "removed": [] } }),
    );
    let count = |editor: &mut Editor| {
        editor
            .request("workspace/symbol", json!({ "query": "balance" }))
            .unwrap()
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(count(&mut editor), 1);
    std::fs::write(project.path("two/bank.puml"), CLASSES).unwrap();
    let changes = json!({ "changes": [{ "uri": editor.uri("two/bank.puml"), "type": 1 }] });
    editor.notify("workspace/didChangeWatchedFiles", changes);
    assert_eq!(count(&mut editor), 2);
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": [], "removed": [folders[0]] } }),
    );
    assert_eq!(count(&mut editor), 1);
}

#[test]
fn one_path_is_generated_with_progress_and_its_hint_goes() {
    let project = Project::new(&[("atm.puml", ATM)]);
    let mut editor = Editor::start(&project);
    editor.open("atm.puml");
    let hints = |editor: &mut Editor| {
        let range = json!({ "range": editor.range_of("atm.puml", ATM) });
        ask(editor, "inlayHint", editor.about("atm.puml"), range).as_array().unwrap().len()
    };
    assert_eq!(hints(&mut editor), 2);
    let lenses = editor.request("textDocument/codeLens", editor.about("atm.puml")).unwrap();
    let mut commands = lenses.as_array().unwrap().iter().map(|lens| &lens["command"]);
    let mut command = commands.find(|it| it["title"] == "Only: b > amount").unwrap().clone();
    command["workDoneToken"] = "work".into();
    let result = editor.request("workspace/executeCommand", command).unwrap();
    assert_eq!(result["tests"].as_array().unwrap().len(), 1);
    editor.wait_for("$/progress", |it| it["token"] == "work" && it["value"]["kind"] == "end");
    assert_eq!(hints(&mut editor), 1);

    let test = json!({ "uri": editor.uri("atm.suite"), "test": result["tests"][0] });
    assert_eq!(editor.execute("oclave.runTest", test).unwrap()["passes"], true);
    let settings = json!({ "settings": { "oclave": { "hints": { "coverage": false } } } });
    editor.notify("workspace/didChangeConfiguration", settings);
    assert_eq!(hints(&mut editor), 0);
}
