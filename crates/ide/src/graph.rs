//! A behaviour's graph, coloured by its suite.

use oclave_coverage::{Criteria, Goal, Measured, Status, measured, model_of};
use oclave_emit::drawing::{Coverage, Drawing, of_vag};
use oclave_flow::{EdgeIndex, NodeKind, Vag, graph_of};
use oclave_model::{Db, Diagram, SourceFile, diagrams};
use rustc_hash::FxHashSet;

use crate::generation::no_such_behaviour;
use crate::lenses::Tally;
use crate::{Declined, Verdict};

/// The behaviour with this name, or else all of the file's. There is at least one.
pub fn behaviours<'db>(
    db: &'db dyn Db,
    file: SourceFile,
    name: Option<&str>,
) -> Result<Vec<Diagram<'db>>, Declined> {
    let all = diagrams(db, file).iter().copied().filter(|&diagram| graph_of(db, diagram).is_some());
    let named: Vec<_> =
        all.clone().filter(|diagram| name.is_none_or(|name| diagram.name(db) == name)).collect();
    if named.is_empty() {
        Err(no_such_behaviour(&all.map(|diagram| diagram.name(db).clone()).collect::<Vec<_>>()))
    } else {
        Ok(named)
    }
}

/// `None` for a diagram that shows no behaviour.
pub fn vag_drawing<'db>(
    db: &'db dyn Db,
    diagram: Diagram<'db>,
    verdict: Option<&Verdict>,
) -> Option<Drawing> {
    let measured = measured(db, diagram, Criteria::default())?;
    let vag = &*measured.vag;
    let feasible = feasible_edges(vag, &Tally::new(measured, verdict));
    let covered = covered(measured);
    Some(of_vag(vag, &model_of(db, diagram).model, |edge| match edge {
        _ if covered.contains(&edge) => Coverage::Covered,
        _ if feasible.contains(&edge) => Coverage::Uncovered,
        _ => Coverage::Infeasible,
    }))
}

/// Those that are not proved impossible, and lie behind nothing that is.
pub(crate) fn feasible_edges(vag: &Vag, tally: &Tally) -> FxHashSet<EdgeIndex> {
    let infeasible = tally.obligations.iter().filter_map(|(obligation, status)| {
        match (&obligation.goal, status) {
            (Goal::Reach(element), Status::Infeasible(_)) => Some(*element),
            _ => None,
        }
    });
    let infeasible: FxHashSet<_> = infeasible.collect();
    reached(vag, |edge| vag.graph[edge].element.is_none_or(|it| !infeasible.contains(&it)))
}

/// A trace holds only the exits that were picked, and the others follow from those.
fn covered(measured: &Measured) -> FxHashSet<EdgeIndex> {
    let traces = measured.runs.iter().filter(|run| run.fault.is_none()).map(|run| &run.trace);
    let stimuli = traces
        .clone()
        .flat_map(|trace| &trace.steps)
        .filter_map(|step| step.stimulus.filter(|_| step.elapsed.is_none()));
    let picked: FxHashSet<_> =
        traces.clone().flat_map(|trace| &trace.turns).copied().chain(stimuli).collect();
    let has_test = traces.count() > 0;
    reached(&measured.vag, |edge| {
        let source = &measured.vag.graph[measured.vag.source(edge)];
        picked.contains(&edge)
            || has_test && source.exits.len() == 1 && source.kind != NodeKind::Wait
    })
}

fn reached(vag: &Vag, is_open: impl Fn(EdgeIndex) -> bool) -> FxHashSet<EdgeIndex> {
    let (mut edges, mut nodes) = (FxHashSet::default(), vec![vag.start()]);
    while let Some(node) = nodes.pop() {
        let exits =
            vag.graph[node].exits.iter().filter(|&&exit| is_open(exit) && edges.insert(exit));
        nodes.extend(exits.map(|&exit| vag.target(exit)));
    }
    edges
}
