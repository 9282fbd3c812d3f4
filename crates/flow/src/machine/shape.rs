//! What criteria need to know of a chart.

use super::chart::*;
use crate::shape::{self, Arrow, Shape};

/// Lowering adds the waits and events.
pub(super) fn describe(chart: &Chart, shape: &mut Shape) {
    // Regions that are drawn at the top belong to a hidden state.
    let hidden = match chart.regions[ROOT].states[..] {
        [only] => Some(&chart.vertices[only]).filter(|it| it.name.is_empty() && it.is_orthogonal()),
        _ => None,
    };
    let regions = hidden.map_or(&[ROOT][..], |state| &state.regions);
    let outermost = |id| regions.iter().find_map(|&region| chart.lifted(id, region)).unwrap_or(id);
    let arrow = |it: &Transition| {
        Some(Arrow { transition: it.element?, target: it.target, is_internal: it.is_internal })
    };
    let vertex = |(id, it): (VertexId, &Vertex)| shape::Vertex {
        state: it.element,
        outermost: outermost(id),
        is_final: it.kind == VertexKind::Final,
        is_bar: it.kind == VertexKind::Bar,
        outgoing: chart.outgoing(id).filter_map(arrow).collect(),
    };
    let first = |initial: VertexId| match chart.targets(initial)[..] {
        [only] => outermost(only),
        _ => initial,
    };
    shape.vertices = chart.vertices.iter().enumerate().map(vertex).collect();
    shape.starts = regions.iter().filter_map(|&it| chart.regions[it].initial).map(first).collect();
}
