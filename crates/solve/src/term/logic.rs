//! Connectives, choice and equality.

use std::collections::BTreeMap;

use super::{Cases, Operator, Sort, Term, Terms, deeper};

/// Longer conjunctions stay nested, so that a chain of them does not grow quadratically.
const FLATTENED_CONJUNCTS: usize = 6;

impl Terms {
    pub fn not(&self, term: Term) -> Term {
        match term {
            Term::TRUE => Term::FALSE,
            Term::FALSE => Term::TRUE,
            _ => self
                .negated(term)
                .unwrap_or_else(|| self.make(Operator::Not, vec![term], Sort::Boolean)),
        }
    }

    fn negated(&self, term: Term) -> Option<Term> {
        let node = &self.0.borrow().entries[term.index()].node;
        (node.operator == Operator::Not).then(|| node.arguments[0])
    }

    pub fn and(&self, left: Term, right: Term) -> Term {
        match (left, right) {
            (Term::TRUE, other) | (other, Term::TRUE) => other,
            (Term::FALSE, _) | (_, Term::FALSE) => Term::FALSE,
            _ => self.all([left, right]),
        }
    }

    pub fn or(&self, left: Term, right: Term) -> Term {
        match (left, right) {
            (Term::FALSE, other) | (other, Term::FALSE) => other,
            _ => self.any([left, right]),
        }
    }

    pub fn implies(&self, premise: Term, conclusion: Term) -> Term {
        self.not(self.and_not(premise, conclusion))
    }

    pub fn and_not(&self, holds: Term, fails: Term) -> Term {
        self.and(holds, self.not(fails))
    }

    pub fn all(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        let mut conjuncts = Vec::new();
        for term in terms {
            match term {
                Term::TRUE => {}
                Term::FALSE => return Term::FALSE,
                _ => match &*self.node(term) {
                    node if node.operator == Operator::And
                        && node.arguments.len() <= FLATTENED_CONJUNCTS =>
                    {
                        conjuncts.extend(&node.arguments)
                    }
                    _ => conjuncts.push(term),
                },
            }
        }
        conjuncts.sort_unstable();
        conjuncts.dedup();
        let mut denied = conjuncts.iter().filter_map(|&term| self.negated(term));
        if denied.any(|term| conjuncts.binary_search(&term).is_ok()) {
            return Term::FALSE;
        }
        match conjuncts[..] {
            [] => Term::TRUE,
            [only] => only,
            _ => self.make(Operator::And, conjuncts, Sort::Boolean),
        }
    }

    pub fn any(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        self.not(self.all(terms.into_iter().map(|term| self.not(term))))
    }

    pub fn ite(&self, condition: Term, then: Term, otherwise: Term) -> Term {
        match (condition, then, otherwise) {
            (Term::TRUE, ..) => then,
            (Term::FALSE, ..) => otherwise,
            _ if then == otherwise => then,
            (_, Term::TRUE, _) => self.or(condition, otherwise),
            (_, Term::FALSE, _) => self.and_not(otherwise, condition),
            (_, _, Term::TRUE) => self.implies(condition, then),
            (_, _, Term::FALSE) => self.and(condition, then),
            _ => {
                let (then, otherwise) = self.same_sort(then, otherwise);
                self.make(Operator::Ite, vec![condition, then, otherwise], self.sort(then))
            }
        }
    }

    pub fn equal(&self, left: Term, right: Term) -> Term {
        let (left, right) = self.same_sort(left, right);
        let (left, right) = (left.min(right), left.max(right));
        match left {
            _ if left == right => Term::TRUE,
            Term::TRUE => right,
            Term::FALSE => self.not(right),
            _ if self.is_constant(left) && self.is_constant(right) => Term::FALSE,
            _ if self.compares_count(left, right) || self.compares_count(right, left) => {
                self.and(self.less_or_equal(left, right), self.less_or_equal(right, left))
            }
            _ => self.make(Operator::Equal, vec![left, right], Sort::Boolean),
        }
    }

    /// The conjuncts of a term, however they nest.
    pub(crate) fn conjuncts(&self, term: Term) -> Vec<Term> {
        let (mut found, mut pending) = (Vec::new(), vec![term]);
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(term) = pending.pop() {
            match &*self.node(term) {
                _ if !seen.insert(term) => {}
                node if node.operator == Operator::And => pending.extend(&node.arguments),
                _ => found.push(term),
            }
        }
        found
    }

    /// Splits a tree of `ite` into `(leaf, condition)`, with exactly one condition true.
    pub(crate) fn cases(&self, term: Term) -> Cases {
        if let Some(cases) = self.0.borrow().cases.get(&term) {
            return cases.clone();
        }
        let node = self.node(term);
        let mut conditions = BTreeMap::<Term, Term>::new();
        if let (Operator::Ite, &[condition, then, otherwise]) =
            (&node.operator, &node.arguments[..])
        {
            for (branch, taken) in [(then, condition), (otherwise, self.not(condition))] {
                for &(leaf, inner) in deeper(|| self.cases(branch)).iter() {
                    let known = conditions.entry(leaf).or_insert(Term::FALSE);
                    *known = self.or(*known, self.and(taken, inner));
                }
            }
        } else {
            conditions.insert(term, Term::TRUE);
        }
        let cases: Cases = conditions.into_iter().filter(|case| case.1 != Term::FALSE).collect();
        self.0.borrow_mut().cases.insert(term, cases.clone());
        cases
    }

    /// The term with these cases. The caller sees to it that exactly one holds wherever the term matters.
    pub(crate) fn one_of(&self, mut cases: Vec<(Term, Term)>) -> Option<Term> {
        cases.sort_unstable();
        let leaves = cases.iter().rev().copied();
        let term = leaves.reduce(|rest, (leaf, condition)| {
            let arguments = vec![condition, leaf, rest.0];
            (self.make(Operator::Ite, arguments, self.sort(leaf)), condition)
        });
        let term = term?.0;
        if cases.len() > 1 {
            self.0.borrow_mut().cases.entry(term).or_insert_with(|| cases.into());
        }
        Some(term)
    }

    /// Equality of two trees of `ite` over constants, as a purely propositional term.
    pub(crate) fn same_case(&self, left: Term, right: Term) -> Term {
        if left == right {
            return Term::TRUE;
        }
        let (left, right) = (self.cases(left), self.cases(right));
        let (few, many) = if left.len() < right.len() { (left, right) } else { (right, left) };
        self.any(few.iter().filter_map(|&(leaf, condition)| {
            let place = many.binary_search_by_key(&leaf, |case| case.0).ok()?;
            Some(self.and(condition, many[place].1))
        }))
    }
}
