//! Collections as lists of guarded items.

use std::collections::BTreeMap;
use std::rc::Rc;

use oclave_model::ir::CollectionKind;

use super::Encoder;
use super::value::{Kind, Shape, Symbolic};
use crate::term::{Substitution, Term, Terms};

/// What compares all items with each other is not encoded for more than this many.
pub(super) const MOST_COMPARED: usize = 512;

/// In a set, no two items that are present are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Collection {
    pub(super) kind: CollectionKind,
    pub(super) items: Vec<Item>,
    /// It has an order, but not that of the items.
    pub(super) is_shuffled: bool,
}

/// One element for each value of the variables under which the guard holds. With bounds there are no
/// variables.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Item {
    pub(super) variables: Vec<Term>,
    pub(super) guard: Term,
    pub(super) element: Symbolic,
}

impl Item {
    pub(super) fn guarded(guard: Term, element: Symbolic) -> Self {
        Self { variables: Vec::new(), guard, element: Symbolic { invalid: Term::FALSE, ..element } }
    }

    pub(super) fn certain(element: Symbolic) -> Self {
        Self::guarded(Term::TRUE, element)
    }

    pub(super) fn only_if(&self, terms: &Terms, condition: Term) -> Self {
        Self { guard: terms.and(self.guard, condition), ..self.clone() }
    }

    pub(super) fn substituted(&self, terms: &Terms, substitution: &mut Substitution) -> Self {
        Self {
            variables: self
                .variables
                .iter()
                .map(|&it| terms.substitute(it, substitution))
                .collect(),
            guard: terms.substitute(self.guard, substitution),
            element: self.element.substituted(terms, substitution),
        }
    }

    /// A copy with variables of its own, so that a collection can be iterated inside itself.
    pub(super) fn renamed(&self, terms: &Terms) -> Self {
        if self.variables.is_empty() {
            return self.clone();
        }
        let names = self.variables.iter().map(|&old| (old, terms.open_variable(terms.sort(old))));
        self.substituted(terms, &mut names.collect())
    }

    /// Whether `condition` holds for some element that the item stands for.
    pub(super) fn some(&self, terms: &Terms, condition: Term) -> Term {
        terms.exists(&self.variables, terms.and(self.guard, condition))
    }

    /// The variable, if the item is just the values of one variable that meet its guard.
    fn sole_variable(&self) -> Option<(Kind, Term)> {
        match (&self.element.shape, &self.variables[..]) {
            (&Shape::Scalar(kind, term), &[variable])
                if term == variable && self.element.null == Term::FALSE =>
            {
                Some((kind, variable))
            }
            _ => None,
        }
    }
}

impl From<Collection> for Symbolic {
    fn from(collection: Collection) -> Self {
        Shape::Collection(Rc::new(collection)).into()
    }
}

impl Collection {
    /// For items that are known to have no repeats, if the kind allows none.
    pub(super) fn of(kind: CollectionKind, mut items: Vec<Item>) -> Self {
        items.retain(|item| item.guard != Term::FALSE);
        let kind = if kind == CollectionKind::Collection { CollectionKind::Bag } else { kind };
        Self { kind, items, is_shuffled: false }
    }

    /// Like this one, with some of its items.
    pub(super) fn with(&self, items: Vec<Item>) -> Self {
        Self { is_shuffled: self.is_shuffled, ..Self::of(self.kind, items) }
    }

    pub(super) fn renamed_items(&self, terms: &Terms) -> Vec<Item> {
        self.items.iter().map(|item| item.renamed(terms)).collect()
    }

    pub(super) fn is_explicit(&self) -> bool {
        self.items.iter().all(|item| item.variables.is_empty())
    }

    pub(super) fn is_empty(&self, terms: &Terms) -> Term {
        terms.not(terms.any(self.items.iter().map(|item| item.some(terms, Term::TRUE))))
    }
}

impl Encoder<'_> {
    /// A collection of these items, less the repeats that its kind does not allow.
    pub(super) fn collection(&self, kind: CollectionKind, items: Vec<Item>) -> Option<Collection> {
        let all = Collection::of(kind, items);
        if all.items.iter().any(|item| matches!(item.element.shape, Shape::Unknown)) {
            return None;
        }
        if !kind.is_unique() {
            return Some(all);
        }
        if let Some(set) = self.set_of_slots(&all) {
            return Some(set);
        }
        if all.items.len() > MOST_COMPARED {
            return None;
        }
        let mut unique = all.with(Vec::new());
        for item in &all.items {
            for item in self.without_repeats(item.renamed(self.terms))? {
                let is_new = self.terms.not(self.includes(&unique, &item.element)?);
                unique.items.push(item.only_if(self.terms, is_new));
            }
        }
        Some(Collection::of(kind, unique.items))
    }

    /// A bounded set of objects as one item for each slot, in order.
    fn set_of_slots(&self, all: &Collection) -> Option<Collection> {
        let terms = self.terms;
        if !self.is_bounded() || all.kind != CollectionKind::Set {
            return None;
        }
        let (mut nulls, mut slots) = (Vec::new(), BTreeMap::<_, (Term, Vec<Term>)>::new());
        for Item { guard, element, .. } in &all.items {
            nulls.push(terms.and(*guard, element.null));
            if element.shape != Shape::Nothing {
                let guard = terms.and_not(*guard, element.null);
                for &(slot, condition) in terms.cases(element.scalar(Kind::Object)?).iter() {
                    let entry = slots.entry(terms.as_small_integer(slot));
                    entry.or_insert((slot, Vec::new())).1.push(terms.and(guard, condition));
                }
            }
        }
        let null = Item::guarded(terms.any(nulls), Symbolic::NULL);
        let objects = slots.into_values();
        let objects =
            objects.map(|(slot, ways)| Item::guarded(terms.any(ways), Symbolic::object(slot)));
        Some(all.with([null].into_iter().chain(objects).collect()))
    }

    /// Items with the same elements as `item`, each once.
    fn without_repeats(&self, item: Item) -> Option<Vec<Item>> {
        let terms = self.terms;
        if item.variables.is_empty() || item.sole_variable().is_some() {
            return Some(vec![item]);
        }
        let null = Item::guarded(item.some(terms, item.element.null), Symbolic::NULL);
        let (kind, term) = match item.element.shape {
            Shape::Nothing => return Some(vec![null]),
            Shape::Scalar(kind, term) => (kind, term),
            _ => return None,
        };
        let value = terms.open_variable(terms.sort(term));
        let guard = item.some(terms, terms.and_not(terms.equal(term, value), item.element.null));
        let element = Shape::Scalar(kind, value).into();
        Some(vec![null, Item { variables: vec![value], guard, element }])
    }

    /// The elements of a collection, nothing for an undefined value, and any other value alone.
    pub(super) fn members(&self, value: &Symbolic) -> Option<Collection> {
        let defined = value.defined(self.terms);
        Some(match &value.shape {
            Shape::Unknown => return None,
            Shape::Nothing => Collection::of(CollectionKind::Set, Vec::new()),
            Shape::Collection(all) => {
                all.with(all.items.iter().map(|item| item.only_if(self.terms, defined)).collect())
            }
            shape => Collection::of(
                CollectionKind::Set,
                vec![Item::guarded(defined, shape.clone().into())],
            ),
        })
    }

    pub(super) fn converted(
        &mut self,
        source: Collection,
        kind: CollectionKind,
    ) -> Option<Collection> {
        if kind == source.kind {
            return Some(source);
        }
        let source = if kind.is_ordered() { self.arranged(source) } else { source };
        let is_shuffled = kind.is_ordered() && source.is_shuffled;
        let converted = match source.kind.is_unique() && kind != CollectionKind::Set {
            true => Collection::of(kind, source.items),
            false => self.collection(kind, source.items)?,
        };
        Some(Collection { is_shuffled, ..converted })
    }

    pub(super) fn either_collection(
        &self,
        condition: Term,
        then: &Collection,
        otherwise: &Collection,
    ) -> Collection {
        let terms = self.terms;
        // What both start with is kept once, so that a chain of guarded additions stays linear.
        let pairs = then.items.iter().zip(&otherwise.items).take_while(|(left, right)| {
            left.element == right.element && left.variables == right.variables
        });
        let shared = pairs.map(|(left, right)| Item {
            guard: terms.ite(condition, left.guard, right.guard),
            ..left.clone()
        });
        let mut items: Vec<_> = shared.collect();
        let shared = items.len();
        for (side, taken) in [(then, condition), (otherwise, terms.not(condition))] {
            items.extend(side.items[shared..].iter().map(|item| item.only_if(terms, taken)));
        }
        let is_shuffled = then.is_shuffled || otherwise.is_shuffled;
        let is_merged = items.len() == shared;
        let either = Collection { is_shuffled, ..then.with(items) };
        if is_merged { either } else { self.set_of_slots(&either).unwrap_or(either) }
    }

    pub(super) fn includes(&self, source: &Collection, element: &Symbolic) -> Option<Term> {
        let terms = self.terms;
        let matches = source.items.iter().map(|item| {
            if let Some((kind, variable)) = item.sole_variable()
                && let Some(term) = element.scalar(kind)
                && terms.sort(term) == terms.sort(variable)
            {
                return Some(
                    terms.and_not(terms.replace(item.guard, variable, term), element.null),
                );
            }
            let item = item.renamed(terms);
            Some(item.some(terms, self.same(&item.element, element)?))
        });
        Some(terms.any(matches.collect::<Option<Vec<_>>>()?))
    }

    /// The items whose element passes a test.
    pub(super) fn filtered(
        &self,
        source: &Collection,
        test: impl Fn(&Symbolic) -> Option<Term>,
    ) -> Option<Collection> {
        let items = source.renamed_items(self.terms).into_iter();
        let test = |element: &Symbolic| if self.is_too_large() { None } else { test(element) };
        let kept = items.map(|item| Some(item.only_if(self.terms, test(&item.element)?)));
        Some(source.with(kept.collect::<Option<_>>()?))
    }

    /// The items that `other` lacks.
    pub(super) fn difference(&self, source: &Collection, other: &Collection) -> Option<Collection> {
        self.filtered(source, |element| Some(self.terms.not(self.includes(other, element)?)))
    }

    pub(super) fn excluding(&self, source: &Collection, unwanted: &Symbolic) -> Option<Collection> {
        self.filtered(source, |element| Some(self.terms.not(self.same(element, unwanted)?)))
    }

    /// The items of both, in order, as the first one's kind.
    pub(super) fn joined(&self, first: &Collection, second: &Collection) -> Option<Collection> {
        let mut joined = first.with([&first.items[..], &second.items].concat());
        if first.kind.is_unique() {
            joined = match self.set_of_slots(&joined) {
                Some(set) => set,
                None => {
                    let added = self.collection(first.kind, second.items.clone())?;
                    first
                        .with([first.items.clone(), self.difference(&added, first)?.items].concat())
                }
            };
        }
        joined.is_shuffled |= first.kind.is_ordered() && second.is_shuffled;
        Some(joined)
    }

    pub(super) fn including(&self, source: &Collection, item: Item) -> Option<Collection> {
        self.joined(source, &self.collection(CollectionKind::Sequence, vec![item])?)
    }

    /// How often an element occurs in a collection with no variables.
    pub(super) fn occurrences(&self, items: &[Item], element: &Symbolic) -> Option<Term> {
        let matches = items.iter().map(|item| {
            let same = self.same(&item.element, element).filter(|_| item.variables.is_empty())?;
            Some(self.terms.and(item.guard, same))
        });
        Some(self.terms.count(matches.collect::<Option<Vec<_>>>()?))
    }

    pub(super) fn same_collection(&self, left: &Collection, right: &Collection) -> Option<Term> {
        let terms = self.terms;
        let differing = match left.kind {
            _ if left.items.is_empty() => return Some(right.is_empty(terms)),
            _ if right.items.is_empty() => return Some(left.is_empty(terms)),
            CollectionKind::Set => [self.difference(left, right)?, self.difference(right, left)?],
            CollectionKind::Bag => {
                let differs = |element: &Symbolic| {
                    let [left, right] =
                        [left, right].map(|it| self.occurrences(&it.items, element));
                    Some(terms.not(terms.equal(left?, right?)))
                };
                [self.filtered(left, differs)?, self.filtered(right, differs)?]
            }
            _ => return self.same_sequence(left, right),
        };
        Some(terms.all(differing.map(|side| side.is_empty(terms))))
    }
}
