//! `eml`, `cond`, `state` and `transition`: each message, branch, state or transition at least once.

use oclave_flow::{ElementKind, Vag};

use super::Demand;
use crate::Goal;

pub(super) fn demands(vag: &Vag, kind: ElementKind) -> Vec<Demand> {
    let demand = |(id, element): (_, &oclave_flow::Element)| Demand {
        key: element.key.clone(),
        element: id,
        description: element.label.to_string(),
        goal: Goal::Reach(id),
    };
    vag.elements_of(kind).map(demand).collect()
}
