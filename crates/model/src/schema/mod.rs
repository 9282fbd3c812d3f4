//! Classes from class diagrams.
//!
//! One query builds all the classes of a scope, since any line may add to any class. It publishes them
//! as tracked structs, whose fields are compared one by one, so an edit reaches only the readers of the
//! classes and units that it changed.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::{Class, ClassId, Multiplicity};
use crate::scope::Sources;
use crate::{Db, Name, TextRange};

#[salsa::tracked]
pub(crate) struct Schema<'db> {
    /// In the order of declaration.
    #[tracked]
    #[returns(deref)]
    pub(crate) names: Vec<Name>,
    /// Also by the id of each qualified spelling of a name.
    #[tracked]
    pub(crate) by_id: FxHashMap<ClassId, Entry<'db>>,
}

#[salsa::tracked(debug)]
pub(crate) struct Entry<'db> {
    #[returns(copy)]
    pub(crate) id: ClassId,
    #[tracked]
    pub(crate) class: Arc<Class>,
}

/// What an association end leaves unsaid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assumption {
    /// The end's quoted text, or else its class name.
    pub range: TextRange,
    pub is_left: bool,
    pub role: Option<Name>,
    pub multiplicity: Option<Multiplicity>,
}

#[salsa::tracked(returns(copy))]
pub(crate) fn schema<'db>(db: &'db dyn Db, _sources: Sources<'db>) -> Schema<'db> {
    Schema::new(db, Vec::new(), FxHashMap::default())
}
