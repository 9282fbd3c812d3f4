//! The classes that a file sees.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Class, ClassId, Classes};
use crate::outline::file_outline;
use crate::schema::{Entry, schema};
use crate::{Db, Name, SourceFile};

/// The files that declare a scope's classes and constraints. Files that only add behaviour to the same
/// imports share one, and so share all the work of checking it.
#[salsa::interned(debug)]
pub(crate) struct Sources<'db> {
    #[returns(deref)]
    pub(crate) files: Vec<SourceFile>,
}

/// The file and its transitive imports, each once and after those that it imports.
#[salsa::tracked(returns(deref))]
pub fn visible_files(db: &dyn Db, file: SourceFile) -> Vec<SourceFile> {
    let mut order = Vec::new();
    let mut seen = FxHashSet::from_iter([file]);
    let mut path = vec![(file, file_outline(db, file).imports.iter())];
    while let Some((current, imports)) = path.last_mut() {
        if let Some(&next) = imports.find(|&&next| seen.insert(next)) {
            path.push((next, file_outline(db, next).imports.iter()));
        } else {
            order.push(*current);
            path.pop();
        }
    }
    order
}

#[salsa::tracked(returns(copy))]
pub(crate) fn sources(db: &dyn Db, file: SourceFile) -> Sources<'_> {
    let mut files = visible_files(db, file).to_vec();
    files.retain(|&file| !file_outline(db, file).schema_units.is_empty());
    Sources::new(db, files)
}

/// Whoever uses it depends on just the classes that it asks for. Make one in each query.
pub struct Scope<'db> {
    db: &'db dyn Db,
    sources: Sources<'db>,
    read: RefCell<FxHashMap<ClassId, Option<&'db Class>>>,
}

/// The file's own classes and those of its transitive imports.
pub fn scope(db: &dyn Db, file: SourceFile) -> Scope<'_> {
    Scope::new(db, sources(db, file))
}

impl<'db> Scope<'db> {
    pub(crate) fn new(db: &'db dyn Db, sources: Sources<'db>) -> Self {
        Self { db, sources, read: RefCell::default() }
    }

    /// For an id that may come from elsewhere.
    pub fn get(&self, id: ClassId) -> Option<&'db Class> {
        let find = || entry(self.db, self.sources, id).map(|entry| &**entry.class(self.db));
        *self.read.borrow_mut().entry(id).or_insert_with(find)
    }
}

impl Classes for Scope<'_> {
    fn class(&self, id: ClassId) -> &Class {
        self.get(id).expect("the id comes from this scope")
    }

    fn class_named(&self, name: &str) -> Option<&Class> {
        self.get(ClassId::named(name))
    }

    fn class_names(&self) -> Vec<Name> {
        schema(self.db, self.sources).names(self.db).to_vec()
    }
}

/// A query, so that adding or removing a class does not reach the users of the others.
#[salsa::tracked(returns(copy))]
pub(crate) fn entry<'db>(
    db: &'db dyn Db,
    sources: Sources<'db>,
    id: ClassId,
) -> Option<Entry<'db>> {
    schema(db, sources).by_id(db).get(&id).copied()
}
