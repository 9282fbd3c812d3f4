//! Calls and their contracts, check for check as the evaluator makes them.

use std::rc::Rc;

use oclave_eval::run::Cause;
use oclave_eval::{Value, is_data_type};
use oclave_flow::{Call, ElementId, Origin, Reply, Return};
use oclave_model::ir::{
    Classes, Contract, Declared, Effect, Expr, Model, Operation, OperationId, Place, Rule,
};

use super::witness::Tag;
use super::{Arrival, Walk};
use crate::{Run, State, Symbolic, Term};

pub(super) struct OpenCall {
    operation: OperationId,
    element: Option<ElementId>,
    /// The receiver and the arguments.
    frame: Vec<Symbolic>,
    earlier: State,
    /// Each contract that the receiver may follow, by the operation that has it, and when it does.
    variants: Vec<(Option<OperationId>, Term)>,
}

fn contract_of(model: &Model, owner: Option<OperationId>) -> Option<(OperationId, &Contract)> {
    owner.and_then(|owner| model.contract(owner.class, owner))
}

/// One contract's part in a return.
struct Ending<'a> {
    call: &'a OpenCall,
    operation: &'a Operation,
    guard: Term,
    /// The call's frame, and then any result.
    frame: Vec<Symbolic>,
    /// A reply, a body or the test gave the result its value.
    is_stated: bool,
}

impl Walk<'_, '_> {
    pub(super) fn call(&mut self, call: &Call, here: &mut Arrival) {
        let (model, terms, site) =
            (self.encoder.model, self.encoder.terms, (here.guard, here.element));
        let operation = model.operation(call.operation);
        let blamed = |cause: Cause| {
            if call.origin == Origin::Test { Cause::Test(cause.rule()) } else { cause }
        };
        let receiver = self.value(here.guard, &call.receiver);
        if let Some(class) = call.receiver.ty.class() {
            let is_there = if is_data_type(model, class) {
                self.encoder.is_defined(&receiver)
            } else {
                self.encoder.exists(&receiver, self.state)
            };
            self.check(site, blamed(Cause::MissingLink), is_there);
        }
        let variants = self.variants(call, &receiver);
        let mut frame = vec![receiver];
        for (argument, parameter) in call.arguments.iter().zip(&operation.parameters) {
            let value = self.defined(here, argument);
            frame.push(self.passed(site, value, &parameter.declared, &blamed));
        }
        for &(owner, applies) in &variants {
            let Some((owner, contract)) = contract_of(model, owner) else { continue };
            let guard = terms.and(here.guard, applies);
            for (clause, index) in contract.preconditions.iter().zip(0..) {
                let holds = self.clause(guard, &clause.expr, &frame, self.state);
                self.check(
                    (guard, here.element),
                    blamed(Cause::Precondition(Rule::Precondition(owner, index))),
                    holds,
                );
            }
        }
        for (parameter, argument) in call.parameters.iter().zip(&frame[1..]) {
            self.set(here.guard, parameter.slot, argument);
        }
        here.calls.push(Rc::new(OpenCall {
            operation: call.operation,
            element: here.element,
            frame,
            earlier: self.state,
            variants,
        }));
    }

    fn variants(&self, call: &Call, receiver: &Symbolic) -> Vec<(Option<OperationId>, Term)> {
        let (model, terms) = (self.encoder.model, self.encoder.terms);
        let owner = |class| model.contract(class, call.operation).map(|(owner, _)| owner);
        let mut variants: Vec<(Option<OperationId>, Term)> = Vec::new();
        for class in call
            .receiver
            .ty
            .class()
            .map(|class| self.encoder.concrete_classes(class))
            .unwrap_or_default()
        {
            let is_it = self.encoder.is_type_of(receiver, class);
            match variants.iter_mut().find(|(other, _)| *other == owner(class)) {
                Some((_, applies)) => *applies = terms.or(*applies, is_it),
                None => variants.push((owner(class), is_it)),
            }
        }
        match variants[..] {
            [] => vec![(owner(call.operation.class), Term::TRUE)],
            [(only, _)] => vec![(only, Term::TRUE)],
            _ => variants,
        }
    }

    fn passed(
        &mut self,
        site: (Term, Option<ElementId>),
        value: Symbolic,
        declared: &Declared,
        blamed: &dyn Fn(Cause) -> Cause,
    ) -> Symbolic {
        let value = self.encoder.fitted(value, declared);
        let is_valid = self.encoder.terms.not(self.encoder.is_invalid(&value));
        let is_usable =
            if declared.passes_null() { is_valid } else { self.encoder.is_defined(&value) };
        self.check(site, blamed(Cause::Undefined), is_usable);
        self.check(site, blamed(Cause::Overflow), self.encoder.is_in_range(&value, declared));
        value
    }

    fn clause(&mut self, guard: Term, expr: &Expr, frame: &[Symbolic], earlier: State) -> Term {
        let state = self.state;
        let value =
            self.guarded(guard, |encoder, _| encoder.expression(expr, frame, state, earlier));
        self.encoder.is_true(&value)
    }

    pub(super) fn finish_call(&mut self, back: &Return, here: &mut Arrival) {
        let Some(call) = here.calls.pop() else { return };
        let (model, terms) = (self.encoder.model, self.encoder.terms);
        let operation = model.operation(call.operation);
        let reply = match &back.reply {
            Reply::Value(value) => Some(self.defined(here, value)),
            _ => None,
        };
        for &(owner, applies) in &call.variants {
            let (guard, contract) = (terms.and(here.guard, applies), contract_of(model, owner));
            let mut ending = Ending {
                call: &call,
                operation,
                guard,
                frame: call.frame.clone(),
                is_stated: false,
            };
            self.state_result(
                &mut ending,
                reply.clone(),
                contract.and_then(|(_, contract)| contract.body.as_ref()),
            );
            let is_given =
                ending.is_stated || contract.is_some_and(|(_, contract)| contract.gives_result());
            if !is_given && back.reply == Reply::Omitted {
                self.check((guard, here.element), Cause::MissingFlow, Term::FALSE);
            }
            let has_chosen =
                match contract.filter(|(_, contract)| !contract.postconditions.is_empty()) {
                    Some(contract) => self.fulfil(&mut ending, contract),
                    None => Term::FALSE,
                };
            let (Some(declared), Some(result)) = (&operation.result, ending.frame.pop()) else {
                continue;
            };
            let result = match (is_given, &back.result) {
                (true, _) => self.passed(
                    (terms.and_not(guard, has_chosen), call.element),
                    result,
                    declared,
                    &|cause| cause,
                ),
                (false, None) => continue,
                (false, Some(_)) => {
                    self.leave_open(guard);
                    self.supplied(Tag::Witness, guard, operation, declared)
                }
            };
            back.result.iter().for_each(|variable| self.set(guard, variable.slot, &result));
        }
    }

    fn supplied(
        &mut self,
        tag: Tag,
        guard: Term,
        operation: &Operation,
        declared: &Declared,
    ) -> Symbolic {
        let state = self.state;
        let value =
            self.guarded(guard, |encoder, _| encoder.input(&operation.name, declared, state));
        self.observe(tag, guard, value.clone());
        value
    }

    fn state_result(
        &mut self,
        ending: &mut Ending<'_>,
        reply: Option<Symbolic>,
        body: Option<&Expr>,
    ) {
        let Some(declared) = &ending.operation.result else { return };
        let (guard, state) = (ending.guard, self.state);
        let body = body.map(|body| {
            self.guarded(guard, |encoder, _| encoder.expression(body, &ending.frame, state, state))
        });
        let result = match (reply, body) {
            (Some(reply), Some(body)) => {
                let [one, other] =
                    [reply.clone(), body].map(|value| self.encoder.fitted(value, declared));
                let agree = self.encoder.equal(&one, &other);
                self.check((guard, ending.call.element), Cause::Postcondition(None), agree);
                Some(reply)
            }
            (None, None) if self.is_external(ending.operation) => {
                Some(self.supplied(Tag::Input, guard, ending.operation, declared))
            }
            (reply, body) => reply.or(body),
        };
        ending.is_stated = result.is_some();
        ending.frame.push(result.unwrap_or_else(|| self.encoder.constant(&Value::Null)));
    }

    fn is_external(&self, operation: &Operation) -> bool {
        self.encoder.model.class(operation.id.class).is_external
    }

    /// Gives the condition under which the contract left a value open.
    fn fulfil(
        &mut self,
        ending: &mut Ending<'_>,
        (owner, contract): (OperationId, &Contract),
    ) -> Term {
        let (terms, guard, state, earlier) =
            (self.encoder.terms, ending.guard, self.state, ending.call.earlier);
        let effects = if ending.is_stated {
            without_result(&contract.effects)
        } else {
            contract.effects.clone()
        };
        let mut run =
            Run { keeps_since: Some(earlier), ..Run::new(&mut ending.frame, state, earlier) };
        self.guarded(guard, |encoder, _| encoder.run(guard, &effects, &mut run));
        let Run { state, choices, .. } = run;
        self.state = state;
        let has_chosen = terms.any(choices.iter().map(|choice| choice.guard));
        self.leave_open(has_chosen);
        if chooses_property(&effects) {
            self.has_open_property = terms.or(self.has_open_property, has_chosen);
        }
        choices
            .into_iter()
            .for_each(|choice| self.observe(Tag::Witness, choice.guard, choice.value));

        let is_free = if self.is_external(ending.operation) { Term::TRUE } else { has_chosen };
        for (clause, index) in contract.postconditions.iter().zip(0..) {
            let (rule, holds) = (
                Some(Rule::Postcondition(owner, index)),
                self.clause(guard, &clause.expr, &ending.frame, earlier),
            );
            self.check((terms.and(guard, is_free), ending.call.element), Cause::Test(rule), holds);
            self.check(
                (terms.and_not(guard, is_free), ending.call.element),
                Cause::Postcondition(rule),
                holds,
            );
        }
        has_chosen
    }
}

fn without_result(effects: &[Effect]) -> Vec<Effect> {
    let kept = |effect: &Effect| {
        let mut effect = effect.clone();
        match &mut effect {
            Effect::Set(Place::Variable(..), _)
            | Effect::Add(Place::Variable(..), _)
            | Effect::Choose(Place::Variable(..)) => return None,
            Effect::Set(..) | Effect::Add(..) | Effect::Choose(_) => {}
            Effect::If { then, otherwise, .. } => {
                (*then, *otherwise) = (without_result(then), without_result(otherwise))
            }
            Effect::Let { body, .. }
            | Effect::ForEach { body, .. }
            | Effect::Create { body, .. } => *body = without_result(body),
        }
        Some(effect)
    };
    effects.iter().filter_map(kept).collect()
}

fn chooses_property(effects: &[Effect]) -> bool {
    effects.iter().any(|effect| match effect {
        Effect::Choose(place) => matches!(place, Place::Property { .. }),
        Effect::Set(..) | Effect::Add(..) => false,
        Effect::If { then, otherwise, .. } => chooses_property(then) || chooses_property(otherwise),
        Effect::Let { body, .. } | Effect::ForEach { body, .. } | Effect::Create { body, .. } => {
            chooses_property(body)
        }
    })
}
