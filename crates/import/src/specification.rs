//! What a USE model declares.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Note;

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
    pub(crate) line: usize,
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

impl Specification {
    /// USE lets a role redefine an inherited one of its name, but here a name has one meaning in a class.
    pub(crate) fn rename_hidden_roles(&mut self, notes: &mut Vec<Note>) {
        let parents: FxHashMap<_, _> =
            self.classes.iter().map(|class| (&class.name, &class.parents)).collect();
        let binary = self.associations.iter().filter(|it| it.ends.len() == 2);
        let roles: FxHashSet<(String, String)> = binary
            .flat_map(|it| {
                [0, 1].map(|side| (it.ends[1 - side].class.clone(), it.ends[side].role.clone()))
            })
            .collect();
        for Association { name, ends, .. } in
            self.associations.iter_mut().filter(|it| it.ends.len() == 2)
        {
            for side in 0..2 {
                let owner = ends[1 - side].class.clone();
                let end = &mut ends[side];
                if ancestors(&owner, &parents)
                    .into_iter()
                    .any(|it| roles.contains(&(it.clone(), end.role.clone())))
                {
                    let message = format!(
                        "`{owner}` inherits a role `{0}`, so its own becomes `{0}{name}`",
                        end.role
                    );
                    notes.push(Note { script: None, line: end.line, message });
                    end.role += name;
                }
            }
        }
    }
}

fn ancestors<'a>(
    class: &'a String,
    parents: &FxHashMap<&String, &'a Vec<String>>,
) -> FxHashSet<&'a String> {
    let (mut found, mut pending) = (FxHashSet::default(), vec![class]);
    while let Some(class) = pending.pop() {
        pending.extend(
            parents
                .get(class)
                .copied()
                .into_iter()
                .flatten()
                .filter(|&parent| found.insert(parent)),
        );
    }
    found
}

pub(crate) fn default_role(class: &str) -> String {
    let mut letters = class.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
