//! Calls between objects.

use oclave_model::check::{check_call, conforms};
use oclave_model::ir::{Classes, Expr, Literal, Operation, OperationId, Type, Variable};
use oclave_model::{Code, Diagnostic, Symbol, TextSize};
use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{Expression, Identifier};

use super::Lowering;
use super::cast::Who;
use super::cursor::{Activation, Cursor, Destination, Known};
use super::fork::Arm;
use super::gap::CallSite;
use super::receiver::Reach;
use super::script::Send;
use crate::{Action, Call, Condition, Node, Origin};

/// `target := name(arguments)`, as written.
pub(super) struct Invocation<'w> {
    pub(super) target: Option<&'w Expression>,
    pub(super) name: &'w Identifier,
    /// `None` without brackets.
    pub(super) arguments: Option<&'w [Expression]>,
}

impl Invocation<'_> {
    fn opening(&self, label: &Text) -> (TextSize, [&'static str; 2]) {
        match self.arguments {
            None => (self.name.range.end(), ["(", ")"]),
            Some([]) => (
                label.range.start() + TextSize::new(label.text.rfind(')').unwrap_or(0) as u32),
                ["", ""],
            ),
            Some([.., last]) => (last.range.end(), [", ", ""]),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn call(&mut self, cursor: &mut Cursor, send: &Send, invocation: &Invocation<'_>) {
        if self.is_outside(send.from) {
            return self.call_from_outside(cursor, send, invocation);
        }
        let classes = self.source.classes;
        let is_static = self.class_of(send.to).is_some_and(|class| {
            classes
                .operations_named(class, &invocation.name.text)
                .first()
                .is_some_and(|it| it.is_static)
        });
        let reach = match is_static {
            true => self.object_of(send.to).map(|object| Reach::Object(object, None)),
            false => self.reach(cursor, send.from, send.to, send.range),
        };
        match reach {
            None => self.open_unknown(cursor, send, invocation.target),
            Some(Reach::Object(object, condition)) => {
                if !is_static {
                    self.bind(cursor, send.to, &object, send.from);
                }
                self.call_object(cursor, send, invocation, (&object, condition));
            }
            Some(Reach::Each(items)) => self.call_each(cursor, send, invocation, items),
        }
    }

    fn call_each(
        &mut self,
        cursor: &mut Cursor,
        send: &Send,
        invocation: &Invocation<'_>,
        items: Expr,
    ) {
        let Some(element) = self.object_of(send.to) else { return };
        if let Some(target) = invocation.target {
            let found = Diagnostic::error(
                Code::TypeMismatch,
                target.range,
                "a call on a collection has no single result",
            );
            self.report(found.with_help("Use `loop x : collection`, or assign an OCL expression."));
        }
        let arm = Arm {
            range: send.range,
            statement: send.statement,
            guard: Text::default(),
            first_message: None,
        };
        let name = element.name.clone();
        let mut body = |this: &mut Self, mut cursor: Cursor| {
            this.call_object(&mut cursor, send, invocation, (&element, None));
            vec![cursor]
        };
        let ends = self.for_each(cursor.clone(), &arm, (items, &name), element.clone(), &mut body);
        if let Some(end) = self.merge(ends) {
            *cursor = end;
        }
        // The calls are over, but the diagram may still draw their reply.
        self.open_unknown(cursor, send, None);
    }

    fn call_object(
        &mut self,
        cursor: &mut Cursor,
        send: &Send,
        invocation: &Invocation<'_>,
        (object, condition): (&Variable, Option<Condition>),
    ) {
        let classes = self.source.classes;
        let Some(class) = self.builder.read(object).ty.class() else { return };
        let written = invocation.arguments.unwrap_or_default();
        let checked = self.read_as(cursor, send.from, written, |environment, sink| {
            check_call((class, invocation.name, written), environment, classes, sink)
        });
        let Some((operation, arguments)) = checked else {
            return self.open_unknown(cursor, send, invocation.target);
        };
        let origin = match () {
            _ if send.from == send.to => Origin::Itself,
            _ if send.is_async || self.is_concurrent => Origin::Concurrent,
            _ => Origin::Other,
        };
        let mut node = self.message_node(send, &invocation.name.text);
        node.conditions.extend(condition);
        let (from, to, opening) = (send.from, send.to, invocation.opening(&send.label));
        self.calls.push(CallSite { from, to, operation, opening, before: cursor.trail });
        cursor.trail = Some(self.calls.len() - 1);
        let receiver = match classes.operation(operation).is_static {
            true => Expr::literal(Literal::Null, Type::Void),
            false => self.builder.read(object),
        };
        self.enter(
            cursor,
            send,
            invocation.target,
            (node, Call { receiver, operation, arguments, parameters: Vec::new(), origin }),
        );
    }

    /// Adds the message's node, and gives the receiver its parameters.
    pub(super) fn enter(
        &mut self,
        cursor: &mut Cursor,
        send: &Send,
        target: Option<&Expression>,
        (mut node, mut call): (Node, Call),
    ) {
        let operation = self.source.classes.operation(call.operation);
        let destination = target.map_or(Destination::Nowhere, |target| {
            self.result_destination(cursor, send.from, target, operation)
        });
        let mut activation = self.activation(send, Some(operation.id), destination);
        let is_over_at_once = send.from == send.to && !send.activates;
        let open_calls = cursor.stack.iter().filter(|open| open.receiver == send.to).count();
        for (parameter, index) in operation.parameters.iter().zip(0..).filter(|_| !is_over_at_once)
        {
            let key = (send.to, parameter.name.clone());
            let hidden = cursor.known.get(&key).filter(|_| open_calls > 0).cloned();
            let depth = if hidden.is_some() { open_calls } else { 0 };
            let variable = self.slot(
                (send.to, &parameter.name),
                parameter.declared.clone(),
                depth,
                Symbol::Parameter(operation.id, index),
            );
            activation.hidden.extend(hidden.map(|hidden| (parameter.name.clone(), hidden)));
            cursor.known.insert(key, Known::Always(variable.clone()));
            call.parameters.push(variable);
        }
        node.control.push(Action::Call(call));
        cursor.at = self.builder.then(cursor.at, node);
        cursor.stack.push(activation);
        if is_over_at_once {
            self.unwind(cursor, cursor.stack.len() - 1);
        }
    }

    fn activation(
        &self,
        send: &Send,
        operation: Option<OperationId>,
        destination: Destination,
    ) -> Activation {
        Activation {
            call: send.range,
            caller: send.from,
            receiver: send.to,
            operation,
            destination,
            hidden: Vec::new(),
            depth: self.depth,
        }
    }

    /// Keeps track of a message that makes no call, or has an error, so that its reply and result raise none.
    pub(super) fn open_unknown(
        &mut self,
        cursor: &mut Cursor,
        send: &Send,
        target: Option<&Expression>,
    ) {
        if let Some(name) = target.and_then(Expression::as_name) {
            self.learn(cursor, send.from, name, Type::Error);
        }
        if self
            .builder
            .sink
            .diagnostics
            .last()
            .is_some_and(|last| send.range.contains_range(last.range))
        {
            self.excused.insert(send.to);
        }
        if send.from != send.to || send.activates {
            cursor.stack.push(self.activation(send, None, Destination::Nowhere));
        }
    }

    fn result_destination(
        &mut self,
        cursor: &mut Cursor,
        caller: Who,
        target: &Expression,
        operation: &Operation,
    ) -> Destination {
        let (destination, classes) =
            (self.destination(cursor, caller, target), self.source.classes);
        let message = match (&operation.result, self.type_of(&destination)) {
            (None, _) => format!("`{}` returns nothing", operation.name),
            (Some(result), Some(held)) if !conforms(&result.ty, &held, classes) => {
                format!(
                    "`{}` returns {}, but this holds {}",
                    operation.name,
                    result.ty.display(classes),
                    held.display(classes)
                )
            }
            _ => return destination,
        };
        self.report(Diagnostic::error(Code::TypeMismatch, target.range, message));
        if let Destination::Variable(name) = &destination {
            self.learn(cursor, caller, name, Type::Error);
        }
        Destination::Nowhere
    }
}
