//! Numbers, counting and strings. Integers become reals where the two meet.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Constant, Operator, Sort, Term, Terms};

impl Terms {
    pub fn integer(&self, value: impl Into<BigInt>) -> Term {
        self.constant(Constant::Integer(value.into()))
    }

    pub(crate) fn real(&self, value: BigRational) -> Term {
        self.constant(Constant::Real(Box::new(value)))
    }

    pub(crate) fn string(&self, text: &str) -> Term {
        self.constant(Constant::String(text.into()))
    }

    fn as_number(&self, term: Term) -> Option<BigRational> {
        match self.as_constant(term)? {
            Constant::Integer(value) => Some(value.into()),
            Constant::Real(value) => Some(*value),
            _ => None,
        }
    }

    pub(crate) fn as_small_integer(&self, term: Term) -> Option<i64> {
        match self.as_constant(term)? {
            Constant::Integer(value) => value.to_i64(),
            _ => None,
        }
    }

    fn number(&self, value: BigRational, sort: Sort) -> Term {
        if sort == Sort::Real { self.real(value) } else { self.integer(value.to_integer()) }
    }

    pub(crate) fn to_real(&self, term: Term) -> Term {
        match (self.sort(term), self.as_number(term)) {
            (Sort::Real, _) => term,
            (_, Some(value)) => self.real(value),
            (_, None) => self.make(Operator::ToReal, vec![term], Sort::Real),
        }
    }

    pub(super) fn same_sort(&self, left: Term, right: Term) -> (Term, Term) {
        if self.sort(left) == self.sort(right) {
            return (left, right);
        }
        (self.to_real(left), self.to_real(right))
    }

    pub(crate) fn floor(&self, term: Term) -> Term {
        match (self.sort(term), self.as_number(term)) {
            (Sort::Integer, _) => term,
            (_, Some(value)) => self.number(value.floor(), Sort::Integer),
            (_, None) => self.make(Operator::Floor, vec![term], Sort::Integer),
        }
    }

    pub fn add(&self, left: Term, right: Term) -> Term {
        self.sum([left, right])
    }

    pub fn subtract(&self, left: Term, right: Term) -> Term {
        self.add(left, self.negate(right))
    }

    pub(crate) fn negate(&self, term: Term) -> Term {
        self.multiply(self.integer(-1), term)
    }

    pub fn sum(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        let (mut known, mut sort) = (BigRational::zero(), Sort::Integer);
        let (mut addends, mut counted) = (Vec::new(), Vec::<Term>::new());
        for term in terms {
            let node = self.node(term);
            if node.sort == Sort::Real {
                sort = Sort::Real;
            }
            match self.as_number(term) {
                Some(value) => known += value,
                None if node.operator == Operator::Count => counted.extend(&node.arguments),
                None => addends.push(term),
            }
        }
        if !counted.is_empty() {
            addends.push(self.count(counted));
        }
        if !known.is_zero() || addends.is_empty() {
            addends.push(self.number(known, sort));
        }
        if sort == Sort::Real {
            addends.iter_mut().for_each(|term| *term = self.to_real(*term));
        }
        addends.sort_unstable();
        match addends[..] {
            [only] => only,
            _ => self.make(Operator::Add, addends, sort),
        }
    }

    pub fn multiply(&self, left: Term, right: Term) -> Term {
        let (left, right) = self.same_sort(left, right);
        let sort = self.sort(left);
        match (self.as_number(left), self.as_number(right)) {
            (Some(left), Some(right)) => self.number(left * right, sort),
            (Some(factor), _) if factor.is_one() => right,
            (Some(factor), _) if factor.is_zero() => left,
            (None, Some(_)) => self.multiply(right, left),
            _ => self.make(Operator::Multiply, vec![left, right], sort),
        }
    }

    /// Euclidean on two integers and otherwise exact. Dividing by zero gives some number.
    pub(crate) fn divide(&self, left: Term, right: Term) -> Term {
        let (left, right) = self.same_sort(left, right);
        let sort = self.sort(left);
        match (self.as_number(left), self.as_number(right)) {
            (_, Some(divisor)) if divisor.is_zero() => right,
            (Some(left), Some(right)) if sort == Sort::Real => self.real(left / right),
            (Some(left), Some(right)) => {
                self.number((left / right.abs()).floor() * right.signum(), sort)
            }
            _ => self.make(Operator::Divide, vec![left, right], sort),
        }
    }

    /// Compares numbers or strings.
    pub fn less_or_equal(&self, left: Term, right: Term) -> Term {
        let (left, right) = self.same_sort(left, right);
        let small = |term| self.as_small_integer(term).unwrap_or_default();
        match (self.as_constant(left), self.as_constant(right)) {
            _ if left == right => Term::TRUE,
            (Some(Constant::String(left)), Some(Constant::String(right))) => (left <= right).into(),
            (Some(_), Some(_)) => (self.as_number(left) <= self.as_number(right)).into(),
            _ if self.compares_count(right, left) => {
                self.at_least(&self.node(right).arguments, small(left))
            }
            _ if self.compares_count(left, right) => {
                self.not(self.at_least(&self.node(left).arguments, small(right).saturating_add(1)))
            }
            _ => self.make(Operator::LessOrEqual, vec![left, right], Sort::Boolean),
        }
    }

    pub fn less(&self, left: Term, right: Term) -> Term {
        self.not(self.less_or_equal(right, left))
    }

    pub fn between(&self, least: Term, term: Term, greatest: Term) -> Term {
        self.and(self.less_or_equal(least, term), self.less_or_equal(term, greatest))
    }

    pub(super) fn compares_count(&self, count: Term, limit: Term) -> bool {
        self.node(count).operator == Operator::Count && self.as_small_integer(limit).is_some()
    }

    /// How many of the conditions hold. Comparing it with a constant needs no arithmetic.
    pub fn count(&self, conditions: impl IntoIterator<Item = Term>) -> Term {
        let mut conditions: Vec<_> =
            conditions.into_iter().filter(|&term| term != Term::FALSE).collect();
        conditions.sort_unstable();
        match conditions.last() {
            None | Some(&Term::TRUE) => self.integer(conditions.len()),
            Some(_) => self.make(Operator::Count, conditions, Sort::Integer),
        }
    }

    fn at_least(&self, sorted_conditions: &[Term], least: i64) -> Term {
        let certain = sorted_conditions.partition_point(|&term| term == Term::TRUE);
        let open = sorted_conditions[certain..].to_vec();
        match least.saturating_sub(certain as i64) {
            ..=0 => Term::TRUE,
            least if least > open.len() as i64 => Term::FALSE,
            least if least == open.len() as i64 => self.all(open),
            1 => self.any(open),
            least => self.make(Operator::AtLeast(least as u32), open, Sort::Boolean),
        }
    }

    pub(crate) fn concat(&self, left: Term, right: Term) -> Term {
        match (self.as_constant(left), self.as_constant(right)) {
            (Some(Constant::String(left)), Some(Constant::String(right))) => {
                self.string(&(left + &right))
            }
            _ => self.make(Operator::Concat, vec![left, right], Sort::String),
        }
    }

    pub(crate) fn length(&self, text: Term) -> Term {
        match self.as_constant(text) {
            Some(Constant::String(text)) => self.integer(text.chars().count()),
            _ => self.make(Operator::Length, vec![text], Sort::Integer),
        }
    }

    pub(crate) fn substring(&self, text: Term, offset: Term, length: Term) -> Term {
        self.make(Operator::Substring, vec![text, offset, length], Sort::String)
    }

    pub(crate) fn contains(&self, text: Term, part: Term) -> Term {
        self.make(Operator::Contains, vec![text, part], Sort::Boolean)
    }

    pub(crate) fn is_plain(&self, text: Term) -> Term {
        self.make(Operator::IsPlain, vec![text], Sort::Boolean)
    }
}
