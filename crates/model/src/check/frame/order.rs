//! Puts each change after those whose results it reads.

use rustc_hash::{FxHashMap, FxHashSet};

use super::shapes::{key, key_read_by, object_of};
use super::step::{Change, Scope, Step};
use crate::ir::{ClassId, Classes, Effect, Expr, ExprKind, PropertyId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    /// A property, or `result`.
    Place(Option<PropertyId>),
    Instances(ClassId),
}

#[derive(Default)]
struct Access {
    reads: Vec<State>,
    writes: Vec<State>,
    /// It calls a query or reads a derived property, which may read anything.
    reads_more: bool,
}

impl Access {
    fn of(step: &Step, classes: &dyn Classes) -> Access {
        let mut access = Access::default();
        for step in step.with_inner() {
            let value = if let Change::Set(value) | Change::Add(value) = &step.change {
                Some(value)
            } else {
                None
            };
            let object = step.place.as_ref().and_then(object_of);
            for expr in step.scopes.iter().map(Scope::expr).chain(object).chain(value) {
                expr.walk(&mut |part| access.read(part, classes));
            }
            if let Some(key) = step.place.as_ref().map(key) {
                let opposite =
                    key.and_then(|id| Some(classes.property(id).role.as_ref()?.opposite));
                access.writes.extend(
                    [Some(key), opposite.map(Some)].into_iter().flatten().map(State::Place),
                );
            }
            if let Change::Create { class, .. } = step.change {
                access.writes.extend(
                    classes.class(class).lineage.iter().map(|&class| State::Instances(class)),
                );
            }
        }
        access
    }

    fn read(&mut self, expr: &Expr, classes: &dyn Classes) {
        self.reads.extend(key_read_by(expr).map(State::Place));
        match expr.kind {
            ExprKind::AllInstances { class, at_pre: false } => {
                self.reads.push(State::Instances(class))
            }
            ExprKind::Property { property, at_pre: false, .. } => {
                self.reads_more |= classes.property(property).is_derived
            }
            ExprKind::Query { at_pre: false, .. } => self.reads_more = true,
            _ => {}
        }
    }
}

/// Steps that read each other's results keep the order in which they were written.
pub(super) fn arrange(steps: Vec<Step>, classes: &dyn Classes) -> Vec<Effect> {
    let accesses: Vec<Access> = steps.iter().map(|step| Access::of(step, classes)).collect();
    let order = dependency_order(&accesses);
    let mut steps: Vec<Option<Step>> = steps.into_iter().map(Some).collect();
    order.into_iter().filter_map(|index| effect(steps[index].take()?, classes)).collect()
}

fn dependency_order(accesses: &[Access]) -> Vec<usize> {
    let mut writers: FxHashMap<State, Vec<usize>> = FxHashMap::default();
    for (index, access) in accesses.iter().enumerate().rev() {
        access.writes.iter().for_each(|&state| writers.entry(state).or_default().push(index));
    }
    let needs = |index: usize| {
        accesses[index].reads.iter().filter_map(|state| writers.get(state)).flatten().copied()
    };
    let is_late = late_steps(accesses);
    let mut roots: Vec<usize> = (0..accesses.len()).collect();
    roots.sort_by_key(|&index| is_late[index]);
    let mut stack: Vec<(usize, bool)> =
        roots.into_iter().rev().map(|index| (index, false)).collect();
    let (mut order, mut seen) = (Vec::new(), vec![false; accesses.len()]);
    while let Some((index, is_ready)) = stack.pop() {
        if is_ready {
            order.push(index);
        } else if !std::mem::replace(&mut seen[index], true) {
            stack.push((index, true));
            stack.extend(needs(index).filter(|&need| !seen[need]).map(|need| (need, false)));
        }
    }
    order
}

/// The steps that may read anything, and those that depend on them.
fn late_steps(accesses: &[Access]) -> Vec<bool> {
    let mut is_late: Vec<bool> = accesses.iter().map(|access| access.reads_more).collect();
    let mut fresh: Vec<usize> = (0..accesses.len()).filter(|&index| is_late[index]).collect();
    while !fresh.is_empty() {
        let written: FxHashSet<State> =
            fresh.iter().flat_map(|&index| &accesses[index].writes).copied().collect();
        let depends = |&index: &usize| {
            !is_late[index] && accesses[index].reads.iter().any(|it| written.contains(it))
        };
        fresh = (0..accesses.len()).filter(depends).collect();
        fresh.iter().for_each(|&index| is_late[index] = true);
    }
    is_late
}

fn effect(step: Step, classes: &dyn Classes) -> Option<Effect> {
    let core = match step.change {
        Change::Set(value) => Effect::Set(step.place?, value),
        Change::Add(value) => Effect::Add(step.place?, value),
        Change::Choose(_) => Effect::Choose(step.place?),
        Change::Create { class, name, steps, .. } => {
            Effect::Create { class, name, body: arrange(steps, classes) }
        }
    };
    Some(step.scopes.into_iter().rfold(core, |inner, scope| scope.around(vec![inner])))
}
