//! `oclave check`, and how every command finds and reads files.

use crate::harness::{ATM, Project};

const BROKEN: &str = "@startuml\nclass Größe {\n  n : Integer\n}\nnote top of Größe\n  inv: 'é' = '' or m > 0\nend note\n@enduml\n";

fn files_with_diagnostics(project: &Project, path: &str) -> Vec<String> {
    let report = project.oclave(&format!("check --format json {path}")).json();
    let diagnostics = report["diagnostics"].as_array().unwrap();
    diagnostics.iter().map(|found| found["file"].as_str().unwrap().into()).collect()
}

#[test]
fn a_sound_model_has_no_diagnostic() {
    let ran = Project::new(&[("atm.puml", ATM)]).oclave("check atm.puml").succeeds();
    assert_eq!(ran.says("0 errors and 0 warnings in 1 file").stdout, "");
}

#[test]
fn an_error_shows_its_line() {
    let project = Project::new(&[("a.puml", BROKEN)]);
    let ran = project.oclave("check a.puml").exits(1).says("1 error and 0 warnings");
    ran.prints("error[unknown-name]").prints("a.puml:6:20").prints("6 |   inv: 'é' = '' or m > 0");
}

#[test]
fn json_counts_lines_and_characters_from_one() {
    let project = Project::new(&[("a.puml", BROKEN)]);
    let found = &project.oclave("check a.puml --format json").exits(1).json()["diagnostics"][0];
    let fields = ["file", "line", "column", "severity", "code"].map(|key| found[key].to_string());
    assert_eq!(fields.join(" "), r#""a.puml" 6 20 "error" "unknown-name""#);
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let project = Project::new(&[("a.puml", BROKEN)]);
    let expected = project.oclave("check a.puml").exits(1);
    let marked = format!("\u{feff}{}", BROKEN.replace('\n', "\r\n"));
    let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [little, big, marked.into_bytes()] {
        project.write("a.puml", bytes);
        assert_eq!(project.oclave("check a.puml"), expected);
    }
}

#[test]
fn an_unreadable_file_is_named_and_hides_no_other() {
    let project = Project::new(&[("a.puml", BROKEN)]);
    project.write("image.puml", b"\x89PNG\r\n\x1a\n\0\0");
    project.write("latin.puml", b"@startuml\nclass Gr\xf6\xdfe\n@enduml\n");
    let ran = project.oclave("check . absent.puml").exits(2).prints("unknown-name");
    ran.says("absent.puml: no such file")
        .says("image.puml: line 1 has bytes that are not text")
        .says("latin.puml: line 2 has bytes that are not text");
}

#[test]
fn folders_are_walked_in_order_without_what_git_ignores() {
    let project = Project::new(&[
        (".gitignore", "build/\n"),
        ("build/a.puml", BROKEN),
        ("z.PUML", BROKEN),
        ("docs/a.md", &format!("# Title\n```plantuml\n{BROKEN}```\n")),
        ("notes.txt", BROKEN),
    ]);
    assert_eq!(files_with_diagnostics(&project, "."), ["docs/a.md", "z.PUML"]);
    assert_eq!(files_with_diagnostics(&project, "build/a.puml"), ["build/a.puml"]);
}

#[test]
fn an_include_from_outside_the_project_needs_a_setting() {
    let project = Project::new(&[
        ("shared/style.iuml", "skinparam monochrome true\n"),
        ("app/oclave.toml", ""),
        ("app/docs/a.puml", "@startuml\n!include ../../shared/style.iuml\nclass A\n@enduml\n"),
    ]);
    project.oclave("check app").succeeds().prints("outside the project").prints("include-paths");
    project.oclave("check app --deny-warnings").exits(1);
    project.write("app/oclave.toml", "include-paths = ['../shared']");
    project.oclave("check app --deny-warnings").succeeds();
}

#[test]
fn a_wrong_setting_is_named() {
    let project = Project::new(&[("atm.puml", ATM), ("oclave.toml", "critera = ['amp']")]);
    project.oclave("check atm.puml").exits(2).says("oclave.toml").says("unknown field `critera`");
}

#[test]
fn a_wrong_call_exits_with_two() {
    Project::new(&[]).oclave("check --format yaml").exits(2).says("possible values");
}
