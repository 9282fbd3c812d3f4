//! `closure` over objects.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use oclave_model::ir::{CollectionKind, Expr};

use super::Environment;
use crate::encode::collection::{Collection, Item};
use crate::encode::value::{Kind, Shape};
use crate::encode::{Encoder, Notes, Symbolic};
use crate::term::{Sort, Term, Terms};

/// What the body gives for one slot.
struct Step {
    /// The slots that it may lead to, each with its condition.
    next: Vec<(Term, Term)>,
    invalid: Term,
    notes: Notes,
}

/// When one slot leads to another.
pub(in crate::encode) type Edges = BTreeMap<(Term, Term), Term>;

/// Warshall's algorithm. Its result serves every closure along the same edges, whatever the source.
fn all_paths(terms: &Terms, edges: &Edges) -> Edges {
    let mut paths = edges.clone();
    for middle in edges.keys().map(|&(from, _)| from).dedup() {
        let others = || paths.iter().filter(|((from, to), _)| from != to);
        let arriving =
            others().filter(|((_, to), _)| *to == middle).map(|(ends, &it)| (ends.0, it));
        let leaving =
            others().filter(|((from, _), _)| *from == middle).map(|(ends, &it)| (ends.1, it));
        for ((from, first), (to, second)) in
            arriving.collect_vec().into_iter().cartesian_product(leaving.collect_vec())
        {
            let path = paths.entry((from, to)).or_insert(Term::FALSE);
            *path = terms.or(*path, terms.and(first, second));
        }
    }
    paths
}

impl Encoder<'_> {
    pub(super) fn closure(
        &mut self,
        (source, kind): (&Collection, CollectionKind),
        body: &Expr,
        environment: &mut Environment,
    ) -> Option<Symbolic> {
        let (items, invalid) = match self.is_bounded() {
            true => self.reached_slots(source, body, environment)?,
            false => self.reached_objects(source, body, environment)?,
        };
        let reached = Collection { is_shuffled: kind.is_ordered(), ..Collection::of(kind, items) };
        Some(Symbolic { invalid, ..reached.into() })
    }

    /// The objects of a bounded collection, each with its condition.
    fn slots_in(&self, source: &Collection) -> Option<Vec<(Term, Term)>> {
        let set = self.collection(CollectionKind::Set, source.items.clone())?;
        let objects = set.items.iter().filter(|item| item.element.shape != Shape::Nothing);
        objects.map(|item| Some((item.element.scalar(Kind::Object)?, item.guard))).collect()
    }

    fn reached_slots(
        &mut self,
        source: &Collection,
        body: &Expr,
        environment: &mut Environment,
    ) -> Option<(Vec<Item>, Term)> {
        let terms = self.terms;
        let mut reached: IndexMap<Term, Term> = self.slots_in(source)?.into_iter().collect();
        let mut steps = Vec::new();
        while let Some((&slot, _)) = reached.get_index(steps.len()) {
            let item = Item::certain(Symbolic::object(slot));
            self.conditions += 1;
            let (result, notes) = self.apart(|this| this.round(&item, body, environment));
            self.conditions -= 1;
            let (next, invalid) =
                (self.slots_in(&self.members(result.as_ref()?)?)?, result?.invalid);
            for &(slot, _) in &next {
                reached.entry(slot).or_insert(Term::FALSE);
            }
            steps.push(Step { next, invalid, notes });
        }
        if self.is_too_large() {
            return None;
        }
        let edges = reached.keys().zip(&steps).flat_map(|(&from, step)| {
            step.next.iter().map(move |&(to, condition)| ((from, to), condition))
        });
        let paths = self.paths.entry(edges.collect()).or_insert_with_key(|it| all_paths(terms, it));
        let mut ways: IndexMap<_, _> =
            reached.iter().map(|(&slot, &it)| (slot, vec![it])).collect();
        for (&(from, to), &path) in paths.iter() {
            ways[&to].push(terms.and(reached[&from], path));
        }
        reached.values_mut().zip(ways.into_values()).for_each(|(it, ways)| *it = terms.any(ways));
        steps.iter().zip(reached.values()).for_each(|(step, &guard)| self.note(guard, step.notes));
        let invalid = terms
            .any(steps.iter().zip(reached.values()).map(|(step, &it)| terms.and(it, step.invalid)));
        let items =
            reached.into_iter().map(|(slot, guard)| Item::guarded(guard, Symbolic::object(slot)));
        Some((items.collect(), invalid))
    }

    /// First-order logic cannot say "the least such set", so this may hold more than the closure does.
    fn reached_objects(
        &mut self,
        source: &Collection,
        body: &Expr,
        environment: &mut Environment,
    ) -> Option<(Vec<Item>, Term)> {
        let terms = self.terms;
        let [from, to] = [(); 2].map(|()| terms.open_variable(Sort::Object));
        let guard = terms.fresh_function(&[&self.scope[..], &[from]].concat(), Sort::Boolean);
        let item = Item { variables: vec![from], guard, element: Symbolic::object(from) };
        let result = self.round(&item, body, environment)?;
        let next = self.members(&result)?;
        let mut elements = source.items.iter().chain(&next.items).map(|item| &item.element.shape);
        if !elements.all(|shape| matches!(shape, Shape::Nothing | Shape::Scalar(Kind::Object, _))) {
            return None;
        }
        let object = Symbolic::object(to);
        let follows = item.some(terms, self.includes(&next, &object)?);
        let is_reached = terms.replace(guard, from, to);
        self.assume(terms.equal(is_reached, terms.or(self.includes(source, &object)?, follows)));
        self.assume(terms.not(terms.and(is_reached, source.is_empty(terms))));
        let invalid = item.some(terms, result.invalid);
        Some((vec![item], invalid))
    }
}
