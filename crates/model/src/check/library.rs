//! The signatures of OCL's standard library.

use super::operators::{is_number, is_ordered, is_vacant};
use super::types::{collection, innermost, kind_of};
use crate::Name;
use crate::ir::{Builtin, CollectionKind, Type};

pub(super) struct Signature {
    pub(super) builtin: Builtin,
    pub(super) parameters: &'static [Takes],
    pub(super) result: Gives,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Takes {
    Integer,
    String,
    /// A value that can be compared with the source.
    Peer,
    /// A value that could be an element of the source.
    Element,
    /// A collection of such values.
    Elements,
    AnyCollection,
}

#[derive(Clone)]
pub(super) enum Gives {
    Exactly(Type),
    Source,
    Element,
    /// The common type of the source and the argument.
    Common,
    /// The source's kind, with elements general enough for the last argument.
    Widened,
    Converted(CollectionKind),
    Flattened,
    Union,
    Intersection,
    Product,
}

/// Every name in the tables below, for suggestions.
pub(super) const NAMES: &str = "oclIsUndefined oclIsInvalid oclIsNew oclAsSet toString abs floor round max min div \
    mod isBefore isAfter size concat substring at characters indexOf toUpperCase toLowerCase equalsIgnoreCase \
    toInteger toReal toBoolean isEmpty notEmpty includes excludes includesAll excludesAll count sum product asSet \
    asOrderedSet asBag asSequence flatten union intersection symmetricDifference including excluding append prepend \
    insertAt subSequence subOrderedSet first last reverse";

const BOOLEAN: Gives = Gives::Exactly(Type::Boolean);
const INTEGER: Gives = Gives::Exactly(Type::Integer);
const STRING: Gives = Gives::Exactly(Type::String);

type Entry = (Builtin, &'static [Takes], Gives);

pub(super) fn signature(source: &Type, name: &str) -> Option<Signature> {
    let specific = match source {
        Type::Collection(kind, element) => of_collections(*kind, element, name),
        Type::String => of_strings(name),
        Type::Integer | Type::Real => of_numbers(source, name),
        Type::Date | Type::Instant => of_times(name),
        Type::Void | Type::Invalid => of_numbers(&Type::Integer, name).or_else(|| of_strings(name)),
        _ => None,
    };
    let (builtin, parameters, result) = specific.or_else(|| of_everything(source, name))?;
    Some(Signature { builtin, parameters, result })
}

/// One of OCL's own operations, as an editor lists it.
pub struct LibraryOperation {
    pub name: &'static str,
    /// What each argument is, in a word.
    pub parameters: Vec<&'static str>,
    /// Absent where it depends on the arguments.
    pub result: Option<Type>,
}

/// All that OCL offers on a value of this type.
pub fn library_operations(source: &Type) -> Vec<LibraryOperation> {
    let plain = NAMES.split(' ').filter_map(|name| {
        let Signature { parameters, result, .. } = signature(source, name)?;
        let is_fixed = !matches!(result, Gives::Union | Gives::Intersection | Gives::Product);
        let result = is_fixed.then(|| result.resolve(source, source, |own, _| own.clone()));
        let parameters = parameters.iter().map(|takes| match takes {
            Takes::Integer => "Integer",
            Takes::String => "String",
            Takes::Peer => "other",
            Takes::Element => "element",
            Takes::Elements | Takes::AnyCollection => "collection",
        });
        Some(LibraryOperation { name, parameters: parameters.collect(), result })
    });
    let special = match source {
        Type::Collection(..) => super::iterations::NAMES,
        _ => "oclIsKindOf oclIsTypeOf oclAsType",
    };
    let special = special.split(' ').map(|name| {
        let (parameter, result) = match name {
            "oclIsKindOf" | "oclIsTypeOf" => ("Class", Some(Type::Boolean)),
            "oclAsType" | "selectByKind" | "selectByType" => ("Class", None),
            "forAll" | "exists" | "one" => ("x | condition", Some(Type::Boolean)),
            "isUnique" => ("x | value", Some(Type::Boolean)),
            "any" => ("x | condition", Some(source.element().clone())),
            "select" | "reject" => ("x | condition", Some(source.clone())),
            "iterate" => ("x; total = start | next", None),
            _ => ("x | value", None),
        };
        LibraryOperation { name, parameters: vec![parameter], result }
    });
    plain.chain(special).collect()
}

fn of_everything(source: &Type, name: &str) -> Option<Entry> {
    let has_text =
        is_ordered(source) || is_vacant(source) || matches!(source, Type::Boolean | Type::Enum(_));
    Some(match name {
        "oclIsUndefined" => (Builtin::IsUndefined, &[], BOOLEAN),
        "oclIsInvalid" => (Builtin::IsInvalid, &[], BOOLEAN),
        "oclIsNew" if matches!(source, Type::Object(_)) => (Builtin::IsNew, &[], BOOLEAN),
        "oclAsSet" => (
            Builtin::OclAsSet,
            &[],
            Gives::Exactly(collection(CollectionKind::Set, source.clone())),
        ),
        "toString" if has_text => (Builtin::ToString, &[], STRING),
        _ => return None,
    })
}

fn of_numbers(source: &Type, name: &str) -> Option<Entry> {
    Some(match name {
        "abs" => (Builtin::Abs, &[], Gives::Source),
        "floor" => (Builtin::Floor, &[], INTEGER),
        "round" => (Builtin::Round, &[], INTEGER),
        "max" => (Builtin::Max, &[Takes::Peer], Gives::Common),
        "min" => (Builtin::Min, &[Takes::Peer], Gives::Common),
        "div" if *source == Type::Integer => (Builtin::Div, &[Takes::Integer], INTEGER),
        "mod" if *source == Type::Integer => (Builtin::Mod, &[Takes::Integer], INTEGER),
        _ => return None,
    })
}

fn of_times(name: &str) -> Option<Entry> {
    match name {
        "isBefore" => Some((Builtin::Less, &[Takes::Peer], BOOLEAN)),
        "isAfter" => Some((Builtin::Greater, &[Takes::Peer], BOOLEAN)),
        "max" | "min" => of_numbers(&Type::Integer, name),
        _ => None,
    }
}

fn of_strings(name: &str) -> Option<Entry> {
    Some(match name {
        "size" => (Builtin::Length, &[], INTEGER),
        "concat" => (Builtin::Concat, &[Takes::String], STRING),
        "substring" => (Builtin::Substring, &[Takes::Integer, Takes::Integer], STRING),
        "at" => (Builtin::CharacterAt, &[Takes::Integer], STRING),
        "characters" => (
            Builtin::Characters,
            &[],
            Gives::Exactly(collection(CollectionKind::Sequence, Type::String)),
        ),
        "indexOf" => (Builtin::Find, &[Takes::String], INTEGER),
        "toUpperCase" | "toUpper" => (Builtin::ToUpperCase, &[], STRING),
        "toLowerCase" | "toLower" => (Builtin::ToLowerCase, &[], STRING),
        "equalsIgnoreCase" => (Builtin::EqualsIgnoreCase, &[Takes::String], BOOLEAN),
        "toInteger" => (Builtin::ToInteger, &[], INTEGER),
        "toReal" => (Builtin::ToReal, &[], Gives::Exactly(Type::Real)),
        "toBoolean" => (Builtin::ToBoolean, &[], BOOLEAN),
        _ => return None,
    })
}

fn of_collections(kind: CollectionKind, element: &Type, name: &str) -> Option<Entry> {
    let has_maximum = is_vacant(element) || is_ordered(element) && *element != Type::String;
    Some(match name {
        "size" => (Builtin::Size, &[], INTEGER),
        "isEmpty" => (Builtin::IsEmpty, &[], BOOLEAN),
        "notEmpty" => (Builtin::NotEmpty, &[], BOOLEAN),
        "includes" => (Builtin::Includes, &[Takes::Element], BOOLEAN),
        "excludes" => (Builtin::Excludes, &[Takes::Element], BOOLEAN),
        "includesAll" => (Builtin::IncludesAll, &[Takes::Elements], BOOLEAN),
        "excludesAll" => (Builtin::ExcludesAll, &[Takes::Elements], BOOLEAN),
        "count" => (Builtin::Count, &[Takes::Element], INTEGER),
        "sum" if is_vacant(element) => (Builtin::Sum, &[], INTEGER),
        "sum" if is_number(element) => (Builtin::Sum, &[], Gives::Element),
        "max" if has_maximum => (Builtin::Greatest, &[], Gives::Element),
        "min" if has_maximum => (Builtin::Least, &[], Gives::Element),
        "product" => (Builtin::Product, &[Takes::AnyCollection], Gives::Product),
        "asSet" => (Builtin::AsSet, &[], Gives::Converted(CollectionKind::Set)),
        "asOrderedSet" => {
            (Builtin::AsOrderedSet, &[], Gives::Converted(CollectionKind::OrderedSet))
        }
        "asBag" => (Builtin::AsBag, &[], Gives::Converted(CollectionKind::Bag)),
        "asSequence" => (Builtin::AsSequence, &[], Gives::Converted(CollectionKind::Sequence)),
        "flatten" => (Builtin::Flatten, &[], Gives::Flattened),
        "union" => (Builtin::Union, &[Takes::Elements], Gives::Union),
        "intersection" => (Builtin::Intersection, &[Takes::Elements], Gives::Intersection),
        "symmetricDifference" if kind.is_unique() => {
            (Builtin::SymmetricDifference, &[Takes::Elements], Gives::Common)
        }
        "including" => (Builtin::Including, &[Takes::Element], Gives::Widened),
        "excluding" => (Builtin::Excluding, &[Takes::Element], Gives::Source),
        _ if !kind.is_ordered() => return None,
        "append" => (Builtin::Append, &[Takes::Element], Gives::Widened),
        "prepend" => (Builtin::Prepend, &[Takes::Element], Gives::Widened),
        "insertAt" => (Builtin::InsertAt, &[Takes::Integer, Takes::Element], Gives::Widened),
        "subSequence" | "subOrderedSet" => {
            (Builtin::Slice, &[Takes::Integer, Takes::Integer], Gives::Source)
        }
        "at" => (Builtin::At, &[Takes::Integer], Gives::Element),
        "indexOf" => (Builtin::IndexOf, &[Takes::Element], INTEGER),
        "first" => (Builtin::First, &[], Gives::Element),
        "last" => (Builtin::Last, &[], Gives::Element),
        "reverse" => (Builtin::Reverse, &[], Gives::Source),
        _ => return None,
    })
}

impl Gives {
    /// `last` is the type of the last argument, and `common` finds a common type.
    pub(super) fn resolve(
        self,
        source: &Type,
        last: &Type,
        common: impl Fn(&Type, &Type) -> Type,
    ) -> Type {
        use CollectionKind::{Bag, Collection, OrderedSet, Sequence, Set};
        let (kind, other) =
            (kind_of(source).unwrap_or(Collection), kind_of(last).unwrap_or(Collection));
        let element = source.element();
        match self {
            Gives::Exactly(ty) => ty,
            Gives::Source => source.clone(),
            Gives::Element => element.clone(),
            Gives::Common if kind_of(source).is_none() => common(source, last),
            Gives::Common => collection(Set, common(element, last.element())),
            Gives::Widened => collection(kind, common(element, last)),
            Gives::Converted(kind) => collection(kind, element.clone()),
            Gives::Flattened => collection(kind, innermost(source).clone()),
            Gives::Union => {
                let kind = match (kind, other) {
                    (Collection, _) | (_, Collection) => kind,
                    (OrderedSet, OrderedSet) => OrderedSet,
                    (Set | OrderedSet, Set | OrderedSet) => Set,
                    (Sequence | OrderedSet, Sequence | OrderedSet) => Sequence,
                    _ => Bag,
                };
                collection(kind, common(element, last.element()))
            }
            Gives::Intersection => collection(
                if kind.is_unique() || other.is_unique() { Set } else { Bag },
                element.clone(),
            ),
            Gives::Product => {
                let parts = [
                    (Name::new_static("first"), element.clone()),
                    (Name::new_static("second"), last.element().clone()),
                ];
                collection(Set, Type::Tuple(parts.into()))
            }
        }
    }
}
