//! Class, object, communication and use case diagrams.

use super::Text;
use crate::TextRange;

/// Each list is in source order. A name may be declared several times, or only used in a relation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Structure {
    pub packages: Vec<Package>,
    pub entities: Vec<Entity>,
    pub relations: Vec<Relation>,
    pub association_classes: Vec<AssociationClass>,
}

/// A `package`, `namespace`, `rectangle` or other named container.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Package {
    pub range: TextRange,
    pub name: Text,
    pub display: Option<Text>,
    /// An index into [`Structure::packages`].
    pub parent: Option<usize>,
    pub unclosed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entity {
    /// The whole declaration, body included.
    pub range: TextRange,
    pub kind: EntityKind,
    /// What other statements call it: the alias if it has one.
    pub name: Text,
    /// What is drawn, when there is an alias.
    pub display: Option<Text>,
    /// What stands between `<` and `>` after the name.
    pub generics: Option<Text>,
    /// Without `<<`, `>>` and any spot.
    pub stereotypes: Vec<Text>,
    pub extends: Vec<Text>,
    pub implements: Vec<Text>,
    pub members: Vec<Member>,
    /// An index into [`Structure::packages`].
    pub package: Option<usize>,
    pub unclosed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntityKind {
    /// Also `entity`, `struct`, `exception`, `metaclass` and their like.
    Class,
    AbstractClass,
    /// Also `protocol`.
    Interface,
    Enum,
    Annotation,
    /// Also `map`.
    Object,
    Actor,
    UseCase,
    /// `Name : member`, which adds to whatever `Name` is, and makes a class if it is nothing yet.
    Addition,
    /// A diamond, circle, component or other shape.
    Other,
}

/// A line of a body. Separators (`--`, `.. title ..`) are dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// The whole line.
    pub range: TextRange,
    pub kind: MemberKind,
    pub visibility: Option<Visibility>,
    pub modifiers: Modifiers,
    /// For [`MemberKind::Text`], all the text after the visibility.
    pub name: Text,
    /// An attribute's type or an operation's result, without the multiplicity.
    pub type_text: Option<Text>,
    /// The `0..1` of `[0..1]`.
    pub multiplicity: Option<Text>,
    /// What follows `=`: a default, or the value of an object's slot.
    pub default: Option<Text>,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemberKind {
    /// Also an enum's literal and an object's slot.
    Attribute,
    Operation,
    /// Free text.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Visibility {
    Public,
    Private,
    Protected,
    Package,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    pub is_static: bool,
    pub is_abstract: bool,
    pub is_query: bool,
    pub is_read_only: bool,
    pub is_async: bool,
    /// `/name`.
    pub is_derived: bool,
    pub is_ordered: bool,
    /// `{nonunique}`, `{bag}` or `{sequence}`.
    pub is_non_unique: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub range: TextRange,
    /// A lone word, as in `f(x)` or `f(int)`, counts as the name. Text of no known form is all name.
    pub name: Text,
    pub type_text: Option<Text>,
    pub multiplicity: Option<Text>,
    pub default: Option<Text>,
}

/// A line between two elements, as written from left to right. Hidden links are styling, and dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relation {
    pub range: TextRange,
    pub left: End,
    pub right: End,
    /// Drawn with `..`: a dependency or a realisation.
    pub dotted: bool,
    /// Without a reading direction (`<` or `>`).
    pub label: Option<Text>,
    /// The package in which it stands.
    pub package: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct End {
    pub name: Text,
    /// The `m` of `A::m`.
    pub member: Option<Text>,
    /// What `:A:` or `(A)` declares in passing.
    pub shape: Option<EntityKind>,
    /// Multiplicity, role and properties, as quoted.
    pub quoted: Option<Text>,
    /// The `role` of `"1"/role`.
    pub role: Option<Text>,
    /// What stands between `[` and `]` beside this end's name.
    pub qualifier: Option<Text>,
    /// What is drawn at this end.
    pub head: Head,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    None,
    /// `<` or `>`.
    Arrow,
    /// `<|`, `|>` or `^`: this end is the general one.
    Triangle,
    /// `*`.
    Composition,
    /// `o`.
    Aggregation,
    /// `x`: not navigable.
    Cross,
    /// `+`: nesting.
    Plus,
    /// Crow's feet: `|o`, `||`, `}o`, and `}|` or `}`.
    ZeroOrOne,
    ExactlyOne,
    ZeroOrMany,
    OneOrMany,
    Other,
}

/// `(Left, Right) .. Class`, either way round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssociationClass {
    pub range: TextRange,
    pub left: Text,
    pub right: Text,
    pub class: Text,
}
