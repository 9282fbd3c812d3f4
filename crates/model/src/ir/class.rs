//! The structure of classes: what type checking needs, without any OCL.
//!
//! Association classes, qualifiers and composition are expressed by plain roles, derivations and
//! invariants, so that neither semantics has to know them.

use super::{ClassId, Declared, OperationId, PropertyId};
use crate::Name;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    pub id: ClassId,
    pub name: Name,
    pub kind: ClassKind,
    pub is_abstract: bool,
    /// `<<external>>`: not under test, so the results of its operations are inputs.
    pub is_external: bool,
    pub parents: Vec<ClassId>,
    /// The class itself, then everything it inherits from, nearest first and each once.
    pub lineage: Vec<ClassId>,
    pub children: Vec<ClassId>,
    /// Its own attributes and roles, those from `def:` among them.
    pub properties: Vec<Property>,
    pub operations: Vec<Operation>,
    pub literals: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClassKind {
    Class,
    Interface,
    Enum,
    /// Compares by value.
    DataType,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Property {
    pub id: PropertyId,
    pub name: Name,
    pub declared: Declared,
    pub is_static: bool,
    pub is_read_only: bool,
    /// Computed from `Rules::derivations`, and never stored.
    pub is_derived: bool,
    /// Present for the end of an association.
    pub role: Option<Role>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Role {
    /// Both ends always exist and are kept in step, whether or not they are navigable.
    pub opposite: PropertyId,
    /// Whether messages and code can follow it. OCL can follow any role.
    pub is_navigable: bool,
    /// The attributes of the target by which `role[value]` selects.
    pub qualifiers: Vec<PropertyId>,
    /// Whether `role[value]` is at most one object, and so no collection.
    pub selects_one: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    pub id: OperationId,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub result: Option<Declared>,
    pub is_static: bool,
    pub is_abstract: bool,
    /// Marked `{query}`, or given by `body:` or `def:`.
    pub is_query: bool,
    pub is_async: bool,
    pub is_public: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub name: Name,
    pub declared: Declared,
}

impl Class {
    pub fn is_instantiable(&self) -> bool {
        !self.is_abstract && matches!(self.kind, ClassKind::Class | ClassKind::DataType)
            || self.is_external && self.children.is_empty()
    }
}

/// Classes by id and by name. The database's implementation records which classes a query read, so that
/// an edit re-checks only the users of the class that changed.
pub trait Classes {
    /// Ids come from the same `Classes`, so the class exists.
    fn class(&self, id: ClassId) -> &Class;

    /// Takes a plain name, or one qualified with `::`.
    fn class_named(&self, name: &str) -> Option<&Class>;

    /// For suggestions and completion only: whoever asks depends on every class name.
    fn class_names(&self) -> Vec<Name>;

    fn property(&self, id: PropertyId) -> &Property {
        &self.class(id.class).properties[id.index as usize]
    }

    fn operation(&self, id: OperationId) -> &Operation {
        &self.class(id.class).operations[id.index as usize]
    }

    fn is_subclass(&self, class: ClassId, ancestor: ClassId) -> bool {
        class == ancestor || self.class(class).lineage.contains(&ancestor)
    }

    /// Its own properties, then inherited ones.
    fn all_properties(&self, class: ClassId) -> Vec<&Property> {
        self.class(class).lineage.iter().flat_map(|&owner| &self.class(owner).properties).collect()
    }

    fn property_named(&self, class: ClassId, name: &str) -> Option<&Property> {
        let owners = self.class(class).lineage.iter();
        owners
            .flat_map(|&owner| &self.class(owner).properties)
            .find(|property| property.name == name)
    }

    /// The operations of that name, nearest class first.
    fn operations_named(&self, class: ClassId, name: &str) -> Vec<&Operation> {
        let owners = self.class(class).lineage.iter();
        owners
            .flat_map(|&owner| &self.class(owner).operations)
            .filter(|operation| operation.name == name)
            .collect()
    }
}
