//! Covers every transition of three machines with 1,000 states, beside XState and GraphWalker.
//!
//! `scripts/setup-tools` installs XState. GraphWalker runs if `GRAPHWALKER_JAR` names its command line.

mod support;

use std::collections::VecDeque;
use std::time::Instant;

use itertools::Itertools;
use serde_json::{Value, json};
use support::harness::{Project, Ran, checkout, run};

const STATES: usize = 1_000;
const EVENTS: usize = 3;
const MODULUS: u32 = 21;
const RUNS: usize = 5;
const PEER_SECONDS: &str = "120";

#[derive(Clone, Copy, PartialEq)]
enum Guards {
    None,
    Counter,
    Ranges,
}

struct Hop {
    from: usize,
    to: usize,
    event: usize,
    /// The value that the counter must have.
    count: Option<u32>,
    counts: bool,
    /// The least of the three arguments that it takes.
    least: Option<u32>,
}

fn main() {
    println!(
        "| 1,000 states, 3,000 transitions | Tool | Covered | Steps | Seconds |\n|---|---|--:|--:|--:|"
    );
    for (name, guards) in [
        ("No guards (0.2 s, 1.1 times the optimum)", Guards::None),
        ("A counter modulo 21 (1 s)", Guards::Counter),
        ("Narrow ranges of a parameter (2 s)", Guards::Ranges),
    ] {
        let (hops, project) = (hops(guards), Project::new(&[]));
        println!("| {name} | oclave | {} |", oclave(&project, &hops, guards));
        if guards == Guards::None {
            println!("| | The shortest closed tour | {} | {} | |", hops.len(), optimum(&hops));
        }
        // Neither can find an argument.
        if guards != Guards::Ranges {
            println!("| | XState | {} |", xstate(&project, &hops));
            println!("| | GraphWalker | {} |", graphwalker(&project, &hops));
        }
    }
}

/// A ring, so that every state can be reached, and two more transitions from each state at random.
fn hops(guards: Guards) -> Vec<Hop> {
    let mut random = fastrand::Rng::with_seed(1);
    let hop = |(from, event)| Hop {
        from,
        to: if event == 0 { (from + 1) % STATES } else { random.usize(..STATES) },
        event,
        count: Some(random.u32(..MODULUS)).filter(|_| guards == Guards::Counter && event == 2),
        counts: guards == Guards::Counter && event == 0,
        least: Some(random.u32(..1_000_000)).filter(|_| guards == Guards::Ranges),
    };
    (0..STATES).cartesian_product(0..EVENTS).map(hop).collect()
}

fn timed(work: impl FnOnce() -> Ran) -> (f64, Ran) {
    let start = Instant::now();
    let ran = work();
    (start.elapsed().as_secs_f64(), ran)
}

/// The whole command, from reading the model to writing the suite.
fn oclave(project: &Project, hops: &[Hop], guards: Guards) -> String {
    let line = |Hop { from, to, event, count, counts, least }: &Hop| {
        let range = least.map(|least| format!("(n) [n >= {least} and n <= {}]", least + 2));
        let guard = count.map(|count| format!(" [count = {count}]")).or(range).unwrap_or_default();
        let effect = counts.then(|| format!(" / count := (count + 1) mod {MODULUS}"));
        format!("S{from} --> S{to} : e{event}{guard}{}", effect.unwrap_or_default())
    };
    let parameter = if guards == Guards::Ranges { "n : Integer" } else { "" };
    let operations = (0..EVENTS).map(|event| format!("e{event}({parameter})")).join("\n");
    let model = format!(
        "@startuml classes\nclass M {{\ncount : Integer = 0\n{operations}\n}}\n@enduml\n\
         @startuml big\n'@context M\n[*] --> S0\n{}\n@enduml\n",
        hops.iter().map(line).format("\n")
    );
    project.write("big.puml", model);
    let generate = |_| {
        project.write("big.suite", "");
        timed(|| project.oclave("generate big.puml --criteria transition").succeeds()).0
    };
    let median = (0..RUNS).map(generate).sorted_by(f64::total_cmp).nth(RUNS / 2).unwrap();
    let report = project.oclave("coverage big.puml --criteria transition --format json").json();
    let covered =
        report["obligations"].as_array().unwrap().iter().filter(|it| it["status"] == "covered");
    let suite = project.read("big.suite");
    let [steps, tests] = ["  when ", "\ntest "].map(|word| suite.matches(word).count());
    format!("{} | {steps} in {tests} tests | {median:.3}", covered.count())
}

/// `outcome` gives the transitions covered and the steps.
fn peer(project: &Project, command: &[&str], outcome: impl Fn(&str) -> (usize, usize)) -> String {
    match timed(|| run(project.command("timeout").arg(PEER_SECONDS).args(command))) {
        (seconds, Ran { status: Some(0), stdout, .. }) => {
            let (covered, steps) = outcome(&stdout);
            format!("{covered} | {steps} | {seconds:.3}")
        }
        (seconds, Ran { status, .. }) => {
            format!("| | stopped after {seconds:.0} with status {status:?}")
        }
    }
}

fn xstate(project: &Project, hops: &[Hop]) -> String {
    let hop = |it: &Hop| json!({"from": it.from, "to": it.to, "event": it.event, "count": it.count, "counts": it.counts});
    project.write("hops.json", hops.iter().map(hop).collect::<Value>().to_string());
    let script = checkout().join("tests/xstate/paths.js");
    peer(project, &["node", script.to_str().unwrap(), "hops.json"], |output| {
        output.split_whitespace().rev().map(|it| it.parse().unwrap()).collect_tuple().unwrap()
    })
}

fn graphwalker(project: &Project, hops: &[Hop]) -> String {
    let Ok(jar) = std::env::var("GRAPHWALKER_JAR") else { return "| | not installed".into() };
    let edge = |(id, hop): (usize, &Hop)| {
        json!({
            "id": format!("e{id}"), "name": format!("e_{id}"),
            "sourceVertexId": format!("v{}", hop.from), "targetVertexId": format!("v{}", hop.to),
            "guard": hop.count.map(|count| format!("count == {count}")),
            "actions": Vec::from_iter(hop.counts.then(|| format!("count = (count + 1) % {MODULUS};"))),
        })
    };
    let vertices: Value =
        (0..STATES).map(|id| json!({"id": format!("v{id}"), "name": format!("v_{id}")})).collect();
    let edges: Value = hops.iter().enumerate().map(edge).collect();
    let model = json!({"name": "big", "startElementId": "v0", "actions": ["count = 0;"], "vertices": vertices, "edges": edges});
    project.write("big.json", json!({"models": [model]}).to_string());
    let command =
        ["java", "-jar", &jar, "offline", "-m", "big.json", "quick_random(edge_coverage(100))"];
    peer(project, &command, |output| {
        let taken = output.lines().filter(|line| line.contains("\"e_"));
        (taken.clone().unique().count(), taken.count())
    })
}

/// Each state that more transitions enter than leave sends its surplus along the cheapest paths.
fn optimum(hops: &[Hop]) -> i64 {
    let (mut surplus, mut repeats) = (vec![0; STATES], vec![0; hops.len()]);
    let mut incident = vec![Vec::new(); STATES];
    for (index, hop) in hops.iter().enumerate() {
        for (end, other, sign) in [(hop.from, hop.to, 1), (hop.to, hop.from, -1)] {
            surplus[end] -= sign;
            incident[end].push((index, other, sign));
        }
    }
    while let Some(source) = surplus.iter().position(|&it| it > 0) {
        let (mut costs, mut via) = (vec![i64::MAX; STATES], vec![None; STATES]);
        let mut pending = VecDeque::from([source]);
        costs[source] = 0;
        while let Some(state) = pending.pop_front() {
            for &(hop, next, sign) in &incident[state] {
                if repeats[hop] + sign >= 0 && costs[state] + sign < costs[next] {
                    (costs[next], via[next]) = (costs[state] + sign, Some((hop, state, sign)));
                    pending.push_back(next);
                }
            }
        }
        let sink = (0..STATES).filter(|&it| surplus[it] < 0).min_by_key(|&it| costs[it]).unwrap();
        std::iter::successors(via[sink], |it| via[it.1])
            .for_each(|(hop, _, sign)| repeats[hop] += sign);
        surplus[source] -= 1;
        surplus[sink] += 1;
    }
    hops.len() as i64 + repeats.iter().sum::<i64>()
}
