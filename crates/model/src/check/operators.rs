//! Prefix and infix operators.

use oclave_syntax::ocl::{BinaryOperator, Expression, UnaryOperator};

use super::Checker;
use super::types::{common_type, kind_of, overlap};
use crate::ir::{Builtin, CollectionKind, Expr, ExprKind, Type};
use crate::{Code, Diagnostic, TextRange};

pub(super) const OPAQUE_HELP: &str =
    "An undeclared type has only `=` and `<>`. Declare it as a class, or use another type.";

pub(super) fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Integer | Type::Real)
}

pub(super) fn is_ordered(ty: &Type) -> bool {
    is_number(ty) || matches!(ty, Type::String | Type::Date | Type::Instant)
}

/// Whether the type says nothing of its values, which are `null` or `invalid` if there are any.
pub(super) fn is_vacant(ty: &Type) -> bool {
    matches!(ty, Type::Void | Type::Invalid)
}

fn builtin_for(operator: BinaryOperator) -> Builtin {
    match operator {
        BinaryOperator::Implies => Builtin::Implies,
        BinaryOperator::Xor => Builtin::Xor,
        BinaryOperator::Or => Builtin::Or,
        BinaryOperator::And => Builtin::And,
        BinaryOperator::Equal => Builtin::Equal,
        BinaryOperator::NotEqual => Builtin::NotEqual,
        BinaryOperator::Less => Builtin::Less,
        BinaryOperator::LessOrEqual => Builtin::LessOrEqual,
        BinaryOperator::Greater => Builtin::Greater,
        BinaryOperator::GreaterOrEqual => Builtin::GreaterOrEqual,
        BinaryOperator::Add => Builtin::Add,
        BinaryOperator::Subtract => Builtin::Subtract,
        BinaryOperator::Multiply => Builtin::Multiply,
        BinaryOperator::Divide => Builtin::Divide,
        BinaryOperator::Div => Builtin::Div,
        BinaryOperator::Mod => Builtin::Mod,
    }
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, tree: &Expression) -> Expr {
        if operator == UnaryOperator::Not {
            return Expr::test(Builtin::Not, [self.expect(tree, &Type::Boolean)]);
        }
        let operand = self.infer(tree, None);
        let operand = self.require(operand, &Type::Real, tree.range);
        let ty = if is_vacant(&operand.ty) { Type::Integer } else { operand.ty.clone() };
        Expr::builtin(Builtin::Negate, [operand], ty)
    }

    pub(super) fn binary(&mut self, operator: BinaryOperator, trees: [&Expression; 2]) -> Expr {
        let builtin = builtin_for(operator);
        if matches!(builtin, Builtin::And | Builtin::Or | Builtin::Xor | Builtin::Implies) {
            return Expr::test(
                builtin,
                [self.expect(trees[0], &Type::Boolean), self.expect(trees[1], &Type::Boolean)],
            );
        }
        let operands = self.pair(trees, None);
        self.apply(operator, operands, trees[0].range.cover(trees[1].range))
    }

    fn apply(
        &mut self,
        operator: BinaryOperator,
        [left, right]: [Expr; 2],
        range: TextRange,
    ) -> Expr {
        if left.ty == Type::Error || right.ty == Type::Error {
            return Expr::ERROR;
        }
        let builtin = builtin_for(operator);
        if matches!(builtin, Builtin::Equal | Builtin::NotEqual) {
            return self.equality(builtin, [left, right], range);
        }
        if let Some((builtin, ty)) = self.signature(builtin, &left.ty, &right.ty) {
            return Expr::builtin(builtin, [left, right], ty);
        }
        let help = match (&left.ty, &right.ty) {
            (Type::Opaque(_), _) | (_, Type::Opaque(_)) => OPAQUE_HELP,
            (Type::Collection(..), _) | (_, Type::Collection(..)) => {
                "Use a collection operation, such as `->size()`, `->sum()`, `->union(…)` or `->forAll(…)`."
            }
            (Type::String, _) | (_, Type::String) => {
                "Convert one side, with `.toString()` or `.toInteger()`."
            }
            (Type::Boolean, _) if operator.precedence() == BinaryOperator::Less.precedence() => {
                "Comparisons do not chain: write `a < b and b < c`."
            }
            _ => "Give it operands that it is defined for.",
        };
        let (left, right) = (self.show(&left.ty), self.show(&right.ty));
        self.mismatch(
            range,
            format!("`{}` does not apply to {left} and {right}", operator.symbol()),
            help,
        )
    }

    fn equality(&mut self, builtin: Builtin, [left, right]: [Expr; 2], range: TextRange) -> Expr {
        let never_equal =
            || format!("{} and {} are never equal", self.show(&left.ty), self.show(&right.ty));
        if !overlap(&left.ty, &right.ty, self.classes) {
            let help = match kind_of(&left.ty).is_some() != kind_of(&right.ty).is_some() {
                true => "One side is a collection: use `->includes(…)` or `->forAll(…)`.",
                false if matches!(left.kind, ExprKind::Builtin(Builtin::Equal, _)) => {
                    "`a = b = c` means `(a = b) = c`: put the second comparison in brackets."
                }
                false => "Compare values of the same type.",
            };
            return self.mismatch(range, never_equal(), help);
        }
        if let (Some(kind), Some(other)) = (kind_of(&left.ty), kind_of(&right.ty))
            && kind != other
            && kind.min(other) != CollectionKind::Collection
        {
            let warning = Diagnostic::warning(Code::TypeMismatch, range, never_equal());
            self.sink.report(
                warning.with_help(format!("Convert the right side with `->as{kind:?}()`.")),
            );
        }
        Expr::test(builtin, [left, right])
    }

    /// What an operator means for these operands, and the type of its result.
    fn signature(&self, builtin: Builtin, left: &Type, right: &Type) -> Option<(Builtin, Type)> {
        use Type::{Collection, Date, Instant, Integer};
        let common = match common_type(left, right, self.classes) {
            vacant if is_vacant(&vacant) => Integer,
            common => common,
        };
        let ty = match (builtin, left, right) {
            (
                Builtin::Less | Builtin::LessOrEqual | Builtin::Greater | Builtin::GreaterOrEqual,
                ..,
            ) => is_ordered(&common).then_some(Type::Boolean)?,
            (Builtin::Add, ..) if common == Type::String => return Some((Builtin::Concat, common)),
            (Builtin::Subtract, Collection(kind, _), Collection(other, _))
                if kind.is_unique() && other.is_unique() && overlap(left, right, self.classes) =>
            {
                return Some((Builtin::Difference, left.clone()));
            }
            (Builtin::Subtract, Date, Date) | (Builtin::Subtract, Instant, Instant) => Integer,
            (Builtin::Add | Builtin::Subtract, Date | Instant, Integer)
            | (Builtin::Add, Integer, Date | Instant) => common,
            (Builtin::Divide, ..) => is_number(&common).then_some(Type::Real)?,
            (Builtin::Div | Builtin::Mod, ..) => (common == Integer).then_some(common)?,
            _ => is_number(&common).then_some(common)?,
        };
        Some((builtin, ty))
    }
}
