//! The classes that a file sees.

use std::cell::RefCell;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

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

/// The class with that id. Whoever asks depends on one bucket, so adding or removing a class seldom
/// reaches the users of another.
///
/// A query keyed by the id would be exact, but it would keep a key for every half-typed name: salsa
/// 0.29 stops reclaiming interned keys once a live one is the oldest.
pub(crate) fn entry<'db>(
    db: &'db dyn Db,
    sources: Sources<'db>,
    id: ClassId,
) -> Option<Entry<'db>> {
    let buckets = buckets(db, sources);
    let members = buckets[bucket_of(id, buckets.len())].members(db);
    members.iter().find(|(own, _)| *own == id).map(|(_, entry)| *entry)
}

#[salsa::tracked]
struct Bucket<'db> {
    index: usize,
    #[tracked]
    #[returns(deref)]
    members: Vec<(ClassId, Entry<'db>)>,
}

fn bucket_of(id: ClassId, count: usize) -> usize {
    FxBuildHasher.hash_one(id) as usize % count
}

#[salsa::tracked(returns(deref))]
fn buckets<'db>(db: &'db dyn Db, sources: Sources<'db>) -> Vec<Bucket<'db>> {
    let by_id = schema(db, sources).by_id(db);
    // A change of size re-checks everything, so it grows in large steps.
    let mut sizes = std::iter::successors(Some(64), |size| Some(size * 4));
    let count = sizes.find(|&size| size >= by_id.len()).unwrap_or(by_id.len());
    let mut members = vec![Vec::new(); count];
    by_id.iter().for_each(|(&id, &entry)| members[bucket_of(id, count)].push((id, entry)));
    let bucket = |(index, mut members): (usize, Vec<(ClassId, Entry<'db>)>)| {
        members.sort_unstable_by_key(|(id, _)| *id);
        Bucket::new(db, index, members)
    };
    members.into_iter().enumerate().map(bucket).collect()
}
