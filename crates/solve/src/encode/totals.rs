//! Sizes and sums. Over the values of a variable they are uninterpreted, with axioms that real ones obey.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Encoder;
use super::collection::{Collection, Item};
use super::value::{Shape, Symbolic};
use crate::term::{Operator, Sort, Substitution, Term, Terms, deeper};

/// Each correction costs two copies of the guard.
const MOST_CORRECTIONS: usize = 16;

#[derive(Default)]
pub(super) struct Totals {
    /// One function for each pattern of guard and weight, so that equal collections have equal totals.
    functions: FxHashMap<(usize, [Term; 2]), Operator>,
    described: FxHashSet<Term>,
}

/// The sum of `weight` over the values of `variables` that meet `guard`.
#[derive(Clone, Copy)]
struct Total<'v> {
    variables: &'v [Term],
    guard: Term,
    weight: Term,
}

impl Encoder<'_> {
    /// How many elements a value has: none if it is undefined, and one if it is not a collection.
    pub fn size(&mut self, value: &Symbolic) -> Term {
        match self.members(value) {
            Some(members) => self.size_of(&members),
            None => self.terms.fresh_function(&self.scope, Sort::Integer),
        }
    }

    pub(super) fn size_of(&mut self, source: &Collection) -> Term {
        let (terms, one) = (self.terms, self.terms.integer(1));
        let (explicit, others): (Vec<&Item>, _) =
            source.items.iter().partition(|item| item.variables.is_empty());
        let mut addends = vec![terms.count(explicit.iter().map(|item| item.guard))];
        addends.extend(others.into_iter().map(|item| self.total_of(item, one)));
        terms.sum(addends)
    }

    pub(super) fn sum_of(&mut self, source: &Collection) -> Option<Symbolic> {
        let terms = self.terms;
        let (mut addends, mut nulls) = (Vec::new(), Vec::new());
        for item in &source.items {
            nulls.push(item.some(terms, item.element.null));
            if item.element.shape != Shape::Nothing {
                addends.push(self.total_of(item, item.element.as_number()?));
            }
        }
        Some(Symbolic::number(terms.sum(addends)).invalid_if(terms, terms.any(nulls)))
    }

    fn total_of(&mut self, item: &Item, weight: Term) -> Term {
        let terms = self.terms;
        if item.variables.is_empty() {
            return terms.ite(item.guard, weight, terms.integer(0));
        }
        let mut total = Total { variables: &item.variables, guard: item.guard, weight };
        let mut addends = Vec::new();
        while addends.len() < MOST_CORRECTIONS
            && let Some((rest, correction)) = total.without_exception(terms)
        {
            total = rest;
            addends.push(correction);
        }
        let conjuncts = terms.conjuncts(total.guard).into_iter();
        let (inner, outer): (Vec<_>, Vec<_>) =
            conjuncts.partition(|&conjunct| terms.mentions(conjunct, total.variables));
        let (outer, guard) = (terms.all(outer), terms.all(inner));
        if outer != Term::FALSE {
            let rest = self.uninterpreted(Total { guard, ..total });
            addends.push(terms.ite(outer, rest, terms.integer(0)));
        }
        terms.sum(addends)
    }

    fn uninterpreted(&mut self, total: Total) -> Term {
        let terms = self.terms;
        let mut pattern = Pattern::new(terms, total.variables);
        let key = (total.variables.len(), [total.guard, total.weight].map(|term| pattern.of(term)));
        let sort = terms.sort(total.weight);
        let function = self.totals.functions.entry(key);
        let function =
            function.or_insert_with(|| terms.node(terms.variable(sort)).operator.clone());
        let value = terms.make(function.clone(), pattern.parameters, sort);
        if self.totals.described.insert(value) {
            total.axioms(terms, value).into_iter().for_each(|axiom| self.assume(axiom));
        }
        value
    }
}

impl Total<'_> {
    /// If one value of the variable is singled out, as `including` and writes do: the total that treats it
    /// like the others, and what has to be added to that.
    fn without_exception(self, terms: &Terms) -> Option<(Self, Term)> {
        let &[variable] = self.variables else { return None };
        let parts = [self.guard, self.weight].into_iter().flat_map(|term| terms.open_parts(term));
        let (test, value) = parts.into_iter().find_map(|part| {
            let node = terms.node(part);
            let is_test = node.operator == Operator::Equal && node.arguments.contains(&variable);
            let other = *node.arguments.iter().find(|&&it| is_test && it != variable)?;
            terms.is_independent(other, &[variable]).then_some((part, other))
        })?;
        let [guard, weight] =
            [self.guard, self.weight].map(|it| terms.replace(it, test, Term::FALSE));
        let rest = Self { guard, weight, ..self };
        let share = |total: Self| {
            terms.replace(terms.ite(total.guard, total.weight, terms.integer(0)), variable, value)
        };
        Some((rest, terms.subtract(share(self), share(rest))))
    }

    fn axioms(self, terms: &Terms, value: Term) -> Vec<Term> {
        let zero = terms.integer(0);
        let some = |condition| terms.exists(self.variables, terms.and(self.guard, condition));
        if self.weight != terms.integer(1) {
            let has_negative = some(terms.less(self.weight, zero));
            return vec![
                terms.implies(terms.less(zero, value), some(terms.less(zero, self.weight))),
                terms.implies(terms.less(value, zero), has_negative),
                terms.implies(some(terms.less(value, self.weight)), has_negative),
            ];
        }
        let twins: Vec<_> =
            self.variables.iter().map(|&it| terms.open_variable(terms.sort(it))).collect();
        let pairs = self.variables.iter().copied().zip(twins.iter().copied());
        let same = terms.all(pairs.clone().map(|(one, other)| terms.equal(one, other)));
        let twin = terms.substitute(self.guard, &mut pairs.collect());
        let has_two = some(terms.exists(&twins, terms.and_not(twin, same)));
        vec![
            terms.less_or_equal(zero, value),
            terms.equal(terms.less(zero, value), some(Term::TRUE)),
            terms.equal(terms.less(self.weight, value), has_two),
        ]
    }
}

/// Turns terms into patterns, in which the variables and all that is independent of them are placeholders.
struct Pattern<'t> {
    terms: &'t Terms,
    variables: &'t [Term],
    parameters: Vec<Term>,
    done: Substitution,
}

impl<'t> Pattern<'t> {
    fn new(terms: &'t Terms, variables: &'t [Term]) -> Self {
        let places = variables.iter().enumerate();
        let done = places.map(|(place, &it)| (it, terms.placeholder(place, terms.sort(it))));
        Self { terms, variables, parameters: Vec::new(), done: done.collect() }
    }

    fn of(&mut self, term: Term) -> Term {
        let terms = self.terms;
        if let Some(&pattern) = self.done.get(&term) {
            return pattern;
        }
        let pattern = if terms.is_constant(term) {
            term
        } else if terms.is_independent(term, self.variables) {
            self.parameters.push(term);
            terms.placeholder(self.variables.len() + self.parameters.len(), terms.sort(term))
        } else {
            let node = terms.node(term);
            terms.rebuild(&node, deeper(|| node.arguments.iter().map(|&it| self.of(it)).collect()))
        };
        self.done.insert(term, pattern);
        pattern
    }
}
