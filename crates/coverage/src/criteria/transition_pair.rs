//! `transition-pair`: each way into a state or a choice, followed by each way out.

use std::sync::Arc;

use itertools::Itertools;
use oclave_flow::Vag;

use super::Demand;
use crate::{Chain, Goal};

/// Between the two, anything may happen inside the state and in other regions.
pub(super) fn demands(vag: &Vag) -> Vec<Demand> {
    let vertices = &vag.shape.vertices;
    let arrows =
        vertices.iter().flat_map(|vertex| &vertex.outgoing).sorted_by_key(|it| it.transition);
    let mut demands = Vec::new();
    for first in arrows.filter(|arrow| !vertices[arrow.target].is_bar) {
        let between = &vertices[first.target];
        let onward = between.outgoing.iter().map(|arrow| arrow.transition);
        let breakers: Arc<[_]> = onward.clone().chain(between.state).sorted().collect();
        let entry = between.state.filter(|_| !first.is_internal);
        for second in onward {
            let links =
                [Some(first.transition), entry, Some(second)].into_iter().flatten().collect();
            let [one, other] = [first.transition, second].map(|it| vag.element(it));
            demands.push(Demand {
                key: format!("{}+{}", one.key, other.key).into(),
                element: second,
                description: format!("`{}`, then `{}`", one.label, other.label),
                goal: Goal::Chain(Chain { links, breakers: breakers.clone() }),
            });
        }
    }
    demands
}
