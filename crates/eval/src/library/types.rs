//! Type tests and casts.

use oclave_model::ir::{ClassId, Classes, CollectionKind, Model, Type, TypeOperation};

use crate::Value;

/// `class_of` gives the class of an object or an instance of a data type.
pub(crate) fn type_operation(
    operation: TypeOperation,
    (source, ty): (Value, &Type),
    model: &Model,
    class_of: &dyn Fn(&Value) -> Option<ClassId>,
) -> Value {
    let is_exact = matches!(operation, TypeOperation::IsTypeOf | TypeOperation::SelectByType);
    let test = TypeTest { model, class_of, is_exact };
    match (operation, source) {
        (TypeOperation::AsType, source) if test.passes(&source, ty) => source,
        (TypeOperation::IsKindOf | TypeOperation::IsTypeOf, source) if !source.is_undefined() => {
            test.passes(&source, ty).into()
        }
        (TypeOperation::SelectByKind | TypeOperation::SelectByType, Value::Collection(source)) => {
            let items = source.items().iter().filter(|x| !x.is_null() && test.passes(x, ty));
            Value::collection(source.kind(), items.cloned().collect())
        }
        _ => Value::Invalid,
    }
}

struct TypeTest<'a> {
    model: &'a Model,
    class_of: &'a dyn Fn(&Value) -> Option<ClassId>,
    is_exact: bool,
}

impl TypeTest<'_> {
    fn passes(&self, value: &Value, ty: &Type) -> bool {
        match (value, ty) {
            (Value::Null, _) => true,
            (_, Type::Any) => !self.is_exact,
            (Value::Integer(_) | Value::BigInteger(_), Type::Real) => !self.is_exact,
            (
                Value::Integer(_) | Value::BigInteger(_),
                Type::Integer | Type::Date | Type::Instant,
            )
            | (Value::Boolean(_), Type::Boolean)
            | (Value::Real(_), Type::Real)
            | (Value::String(_), Type::String | Type::Opaque(_)) => true,
            (Value::Enum(class, _), Type::Enum(wanted)) => class == wanted,
            (_, Type::Object(wanted)) => (self.class_of)(value).is_some_and(|class| {
                class == *wanted || !self.is_exact && self.model.is_subclass(class, *wanted)
            }),
            (Value::Collection(collection), Type::Collection(kind, element)) => {
                let is_general = *kind == CollectionKind::Collection && !self.is_exact;
                (is_general || collection.kind() == *kind)
                    && collection.items().iter().all(|item| self.passes(item, element))
            }
            (Value::Tuple(parts), Type::Tuple(types)) => {
                let mut pairs = parts.iter().zip(types.iter());
                parts.len() == types.len()
                    && pairs
                        .all(|((name, part), (other, ty))| name == other && self.passes(part, ty))
            }
            _ => false,
        }
    }
}
