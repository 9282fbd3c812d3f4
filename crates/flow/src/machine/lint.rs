//! What is likely a mistake in the shape of a chart.

use oclave_model::{Code, Diagnostic, Sink};

use super::chart::*;
use crate::spelling::{is_near_miss, near_miss};

pub(super) fn missing_initials(chart: &Chart, is_sketch: bool, sink: &mut Sink) {
    let mut has_start = vec![false; chart.regions.len()];
    let starts = (0..chart.vertices.len()).filter(|&id| chart.is_start(id));
    starts.for_each(|id| has_start[chart.vertices[id].region] = true);
    for (id, region) in chart.regions.iter().enumerate().filter(|&(id, _)| !has_start[id]) {
        let owner = region.owner.map(|owner| &chart.vertices[owner]);
        let is_needed = owner.is_none_or(|owner| {
            !owner.incoming.is_empty()
                || owner.name.is_empty() && owner.region == ROOT && id <= owner.regions.len()
        });
        let starts = chart.presumed_starts(id);
        let first = starts.first().map(|&first| &chart.vertices[first]);
        let Some(first) = first.filter(|it| is_needed && !it.name.is_empty()) else { continue };
        if is_sketch && first.outgoing.is_empty() {
            continue;
        }
        let whole = match owner.filter(|owner| !owner.name.is_empty()) {
            Some(owner) => format!("`{}`", owner.name),
            None => "this machine".to_owned(),
        };
        let others = if starts.len() > 1 { " or another state that nothing leads to" } else { "" };
        let message =
            format!("{whole} has no initial state, so tests start in `{}`{others}", first.name);
        let mut found = Diagnostic::warning(Code::UnreachableState, first.range, message);
        if is_sketch {
            found.severity = oclave_model::Severity::Hint;
        }
        sink.report(found.with_help(format!("Add `[*] --> {}` if that is right.", first.name)));
    }
}

/// A name that only one transition mentions, and that is one letter from a declared state's.
pub(super) fn near_misses(chart: &Chart, sink: &mut Sink) {
    let is_declared =
        |vertex: &&Vertex| vertex.declaration.is_some() || !vertex.descriptions.is_empty();
    let is_lone = |vertex: &&Vertex| vertex.incoming.len() + vertex.outgoing.len() == 1;
    let known: Vec<_> =
        chart.vertices.iter().filter(|it| is_declared(it) || !is_lone(it)).collect();
    for vertex in chart.vertices.iter().filter(|it| !is_declared(it) && is_lone(it)) {
        let meant =
            known.iter().find(|other| is_near_miss(&vertex.name, &other.name, is_declared(other)));
        sink.diagnostics.extend(
            meant.map(|meant| near_miss("state", (&vertex.name, vertex.range), &meant.name)),
        );
    }
}

/// Guards aside, so a state that this reports is certainly unreachable.
pub(super) fn unreachable_states(chart: &Chart, sink: &mut Sink) {
    let mut is_reached = vec![false; chart.vertices.len()];
    let mut pending: Vec<_> = chart.regions[ROOT].initial.into_iter().collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_reached[id], true) {
            pending.extend(chart.parent(id));
            pending.extend(chart.outgoing(id).map(|transition| transition.target));
            pending.extend(
                chart.vertices[id].regions.iter().filter_map(|&it| chart.regions[it].initial),
            );
        }
    }
    for (id, vertex) in chart.vertices.iter().enumerate() {
        let is_outermost = chart.parent(id).is_none_or(|parent| is_reached[parent]);
        let is_reported =
            |found: &Diagnostic| found.code == Code::UnknownName && found.range == vertex.range;
        if is_reached[id]
            || !is_outermost
            || vertex.element.is_none()
            || !vertex.is_state()
            || sink.diagnostics.iter().any(is_reported)
        {
            continue;
        }
        let reason = match vertex.incoming.is_empty() {
            true => "no transition leads to it",
            false => "only unreachable states lead to it",
        };
        let message = format!("`{}` can never be active: {reason}", vertex.name);
        let found = Diagnostic::warning(Code::UnreachableState, vertex.range, message);
        sink.report(found.with_help("Add a transition to it, or remove it."));
    }
}
