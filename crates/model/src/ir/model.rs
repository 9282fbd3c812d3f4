//! A closed set of classes with their OCL, as an owned value that the evaluator and the solver can keep.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Class, ClassId, Classes, Contract, Expr, OperationId, PropertyId, Rules};
use crate::Name;

/// Every class that one of its classes or constraints mentions is in it too. Classes keep the order in
/// which they were declared.
#[derive(Clone, Debug, Default, Eq)]
pub struct Model {
    classes: IndexMap<ClassId, (Arc<Class>, Arc<Rules>), FxBuildHasher>,
}

impl FromIterator<(Arc<Class>, Arc<Rules>)> for Model {
    fn from_iter<I: IntoIterator<Item = (Arc<Class>, Arc<Rules>)>>(classes: I) -> Self {
        Self { classes: classes.into_iter().map(|entry| (entry.0.id, entry)).collect() }
    }
}

/// Order counts, as it does in the hash.
impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.classes.values().eq(other.classes.values())
    }
}

impl Hash for Model {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.classes.values().for_each(|entry| entry.hash(state));
    }
}

impl Model {
    pub fn classes(&self) -> impl Iterator<Item = &Class> {
        self.classes.values().map(|(class, _)| &**class)
    }

    pub fn rules(&self, class: ClassId) -> &Rules {
        &self.classes[&class].1
    }

    /// A class and its rules, to change in this model alone.
    pub fn edit(&mut self, class: ClassId) -> (&mut Class, &mut Rules) {
        let (class, rules) = &mut self.classes[&class];
        (Arc::make_mut(class), Arc::make_mut(rules))
    }

    /// The rules of a class and of its ancestors, nearest first.
    pub fn inherited_rules(&self, class: ClassId) -> impl Iterator<Item = (ClassId, &Rules)> {
        self.class(class).lineage.iter().map(|&owner| (owner, self.rules(owner)))
    }

    pub fn derivation(&self, class: ClassId, property: PropertyId) -> Option<&Expr> {
        self.inherited_rules(class).find_map(|(_, rules)| rules.derivations.get(&property))
    }

    pub fn default_value(&self, class: ClassId, property: PropertyId) -> Option<&Expr> {
        self.inherited_rules(class).find_map(|(_, rules)| rules.defaults.get(&property))
    }

    /// The contract that an object of `class` follows when `operation` is called: the nearest one for an
    /// operation of that name and arity.
    pub fn contract(
        &self,
        class: ClassId,
        operation: OperationId,
    ) -> Option<(OperationId, &Contract)> {
        let called = self.operation(operation);
        let overrides = |id: OperationId| {
            let other = self.operation(id);
            id == operation
                || id.class != operation.class
                    && other.name == called.name
                    && other.parameters.len() == called.parameters.len()
        };
        let mut contracts = self.inherited_rules(class).flat_map(|(_, rules)| &rules.contracts);
        contracts.find(|(id, _)| overrides(**id)).map(|(id, contract)| (*id, contract))
    }
}

impl Classes for Model {
    fn class(&self, id: ClassId) -> &Class {
        &self.classes[&id].0
    }

    fn class_named(&self, name: &str) -> Option<&Class> {
        self.classes.get(&ClassId::named(name)).map(|(class, _)| &**class)
    }

    fn class_names(&self) -> Vec<Name> {
        self.classes().map(|class| class.name.clone()).collect()
    }
}
