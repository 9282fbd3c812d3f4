//! Random hierarchical machines, run here and in XState. `scripts/setup-tools` installs it.
//!
//! XState follows SCXML, which departs from UML in the order of what concurrent regions do: it runs all
//! their exits before any effect, and enters them in the order written. Those steps are compared as sets.
//! It also lets an internal transition fire beside one that leaves its state, so regions have none here.

use std::process::{Command, Stdio};

use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::walk::{graph, walk_by};

const MACHINES: u64 = 300;
const STEPS: usize = 25;
const EVENTS: [&str; 4] = ["a", "b", "c", "d"];
const DEPTH: usize = 3;

#[derive(Default)]
struct State {
    /// The state around it, and the number of its region there.
    home: Option<(usize, usize)>,
    regions: Vec<Vec<usize>>,
    /// Whether its history is deep.
    history: Option<bool>,
    transitions: Vec<Transition>,
}

struct Transition {
    event: &'static str,
    /// Absent for an internal one.
    target: Option<usize>,
    is_to_history: bool,
}

/// State 0 is the machine itself.
struct Chart(Vec<State>);

impl Chart {
    fn random(random: &mut Rng) -> Self {
        let mut chart = Self(vec![State::default()]);
        chart.fill(random, 0, 0);
        for source in 1..chart.0.len() {
            for event in EVENTS {
                let target = random.usize(1..chart.0.len());
                if random.u8(..5) < 2 && !chart.are_concurrent(source, target) {
                    let is_outside = !chart.lineage(source).contains(&target);
                    let is_to_history =
                        chart.0[target].history.is_some() && is_outside && random.bool();
                    let has_rivals =
                        chart.lineage(source).skip(1).any(|it| chart.0[it].regions.len() > 1);
                    let target =
                        Some(target).filter(|_| is_to_history || has_rivals || random.u8(..8) > 0);
                    chart.0[source].transitions.push(Transition { event, target, is_to_history });
                }
            }
        }
        chart
    }

    fn fill(&mut self, random: &mut Rng, owner: usize, depth: usize) {
        let regions = if depth > 0 && random.u8(..4) == 0 { 2 } else { 1 };
        self.0[owner].history = (regions == 1 && depth > 0 && random.bool()).then(|| random.bool());
        for region in 0..regions {
            self.0[owner].regions.push(Vec::new());
            for _ in 0..random.usize(2..4) {
                let id = self.0.len();
                self.0[owner].regions[region].push(id);
                self.0.push(State { home: Some((owner, region)), ..State::default() });
                if depth + 1 < DEPTH && random.u8(..5) < 2 {
                    self.fill(random, id, depth + 1);
                }
            }
        }
    }

    fn lineage(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&inner| Some(self.0[inner].home?.0))
    }

    fn are_concurrent(&self, one: usize, other: usize) -> bool {
        let homes = |id| self.lineage(id).filter_map(|it| self.0[it].home).collect_vec();
        homes(one)
            .iter()
            .cartesian_product(homes(other))
            .any(|(one, other)| one.0 == other.0 && one.1 != other.1)
    }

    fn plantuml(&self) -> String {
        let mut lines = self.declarations(0);
        for (id, state) in self.0.iter().enumerate().skip(1) {
            lines.push(format!("S{id} : entry / in{id}\nS{id} : exit / out{id}"));
            for Transition { event, target, is_to_history } in &state.transitions {
                let history =
                    |to: usize| if self.0[to].history == Some(true) { "[H*]" } else { "[H]" };
                let arrow = target.map(|to| {
                    format!("--> S{to}{} ", if *is_to_history { history(to) } else { "" })
                });
                lines.push(format!("S{id} {}: {event} / {event}{id}", arrow.unwrap_or_default()));
            }
        }
        lines.join("\n")
    }

    fn declarations(&self, owner: usize) -> Vec<String> {
        let region = |states: &Vec<usize>| {
            let declare = |&id: &usize| match self.0[id].regions.is_empty() {
                true => format!("state S{id}"),
                false => format!("state S{id} {{\n{}\n}}", self.declarations(id).join("\n")),
            };
            format!("{}\n[*] --> S{}", states.iter().map(declare).format("\n"), states[0])
        };
        vec![self.0[owner].regions.iter().map(region).join("\n--\n")]
    }

    fn xstate(&self, id: usize) -> Value {
        let state = &self.0[id];
        let region = |states: &Vec<usize>| {
            let mut inner: Map<_, _> =
                states.iter().map(|&it| (format!("S{it}"), self.xstate(it))).collect();
            if let Some(is_deep) = state.history {
                let depth = if is_deep { "deep" } else { "shallow" };
                inner.insert(
                    "history".into(),
                    json!({"id": format!("H{id}"), "type": "history", "history": depth}),
                );
            }
            json!({"initial": format!("S{}", states[0]), "states": inner})
        };
        let mut node = match &state.regions[..] {
            [] => json!({}),
            [only] => region(only),
            several => {
                let regions: Map<_, _> = (0..)
                    .zip(several)
                    .map(|(number, it)| (format!("R{number}"), region(it)))
                    .collect();
                json!({"type": "parallel", "states": regions})
            }
        };
        for Transition { event, target, is_to_history } in &state.transitions {
            node["on"][event] = json!({"actions": format!("{event}{id}")});
            if let Some(target) = target {
                node["on"][event]["target"] =
                    json!(format!("#{}{target}", if *is_to_history { 'H' } else { 'S' }));
                node["on"][event]["reenter"] = json!(true);
            }
        }
        if id > 0 {
            node["id"] = json!(format!("S{id}"));
            (node["entry"], node["exit"]) = (json!(format!("in{id}")), json!(format!("out{id}")));
        }
        node
    }

    /// Whether a step has actions of states in concurrent regions.
    fn is_concurrent(&self, actions: &[String]) -> bool {
        let states =
            actions.iter().map(|it| it.trim_start_matches(char::is_alphabetic).parse().unwrap());
        states
            .collect_vec()
            .into_iter()
            .tuple_combinations()
            .any(|(one, other)| self.are_concurrent(one, other))
    }
}

type Step = (Vec<String>, Vec<String>);

/// The events of a random walk, and what is seen at the start and after each.
fn own_run(chart: &Chart, random: &mut Rng) -> (Vec<String>, Vec<Step>) {
    let mut events = Vec::new();
    let seen = walk_by(&graph(&chart.plantuml()), |offered| {
        let choice = (events.len() < STEPS).then(|| random.usize(..offered.len()))?;
        events.push(offered[choice].clone());
        Some(choice)
    });
    // A long walk is cut off midway through a step.
    events.truncate(seen.len() - 1);
    let step = |line: &String| {
        let (actions, states) = line.split_once('@').unwrap();
        let words = |text: &str| {
            text.split([',', ' ']).filter(|it| !it.is_empty()).map(String::from).collect()
        };
        (words(actions), words(states))
    };
    (events, seen.iter().map(step).collect())
}

fn xstate_runs(cases: &Value) -> Vec<Vec<Step>> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/xstate/run.js");
    let mut node = Command::new("node")
        .arg(script)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    serde_json::to_writer(std::io::BufWriter::new(node.stdin.take().unwrap()), cases).unwrap();
    let output = node.wait_with_output().unwrap();
    serde_json::from_slice(&output.stdout)
        .expect("XState did not run; scripts/setup-tools installs it")
}

#[test]
fn random_machines_run_as_they_do_in_xstate() {
    let run = |seed| {
        let random = &mut Rng::with_seed(seed);
        let chart = Chart::random(random);
        let (events, steps) = own_run(&chart, random);
        (chart, events, steps)
    };
    let runs = (0..MACHINES).map(run).collect_vec();
    let cases =
        runs.iter().map(|(chart, events, _)| json!({"machine": chart.xstate(0), "events": events}));
    let mut ordered = 0;
    for ((chart, events, steps), theirs) in runs.iter().zip_eq(xstate_runs(&cases.collect())) {
        for (index, (mut own, mut other)) in steps.iter().cloned().zip_eq(theirs).enumerate() {
            if chart.is_concurrent(&own.0) {
                own.0.sort();
                other.0.sort();
            } else {
                ordered += 1;
            }
            assert_eq!(own, other, "in\n{}\nafter {:?}", chart.plantuml(), &events[..index]);
        }
    }
    assert!(ordered > 3000, "only {ordered} steps were compared in order");
}
