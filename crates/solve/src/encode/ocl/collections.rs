//! The operations on collections that take no iterator.

use oclave_model::ir::{Builtin, CollectionKind, Type};

use crate::encode::collection::{Collection, Item};
use crate::encode::order::{length, positions};
use crate::encode::value::Shape;
use crate::encode::{Encoder, Symbolic};
use crate::term::Term;

impl Encoder<'_> {
    /// The caller sees to invalid arguments.
    pub(super) fn on_collection(
        &mut self,
        builtin: Builtin,
        source: &Collection,
        arguments: &[Symbolic],
        ty: &Type,
    ) -> Option<Symbolic> {
        let terms = self.terms;
        let mut converted = |kind| self.converted(source.clone(), kind).map(Symbolic::from);
        let kind = match ty {
            Type::Collection(kind, _) if *kind != CollectionKind::Collection => *kind,
            _ => source.kind,
        };
        Some(match (builtin, arguments) {
            (Builtin::AsSet, []) => converted(CollectionKind::Set)?,
            (Builtin::AsOrderedSet, []) => converted(CollectionKind::OrderedSet)?,
            (Builtin::AsBag, []) => converted(CollectionKind::Bag)?,
            (Builtin::AsSequence, []) => converted(CollectionKind::Sequence)?,
            (Builtin::Size, []) => Symbolic::number(self.size_of(source)),
            (Builtin::Sum, []) => self.sum_of(source)?,
            (Builtin::Greatest | Builtin::Least, []) => self.extreme(builtin, source)?,
            (Builtin::Includes, [item]) => Symbolic::boolean(self.includes(source, item)?),
            (Builtin::Excludes, [item]) => {
                Symbolic::boolean(terms.not(self.includes(source, item)?))
            }
            (Builtin::Count, [item]) => {
                let matches = self.filtered(source, |element| self.same(element, item))?;
                Symbolic::number(self.size_of(&matches))
            }
            (Builtin::Flatten, []) => {
                let source =
                    if kind.is_ordered() { self.arranged(source.clone()) } else { source.clone() };
                self.flattened(&Collection { kind, ..source })?.into()
            }
            (Builtin::Including, [item]) => {
                let source = self.converted(source.clone(), kind)?;
                self.including(&source, Item::certain(item.clone()))?.into()
            }
            (Builtin::Excluding, [item]) => {
                self.converted(self.excluding(source, item)?, kind)?.into()
            }
            (
                Builtin::IncludesAll
                | Builtin::ExcludesAll
                | Builtin::Union
                | Builtin::Intersection
                | Builtin::Difference
                | Builtin::Subtract
                | Builtin::SymmetricDifference
                | Builtin::Product,
                [other],
            ) => match &other.shape {
                Shape::Collection(all) => {
                    self.on_two(builtin, (source, all), kind)?.invalid_if(terms, other.null)
                }
                _ => Symbolic::INVALID,
            },
            (Builtin::Append | Builtin::Prepend | Builtin::InsertAt | Builtin::Reverse, _) => {
                let source = self.in_order(source.clone());
                self.reordered(builtin, &source, arguments).filter(|_| kind == source.kind)?
            }
            _ => self.by_position(builtin, &self.in_order(source.clone()), arguments)?,
        })
    }

    fn on_two(
        &mut self,
        builtin: Builtin,
        (left, right): (&Collection, &Collection),
        kind: CollectionKind,
    ) -> Option<Symbolic> {
        let terms = self.terms;
        let shared = |this: &Self| this.filtered(left, |element| this.includes(right, element));
        let result = match builtin {
            Builtin::IncludesAll => {
                return Some(Symbolic::boolean(self.difference(right, left)?.is_empty(terms)));
            }
            Builtin::ExcludesAll => return Some(Symbolic::boolean(shared(self)?.is_empty(terms))),
            Builtin::Union => {
                let (left, right) =
                    (self.converted(left.clone(), kind)?, self.converted(right.clone(), kind)?);
                self.joined(&left, &right)?
            }
            Builtin::Intersection if left.kind.is_unique() => shared(self)?,
            Builtin::Intersection => self.matched(left, right, true)?,
            Builtin::SymmetricDifference => {
                let [left, right] =
                    [self.matched(left, right, false)?, self.matched(right, left, false)?];
                Collection::of(CollectionKind::Bag, [left.items, right.items].concat())
            }
            Builtin::Product => self.product(left, right)?,
            _ => self.difference(left, right)?,
        };
        self.converted(result, kind).map(Symbolic::from)
    }

    /// The bag of the occurrences in `source` that have an occurrence of their own in `other`, or that lack one.
    fn matched(
        &self,
        source: &Collection,
        other: &Collection,
        is_wanted: bool,
    ) -> Option<Collection> {
        let (terms, items) = (self.terms, source.renamed_items(self.terms));
        let kept = items.iter().enumerate().map(|(place, item)| {
            let has_match = match source.kind.is_unique() {
                true => self.includes(other, &item.element)?,
                false => terms.less_or_equal(
                    self.occurrences(&items[..=place], &item.element)?,
                    self.occurrences(&other.items, &item.element)?,
                ),
            };
            Some(item.only_if(terms, terms.equal(has_match, is_wanted.into())))
        });
        Some(Collection::of(CollectionKind::Bag, kept.collect::<Option<_>>()?))
    }

    fn product(&self, left: &Collection, right: &Collection) -> Option<Collection> {
        let [left, right] =
            [left, right].map(|it| self.collection(CollectionKind::Set, it.items.clone()));
        let (left, right, mut pairs) = (left?, right?, Vec::new());
        for first in left.renamed_items(self.terms) {
            for second in right.renamed_items(self.terms) {
                let parts = vec![
                    ("first".into(), first.element.clone()),
                    ("second".into(), second.element),
                ];
                pairs.push(Item {
                    variables: [&first.variables[..], &second.variables].concat(),
                    guard: self.terms.and(first.guard, second.guard),
                    element: Symbolic::record(None, parts)?,
                });
            }
        }
        Some(Collection::of(CollectionKind::Set, pairs))
    }

    fn extreme(&mut self, builtin: Builtin, source: &Collection) -> Option<Symbolic> {
        let terms = self.terms;
        let beats = |this: &Self, one: &Symbolic, other: &Symbolic| match builtin {
            Builtin::Least => this.precedes(one, other),
            _ => this.precedes(other, one),
        };
        let mut best = Symbolic::INVALID;
        if source.is_explicit() {
            for item in &source.items {
                let is_better = terms.or(best.invalid, beats(self, &item.element, &best)?);
                best = self.choice(terms.and(item.guard, is_better), &item.element, &best)?;
            }
        } else {
            best = self.some_member(source)?;
            let better = self.filtered(source, |element| beats(self, element, &best))?;
            self.assume(better.is_empty(terms));
        }
        let has_null = self.includes(source, &Symbolic::NULL)?;
        Some(best.invalid_if(terms, has_null))
    }

    fn reordered(
        &self,
        builtin: Builtin,
        source: &Collection,
        arguments: &[Symbolic],
    ) -> Option<Symbolic> {
        let terms = self.terms;
        let Some(element) = arguments.last() else {
            let reversed = source.with(source.items.iter().rev().cloned().collect());
            return Some(Collection { is_shuffled: source.listed().is_none(), ..reversed }.into());
        };
        // In an ordered set the element moves to its new place.
        let rest =
            if source.kind.is_unique() { self.excluding(source, element)? } else { source.clone() };
        let added = [Item::certain(element.clone())];
        Some(match builtin {
            Builtin::Append => rest.with([&rest.items[..], &added].concat()).into(),
            Builtin::Prepend => rest.with([&added, &rest.items[..]].concat()).into(),
            _ => {
                let Some(place) = arguments[0].as_number() else { return Some(Symbolic::INVALID) };
                let items = rest.listed()?.iter().zip(positions(terms, &rest.items));
                let split = items.map(|(item, position)| {
                    let is_before = terms.less(position, place);
                    (item.only_if(terms, is_before), item.only_if(terms, terms.not(is_before)))
                });
                let (before, after): (Vec<_>, Vec<_>) = split.unzip();
                let last = terms.add(length(terms, &source.items), terms.integer(1));
                let fits =
                    terms.and_not(terms.between(terms.integer(1), place, last), arguments[0].null);
                Symbolic::from(rest.with([&before[..], &added, &after].concat()))
                    .invalid_if(terms, terms.not(fits))
            }
        })
    }

    fn by_position(
        &mut self,
        builtin: Builtin,
        source: &Collection,
        arguments: &[Symbolic],
    ) -> Option<Symbolic> {
        let (terms, one) = (self.terms, self.terms.integer(1));
        if let (Builtin::First | Builtin::Last, None, false) =
            (builtin, source.listed(), self.is_bounded())
        {
            return self.some_member(source);
        }
        let items = source.listed()?;
        let (positions, length) = (positions(terms, items), length(terms, items));
        let numbers: Option<Vec<Term>> = arguments.iter().map(Symbolic::as_number).collect();
        let null = terms.any(arguments.iter().map(|argument| argument.null));
        let invalid_unless = |fits: Term| terms.implies(fits, null);
        match (builtin, numbers.as_deref()) {
            (Builtin::First, _) => self.first(items.iter()),
            (Builtin::Last, _) => self.first(items.iter().rev()),
            (Builtin::IndexOf, _) => {
                let matches = items.iter().zip(positions).map(|(item, position)| {
                    let is_match =
                        terms.and(item.guard, self.same(&item.element, arguments.first()?)?);
                    Some(Item::guarded(is_match, Symbolic::number(position)))
                });
                self.first(matches.collect::<Option<Vec<_>>>()?.iter())
            }
            (Builtin::At, Some(&[place])) => Some(
                self.ranked(items, &positions, place)?
                    .invalid_if(terms, invalid_unless(terms.between(one, place, length))),
            ),
            (Builtin::Slice, Some(&[first, last])) => {
                let kept = items.iter().zip(positions);
                let kept = kept.map(|(item, position)| {
                    item.only_if(terms, terms.between(first, position, last))
                });
                let fits =
                    terms.and(terms.less_or_equal(one, first), terms.between(first, last, length));
                Some(
                    Symbolic::from(source.with(kept.collect()))
                        .invalid_if(terms, invalid_unless(fits)),
                )
            }
            (Builtin::At | Builtin::Slice, _) => Some(Symbolic::INVALID),
            _ => None,
        }
    }
}
