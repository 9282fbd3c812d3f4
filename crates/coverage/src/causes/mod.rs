//! Cause-effect graphs of guards, after Weißleder and Sokenou.
//!
//! A guard's own graph has its clauses as causes. Where it reads a property that some step changes, a second
//! graph combines what must be true in each step that can be the last to change one.

mod logic;
mod transform;

use indexmap::IndexMap;
use itertools::Itertools;
use oclave_flow::{ElementId, Vag};
use oclave_model::ir::{Classes, Expr, Model};

pub use self::logic::{Gate, Graph, Input};
use crate::criteria::guards;

pub struct Causes {
    /// The branch on which the guard holds. Equal guards share their effects, so there may be several.
    pub branches: Vec<ElementId>,
    pub guard: String,
    /// The properties that it reads and that some step changes.
    pub active: Vec<String>,
    pub own: Graph,
    pub combined: Option<Graph>,
}

/// Those of every guard in OCL, or of the one that has this decision or branch.
pub fn causes(model: &Model, vag: &Vag, of: Option<ElementId>) -> Vec<Causes> {
    let mut shared = IndexMap::<_, (Vec<_>, Vec<_>)>::new();
    for ((branch, guard), nodes) in guards(vag) {
        let (branches, all_nodes) = shared.entry(guard).or_default();
        branches.push(branch);
        all_nodes.extend(nodes);
    }
    let decision = |element: ElementId| vag.element(element).parent.unwrap_or(element);
    shared.retain(|_, (branches, _)| {
        of.is_none_or(|of| branches.iter().any(|&it| decision(it) == decision(of)))
    });
    let written = crate::written_properties(model, vag);
    let causes = |(guard, (branches, nodes)): (&Expr, (_, Vec<_>))| {
        let read = guard.properties().into_iter().unique();
        let active = read
            .filter(|it| written.contains(it))
            .map(|it| model.property(it).name.to_string())
            .collect_vec();
        let earlier = if active.is_empty() {
            Vec::new()
        } else {
            transform::origins(model, vag, guard, &nodes)
        };
        Causes {
            branches,
            guard: guard.display(model).to_string(),
            active,
            own: Graph::new(model, &[(None, Some(guard.clone()))]),
            combined: (!earlier.is_empty()).then(|| Graph::new(model, &earlier)),
        }
    };
    shared.into_iter().map(causes).collect()
}

impl Causes {
    /// As OCL comments and clauses, for a hover.
    pub fn lines(&self) -> Vec<String> {
        let line = |(words, when): (&str, Option<&str>)| match when {
            Some(when) => format!("  {words} -- in {when}"),
            None => format!("  {words}"),
        };
        let mut lines = vec!["-- causes of this guard:".into()];
        lines.extend(self.own.causes().map(line));
        if let Some(combined) = &self.combined {
            lines.push(format!("-- through the steps that change {}:", self.active.join(" or ")));
            lines.extend(combined.causes().map(line));
        }
        lines
    }
}
