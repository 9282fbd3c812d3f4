//! The calls between objects: spies, fakes and what they should see.

use itertools::Itertools;
use oclave_eval::run::{Sent, Step};
use oclave_flow::Kind;
use oclave_model::ir::{Classes, Type};

use super::{Form, Purpose, Script, Target, Term, Written};

impl Script<'_> {
    /// Spies on every command that the diagram sends on any path, and says whether there is one.
    pub(super) fn watch(&mut self, step: &Step) -> Written<bool> {
        let diagram = &*self.case.vag.name;
        let has_commands = self.driver.commands.contains_key(diagram);
        let is_told = step.messages.iter().all(|message| !message.receiver.is_open);
        let target = step.call.as_ref().and_then(|call| call.0.as_object());
        let Some(target) = target.filter(|_| is_told && has_commands) else {
            return Ok(false);
        };
        // Rust cannot replace a method while it runs.
        if self.target == Target::Rust {
            return Ok(false);
        }
        self.run(Form::Watch.of([self.variable(target)?.0, Term::text(diagram)]));
        Ok(true)
    }

    /// A query may be inlined, repeated or left out, so it is not expected.
    pub(super) fn expect_messages(&mut self, step: &Step) {
        let mut free_below = None;
        let mut is_free = |message: &Sent| {
            free_below = free_below.filter(|&depth| message.depth > depth);
            free_below = free_below.or(message.is_concurrent.then_some(message.depth));
            free_below.is_some()
        };
        let marked = self.between_objects(step).map(|message| (is_free(message), message));
        let commands = marked.filter(|(_, message)| {
            let operation = self.model.operation(message.operation);
            !operation.is_query && !operation.is_static
        });
        let mut expected = Vec::new();
        for (is_free, run) in &commands.chunk_by(|it| it.0) {
            let run: Vec<_> = run.map(|it| self.message(it.1)).collect();
            match is_free && run.len() > 1 {
                true => expected.push(Form::AnyOrder.of(run)),
                false => expected.extend(run),
            }
        }
        self.run(Form::AssertSent.of(expected));
    }

    /// Where two lifelines are one object, a spy cannot tell a message from a call to itself.
    fn between_objects<'s>(&self, step: &'s Step) -> impl Iterator<Item = &'s Sent> {
        let is_nested = self.case.vag.kind != Kind::Communication;
        let mut callers = Vec::from_iter(step.call.iter().map(|(target, _)| (0, target)));
        step.messages.iter().filter(move |message| {
            callers.retain(|&(depth, _)| depth < message.depth);
            let is_own = callers.last().is_some_and(|it| *it.1 == message.receiver.value);
            callers.push((message.depth, &message.receiver.value));
            !(is_nested && is_own)
        })
    }

    fn message(&self, message: &Sent) -> Term {
        let operation = self.model.operation(message.operation);
        let or_anything = |term: Option<Term>| term.unwrap_or_else(|| Form::Anything.alone());
        let receiver = or_anything(self.plain(&message.receiver.value, &Type::Any).ok());
        let arguments =
            message.arguments.iter().zip(&operation.parameters).map(|(slot, parameter)| {
                let ty = if parameter.declared.ty.class().is_some() {
                    &Type::Any
                } else {
                    &parameter.declared.ty
                };
                let is_data = slot
                    .value
                    .elements()
                    .iter()
                    .any(|it| matches!(it, oclave_eval::Value::Data(_)));
                let known = (!slot.is_open && !is_data).then(|| match slot.value.is_null() {
                    true => Some(Form::Null.alone()),
                    false => self.plain(&slot.value, ty).ok(),
                });
                or_anything(known.flatten())
            });
        Form::Message.of([receiver, Term::text(&operation.name)].into_iter().chain(arguments))
    }

    /// Tells each fake what to answer in this step.
    pub(super) fn stub(&mut self, step: &Step) -> Written {
        let asked = step.messages.iter().filter_map(|message| {
            let operation = self.model.operation(message.operation);
            let result = operation.result.as_ref()?;
            self.model.class(operation.id.class).is_external.then_some((message, result))
        });
        let asked: Vec<_> = asked.collect();
        if asked.len() != step.inputs.len() {
            return Err("the diagram itself states what an external call answers".into());
        }
        for ((message, declared), input) in asked.into_iter().zip(&step.inputs) {
            let receiver =
                message.receiver.value.as_object().ok_or("a static call cannot be faked")?;
            let (fake, class) = self.variable(receiver)?;
            let parts = vec![fake, self.literal(input, declared)?];
            self.run(self.method(class, Purpose::Stub(message.operation), parts)?);
        }
        Ok(())
    }
}
