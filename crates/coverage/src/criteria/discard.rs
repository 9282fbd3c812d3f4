//! `discard`: in each state, each event that it does not name changes nothing.

use oclave_flow::{Guard, Stimulus, key_of};

use super::{Behaviour, Demand};
use crate::Goal;

/// States and events multiply. Past this, each state takes its share of the events, in rotation.
const DISCARD_LIMIT: usize = 10_000;

pub(super) fn demands(&Behaviour { vag, classes, .. }: &Behaviour<'_>) -> Vec<Demand> {
    let (events, mut waits) = (&vag.shape.events, vag.shape.waits.clone());
    waits.sort_by_key(|(_, state)| *state);
    let share = (DISCARD_LIMIT / waits.len().max(1)).max(1);
    let mut demands = Vec::new();
    for (place, (wait, state)) in waits.into_iter().enumerate() {
        let first = if share < events.len() { place * share % events.len() } else { 0 };
        let is_named =
            |guard: &Guard| vag.graph[wait].exits.iter().any(|&it| vag.graph[it].guard == *guard);
        let rotated = events[first..].iter().chain(&events[..first]);
        for &event in rotated.filter(|&&it| !is_named(&vag.graph[it].guard)).take(share) {
            let words = match &vag.graph[event].guard {
                Guard::Stimulus(Stimulus::Call { operation, .. }) => {
                    &classes.operation(*operation).name
                }
                Guard::Stimulus(Stimulus::Words(words)) => words,
                _ => continue,
            };
            let element = vag.element(state);
            demands.push(Demand {
                key: format!("{}_ignores_{}", element.key, key_of(words)).into(),
                element: state,
                description: format!("`{words}` changes nothing in `{}`", element.label),
                goal: Goal::Discard { state, wait, event },
            });
        }
    }
    demands
}
