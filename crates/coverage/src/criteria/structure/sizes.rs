//! The default partition of a multiplicity: its least size, those between, and its greatest.

use oclave_model::ir::{Builtin, Expr, Literal, Multiplicity, Type};

use super::terms::all;

/// The sizes from `lower` to `upper`.
#[derive(Clone, Copy)]
pub(super) struct Sizes(pub(super) Multiplicity);

/// `many` stands for a missing upper bound, and then any larger size counts too.
pub(super) fn partition(Multiplicity { lower, upper }: Multiplicity, many: u32) -> Vec<Sizes> {
    let next = lower.saturating_add(1);
    let greatest = upper.unwrap_or(many.max(next));
    let between = Multiplicity { lower: next, upper: Some(greatest.saturating_sub(1)) };
    let mut sizes = vec![Sizes::exactly(lower)];
    sizes.extend((next < greatest).then_some(Sizes(between)));
    sizes.extend((lower < greatest).then_some(Sizes(Multiplicity { lower: greatest, upper })));
    sizes
}

impl Sizes {
    pub(super) fn exactly(size: u32) -> Self {
        Self(Multiplicity { lower: size, upper: Some(size) })
    }

    pub(super) fn least(self) -> u32 {
        self.0.lower
    }

    /// That a property's value has such a size. One that is no collection has size 0 when it is null.
    pub(super) fn of(self, value: Expr) -> Expr {
        let Multiplicity { lower, upper } = self.0;
        if !matches!(value.ty, Type::Collection(..)) {
            let builtin = if lower == 0 { Builtin::Equal } else { Builtin::NotEqual };
            return Expr::test(builtin, [value, Expr::literal(Literal::Null, Type::Void)]);
        }
        let size = Expr::builtin(Builtin::Size, [value], Type::Integer);
        let compared =
            |builtin, bound: u32| Expr::test(builtin, [size.clone(), Expr::integer(bound)]);
        match upper {
            Some(upper) if upper == lower => compared(Builtin::Equal, lower),
            _ => all([compared(Builtin::GreaterOrEqual, lower)]
                .into_iter()
                .chain(upper.map(|upper| compared(Builtin::LessOrEqual, upper)))),
        }
    }

    pub(super) fn key(self) -> String {
        self.to_string().replace(' ', "_")
    }
}

impl std::fmt::Display for Sizes {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.0.lower, self.0.upper) {
            (lower, None) => write!(out, "{lower} or more"),
            (lower, Some(upper)) if lower == upper => write!(out, "{lower}"),
            (lower, Some(upper)) => write!(out, "{lower} to {upper}"),
        }
    }
}
