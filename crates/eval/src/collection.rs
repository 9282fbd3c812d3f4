//! The four collections, in one canonical form.

use std::sync::{Arc, LazyLock};

use oclave_model::ir::CollectionKind;
use rustc_hash::FxHashSet;

use crate::Value;

/// Sets and bags keep their items sorted, so that equal collections are equal item by item.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Collection {
    kind: CollectionKind,
    items: Arc<Vec<Value>>,
}

impl Collection {
    /// The abstract kind `Collection` gives a bag.
    pub fn new(kind: CollectionKind, mut items: Vec<Value>) -> Self {
        if !kind.is_ordered() {
            items.sort();
        }
        if kind == CollectionKind::Set {
            items.dedup();
        } else if kind == CollectionKind::OrderedSet && items.len() > 1 {
            let mut seen = FxHashSet::default();
            items.retain(|item| seen.insert(item.clone()));
        }
        Self { kind: concrete(kind), items: Arc::new(items) }
    }

    pub fn empty(kind: CollectionKind) -> Self {
        static NOTHING: LazyLock<Arc<Vec<Value>>> = LazyLock::new(Arc::default);
        Self { kind: concrete(kind), items: NOTHING.clone() }
    }

    pub fn kind(&self) -> CollectionKind {
        self.kind
    }

    pub fn items(&self) -> &[Value] {
        &self.items
    }

    pub fn contains(&self, item: &Value) -> bool {
        if self.kind.is_ordered() {
            self.items.contains(item)
        } else {
            self.items.binary_search(item).is_ok()
        }
    }

    pub fn count(&self, item: &Value) -> usize {
        if self.kind.is_ordered() {
            return self.items.iter().filter(|other| *other == item).count();
        }
        self.items.partition_point(|other| other <= item)
            - self.items.partition_point(|other| other < item)
    }

    /// OCL's `including`, in place.
    pub fn insert(&mut self, item: Value) {
        if self.kind.is_unique() && self.contains(&item) {
            return;
        }
        let items = Arc::make_mut(&mut self.items);
        let place = match self.kind.is_ordered() {
            true => items.len(),
            false => items.partition_point(|other| *other <= item),
        };
        items.insert(place, item);
    }

    /// OCL's `excluding`, in place.
    pub fn remove(&mut self, item: &Value) {
        if self.contains(item) {
            Arc::make_mut(&mut self.items).retain(|other| other != item);
        }
    }

    pub fn converted(&self, kind: CollectionKind) -> Self {
        if kind == self.kind || kind == CollectionKind::Collection {
            return self.clone();
        }
        Self::new(kind, self.items.to_vec())
    }

    /// Whether putting the items in an order takes a choice that OCL leaves free.
    pub fn has_free_order(&self) -> bool {
        !self.kind.is_ordered() && self.items.first() != self.items.last()
    }
}

fn concrete(kind: CollectionKind) -> CollectionKind {
    if kind == CollectionKind::Collection { CollectionKind::Bag } else { kind }
}
