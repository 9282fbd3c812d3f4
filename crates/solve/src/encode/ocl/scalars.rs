//! The operations on numbers and strings.

use num_rational::BigRational;
use oclave_eval::{Configuration, Evaluator};
use oclave_model::ir::{Builtin, Classes, Expr, Literal};

use crate::encode::value::{Kind, Shape};
use crate::encode::{Encoder, Symbolic};
use crate::term::{Constant, Sort, Term, Terms};

impl Encoder<'_> {
    /// The caller sees to undefined arguments.
    pub(super) fn on_scalars(
        &mut self,
        builtin: Builtin,
        values: &[Symbolic],
        arguments: &[Expr],
    ) -> Option<Symbolic> {
        let scalar = |value: &Symbolic| match value.shape {
            Shape::Scalar(_, term) => Some(term),
            _ => None,
        };
        let operands = values.iter().map(scalar).collect::<Option<Vec<_>>>()?;
        let result = match (builtin, &values[0].shape) {
            (Builtin::ToString, &Shape::Scalar(kind, term)) => self.text_of(kind, term),
            (_, Shape::Scalar(Kind::Number, _)) => on_numbers(self.terms, builtin, &operands),
            (_, Shape::Scalar(Kind::String, _)) => self.on_strings(builtin, &operands),
            _ => None,
        };
        result.or_else(|| self.computed(builtin, &operands, arguments))
    }

    /// Leaves to the evaluator what has no encoding, if all the operands are known.
    fn computed(
        &self,
        builtin: Builtin,
        operands: &[Term],
        arguments: &[Expr],
    ) -> Option<Symbolic> {
        let literals = operands.iter().zip(arguments).map(|(&operand, argument)| {
            let literal = match (self.terms.as_constant(operand)?, &argument.ty) {
                (Constant::Integer(value), oclave_model::ir::Type::Integer) => {
                    Literal::Integer(value)
                }
                (Constant::String(text), _) => Literal::String(text.into()),
                _ => return None,
            };
            Some(Expr::literal(literal, argument.ty.clone()))
        });
        let expr = Expr::test(builtin, literals.collect::<Option<Vec<_>>>()?);
        let result = Evaluator::new(self.model, &Configuration::default()).evaluate(&expr, &[]);
        Some(self.constant(&result.ok()?.value))
    }

    fn text_of(&self, kind: Kind, term: Term) -> Option<Symbolic> {
        let terms = self.terms;
        Some(Symbolic::string(match kind {
            Kind::String => term,
            Kind::Boolean => terms.ite(term, terms.string("true"), terms.string("false")),
            Kind::Enum(class) => {
                let literals = self.model.class(class).literals.iter().enumerate();
                literals.fold(terms.string(""), |rest, (index, name)| {
                    terms.ite(terms.equal(term, terms.integer(index)), terms.string(name), rest)
                })
            }
            Kind::Number | Kind::Object => return None,
        }))
    }

    fn on_strings(&mut self, builtin: Builtin, operands: &[Term]) -> Option<Symbolic> {
        let (terms, one) = (self.terms, self.terms.integer(1));
        let substring = |text, first, last| {
            let offset = terms.subtract(first, one);
            let fits = terms.and(
                terms.less_or_equal(one, first),
                terms.between(first, last, terms.length(text)),
            );
            Symbolic::string(terms.substring(text, offset, terms.subtract(last, offset)))
                .invalid_if(terms, terms.not(fits))
        };
        Some(match (builtin, operands) {
            (Builtin::Length | Builtin::Size, &[text]) => Symbolic::number(terms.length(text)),
            (Builtin::ToBoolean, &[text]) => {
                Symbolic::boolean(terms.equal(text, terms.string("true")))
            }
            (Builtin::Substring, &[text, first, last]) => substring(text, first, last),
            (Builtin::CharacterAt, &[text, place]) => substring(text, place, place),
            (_, &[_, other]) if terms.sort(other) != Sort::String => return None,
            (Builtin::Concat | Builtin::Add, &[left, right]) => {
                Symbolic::string(terms.concat(left, right))
            }
            (Builtin::Find, &[text, part]) => Symbolic::number(self.position_of(text, part)),
            (_, &[left, right]) => compared(terms, builtin, left, right)?,
            _ => return None,
        })
    }

    /// Where `part` first occurs, from 1, or else 0.
    fn position_of(&mut self, text: Term, part: Term) -> Term {
        let (terms, zero) = (self.terms, self.terms.integer(0));
        let (offset, length) =
            (terms.fresh_function(&self.scope, Sort::Integer), terms.length(part));
        let occurs = terms.and(terms.contains(text, part), terms.less(zero, terms.length(text)));
        let before = terms.substring(text, zero, terms.sum([offset, length, terms.integer(-1)]));
        let is_first = terms.or(terms.equal(offset, zero), terms.not(terms.contains(before, part)));
        let is_there = terms.equal(terms.substring(text, offset, length), part);
        self.assume(
            terms.implies(
                occurs,
                terms.all([terms.less_or_equal(zero, offset), is_there, is_first]),
            ),
        );
        terms.ite(occurs, terms.add(offset, terms.integer(1)), zero)
    }
}

fn compared(terms: &Terms, builtin: Builtin, left: Term, right: Term) -> Option<Symbolic> {
    Some(Symbolic::boolean(match builtin {
        Builtin::Less => terms.less(left, right),
        Builtin::LessOrEqual => terms.less_or_equal(left, right),
        Builtin::Greater => terms.less(right, left),
        Builtin::GreaterOrEqual => terms.less_or_equal(right, left),
        _ => return None,
    }))
}

fn on_numbers(terms: &Terms, builtin: Builtin, operands: &[Term]) -> Option<Symbolic> {
    let zero = terms.integer(0);
    let all_are = |sorts: &[Sort]| operands.iter().all(|&it| sorts.contains(&terms.sort(it)));
    let quotient = |result, divisor| {
        Some(Symbolic::number(result).invalid_if(terms, terms.equal(divisor, zero)))
    };
    // Towards zero, where the solver's own division is Euclidean.
    let truncated = |left, right| {
        let negative = terms.negate(terms.divide(terms.negate(left), right));
        terms.ite(terms.less(left, zero), negative, terms.divide(left, right))
    };
    Some(Symbolic::number(match (builtin, operands) {
        _ if !all_are(&[Sort::Integer, Sort::Real]) => return None,
        (Builtin::Div | Builtin::Mod, _) if !all_are(&[Sort::Integer]) => return None,
        (Builtin::Negate, &[number]) => terms.negate(number),
        (Builtin::Abs, &[number]) => {
            terms.ite(terms.less(number, zero), terms.negate(number), number)
        }
        (Builtin::Floor | Builtin::ToInteger, &[number]) => terms.floor(number),
        (Builtin::Round, &[number]) => {
            terms.floor(terms.add(number, terms.real(BigRational::new(1.into(), 2.into()))))
        }
        (Builtin::ToReal, &[number]) => terms.to_real(number),
        (Builtin::Add, &[left, right]) => terms.add(left, right),
        (Builtin::Subtract, &[left, right]) => terms.subtract(left, right),
        (Builtin::Multiply, &[left, right]) => terms.multiply(left, right),
        (Builtin::Max, &[left, right]) => terms.ite(terms.less(left, right), right, left),
        (Builtin::Min, &[left, right]) => terms.ite(terms.less(right, left), right, left),
        (Builtin::Divide, &[left, right]) => {
            return quotient(terms.divide(terms.to_real(left), right), right);
        }
        (Builtin::Div, &[left, right]) => return quotient(truncated(left, right), right),
        (Builtin::Mod, &[left, right]) => {
            return quotient(
                terms.subtract(left, terms.multiply(truncated(left, right), right)),
                right,
            );
        }
        (_, &[left, right]) => return compared(terms, builtin, left, right),
        _ => return None,
    }))
}
