//! Faults in contracts, which the solver judges one operation at a time.

use std::cell::LazyCell;

use oclave_flow::{Action, graph_of};
use oclave_generate::{Contracted, Fault};
use oclave_model::ir::{Classes, OperationId, Rule};
use oclave_model::{
    Db, Diagnostic, Name, SourceFile, Symbol, diagrams, model, rule_location, scope, slice,
    symbol_location, visible_files,
};
use rustc_hash::FxHashSet;

use crate::diagnostics::is_allowed_at;

/// An operation by its class, name and number of parameters, which edits elsewhere leave alone.
pub(crate) type Signature = (Name, Name, usize);

/// The operations whose contracts stand in `file`, which has no errors. Each is prepared only when it is
/// asked for, so that a keystroke need not wait for them all.
pub(crate) fn contracted(
    db: &dyn Db,
    file: SourceFile,
) -> impl Iterator<Item = (Signature, Contracted)> {
    let (model, called) = (model(db, file), LazyCell::new(move || called(db, file)));
    let stated: Vec<_> =
        model.classes().flat_map(|class| model.rules(class.id).contracts.keys().copied()).collect();
    let is_own = move |&operation: &OperationId| {
        clause_location(db, file, operation).is_some_and(|it| it.file == file)
    };
    stated.into_iter().filter(is_own).map(move |operation| {
        let (class, declared) = (model.class(operation.class), model.operation(operation));
        let is_called =
            class.lineage.iter().any(|&owner| called.contains(&(owner, declared.name.clone())));
        let signature = (class.name.clone(), declared.name.clone(), declared.parameters.len());
        (signature, Contracted { model: slice(db, file, &[class.id]).model, operation, is_called })
    })
}

/// By the behaviours of every file that has been read and sees this one.
fn called(db: &dyn Db, file: SourceFile) -> FxHashSet<(oclave_model::ir::ClassId, Name)> {
    let mut called = FxHashSet::default();
    for user in db.known_files().into_iter().filter(|&user| visible_files(db, user).contains(&file))
    {
        let classes = scope(db, user);
        let nodes = diagrams(db, user)
            .iter()
            .filter_map(|&diagram| graph_of(db, diagram))
            .flat_map(|vag| vag.graph.node_weights());
        for action in nodes.flat_map(|node| node.actions()) {
            if let Action::Call(call) = action {
                called
                    .insert((call.operation.class, classes.operation(call.operation).name.clone()));
            }
        }
    }
    called
}

fn clause_location(
    db: &dyn Db,
    file: SourceFile,
    operation: OperationId,
) -> Option<oclave_model::Location> {
    let mut first_clauses =
        [Rule::Postcondition(operation, 0), Rule::Precondition(operation, 0)].into_iter();
    first_clauses
        .find_map(|rule| rule_location(db, file, rule))
        .or_else(|| symbol_location(db, file, Symbol::Operation(operation)))
}

/// It stands on the clause that is to blame, or else on the contract's first.
pub(crate) fn diagnostic(
    db: &dyn Db,
    file: SourceFile,
    (class, name, arity): &Signature,
    fault: &Fault,
) -> Option<Diagnostic> {
    let classes = scope(db, file);
    let mut operations = classes.class_named(class)?.operations.iter();
    let operation = operations.find(|it| it.name == *name && it.parameters.len() == *arity)?;
    let rule = fault.rule.and_then(|rule| rule_location(db, file, rule));
    let own = rule.filter(|rule| {
        rule.file == file
            && matches!(fault.rule, Some(Rule::Precondition(..) | Rule::Postcondition(..)))
    });
    let location =
        own.or_else(|| clause_location(db, file, operation.id)).filter(|it| it.file == file)?;
    let is_allowed =
        rule.into_iter().chain([location]).any(|place| is_allowed_at(db, place, fault.code));
    let message = format!("in `{class}::{name}`: {}", fault.message);
    (!is_allowed)
        .then(|| Diagnostic::warning(fault.code, location.range, message).with_help(fault.help))
}
