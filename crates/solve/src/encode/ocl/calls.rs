//! Properties and queries, by the class that the object has.

use indexmap::IndexMap;
use oclave_eval::stored_properties;
use oclave_model::Name;
use oclave_model::ir::{ClassId, Classes, Contract, Expr, OperationId, PropertyId};
use rustc_hash::FxHashMap;

use crate::encode::value::{Kind, Shape};
use crate::encode::world::NO_OBJECT;
use crate::encode::{Encoder, Notes, Run, State, Symbolic};
use crate::term::Term;

/// For a recursion that ends on known values, or never.
const DEEPEST_CALL: usize = 200;
const UNBOUNDED_RECURSION: usize = 2;

/// A body of the model, by its address.
type Callee = *const ();

#[derive(Default)]
pub(in crate::encode) struct Calls {
    /// The calls in progress, each with the number of conditions around it.
    stack: Vec<(Callee, usize)>,
    results: FxHashMap<Call, (Symbolic, Notes)>,
}

#[derive(PartialEq, Eq, Hash)]
struct Call {
    callee: Callee,
    frame: Vec<Symbolic>,
    state: State,
    scope: Vec<Term>,
    depth: usize,
}

impl Encoder<'_> {
    /// Reads any property, whether it is stored, derived or static.
    pub fn get(&mut self, state: State, object: &Symbolic, property: PropertyId) -> Symbolic {
        self.property(object, property, state).unwrap_or(Symbolic::UNKNOWN)
    }

    pub(super) fn property(
        &mut self,
        source: &Symbolic,
        id: PropertyId,
        state: State,
    ) -> Option<Symbolic> {
        let (terms, model, property) = (self.terms, self.model, self.model.property(id));
        let is_gone = match source.shape {
            _ if property.is_static => Term::FALSE,
            Shape::Unknown => return None,
            Shape::Scalar(Kind::Object, _) => terms.not(self.exists(source, state)),
            Shape::Record(_) => source.undefined(terms),
            _ => return Some(Symbolic::INVALID),
        };
        let value = match (property.is_derived, property.is_static) {
            (false, true) => self.stored(property, NO_OBJECT, state)?,
            (false, false) => match source.scalar(Kind::Object) {
                Some(object) => self.stored(property, object, state)?,
                None => self.field(source, &property.name).unwrap_or(Symbolic::INVALID),
            },
            (true, true) => self.call(model.derivation(id.class, id)?, vec![Symbolic::NULL], state),
            (true, false) => self.under(terms.not(is_gone), |this| {
                let derive =
                    |this: &mut Self, body, object| this.call(body, vec![object], state).known();
                this.dispatch((source, id.class), |class| model.derivation(class, id), derive)
            })?,
        };
        let value =
            if property.is_derived { self.fitted(value, &property.declared) } else { value };
        Some(value.known()?.invalid_if(terms, is_gone))
    }

    /// Runs each definition that an instance of `class` may follow, for the objects that follow it.
    fn dispatch<'m, T>(
        &mut self,
        (source, class): (&Symbolic, ClassId),
        definition: impl Fn(ClassId) -> Option<&'m T>,
        run: impl Fn(&mut Self, &'m T, Symbolic) -> Option<Symbolic>,
    ) -> Option<Symbolic>
    where
        T: 'm,
    {
        let mut groups = IndexMap::<_, (Option<&T>, Vec<ClassId>)>::new();
        for class in self.concrete_classes(class) {
            let found = definition(class);
            groups
                .entry(found.map(std::ptr::from_ref))
                .or_insert((found, Vec::new()))
                .1
                .push(class);
        }
        let (object, mut cases) = (Symbolic::from(source.shape.clone()), Vec::new());
        for (found, classes) in groups.values() {
            let guard =
                if groups.len() == 1 { Term::TRUE } else { self.is_among(&object, classes) };
            if guard != Term::FALSE {
                cases
                    .push((guard, self.under(guard, |this| run(this, (*found)?, object.clone()))?));
            }
        }
        self.select(cases)
    }

    pub(super) fn query(
        &mut self,
        id: OperationId,
        frame: Vec<Symbolic>,
        state: State,
    ) -> Option<Symbolic> {
        let (terms, model, operation) = (self.terms, self.model, self.model.operation(id));
        let null = if operation.is_static { Term::FALSE } else { frame[0].null };
        let fails = terms.any(frame.iter().map(|value| value.invalid).chain([null]));
        if fails == Term::TRUE || frame[0].shape == Shape::Nothing && !operation.is_static {
            return Some(Symbolic::INVALID);
        }
        let contract = |class| model.contract(class, id).map(|found| found.1);
        let run = |this: &mut Self, contract, object| {
            let arguments =
                frame[1..].iter().map(|it| Symbolic { invalid: Term::FALSE, ..it.clone() });
            this.result_of(contract, [object].into_iter().chain(arguments).collect(), state)
        };
        let result = self.under(terms.not(fails), |this| match operation.is_static {
            true => run(this, contract(id.class)?, Symbolic::NULL),
            false => this.dispatch((&frame[0], id.class), contract, run),
        });
        Some(result?.invalid_if(terms, fails))
    }

    fn result_of(
        &mut self,
        contract: &Contract,
        frame: Vec<Symbolic>,
        state: State,
    ) -> Option<Symbolic> {
        let (terms, mut is_allowed) = (self.terms, Term::TRUE);
        for precondition in &contract.preconditions {
            let holds =
                self.under(is_allowed, |this| this.call(&precondition.expr, frame.clone(), state));
            is_allowed = terms.and(is_allowed, self.is_true(&holds));
        }
        let result = self.under(is_allowed, |this| match &contract.body {
            _ if is_allowed == Term::FALSE => Symbolic::INVALID,
            Some(body) => this.call(body, frame, state),
            None => {
                this.remembered(std::ptr::from_ref(contract).cast(), frame, state, |this, frame| {
                    this.result_by_effects(contract, frame, state).unwrap_or(Symbolic::UNKNOWN)
                })
            }
        });
        Some(result.known()?.invalid_if(terms, terms.not(is_allowed)))
    }

    /// The result that the postconditions give. Where they give none it is free.
    fn result_by_effects(
        &mut self,
        contract: &Contract,
        frame: &[Symbolic],
        state: State,
    ) -> Option<Symbolic> {
        let mut frame = [frame, &[Symbolic::INVALID]].concat();
        self.run_query(&contract.effects, &mut Run::new(&mut frame, state, state));
        let result = frame.pop()?.known()?;
        let is_free = self.terms.and(result.invalid, self.any_truth());
        let Shape::Scalar(kind, term) = result.shape else {
            return (result.invalid == Term::FALSE).then_some(result);
        };
        if self.is_bounded() {
            return Some(result);
        }
        let other = self.terms.fresh_function(&self.scope, self.terms.sort(term));
        let other = Symbolic { null: self.any_truth(), ..Shape::Scalar(kind, other).into() };
        self.choice(is_free, &other, &result)
    }

    /// Evaluates a body of the model.
    pub(in crate::encode) fn call(
        &mut self,
        body: &Expr,
        frame: Vec<Symbolic>,
        state: State,
    ) -> Symbolic {
        self.remembered(std::ptr::from_ref(body).cast(), frame, state, |this, frame| {
            this.expression(body, frame, state, state)
        })
    }

    fn remembered(
        &mut self,
        callee: Callee,
        frame: Vec<Symbolic>,
        state: State,
        encode: impl FnOnce(&mut Self, &[Symbolic]) -> Symbolic,
    ) -> Symbolic {
        // A level of recursion counts only if the solver has a say in whether it is reached.
        let enclosing = self.calls.stack.iter().filter(|call| call.0 == callee).map(|call| call.1);
        let mut levels: Vec<_> = enclosing.chain([self.conditions]).collect();
        levels.dedup();
        let depth = levels.len() - 1;
        match self.bounds {
            _ if self.calls.stack.len() >= DEEPEST_CALL => return Symbolic::UNKNOWN,
            None if depth >= UNBOUNDED_RECURSION => return Symbolic::UNKNOWN,
            Some(bounds) if depth > bounds.length() as usize => {
                self.exclude(Term::TRUE);
                return Symbolic::INVALID;
            }
            _ => {}
        }
        let call = Call { callee, frame, state, scope: self.scope.clone(), depth };
        let (result, notes) = self.calls.results.get(&call).cloned().unwrap_or_else(|| {
            self.calls.stack.push((callee, self.conditions));
            let result = self.apart(|this| encode(this, &call.frame));
            self.calls.stack.pop();
            if !call.frame.iter().any(Symbolic::hides_order) {
                self.calls.results.insert(call, result.clone());
            }
            result
        });
        self.note(Term::TRUE, notes);
        result
    }

    /// An instance of a data type, with default values where `parts` has none.
    pub(in crate::encode) fn data(
        &mut self,
        class: ClassId,
        parts: &[(Name, Symbolic)],
        state: State,
    ) -> Option<Symbolic> {
        let model = self.model;
        let fields = stored_properties(model, class).map(|property| {
            let given = parts.iter().find(|(name, _)| *name == property.name);
            let value = match (given, model.default_value(class, property.id)) {
                (Some((_, value)), _) => value.clone(),
                (None, Some(default)) => self.call(default, vec![Symbolic::NULL], state),
                (None, None) => Symbolic::NULL,
            };
            (property.name.clone(), self.fitted(value, &property.declared))
        });
        Symbolic::record(Some(class), fields.collect())
    }
}
