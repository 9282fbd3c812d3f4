//! Quantifiers and substitution.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Node, Operator, Sort, Term, Terms, deeper};

/// Replaces terms that hold an open variable. It remembers its work, so one serves many terms.
pub(crate) type Substitution = FxHashMap<Term, Term>;

impl Terms {
    /// A new variable for a quantifier to bind.
    pub(crate) fn open_variable(&self, sort: Sort) -> Term {
        self.make(Operator::Open(self.fresh_symbol()), Vec::new(), sort)
    }

    /// The same open variable for the same place and sort, unlike any from `open_variable`.
    pub(crate) fn placeholder(&self, place: usize, sort: Sort) -> Term {
        self.make(Operator::Open(u32::MAX - place as u32), Vec::new(), sort)
    }

    fn is_open(&self, term: Term) -> bool {
        self.0.borrow().entries[term.index()].has_open_variable
    }

    /// The parts of `term` that hold an open variable, each once.
    pub(crate) fn open_parts(&self, term: Term) -> Vec<Term> {
        let (mut parts, mut pending, mut seen) = (Vec::new(), vec![term], FxHashSet::default());
        while let Some(term) = pending.pop() {
            if self.is_open(term) && seen.insert(term) {
                parts.push(term);
                pending.extend(&self.node(term).arguments);
            }
        }
        parts
    }

    pub(crate) fn open_variables(&self, term: Term) -> Vec<Term> {
        let mut parts = self.open_parts(term);
        parts.retain(|&part| matches!(self.node(part).operator, Operator::Open(_)));
        parts
    }

    /// Whether `term` means the same outside the quantifiers around it, and for any value of `variables`.
    pub(crate) fn is_independent(&self, term: Term, variables: &[Term]) -> bool {
        let has_bound_variable = self.0.borrow().entries[term.index()].has_bound_variable;
        !has_bound_variable && !self.mentions(term, variables)
    }

    pub(crate) fn mentions(&self, term: Term, variables: &[Term]) -> bool {
        self.open_parts(term).iter().any(|part| variables.contains(part))
    }

    /// Bound variables are named by height, so formulas that differ only in their names are one term.
    pub(crate) fn for_all(&self, variables: &[Term], body: Term) -> Term {
        if variables.is_empty() {
            return body;
        }
        let parts = self.open_parts(body);
        let height = self.0.borrow().entries[body.index()].height;
        let (mut names, mut arguments) = (Substitution::default(), Vec::new());
        for &variable in variables.iter().filter(|variable| parts.contains(variable)) {
            let name = Operator::Bound(height, arguments.len() as u32);
            let bound = self.make(name, Vec::new(), self.sort(variable));
            names.insert(variable, bound);
            arguments.push(bound);
        }
        if arguments.is_empty() {
            return body;
        }
        arguments.push(self.substitute(body, &mut names));
        self.make(Operator::ForAll, arguments, Sort::Boolean)
    }

    pub(crate) fn exists(&self, variables: &[Term], body: Term) -> Term {
        if variables.is_empty() {
            return body;
        }
        self.not(self.for_all(variables, self.not(body)))
    }

    pub(crate) fn replace(&self, term: Term, old: Term, new: Term) -> Term {
        self.substitute(term, &mut Substitution::from_iter([(old, new)]))
    }

    pub(crate) fn substitute(&self, term: Term, substitution: &mut Substitution) -> Term {
        if !self.is_open(term) {
            return term;
        }
        if let Some(&replacement) = substitution.get(&term) {
            return replacement;
        }
        let node = self.node(term);
        let arguments = node.arguments.iter().map(|&part| self.substitute(part, substitution));
        let replacement = self.rebuild(&node, deeper(|| arguments.collect()));
        substitution.insert(term, replacement);
        replacement
    }

    /// A term like `node` with other arguments, folded again.
    pub(crate) fn rebuild(&self, node: &Node, arguments: Vec<Term>) -> Term {
        match (&node.operator, &arguments[..]) {
            (Operator::Not, &[term]) => self.not(term),
            (Operator::And, _) => self.all(arguments),
            (Operator::Add, _) => self.sum(arguments),
            (Operator::Count, _) => self.count(arguments),
            (Operator::Ite, &[condition, then, otherwise]) => self.ite(condition, then, otherwise),
            (Operator::Equal, &[left, right]) => self.equal(left, right),
            (operator, _) => self.make(operator.clone(), arguments, node.sort),
        }
    }
}
