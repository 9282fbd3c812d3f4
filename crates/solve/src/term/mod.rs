//! A hash-consed graph of terms. Constructors fold constants, so what is known early costs the solver nothing.

mod arithmetic;
mod binding;
mod logic;

pub(crate) use binding::Substitution;

use std::cell::RefCell;
use std::rc::Rc;

use num_bigint::BigInt;
use num_rational::BigRational;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A term of one `Terms`. Equal handles are equal terms, and a term is greater than its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Term(pub(crate) u32);

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<bool> for Term {
    fn from(value: bool) -> Self {
        Term(value.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sort {
    Boolean,
    Integer,
    Real,
    String,
    /// Uninterpreted. Where objects are bounded they are integer constants instead.
    Object,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Constant {
    Boolean(bool),
    Integer(BigInt),
    Real(Box<BigRational>),
    String(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Operator {
    Constant(Constant),
    /// Uninterpreted, and a plain variable when it has no arguments.
    Function(u32),
    /// A variable that a quantifier has yet to bind.
    Open(u32),
    /// A variable under its quantifier, named by the quantifier's height and its place there.
    Bound(u32, u32),
    /// The variables, then the body.
    ForAll,
    Not,
    And,
    Ite,
    Equal,
    LessOrEqual,
    Add,
    Multiply,
    /// Exact on reals, and Euclidean on integers.
    Divide,
    ToReal,
    Floor,
    /// How many of the arguments hold.
    Count,
    AtLeast(u32),
    Concat,
    Length,
    /// Text, offset from 0, length.
    Substring,
    Contains,
    /// A string that is easy to read.
    IsPlain,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Node {
    pub(crate) operator: Operator,
    pub(crate) arguments: Vec<Term>,
    pub(crate) sort: Sort,
}

struct Entry {
    node: Rc<Node>,
    has_open_variable: bool,
    has_bound_variable: bool,
    /// How deeply quantifiers nest in it.
    height: u32,
}

/// The constants that a tree of `ite` can take, in ascending order, each with its condition.
pub(crate) type Cases = Rc<[(Term, Term)]>;

#[derive(Default)]
struct Arena {
    entries: Vec<Entry>,
    index: FxHashMap<Rc<Node>, Term>,
    cases: FxHashMap<Term, Cases>,
    symbols: u32,
}

/// Runs one level of a recursion whose depth the model decides.
pub(crate) fn deeper<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 8 << 20, level)
}

/// Makes terms. Its methods take `&self`, so that calls can nest.
pub struct Terms(RefCell<Arena>);

impl Default for Terms {
    fn default() -> Self {
        let terms = Self(RefCell::default());
        for value in [false, true] {
            terms.constant(Constant::Boolean(value));
        }
        terms
    }
}

impl Terms {
    pub fn variable(&self, sort: Sort) -> Term {
        self.fresh_function(&[], sort)
    }

    /// A new uninterpreted function, applied to `arguments`.
    pub(crate) fn fresh_function(&self, arguments: &[Term], sort: Sort) -> Term {
        self.make(Operator::Function(self.fresh_symbol()), arguments.to_vec(), sort)
    }

    pub fn sort(&self, term: Term) -> Sort {
        self.0.borrow().entries[term.index()].node.sort
    }

    pub(crate) fn size(&self) -> usize {
        self.0.borrow().entries.len()
    }

    pub(crate) fn node(&self, term: Term) -> Rc<Node> {
        self.0.borrow().entries[term.index()].node.clone()
    }

    pub(crate) fn constant(&self, constant: Constant) -> Term {
        let sort = match constant {
            Constant::Boolean(_) => Sort::Boolean,
            Constant::Integer(_) => Sort::Integer,
            Constant::Real(_) => Sort::Real,
            Constant::String(_) => Sort::String,
        };
        self.make(Operator::Constant(constant), Vec::new(), sort)
    }

    pub(crate) fn as_constant(&self, term: Term) -> Option<Constant> {
        match &self.0.borrow().entries[term.index()].node.operator {
            Operator::Constant(constant) => Some(constant.clone()),
            _ => None,
        }
    }

    pub(crate) fn is_constant(&self, term: Term) -> bool {
        matches!(self.0.borrow().entries[term.index()].node.operator, Operator::Constant(_))
    }

    fn fresh_symbol(&self) -> u32 {
        let mut arena = self.0.borrow_mut();
        arena.symbols += 1;
        arena.symbols
    }

    /// Makes a term as it is given, with no folding.
    pub(crate) fn make(&self, operator: Operator, arguments: Vec<Term>, sort: Sort) -> Term {
        let mut arena = self.0.borrow_mut();
        let node = Node { operator, arguments, sort };
        if let Some(&term) = arena.index.get(&node) {
            return term;
        }
        let mut has_open_variable = matches!(node.operator, Operator::Open(_));
        let mut has_bound_variable = matches!(node.operator, Operator::Bound(..));
        let mut height = 0;
        for argument in &node.arguments {
            let entry = &arena.entries[argument.index()];
            has_open_variable |= entry.has_open_variable;
            has_bound_variable |= entry.has_bound_variable;
            height = height.max(entry.height);
        }
        height += u32::from(node.operator == Operator::ForAll);
        let (term, node) = (Term(arena.entries.len() as u32), Rc::new(node));
        arena.entries.push(Entry {
            node: node.clone(),
            has_open_variable,
            has_bound_variable,
            height,
        });
        arena.index.insert(node, term);
        term
    }

    /// The nodes that `roots` reach, numbered afresh in order, with `roots` renumbered to match.
    pub(crate) fn extract(&self, mut roots: Vec<&mut Term>) -> Vec<Node> {
        let arena = self.0.borrow();
        let mut is_reached = vec![false; arena.entries.len()];
        roots.iter().for_each(|root| is_reached[root.index()] = true);
        for (index, entry) in arena.entries.iter().enumerate().rev() {
            if is_reached[index] {
                entry.node.arguments.iter().for_each(|term| is_reached[term.index()] = true);
            }
        }
        let mut renumbered = vec![Term::FALSE; arena.entries.len()];
        let mut nodes = Vec::new();
        for (index, entry) in arena.entries.iter().enumerate() {
            if is_reached[index] {
                let mut node = Node::clone(&entry.node);
                node.arguments.iter_mut().for_each(|term| *term = renumbered[term.index()]);
                renumbered[index] = Term(nodes.len() as u32);
                nodes.push(node);
            }
        }
        roots.iter_mut().for_each(|root| **root = renumbered[root.index()]);
        nodes
    }
}
