//! Positions in collections, and the evaluator's order of values.

use super::Encoder;
use super::collection::{Collection, Item, MOST_COMPARED};
use super::value::{Kind, Shape, Symbolic};
use crate::term::{Term, Terms};

impl Collection {
    /// The items, if they are listed one by one in the collection's order.
    pub(super) fn listed(&self) -> Option<&[Item]> {
        (self.is_explicit() && !self.is_shuffled && self.items.len() <= MOST_COMPARED)
            .then_some(&self.items)
    }
}

/// For each item, its position from 1 if it is present.
pub(super) fn positions(terms: &Terms, items: &[Item]) -> Vec<Term> {
    let before = |place: usize| items[..place].iter().map(|item| item.guard);
    (0..items.len()).map(|place| terms.count(before(place).chain([Term::TRUE]))).collect()
}

pub(super) fn length(terms: &Terms, items: &[Item]) -> Term {
    terms.count(items.iter().map(|item| item.guard))
}

impl Encoder<'_> {
    /// Whether `left` sorts strictly before `right`. Neither is invalid.
    pub(super) fn precedes(&self, left: &Symbolic, right: &Symbolic) -> Option<Term> {
        let terms = self.terms;
        let by_content = match (&left.shape, &right.shape) {
            (Shape::Unknown, _) | (_, Shape::Unknown) => return None,
            (Shape::Nothing, _) | (_, Shape::Nothing) => Term::FALSE,
            (&Shape::Scalar(kind, left), &Shape::Scalar(other, right)) if kind == other => {
                match kind {
                    Kind::Boolean => terms.and_not(right, left),
                    Kind::Object if !self.is_bounded() => return None,
                    _ => terms.less(left, right),
                }
            }
            (Shape::Record(left), Shape::Record(right)) if left.is_like(right) => {
                let mut fields = left.fields.iter().zip(&right.fields).rev();
                fields.try_fold(Term::FALSE, |by_rest, ((_, left), (_, right))| {
                    Some(terms.ite(self.same(left, right)?, by_rest, self.precedes(left, right)?))
                })?
            }
            _ => return None,
        };
        Some(terms.and_not(terms.or(left.null, by_content), right.null))
    }

    /// The collection with its items in the order in which the evaluator visits them, or else shuffled.
    pub(super) fn in_order(&self, source: Collection) -> Collection {
        if source.kind.is_ordered() {
            return source;
        }
        let keys: Vec<_> = source.items.iter().map(|item| item.element.clone()).collect();
        match source.listed().and_then(|items| self.sorted(items, &keys)) {
            Some(items) => source.with(items),
            None => Collection { is_shuffled: true, ..source },
        }
    }

    /// Like `in_order`, where the order shows in the result.
    pub(super) fn arranged(&mut self, source: Collection) -> Collection {
        if !source.kind.is_ordered() {
            self.note_ambiguity(self.has_several(&source));
        }
        self.in_order(source)
    }

    pub(super) fn has_several(&self, source: &Collection) -> Term {
        self.terms.less(self.terms.integer(1), length(self.terms, &source.items))
    }

    /// A stable sort.
    pub(super) fn sorted(&self, items: &[Item], keys: &[Symbolic]) -> Option<Vec<Item>> {
        let terms = self.terms;
        let comes_before = |first: usize, second: usize| match first.cmp(&second) {
            std::cmp::Ordering::Equal => Some(Term::FALSE),
            std::cmp::Ordering::Less => {
                Some(terms.not(self.precedes(&keys[second], &keys[first])?))
            }
            std::cmp::Ordering::Greater => self.precedes(&keys[first], &keys[second]),
        };
        let places = 0..items.len();
        let earlier = places.clone().map(|place| {
            places.clone().map(|other| comes_before(other, place)).collect::<Option<Vec<_>>>()
        });
        let earlier = earlier.collect::<Option<Vec<_>>>()?;
        if earlier.iter().flatten().all(|&term| term <= Term::TRUE) {
            let mut order: Vec<_> = places.collect();
            order.sort_by_key(|&place| {
                earlier[place].iter().filter(|&&it| it == Term::TRUE).count()
            });
            return Some(order.into_iter().map(|place| items[place].clone()).collect());
        }
        let rank = |earlier: &Vec<Term>| {
            terms.count(earlier.iter().zip(items).map(|(&it, item)| terms.and(it, item.guard)))
        };
        let (ranks, length) = (earlier.iter().map(rank).collect::<Vec<_>>(), length(terms, items));
        let sorted = places.map(|place| {
            let place = terms.integer(place);
            Some(Item::guarded(terms.less(place, length), self.ranked(items, &ranks, place)?))
        });
        sorted.collect()
    }

    /// The present element whose rank is `wanted`, or any value if there is none.
    pub(super) fn ranked(&self, items: &[Item], ranks: &[Term], wanted: Term) -> Option<Symbolic> {
        let cases = items.iter().zip(ranks).map(|(item, &rank)| {
            (self.terms.and(item.guard, self.terms.equal(rank, wanted)), item.element.clone())
        });
        self.select(cases.collect())
    }

    /// The first present element, or `invalid`.
    pub(super) fn first<'i>(&self, items: impl Iterator<Item = &'i Item>) -> Option<Symbolic> {
        let mut cases: Vec<_> = items.map(|item| (item.guard, item.element.clone())).collect();
        cases.push((Term::TRUE, Symbolic::INVALID));
        self.select(cases)
    }

    pub(super) fn same_sequence(&self, left: &Collection, right: &Collection) -> Option<Term> {
        let (terms, left, right) = (self.terms, left.listed()?, right.listed()?);
        let mut conditions = vec![terms.equal(length(terms, left), length(terms, right))];
        let right_positions = positions(terms, right);
        for (first, position) in left.iter().zip(positions(terms, left)) {
            for (second, &other) in right.iter().zip(&right_positions) {
                let meet = terms.all([first.guard, second.guard, terms.equal(position, other)]);
                conditions.push(terms.implies(meet, self.same(&first.element, &second.element)?));
            }
        }
        Some(terms.all(conditions))
    }

    /// Whether a loop over `source` has a round of this number, from 0, and the element of that round.
    pub fn element_at(&mut self, source: &Symbolic, round: usize) -> (Term, Symbolic) {
        let terms = self.terms;
        let Some(members) = self.members(source).map(|members| self.in_order(members)) else {
            return (self.any_truth(), Symbolic::UNKNOWN);
        };
        let is_present = terms.less(terms.integer(round), self.size_of(&members));
        let element = match members.listed() {
            Some(items) => self.ranked(items, &positions(terms, items), terms.integer(round + 1)),
            None => self.some_member(&members),
        };
        (is_present, element.unwrap_or(Symbolic::UNKNOWN))
    }

    /// Any one element, and `invalid` if there is none.
    pub(super) fn some_member(&mut self, source: &Collection) -> Option<Symbolic> {
        let terms = self.terms;
        let mut cases = Vec::new();
        for item in &source.items {
            let fresh = |&variable: &Term| {
                (variable, terms.fresh_function(&self.scope, terms.sort(variable)))
            };
            let instance = item.substituted(terms, &mut item.variables.iter().map(fresh).collect());
            let is_taken = if source.items.len() > 1 { self.any_truth() } else { Term::TRUE };
            cases.push((terms.and(is_taken, instance.guard), instance.element));
        }
        let is_empty = source.is_empty(terms);
        self.assume(terms.any(cases.iter().map(|case| case.0).chain([is_empty])));
        Some(self.select(cases)?.invalid_if(terms, is_empty))
    }
}
