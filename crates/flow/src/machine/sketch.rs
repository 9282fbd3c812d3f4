//! Reads the labels of a sketch, which are free text.

use itertools::Itertools;
use oclave_model::Name;
use oclave_syntax::diagram::Text;
use rustc_hash::FxHashMap;

use super::Labels;
use super::chart::*;
use super::prose::{self, Parts};
use crate::builder::Builder;
use crate::vag::{Action, Node, Stimulus};
use crate::words::one_line;

#[derive(Default)]
pub(super) struct Sketch {
    events: FxHashMap<Name, EventId>,
}

impl Labels for Sketch {
    fn behaviour(&mut self, _: &mut Builder, _: &mut Chart, text: &Text) -> Vec<Node> {
        telling(&one_line(text.as_str()))
    }

    fn transition(&mut self, _: &mut Builder, chart: &mut Chart, id: TransitionId) {
        let Transition { source, ref text, range, .. } = chart.transitions[id];
        let range = text.as_ref().map_or(range, |text| text.range);
        let label = text.as_ref().map_or_else(String::new, |text| one_line(text.as_str()));
        let parts = prose::split(&label).unwrap_or(Parts { trigger: &label, ..Parts::default() });
        let Parts { trigger, guard, effect } = parts;
        let is_else = |words: &str| ["else", "otherwise"].contains(&&*words.to_lowercase());
        let (stimulus, guard) = match chart.vertices[source].is_state() || is_start(chart, source) {
            false => (None, [trigger, guard].iter().filter(|it| !it.is_empty()).join(" and ")),
            true if !trigger.is_empty() => (Some(trigger.to_owned()), guard.to_owned()),
            true if chart.can_finish(source) => (None, guard.to_owned()),
            // The tester brings about what moves the machine on, or it would never rest in this state.
            true if !guard.is_empty() && !is_else(guard) => (Some(guard.to_owned()), String::new()),
            true => (Some(unlabelled(chart, id)), String::new()),
        };
        let events = stimulus.map(|words| self.event(chart, words.into()));
        let transition = &mut chart.transitions[id];
        transition.events.extend(events);
        transition.effect = match effect {
            "defer" => telling(&format!("{trigger} is kept for later")),
            effect => telling(effect),
        };
        transition.guard = match guard {
            guard if guard.is_empty() => Test::Always,
            guard if is_else(&guard) => Test::Else,
            guard => Test::Words(guard.into(), range),
        };
    }
}

impl Sketch {
    fn event(&mut self, chart: &mut Chart, words: Name) -> EventId {
        *self.events.entry(words.clone()).or_insert_with(|| {
            let arrival = Box::new(Node::performing([Action::Forget]));
            chart.events.push(Event::Outside { stimulus: Stimulus::Words(words), arrival });
            chart.events.len() - 1
        })
    }
}

/// Whether the machine waits at its `[*]`, since a transition from there names an event.
fn is_start(chart: &Chart, vertex: VertexId) -> bool {
    let has_trigger = |transition: &Transition| {
        let label =
            transition.text.as_ref().map_or_else(String::new, |text| one_line(text.as_str()));
        !prose::split(&label).map_or(&*label, |parts| parts.trigger).is_empty()
    };
    let Vertex { kind, region, .. } = chart.vertices[vertex];
    kind == VertexKind::Initial && region == ROOT && chart.outgoing(vertex).any(has_trigger)
}

/// The step that takes a transition without a trigger.
fn unlabelled(chart: &Chart, id: TransitionId) -> String {
    let Transition { source, target, .. } = chart.transitions[id];
    let (from, to) = (&chart.vertices[source], &chart.vertices[target]);
    match to.kind {
        _ if from.kind == VertexKind::Initial => format!("it starts in {}", to.words),
        VertexKind::State if from.outgoing.len() > 1 => {
            format!("{} moves on to {}", from.words, to.words)
        }
        _ => format!("{} completes", from.words),
    }
}

pub(super) fn telling(words: &str) -> Vec<Node> {
    let words = words.trim().trim_end_matches(';');
    let node = || Node { phrases: vec![words.into()], ..Node::default() };
    (!words.is_empty()).then(node).into_iter().collect()
}
