//! Owned models: all that a file sees, or the part that some classes reach.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::constraints::class_rules;
use crate::ir::{Class, ClassId, Effect, Expr, ExprKind, Literal, Model, Place, Rules, Type};
use crate::schema::{Entry, schema};
use crate::scope::{Sources, sources};
use crate::{Db, SourceFile};

/// A closed part of a model.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slice {
    pub model: Arc<Model>,
    /// One of its classes or constraints has an error, so results drawn from it cannot be trusted.
    pub has_errors: bool,
}

/// Every class that the file sees, with its constraints.
pub fn model(db: &dyn Db, file: SourceFile) -> Arc<Model> {
    assemble(db, everything(db, sources(db, file))).model.clone()
}

/// The classes that `roots` reach by generalisation, associations, types and OCL. Whoever asks does not
/// depend on any other class. Roots that the file does not see are left out.
pub fn slice(db: &dyn Db, file: SourceFile, roots: &[ClassId]) -> Slice {
    let mut roots = roots.to_vec();
    roots.sort_unstable();
    roots.dedup();
    assemble(db, closure(db, sources(db, file), roots)).clone()
}

/// Diagrams whose roots reach the same classes share one, and so share one `Model`.
#[salsa::interned]
struct Selection<'db> {
    #[returns(deref)]
    entries: Vec<Entry<'db>>,
}

#[salsa::tracked(returns(copy))]
fn everything<'db>(db: &'db dyn Db, sources: Sources<'db>) -> Selection<'db> {
    Selection::new(db, schema(db, sources).entries(db).to_vec())
}

#[salsa::tracked]
fn assemble<'db>(db: &'db dyn Db, selection: Selection<'db>) -> Slice {
    let mut has_errors = false;
    let classes = selection.entries(db).iter().map(|&entry| {
        let own = class_rules(db, entry);
        has_errors |= own.has_errors;
        (entry.class(db).clone(), own.rules.clone())
    });
    Slice { model: Arc::new(classes.collect()), has_errors }
}

#[salsa::tracked(returns(copy))]
fn closure<'db>(db: &'db dyn Db, sources: Sources<'db>, roots: Vec<ClassId>) -> Selection<'db> {
    let graph = mention_graph(db, sources);
    let mut is_reached = vec![false; graph.entries.len()];
    let mut pending: Vec<_> =
        roots.iter().filter_map(|root| graph.indices.get(root)).copied().collect();
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_reached[index], true) {
            pending.extend(graph.edges[index].iter().filter(|&&next| !is_reached[next]));
        }
    }
    let reached = graph.entries.iter().zip(is_reached).filter(|(_, is_reached)| *is_reached);
    Selection::new(db, reached.map(|(&entry, _)| entry).collect::<Vec<_>>())
}

#[derive(PartialEq, Eq, salsa::SalsaValue)]
struct MentionGraph<'db> {
    entries: Vec<Entry<'db>>,
    indices: FxHashMap<ClassId, usize>,
    edges: Vec<Vec<usize>>,
}

/// One query, so that a closure has one dependency however many classes it holds.
#[salsa::tracked]
fn mention_graph<'db>(db: &'db dyn Db, sources: Sources<'db>) -> MentionGraph<'db> {
    let entries = schema(db, sources).entries(db).to_vec();
    let indices: FxHashMap<_, _> =
        entries.iter().enumerate().map(|(index, it)| (it.id(db), index)).collect();
    let edges =
        entries.iter().map(|&entry| mentions(db, entry).iter().map(|id| indices[id]).collect());
    MentionGraph { edges: edges.collect(), entries, indices }
}

#[salsa::tracked(returns(deref))]
fn mentions<'db>(db: &'db dyn Db, entry: Entry<'db>) -> Vec<ClassId> {
    let mut mentions = Mentions::default();
    mentions.class(entry.class(db));
    mentions.rules(&class_rules(db, entry).rules);
    mentions.0.sort_unstable();
    mentions.0.dedup();
    mentions.0.shrink_to_fit();
    mentions.0
}

/// Gathers the classes that pieces of IR name, with repeats.
#[derive(Default)]
pub struct Mentions(pub Vec<ClassId>);

impl Mentions {
    pub fn ty(&mut self, ty: &Type) {
        match ty {
            Type::Enum(class) | Type::Object(class) => self.0.push(*class),
            Type::Collection(_, element) => self.ty(element),
            Type::Tuple(parts) => parts.iter().for_each(|(_, part)| self.ty(part)),
            _ => {}
        }
    }

    pub fn expr(&mut self, expr: &Expr) {
        self.ty(&expr.ty);
        match &expr.kind {
            ExprKind::Property { property, .. } => self.0.push(property.class),
            ExprKind::Query { operation, .. } => self.0.push(operation.class),
            ExprKind::AllInstances { class, .. } | ExprKind::Literal(Literal::Enum(class, _)) => {
                self.0.push(*class);
            }
            ExprKind::TypeOperation(_, _, ty) => self.ty(ty),
            _ => {}
        }
        expr.for_each_child(|child| self.expr(child));
    }

    fn class(&mut self, class: &Class) {
        self.0.extend(class.parents.iter().chain(&class.children));
        class.properties.iter().for_each(|property| self.ty(&property.declared.ty));
        for operation in &class.operations {
            let parameters = operation.parameters.iter().map(|parameter| &parameter.declared);
            parameters.chain(&operation.result).for_each(|declared| self.ty(&declared.ty));
        }
    }

    fn rules(&mut self, rules: &Rules) {
        let contracts = || rules.contracts.values();
        let conditions =
            contracts().flat_map(|it| it.preconditions.iter().chain(&it.postconditions));
        let clauses = rules.invariants.iter().chain(&rules.partitions).chain(conditions);
        let values = rules.derivations.values().chain(rules.defaults.values());
        let bodies = contracts().filter_map(|contract| contract.body.as_ref());
        clauses.map(|clause| &clause.expr).chain(values).chain(bodies).for_each(|it| self.expr(it));
        contracts().for_each(|contract| self.effects(&contract.effects));
    }

    /// Only `modifies:` can make an effect name what no postcondition does.
    fn effects(&mut self, effects: &[Effect]) {
        for effect in effects {
            match effect {
                Effect::Choose(Place::Property { object, property }) => {
                    self.0.push(property.class);
                    object.iter().for_each(|object| self.expr(object));
                }
                Effect::ForEach { source, body, .. } => {
                    self.expr(source);
                    self.effects(body);
                }
                _ => {}
            }
        }
    }
}
