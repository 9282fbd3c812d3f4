//! Literals of primitives, enums, collections, tuples and data types.

use num_bigint::BigInt;
use num_rational::BigRational;
use oclave_syntax::ocl::{self, Binding, CollectionItem, Identifier, Path, TypeName};

use super::expression::NULL;
use super::types::{collection, core_kind};
use super::{Checker, common_type};
use crate::ir::{Class, ClassKind, Declared, Expr, ExprKind, Literal, Part, Type};
use crate::{Symbol, TextRange};

/// The most digits in a number, and its greatest exponent.
const DIGIT_LIMIT: usize = 4_000;

fn read_integer(text: &str) -> Option<BigInt> {
    if let Ok(small) = text.parse::<u64>() {
        return Some(small.into());
    }
    let (digits, radix) =
        text.strip_prefix("0x").or(text.strip_prefix("0X")).map_or((text, 10), |hex| (hex, 16));
    (digits.len() <= DIGIT_LIMIT).then(|| BigInt::parse_bytes(digits.as_bytes(), radix))?
}

fn read_real(text: &str) -> Option<BigRational> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent =
        exponent.parse::<i32>().ok().filter(|it| it.unsigned_abs() as usize <= DIGIT_LIMIT)?;
    let digits = BigRational::from(read_integer(&[whole, fraction].concat())?);
    Some(digits * BigRational::from(BigInt::from(10)).pow(exponent - fraction.len() as i32))
}

/// What a property holds when it holds nothing: `null`, or an empty collection.
pub(super) fn nothing(ty: &Type) -> Expr {
    match ty {
        Type::Collection(kind, _) => {
            let kind = (*kind).max(crate::ir::CollectionKind::Set);
            Expr {
                kind: ExprKind::Collection(kind, Vec::new()),
                ty: collection(kind, ty.element().clone()),
            }
        }
        _ => NULL,
    }
}

impl Checker<'_> {
    pub(super) fn literal(
        &mut self,
        literal: &ocl::Literal,
        range: TextRange,
        hint: Option<&Type>,
    ) -> Expr {
        let number = match literal {
            ocl::Literal::Boolean(value) => return Expr::boolean(*value),
            ocl::Literal::Null => return NULL,
            ocl::Literal::Invalid => return Expr::literal(Literal::Invalid, Type::Invalid),
            // A string is the only way to write an opaque value.
            ocl::Literal::String(text) => {
                let opaque = hint.filter(|hint| matches!(hint, Type::Opaque(_)));
                return Expr::literal(
                    Literal::String(text.clone()),
                    opaque.cloned().unwrap_or(Type::String),
                );
            }
            ocl::Literal::Unlimited => {
                return self.mismatch(
                    range,
                    "`*` is not supported as a value",
                    "Write a number or `null`.",
                );
            }
            ocl::Literal::Integer(text) => read_integer(text).map(Expr::integer),
            ocl::Literal::Real(text) => read_real(text)
                .map(|value| Expr::literal(Literal::Real(Box::new(value)), Type::Real)),
        };
        number.unwrap_or_else(|| {
            self.mismatch(
                range,
                format!("this number has more than {DIGIT_LIMIT} digits"),
                "Write a shorter one.",
            )
        })
    }

    pub(super) fn enum_literal(&mut self, class: &Class, name: &Identifier) -> Option<Expr> {
        let index = class.literals.iter().position(|literal| *literal == name.text)? as u32;
        self.sink.refer(name.range, Symbol::EnumLiteral(class.id, index));
        Some(Expr::literal(Literal::Enum(class.id, index), Type::Enum(class.id)))
    }

    /// `#gold`
    pub(super) fn marked_enum_literal(&mut self, name: &Identifier, hint: Option<&Type>) -> Expr {
        let candidates = match hint {
            Some(Type::Error) => return Expr::ERROR,
            Some(Type::Enum(class)) => vec![self.classes.class(*class)],
            _ => self.enums_with(&name.text),
        };
        match candidates[..] {
            [class] => {
                self.enum_literal(class, name).unwrap_or_else(|| self.unknown_static(class, name))
            }
            [] => self.unknown(
                name,
                format!("no enum has a literal `{}`", name.text),
                [],
                "Add it to an enum.",
            ),
            [first, ..] => {
                let help = format!("Name the enum, as in `{}::{}`.", first.name, name.text);
                self.unknown(
                    name,
                    format!("several enums have a literal `{}`", name.text),
                    [],
                    &help,
                )
            }
        }
    }

    pub(super) fn collection_literal(
        &mut self,
        kind: ocl::CollectionKind,
        written: Option<&TypeName>,
        items: &[CollectionItem],
        hint: Option<&Type>,
    ) -> Expr {
        let declared = written.map(|written| self.known_type(written, &Type::Any));
        let hint =
            if let Some(Type::Collection(_, element)) = hint { Some(&**element) } else { None };
        let mut element = None;
        let mut parts = Vec::with_capacity(items.len());
        for item in items {
            let part = match (&item.last, &declared) {
                (Some(last), _) => Part::Range(
                    self.expect(&item.first, &Type::Integer),
                    self.expect(last, &Type::Integer),
                ),
                (None, Some(declared)) => Part::Item(self.expect(&item.first, declared)),
                (None, None) => Part::Item(self.infer(&item.first, hint.or(element.as_ref()))),
            };
            let (Part::Item(first) | Part::Range(first, _)) = &part;
            element =
                Some(common_type(element.as_ref().unwrap_or(&first.ty), &first.ty, self.classes));
            parts.push(part);
        }
        let element = declared.or(element).or_else(|| hint.cloned()).unwrap_or(Type::Void);
        Expr {
            kind: ExprKind::Collection(core_kind(kind), parts),
            ty: collection(core_kind(kind), element),
        }
    }

    pub(super) fn tuple(
        &mut self,
        parts: &[Binding],
        range: TextRange,
        hint: Option<&Type>,
    ) -> Expr {
        let hints = match hint {
            Some(Type::Object(class)) if self.classes.class(*class).kind == ClassKind::DataType => {
                return self.data_value(self.classes.class(*class), parts, range);
            }
            Some(Type::Tuple(hints)) => &hints[..],
            _ => &[],
        };
        let (mut values, mut types) = (Vec::new(), Vec::new());
        for part in parts {
            let hint = hints.iter().find(|(name, _)| *name == part.name.text);
            let (value, ty) = self.bound_value(part, hint.map(|(_, ty)| ty));
            values.push((part.name.text.clone(), value));
            types.push((part.name.text.clone(), ty));
        }
        values.sort_by(|left, right| left.0.cmp(&right.0));
        Expr { kind: ExprKind::Tuple(values), ty: self.tuple_type(types, range) }
    }

    /// `Money{amount = 5}`
    pub(super) fn record(&mut self, path: &Path, parts: &[Binding]) -> Expr {
        match self.class_at(path) {
            Some(class) if class.kind == ClassKind::DataType => {
                self.data_value(class, parts, path.range())
            }
            Some(class) => {
                let message = format!("`{}` is not a data type, so it has no literals", class.name);
                self.mismatch(
                    path.range(),
                    message,
                    "Mark it `<<dataType>>`, or refer to an object.",
                )
            }
            None => self.unknown_class(&path.name),
        }
    }

    fn data_value(&mut self, class: &Class, parts: &[Binding], range: TextRange) -> Expr {
        let mut properties = self.classes.all_properties(class.id);
        properties.retain(|property| !property.is_static && !property.is_derived);
        let mut values = Vec::with_capacity(properties.len());
        for Binding { name, value, .. } in parts {
            let Some(index) = properties.iter().position(|property| property.name == name.text)
            else {
                let message = format!("`{}` has no further attribute `{}`", class.name, name.text);
                let known = properties.iter().map(|property| property.name.clone());
                return self.unknown(name, message, known, "Give each attribute once.");
            };
            let property = properties.remove(index);
            self.sink.refer(name.range, Symbol::Property(property.id));
            values.push((name.text.clone(), self.expect(value, &property.declared.ty)));
        }
        let may_be_empty = |declared: &Declared| declared.multiplicity.lower == 0;
        if let Some(missing) = properties.iter().find(|property| !may_be_empty(&property.declared))
        {
            let message = format!("this `{}` has no value for `{}`", class.name, missing.name);
            return self.mismatch(range, message, "Give every attribute that is not optional.");
        }
        values.extend(
            properties
                .iter()
                .map(|property| (property.name.clone(), nothing(&property.declared.ty))),
        );
        values.sort_by(|left, right| left.0.cmp(&right.0));
        Expr { kind: ExprKind::Tuple(values), ty: Type::Object(class.id) }
    }
}
