//! Coverage is measured, never recorded: these queries run the suite on the model as it is now.

use std::sync::Arc;

use oclave_flow::{Action, NodeKind, Vag, graph_of};
use oclave_model::ir::Place;
use oclave_model::{Db, Diagram, Mentions, Slice, scope, slice};

use crate::criteria::{Behaviour, obligations_of};
use crate::suite::{TestRun, run_test, texts_of};
use crate::{Criteria, Criterion, Judge, Obligation, Status};

/// One behaviour under its tests.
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

/// `None` for a diagram that shows no behaviour. The result stays the same `Arc` until something that
/// it rests on changes.
#[salsa::tracked(no_eq, returns(as_ref))]
pub fn measured<'db>(
    db: &'db dyn Db,
    diagram: Diagram<'db>,
    criteria: Criteria,
) -> Option<Arc<Measured>> {
    let vag = graph_of(db, diagram)?;
    let obligations: Vec<_> = criteria
        .iter()
        .flat_map(|criterion| obligations(db, diagram, criterion))
        .cloned()
        .collect();
    let mut is_covered = vec![false; obligations.len()];
    let mut runs = Vec::new();
    let texts = texts_of(db, diagram);
    if !texts.is_empty() {
        let judge = Judge::new(&model_of(db, diagram).model, vag, &obligations);
        runs.extend(texts.iter().map(|text| Arc::new(run_test(text, &judge))));
    }
    runs.iter().flat_map(|run| &run.met).for_each(|&met| is_covered[met] = true);
    Some(Arc::new(Measured { vag: vag.clone(), obligations, runs, is_covered }))
}

#[salsa::tracked(returns(deref))]
pub fn obligations<'db>(
    db: &'db dyn Db,
    diagram: Diagram<'db>,
    criterion: Criterion,
) -> Vec<Obligation> {
    let Some(vag) = graph_of(db, diagram) else { return Vec::new() };
    let model = || model_of(db, diagram).model.clone();
    obligations_of(
        criterion,
        &Behaviour { vag, classes: &scope(db, diagram.file(db)), model: &model },
    )
}

/// The part of the model that a behaviour can touch.
#[salsa::tracked]
pub fn model_of<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Slice {
    let Some(vag) = graph_of(db, diagram).filter(|vag| !vag.is_sketch()) else {
        return Slice::default();
    };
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
