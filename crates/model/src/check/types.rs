//! Conformance of types, and types as written.

use std::sync::Arc;

use oclave_syntax::ocl::{self, Expression, Path, TypeName, TypeNameKind};

use super::Checker;
use crate::ir::{Class, ClassId, Classes, CollectionKind, Type};
use crate::schema::{ocl_primitive, type_of, usual};
use crate::{Name, Symbol, TextRange};

/// The most parts that a tuple type may have at all depths, since each `let` can double them.
const TUPLE_SIZE_LIMIT: usize = 1_000;

/// Whether a value of type `actual` may stand where `wanted` is asked for.
pub fn conforms(actual: &Type, wanted: &Type, classes: &dyn Classes) -> bool {
    match (actual, wanted) {
        (Type::Error | Type::Invalid | Type::Void, _) | (_, Type::Error | Type::Any) => true,
        (Type::Integer, Type::Real | Type::Date | Type::Instant) => true,
        (Type::Object(class), Type::Object(ancestor)) => classes.is_subclass(*class, *ancestor),
        (Type::Collection(kind, element), Type::Collection(wanted_kind, wanted)) => {
            (kind == wanted_kind || *wanted_kind == CollectionKind::Collection)
                && conforms(element, wanted, classes)
        }
        (Type::Tuple(parts), Type::Tuple(wanted)) => {
            paired(parts, wanted).is_some_and(|mut pairs| {
                pairs.all(|(_, part, wanted)| conforms(part, wanted, classes))
            })
        }
        _ => actual == wanted,
    }
}

/// The most specific type to which both conform.
pub fn common_type(left: &Type, right: &Type, classes: &dyn Classes) -> Type {
    match (left, right) {
        (Type::Error, _) | (_, Type::Error) => Type::Error,
        (Type::Collection(left_kind, left), Type::Collection(right_kind, right)) => {
            let kind =
                if left_kind == right_kind { *left_kind } else { CollectionKind::Collection };
            collection(kind, common_type(left, right, classes))
        }
        _ if conforms(right, left, classes) && *left != Type::Invalid => left.clone(),
        _ if conforms(left, right, classes) => right.clone(),
        (Type::Object(left), Type::Object(right)) => {
            let shared =
                classes.class(*left).lineage.iter().filter(|&&it| classes.is_subclass(*right, it));
            let nearest =
                shared.min_by_key(|&&it| std::cmp::Reverse(classes.class(it).lineage.len()));
            nearest.map_or(Type::Any, |class| Type::Object(*class))
        }
        (Type::Tuple(left), Type::Tuple(right)) => paired(left, right).map_or(Type::Any, |pairs| {
            let common =
                pairs.map(|(name, left, right)| (name.clone(), common_type(left, right, classes)));
            Type::Tuple(common.collect())
        }),
        _ => Type::Any,
    }
}

/// Whether values of the two types could be equal, were all collections of one kind.
pub(super) fn overlap(left: &Type, right: &Type, classes: &dyn Classes) -> bool {
    let may_be_mixed_in = |class: &ClassId| !classes.class(*class).children.is_empty();
    match (left, right) {
        (Type::Collection(_, left), Type::Collection(_, right)) => overlap(left, right, classes),
        (Type::Tuple(left), Type::Tuple(right)) => paired(left, right)
            .is_some_and(|mut pairs| pairs.all(|(_, left, right)| overlap(left, right, classes))),
        (Type::Object(left), Type::Object(right))
            if may_be_mixed_in(left) && may_be_mixed_in(right) =>
        {
            true
        }
        _ => {
            conforms(left, right, classes)
                || common_type(left, right, classes) != Type::Any
                || *left == Type::Any
        }
    }
}

/// The parts of two tuple types side by side, if they have the same names.
fn paired<'a>(
    left: &'a [(Name, Type)],
    right: &'a [(Name, Type)],
) -> Option<impl Iterator<Item = (&'a Name, &'a Type, &'a Type)>> {
    let are_alike = left.iter().map(|part| &part.0).eq(right.iter().map(|part| &part.0));
    are_alike.then(|| left.iter().zip(right).map(|(left, right)| (&left.0, &left.1, &right.1)))
}

pub(super) fn collection(kind: CollectionKind, element: Type) -> Type {
    if element == Type::Error { Type::Error } else { Type::Collection(kind, Arc::new(element)) }
}

pub(super) fn kind_of(ty: &Type) -> Option<CollectionKind> {
    if let Type::Collection(kind, _) = ty { Some(*kind) } else { None }
}

pub(super) fn innermost(ty: &Type) -> &Type {
    if let Type::Collection(_, element) = ty { innermost(element) } else { ty }
}

pub(super) fn core_kind(kind: ocl::CollectionKind) -> CollectionKind {
    match kind {
        ocl::CollectionKind::Collection => CollectionKind::Collection,
        ocl::CollectionKind::Set => CollectionKind::Set,
        ocl::CollectionKind::OrderedSet => CollectionKind::OrderedSet,
        ocl::CollectionKind::Bag => CollectionKind::Bag,
        ocl::CollectionKind::Sequence => CollectionKind::Sequence,
    }
}

fn size(ty: &Type) -> usize {
    match innermost(ty) {
        Type::Tuple(parts) => parts.iter().map(|(_, part)| size(part) + 1).sum(),
        _ => 0,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn resolve_type(&mut self, written: &TypeName) -> Type {
        match &*written.kind {
            TypeNameKind::Named(path) => {
                self.type_named(path).unwrap_or_else(|| Type::Opaque(path.to_string().into()))
            }
            TypeNameKind::Collection(kind, element) => {
                collection(core_kind(*kind), self.resolve_type(element))
            }
            TypeNameKind::Optional(inner) => self.resolve_type(inner),
            TypeNameKind::Tuple(parts) => {
                let part = |part: &ocl::Declaration| {
                    let ty = part.type_name.as_ref().map_or(Type::Any, |ty| self.resolve_type(ty));
                    (part.name.text.clone(), ty)
                };
                let parts = parts.iter().map(part).collect();
                self.tuple_type(parts, written.range)
            }
            TypeNameKind::Generic(path, arguments) => self.type_named(path).unwrap_or_else(|| {
                let classes = self.classes;
                let arguments =
                    arguments.iter().map(|it| self.resolve_type(it).display(classes).to_string());
                Type::Opaque(format!("{path}<{}>", arguments.collect::<Vec<_>>().join(", ")).into())
            }),
            TypeNameKind::Broken => Type::Error,
        }
    }

    pub(super) fn tuple_type(&mut self, mut parts: Vec<(Name, Type)>, range: TextRange) -> Type {
        if parts.iter().any(|(_, part)| *part == Type::Error) {
            return Type::Error;
        }
        parts.sort_by(|left, right| left.0.cmp(&right.0));
        if let Some([(name, _), _]) = parts.array_windows().find(|[left, right]| left.0 == right.0)
        {
            return self
                .mismatch(range, format!("this tuple has two parts named `{name}`"), "Rename one.")
                .ty;
        }
        let ty = Type::Tuple(parts.into());
        self.within_size_limit(ty, range)
    }

    pub(super) fn within_size_limit(&mut self, ty: Type, range: TextRange) -> Type {
        if size(&ty) <= TUPLE_SIZE_LIMIT {
            return ty;
        }
        let message = format!("this tuple has more than {TUPLE_SIZE_LIMIT} parts");
        self.mismatch(range, message, "Use a collection.").ty
    }

    /// A leading package may be left out of a class's name, so it may also be one too many.
    pub(super) fn class_at(&mut self, path: &Path) -> Option<&'a Class> {
        let qualified =
            (!path.qualifiers.is_empty()).then(|| self.classes.class_named(&path.to_string()));
        let class = qualified.flatten().or_else(|| self.classes.class_named(&path.name.text))?;
        self.sink.refer(path.name.range, Symbol::Class(class.id));
        Some(class)
    }

    fn type_named(&mut self, path: &Path) -> Option<Type> {
        let name = &path.name.text;
        let class = ocl_primitive(name).is_none().then(|| self.class_at(path)).flatten();
        class.map(type_of).or_else(|| Some(usual(name)?.ty))
    }

    /// The type that an argument such as that of `oclIsKindOf` names. It must be a known one.
    pub(super) fn type_argument(&mut self, argument: &Expression) -> Type {
        let Some(written) = argument.as_type() else {
            return self
                .mismatch(argument.range, "expected a type", "Name a class or an OCL type.")
                .ty;
        };
        self.known_type(&written, &Type::Any)
    }

    /// Resolves the type declared for a value of type `actual`. A name that means nothing is a slip,
    /// unless the value is opaque too.
    pub(super) fn known_type(&mut self, written: &TypeName, actual: &Type) -> Type {
        let ty = self.resolve_type(written);
        let mut core = written;
        while let TypeNameKind::Collection(_, inner) | TypeNameKind::Optional(inner) = &*core.kind {
            core = inner;
        }
        match (&*core.kind, innermost(&ty), innermost(actual)) {
            (_, _, Type::Opaque(_) | Type::Void | Type::Error) => ty,
            (TypeNameKind::Named(path), Type::Opaque(_), _) => self.unknown_class(&path.name).ty,
            _ => ty,
        }
    }
}
