//! Gathers a class's clauses from wherever they stand.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clauses::Item;
use super::{Binding, Member, Source, Statement, checked};
use crate::check::frame::{Promise, effects};
use crate::ir::{Classes, Clause, Effect, Expr, OperationId, Rules};
use crate::schema::{Entry, schema};
use crate::scope::{entry, sources};
use crate::{Code, Db, Diagnostic, Name, Scope, Severity, Sink, SourceFile, TextRange};

/// The clauses about a class, in order. Text that two diagrams include counts once.
pub(crate) fn statements<'db>(
    db: &'db dyn Db,
    entry: Entry<'db>,
) -> Vec<(Binding<'db>, &'db Item)> {
    let (class, bindings) = (entry.id(db), entry.bindings(db));
    let mut all = Vec::new();
    for &binding in bindings {
        let items = checked(db, binding).items.iter().filter(|item| item.class == class);
        all.extend(items.map(|item| (binding, item)));
    }
    if bindings.len() > 1 {
        let mut seen = FxHashSet::default();
        let mut counts = FxHashMap::<TextRange, u32>::default();
        all.iter().for_each(|(_, item)| *counts.entry(item.range).or_default() += 1);
        all.retain(|(_, item)| {
            counts[&item.range] == 1 || seen.insert((item.range, &item.statement))
        });
    }
    all
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ClassRules {
    pub(crate) rules: Arc<Rules>,
    pub(crate) has_errors: bool,
}

#[salsa::tracked]
pub(crate) fn class_rules<'db>(db: &'db dyn Db, entry: Entry<'db>) -> ClassRules {
    let mut rules = Rules::default();
    for (_, item) in statements(db, entry) {
        match &item.statement {
            Statement::Invariant(clause) => rules.invariants.push(clause.clone()),
            Statement::Partition(clause) => rules.partitions.push(clause.clone()),
            Statement::Derivation(id, expr) => drop(rules.derivations.insert(*id, expr.clone())),
            Statement::Default(id, expr) => drop(rules.defaults.insert(*id, expr.clone())),
            Statement::Precondition(id, clause) => {
                rules.contracts.entry(*id).or_default().preconditions.push(clause.clone())
            }
            Statement::Postcondition(id, clause) => {
                rules.contracts.entry(*id).or_default().postconditions.push(clause.clone())
            }
            Statement::Body(id, expr) => {
                rules.contracts.entry(*id).or_default().body = Some(expr.clone())
            }
            Statement::Modifies(..) => {}
        }
    }
    let (class, joint) = (entry.id(db), joint_findings(db, entry));
    for (id, effects) in &joint.effects {
        rules.contracts.entry(*id).or_default().effects.clone_from(effects);
    }
    let classes = Scope::new(db, entry.sources(db));
    entry.implied(db).iter().for_each(|implied| implied.add_to(&mut rules, class, &classes));
    let has_errors = entry.has_errors(db)
        || joint.diagnostics.iter().any(|located| located.found.severity == Severity::Error)
        || entry.bindings(db).iter().any(|&binding| checked(db, binding).faulty.contains(&class));
    ClassRules { rules: Arc::new(rules), has_errors }
}

/// What takes all of a class's clauses together.
#[derive(Default, PartialEq, Eq, salsa::SalsaValue)]
struct JointFindings<'db> {
    effects: Vec<(OperationId, Vec<Effect>)>,
    diagnostics: Vec<Located<'db>>,
}

#[derive(PartialEq, Eq, salsa::SalsaValue)]
struct Located<'db> {
    binding: Binding<'db>,
    found: Diagnostic,
}

/// The clauses of one operation that the frame rule reads.
#[derive(Default)]
struct Promised<'db> {
    postconditions: Vec<(&'db Expr, TextRange)>,
    bindings: Vec<Binding<'db>>,
    modifies: Option<Vec<Expr>>,
    has_body: bool,
}

#[salsa::tracked]
fn joint_findings<'db>(db: &'db dyn Db, entry: Entry<'db>) -> JointFindings<'db> {
    let mut joint = JointFindings::default();
    let mut promises = BTreeMap::<OperationId, Promised>::new();
    let mut values = FxHashMap::default();
    for (binding, item) in statements(db, entry) {
        let (member, value) = match &item.statement {
            Statement::Postcondition(id, clause) => {
                let promised = promises.entry(*id).or_default();
                promised.postconditions.push((&clause.expr, item.range));
                promised.bindings.push(binding);
                continue;
            }
            Statement::Modifies(id, items) => {
                promises
                    .entry(*id)
                    .or_default()
                    .modifies
                    .get_or_insert_default()
                    .extend_from_slice(items);
                continue;
            }
            Statement::Body(id, value) => {
                promises.entry(*id).or_default().has_body = true;
                (Member::Operation(*id), value)
            }
            Statement::Derivation(id, value) | Statement::Default(id, value) => {
                (Member::Property(*id), value)
            }
            _ => continue,
        };
        if *values.entry(member).or_insert(value) != value && binding.is_typed(db) {
            joint.diagnostics.push(Located { binding, found: second_value(item.keyword) });
        }
    }
    let classes = Scope::new(db, entry.sources(db));
    for (id, Promised { postconditions, bindings, modifies, has_body }) in promises {
        let (operation, modifies, mut sink) =
            (classes.operation(id), modifies.as_deref(), Sink::default());
        let promise = Promise { operation, postconditions: &postconditions, modifies, has_body };
        joint.effects.push((id, effects(&promise, &classes, &mut sink)));
        for found in sink.diagnostics {
            let index =
                postconditions.iter().position(|(_, range)| range.contains_range(found.range));
            joint
                .diagnostics
                .extend(index.map(|index| Located { binding: bindings[index], found }));
        }
    }
    joint
}

fn second_value(keyword: TextRange) -> Diagnostic {
    Diagnostic::error(
        Code::DuplicateMember,
        keyword,
        "another clause already gives this member its value",
    )
    .with_help("Keep one default, derivation or body.")
}

/// A binding's own diagnostics, and those that come of other clauses too, as the frame rule's do.
#[salsa::tracked(returns(deref))]
pub(crate) fn binding_diagnostics<'db>(db: &'db dyn Db, binding: Binding<'db>) -> Vec<Diagnostic> {
    let own = checked(db, binding);
    let is_joint = |item: &&Item| {
        !matches!(item.statement, Statement::Invariant(_) | Statement::Precondition(..))
    };
    let classes = own.items.iter().filter(is_joint).map(|item| item.class).dedup();
    let entries = classes.filter_map(|class| entry(db, binding.sources(db), class));
    let all = entries.flat_map(|entry| &joint_findings(db, entry).diagnostics);
    let joint = all.filter(|located| located.binding == binding).map(|located| &located.found);
    own.sink.diagnostics.iter().chain(joint).cloned().collect()
}

/// What a note on a use case asks of an operation. It is no part of the operation's own contract.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UseCase {
    pub name: Name,
    pub operation: OperationId,
    pub preconditions: Vec<Clause>,
    pub postconditions: Vec<Clause>,
}

/// Those of the file and its imports, in order.
#[salsa::tracked(returns(deref))]
pub fn use_cases(db: &dyn Db, file: SourceFile) -> Vec<UseCase> {
    let mut cases = indexmap::IndexMap::new();
    for placed in schema(db, sources(db, file)).findings(db).iter().flat_map(|it| it.bindings(db)) {
        let Source::Passage { use_case: Some(name), .. } = placed.binding.source(db) else {
            continue;
        };
        for item in &checked(db, placed.binding).items {
            let (Statement::Precondition(operation, clause)
            | Statement::Postcondition(operation, clause)) = &item.statement
            else {
                continue;
            };
            let case = cases.entry((name, *operation)).or_insert_with(|| UseCase {
                name: name.clone(),
                operation: *operation,
                preconditions: Vec::new(),
                postconditions: Vec::new(),
            });
            let is_before = matches!(item.statement, Statement::Precondition(..));
            if is_before { &mut case.preconditions } else { &mut case.postconditions }
                .push(clause.clone());
        }
    }
    cases.into_values().collect()
}
