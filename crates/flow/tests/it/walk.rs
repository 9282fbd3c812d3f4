//! Follows a sketch's graph as a tester would.

use std::collections::BTreeSet;

use itertools::Itertools;
use oclave_flow::{Action, EdgeIndex, ElementId, Guard, NodeKind, Stimulus, Vag, lowered};
use oclave_model::{diagrams, testing};

fn with_lowered<T>(body: &str, read: impl FnOnce(&oclave_flow::Lowered) -> T) -> T {
    let (db, file) = testing::single(&format!("@startuml\n{body}\n@enduml\n"));
    read(lowered(&db, diagrams(&db, file)[0]).expect("a behaviour diagram"))
}

pub(crate) fn graph(body: &str) -> std::sync::Arc<Vag> {
    with_lowered(body, |lowered| lowered.vag.clone())
}

pub(crate) fn findings(body: &str) -> Vec<String> {
    with_lowered(body, |lowered| {
        let found = lowered.sink.diagnostics.iter();
        found.map(|it| format!("{:?}: {}", it.severity, it.message)).collect()
    })
}

/// Each line of `script` is `step | assumption | … => phrases @ active states`. The first has no step.
#[track_caller]
pub(crate) fn check(body: &str, script: &str) {
    let lines: Vec<_> = script.lines().filter_map(|line| line.split_once("=>")).collect();
    let inputs = lines.iter().flat_map(|(inputs, _)| inputs.split('|').map(str::trim));
    let seen = walk(&graph(body), inputs.filter(|input| !input.is_empty()));
    assert_eq!(seen, lines.iter().map(|(_, expected)| expected.trim()).collect::<Vec<_>>());
}

pub(crate) fn walk<'a>(vag: &Vag, mut inputs: impl Iterator<Item = &'a str>) -> Vec<String> {
    walk_by(vag, |offered| {
        let input = inputs.next()?;
        let chosen = offered.iter().position(|words| words == input);
        Some(chosen.unwrap_or_else(|| panic!("`{input}` is not among {offered:?}")))
    })
}

/// What is seen before each wait.
pub(crate) fn walk_by(
    vag: &Vag,
    mut choose: impl FnMut(&[String]) -> Option<usize>,
) -> Vec<String> {
    let (mut registers, mut active) = (vec![0; vag.registers as usize], BTreeSet::new());
    let (mut seen, mut phrases, mut at) = (Vec::new(), Vec::new(), vag.start());
    // A loop of choices with one way out never waits.
    for _ in 0..2_000 {
        let node = &vag.graph[at];
        for action in node.actions() {
            match action {
                Action::SetRegister(register, value) => registers[register.0 as usize] = *value,
                Action::EnterState(state) => assert!(active.insert(*state), "entered twice"),
                Action::LeaveState(state) => assert!(active.remove(state), "left twice"),
                _ => {}
            }
        }
        phrases.extend(&node.phrases);
        if node.kind == NodeKind::Wait || node.exits.is_empty() {
            seen.push(
                format!("{}{}", phrases.drain(..).join(", "), leaves(vag, &active))
                    .trim()
                    .to_owned(),
            );
        }
        let exit = match node.kind {
            _ if node.exits.is_empty() => return seen,
            NodeKind::Switch(register) => node.exits[registers[register.0 as usize] as usize],
            NodeKind::Wait | NodeKind::Choice => {
                let offered: Vec<_> = node.exits.iter().map(|&exit| words(vag, exit)).collect();
                assert!(offered.iter().all_unique(), "{offered:?}");
                let Some(chosen) = choose(&offered) else { return seen };
                node.exits[chosen]
            }
            _ => node.exits[0],
        };
        at = vag.target(exit);
    }
    seen
}

fn words(vag: &Vag, exit: EdgeIndex) -> String {
    match &vag.graph[exit].guard {
        Guard::Stimulus(Stimulus::Words(words)) => words.to_string(),
        Guard::Assumed(assumption) if assumption.sense => assumption.words.to_string(),
        Guard::Assumed(assumption) => format!("not {}", assumption.words),
        other => panic!("a sketch has no {other:?}"),
    }
}

fn leaves(vag: &Vag, active: &BTreeSet<ElementId>) -> String {
    let is_leaf =
        |state: &&ElementId| active.iter().all(|&it| vag.element(it).parent != Some(**state));
    let names =
        active.iter().filter(is_leaf).map(|&state| &vag.element(state).label).sorted().join(" ");
    if names.is_empty() { names } else { format!(" @ {names}") }
}
