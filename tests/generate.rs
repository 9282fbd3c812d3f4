//! `generate`, `coverage`, `run` and `graph` on the ATM.

use serde_json::{Value, json};

use crate::harness::{ATM, Project, run};

fn atm() -> Project {
    Project::new(&[("atm.puml", ATM)])
}

fn generated() -> Project {
    let project = atm();
    project.oclave("generate atm.puml --criteria amp").succeeds();
    project
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn two_paths_give_two_tests_once() {
    let project = atm();
    project.oclave("generate atm.puml --criteria amp --check").exits(1).says("1 file would change");
    let preview = project.oclave("generate atm.puml --criteria amp --dry-run").succeeds().stdout;
    assert!(!project.path("atm.suite").exists());
    project.oclave("generate atm.puml --criteria amp").succeeds().says("Added 2 tests; 2 of 2");
    assert_eq!(project.read("atm.suite"), preview);
    project.oclave("generate atm.puml --criteria amp").succeeds().says("Added 0 tests");
    project.oclave("generate atm.suite --criteria amp --check").succeeds();
    assert_eq!(project.read("atm.suite"), preview);
}

#[test]
fn a_dry_run_reports_how_things_would_stand() {
    let project = atm();
    let report = project
        .oclave("generate atm.puml --criteria amp --dry-run --format json")
        .succeeds()
        .json();
    assert_eq!(column(&report["obligations"], "status"), json!(["covered", "covered"]));
    let refused = &report["tests"][1];
    assert_eq!(refused["covers"], json!(["withdraw/amp/b_at_most_amount"]));
    assert_eq!(refused["objects"][0]["values"], json!({ "account": { "ref": "a" } }));
    let (step, balance) = (&refused["steps"][0], &refused["objects"][1]["values"]["balance"]);
    assert!(step["arguments"]["amount"].as_i64().unwrap() >= balance.as_i64().unwrap());
    assert_eq!(
        (&step["expect"]["result"], &step["expect"]["values"]["a"]["balance"]),
        (&json!(false), balance)
    );
    assert_eq!(
        step["expect"]["messages"],
        json!([{ "to": "a", "call": "getBalance", "arguments": {} }])
    );
    assert_eq!(generated().oclave("coverage atm.puml --criteria amp --format json").json(), report);
}

#[test]
fn more_criteria_add_to_a_suite_and_keep_its_bytes() {
    let project = generated();
    let before =
        format!("\u{feff}-- Reviewed.\n{}", project.read("atm.suite")).replace('\n', "\r\n");
    project.write("atm.suite", &before);
    project.oclave("generate atm.puml").succeeds();
    assert!(project.read("atm.suite").strip_prefix(&before).unwrap().contains("test "));
    project.oclave("coverage atm.puml --fail-under 100").succeeds();
}

#[test]
fn settings_give_the_default_criteria() {
    let project = generated();
    project.oclave("generate atm.puml --check").exits(1);
    project.write("oclave.toml", "criteria = ['amp', 'eml']");
    project.oclave("generate atm.puml --check").succeeds();
    project.write("oclave.toml", "criteria = ['paths']");
    project.oclave("generate atm.puml").exits(2).says("no criterion `paths`");
}

#[test]
fn an_emitted_file_holds_every_diagram_and_is_checked_too() {
    let project = Project::new(&[
        ("docs/atm.puml", &format!("@startuml greet\nx -> y : hello\n@enduml\n{ATM}")),
        ("oclave.toml", "[emit]\ntarget = 'gherkin'\nout = 'plans'"),
    ]);
    for diagram in ["withdraw", "greet"] {
        project.oclave(&format!("generate docs/atm.puml --diagram {diagram}")).succeeds();
    }
    project.oclave("generate docs/atm.puml --check").succeeds();
    std::fs::remove_file(project.path("plans/atm.feature")).unwrap();
    project.oclave("generate docs/atm.puml --check").exits(1).says("Would write plans/atm.feature");
    project.oclave("generate docs/atm.puml --emit csv --out here").succeeds();
    assert!(project.read("here/atm.plan.csv").contains("hello"));
}

#[test]
fn nothing_is_written_when_something_is_wrong() {
    let project = generated();
    let suite = project.read("atm.suite");
    project.oclave("generate absent.puml").exits(2).says("absent.puml");
    project.oclave("generate atm.puml --diagram deposit").exits(2).says("the file has withdraw");
    project.oclave("generate atm.puml --out here").exits(2).says("--emit");
    project.write("atm.puml", ATM.replace("b > amount", "b > amout"));
    project.oclave("generate atm.puml").exits(1).says("alt b > amout").says("no file was changed");
    assert_eq!(project.read("atm.suite"), suite);

    project.write("atm.puml", ATM);
    for (damaged, status) in [("test {", 1), ("\0", 2)] {
        project.write("atm.suite", damaged);
        project.oclave("generate atm.puml").exits(status).says("atm.suite");
        assert_eq!(project.read("atm.suite"), damaged);
    }
}

#[test]
fn coverage_names_what_is_missing_and_is_a_gate() {
    let ran = atm().oclave("coverage atm.puml --criteria amp --fail-under 1").exits(1);
    ran.prints("amp: 0 of 2 obligations covered").prints("uncovered: b > amount");
    atm().oclave("coverage atm.puml --fail-under 101").exits(2);
}

#[test]
fn a_test_that_the_model_contradicts_fails_and_covers_nothing() {
    let project = generated();
    project.oclave("run atm.puml").succeeds().prints("[b > amount]").says("2 of 2 tests passed");
    project.write("atm.puml", ATM.replace("Customer : true", "Customer : false"));
    let ran = project.oclave("run atm.puml --format json").exits(1).json();
    assert_eq!(column(&ran["tests"], "verdict"), json!(["fail", "pass"]));
    project.oclave("check atm.puml").succeeds().prints("stale-test").prints("atm.suite");
    project
        .oclave("coverage atm.puml --criteria amp")
        .succeeds()
        .prints("1 of 2")
        .says("stale-test");
    project.write("atm.puml", ATM.replace("@startuml withdraw", "@startuml renamed"));
    project.oclave("run atm.puml").exits(1).says("0 of 2 tests passed");
}

#[test]
fn a_design_fault_is_a_warning_that_can_be_allowed() {
    let faulty = ATM.replace("b > amount", "b > amount - 2");
    let project = Project::new(&[("atm.puml", &faulty)]);
    project.oclave("check atm.puml").succeeds().prints("warning[precondition-unmet]");
    for place in ["  atm -> a : update", "note as AccountContracts"] {
        project.write(
            "atm.puml",
            faulty.replace(place, &format!("'@allow precondition-unmet known\n{place}")),
        );
        project.oclave("check atm.puml --deny-warnings").succeeds();
    }
}

#[test]
fn the_graph_is_the_papers() {
    let graph = atm().oclave("graph atm.puml --kind vag --format json").succeeds().json();
    let nodes = graph["nodes"].as_array().unwrap();
    let update = nodes
        .iter()
        .position(|node| node["control"] == json!(["newBalance := b - amount"]))
        .unwrap();
    assert_eq!(nodes[update]["condition"], json!(["a exists and is linked to atm"]));
    let onward =
        graph["edges"].as_array().unwrap().iter().find(|edge| edge["from"] == update).unwrap();
    assert_eq!(
        nodes[onward["to"].as_u64().unwrap() as usize]["effect"],
        json!(["a.balance = newBalance"])
    );
}

#[test]
fn the_graph_is_coloured_by_coverage() {
    let project = generated();
    let branches = || {
        let mut graph = project.oclave("graph atm.puml --format json").succeeds().json();
        graph["edges"]
            .as_array_mut()
            .unwrap()
            .retain(|edge| edge["guard"] == "true" || edge["guard"] == "false");
        column(&graph["edges"], "coverage")
    };
    assert_eq!(branches(), json!(["covered", "covered"]));
    project.write("atm.suite", project.read("atm.suite").split_inclusive("\n}\n").next().unwrap());
    assert_eq!(branches(), json!(["covered", "uncovered"]));
    project.write("atm.puml", ATM.replace("b > amount", "amount < 0"));
    assert_eq!(branches(), json!(["infeasible", "uncovered"]));
}

#[test]
fn a_label_stays_text_in_a_drawing() {
    let sketch = "@startuml\nalt x < 1 & \"y\"\na -> b : 1 < 2 \" & ]]>\u{1}\nend\n@enduml\n";
    let project = Project::new(&[("a.puml", sketch)]);
    project.write("a.svg", project.oclave("graph a.puml").succeeds().stdout);
    let text =
        "import xml.etree.ElementTree as tree; print(*tree.parse('a.svg').getroot().itertext())";
    run(project.command("python3").args(["-c", text])).succeeds().prints("1 < 2 \" & ]]>");
    project.oclave("graph a.puml --format dot").succeeds().prints(r#"1 < 2 \" &amp; ]]>"#);
}
