//! Objects, their properties in the start state, and the writes that lead to later states.

mod objects;
mod reach;
mod rules;
mod start;
mod writes;

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use oclave_eval::is_data_type;
use oclave_model::ir::{ClassId, Classes, Model, Property, PropertyId};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Symbolic;
use crate::term::{Sort, Term, Terms};

/// A moment of a run: the start state, and the guarded writes so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    last_write: Option<usize>,
    /// The clock, an integer. It starts at 0.
    pub now: Term,
}

/// Everything is made when it is first asked for, so that classes that nothing needs cost nothing.
pub(super) struct World {
    start: State,
    /// Each class's place in the model.
    numbers: FxHashMap<ClassId, usize>,
    /// The concrete classes that may have instances at the start, with their slots if they are bounded.
    pub(super) active: IndexMap<ClassId, Rc<[Term]>, FxBuildHasher>,
    /// The class of each slot, and whether it holds an object at the start.
    pub(super) slots: FxHashMap<Term, (ClassId, Term)>,
    /// Without bounds: a variable, and as functions of it whether it exists at the start, and its class.
    this: Term,
    exists: Term,
    class: Term,
    /// By property and slot, or else by property and `this`.
    pub(super) start_values: IndexMap<(PropertyId, Term), Symbolic, FxBuildHasher>,
    /// By an association's lesser end and the two objects.
    links: FxHashMap<(PropertyId, Term, Term), Term>,
    /// The ends of the associations that may have links.
    used_roles: IndexSet<PropertyId, FxBuildHasher>,
    writes: Vec<writes::Write>,
    /// The creations among the writes.
    pub(super) created: Vec<writes::Creation>,
    has_destroyed: bool,
    values: FxHashMap<(PropertyId, Term, usize), Symbolic>,
    reach: reach::Reach,
}

impl World {
    pub(super) fn new(terms: &Terms, model: &Model, is_bounded: bool) -> Self {
        let this = terms.open_variable(Sort::Object);
        let now = if is_bounded { terms.integer(0) } else { terms.variable(Sort::Integer) };
        Self {
            start: State { last_write: None, now },
            numbers: model.classes().map(|class| class.id).zip(0..).collect(),
            active: IndexMap::default(),
            slots: FxHashMap::default(),
            this,
            exists: terms.fresh_function(&[this], Sort::Boolean),
            class: terms.fresh_function(&[this], Sort::Integer),
            start_values: IndexMap::default(),
            links: FxHashMap::default(),
            used_roles: IndexSet::default(),
            writes: Vec::new(),
            created: Vec::new(),
            has_destroyed: false,
            values: FxHashMap::default(),
            reach: reach::Reach::default(),
        }
    }
}

/// Stands in for the object of a static property.
pub(super) const NO_OBJECT: Term = Term::FALSE;

/// The other end of a role between objects. A role that holds instances of a data type is just an attribute.
fn opposite<'m>(model: &'m Model, property: &Property) -> Option<&'m Property> {
    let opposite = model.property(property.role.as_ref()?.opposite);
    let holds_data = [property, opposite].iter().any(|end| is_data_type(model, end.id.class));
    (!holds_data && !opposite.is_derived).then_some(opposite)
}

/// Whether it is the role by which a data type would lead back to an object. No rule applies to it.
pub(super) fn is_link_of_data(model: &Model, property: &Property) -> bool {
    let holds_data = property.declared.ty.class().is_some_and(|class| is_data_type(model, class));
    property.role.is_some() && is_data_type(model, property.id.class) && !holds_data
}
