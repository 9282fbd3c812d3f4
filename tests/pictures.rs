//! Diagrams coloured by coverage, and what an editor's views ask for.

use serde_json::json;

use crate::harness::{ATM, Editor, Project, run};

const REFUSED: &str = "test refused of withdraw {
  given atm : ATM { account = a }, a : Account { balance = 0 }
  when atm.withdraw(1)
  then result = false
}
";

/// With each colour's name in place of its number. Real PlantUML must accept it.
fn coloured(files: &[(&str, &str)]) -> String {
    let project = Project::new(files);
    let text = project.oclave("coverage m.puml --format plantuml").succeeds().stdout;
    project.write("out/coloured.puml", &text);
    run(project.command("plantuml").args(["-checkonly", "out/coloured.puml"])).succeeds();
    text.replace("0072B2", "covered").replace("D55E00", "open").replace("999999", "infeasible")
}

#[track_caller]
fn assert_has(text: &str, lines: &[&str]) {
    for line in lines {
        assert!(text.lines().any(|it| it.trim() == *line), "no {line:?} in:\n{text}");
    }
}

#[test]
fn a_sequence_shows_all_three_states() {
    let dead = "opt amount < 0\n  atm -> a : update(0)\n  a --> atm\nend\nalt b > amount";
    let model = ATM.replace("alt b > amount", dead).replace('\n', "\r\n");
    let lines = [
        "atm -[#covered]> a : <color:#covered>b := getBalance()</color>",
        "opt <color:#infeasible><s>amount < 0</s></color>",
        "atm -[#infeasible]> a : <color:#infeasible><s>update(0)</s></color>",
        "alt <color:#open><b>b > amount</b></color>",
        "atm -[#open,bold]-> Customer : <color:#open><b>true</b></color>",
        "else <color:#covered>else</color>",
    ];
    assert_has(&coloured(&[("m.puml", &model), ("m.suite", REFUSED)]), &lines);
}

#[test]
fn every_kind_of_behaviour_is_coloured() {
    let model = r#"@startuml machine
!theme plain
!include part.iuml
state "Is on" as On {
  [*] --> Warm
  Warm -left[#red]-> Hot : heat\n日本
}
state Broken #pink
Off -up-> On : start
On --> Broken
@enduml
@startuml steps
start
if (ready?) then (yes)
  :go
  * fast;
endif
@enduml
@startuml talk
object "x-y" as a
object b
a "one-way" --> b : 1: open()\n2: close()
@enduml
@startuml replies
"a-b" <<-- c : back
@enduml
"#;
    let text = coloured(&[("m.puml", model), ("part.iuml", "[*] --> Off\n")]);
    let open = |words: &str| format!("<color:#open><b>{words}</b></color>");
    assert!(text.starts_with("@startuml machine\n!theme plain\n") && !text.contains("!include"));
    assert_has(
        &text,
        &[
            "state Off ##[bold]open",
            "state \"Is on\" as On ##[bold]open {",
            "state Broken #pink",
            &format!("Warm -left[#red,#open,bold]-> Hot : {}\\n{}", open("heat"), open("日本")),
            &format!("Off -[#open,bold]up-> On : {}", open("start")),
            &format!("if ({}) then ({})", open("ready?"), open("yes")),
            &format!(":{}", open("go")),
            "* fast;",
            &format!(
                "a \"one-way\" -[#open,bold]-> b : {}\\n{}",
                open("1: open()"),
                open("2: close()")
            ),
            &format!("\"a-b\" <<-[#open,bold]- c : {}", open("back")),
        ],
    );
}

#[test]
fn a_picture_knows_the_line_of_each_of_its_own() {
    let notes = "# Notes\n\n```plantuml\n!include part.iuml\nb -> c : two\n```\n";
    let project = Project::new(&[("notes.md", notes), ("part.iuml", "a -> b : one\nb -> a\n")]);
    let mut editor = Editor::start(&project);
    editor.open("notes.md");
    let picture = editor.execute("oclave.picture", json!({ "uri": editor.uri("notes.md") }));
    let picture = picture.unwrap();
    let lines = ["@startuml", "", "a -> b : one", "b -> a", "b -> c : two", "@enduml"];
    assert_eq!(picture["lines"], json!(lines));
    assert_eq!(picture["origins"], json!([2, 2, 3, 3, 4, 2]));
}

#[test]
fn a_test_of_a_faulty_model_has_no_verdict() {
    let project = Project::new(&[("atm.puml", ATM), ("atm.suite", REFUSED)]);
    let mut editor = Editor::start(&project);
    editor.open("atm.puml");
    let verdict = |editor: &mut Editor| {
        let asked = json!({ "uri": editor.uri("atm.puml") });
        editor.execute("oclave.verdicts", asked).unwrap()[0]["verdict"].take()
    };
    assert_eq!(verdict(&mut editor), "pass");
    editor.replace("atm.puml", "Customer : false", "Customer : true");
    assert_eq!(verdict(&mut editor), "fail");
    editor.replace("atm.puml", "alt b > amount", "alt nothing > amount");
    assert_eq!(verdict(&mut editor), "error");
}
