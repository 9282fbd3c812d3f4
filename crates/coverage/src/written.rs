//! What a behaviour can change.

use oclave_flow::{Action, Vag};
use oclave_model::ir::{Effect, Model, Place, PropertyId};
use rustc_hash::FxHashSet;

/// The properties that some path writes, by itself or through a contract.
pub fn written_properties(model: &Model, vag: &Vag) -> FxHashSet<PropertyId> {
    let (mut found, mut called) = (FxHashSet::default(), FxHashSet::default());
    let mut note = |place: &Place| {
        if let Place::Property { property, .. } = place {
            found.insert(*property);
        }
    };
    for action in vag.graph.node_weights().flat_map(|node| node.actions()) {
        match action {
            Action::Assign(place, _) => note(place),
            Action::Call(call) => {
                let class = call.receiver.ty.class().unwrap_or(call.operation.class);
                if called.insert((class, call.operation))
                    && let Some((_, contract)) = model.contract(class, call.operation)
                {
                    Effect::for_each_place(&contract.effects, &mut note);
                }
            }
            _ => {}
        }
    }
    found
}
