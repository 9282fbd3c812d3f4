//! Coverage is measured, never recorded: these queries run the suite on the model as it is now.

use std::sync::Arc;

use oclave_flow::{Action, Kind, NodeKind, Vag, graph_of, lowered};
use oclave_model::ir::Place;
use oclave_model::{Db, Diagram, Mentions, Slice, SourceFile, diagrams, scope, slice, whole_slice};

use crate::classes::class_diagram;
use crate::criteria::{Behaviour, class_obligations, obligations_of};
use crate::suite::{TestRun, run_test, texts_of};
use crate::{Criteria, Criterion, Judge, Obligation, Status};

/// One behaviour or class diagram under its tests.
#[derive(Debug)]
pub struct Measured {
    pub vag: Arc<Vag>,
    pub obligations: Vec<Obligation>,
    /// In the order of the suite.
    pub runs: Vec<Arc<TestRun>>,
    /// For each obligation, whether a passing test meets it.
    pub is_covered: Vec<bool>,
}

impl Measured {
    /// What is known without the solver.
    pub fn status(&self, obligation: usize) -> Status {
        match &self.obligations[obligation].waiver {
            _ if self.is_covered[obligation] => Status::Covered,
            Some(reason) => Status::Justified(reason.to_string()),
            None => Status::Uncovered,
        }
    }
}

/// `None` for a diagram that shows no behaviour, unless it declares classes and has criteria or tests.
/// The result stays the same `Arc` until something that it rests on changes.
#[salsa::tracked(no_eq, returns(as_ref))]
pub fn measured<'db>(
    db: &'db dyn Db,
    diagram: Diagram<'db>,
    criteria: Criteria,
) -> Option<Arc<Measured>> {
    let texts = texts_of(db, diagram);
    let classes = || {
        let is_asked = criteria.concern_classes() || !texts.is_empty();
        is_asked.then(|| Some(&class_diagram(db, diagram)?.vag))?
    };
    let vag = graph_of(db, diagram).or_else(classes)?;
    let obligations: Vec<_> = criteria
        .iter()
        .flat_map(|criterion| obligations(db, diagram, criterion))
        .cloned()
        .collect();
    let mut is_covered = vec![false; obligations.len()];
    let mut runs = Vec::new();
    let is_credited = vag.kind == Kind::Classes && !obligations.is_empty();
    if !texts.is_empty() || is_credited {
        let judge = Judge::new(&model_of(db, diagram).model, vag, &obligations);
        runs.extend(texts.iter().map(|text| Arc::new(run_test(text, &judge))));
        if is_credited {
            let passing =
                behaviour_runs(db, diagram.file(db), criteria).filter(|it| it.fault.is_none());
            passing
                .flat_map(|run| judge.met_on_the_way(&run.trace))
                .for_each(|met| is_covered[met] = true);
        }
    }
    runs.iter().flat_map(|run| &run.met).for_each(|&met| is_covered[met] = true);
    Some(Arc::new(Measured { vag: vag.clone(), obligations, runs, is_covered }))
}

fn behaviour_runs(
    db: &dyn Db,
    file: SourceFile,
    criteria: Criteria,
) -> impl Iterator<Item = &Arc<TestRun>> {
    let is_sound = move |diagram| lowered(db, diagram).is_some_and(|it| !it.has_errors);
    let behaviours = diagrams(db, file).iter().copied().filter(move |&diagram| is_sound(diagram));
    behaviours.filter_map(move |diagram| measured(db, diagram, criteria)).flat_map(|it| &it.runs)
}

#[salsa::tracked(returns(deref))]
pub fn obligations<'db>(
    db: &'db dyn Db,
    diagram: Diagram<'db>,
    criterion: Criterion,
) -> Vec<Obligation> {
    let model = || model_of(db, diagram).model.clone();
    let Some(vag) = graph_of(db, diagram) else {
        let of_classes = |it| class_obligations(criterion, it, &model(), db.settings().many(db));
        return class_diagram(db, diagram).map(of_classes).unwrap_or_default();
    };
    obligations_of(
        criterion,
        &Behaviour { vag, classes: &scope(db, diagram.file(db)), model: &model },
    )
}

/// The part of the model that a behaviour can touch. A class diagram judges the configurations of every
/// behaviour, so it has the whole.
#[salsa::tracked]
pub fn model_of<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Slice {
    let Some(vag) = graph_of(db, diagram) else { return whole_slice(db, diagram.file(db)).clone() };
    if vag.is_sketch() {
        return Slice::default();
    }
    let mut mentions = Mentions::default();
    vag.variables.iter().for_each(|variable| mentions.ty(&variable.declared.ty));
    let mut exprs = Vec::new();
    for node in vag.graph.node_weights() {
        if let NodeKind::Decision(guard) = &node.kind {
            exprs.push(guard);
        }
        exprs.extend(
            node.conditions
                .iter()
                .flat_map(|it| it.binding.iter().map(|(_, value)| value).chain([&it.test])),
        );
        for action in node.actions() {
            exprs.extend(action.expressions());
            match action {
                Action::Assign(Place::Property { property, .. }, _) => {
                    mentions.0.push(property.class)
                }
                Action::Call(call) => mentions.0.push(call.operation.class),
                _ => {}
            }
        }
    }
    exprs.into_iter().for_each(|expr| mentions.expr(expr));
    slice(db, diagram.file(db), &mentions.0)
}
