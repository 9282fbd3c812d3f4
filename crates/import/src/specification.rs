//! What a USE model declares.

use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(crate) struct Specification {
    pub(crate) name: String,
    pub(crate) enums: Vec<(String, Vec<String>)>,
    pub(crate) classes: Vec<Class>,
    pub(crate) associations: Vec<Association>,
    pub(crate) clauses: Vec<Clause>,
    /// The parameters of each data type's constructor.
    pub(crate) constructors: FxHashMap<String, Vec<String>>,
    /// The names of attributes that may be null. In USE all may; here only those that are seen to be.
    pub(crate) optional: FxHashSet<String>,
}

#[derive(Default)]
pub(crate) struct Class {
    pub(crate) name: String,
    pub(crate) is_abstract: bool,
    pub(crate) is_data_type: bool,
    pub(crate) parents: Vec<String>,
    pub(crate) attributes: Vec<Attribute>,
    /// Each as a line of the class's body.
    pub(crate) operations: Vec<String>,
}

pub(crate) struct Attribute {
    pub(crate) name: String,
    pub(crate) type_name: String,
    pub(crate) is_derived: bool,
}

pub(crate) struct Association {
    pub(crate) name: String,
    /// The line that draws it, with the first end on the left.
    pub(crate) arrow: &'static str,
    pub(crate) ends: Vec<End>,
    /// Its links are objects of the class of its name: it is an association class, or has over two ends.
    pub(crate) is_class: bool,
}

pub(crate) struct End {
    pub(crate) class: String,
    pub(crate) role: String,
    pub(crate) multiplicity: String,
    pub(crate) is_ordered: bool,
    /// The qualifiers by which this end selects the other, as declarations.
    pub(crate) qualifiers: Option<String>,
}

pub(crate) struct Clause {
    pub(crate) context: String,
    /// `inv name`, `body`
    pub(crate) heading: String,
    pub(crate) text: String,
    pub(crate) line: usize,
    pub(crate) is_left_out: bool,
}

pub(crate) fn default_role(class: &str) -> String {
    let mut letters = class.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
