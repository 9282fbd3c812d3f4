//! What a test starts from.

use oclave_eval::run::Script;
use oclave_eval::{Configuration, Validator, Value, is_data_type, stored_properties};
use oclave_flow::Vag;
use oclave_model::ir::{Builtin, Classes, Expr, ExprKind, Model, Property, PropertyId};

pub(super) struct Start {
    /// What holds of the machines' objects and of static properties. The rest is the test's to choose.
    pub(super) conditions: Vec<Expr>,
    /// No run depends on that rest.
    pub(super) is_fixed: bool,
}

/// Each static property, and each that a running machine's object stores, with what reads it and its default.
pub(super) fn state_properties<'a>(
    model: &'a Model,
    vag: &Vag,
) -> Vec<(&'a Property, Expr, Option<Expr>)> {
    let subject = vag.variables.first().map(|it| Expr::variable(0, "self", it.declared.ty.clone()));
    let mut found = Vec::new();
    for object in subject.iter().chain(&vag.shape.partners) {
        let Some(class) = object.ty.class() else { continue };
        found.extend(stored_properties(model, class).map(|property| {
            let default = model.default_value(class, property.id).map(|it| it.with_self(object));
            (property, object.clone().navigate(property), default)
        }));
    }
    let statics =
        model.classes().flat_map(|it| &it.properties).filter(|it| it.is_static && !it.is_derived);
    found.extend(statics.map(|property| {
        let kind = ExprKind::Property { source: None, property: property.id, at_pre: false };
        let default = model.default_value(property.id.class, property.id).cloned();
        (property, Expr { kind, ty: property.declared.ty.clone() }, default)
    }));
    found
}

impl Start {
    pub(super) fn new(model: &Model, vag: &Vag) -> Self {
        let Some(class) = vag.context.map(|context| context.class) else {
            return Self { conditions: Vec::new(), is_fixed: true };
        };
        let written = oclave_coverage::written_properties(model, vag);
        let (mut conditions, mut fixed) = (Vec::new(), Vec::<PropertyId>::new());
        for (property, value, default) in state_properties(model, vag) {
            // What the behaviour fills in starts empty, as it does in a new object.
            let is_empty =
                property.declared.multiplicity.lower == 0 && written.contains(&property.id);
            conditions.push(match default {
                Some(default) => Expr::test(Builtin::Equal, [value, default]),
                None if !is_empty => continue,
                None if property.declared.is_collection() => Expr::test(Builtin::IsEmpty, [value]),
                None => Expr::test(Builtin::IsUndefined, [value]),
            });
            fixed.push(property.id);
        }
        let rules = model.classes().flat_map(|it| model.rules(it.id).expressions());
        let mut is_fixed = model.class(class).children.is_empty();
        for expr in vag.graph.node_weights().flat_map(|node| node.expressions()).chain(rules) {
            expr.walk(&mut |part| {
                is_fixed &= match part.kind {
                    ExprKind::Property { property, .. } => {
                        let read = model.property(property);
                        read.is_derived || read.role.is_none() && fixed.contains(&property)
                    }
                    ExprKind::AllInstances { .. } | ExprKind::Now => false,
                    _ => true,
                }
            });
        }
        Self { conditions, is_fixed }
    }
}

/// A new object by itself, if that is a valid configuration.
pub(super) fn alone(model: &Model, vag: &Vag, validator: &Validator<'_>) -> Option<Script> {
    let Some(context) = vag.context else { return Some(Script::default()) };
    if !model.class(context.class).is_instantiable() || is_data_type(model, context.class) {
        return None;
    }
    let mut configuration = Configuration::default();
    let object = configuration.create(model, context.class, "subject".into()).ok()?;
    let is_valid = validator.check(&configuration).is_ok_and(|violations| violations.is_empty());
    is_valid.then(|| Script { configuration, subject: Value::Object(object), ..Script::default() })
}
