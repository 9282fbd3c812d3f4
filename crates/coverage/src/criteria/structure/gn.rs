//! `gn`: each specialisation has an instance.

use itertools::Itertools;
use oclave_flow::key_of;
use oclave_model::Symbol;
use oclave_model::ir::{Class, Classes, Expr, ExprKind, Type, TypeOperation};

use super::{Demand, Structure, this};
use crate::{Goal, Population};

pub(super) fn demands(structure: &Structure<'_>) -> Vec<Demand> {
    let demand = |class: &Class| {
        let parents =
            class.parents.iter().map(|&it| format!("`{}`", structure.model.class(it).name));
        Demand {
            key: key_of(&class.name).into(),
            about: vec![Symbol::Class(class.id)],
            description: format!(
                "some {} is of the class `{}`",
                parents.format(" and "),
                class.name
            ),
            goal: Goal::Have(Population::of(class.id, is_instance(class))),
        }
    };
    structure.classes().filter(|class| !class.parents.is_empty()).map(demand).collect()
}

/// An object of a subclass stands in only for a class that can have none of its own.
fn is_instance(class: &Class) -> Expr {
    if !class.is_instantiable() {
        return Expr::boolean(true);
    }
    let (object, ty) = (Box::new(this(class.id)), Type::Object(class.id));
    Expr { kind: ExprKind::TypeOperation(TypeOperation::IsTypeOf, object, ty), ty: Type::Boolean }
}
