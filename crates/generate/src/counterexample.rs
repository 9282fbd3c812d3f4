//! The inputs of a failing run, in a few words.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use oclave_eval::run::{Failure, Note, Step, Trace};
use oclave_eval::{Object, Value};
use oclave_flow::{Action, Guard, NodeKind, Stimulus, Vag};
use oclave_model::ir::{Classes, Expr, ExprKind, Model, OperationId, PropertyId, Rule};

/// More would bury the cause.
const FACTS_SHOWN: usize = 6;
const REPEATS_SHOWN: usize = 3;

/// Such as "balance = amount = 1", or the events that lead to the failure.
pub(crate) fn circumstances(
    model: &Model,
    vag: &Vag,
    trace: &Trace,
    failure: &Failure,
) -> Option<String> {
    let (start, end) = (&trace.steps.first()?.before, &trace.steps.last()?.after);
    let show = |value: &Value| value.display(model, start).to_string();
    let calls = trace.steps.iter().filter_map(|step| {
        let Guard::Stimulus(Stimulus::Call { operation, .. }) = &vag.graph[step.stimulus?].guard
        else {
            return None;
        };
        Some((model.operation(*operation), &step.call.as_ref()?.1))
    });
    let calls: Vec<_> = calls.collect();
    let is_one_call = vag.context.is_some_and(|context| context.operation.is_some());

    let mut names = IndexMap::<String, Vec<String>>::new();
    let mut others = Vec::new();
    let read = properties_read(model, vag, trace, failure);
    for &property in &read {
        let holders: Vec<_> = start
            .objects()
            .filter_map(|(_, object)| Some((object, &object.slot(property)?.value)))
            .collect();
        let (name, is_role) =
            (&model.property(property).name, model.property(property).role.is_some());
        let is_at_fault = failure.cause.rule() == Some(Rule::Multiplicity(property));
        let is_changed = |object: &Object| {
            end.object_named(&object.name)
                .is_none_or(|id| end.get(id, property) != object.slot(property))
        };
        for (object, value) in &holders {
            let is_plain = holders.len() == 1
                && read.iter().filter(|&&other| model.property(other).name == *name).count() == 1;
            let path = if is_plain { name.to_string() } else { format!("{}.{name}", object.name) };
            match value.as_collection().map(|items| items.items().len()) {
                Some(_) if is_at_fault && !is_changed(object) => {}
                Some(count) if is_role && (is_at_fault || count == 0) => {
                    others.push(format!("{} has {count} {name}", object.name))
                }
                _ if is_role && !value.is_null() => {}
                _ => names.entry(show(value)).or_default().push(path),
            }
        }
        if is_at_fault {
            names.clear();
            break;
        }
    }
    let is_about_links = matches!(failure.cause.rule(), Some(Rule::Multiplicity(id)) if model.property(id).role.is_some())
        && !others.is_empty();
    for (operation, arguments) in calls.iter().filter(|_| is_one_call && !is_about_links) {
        for (parameter, argument) in operation.parameters.iter().zip(*arguments) {
            names.entry(show(argument)).or_default().push(parameter.name.to_string());
        }
    }
    let assumed = trace.steps.iter().flat_map(|step| &step.notes).filter_map(|note| {
        let Note::Assumed(exit) = note else { return None };
        Some(vag.element(vag.graph[*exit].element?).label.to_string())
    });
    let values = names.iter().map(|(value, names)| format!("{} = {value}", names.join(" = ")));
    let mut facts: Vec<_> = values.chain(others).chain(assumed).take(FACTS_SHOWN).collect();
    let event = |step: &Step| match &vag.graph[step.stimulus?].guard {
        Guard::Stimulus(Stimulus::Call { operation, .. }) => {
            let arguments = step.call.as_ref()?.1.iter().map(show).join(", ");
            Some(format!("{}({arguments})", model.operation(*operation).name))
        }
        Guard::Stimulus(Stimulus::Words(words)) => Some(format!("\"{words}\"")),
        _ => None,
    };
    let repeated = |(count, event): (usize, String)| match count {
        ..=REPEATS_SHOWN => vec![event; count],
        _ => vec![format!("{event} {count} times")],
    };
    let events =
        trace.steps.iter().filter_map(event).dedup_with_count().flat_map(repeated).join(", ");
    if !is_one_call && !events.is_empty() {
        facts.push(format!("the calls are {events}"));
    }
    (!facts.is_empty()).then(|| facts.join(" and "))
}

/// What the failing rule reads, and then what the run read on the way, latest first.
fn properties_read(
    model: &Model,
    vag: &Vag,
    trace: &Trace,
    failure: &Failure,
) -> IndexSet<PropertyId> {
    let mut reader = Reader { model, read: IndexSet::new(), entered: IndexSet::new() };
    match failure.cause.rule() {
        Some(Rule::Multiplicity(property) | Rule::Range(property)) => {
            _ = reader.read.insert(property)
        }
        Some(Rule::Invariant(class, index)) => {
            reader.expr(&model.rules(class).invariants[index as usize].expr)
        }
        _ => {}
    }
    let passed: IndexSet<_> = trace.elements.iter().copied().chain([failure.element]).collect();
    for node in vag
        .graph
        .node_weights()
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
        .filter(|it| it.element.is_some_and(|it| passed.contains(&it)))
    {
        if let NodeKind::Decision(guard) = &node.kind {
            reader.expr(guard);
        }
        node.conditions
            .iter()
            .flat_map(|it| it.binding.iter().map(|(_, value)| value).chain([&it.test]))
            .for_each(|it| reader.expr(it));
        for action in node.actions() {
            action.expressions().into_iter().for_each(|expr| reader.expr(expr));
            if let Action::Call(call) = action {
                reader.contract(call.operation);
            }
        }
    }
    reader.read
}

struct Reader<'a> {
    model: &'a Model,
    read: IndexSet<PropertyId>,
    entered: IndexSet<OperationId>,
}

impl Reader<'_> {
    fn expr(&mut self, expr: &Expr) {
        expr.walk(&mut |part| match part.kind {
            ExprKind::Property { property, .. } => _ = self.read.insert(property),
            ExprKind::Query { operation, .. } => self.contract(operation),
            _ => {}
        });
    }

    fn contract(&mut self, operation: OperationId) {
        let Some((_, contract)) = self
            .model
            .contract(operation.class, operation)
            .filter(|_| self.entered.insert(operation))
        else {
            return;
        };
        let clauses = contract
            .preconditions
            .iter()
            .chain(&contract.postconditions)
            .map(|clause| &clause.expr);
        clauses.chain(&contract.body).for_each(|expr| self.expr(expr));
    }
}
