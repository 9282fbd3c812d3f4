//! Each request after a keystroke, through the real server and its pipes.
//!
//! Every keystroke changes a guard to one that no cache has seen, so the solver is at work throughout.

mod support;

use std::time::Duration;

use serde_json::{Value, json};
use support::harness::{Editor, Project};
use support::{Table, models};

const FILE: &str = "bank.puml";
const LINES: usize = 10_000;
const RUNS: usize = 60;
const TARGET: Duration = Duration::from_millis(10);
/// Long enough for the solver to be given its work.
const PAUSE: Duration = Duration::from_millis(35);
const SCREEN: u64 = 60;

/// A row's name, the method, and the text at whose start it asks.
const REQUESTS: [(&str, &str, &str); 18] = [
    ("Completion in a guard", "completion", "limit + 100"),
    ("Completion in a contract", "completion", "balance >= 0\n  context Teller100:"),
    ("Signature help", "signatureHelp", "funds - amount)"),
    ("Hover on an attribute", "hover", "limit + 100"),
    ("Hover on a lifeline", "hover", "teller -> ledger"),
    ("Definition", "definition", "limit + 100"),
    ("Highlights", "documentHighlight", "limit + 100"),
    ("References, in every diagram", "references", "record(amount)"),
    ("Code actions", "codeAction", "limit + 100"),
    ("Inlay hints, one screen", "inlayHint", "limit + 100"),
    ("Semantic tokens, one screen", "semanticTokens/range", "limit + 100"),
    ("Semantic tokens, whole file", "semanticTokens/full", ""),
    ("Document symbols", "documentSymbol", ""),
    ("Workspace symbols", "workspace/symbol", ""),
    ("Folding", "foldingRange", ""),
    ("Links", "documentLink", ""),
    ("Prepare rename", "prepareRename", "limit + 100"),
    ("Rename", "rename", "limit + 100"),
];

fn main() {
    let project = Project::new(&[(FILE, &models::bank(LINES))]);
    let mut editor = Editor::start(&project);
    editor.open(FILE);
    assert!(editor.diagnostics(FILE).is_empty());
    let table = Table::new("Request after a keystroke on 10,000 lines");
    editor.replace(FILE, "limit + 100", "limit + 100 + 0 ");
    let mut keystrokes = 0..;
    for (name, method, needle) in REQUESTS {
        let method = if method.starts_with("workspace") {
            method.into()
        } else {
            format!("textDocument/{method}")
        };
        let time = |count: usize| {
            editor.replace(FILE, &format!("100 + {count} "), &format!("100 + {} ", count + 1));
            editor.diagnostics(FILE);
            let parameters = parameters(&editor, needle);
            std::thread::sleep(PAUSE);
            let id = editor.ask(&method, parameters);
            let asked = editor.last_sent;
            assert!(!editor.answer(id).unwrap().is_null(), "{name}");
            editor.arrival - asked
        };
        table.row(name, keystrokes.by_ref().take(RUNS).map(time).collect(), TARGET);
    }
}

/// All that any of the requests takes.
fn parameters(editor: &Editor, needle: &str) -> Value {
    let mut parameters = editor.at(FILE, needle);
    let start = parameters["position"].clone();
    let end = json!({ "line": start["line"].as_u64().unwrap() + SCREEN, "character": 0 });
    parameters["range"] = json!({ "start": start, "end": end });
    parameters["context"] = json!({
        "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false,
    });
    parameters["newName"] = "ceiling".into();
    parameters["query"] = "Teller10".into();
    parameters
}
