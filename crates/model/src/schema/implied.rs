//! The OCL that association classes, qualifiers and composition stand for.

use std::sync::Arc;

use crate::Name;
use crate::ir::{
    Builtin, ClassId, Classes, Clause, CollectionKind, Expr, ExprKind, Iteration, Literal,
    Property, PropertyId, Rules, Type, TypeOperation, Variable,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Implied {
    /// `role` is `link.far`.
    ThroughLink {
        role: PropertyId,
        link: PropertyId,
        far: PropertyId,
    },
    /// One link object joins each pair.
    UniqueLink {
        link: PropertyId,
        far: PropertyId,
    },
    /// At most `upper` objects share a value of the qualifier.
    Qualified {
        role: PropertyId,
        upper: u32,
    },
    OneOwner(Arc<[PropertyId]>),
    /// Following these roles never leads back. `common` is an ancestor of every owner.
    NoCycle {
        roles: Arc<[PropertyId]>,
        common: Option<ClassId>,
    },
    /// The opposite of a derived role.
    Inverse(PropertyId),
}

impl Implied {
    /// The role at whose declaration its invariant is reported, if it is one.
    pub(crate) fn invariant_at(&self) -> Option<PropertyId> {
        match self {
            Self::UniqueLink { link: role, .. } | Self::Qualified { role, .. } => Some(*role),
            Self::OneOwner(roles) | Self::NoCycle { roles, .. } => roles.first().copied(),
            Self::ThroughLink { .. } | Self::Inverse(_) => None,
        }
    }

    pub(crate) fn add_to(&self, rules: &mut Rules, class: ClassId, classes: &dyn Classes) {
        let this = Expr::variable(0, "self", Type::Object(class));
        let get = |id: &PropertyId| classes.property(*id);
        let mut invariant = |name: String, expr| {
            rules.invariants.push(Clause { name: Some(name.into()), expr });
        };
        match self {
            Self::UniqueLink { link, far } => {
                let links = this.navigate(get(link));
                let target = element(&links, 0).navigate(get(far));
                let expr = iterate(Iteration::IsUnique, links, target, Type::Boolean);
                invariant(format!("{}_is_unique_per_{}", get(link).name, get(far).name), expr);
            }
            Self::Qualified { role, upper } => {
                let expr = qualified(this, get(role), *upper, classes);
                invariant(format!("{}_by_qualifier", get(role).name), expr);
            }
            Self::OneOwner(owners) => {
                let size = |id| {
                    Expr::builtin(
                        Builtin::Size,
                        [as_set(this.clone().navigate(get(id)))],
                        Type::Integer,
                    )
                };
                let total =
                    combine(owners.iter().map(size).collect(), Builtin::Add, &Type::Integer);
                invariant(
                    "one_owner".into(),
                    Expr::test(Builtin::LessOrEqual, [total, Expr::integer(1)]),
                );
            }
            Self::NoCycle { roles, common } => {
                let roles: Vec<_> = roles.iter().map(get).collect();
                invariant("no_ownership_cycle".into(), no_cycle(this, &roles, *common, classes));
            }
            Self::ThroughLink { role, link, far } => {
                rules
                    .derivations
                    .insert(*role, through_link(this.navigate(get(link)), get(far), get(role)));
            }
            Self::Inverse(role) => {
                rules
                    .derivations
                    .extend(inverse(this, get(role), classes).map(|expr| (*role, expr)));
            }
        }
    }
}

const ELEMENT: Name = Name::new_static("each");

fn local(slot: u32, ty: Type) -> Expr {
    Expr { kind: ExprKind::Local(Variable { slot, name: ELEMENT }), ty }
}

fn element(source: &Expr, slot: u32) -> Expr {
    local(slot, source.ty.element().clone())
}

fn iterate(iteration: Iteration, source: Expr, body: Expr, ty: Type) -> Expr {
    let (source, body) = (Box::new(source), Box::new(body));
    Expr { kind: ExprKind::Iterate { iteration, source, element: ELEMENT, body }, ty }
}

fn set_of(element: Type) -> Type {
    Type::Collection(CollectionKind::Set, Arc::new(element))
}

fn as_set(value: Expr) -> Expr {
    let ty = set_of(value.ty.element().clone());
    match value.ty {
        Type::Collection(CollectionKind::Set, _) => value,
        Type::Collection(..) => Expr::builtin(Builtin::AsSet, [value], ty),
        _ => Expr::builtin(Builtin::OclAsSet, [value], ty),
    }
}

fn choose(condition: Expr, then: Expr, otherwise: Expr, ty: Type) -> Expr {
    Expr { kind: ExprKind::If(Box::new([condition, then, otherwise])), ty }
}

fn null() -> Expr {
    Expr::literal(Literal::Null, Type::Void)
}

/// Joins one or more terms in a balanced tree, so that many of them do not nest deeply.
fn combine(mut terms: Vec<Expr>, builtin: Builtin, ty: &Type) -> Expr {
    if terms.len() < 2 {
        return terms.pop().unwrap_or(Expr::ERROR);
    }
    let right = terms.split_off(terms.len() / 2);
    Expr::builtin(builtin, [terms, right].map(|half| combine(half, builtin, ty)), ty.clone())
}

/// Converts a collection to the kind that `ty` has.
fn convert(value: Expr, ty: &Type) -> Expr {
    let builtin = match ty {
        _ if value.ty == *ty => return value,
        Type::Collection(CollectionKind::OrderedSet, _) => Builtin::AsOrderedSet,
        Type::Collection(CollectionKind::Sequence, _) => Builtin::AsSequence,
        Type::Collection(CollectionKind::Bag, _) => Builtin::AsBag,
        _ => Builtin::AsSet,
    };
    Expr::builtin(builtin, [value], ty.clone())
}

fn through_link(links: Expr, far: &Property, role: &Property) -> Expr {
    let ty = &role.declared.ty;
    let Type::Collection(kind, _) = links.ty else {
        let is_absent = Expr::test(Builtin::IsUndefined, [links.clone()]);
        return choose(is_absent, null(), links.navigate(far), ty.clone());
    };
    let kind = if kind.is_ordered() { CollectionKind::Sequence } else { CollectionKind::Bag };
    let target = element(&links, 0).navigate(far);
    let collected = Type::Collection(kind, Arc::new(target.ty.clone()));
    convert(iterate(Iteration::Collect, links, target, collected), ty)
}

fn qualified(this: Expr, role: &Property, upper: u32, classes: &dyn Classes) -> Expr {
    let members = this.navigate(role);
    let key = |slot| {
        let keys =
            role.role.iter().flat_map(|role| &role.qualifiers).map(|&id| classes.property(id));
        let mut parts: Vec<_> =
            keys.map(|key| (key.name.clone(), element(&members, slot).navigate(key))).collect();
        if parts.len() == 1 {
            return parts.remove(0).1;
        }
        parts.sort_by(|left, right| left.0.cmp(&right.0));
        let ty =
            Type::Tuple(parts.iter().map(|(name, part)| (name.clone(), part.ty.clone())).collect());
        Expr { kind: ExprKind::Tuple(parts), ty }
    };
    if upper == 1 {
        return iterate(Iteration::IsUnique, members.clone(), key(0), Type::Boolean);
    }
    let is_same = Expr::test(Builtin::Equal, [key(1), key(0)]);
    let same = iterate(Iteration::Select, members.clone(), is_same, members.ty.clone());
    let count = Expr::builtin(Builtin::Size, [same], Type::Integer);
    let fits = Expr::test(Builtin::LessOrEqual, [count, Expr::integer(upper)]);
    iterate(Iteration::ForAll, members, fits, Type::Boolean)
}

fn no_cycle(
    this: Expr,
    roles: &[&Property],
    common: Option<ClassId>,
    classes: &dyn Classes,
) -> Expr {
    let each = local(0, common.map_or(Type::Any, Type::Object));
    let set = set_of(each.ty.clone());
    let [start, next] = [&this, &each].map(|part| {
        let owners = roles.iter().map(|role| owners_by(role, part, &set, classes));
        combine(owners.collect(), Builtin::Union, &set)
    });
    Expr::test(Builtin::Excludes, [iterate(Iteration::Closure, start, next, set), this])
}

/// The objects in that role of `part`, and none if `part` is of a class that lacks the role.
fn owners_by(role: &Property, part: &Expr, set: &Type, classes: &dyn Classes) -> Expr {
    if part.ty.class().is_some_and(|class| classes.is_subclass(class, role.id.class)) {
        return as_set(part.clone().navigate(role));
    }
    let holder = Type::Object(role.id.class);
    let operate = |operation, ty| Expr {
        kind: ExprKind::TypeOperation(operation, Box::new(part.clone()), holder.clone()),
        ty,
    };
    let owners = as_set(operate(TypeOperation::AsType, holder.clone()).navigate(role));
    let none =
        Expr { kind: ExprKind::Collection(CollectionKind::Set, Vec::new()), ty: set.clone() };
    choose(operate(TypeOperation::IsKindOf, Type::Boolean), owners, none, set.clone())
}

fn inverse(this: Expr, role: &Property, classes: &dyn Classes) -> Option<Expr> {
    let derived = classes.property(role.role.as_ref()?.opposite);
    let class = derived.id.class;
    let all = Expr {
        kind: ExprKind::AllInstances { class, at_pre: false },
        ty: set_of(Type::Object(class)),
    };
    let leads_here =
        Expr::test(Builtin::Includes, [as_set(element(&all, 0).navigate(derived)), this]);
    let ty = &role.declared.ty;
    if role.declared.is_collection() {
        return Some(convert(iterate(Iteration::Select, all.clone(), leads_here, all.ty), ty));
    }
    let exists = iterate(Iteration::Exists, all.clone(), leads_here.clone(), Type::Boolean);
    Some(choose(exists, iterate(Iteration::Any, all, leads_here, ty.clone()), null(), ty.clone()))
}
