//! The formatter.

use super::outline::outline;
use super::{ACCEPTED, diagrams};
use crate::diagram::parse;
use crate::{FileKind, format};

#[track_caller]
fn check(before: &str, after: &str) {
    for line_break in ["\n", "\r\n"] {
        let [before, after] = [before, after]
            .map(|body| format!("@startuml\n{body}\n@enduml\n").replace('\n', line_break));
        assert_eq!(format(&before, FileKind::PlantUml), after);
        assert_eq!(format(&after, FileKind::PlantUml), after);
    }
}

#[test]
fn blocks_are_indented_and_arrows_spaced() {
    check(
        "  actor   U  as \"a  b\"\nalt  x\nU->B++:keep  this  \n' why\n\telse\nloop\n[->U\nend\nend",
        "actor U as \"a  b\"\nalt  x\n  U -> B ++ : keep  this\n  ' why\nelse\n  loop\n    [-> U\n  end\nend",
    );
    check(
        "package p{\nclass A\n{\nx :  int\n     ' why\n}\nA\"1\"-->\"*\"B:r\n}",
        "package p {\n  class A\n  {\n    x :  int\n    ' why\n  }\n  A\"1\" --> \"*\"B : r\n}",
    );
    check("state A{\n[*]-->B\n--\nB:  text\n}", "state A {\n  [*] --> B\n  --\n  B:  text\n}");
    check(
        "skinparam class {\na b\nc {\nd e\n}\n}\nclass A",
        "skinparam class {\n  a b\n  c {\n    d e\n  }\n}\nclass A",
    );
}

#[test]
fn text_moves_as_a_whole() {
    check(
        "if (a) then\n:one\n   two;\nnote left\n      x\n\n    y \nend note\nendif",
        "if (a) then\n  :one\n     two;\n  note left\n      x\n\n    y \n  end note\nendif",
    );
    check("A -> B\n/' one\n   ' two\n '/\n  B -> A", "A -> B\n/' one\n   ' two\n '/\nB -> A");
}

#[test]
fn what_is_not_understood_is_left_alone() {
    for text in ["alt\nA->B\nwhat is this\nend", "!define T(x) class x\n   T(A)"] {
        check(text, text);
    }
}

#[test]
fn markdown_keeps_its_margin() {
    let file = |body| format!("- item  \n  ```plantuml\n{body}\n  ```\n   text\n");
    assert_eq!(
        format(&file("  opt\n  A->B\n  end"), FileKind::Markdown),
        file("  opt\n    A -> B\n  end")
    );
}

#[test]
fn only_blanks_change_and_only_once() {
    for text in diagrams(ACCEPTED) {
        let formatted = format(text, FileKind::PlantUml);
        assert_eq!(format(&formatted, FileKind::PlantUml), formatted);
        assert_eq!(formatted.replace(' ', ""), text.replace(' ', ""));
        let tree = |text| outline(text, &parse(text).body).replace(' ', "");
        assert_eq!(tree(&formatted), tree(text));
    }
}
