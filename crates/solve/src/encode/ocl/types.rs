//! Type tests and casts.

use oclave_model::ir::{Type, TypeOperation};

use crate::encode::fresh::scalar_kind;
use crate::encode::value::{Kind, Shape};
use crate::encode::{Encoder, Symbolic};
use crate::term::Term;

impl Encoder<'_> {
    pub(super) fn type_operation(
        &self,
        operation: TypeOperation,
        (source, declared): (&Symbolic, &Type),
        wanted: &Type,
    ) -> Option<Symbolic> {
        let terms = self.terms;
        let is_exact = matches!(operation, TypeOperation::IsTypeOf | TypeOperation::SelectByType);
        let passes =
            |value: &Symbolic, declared| self.passes((&value.shape, declared), wanted, is_exact);
        Some(match (operation, &source.shape) {
            (TypeOperation::AsType, _) if declared == wanted => source.clone(),
            (TypeOperation::AsType, _) => match passes(source, declared)? {
                Term::FALSE => {
                    Symbolic::NULL.invalid_if(terms, terms.implies(source.null, source.invalid))
                }
                passes => {
                    source.clone().invalid_if(terms, terms.not(terms.or(source.null, passes)))
                }
            },
            (TypeOperation::IsKindOf | TypeOperation::IsTypeOf, _) => {
                Symbolic::boolean(passes(source, declared)?)
                    .invalid_if(terms, source.undefined(terms))
            }
            (_, Shape::Collection(all)) => {
                let test =
                    |it: &Symbolic| Some(terms.and_not(passes(it, declared.element())?, it.null));
                Symbolic::from(self.filtered(all, test)?).invalid_if(terms, source.undefined(terms))
            }
            _ => Symbolic::INVALID,
        })
    }

    /// Whether a defined value of a declared type is of the wanted one.
    fn passes(
        &self,
        (shape, declared): (&Shape, &Type),
        wanted: &Type,
        is_exact: bool,
    ) -> Option<Term> {
        let is_whole = |ty: &Type| matches!(ty, Type::Integer | Type::Date | Type::Instant);
        Some(match (shape, wanted) {
            (Shape::Nothing, _) => Term::FALSE,
            (_, Type::Any) => (!is_exact).into(),
            (_, Type::Object(class)) if is_exact => self.is_type_of(&shape.clone().into(), *class),
            (_, Type::Object(class)) => self.is_kind_of(&shape.clone().into(), *class),
            (Shape::Scalar(Kind::Number, _), Type::Real) if !is_exact => Term::TRUE,
            // The encoding does not keep whole Reals apart from Integers.
            (Shape::Scalar(Kind::Number, _), _) => {
                is_whole(declared).then(|| is_whole(wanted))?.into()
            }
            (Shape::Scalar(kind, _), _) => {
                scalar_kind(wanted).is_some_and(|it| it.0 == *kind).into()
            }
            _ => return None,
        })
    }
}
