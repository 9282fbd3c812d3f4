//! Coverage in the editor, and generating from it.

use serde_json::{Value, json};

use crate::harness::{ATM, Editor, Project};

fn lenses(editor: &mut Editor) -> Vec<Value> {
    serde_json::from_value(
        editor.request("textDocument/codeLens", editor.about("atm.puml")).unwrap(),
    )
    .unwrap()
}

/// Each lens after the line that it stands above.
fn shown(editor: &mut Editor) -> Vec<String> {
    let lenses = lenses(editor);
    let lines: Vec<_> = editor.text("atm.puml").lines().collect();
    let line = |lens: &Value| lines[lens["range"]["start"]["line"].as_u64().unwrap() as usize];
    lenses
        .iter()
        .map(|lens| format!("{} | {}", line(lens), lens["command"]["title"].as_str().unwrap()))
        .collect()
}

fn click(editor: &mut Editor, position: usize) -> Value {
    let command = lenses(editor).remove(position)["command"].take();
    editor.execute(command["command"].as_str().unwrap(), command["arguments"][0].clone()).unwrap()
}

fn with_atm(session: impl FnOnce(&Project, &mut Editor)) {
    let project = Project::new(&[("atm.puml", ATM)]);
    let mut editor = Editor::start(&project);
    editor.open("atm.puml");
    session(&project, &mut editor);
}

#[test]
fn lenses_lead_from_no_test_to_all() {
    with_atm(|project, editor| {
        let uncovered = [
            "@startuml withdraw | 0 of 2 paths covered",
            "@startuml withdraw | Generate 2 tests",
            "@startuml withdraw | Only: b > amount",
            "@startuml withdraw | Only: b <= amount",
            "alt b > amount | Not covered: b > amount; b <= amount",
        ];
        assert_eq!(shown(editor), uncovered);
        click(editor, 0);
        editor.wait_for("window/showMessage", |it| {
            it["message"].as_str().unwrap().contains("uncovered: b > amount")
        });

        assert_eq!(click(editor, 1)["files"], json!([editor.uri("atm.suite")]));
        assert_eq!(editor.text("atm.suite").matches(" of withdraw").count(), 2);
        assert!(!project.path("atm.suite").exists(), "the editor, not the server, writes files");
        assert_eq!(shown(editor)[0], "@startuml withdraw | 2 of 2 paths covered");
        click(editor, 1);
        assert_eq!(shown(editor), ["@startuml withdraw | 2 of 2 paths covered"]);

        editor.close("atm.suite");
        assert_eq!(shown(editor), uncovered);
    });
}

#[test]
fn unsaved_edits_count_and_make_tests_stale() {
    with_atm(|_, editor| {
        editor.replace("atm.puml", "amount > 0", "amount > 4710 and amount < 4712");
        click(editor, 1);
        assert!(editor.text("atm.suite").contains("withdraw(4711)"));
        assert!(editor.codes("atm.suite").is_empty());
        editor.replace("atm.puml", "Customer : true", "Customer : false");
        assert_eq!(editor.codes("atm.suite"), ["stale-test"]);
        assert_eq!(shown(editor)[0], "@startuml withdraw | 1 of 2 paths covered");
    });
}

#[test]
fn emitted_files_arrive_with_the_suite() {
    with_atm(|_, editor| {
        let argument = json!({ "uri": editor.uri("atm.puml"), "emit": "gherkin" });
        let files = editor.execute("oclave.generate", argument.clone()).unwrap()["files"].take();
        assert_eq!(files, json!([editor.uri("atm.suite"), editor.uri("tests/atm.feature")]));
        assert!(editor.text("tests/atm.feature").contains("Scenario"));
        assert_eq!(editor.execute("oclave.generate", argument).unwrap()["files"], json!([]));
    });
}

#[test]
fn the_solver_takes_an_infeasible_path_out_of_the_count() {
    with_atm(|_, editor| {
        editor.replace("atm.puml", "b > amount", "amount < 0");
        assert!(editor.codes("atm.puml").is_empty());
        assert_eq!(editor.codes("atm.puml"), ["dead-guard"]);
        assert_eq!(shown(editor)[0], "@startuml withdraw | 0 of 1 path covered, 1 infeasible");
        editor.replace("atm.puml", "actor", "' moved\nactor");
        assert_eq!(editor.diagnostics("atm.puml")[0]["range"]["start"]["line"], 36);
    });
}

#[test]
fn a_command_that_cannot_work_says_why_and_edits_nothing() {
    with_atm(|_, editor| {
        let uri = editor.uri("atm.puml");
        editor.replace("atm.puml", "b > amount", "b > amout");
        let mut refusal = |argument| editor.execute("oclave.generate", argument).unwrap_err();
        assert!(refusal(json!({ "uri": uri })).contains("have errors"));
        assert!(refusal(json!({ "uri": uri, "criteria": ["paths"] })).contains("no criterion"));
        assert!(refusal(json!({ "uri": uri, "emit": "cobol" })).contains("pytest"));
        assert!(refusal(json!(null)).contains("`uri`"));
    });
}

#[test]
fn the_graph_under_the_cursor_is_drawn() {
    with_atm(|_, editor| {
        editor.replace(
            "atm.puml",
            "@startuml bank",
            "@startuml first\nx -> y : hello\n@enduml\n@startuml bank",
        );
        let uri = editor.uri("atm.puml");
        let mut graph = |line| {
            editor.execute("oclave.graph", json!({ "uri": uri, "line": line })).unwrap().to_string()
        };
        assert!(graph(0).contains("<title>first</title>"));
        assert!(graph(35).contains("<title>withdraw</title>"));
    });
}
