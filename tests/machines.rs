//! State machines on the command line.

use itertools::Itertools;
use serde_json::Value;

use crate::harness::Project;

const ELEVATOR: &str = include_str!("models/elevator.puml");

/// The nodes of each cause-effect graph, which end with its table.
fn graphs(model: &str) -> Vec<Vec<Value>> {
    let project = Project::new(&[("m.puml", model)]);
    project.oclave("graph m.puml --kind cause-effect").succeeds().prints("Decision table");
    let drawing =
        project.oclave("graph m.puml --kind cause-effect --format json").succeeds().json();
    let nodes = drawing["nodes"].as_array().unwrap();
    nodes.split_inclusive(|node| node["kind"] == "table").map(<[_]>::to_vec).collect()
}

fn labels<'a>(graph: &'a [Value], kind: &str) -> Vec<&'a str> {
    graph
        .iter()
        .filter(|node| node["kind"] == kind)
        .map(|node| node["label"].as_str().unwrap())
        .collect()
}

#[test]
fn the_elevator_has_the_cause_effect_graphs_of_the_paper() {
    let graphs = graphs(ELEVATOR);
    let counts = ["cause", "intermediate", "effect"].map(|kind| labels(&graphs[0], kind).len());
    assert_eq!(counts, [3, 1, 2]);
    let table = ["T T T F | C1", "T F F - | C2", "- T F - | C3", "T T F F | guard"];
    assert_eq!(graphs[0].last().unwrap()["rows"], serde_json::json!(table));
    let combined = labels(&graphs[5], "cause").join("\n");
    for cause in [
        "actualWeight@pre + w > Elevator::minWeight, in insertWeight(w)",
        "actualWeight@pre - w > Elevator::minWeight, in removeWeight(w)",
    ] {
        assert!(combined.contains(cause), "{combined}");
    }
}

#[test]
fn a_guard_is_carried_back_through_a_whole_step() {
    let graphs = graphs(
        "@startuml classes\nclass M {\nx : Integer = 0\ny : Integer = 0\nput(n : Integer)\n}\n@enduml\n\
         @startuml it\n'@context M\n[*] --> A\n\
         A --> A : put(n) [not (n <= x implies y = 1)] / y := y + n; x := 2 * y\n@enduml\n",
    );
    assert_eq!(
        labels(&graphs[1], "cause").iter().join("; "),
        "C1: next_n <= 2 * (y@pre + n), in put(n); C2: y@pre + n = 1, in put(n)"
    );
    assert_eq!(
        graphs[0].last().unwrap()["rows"],
        serde_json::json!(["T T F | C1", "T F - | C2", "F T F | guard"])
    );
}
