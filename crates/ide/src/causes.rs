//! The causes of guards, for a drawing and for a hover.

use oclave_coverage::{Criteria, Goal, Status, causes, measured, model_of};
use oclave_emit::drawing::{Coverage, Drawing, of_causes};
use oclave_flow::{ElementId, ElementKind, Kind, lowered};
use oclave_model::{Db, Diagram, SourceFile, TextSize, file_range};
use rustc_hash::FxHashMap;

use crate::Verdict;
use crate::lenses::Tally;
use crate::trees::diagram_at;

/// `None` unless the diagram has a guard in OCL.
pub fn cause_effect_drawing<'db>(
    db: &'db dyn Db,
    diagram: Diagram<'db>,
    verdict: Option<&Verdict>,
) -> Option<Drawing> {
    let measured = measured(db, diagram, Criteria::default())?;
    let (vag, tally) = (&*measured.vag, Tally::new(measured, verdict));
    let mut statuses = FxHashMap::default();
    for (obligation, status) in &tally.obligations {
        if let Goal::Reach(element) = obligation.goal {
            statuses.insert(element, status);
        }
    }
    let exits = vag.graph.node_weights().filter_map(|node| node.exits.first_chunk());
    let others: FxHashMap<_, _> =
        exits.map(|&[one, other]| (vag.graph[one].element, vag.graph[other].element)).collect();
    let coverage = |branch: ElementId, outcome: bool| {
        let branch =
            if outcome { Some(branch) } else { others.get(&Some(branch)).copied().flatten() };
        match branch.and_then(|branch| statuses.get(&branch)) {
            Some(Status::Covered) => Coverage::Covered,
            Some(Status::Infeasible(_)) => Coverage::Infeasible,
            _ => Coverage::Uncovered,
        }
    };
    let guards = causes(&model_of(db, diagram).model, vag, None);
    (!guards.is_empty()).then(|| of_causes(&vag.name, &guards, coverage))
}

/// The causes of a state machine's guard at this place, for a hover.
pub(crate) fn causes_at(db: &dyn Db, file: SourceFile, offset: TextSize) -> Option<Vec<String>> {
    let diagram = diagram_at(db, file, offset)?;
    let lowered =
        lowered(db, diagram).filter(|it| !it.has_errors && it.vag.kind == Kind::StateMachine)?;
    let mut branches =
        lowered.vag.elements_of(ElementKind::Branch).filter(|_| !lowered.vag.is_sketch());
    let (branch, _) =
        branches.find(|(id, _)| file_range(db, diagram, lowered.range(*id)).contains(offset))?;
    Some(causes(&model_of(db, diagram).model, &lowered.vag, Some(branch)).first()?.lines())
}
