//! The solver's part: verdicts after an edit through the real server, and generation on the command line.

mod support;

use std::time::{Duration, Instant};

use support::Table;
use support::harness::{ATM, Editor, Project};

const LIBRARY: &str = include_str!("../tests/models/library.puml");
const FILE: &str = "model.puml";
const EDITS: u32 = 20;
const RUNS: usize = 5;
const CHOICES: usize = 40;

fn main() {
    let table = Table::new("Solver verdicts after an edit");
    let target = Duration::from_millis(100);
    let guard = |edit: u32| format!("alt b > amount {} {edit} ", ["-", "+"][edit as usize % 2]);
    table.row("ATM, a guard", verdicts(&ATM.replace("alt b > amount", &guard(2)), guard), target);
    let date = |edit: u32| format!("{edit} {} today)", ["div", "+"][edit as usize % 2]);
    table.row(
        "Library, an argument",
        verdicts(&LIBRARY.replace("today + 14)", &date(2)), date),
        target,
    );

    let table = Table::new("Command line");
    let second = Duration::from_secs(1);
    table.row(
        "`generate --criteria cond`, 2^40 paths",
        timed(&many_paths(), "generate model.puml --dry-run --criteria cond"),
        second,
    );
    table.row("`generate`, library", timed(LIBRARY, "generate model.puml --dry-run"), second);
}

/// Each edit is one that no cache has seen, and makes or mends a fault. The time runs until the server
/// publishes for the second time: first come the keystroke's diagnostics, then the solver's.
fn verdicts(model: &str, text: impl Fn(u32) -> String) -> Vec<Duration> {
    let project = Project::new(&[(FILE, model)]);
    let mut editor = Editor::start(&project);
    editor.open(FILE);
    let has_fault = |published: &serde_json::Value| {
        published["diagnostics"].as_array().is_some_and(|it| !it.is_empty())
    };
    editor.wait_for("textDocument/publishDiagnostics", has_fault);
    let mut time = |edit: u32| {
        std::thread::sleep(Duration::from_millis(500));
        let start = Instant::now();
        editor.replace(FILE, &text(edit), &text(edit + 1));
        editor.diagnostics(FILE);
        editor.diagnostics(FILE);
        start.elapsed()
    };
    (2..2 + EDITS).map(&mut time).collect()
}

fn timed(model: &str, command: &str) -> Vec<Duration> {
    let project = Project::new(&[(FILE, model)]);
    let time = |_| {
        let start = Instant::now();
        let ran = project.oclave(command).succeeds();
        assert!(
            !ran.stderr.contains("unknown") && !ran.stderr.contains("out-of-bounds"),
            "{}",
            ran.stderr
        );
        start.elapsed()
    };
    (0..RUNS).map(time).collect()
}

/// Each guard depends on what the branches before it added.
fn many_paths() -> String {
    let limits: String = (0..CHOICES).map(|n| format!("  limit{n} : Integer\n")).collect();
    let choice = |n| {
        format!(
            "alt total + amount > limit{n}\nMeter -> Meter : add({n} + 1)\nelse\nMeter -> Meter : add(-1)\nend\n"
        )
    };
    let choices: String = (0..CHOICES).map(choice).collect();
    format!(
        "@startuml classes\nclass Meter {{\n  total : Integer\n{limits}  run(amount : Integer)\n  add(n : Integer)\n}}
note right of Meter::add\n  post: total = total@pre + n\nend note\n@enduml
@startuml run\n'@context Meter::run\n[-> Meter : run(amount)\n{choices}@enduml\n"
    )
}
