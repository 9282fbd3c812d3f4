//! The partitions of a number: each constant that cuts it, and each stretch that the cuts leave.

use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive};
use oclave_model::ir::{Builtin, Expr, ExprKind, Model, Type};

use super::Structure;
use super::partitions::{Mentions, Partition, attribute_of};
use super::terms::{Comparison, Constant, all, shown};

pub(super) struct Scale<'a> {
    model: &'a Model,
    term: &'a Expr,
    name: &'a str,
    mentions: &'a Mentions<'a>,
    /// In rising order.
    cuts: Vec<Constant>,
    /// The first and last cuts are the ends of a sized integer's range.
    is_bounded: bool,
}

impl<'a> Scale<'a> {
    /// A plain number that nothing else cuts is cut at 0.
    pub(super) fn new(
        structure: &Structure<'a>,
        (term, name): (&'a Expr, &'a str),
        mentions: &'a Mentions<'a>,
    ) -> Self {
        let attribute = attribute_of(term, structure.model);
        let mut cuts = mentions.cuts.clone();
        cuts.extend(attribute.into_iter().flat_map(|it| structure.cuts.of(it.id)));
        let range = attribute.and_then(|it| it.declared.range);
        if let Some((least, most)) = range {
            let [least, most] = [least, most].map(Constant::integer);
            cuts.retain(|cut| least.value < cut.value && cut.value < most.value);
            cuts.extend([least, most]);
        }
        if cuts.is_empty() && matches!(term.ty, Type::Integer | Type::Real) {
            cuts.push(Constant::integer(0));
        }
        cuts.sort_by(|one, other| one.value.cmp(&other.value));
        cuts.dedup_by(|one, other| one.value == other.value);
        Self { model: structure.model, term, name, mentions, cuts, is_bounded: range.is_some() }
    }

    pub(super) fn partitions(&self) -> Vec<Partition> {
        let mut partitions = Vec::from_iter(self.cuts.first().and_then(|first| self.below(first)));
        for (place, cut) in self.cuts.iter().enumerate() {
            partitions.push(self.partition(
                self.words(cut),
                self.is(Builtin::Equal, cut),
                &cut.value,
            ));
            partitions.extend(match self.cuts.get(place + 1) {
                Some(next) => self.between(cut, next),
                None => self.above(cut),
            });
        }
        partitions
    }

    fn below(&self, cut: &Constant) -> Option<Partition> {
        use Builtin::{Count, Length, Size};
        let is_count = matches!(self.term.kind, ExprKind::Builtin(Size | Length | Count, _));
        let has_values = !self.is_bounded && (!is_count || cut.value.is_positive());
        let (words, sample) =
            (format!("below {}", self.words(cut)), &cut.value - BigRational::one());
        let partition = self.partition(words, self.is(Builtin::Less, cut), &sample);
        has_values.then_some(Partition { needs: None, ..partition })
    }

    fn between(&self, low: &Constant, high: &Constant) -> Option<Partition> {
        let sample = match self.term.ty {
            Type::Real => (&low.value + &high.value) / BigRational::from_integer(2.into()),
            _ => low.value.floor() + BigRational::one(),
        };
        let words = format!("between {} and {}", self.words(low), self.words(high));
        let condition = all([self.is(Builtin::Greater, low), self.is(Builtin::Less, high)]);
        (sample < high.value).then(|| self.partition(words, condition, &sample))
    }

    fn above(&self, cut: &Constant) -> Option<Partition> {
        let (words, sample) =
            (format!("above {}", self.words(cut)), &cut.value + BigRational::one());
        (!self.is_bounded).then(|| self.partition(words, self.is(Builtin::Greater, cut), &sample))
    }

    /// No cut lies inside a partition, so one of its numbers stands for all.
    fn partition(&self, words: String, condition: Expr, sample: &BigRational) -> Partition {
        let breaks = self.mentions.broken(|atom| {
            let cut = Comparison::of(atom).and_then(|it| Some((Constant::of(it.right)?, it)));
            cut.is_none_or(|(cut, comparison)| comparison.holds(sample.cmp(&cut.value)))
        });
        // A bag may count one object many times.
        let counted = match &self.term.kind {
            ExprKind::Builtin(Builtin::Size, source) if sample.is_positive() => {
                let is_set = matches!(source[0].ty, Type::Collection(kind, _) if kind.is_unique());
                source[0].ty.class().filter(|_| is_set)
            }
            _ => None,
        };
        let needs = counted.map(|class| (class, sample.to_integer().to_u32().unwrap_or(u32::MAX)));
        Partition { breaks, needs, ..Partition::new(self.name, &words, condition) }
    }

    fn is(&self, builtin: Builtin, cut: &Constant) -> Expr {
        Expr::test(builtin, [self.term.clone(), cut.expr.clone()])
    }

    fn words(&self, cut: &Constant) -> String {
        shown(&cut.expr, self.model)
    }
}
