//! `oclave fmt`, and how every command writes files.

use std::fs;

use serde_json::json;

use crate::harness::{Editor, Project};

const UNTIDY: &str = "@startuml\nalt é\n        a -> b : go\nend\n@enduml\n";
const TIDY: &str = "@startuml\nalt é\n  a -> b : go\nend\n@enduml\n";

#[test]
fn check_names_the_files_and_writes_none() {
    let project = Project::new(&[("a.puml", UNTIDY), ("b.puml", TIDY)]);
    assert_eq!(project.oclave("fmt --check").exits(1).stdout, "a.puml\n");
    assert_eq!(project.read("a.puml"), UNTIDY);
    project.oclave("fmt").succeeds();
    assert_eq!(project.read("a.puml"), TIDY);
    project.oclave("fmt --check").succeeds();
}

#[test]
fn a_missing_file_leaves_the_others_alone() {
    let project = Project::new(&[("a.puml", UNTIDY)]);
    project.oclave("fmt a.puml absent.puml").exits(2).says("absent.puml");
    assert_eq!(project.read("a.puml"), UNTIDY);
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let utf16 = |text: &str| -> Vec<u8> {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let project = Project::new(&[]);
    project.write("a.puml", utf16(UNTIDY));
    project.oclave("fmt a.puml").succeeds();
    assert_eq!(fs::read(project.path("a.puml")).unwrap(), utf16(TIDY));
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new(&[("real.puml", UNTIDY)]);
    fs::set_permissions(project.path("real.puml"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.puml", project.path("link.puml")).unwrap();
    project.oclave("fmt link.puml").succeeds();
    assert_eq!(project.read("real.puml"), TIDY);
    assert_eq!(
        fs::metadata(project.path("link.puml")).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn the_server_formats_alike() {
    let project = Project::new(&[("a.puml", UNTIDY)]);
    let mut editor = Editor::start(&project);
    editor.open("a.puml");
    let mut parameters = editor.about("a.puml");
    parameters["options"] = json!({ "tabSize": 2, "insertSpaces": true });
    let edits = editor.request("textDocument/formatting", parameters).unwrap();
    editor.edit("a.puml", &edits);
    assert_eq!(editor.text("a.puml"), TIDY);
}
