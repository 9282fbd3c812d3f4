//! One encoding of OCL and of configurations, in two modes.
//!
//! With bounds, objects are numbered slots and every answer is a real configuration. Without, objects are
//! uninterpreted and the encoding allows at least what is really possible, so only "unsatisfiable" means
//! anything.

mod collection;
mod decode;
mod effects;
mod fresh;
mod ocl;
mod order;
mod totals;
mod value;
mod world;

use std::mem;

use indexmap::IndexMap;
use oclave_model::ir::{Expr, Model, Rule};
use rustc_hash::FxHashMap;

pub(crate) use decode::{Decoder, Picture};
pub use effects::{Choice, Run};
pub use value::Symbolic;
pub use world::State;

use crate::search::{Bounds, Hints};
use crate::term::{Term, Terms};

/// Past these, a problem is given up as too large.
const MOST_TERMS: usize = 1_500_000;
const MOST_STEPS: usize = 5_000_000;

pub struct Encoder<'a> {
    pub terms: &'a Terms,
    pub model: &'a Model,
    bounds: Option<&'a Bounds>,
    /// True in every solution: they only give meaning to the encoder's own variables.
    pub(crate) axioms: Vec<Term>,
    /// The variables of the quantifiers that enclose what is being encoded.
    scope: Vec<Term>,
    notes: Notes,
    /// How many conditions enclose what is being encoded.
    conditions: usize,
    steps: usize,
    /// When a result rests on an approximation, for each expression that was asked for.
    pub(crate) doubts: Vec<Term>,
    /// The first expression that had to be approximated in each rule, and outside the rules.
    pub(crate) approximated: IndexMap<Option<Rule>, String>,
    /// The rule that is being encoded.
    rule: Option<Rule>,
    pub(crate) hints: Hints,
    pub(crate) taste: fresh::Taste,
    world: world::World,
    calls: ocl::Calls,
    /// For the edges of each closure, the paths along them.
    paths: FxHashMap<ocl::Edges, ocl::Edges>,
    totals: totals::Totals,
}

/// Conditions that arise beside a value. Each holds only where its cause is really evaluated.
#[derive(Clone, Copy)]
struct Notes {
    /// A bound was passed, or an input is not of its type: no solution may go here.
    excluded: Term,
    /// A choice that OCL leaves free had a say.
    ambiguous: Term,
    doubtful: Term,
}

impl Notes {
    const NONE: Self =
        Self { excluded: Term::FALSE, ambiguous: Term::FALSE, doubtful: Term::FALSE };
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(terms: &'a Terms, model: &'a Model, bounds: Option<&'a Bounds>) -> Self {
        Self {
            terms,
            model,
            bounds,
            axioms: Vec::new(),
            scope: Vec::new(),
            notes: Notes::NONE,
            conditions: 0,
            steps: 0,
            doubts: Vec::new(),
            approximated: IndexMap::new(),
            rule: None,
            hints: Hints::default(),
            taste: fresh::Taste::default(),
            world: world::World::new(terms, model, bounds.is_some()),
            calls: ocl::Calls::default(),
            paths: FxHashMap::default(),
            totals: totals::Totals::default(),
        }
    }

    /// Whether objects are bounded. If not, only "impossible" is believed, so a question must leave out no
    /// real behaviour: past the last round of an unrolled loop, anything may happen.
    pub fn is_bounded(&self) -> bool {
        self.bounds.is_some()
    }

    /// Encodes what is evaluated only when `guard` holds. Inputs need exist, and recursion stay within its
    /// bound, only then.
    pub fn under<T>(&mut self, guard: Term, encode: impl FnOnce(&mut Self) -> T) -> T {
        if guard == Term::TRUE {
            return encode(self);
        }
        self.conditions += 1;
        let (result, notes) = self.apart(encode);
        self.conditions -= 1;
        self.note(guard, notes);
        result
    }

    /// Also gives the condition under which a free choice, such as `any` among several matches, had a say
    /// in what `encode` evaluated. Without bounds it is false, and the choice is any that OCL allows.
    pub fn with_ambiguity<T>(&mut self, encode: impl FnOnce(&mut Self) -> T) -> (T, Term) {
        let (result, notes) = self.apart(encode);
        self.note(Term::TRUE, notes);
        (result, notes.ambiguous)
    }

    /// Whether the encoding has grown past its limit, so that there is no point in going on.
    pub fn is_too_large(&self) -> bool {
        self.steps > MOST_STEPS || self.terms.size() > MOST_TERMS
    }

    fn apart<T>(&mut self, encode: impl FnOnce(&mut Self) -> T) -> (T, Notes) {
        let outer = mem::replace(&mut self.notes, Notes::NONE);
        let result = encode(self);
        (result, mem::replace(&mut self.notes, outer))
    }

    fn note(&mut self, guard: Term, notes: Notes) {
        let add = |known, new| self.terms.or(known, self.terms.and(guard, new));
        self.notes = Notes {
            excluded: add(self.notes.excluded, notes.excluded),
            ambiguous: add(self.notes.ambiguous, notes.ambiguous),
            doubtful: add(self.notes.doubtful, notes.doubtful),
        };
    }

    fn exclude(&mut self, condition: Term) {
        self.note(condition, Notes { excluded: Term::TRUE, ..Notes::NONE });
    }

    fn note_ambiguity(&mut self, condition: Term) {
        if self.is_bounded() {
            self.note(condition, Notes { ambiguous: Term::TRUE, ..Notes::NONE });
        }
    }

    fn note_approximation(&mut self, expr: &Expr) {
        self.approximated.entry(self.rule).or_insert_with(|| expr.display(self.model).to_string());
        if self.is_bounded() {
            self.notes.doubtful = Term::TRUE;
        }
    }

    /// Turns the notes so far into axioms and doubts. Only for use outside any `under`.
    fn settle_notes(&mut self) {
        let notes = mem::replace(&mut self.notes, Notes::NONE);
        self.assume(self.terms.not(notes.excluded));
        if notes.doubtful != Term::FALSE {
            self.doubts.push(notes.doubtful);
        }
    }

    /// Adds an axiom, for all values of its open variables.
    fn assume(&mut self, axiom: Term) {
        if axiom != Term::TRUE {
            self.axioms.push(self.terms.for_all(&self.terms.open_variables(axiom), axiom));
        }
    }
}
