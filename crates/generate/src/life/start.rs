//! What a test starts from.

use oclave_eval::run::Script;
use oclave_eval::{Configuration, Validator, Value, is_data_type, stored_properties};
use oclave_flow::Vag;
use oclave_model::ir::{Builtin, Classes, Expr, ExprKind, Model, Property, PropertyId};

pub(super) struct Start {
    /// What holds of the object under test and of static properties. The rest is the test's to choose.
    pub(super) conditions: Vec<Expr>,
    /// No run depends on that rest.
    pub(super) is_fixed: bool,
}

/// Reads a static property, or one of the object under test.
pub(super) fn reading(vag: &Vag, property: &Property) -> Expr {
    let subject = &vag.variables[0];
    let source = Expr::variable(0, subject.name.clone(), subject.declared.ty.clone());
    let source = (!property.is_static).then(|| Box::new(source));
    let kind = ExprKind::Property { source, property: property.id, at_pre: false };
    Expr { kind, ty: property.declared.ty.clone() }
}

impl Start {
    pub(super) fn new(model: &Model, vag: &Vag) -> Self {
        let Some(class) = vag.context.map(|context| context.class) else {
            return Self { conditions: Vec::new(), is_fixed: true };
        };
        let written = oclave_coverage::written_properties(model, vag);
        let statics = model
            .classes()
            .flat_map(|it| &it.properties)
            .filter(|it| it.is_static && !it.is_derived);
        let (mut conditions, mut fixed) = (Vec::new(), Vec::<PropertyId>::new());
        for property in stored_properties(model, class).chain(statics) {
            let owner = if property.is_static { property.id.class } else { class };
            let value = reading(vag, property);
            // What the behaviour fills in starts empty, as it does in a new object.
            let is_empty =
                property.declared.multiplicity.lower == 0 && written.contains(&property.id);
            conditions.push(match model.default_value(owner, property.id) {
                Some(default) => Expr::test(Builtin::Equal, [value, default.clone()]),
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
