//! Which rules a run's writes can have touched.

use std::rc::Rc;

use oclave_model::ir::{ClassId, Classes, Expr, ExprKind, Model, OperationId, PropertyId, Rule};
use rustc_hash::{FxHashMap, FxHashSet};

use super::State;
use super::writes::Change;
use crate::encode::Encoder;

/// Something that a rule reads, directly or through queries and derived properties.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Read {
    Property(PropertyId),
    Query(OperationId),
    Instances(ClassId),
    Clock,
}

#[derive(Default)]
pub(super) struct Reach(FxHashMap<Rule, Rc<FxHashSet<Read>>>);

/// What differs between the start and a later state.
#[derive(Default)]
pub(super) struct Changes {
    written: FxHashSet<PropertyId>,
    pub(super) created: FxHashSet<ClassId>,
    /// The concrete classes that may have lost an object.
    destroyed: FxHashSet<ClassId>,
    has_time_passed: bool,
}

impl Encoder<'_> {
    pub(super) fn changes(&self, state: State) -> Changes {
        let mut changes =
            Changes { has_time_passed: state.now != self.start().now, ..Changes::default() };
        for (_, write) in self.history(state) {
            match write.change {
                Change::Set { property, .. } | Change::Forget(property) => {
                    let opposite =
                        self.model.property(property).role.as_ref().map(|it| it.opposite);
                    changes.written.extend(opposite.into_iter().chain([property]));
                }
                Change::Create(_, class) | Change::LoseCount(class) => {
                    changes.created.extend([class])
                }
                Change::Destroy(_, class) => changes.destroyed.extend(self.concrete_classes(class)),
            }
        }
        changes
    }

    pub(super) fn is_touched(&mut self, rule: Rule, changes: &Changes) -> bool {
        let model = self.model;
        let among = |classes: &FxHashSet<ClassId>, ancestor| {
            classes.iter().any(|&it| model.is_subclass(it, ancestor))
        };
        let reads = self.world.reach.0.entry(rule).or_insert_with(|| Rc::new(reads(model, rule)));
        reads.iter().any(|read| match *read {
            Read::Property(property) => {
                let target = model.property(property).declared.ty.class();
                changes.written.contains(&property)
                    || target.is_some_and(|it| among(&changes.destroyed, it))
            }
            Read::Instances(class) => {
                among(&changes.created, class) || among(&changes.destroyed, class)
            }
            Read::Clock => changes.has_time_passed,
            Read::Query(_) => false,
        })
    }
}

fn reads(model: &Model, rule: Rule) -> FxHashSet<Read> {
    let (mut found, mut pending) = (FxHashSet::default(), Vec::new());
    match rule {
        Rule::Invariant(class, index) => {
            direct_reads(&model.rules(class).invariants[index as usize].expr, &mut pending)
        }
        Rule::Multiplicity(property) | Rule::Range(property) => {
            pending.push(Read::Property(property))
        }
        Rule::Precondition(..) | Rule::Postcondition(..) => {}
    }
    while let Some(read) = pending.pop() {
        if found.insert(read) {
            definitions(model, read).into_iter().for_each(|expr| direct_reads(expr, &mut pending));
        }
    }
    found
}

fn direct_reads(expr: &Expr, reads: &mut Vec<Read>) {
    expr.walk(&mut |part| match part.kind {
        ExprKind::Property { property, .. } => reads.push(Read::Property(property)),
        ExprKind::Query { operation, .. } => reads.push(Read::Query(operation)),
        ExprKind::AllInstances { class, .. } => reads.push(Read::Instances(class)),
        ExprKind::Now => reads.push(Read::Clock),
        _ => {}
    });
}

/// The expressions that may be evaluated for it, in any subclass.
fn definitions(model: &Model, read: Read) -> Vec<&Expr> {
    let family = |class| crate::search::concrete_classes(model, class).into_iter().chain([class]);
    match read {
        Read::Property(property) if model.property(property).is_derived => {
            family(property.class).filter_map(|class| model.derivation(class, property)).collect()
        }
        Read::Query(operation) => family(operation.class)
            .filter_map(|class| model.contract(class, operation))
            .flat_map(|(_, contract)| {
                let clauses = contract.preconditions.iter().chain(&contract.postconditions);
                clauses.map(|clause| &clause.expr).chain(&contract.body)
            })
            .collect(),
        _ => Vec::new(),
    }
}
