//! Calls and their contracts.

use oclave_flow::{Call, ElementId, Origin, Reply, Return};
use oclave_model::ir::{Classes, Contract, Declared, Expr, Operation, OperationId, Rule};

use super::residue::residue;
use super::{Cause, Failure, Machine, Observer, Sent};
use crate::configuration::fitted;
use crate::{Configuration, Effects, Evaluator, Location, Slot, Value, out_of_range};

#[derive(Clone)]
pub(super) struct OpenCall {
    operation: OperationId,
    origin: Origin,
    element: ElementId,
    /// The receiver, the arguments and the result.
    frame: Vec<Slot>,
    /// Only kept for a postcondition to read.
    earlier: Configuration,
    /// How many writes came before it.
    writes: usize,
}

impl<'a> Machine<'a> {
    fn contract_of(
        &self,
        receiver: &Value,
        operation: OperationId,
    ) -> Option<(OperationId, &'a Contract)> {
        let class = match receiver {
            Value::Object(object) => self.configuration.object(*object).map(|object| object.class),
            Value::Data(data) => Some(data.class),
            _ => None,
        };
        self.model.contract(class.unwrap_or(operation.class), operation)
    }

    pub(super) fn call(
        &mut self,
        call: &Call,
        observer: &mut impl Observer,
    ) -> Result<(), Failure> {
        let operation = self.model.operation(call.operation);
        let receiver = self.evaluate(&call.receiver)?;
        let is_there = match receiver.value {
            Value::Object(object) => self.configuration.object(object).is_some(),
            _ => operation.is_static || !receiver.value.is_undefined(),
        };
        let blamed = |cause: Cause| {
            if call.origin == Origin::Test { Cause::Test(cause.rule()) } else { cause }
        };
        if !is_there {
            let message = format!(
                "there is no `{}` to call `{}` on",
                call.receiver.display(self.model),
                operation.name
            );
            return Err(self.failure(blamed(Cause::MissingLink), message));
        }
        let mut frame = vec![receiver];
        for (argument, parameter) in call.arguments.iter().zip(&operation.parameters) {
            let slot = self.defined(argument)?;
            let what = || format!("the parameter `{}` of `{}`", parameter.name, operation.name);
            let slot = self
                .passed(slot, &parameter.declared, &what)
                .map_err(|it| Failure { cause: blamed(it.cause), ..it })?;
            frame.push(slot);
        }
        let contract = self.contract_of(&frame[0].value, call.operation);
        if let Some((owner, contract)) = contract {
            for (clause, index) in contract.preconditions.iter().zip(0..) {
                if let Some(reason) = self.unmet(&clause.expr, &frame, &self.configuration)? {
                    let message =
                        format!("the precondition of `{}` is not met: {reason}", operation.name);
                    return Err(self.failure(
                        blamed(Cause::Precondition(Rule::Precondition(owner, index))),
                        message,
                    ));
                }
            }
        }
        for (parameter, argument) in call.parameters.iter().zip(&frame[1..]) {
            self.frame[parameter.slot as usize] = argument.clone();
        }
        if matches!(call.origin, Origin::Other | Origin::Concurrent) {
            let (receiver, arguments) = (frame[0].clone(), frame[1..].to_vec());
            let is_concurrent = call.origin == Origin::Concurrent;
            observer.sent(Sent {
                receiver,
                operation: call.operation,
                arguments,
                is_concurrent,
                depth: self.calls.len(),
            });
        }
        let needs_earlier =
            contract.is_some_and(|(_, contract)| !contract.postconditions.is_empty());
        let earlier =
            if needs_earlier { self.configuration.clone() } else { Configuration::default() };
        let (origin, element, writes) = (call.origin, self.element, self.writes.len());
        self.calls.push(OpenCall {
            operation: call.operation,
            origin,
            element,
            frame,
            earlier,
            writes,
        });
        Ok(())
    }

    /// Checks a value that is passed as an argument or a result.
    fn passed(
        &self,
        slot: Slot,
        declared: &Declared,
        what: &dyn Fn() -> String,
    ) -> Result<Slot, Failure> {
        let slot = Slot { value: fitted(slot.value, declared), ..slot };
        if slot.value.is_invalid() || slot.value.is_null() && !declared.passes_null() {
            return Err(
                self.failure(Cause::Undefined, format!("{} is {}", what(), self.show(&slot.value)))
            );
        }
        match out_of_range(&slot.value, declared).zip(declared.range) {
            Some((number, (least, greatest))) => Err(self.failure(
                Cause::Overflow,
                format!(
                    "{} is {}, outside its range {least}..{greatest}",
                    what(),
                    self.show(number)
                ),
            )),
            None => Ok(slot),
        }
    }

    /// Why a clause is not true, if it is not.
    fn unmet(
        &self,
        clause: &Expr,
        frame: &[Slot],
        earlier: &Configuration,
    ) -> Result<Option<String>, Failure> {
        let mut evaluator = Evaluator::new(self.model, &self.configuration).after(earlier);
        if evaluator
            .evaluate(clause, frame)
            .map_err(|limit| self.past_limit(limit))?
            .value
            .is_true()
        {
            return Ok(None);
        }
        Ok(Some(
            evaluator.blame(clause, frame).map_err(|limit| self.past_limit(limit))?.to_string(),
        ))
    }

    pub(super) fn finish_call(
        &mut self,
        back: &Return,
        observer: &mut impl Observer,
    ) -> Result<(), Failure> {
        let Some(mut call) = self.calls.pop() else { return Ok(()) };
        let operation = self.model.operation(call.operation);
        let reply = match &back.reply {
            Reply::Value(value) => Some(self.defined(value)?),
            _ => None,
        };
        let at_reply = std::mem::replace(&mut self.element, call.element);
        let contract = self.contract_of(&call.frame[0].value, call.operation);
        let stated =
            self.stated_result(&mut call, (operation, contract.map(|it| it.1)), reply, observer)?;
        if !stated
            && back.reply == Reply::Omitted
            && !contract.is_some_and(|(_, contract)| contract.gives_result())
        {
            let message =
                format!("`{}` gives no result, though it does on other paths", operation.name);
            return Err(Failure { cause: Cause::MissingFlow, element: at_reply, message });
        }
        if let Some(contract) = contract.filter(|(_, contract)| !contract.postconditions.is_empty())
        {
            self.fulfil(&mut call, contract, stated, observer)?;
        }
        if let (Some(declared), Some(mut result)) = (&operation.result, call.frame.pop()) {
            if !stated && !contract.is_some_and(|(_, contract)| contract.gives_result()) {
                // Nothing constrains it, so only a caller that goes on to use it needs a witness.
                let chosen = back.result.as_ref().and_then(|_| observer.witness(declared));
                result = Slot::open(chosen.unwrap_or_else(|| Value::example(declared)));
            }
            if !result.is_open {
                result = self
                    .passed(result, declared, &|| format!("the result of `{}`", operation.name))?;
            }
            if let Some(variable) = &back.result {
                self.frame[variable.slot as usize] = result.clone();
            }
            if call.origin == Origin::Test {
                observer.result(result);
            }
        }
        self.element = at_reply;
        Ok(())
    }

    /// Adds the result to the call's frame, and says whether a reply, a body or the test gave it a value.
    fn stated_result(
        &self,
        call: &mut OpenCall,
        (operation, contract): (&Operation, Option<&Contract>),
        reply: Option<Slot>,
        observer: &mut impl Observer,
    ) -> Result<bool, Failure> {
        let Some(declared) = &operation.result else { return Ok(false) };
        let body = contract.and_then(|contract| contract.body.as_ref());
        let computed = body.map(|body| {
            Evaluator::new(self.model, &self.configuration).evaluate(body, &call.frame)
        });
        let result = match (reply, computed.transpose().map_err(|limit| self.past_limit(limit))?) {
            (Some(reply), Some(body))
                if fitted(reply.value.clone(), declared)
                    != fitted(body.value.clone(), declared) =>
            {
                let (name, [reply, body]) =
                    (&operation.name, [reply, body].map(|it| self.show(&it.value)));
                return Err(self.failure(
                    Cause::Postcondition(None),
                    format!("`{name}` replies {reply}, but its body gives {body}"),
                ));
            }
            (None, None) if self.model.class(operation.id.class).is_external => {
                let missing = || {
                    self.failure(
                        Cause::Test(None),
                        format!("it has no `input` for the result of `{}`", operation.name),
                    )
                };
                Some(observer.input(declared).ok_or_else(missing)?.into())
            }
            (reply, body) => reply.or(body),
        };
        let is_stated = result.is_some();
        call.frame.push(result.unwrap_or_default());
        Ok(is_stated)
    }

    /// Gives what the messages did not write its value from the postconditions, and then checks them.
    fn fulfil(
        &mut self,
        call: &mut OpenCall,
        (owner, contract): (OperationId, &Contract),
        has_result: bool,
        observer: &mut impl Observer,
    ) -> Result<(), Failure> {
        let operation = self.model.operation(call.operation);
        let result = Location::Variable(operation.parameters.len() as u32 + 1);
        let written = self.writes[call.writes..].iter().map(|(location, _)| *location);
        let kept: Vec<_> = written
            .filter(|it| !matches!(it, Location::Variable(_)))
            .chain(has_result.then_some(result))
            .collect();
        let mut has_chosen = false;
        let mut choose = |_: Location, declared: &Declared| {
            has_chosen = true;
            observer.witness(declared)
        };
        let mut effects = Effects::new(self.model, &mut self.configuration, &call.earlier);
        effects.kept = &kept;
        effects.choose = Some(&mut choose);
        let outcome = effects.run(&contract.effects, &mut call.frame).map(|()| effects.written);
        let written = outcome.map_err(|limit| self.past_limit(limit))?;
        self.note_writes(&written, call.element, observer);

        let is_external = self.model.class(operation.id.class).is_external;
        for (clause, index) in contract.postconditions.iter().zip(0..) {
            if let Some(reason) = self.unmet(&clause.expr, &call.frame, &call.earlier)? {
                let rule = Some(Rule::Postcondition(owner, index));
                let cause = if has_chosen || is_external {
                    Cause::Test(rule)
                } else {
                    Cause::Postcondition(rule)
                };
                return Err(self.failure(
                    cause,
                    format!("the postcondition of `{}` is not met: {reason}", operation.name),
                ));
            }
            if has_chosen {
                let states = (&self.configuration, &call.earlier);
                let result =
                    (call.origin == Origin::Test).then_some(operation.parameters.len() + 1);
                let constraints = residue(&clause.expr, self.model, states, (&call.frame, result));
                constraints
                    .into_iter()
                    .for_each(|constraint| observer.constraint(constraint, &written));
            }
        }
        Ok(())
    }
}
