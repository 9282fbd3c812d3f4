//! The operations on collections that take no iterator.

use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};
use oclave_model::ir::{Builtin, CollectionKind, Type};

use super::{index, number, numbers, span};
use crate::{Collection, Value};

pub(super) fn apply(
    builtin: Builtin,
    source: &Collection,
    arguments: &[Value],
    ty: &Type,
) -> Option<Value> {
    let items = source.items();
    let converted = |kind| Value::Collection(source.converted(kind));
    Some(match (builtin, arguments) {
        (Builtin::Size, []) => number(items.len()),
        (Builtin::IsEmpty, []) => items.is_empty().into(),
        (Builtin::NotEmpty, []) => (!items.is_empty()).into(),
        (Builtin::Includes, [item]) => source.contains(item).into(),
        (Builtin::Excludes, [item]) => (!source.contains(item)).into(),
        (Builtin::Count, [item]) => number(source.count(item)),
        (Builtin::IncludesAll | Builtin::ExcludesAll, [Value::Collection(other)]) => {
            let (source, wanted) = (sorted(source), builtin == Builtin::IncludesAll);
            other.items().iter().all(|item| source.contains(item) == wanted).into()
        }
        (Builtin::Sum, []) => {
            let zero = Value::Integer(0);
            let zero = if *ty == Type::Real { zero.to_real()?.into() } else { zero };
            items.iter().try_fold(zero, |sum, item| numbers::binary(Builtin::Add, &sum, item))?
        }
        (Builtin::Greatest | Builtin::Least, []) if items.iter().any(Value::is_null) => {
            return None;
        }
        (Builtin::Greatest, []) => items.iter().max()?.clone(),
        (Builtin::Least, []) => items.iter().min()?.clone(),
        (Builtin::AsSet, []) => converted(CollectionKind::Set),
        (Builtin::AsOrderedSet, []) => converted(CollectionKind::OrderedSet),
        (Builtin::AsBag, []) => converted(CollectionKind::Bag),
        (Builtin::AsSequence, []) => converted(CollectionKind::Sequence),
        (Builtin::At, [position]) => items[index(position, items.len())?].clone(),
        (Builtin::IndexOf, [item]) => number(items.iter().position(|other| other == item)? + 1),
        (Builtin::First, []) => items.first()?.clone(),
        (Builtin::Last, []) => items.last()?.clone(),
        _ => {
            let kind = match ty {
                Type::Collection(kind, _) if *kind != CollectionKind::Collection => *kind,
                _ => source.kind(),
            };
            Value::Collection(Collection::new(kind, rebuilt(builtin, source, arguments)?))
        }
    })
}

/// The items of the result, for the operations that give a collection.
fn rebuilt(builtin: Builtin, source: &Collection, arguments: &[Value]) -> Option<Vec<Value>> {
    let items = source.items();
    // In an ordered set the item moves to its new place, as the postconditions of `append` demand.
    let inserted = |place: usize, item: &Value| {
        let is_kept = |other: &&Value| !source.kind().is_unique() || *other != item;
        let mut items: Vec<_> = items.iter().filter(is_kept).cloned().collect();
        items.insert(place.min(items.len()), item.clone());
        items
    };
    Some(match (builtin, arguments) {
        (Builtin::Including, [item]) => [items, std::slice::from_ref(item)].concat(),
        (Builtin::Excluding, [item]) => items.iter().filter(|x| *x != item).cloned().collect(),
        (Builtin::Append, [item]) => inserted(items.len(), item),
        (Builtin::Prepend, [item]) => inserted(0, item),
        (Builtin::InsertAt, [position, item]) => inserted(index(position, items.len() + 1)?, item),
        (Builtin::Slice, [first, last]) => items[span(first, last, items.len())?].to_vec(),
        (Builtin::Reverse, []) => items.iter().rev().cloned().collect(),
        (Builtin::Flatten, []) => {
            let mut flat = Vec::new();
            items.iter().for_each(|item| flatten_into(&mut flat, item));
            flat
        }
        (_, [Value::Collection(other)]) => combined(builtin, source, other)?,
        _ => return None,
    })
}

fn combined(builtin: Builtin, left: &Collection, right: &Collection) -> Option<Vec<Value>> {
    Some(match builtin {
        Builtin::Union => [left.items(), right.items()].concat(),
        Builtin::Difference | Builtin::Subtract => {
            let right = sorted(right);
            left.items().iter().filter(|item| !right.contains(item)).cloned().collect()
        }
        Builtin::Intersection if left.kind().is_unique() => {
            let right = sorted(right);
            left.items().iter().filter(|item| right.contains(item)).cloned().collect()
        }
        Builtin::Intersection | Builtin::SymmetricDifference => {
            let (left, right) = (sorted(left), sorted(right));
            let pairs = left.items().iter().merge_join_by(right.items(), Ord::cmp);
            let wanted = pairs.filter(|pair| pair.is_both() == (builtin == Builtin::Intersection));
            wanted.map(EitherOrBoth::into_left).cloned().collect()
        }
        Builtin::Product => {
            let pairs = left.items().iter().cloned().cartesian_product(right.items().to_vec());
            let tuple = |(first, second)| {
                Value::Tuple(Arc::new([("first".into(), first), ("second".into(), second)]))
            };
            pairs.map(tuple).collect()
        }
        _ => return None,
    })
}

/// The same items in a form that is quick to search.
fn sorted(collection: &Collection) -> Collection {
    match collection.kind().is_ordered() {
        true => collection.converted(CollectionKind::Bag),
        false => collection.clone(),
    }
}

pub(crate) fn flatten_into(flat: &mut Vec<Value>, value: &Value) {
    match value {
        Value::Collection(inner) => inner.items().iter().for_each(|item| flatten_into(flat, item)),
        single => flat.push(single.clone()),
    }
}

/// Whether flattening `value` into an ordered collection puts unordered items in an order.
pub(crate) fn takes_free_order(value: &Value) -> bool {
    value
        .as_collection()
        .is_some_and(|inner| inner.has_free_order() || inner.items().iter().any(takes_free_order))
}
