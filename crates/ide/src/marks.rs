//! How the suite treats each thing that the user drew.

use oclave_coverage::{Criteria, measured};
use oclave_emit::drawing::Coverage;
use oclave_flow::{Action, EdgeIndex, ElementId, ElementKind, Vag, lowered};
use oclave_model::{Db, Diagram, TextRange};
use rustc_hash::FxHashSet;

use crate::graph::feasible_edges;
use crate::lenses::{Tally, with_lens_criteria};
use crate::{Topic, Verdicts};

#[derive(Clone, Debug)]
pub struct Mark {
    /// In the diagram's expanded text.
    pub range: TextRange,
    pub kind: ElementKind,
    pub coverage: Coverage,
}

/// In source order. There are none while the diagram has errors, since its tests are then not judged.
pub fn marks<'db>(
    db: &'db dyn Db,
    diagram: Diagram<'db>,
    criteria: Criteria,
    verdicts: &Verdicts,
) -> Vec<Mark> {
    let lowered = lowered(db, diagram).filter(|lowered| !lowered.has_errors);
    let Some((lowered, measured)) =
        lowered.zip(measured(db, diagram, with_lens_criteria(criteria)))
    else {
        return Vec::new();
    };
    let vag = &*measured.vag;
    let tally = Tally::new(measured, verdicts.get(&Topic::Diagram(diagram.name(db).clone())));
    let passing = measured.runs.iter().filter(|run| run.fault.is_none());
    let covered: FxHashSet<_> = passing.flat_map(|run| &run.trace.elements).collect();
    let (present, feasible) =
        (passed(vag, vag.graph.edge_indices()), passed(vag, feasible_edges(vag, &tally)));
    let mark = |(id, element): (ElementId, &oclave_flow::Element)| {
        let coverage = match element.kind {
            ElementKind::Diagram | ElementKind::Decision => return None,
            _ if !element.is_drawn => return None,
            _ if covered.contains(&id) => Coverage::Covered,
            _ if feasible.contains(&id) => Coverage::Uncovered,
            _ if present.contains(&id) => Coverage::Infeasible,
            _ => return None,
        };
        Some(Mark { range: lowered.range(id), kind: element.kind, coverage })
    };
    let mut marks: Vec<_> = (0..).map(ElementId).zip(&vag.elements).filter_map(mark).collect();
    marks.sort_by_key(|mark| mark.range.start());
    marks
}

/// The elements that a run passes by taking these edges.
fn passed(vag: &Vag, edges: impl IntoIterator<Item = EdgeIndex>) -> FxHashSet<ElementId> {
    let mut elements = FxHashSet::default();
    for edge in edges {
        let node = &vag.graph[vag.target(edge)];
        let entered = node.actions().filter_map(|action| match action {
            Action::EnterState(state) => Some(*state),
            _ => None,
        });
        elements.extend(entered.chain(node.element).chain(vag.graph[edge].element));
    }
    elements
}

/// One colour for marks that share a place. A message or transition outweighs its own guard, and then
/// what is left to do outweighs the rest.
pub fn combined<'a>(marks: impl IntoIterator<Item = &'a Mark>) -> Option<&'a Mark> {
    marks.into_iter().min_by_key(|mark| {
        let rank = match mark.kind {
            ElementKind::State => 2,
            ElementKind::Branch => 1,
            _ => 0,
        };
        (rank, mark.coverage != Coverage::Uncovered, mark.coverage)
    })
}
