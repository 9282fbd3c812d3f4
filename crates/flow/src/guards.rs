//! What can be told about guards without a solver.

use oclave_model::ir::{Builtin, Expr, ExprKind, Literal};
use oclave_syntax::ocl::{BinaryOperator, Expression, ExpressionKind, UnaryOperator};

use crate::{Blame, Condition};

/// Whether one guard is the other's negation, as `x = null` is of `x <> null`.
pub fn are_complementary(one: &Expr, other: &Expr) -> bool {
    let ((one, sense), (other, other_sense)) = (atom(one), atom(other));
    sense != other_sense && one.is_same(&other)
}

#[derive(PartialEq)]
enum Atom<'a> {
    Equal(&'a Expr, &'a Expr),
    Greater(&'a Expr, &'a Expr),
    IsEmpty(&'a Expr),
    Includes(&'a Expr, &'a Expr),
    Other(&'a Expr),
}

impl Atom<'_> {
    fn is_same(&self, other: &Self) -> bool {
        self == other
            || matches!(*self, Atom::Equal(left, right) if Atom::Equal(right, left) == *other)
    }
}

/// The guard without its negations, and whether it affirms that.
fn atom(guard: &Expr) -> (Atom<'_>, bool) {
    let ExprKind::Builtin(builtin, arguments) = &guard.kind else {
        return (Atom::Other(guard), true);
    };
    let signed = |guard, sense: bool| {
        let (atom, inner) = atom(guard);
        (atom, inner == sense)
    };
    match (builtin, &arguments[..]) {
        (Builtin::Not, [inner]) => signed(inner, false),
        (Builtin::Equal | Builtin::NotEqual, [left, right]) => {
            let sense = *builtin == Builtin::Equal;
            match right.kind {
                ExprKind::Literal(Literal::Boolean(value)) => signed(left, value == sense),
                _ => (Atom::Equal(left, right), sense),
            }
        }
        (Builtin::Greater, [left, right]) | (Builtin::Less, [right, left]) => {
            (Atom::Greater(left, right), true)
        }
        (Builtin::LessOrEqual, [left, right]) | (Builtin::GreaterOrEqual, [right, left]) => {
            (Atom::Greater(left, right), false)
        }
        (Builtin::IsEmpty | Builtin::NotEmpty, [source]) => {
            (Atom::IsEmpty(source), *builtin == Builtin::IsEmpty)
        }
        (Builtin::Includes | Builtin::Excludes, [source, item]) => {
            (Atom::Includes(source, item), *builtin == Builtin::Includes)
        }
        _ => (Atom::Other(guard), true),
    }
}

/// The guard as its author would write the opposite. `text` is the diagram's.
pub(crate) fn opposite_words(guard: &Expression, text: &str) -> String {
    use BinaryOperator::*;
    let words = |part: &Expression| code_words(&text[part.range]);
    match &*guard.kind {
        ExpressionKind::Unary(UnaryOperator::Not, inner) => words(inner),
        ExpressionKind::Binary { operator, left, right } => {
            let pairs = [(Equal, NotEqual), (Less, GreaterOrEqual), (Greater, LessOrEqual)];
            let mut both_ways =
                pairs.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
            match both_ways.find(|(one, _)| one == operator) {
                Some((_, opposite)) => {
                    format!("{} {} {}", words(left), opposite.symbol(), words(right))
                }
                None => format!("not ({})", words(guard)),
            }
        }
        _ => format!("not {}", words(guard)),
    }
}

/// OCL from a label, on one line. Markup is not removed, since `<b` may be a comparison.
pub(crate) fn code_words(code: &str) -> String {
    use itertools::Itertools;
    code.replace("\\n", " ").split_whitespace().join(" ")
}

impl Condition {
    /// Two guards that are tried in no order may not both hold.
    pub(crate) fn exclusive(guards: [(&Expr, &str); 2]) -> Self {
        let [(one, one_words), (other, other_words)] = guards;
        let both = Expr::test(Builtin::And, [one.clone(), other.clone()]);
        let undecided = Expr::test(Builtin::IsUndefined, [both.clone()]);
        Self {
            words: format!("`{one_words}` and `{other_words}` do not both hold").into(),
            binding: None,
            test: Expr::test(Builtin::Or, [undecided, Expr::test(Builtin::Not, [both])]),
            blame: Blame::OverlappingGuards,
        }
    }

    /// For the node that a run reaches when no guard holds.
    pub(crate) fn no_branch() -> Self {
        Self {
            words: "a branch applies".into(),
            binding: None,
            test: Expr::boolean(false),
            blame: Blame::MissingFlow,
        }
    }
}
