//! The frame rule: what an operation changes, as a program compiled from its postconditions.

mod order;
mod shapes;
mod step;
mod terms;

use itertools::Itertools;

use crate::ir::{Classes, Effect, Expr, Operation, Place};
use crate::{Code, Diagnostic, Sink, TextRange};
use step::{Cause, Change, Step};
use terms::Reader;

/// An operation's checked contract.
pub struct Promise<'a> {
    pub operation: &'a Operation,
    /// Each with the range of its clause, where warnings go.
    pub postconditions: &'a [(&'a Expr, TextRange)],
    /// The items of its `modifies:` clauses, if it has any. See [`check_modifies`].
    pub modifies: Option<&'a [Expr]>,
    /// Whether a `body:` gives the result.
    pub has_body: bool,
}

/// Reports an item of `modifies:`, checked as an expression, that cannot change.
pub fn check_modifies(item: &Expr, range: TextRange, classes: &dyn Classes, sink: &mut Sink) {
    if item.ty != crate::ir::Type::Error && !terms::can_change(item, classes) {
        let message = format!("`{}` is not a property that can change", item.display(classes));
        let help = "List attributes and roles that are neither derived nor `{readOnly}`.";
        sink.report(Diagnostic::error(Code::TypeMismatch, range, message).with_help(help));
    }
}

/// Compiles the postconditions, and reports `loose-frame`.
pub fn effects(promise: &Promise, classes: &dyn Classes, sink: &mut Sink) -> Vec<Effect> {
    let steps = step::settle(Reader::read(promise, classes));
    if promise.modifies.is_none() {
        warn_of_loose_steps(&steps, promise, classes, sink);
    }
    order::arrange(steps, classes)
}

fn warn_of_loose_steps(steps: &[Step], promise: &Promise, classes: &dyn Classes, sink: &mut Sink) {
    let is_loose = |step: &&Step| matches!(step.change, Change::Choose(Cause::Inequality));
    if !steps.iter().any(|step| is_loose(&step)) {
        return;
    }
    let written = |step: &Step| Some(step.as_modifies_item(classes)?.display(classes).to_string());
    let all: Vec<String> =
        steps.iter().flat_map(Step::with_inner).filter_map(written).unique().collect();
    let firm: Vec<String> = steps
        .iter()
        .flat_map(Step::with_inner)
        .filter(|step| !is_loose(step))
        .filter_map(written)
        .unique()
        .collect();
    let loose = steps
        .iter()
        .filter(is_loose)
        .filter(|step| matches!(step.place, Some(Place::Property { .. })));
    for (name, clause) in
        loose.filter_map(|step| Some((written(step)?, step.clause))).unique_by(|it| it.0.clone())
    {
        if firm.contains(&name) {
            continue;
        }
        let range = promise.postconditions[clause].1;
        let end = TextRange::empty(range.end());
        let clause = |items: &[String]| match items {
            [] => "  modifies: nothing".to_owned(),
            _ => format!("  modifies: {}", items.join(", ")),
        };
        let message = format!(
            "this lets `{name}` change to any value that satisfies it, so tests cannot expect one"
        );
        let warning = Diagnostic::warning(Code::LooseFrame, range, message)
            .with_help(
                "Say what the operation changes with `modifies:`, or give the new value with `=`.",
            )
            .with_fix(format!("Say that `{name}` keeps its value"), end, clause(&firm))
            .with_fix(format!("Say that `{name}` may change"), end, clause(&all));
        sink.report(warning);
    }
}
