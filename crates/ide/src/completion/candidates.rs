//! The names that fit where the type checker sought one.

use itertools::Itertools;
use oclave_model::check::library_operations;
use oclave_model::ir::{Class, ClassId, Classes, Operation, Property, Type};
use oclave_model::{Missing, Sought};

use super::{Completion, Kind};
use crate::describe::{declared, parameters};

pub(crate) fn candidates(classes: &dyn Classes, missing: &Missing) -> Vec<Completion> {
    let properties = |class| classes.all_properties(class).into_iter();
    let all: Vec<_> = match &missing.sought {
        Sought::Class => class_names(classes).collect(),
        Sought::Property(class) => properties(*class).map(|it| property(classes, it)).collect(),
        Sought::Operation(class) => {
            operations(classes, *class).map(|it| operation(classes, it)).collect()
        }
        Sought::Member(ty) => members(classes, ty).chain(library(classes, ty)).collect(),
        Sought::Static(class) => {
            let values =
                properties(*class).filter(|it| it.is_static).map(|it| property(classes, it));
            let calls = operations(classes, *class).filter(|it| it.is_static);
            let every = Completion::call("allInstances", Vec::new(), None);
            let calls = calls.map(|it| operation(classes, it)).chain([every]);
            literals(classes.class(*class)).chain(values).chain(calls).collect()
        }
        Sought::Value { variables, sources } => {
            let typed = |name: &str, ty: &Type| {
                Completion::new(name, Kind::Variable).detailed(ty.display(classes))
            };
            let expected = missing.hint.iter().flat_map(|hint| match hint {
                Type::Enum(class) => literals(classes.class(*class)).collect(),
                _ => Vec::new(),
            });
            let variables = variables.iter().rev().map(|(name, ty)| typed(name, ty));
            let members = sources.iter().flat_map(|ty| members(classes, ty));
            let this = sources.last().map(|ty| typed("self", ty));
            expected.chain(variables).chain(members).chain(this).collect()
        }
    };
    all.into_iter()
        .unique_by(|it| (it.label.clone(), it.parameters.as_ref().map(Vec::len)))
        .collect()
}

pub(super) fn class_names(classes: &dyn Classes) -> impl Iterator<Item = Completion> + use<> {
    classes.class_names().into_iter().map(|name| Completion::new(&name, Kind::Class))
}

fn literals(class: &Class) -> impl Iterator<Item = Completion> {
    class.literals.iter().map(|name| Completion::new(name, Kind::Literal).detailed(&class.name))
}

pub(super) fn operations(
    classes: &dyn Classes,
    class: ClassId,
) -> impl Iterator<Item = &Operation> {
    classes.class(class).lineage.iter().flat_map(|&owner| &classes.class(owner).operations)
}

/// What an expression can read.
fn members(classes: &dyn Classes, ty: &Type) -> impl Iterator<Item = Completion> + use<> {
    let all: Vec<_> = match ty {
        Type::Object(class) => {
            let queries = operations(classes, *class).filter(|it| it.is_query);
            let properties =
                classes.all_properties(*class).into_iter().map(|it| property(classes, it));
            properties.chain(queries.map(|it| operation(classes, it))).collect()
        }
        Type::Tuple(parts) => (parts.iter())
            .map(|(name, ty)| Completion::new(name, Kind::Property).detailed(ty.display(classes)))
            .collect(),
        _ => Vec::new(),
    };
    all.into_iter()
}

fn library(classes: &dyn Classes, ty: &Type) -> impl Iterator<Item = Completion> {
    library_operations(ty).into_iter().map(|it| {
        let parameters = it.parameters.into_iter().map(String::from).collect();
        Completion::call(it.name, parameters, it.result.map(|ty| ty.display(classes).to_string()))
    })
}

pub(super) fn property(classes: &dyn Classes, property: &Property) -> Completion {
    Completion::new(&property.name, Kind::Property).detailed(declared(classes, &property.declared))
}

pub(super) fn operation(classes: &dyn Classes, operation: &Operation) -> Completion {
    let result = operation.result.as_ref().map(|result| declared(classes, result));
    Completion::call(&operation.name, parameters(classes, operation), result)
}
