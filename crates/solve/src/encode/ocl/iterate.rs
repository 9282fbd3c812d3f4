//! OCL's iterators. Over items with variables they become quantifiers.

use oclave_model::ir::{CollectionKind, Expr, ExprKind, Iteration, Type};

use super::Environment;
use crate::encode::collection::{Collection, Item, MOST_COMPARED};
use crate::encode::value::{Kind, Shape};
use crate::encode::{Encoder, Symbolic};
use crate::term::{Term, Terms};

/// An item of the source, with the body's value for it.
struct Round {
    item: Item,
    result: Symbolic,
}

impl Round {
    fn of_result(&self) -> Item {
        Item { element: self.result.clone(), ..self.item.clone() }
    }
}

fn in_some_round(terms: &Terms, rounds: &[Round], test: impl Fn(&Symbolic) -> Term) -> Term {
    terms.any(rounds.iter().map(|round| round.item.some(terms, test(&round.result))))
}

impl Encoder<'_> {
    /// Encodes what is evaluated for each element that an item stands for.
    pub(in crate::encode) fn for_item<T>(
        &mut self,
        item: &Item,
        encode: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.scope.extend(&item.variables);
        let result = self.under(item.guard, encode);
        self.scope.truncate(self.scope.len() - item.variables.len());
        result
    }

    pub(super) fn round(
        &mut self,
        item: &Item,
        body: &Expr,
        environment: &mut Environment,
    ) -> Option<Symbolic> {
        self.for_item(item, |this| this.with_locals([item.element.clone()], body, environment))
            .known()
    }

    pub(super) fn iteration(
        &mut self,
        expr: &Expr,
        source: &Collection,
        environment: &mut Environment,
    ) -> Option<Symbolic> {
        let (terms, kind) = (self.terms, result_kind(expr, source.kind));
        let (iteration, body) = match &expr.kind {
            ExprKind::Fold { initial, body, .. } => {
                return self.fold(source, (initial, body), environment);
            }
            ExprKind::Iterate { iteration, body, .. } => (*iteration, body),
            _ => return None,
        };
        let source = match iteration {
            Iteration::Closure => return self.closure((source, kind), body, environment),
            Iteration::SortedBy => &self.in_order(source.clone()),
            _ => source,
        };
        let rounds = source.renamed_items(terms).into_iter();
        let rounds =
            rounds.map(|item| Some(Round { result: self.round(&item, body, environment)?, item }));
        let rounds = rounds.collect::<Option<Vec<_>>>()?;
        let invalid = || in_some_round(terms, &rounds, |result| result.invalid);
        let undefined = || in_some_round(terms, &rounds, |result| result.undefined(terms));
        Some(match iteration {
            Iteration::ForAll => {
                self.conjunction(&rounds.iter().map(Round::of_result).collect::<Vec<_>>())
            }
            Iteration::Exists => {
                let denied = rounds
                    .iter()
                    .map(|it| Item { element: self.negated(&it.result), ..it.item.clone() });
                self.negated(&self.conjunction(&denied.collect::<Vec<_>>()))
            }
            Iteration::IsUnique => {
                Symbolic::boolean(self.are_unique(&rounds)?).invalid_if(terms, invalid())
            }
            Iteration::Collect | Iteration::CollectNested => {
                let results = rounds.iter().map(|round| Item {
                    element: Symbolic { invalid: Term::FALSE, ..round.result.clone() },
                    ..round.item.clone()
                });
                let results = Collection {
                    is_shuffled: source.is_shuffled,
                    ..Collection::of(kind, results.collect())
                };
                let results = match iteration {
                    Iteration::Collect => self.flattened(&results)?,
                    _ => self.rebuilt(results)?,
                };
                Symbolic::from(results).invalid_if(terms, invalid())
            }
            Iteration::SortedBy => Symbolic::from(self.sorted_by((source, kind), &rounds))
                .invalid_if(terms, undefined()),
            _ => self.filter(iteration, (source, kind), &rounds)?.invalid_if(terms, undefined()),
        })
    }

    fn filter(
        &mut self,
        iteration: Iteration,
        (source, kind): (&Collection, CollectionKind),
        rounds: &[Round],
    ) -> Option<Symbolic> {
        let terms = self.terms;
        let kept = rounds.iter().map(|round| {
            let holds = round.result.scalar(Kind::Boolean).unwrap_or(Term::FALSE);
            round.item.only_if(terms, terms.equal(holds, (iteration != Iteration::Reject).into()))
        });
        let kept = source.with(kept.collect());
        match iteration {
            Iteration::One => {
                Some(Symbolic::boolean(terms.equal(self.size_of(&kept), terms.integer(1))))
            }
            Iteration::Any => {
                self.note_ambiguity(self.has_several(&kept));
                match self.is_bounded().then(|| self.in_order(kept.clone())) {
                    Some(sorted) if !sorted.is_shuffled => self.first(sorted.items.iter()),
                    _ => self.some_member(&kept),
                }
            }
            _ => self.converted(kept, kind).map(Symbolic::from),
        }
    }

    fn are_unique(&self, rounds: &[Round]) -> Option<Term> {
        if rounds.len() > MOST_COMPARED {
            return None;
        }
        let (terms, mut clashes) = (self.terms, Vec::new());
        let results: Vec<_> = rounds.iter().map(Round::of_result).collect();
        for (place, item) in results.iter().enumerate() {
            for other in &results[..place] {
                clashes.push(
                    item.some(terms, other.some(terms, self.same(&item.element, &other.element)?)),
                );
            }
            if !item.variables.is_empty() {
                let twin = item.renamed(terms);
                let pairs = item.variables.iter().zip(&twin.variables);
                let is_itself = terms.all(pairs.map(|(&one, &other)| terms.equal(one, other)));
                let clash = terms.and_not(self.same(&item.element, &twin.element)?, is_itself);
                clashes.push(item.some(terms, twin.some(terms, clash)));
            }
        }
        Some(terms.not(terms.any(clashes)))
    }

    fn sorted_by(
        &mut self,
        (source, kind): (&Collection, CollectionKind),
        rounds: &[Round],
    ) -> Collection {
        let (items, keys): (Vec<_>, Vec<_>) =
            rounds.iter().map(|it| (it.item.clone(), it.result.clone())).unzip();
        if self.is_bounded() && !source.kind.is_ordered() {
            self.note_ambiguity(self.terms.not(self.are_unique(rounds).unwrap_or(Term::TRUE)));
        }
        match source.listed().and_then(|_| self.sorted(&items, &keys)) {
            Some(sorted) => Collection::of(kind, sorted),
            None => Collection { is_shuffled: true, ..Collection::of(kind, items) },
        }
    }

    fn fold(
        &mut self,
        source: &Collection,
        (initial, body): (&Expr, &Expr),
        environment: &mut Environment,
    ) -> Option<Symbolic> {
        let mut accumulator = self.known_value(initial, environment)?;
        for item in self.in_order(source.clone()).listed()? {
            let locals = [item.element.clone(), accumulator.clone()];
            let next = self.under(item.guard, |this| this.with_locals(locals, body, environment));
            accumulator = self.choice(item.guard, &next, &accumulator)?;
        }
        Some(accumulator)
    }

    /// The collection less the repeats that its kind does not allow.
    pub(super) fn rebuilt(&self, source: Collection) -> Option<Collection> {
        let is_shuffled = source.is_shuffled && source.kind.is_ordered();
        Some(Collection { is_shuffled, ..self.collection(source.kind, source.items)? })
    }

    pub(super) fn flattened(&mut self, source: &Collection) -> Option<Collection> {
        let (terms, mut flat) = (self.terms, source.with(Vec::new()));
        let mut pending: Vec<_> = source.items.iter().rev().cloned().collect();
        while let Some(outer) = pending.pop() {
            let Shape::Collection(inner) = &outer.element.shape else {
                flat.items.push(outer);
                continue;
            };
            let mut inner = Collection::clone(inner);
            if flat.kind.is_ordered() {
                inner = self.under(outer.guard, |this| this.arranged(inner));
                flat.is_shuffled |= inner.is_shuffled;
            }
            flat.items
                .push(Item { element: Symbolic::NULL, ..outer.only_if(terms, outer.element.null) });
            let guard = terms.and_not(outer.guard, outer.element.null);
            pending.extend(inner.renamed_items(terms).into_iter().rev().map(|item| Item {
                variables: [&outer.variables[..], &item.variables].concat(),
                ..item.only_if(terms, guard)
            }));
        }
        self.rebuilt(flat)
    }
}

fn result_kind(expr: &Expr, source: CollectionKind) -> CollectionKind {
    use CollectionKind::{Bag, OrderedSet, Sequence, Set};
    match (&expr.ty, &expr.kind) {
        (Type::Collection(kind, _), _) if *kind != CollectionKind::Collection => *kind,
        (_, ExprKind::Iterate { iteration, .. }) => match iteration {
            Iteration::Collect | Iteration::CollectNested if source.is_ordered() => Sequence,
            Iteration::Collect | Iteration::CollectNested => Bag,
            Iteration::SortedBy if source.is_unique() => OrderedSet,
            Iteration::SortedBy => Sequence,
            Iteration::Closure if source.is_ordered() => OrderedSet,
            Iteration::Closure => Set,
            _ => source,
        },
        _ => source,
    }
}
