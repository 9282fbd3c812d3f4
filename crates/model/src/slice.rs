//! Owned models: all that a file sees, or the part that some classes reach.

use std::sync::Arc;

use itertools::Itertools;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use crate::constraints::class_rules;
use crate::ir::{Class, ClassId, Effect, Expr, ExprKind, Literal, Model, Place, Rules, Type};
use crate::schema::{Entry, schema};
use crate::scope::{Sources, entry, sources};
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
    whole_slice(db, file).model.clone()
}

/// The same, with whether any of them has an error.
pub fn whole_slice(db: &dyn Db, file: SourceFile) -> &Slice {
    whole(db, sources(db, file))
}

/// The classes that `roots` reach by generalisation, associations, types and OCL. Whoever asks does not
/// depend on any other class. Roots that the file does not see are left out.
pub fn slice(db: &dyn Db, file: SourceFile, roots: &[ClassId]) -> Slice {
    let sources = sources(db, file);
    let entries = roots.iter().sorted().dedup().filter_map(|&root| entry(db, sources, root));
    let leaders: Vec<_> = entries.map(|entry| leader(db, entry)).unique().collect();
    let is_covered =
        |own: &Entry| leaders.iter().any(|other| other != own && reach(db, *other).contains(own));
    let outermost: Vec<_> = leaders.iter().copied().filter(|own| !is_covered(own)).collect();
    match outermost[..] {
        [] => Slice::default(),
        [leader] => led_by(db, leader).clone(),
        _ => led_by_several(db, sources, outermost).clone(),
    }
}

#[salsa::tracked]
fn whole<'db>(db: &'db dyn Db, sources: Sources<'db>) -> Slice {
    assemble(db, schema(db, sources).entries(db))
}

/// Diagrams whose roots reach the same classes share this, and so share one `Model`.
#[salsa::tracked]
fn led_by<'db>(db: &'db dyn Db, leader: Entry<'db>) -> Slice {
    assemble(db, reach(db, leader))
}

#[salsa::tracked]
fn led_by_several<'db>(db: &'db dyn Db, sources: Sources<'db>, leaders: Vec<Entry<'db>>) -> Slice {
    assemble(db, &mention_graph(db, sources).reach(&leaders))
}

fn assemble<'db>(db: &'db dyn Db, entries: &[Entry<'db>]) -> Slice {
    let mut has_errors = false;
    let classes = entries.iter().map(|&entry| {
        let own = class_rules(db, entry);
        has_errors |= own.has_errors;
        (entry.class(db).clone(), own.rules.clone())
    });
    Slice { model: Arc::new(classes.collect()), has_errors }
}

/// The first declared of the classes that both reach this one and are reached by it.
#[salsa::tracked(returns(copy))]
fn leader<'db>(db: &'db dyn Db, entry: Entry<'db>) -> Entry<'db> {
    let graph = mention_graph(db, entry.sources(db));
    graph.entries[graph.leaders[graph.indices[&entry]]]
}

#[salsa::tracked(returns(deref))]
fn reach<'db>(db: &'db dyn Db, leader: Entry<'db>) -> Vec<Entry<'db>> {
    mention_graph(db, leader.sources(db)).reach(&[leader])
}

#[derive(PartialEq, Eq, salsa::SalsaValue)]
struct MentionGraph<'db> {
    entries: Vec<Entry<'db>>,
    indices: FxHashMap<Entry<'db>, usize>,
    edges: Vec<Vec<usize>>,
    leaders: Vec<usize>,
}

impl<'db> MentionGraph<'db> {
    /// In the order of declaration.
    fn reach(&self, roots: &[Entry<'db>]) -> Vec<Entry<'db>> {
        let mut is_reached = vec![false; self.entries.len()];
        let mut pending: Vec<_> = roots.iter().map(|root| self.indices[root]).collect();
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_reached[index], true) {
                pending.extend(self.edges[index].iter().filter(|&&next| !is_reached[next]));
            }
        }
        self.entries
            .iter()
            .zip(is_reached)
            .filter_map(|(&entry, is_in)| is_in.then_some(entry))
            .collect()
    }
}

/// One query, so that a closure has one dependency however many classes it holds.
#[salsa::tracked]
fn mention_graph<'db>(db: &'db dyn Db, sources: Sources<'db>) -> MentionGraph<'db> {
    let entries = schema(db, sources).entries(db).to_vec();
    let by_id: FxHashMap<_, _> = entries.iter().map(|entry| entry.id(db)).zip(0..).collect();
    let edges: Vec<Vec<usize>> = entries
        .iter()
        .map(|&entry| mentions(db, entry).iter().map(|id| by_id[id]).collect())
        .collect();
    let pairs =
        edges.iter().zip(0..).flat_map(|(all, from)| all.iter().map(move |&to| (from, to as u32)));
    let mut leaders: Vec<_> = (0..entries.len()).collect();
    for group in petgraph::algo::kosaraju_scc(&DiGraph::<(), ()>::from_edges(pairs)) {
        let first = group.iter().map(|node| node.index()).min().unwrap_or_default();
        group.iter().for_each(|node| leaders[node.index()] = first);
    }
    MentionGraph { indices: entries.iter().copied().zip(0..).collect(), entries, edges, leaders }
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
