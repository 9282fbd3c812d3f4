//! Finding the diagrams of a file.

use crate::diagram::{Kind, parse};
use crate::{FileKind, blocks, file_directives};

#[track_caller]
fn check(text: &str, kind: FileKind, expected: &[(&str, &str)]) {
    let blocks = blocks(text, kind);
    let found = blocks
        .iter()
        .map(|block| (block.name.as_ref().map_or("", |name| name.as_str()), &text[block.range]));
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn diagrams_end_at_any_end_line_or_at_the_next_start() {
    check(
        "\u{feff}@startuml a b\r\nx@end\r\n@end\r\ntext\n  @startuml(id=c)\ny\n@startjson\n{}",
        FileKind::PlantUml,
        &[
            ("a b", "@startuml a b\r\nx@end\r\n@end"),
            ("c", "@startuml(id=c)\ny"),
            ("", "@startjson\n{}"),
        ],
    );
}

#[test]
fn only_plantuml_fences_of_markdown_count() {
    check(
        "@startuml no\n````md\n```plantuml\nno\n```\n````\n```puml\nA -> B\n```\n~~~ {.plantuml}\n@startuml x\n@enduml\n~~~",
        FileKind::Markdown,
        &[("", "\nA -> B\n"), ("x", "@startuml x\n@enduml")],
    );
}

#[test]
fn directives_outside_diagrams_are_found() {
    let text = "'@import a.puml\n@startuml\n'@import b.puml\n@enduml\nsay '@import c.puml\n '@import d.puml \n";
    let directives = file_directives(text, FileKind::PlantUml, &blocks(text, FileKind::PlantUml));
    assert_eq!(
        directives.iter().map(|it| &text[it.argument.range]).collect::<Vec<_>>(),
        ["a.puml", "d.puml"]
    );
}

#[test]
fn other_kinds_are_left_in_peace() {
    let diagram = parse("@startmindmap\n* any ( thing\n@endmindmap");
    assert_eq!((diagram.kind(), diagram.errors), (Kind::Other("mindmap".into()), vec![]));
}
