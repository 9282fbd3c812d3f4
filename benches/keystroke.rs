//! From a keystroke to its diagnostics and lenses, through the real server and its pipes.

mod support;

use std::time::Duration;

use serde_json::json;
use support::harness::{Editor, Project};
use support::{Table, models};

const FILE: &str = "bank.puml";
const LINES: usize = 10_000;
const KEYSTROKES: usize = 200;
const TARGET: Duration = Duration::from_millis(5);
/// A fast typist's. The solver works in these pauses.
const PAUSE: Duration = Duration::from_millis(60);

/// Types one letter after the first `after`, and deletes it, again and again.
struct Typing {
    name: &'static str,
    after: &'static str,
    letter: &'static str,
    breaks_model: bool,
}

const fn typing(
    name: &'static str,
    after: &'static str,
    letter: &'static str,
    breaks_model: bool,
) -> Typing {
    Typing { name, after, letter, breaks_model }
}

const TYPINGS: [Typing; 6] = [
    typing("A comment at the top", "' The part", "s", false),
    typing("A guard in the middle", "limit + 100", "0", false),
    typing("A contract in the middle", "context Account100\n    inv: balance >= 0", "0", false),
    typing("Broken syntax in a guard", "limit + 100", "(", true),
    typing(
        "A signature that one diagram uses",
        "class Account100 {\n  balance : Integer\n  get",
        "s",
        true,
    ),
    typing("A signature that every diagram uses", "  record", "s", true),
];

fn main() {
    let project = Project::new(&[(FILE, &models::bank(LINES))]);
    let mut editor = Editor::start(&project);
    editor.open(FILE);
    assert!(editor.diagnostics(FILE).is_empty());
    let table = Table::new("Keystroke on 10,000 lines");
    for typing in TYPINGS {
        let (diagnostics, lenses) = measure(&mut editor, &typing);
        table.row(&format!("{}: diagnostics", typing.name), diagnostics, TARGET);
        table.row(&format!("{}: diagnostics and lenses", typing.name), lenses, TARGET);
    }
}

fn measure(editor: &mut Editor, typing: &Typing) -> (Vec<Duration>, Vec<Duration>) {
    let start = editor.range_of(FILE, typing.after)["end"].take();
    let mut end = start.clone();
    end["character"] = (start["character"].as_u64().unwrap() + 1).into();
    let edits = [
        json!([{ "range": { "start": start, "end": start }, "newText": typing.letter }]),
        json!([{ "range": { "start": start, "end": end }, "newText": "" }]),
    ];
    let keystroke = |count: usize| {
        std::thread::sleep(PAUSE);
        editor.edit(FILE, &edits[count % 2]);
        let typed = editor.last_sent;
        let lenses = editor.ask("textDocument/codeLens", editor.about(FILE));
        let has_errors = editor.diagnostics(FILE).iter().any(|found| found["severity"] == 1);
        let diagnosed = editor.arrival;
        assert_eq!(has_errors, typing.breaks_model && count.is_multiple_of(2), "{}", typing.name);
        assert!(!editor.answer(lenses).unwrap().as_array().unwrap().is_empty());
        (diagnosed - typed, editor.arrival.max(diagnosed) - typed)
    };
    (0..KEYSTROKES).map(keystroke).unzip()
}
