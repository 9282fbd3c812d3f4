//! `oclave check --no-solver` from a cold start, with its peak memory.

mod support;

use std::fmt::Write;
use std::process::Stdio;
use std::time::{Duration, Instant};

use support::Table;
use support::harness::Project;
use wait4::Wait4;

const CLASSES: usize = 1_000;
const RUNS: usize = 40;

fn main() {
    let model = classes();
    assert!(model.lines().count() >= 20_000);
    let project = Project::new(&[("model.puml", &model)]);
    project.oclave("check --no-solver --deny-warnings model.puml").succeeds();
    let mut peak = 0;
    let mut time = |_| {
        let start = Instant::now();
        let mut command = project.command(env!("CARGO_BIN_EXE_oclave"));
        let finished = command
            .args(["check", "--no-solver", "model.puml"])
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
            .wait4();
        peak = peak.max(finished.unwrap().rusage.maxrss);
        start.elapsed()
    };
    let times = (0..RUNS).map(&mut time).collect();
    let name =
        format!("1,000 classes, 5,000 constraints, 20,000 lines (peak {} MB)", peak / 1_000_000);
    Table::new("Cold check").row(&name, times, Duration::from_millis(36));
}

fn classes() -> String {
    let mut text = String::from("@startuml\n");
    for class in 0..CLASSES {
        let next = (class + 1) % CLASSES;
        write!(
            text,
            "class Part{class} {{
  count : Integer
  limit : Integer
  weight : Real
  name : String
  active : Boolean
  add(amount : Integer) : Boolean
  load() : Real {{query}}
}}
Part{class} \"0..1 owner\" -- \"* parts\" Part{next}
note right of Part{class}
  inv: count >= 0 and count <= limit + {class}
  inv: active implies name.size() > 0
  inv: parts->forAll(part | part.weight < weight + {class})
  context Part{class}::add(amount : Integer) : Boolean
    pre: amount > 0 and parts->select(active)->size() < {class}
    post: count = count@pre + amount and result = (count < limit)
end note

' Part {class} ends here.
"
        )
        .unwrap();
    }
    text + "@enduml\n"
}
