//! Types as written, with the spellings of programming languages reduced to OCL's.

use super::{Declaration, Path};
use crate::TextRange;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeName {
    pub range: TextRange,
    pub kind: Box<TypeNameKind>,
    pub(super) height: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeNameKind {
    /// A name of several words, such as `unsigned int`, is one identifier.
    Named(Path),
    /// `Set(T)`, `List<T>`, `T[]`, `T[1..*]`
    Collection(CollectionKind, TypeName),
    /// `Optional<T>`, `T?`, `T[0..1]`
    Optional(TypeName),
    Tuple(Vec<Declaration>),
    /// A generic type that OCL has no word for, such as `Map<K, V>`.
    Generic(Path, Vec<TypeName>),
    /// Text with a syntax error, already reported.
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CollectionKind {
    Collection,
    Set,
    OrderedSet,
    Bag,
    Sequence,
}

impl CollectionKind {
    pub fn from_name(name: &str) -> Option<CollectionKind> {
        Some(match name {
            "Collection" | "ICollection" | "Iterable" | "IEnumerable" => Self::Collection,
            "Set" | "set" | "HashSet" | "TreeSet" | "BTreeSet" | "ISet" | "frozenset"
            | "unordered_set" => Self::Set,
            "OrderedSet" | "LinkedHashSet" | "IndexSet" => Self::OrderedSet,
            "Bag" | "Multiset" | "multiset" => Self::Bag,
            "Sequence" | "Seq" | "List" | "list" | "IList" | "ArrayList" | "LinkedList"
            | "Array" | "array" | "Vec" | "Vector" | "vector" | "Deque" | "deque" | "VecDeque"
            | "Queue" | "queue" | "Stack" => Self::Sequence,
            _ => return None,
        })
    }
}

impl TypeName {
    pub fn new(range: TextRange, kind: TypeNameKind) -> TypeName {
        let below = match &kind {
            TypeNameKind::Named(_) | TypeNameKind::Broken => None,
            TypeNameKind::Collection(_, inner) | TypeNameKind::Optional(inner) => {
                Some(inner.height)
            }
            TypeNameKind::Tuple(parts) => {
                parts.iter().flat_map(|part| &part.type_name).map(|part| part.height).max()
            }
            TypeNameKind::Generic(_, arguments) => {
                arguments.iter().map(|argument| argument.height).max()
            }
        };
        TypeName { range, kind: Box::new(kind), height: below.unwrap_or(0) + 1 }
    }

    /// Whether the type admits `null`.
    pub fn is_optional(&self) -> bool {
        matches!(*self.kind, TypeNameKind::Optional(_))
    }
}

impl TypeNameKind {
    /// What `name<arguments>` means.
    pub(super) fn applied(path: Path, arguments: Vec<TypeName>) -> TypeNameKind {
        let [argument] = match <[TypeName; 1]>::try_from(arguments) {
            Ok(single) => single,
            Err(several) => return Self::Generic(path, several),
        };
        match path.name.text.as_str() {
            "Optional" | "optional" | "Option" | "Nullable" | "Maybe" => Self::Optional(argument),
            "Box" | "Rc" | "Arc" | "shared_ptr" | "unique_ptr" => *argument.kind,
            name => match CollectionKind::from_name(name) {
                Some(kind) => Self::Collection(kind, argument),
                None => Self::Generic(path, vec![argument]),
            },
        }
    }

    /// What `element[lower..upper]` means. A lone number is the length of an array, as in C.
    pub(super) fn repeated(element: TypeName, lower: Option<&str>, upper: &str) -> TypeNameKind {
        match (lower, upper) {
            (Some("0"), "1") => Self::Optional(element),
            (_, "1") => *element.kind,
            (Some(_), _) | (None, "*") => Self::Collection(CollectionKind::Set, element),
            (None, _) => Self::Collection(CollectionKind::Sequence, element),
        }
    }
}
