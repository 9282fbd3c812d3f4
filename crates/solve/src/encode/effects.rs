//! Runs the effects of a contract under a guard.

use oclave_eval::is_data_type;
use oclave_model::ir::{Classes, Declared, Effect, Expr, ExprKind, Place, PropertyId, Type};

use super::collection::Item;
use super::ocl::Environment;
use super::value::Shape;
use super::{Encoder, State, Symbolic};
use crate::term::Term;

/// What effects read and change.
pub struct Run<'f> {
    pub frame: &'f mut [Symbolic],
    pub state: State,
    /// What `@pre` reads.
    pub earlier: State,
    /// The effects leave alone each property of an object that was set between this state and `state`.
    pub keeps_since: Option<State>,
    /// The values that the model leaves open, in the order in which the evaluator asks for them.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug)]
pub struct Choice {
    /// Whether the evaluator asks for it.
    pub guard: Term,
    pub value: Symbolic,
}

impl<'f> Run<'f> {
    pub fn new(frame: &'f mut [Symbolic], state: State, earlier: State) -> Self {
        Self { frame, state, earlier, keeps_since: None, choices: Vec::new() }
    }
}

enum Change {
    Set(Symbolic),
    Add(Symbolic),
    Choose,
}

struct Runner<'e, 'a, 'f> {
    encoder: &'e mut Encoder<'a>,
    run: &'e mut Run<'f>,
    /// The state before the first effect.
    before: State,
    locals: Vec<Symbolic>,
    /// In a query, no one is asked for an open value.
    takes_inputs: bool,
}

impl<'a> Encoder<'a> {
    /// Runs effects where `guard` holds.
    pub fn run(&mut self, guard: Term, effects: &[Effect], run: &mut Run) {
        self.runner(run).effects(guard, effects);
    }

    /// Stores a value as `Effect::Set` does, where `guard` holds.
    pub fn assign(&mut self, guard: Term, place: &Place, value: Symbolic, run: &mut Run) {
        self.runner(run).write(guard, place, Change::Set(value));
    }

    pub(super) fn run_query(&mut self, effects: &[Effect], run: &mut Run) {
        Runner { takes_inputs: false, ..self.runner(run) }.effects(Term::TRUE, effects);
    }

    fn runner<'e, 'f>(&'e mut self, run: &'e mut Run<'f>) -> Runner<'e, 'a, 'f> {
        Runner { encoder: self, before: run.state, run, locals: Vec::new(), takes_inputs: true }
    }
}

impl Runner<'_, '_, '_> {
    fn effects(&mut self, guard: Term, effects: &[Effect]) {
        if guard != Term::FALSE {
            effects.iter().for_each(|effect| self.effect(guard, effect));
        }
    }

    fn effect(&mut self, guard: Term, effect: &Effect) {
        let terms = self.encoder.terms;
        match effect {
            Effect::Set(place, value) => {
                let value = self.value(guard, value);
                self.write(guard, place, Change::Set(value));
            }
            Effect::Add(place, item) => {
                let item = self.value(guard, item);
                self.write(guard, place, Change::Add(item));
            }
            Effect::Choose(place) => self.write(guard, place, Change::Choose),
            Effect::If { condition, then, otherwise } => {
                let condition = self.value(guard, condition);
                self.effects(terms.and(guard, self.encoder.is_true(&condition)), then);
                self.effects(terms.and(guard, self.encoder.is_false(&condition)), otherwise);
            }
            Effect::Let { value, body, .. } => {
                let value = self.value(guard, value);
                self.with_local(guard, value, body);
            }
            Effect::ForEach { source, body, .. } => {
                let value = self.value(guard, source);
                let members = self.encoder.members(&value).map(|it| self.encoder.in_order(it));
                let Some(members) = members.filter(|members| members.is_explicit()) else {
                    self.encoder.note_approximation(source);
                    return self.forget(body);
                };
                for item in members.items {
                    self.with_local(terms.and(guard, item.guard), item.element, body);
                }
            }
            Effect::Create { .. } if !self.takes_inputs => {
                self.forget(std::slice::from_ref(effect))
            }
            Effect::Create { class, body, .. } => {
                let created = self.encoder.create(&mut self.run.state, guard, *class);
                self.with_local(guard, created, body);
            }
        }
    }

    fn with_local(&mut self, guard: Term, local: Symbolic, body: &[Effect]) {
        self.locals.push(local);
        self.effects(guard, body);
        self.locals.pop();
    }

    fn value(&mut self, guard: Term, expr: &Expr) -> Symbolic {
        let Run { frame, state, earlier, .. } = &*self.run;
        let locals = self.locals.clone();
        let mut environment = Environment { frame, locals, state: *state, earlier: *earlier };
        self.encoder.under(guard, |encoder| encoder.value(expr, &mut environment))
    }

    /// Gives up on all that the effects may change.
    fn forget(&mut self, effects: &[Effect]) {
        for effect in effects {
            match effect {
                Effect::Set(place, _) | Effect::Add(place, _) | Effect::Choose(place) => {
                    match place {
                        Place::Variable(variable, _) => self.forget_variable(variable.slot),
                        Place::Property { object, property } => {
                            self.forget_property(object.as_ref(), *property)
                        }
                    }
                }
                Effect::If { then, otherwise, .. } => {
                    [then, otherwise].iter().for_each(|it| self.forget(it))
                }
                Effect::Let { body, .. } | Effect::ForEach { body, .. } => self.forget(body),
                Effect::Create { class, body, .. } => {
                    self.encoder.lose_count(&mut self.run.state, *class);
                    self.forget(body);
                }
            }
        }
    }

    fn forget_variable(&mut self, slot: u32) {
        if let Some(variable) = self.run.frame.get_mut(slot as usize) {
            *variable = Symbolic::UNKNOWN;
        }
    }

    fn forget_property(&mut self, owner: Option<&Expr>, property: PropertyId) {
        self.encoder.forget(&mut self.run.state, property);
        match owner.filter(|owner| self.is_data(owner)).map(|owner| &owner.kind) {
            Some(ExprKind::Property { source, property, .. }) => {
                self.forget_property(source.as_deref(), *property)
            }
            Some(ExprKind::Variable(variable)) => self.forget_variable(variable.slot),
            _ => {}
        }
    }

    fn is_data(&self, expr: &Expr) -> bool {
        matches!(expr.ty, Type::Object(class) if is_data_type(self.encoder.model, class))
    }

    fn write(&mut self, guard: Term, place: &Place, change: Change) {
        match place {
            Place::Variable(variable, declared) => {
                let Some(old) = self.run.frame.get(variable.slot as usize).cloned() else { return };
                let new = self.changed(guard, (&variable.name, declared), change, &old);
                self.run.frame[variable.slot as usize] = self.encoder.ite(guard, &new, &old);
            }
            Place::Property { object, property } => {
                self.write_property(guard, object.as_ref(), *property, change)
            }
        }
    }

    fn write_property(
        &mut self,
        guard: Term,
        owner: Option<&Expr>,
        id: PropertyId,
        change: Change,
    ) {
        let (terms, property) = (self.encoder.terms, self.encoder.model.property(id));
        let (object, mut guard) = match owner.filter(|_| !property.is_static) {
            Some(owner) if self.is_data(owner) => {
                return self.write_field(guard, owner, id, change);
            }
            Some(owner) => {
                let object = self.value(guard, owner);
                let is_defined = self.encoder.is_defined(&object);
                (object, terms.and(guard, is_defined))
            }
            None => (Symbolic::NULL, guard),
        };
        if let Some(since) = self.run.keeps_since {
            guard = terms.and_not(guard, self.encoder.was_set((&object, id), self.before, since));
        }
        let old = match change {
            Change::Add(_) => self.encoder.get(self.run.state, &object, id),
            _ => Symbolic::UNKNOWN,
        };
        let new = self.changed(guard, (&property.name, &property.declared), change, &old);
        self.encoder.set(&mut self.run.state, guard, (&object, id), new);
    }

    /// Changes an instance of a data type, and puts it back where it was read.
    fn write_field(&mut self, guard: Term, owner: &Expr, id: PropertyId, change: Change) {
        let held = self.value(guard, owner);
        let changed = self.with_field(&held, owner, id, change).unwrap_or(Symbolic::UNKNOWN);
        let guard = self.encoder.terms.and_not(guard, held.invalid);
        match &owner.kind {
            ExprKind::Property { source, property, at_pre: false } => {
                self.write_property(guard, source.as_deref(), *property, Change::Set(changed))
            }
            ExprKind::Variable(variable) => {
                let place = Place::Variable(variable.clone(), Declared::plain(owner.ty.clone()));
                self.write(guard, &place, Change::Set(changed));
            }
            ExprKind::Local(local) => {
                self.locals[local.slot as usize] = self.encoder.ite(guard, &changed, &held);
            }
            _ => {}
        }
    }

    fn with_field(
        &mut self,
        held: &Symbolic,
        owner: &Expr,
        id: PropertyId,
        change: Change,
    ) -> Option<Symbolic> {
        let property = self.encoder.model.property(id);
        let blank = self.encoder.data(owner.ty.class()?, &[], self.run.state)?;
        let Shape::Record(record) = self.encoder.choice(held.null, &blank, held)?.shape else {
            return None;
        };
        let mut fields = record.fields.clone();
        let (_, field) = fields.iter_mut().find(|(name, _)| *name == property.name)?;
        *field = match change {
            Change::Choose => {
                self.encoder.note_approximation(&owner.clone().navigate(property));
                self.encoder.arbitrary(&property.declared.ty)?
            }
            change => self.changed(Term::TRUE, (&property.name, &property.declared), change, field),
        };
        Symbolic::record(record.class, fields)
    }

    fn changed(
        &mut self,
        guard: Term,
        (name, declared): (&str, &Declared),
        change: Change,
        old: &Symbolic,
    ) -> Symbolic {
        let encoder = &mut *self.encoder;
        match change {
            Change::Set(value) => encoder.fitted(value, declared),
            Change::Add(item) if declared.is_collection() => {
                let (old, terms) = (encoder.fitted(old.clone(), declared), encoder.terms);
                let invalid = terms.or(old.invalid, item.invalid);
                // A role takes no null.
                let is_dropped = terms.and(item.null, declared.ty.class().is_some().into());
                let item = Item::guarded(terms.not(is_dropped), item);
                let all = encoder.members(&old).and_then(|all| encoder.including(&all, item));
                all.map_or(Symbolic::UNKNOWN, |all| Symbolic { invalid, ..all.into() })
            }
            Change::Add(item) => item,
            Change::Choose if self.takes_inputs => {
                let value =
                    encoder.under(guard, |encoder| encoder.input(name, declared, self.run.state));
                self.run.choices.push(Choice { guard, value: value.clone() });
                value
            }
            Change::Choose => Symbolic::UNKNOWN,
        }
    }
}
