//! Types and multiplicities, as people spell them.

use std::sync::Arc;

use crate::Name;
use crate::ir::{Class, ClassKind, CollectionKind, Declared, Multiplicity, Type};
use crate::names::split_list;

/// Anything that nests deeper is opaque.
const MAX_DEPTH: usize = 16;

/// The type of an attribute or parameter that is declared without one.
pub(crate) const UNTYPED: Type = Type::Opaque(Name::new_static("untyped"));

pub(crate) fn type_of(class: &Class) -> Type {
    if class.kind == ClassKind::Enum { Type::Enum(class.id) } else { Type::Object(class.id) }
}

/// Gives the type of the class that a slice of the text names. The flag asks for only a class that has
/// a declaration of its own, because the name is also the usual spelling of an OCL type.
pub(crate) type FindClass<'a> = dyn FnMut(&str, bool) -> Option<Type> + 'a;

pub(crate) fn read_type(text: &str, find: &mut FindClass) -> Declared {
    read(text, find, 0)
}

fn read(text: &str, find: &mut FindClass, depth: usize) -> Declared {
    let text = text.trim();
    if let Some(ty) = ocl_primitive(text) {
        return Declared::plain(ty);
    }
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return named(text, find);
    }
    if depth > MAX_DEPTH {
        return opaque(text);
    }
    let mut inner = |text: &str| read(text, find, depth + 1);
    if let Some(rest) =
        strip_any(text, &["const ", "final ", "struct ", "mut ", "&"], &["&", " const", "!"])
    {
        return inner(rest);
    }
    if text.strip_suffix('*').is_some_and(|rest| rest.trim_end() == "char") {
        return Declared::plain(Type::String);
    }
    if let Some(rest) = strip_any(text, &["*"], &["?", "*"]).or_else(|| without_null(text)) {
        return optional(inner(rest));
    }
    let bracketed = || text.strip_prefix('[')?.strip_suffix(']');
    if let Some(rest) = strip_any(text, &["[]"], &["[]", "..."]).or_else(bracketed) {
        return collection(CollectionKind::Sequence, inner(rest));
    }
    match text.find(['<', '(', '[']) {
        Some(open) if open > 0 && text.ends_with(['>', ')', ']']) => {
            let arguments = split_list(&text[open + 1..text.len() - 1]);
            generic(text[..open].trim_end(), &arguments, find, depth + 1)
                .unwrap_or_else(|| opaque(text))
        }
        _ => named(text, find),
    }
}

fn strip_any<'a>(text: &'a str, prefixes: &[&str], suffixes: &[&str]) -> Option<&'a str> {
    let front = prefixes.iter().find_map(|prefix| text.strip_prefix(prefix));
    front.or_else(|| suffixes.iter().find_map(|suffix| text.strip_suffix(suffix)))
}

/// The `T` of `T | null`.
fn without_null(text: &str) -> Option<&str> {
    let (rest, last) = text.rsplit_once('|')?;
    matches!(last.trim(), "null" | "None" | "undefined" | "nil").then_some(rest)
}

fn generic(name: &str, arguments: &[&str], find: &mut FindClass, depth: usize) -> Option<Declared> {
    let lower = last_segment(name).to_ascii_lowercase();
    if lower == "tuple"
        && let Some(tuple) = tuple(arguments, find, depth)
    {
        return Some(tuple);
    }
    let mut types = arguments.iter().map(|it| read(it, find, depth)).collect::<Vec<_>>();
    let only = types.pop().filter(|_| types.is_empty());
    match (lower.as_str(), collection_kind(&lower), only) {
        (_, Some(kind), Some(element)) => Some(collection(kind, element)),
        ("optional" | "option" | "nullable" | "maybe", _, Some(value)) => Some(optional(value)),
        ("box" | "rc" | "arc" | "shared_ptr" | "unique_ptr", _, Some(value))
            if find(name, true).is_none() =>
        {
            Some(value)
        }
        ("varchar" | "nvarchar" | "char" | "decimal" | "numeric", ..) => usual(&lower),
        _ => find(name, false).map(Declared::plain),
    }
}

fn tuple(arguments: &[&str], find: &mut FindClass, depth: usize) -> Option<Declared> {
    let part = |text: &&str| {
        let (name, ty) = text.split_once(':')?;
        Some((Name::new(name.trim()), read(ty, find, depth).ty))
    };
    let mut parts = arguments.iter().map(part).collect::<Option<Vec<_>>>()?;
    parts.sort_by(|left, right| left.0.cmp(&right.0));
    Some(Declared::plain(Type::Tuple(parts.into())))
}

fn collection_kind(lower: &str) -> Option<CollectionKind> {
    Some(match lower {
        "set" | "hashset" | "iset" | "frozenset" | "unordered_set" | "btreeset" | "treeset" => {
            CollectionKind::Set
        }
        "orderedset" | "linkedhashset" | "indexset" => CollectionKind::OrderedSet,
        "bag" | "multiset" => CollectionKind::Bag,
        "sequence" | "seq" | "list" | "ilist" | "arraylist" | "linkedlist" | "array" | "vec"
        | "vector" | "queue" | "deque" | "vecdeque" | "stack" | "readonlyarray" => {
            CollectionKind::Sequence
        }
        "collection" | "icollection" | "iterable" | "ienumerable" => CollectionKind::Collection,
        _ => return None,
    })
}

fn last_segment(name: &str) -> &str {
    name.rsplit(['.', ':']).next().unwrap_or(name)
}

fn named(name: &str, find: &mut FindClass) -> Declared {
    let usual = usual(last_segment(name));
    find(name, usual.is_some()).map(Declared::plain).or(usual).unwrap_or_else(|| opaque(name))
}

fn opaque(text: &str) -> Declared {
    Declared::plain(Type::Opaque(text.into()))
}

pub(super) fn optional(value: Declared) -> Declared {
    Declared { multiplicity: Multiplicity { lower: 0, ..value.multiplicity }, ..value }
}

fn collection(kind: CollectionKind, element: Declared) -> Declared {
    let ty = Type::Collection(kind, Arc::new(element.ty));
    Declared { ty, multiplicity: Multiplicity::MANY, range: element.range }
}

/// No class takes these names over.
pub(crate) fn ocl_primitive(name: &str) -> Option<Type> {
    Some(match name {
        "Integer" => Type::Integer,
        "Boolean" => Type::Boolean,
        "String" => Type::String,
        "Real" => Type::Real,
        _ => return None,
    })
}

/// The type that a name means when no class has that name.
pub(crate) fn usual(name: &str) -> Option<Declared> {
    let lower = smol_str::StrExt::to_ascii_lowercase_smolstr(name);
    let ty = match lower.as_str() {
        "integer" | "int" | "long" | "short" | "byte" | "bigint" | "biginteger" | "long long"
        | "long int" | "smallint" | "tinyint" => Type::Integer,
        "real" | "double" | "float" | "decimal" | "bigdecimal" | "number" | "numeric" | "f32"
        | "f64" | "float32" | "float64" => Type::Real,
        "boolean" | "bool" => Type::Boolean,
        "string" | "str" | "char" | "text" | "varchar" | "nvarchar" => Type::String,
        "date" | "localdate" => Type::Date,
        "instant" | "datetime" | "localdatetime" | "timestamp" => Type::Instant,
        "unlimitednatural" => Type::Integer,
        "oclany" => Type::Any,
        "oclinvalid" => Type::Invalid,
        "void" | "none" | "oclvoid" | "()" => Type::Void,
        _ => {
            return Some(Declared {
                range: Some(integer_range(&lower)?),
                ..Declared::plain(Type::Integer)
            });
        }
    };
    Some(Declared::plain(ty))
}

fn integer_range(lower: &str) -> Option<(i128, i128)> {
    let sized = match lower {
        "usize" | "size_t" | "uint" | "ulong" | "unsigned" | "unsigned int" | "unsigned long" => {
            "u64"
        }
        "isize" => "i64",
        other => other.strip_suffix("_t").unwrap_or(other),
    };
    let (prefix, bits) = sized.split_at(sized.find(|c: char| c.is_ascii_digit())?);
    let bits = bits.parse::<u32>().ok().filter(|bits| matches!(bits, 8 | 16 | 32 | 64))?;
    match prefix {
        "u" | "uint" => Some((0, (1 << bits) - 1)),
        "i" | "int" => Some((-(1 << (bits - 1)), (1 << (bits - 1)) - 1)),
        _ => None,
    }
}

pub(super) fn kind_for(is_ordered: bool, is_non_unique: bool) -> CollectionKind {
    match (is_ordered, is_non_unique) {
        (false, false) => CollectionKind::Set,
        (true, false) => CollectionKind::OrderedSet,
        (false, true) => CollectionKind::Bag,
        (true, true) => CollectionKind::Sequence,
    }
}

/// That many of `value`: a collection of that kind where it may be more than one and is none yet.
pub(super) fn repeated(
    value: Declared,
    multiplicity: Multiplicity,
    kind: CollectionKind,
) -> Declared {
    let is_many = multiplicity.upper.is_none_or(|upper| upper > 1);
    match (value.is_collection(), is_many) {
        (false, true) => Declared { multiplicity, ..collection(kind, value) },
        // `List<T> [0..1]` is an optional list, and not a list of at most one.
        (true, false) => value,
        _ => Declared { multiplicity, ..value },
    }
}

pub(super) fn read_multiplicity(text: &str) -> Option<Multiplicity> {
    let bound = |text: &str| match text.trim_ascii() {
        "*" | "n" | "N" | "m" | "M" | "many" | "Many" => Some(None),
        "one" | "One" => Some(Some(1)),
        number => number.parse::<u32>().ok().map(Some),
    };
    match text.split_once('.') {
        Some((lower, rest)) => {
            let (lower, upper) =
                (bound(lower)??, bound(rest.strip_prefix('.')?.trim_start_matches('.'))?);
            upper.is_none_or(|upper| lower <= upper).then_some(Multiplicity { lower, upper })
        }
        None => bound(text).map(|upper| Multiplicity { lower: upper.unwrap_or(0), upper }),
    }
}
