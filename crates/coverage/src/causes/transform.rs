//! Carries a guard backwards, through the assignments and postconditions of the last step that changes it.

use std::collections::VecDeque;

use indexmap::IndexSet;
use itertools::Itertools;
use oclave_flow::{
    Action, Call, Guard, Kind, NodeIndex, NodeKind, Origin as Caller, Stimulus, Vag,
};
use oclave_model::ir::{Classes, Effect, Expr, ExprKind, Model, Place, PropertyId, Variable};
use rustc_hash::FxHashSet;

/// A loop inside one step would make the guard grow for ever.
const CHANGE_LIMIT: usize = 8;
const ORIGIN_LIMIT: usize = 32;
/// Added to the slot of an argument that belongs to a later step than the one being passed.
const LATER: u32 = 1 << 24;

/// A step, and what the guard comes to in the terms of its start. That is absent where a contract changes
/// a property in a way that no expression states.
pub(super) type Origin = (Option<String>, Option<Expr>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Carried {
    predicate: Option<Expr>,
    changed: Vec<PropertyId>,
    is_in_earlier_step: bool,
}

pub(super) fn origins(model: &Model, vag: &Vag, guard: &Expr, nodes: &[NodeIndex]) -> Vec<Origin> {
    let mut entries = vec![Vec::new(); vag.graph.node_count()];
    vag.graph.edge_indices().for_each(|edge| entries[vag.target(edge).index()].push(edge));
    let first =
        Carried { predicate: Some(guard.clone()), changed: Vec::new(), is_in_earlier_step: false };
    let mut pending: VecDeque<_> = nodes.iter().map(|&node| (node, first.clone())).collect();
    let (mut seen, mut found) = (FxHashSet::default(), IndexSet::new());
    while let Some((node, carried)) = pending.pop_front().filter(|_| found.len() < ORIGIN_LIMIT) {
        if node == vag.start() && !carried.changed.is_empty() {
            found.insert(carried.clone().ended("the start".into()));
        }
        for &edge in &entries[node.index()] {
            let (mut carried, source) = (carried.clone(), vag.source(edge));
            if let (Guard::Stimulus(stimulus), false) =
                (&vag.graph[edge].guard, carried.changed.is_empty())
            {
                found.insert(carried.ended(step_words(model, stimulus)));
                continue;
            }
            if vag.graph[source].kind == NodeKind::Wait && !carried.is_in_earlier_step {
                carried.leave_step(vag);
            }
            vag.graph[source]
                .actions()
                .collect_vec()
                .into_iter()
                .rev()
                .for_each(|it| carried.undo(model, it));
            if carried.changed.len() <= CHANGE_LIMIT && seen.insert((source, carried.clone())) {
                pending.push_back((source, carried));
            }
        }
    }
    found.into_iter().sorted_by(|one: &Origin, other| one.0.cmp(&other.0)).collect()
}

fn step_words(model: &Model, stimulus: &Stimulus) -> String {
    match stimulus {
        Stimulus::Words(words) => words.to_string(),
        Stimulus::Call { operation, parameters, .. } => {
            format!(
                "{}({})",
                model.operation(*operation).name,
                parameters.iter().map(|it| &it.name).format(", ")
            )
        }
    }
}

/// Visits what is inside an expression before the expression itself.
fn rewrite(expr: &mut Expr, change: &mut dyn FnMut(&mut Expr)) {
    expr.for_each_child_mut(|child| rewrite(child, change));
    change(expr);
}

impl Carried {
    fn rewrite(&mut self, mut change: impl FnMut(&mut Expr)) {
        self.predicate.iter_mut().for_each(|predicate| rewrite(predicate, &mut change));
    }

    fn leave_step(&mut self, vag: &Vag) {
        self.is_in_earlier_step = true;
        self.rewrite(|part| match &mut part.kind {
            ExprKind::Variable(it) if it.slot != 0 && vag.kind == Kind::StateMachine => {
                it.slot += LATER
            }
            _ => {}
        });
    }

    fn ended(mut self, step: String) -> Origin {
        let (changed, mut names) = (std::mem::take(&mut self.changed), Vec::new());
        self.rewrite(|part| match &mut part.kind {
            ExprKind::Property { property, at_pre, .. } => *at_pre = changed.contains(property),
            ExprKind::Variable(it) if it.slot < LATER => names.push(it.name.clone()),
            _ => {}
        });
        self.rewrite(|part| match &mut part.kind {
            ExprKind::Variable(it) if it.slot >= LATER && names.contains(&it.name) => {
                it.name = format!("next_{}", it.name).into()
            }
            _ => {}
        });
        (Some(step), self.predicate)
    }

    fn undo(&mut self, model: &Model, action: &Action) {
        match action {
            Action::Assign(Place::Property { object, property }, value) => {
                self.assign(object.as_ref(), *property, Some(value))
            }
            // The contract of the test's own call applies when its step is over.
            Action::Call(call) if call.origin != Caller::Test || self.is_in_earlier_step => {
                self.fulfil(model, call)
            }
            _ => {}
        }
    }

    fn assign(&mut self, object: Option<&Expr>, written: PropertyId, value: Option<&Expr>) {
        let (mut is_read, value) = (false, value.filter(|value| !value.binds_locals()));
        self.rewrite(|part| {
            let ExprKind::Property { source, property, at_pre: false } = &part.kind else { return };
            if *property == written && is_same(source.as_deref(), object) {
                is_read = true;
                value.into_iter().for_each(|value| *part = value.clone());
            }
        });
        if is_read {
            self.changed.push(written);
            self.predicate.take_if(|_| value.is_none());
        }
    }

    fn fulfil(&mut self, model: &Model, call: &Call) {
        let class = call.receiver.ty.class().unwrap_or(call.operation.class);
        let Some((_, contract)) = model.contract(class, call.operation) else { return };
        let mut receiver = call.receiver.clone();
        if let ExprKind::Variable(Variable { slot: 0, name }) = &mut receiver.kind {
            *name = "self".into();
        }
        let at_call = |expr: &Expr| {
            let mut expr = expr.clone();
            rewrite(&mut expr, &mut |part| {
                let ExprKind::Variable(it) = &part.kind else { return };
                let actual =
                    std::iter::once(&receiver).chain(&call.arguments).nth(it.slot as usize);
                actual.into_iter().for_each(|actual| *part = as_before(actual));
            });
            expr
        };
        for effect in contract.effects.iter().rev() {
            let value =
                if let Effect::Set(_, value) = effect { Some(at_call(value)) } else { None };
            Effect::for_each_place(std::slice::from_ref(effect), &mut |place| {
                if let Place::Property { object, property } = place {
                    let object = object.as_ref().map(|it| with_time(&at_call(it), false));
                    self.assign(object.as_ref(), *property, value.as_ref());
                }
            });
        }
        self.predicate = self.predicate.as_ref().map(|it| with_time(it, false));
    }
}

/// Arguments are evaluated before a contract's effects.
fn as_before(expr: &Expr) -> Expr {
    with_time(expr, true)
}

fn with_time(expr: &Expr, is_before: bool) -> Expr {
    let mut expr = expr.clone();
    rewrite(&mut expr, &mut |part| {
        if let ExprKind::Property { at_pre, .. } = &mut part.kind {
            *at_pre = is_before;
        }
    });
    expr
}

/// The object under test goes by several names.
fn is_same(one: Option<&Expr>, other: Option<&Expr>) -> bool {
    match one.zip(other).map(|(one, other)| (&one.kind, &other.kind)) {
        Some((ExprKind::Variable(one), ExprKind::Variable(other))) => one.slot == other.slot,
        Some((
            ExprKind::Property { source: one, property, .. },
            ExprKind::Property { source: other, property: other_property, .. },
        )) => property == other_property && is_same(one.as_deref(), other.as_deref()),
        _ => one == other,
    }
}
