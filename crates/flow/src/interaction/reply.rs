//! How calls return: by a reply, or when an earlier caller next sends.

use oclave_model::ir::{Classes, Declared, Type};
use oclave_model::{Code, Diagnostic, Name, TextRange};
use oclave_syntax::ocl::{Expression, Identifier};

use super::Lowering;
use super::cast::Who;
use super::cursor::{Activation, Cursor, Destination};
use super::script::Send;
use crate::{Action, Node, NodeKind, Reply, Return};

impl Lowering<'_> {
    pub(super) fn reply(&mut self, cursor: &mut Cursor, send: &Send, value: Option<&Expression>) {
        let Some(depth) = cursor.depth_of(send.from) else {
            if value.is_some() && send.from != send.to && !self.excused.contains(&send.from) {
                let message = format!(
                    "`{}` replies, but no call to it is in progress",
                    self.cast[send.from].name.text
                );
                let found = Diagnostic::error(Code::SequenceNumbering, send.range, message);
                self.report(found.with_help(
                    "Move the reply above its caller's next message, or draw a call with `->`.",
                ));
            }
            return;
        };
        // A dotted arrow to oneself answers a call to oneself, which is over unless it was activated.
        if send.from == send.to && cursor.stack[depth - 1].caller != send.from {
            return;
        }
        self.unwind(cursor, depth);
        let operation =
            cursor.stack[depth - 1].operation.map(|id| self.source.classes.operation(id));
        let name = value.and_then(Expression::as_name);
        let result = operation.and_then(|operation| operation.result.as_ref());
        let reply = match (value, result) {
            (Some(value), Some(result))
                if name.is_none_or(|name| self.means_something(cursor, send.from, name)) =>
            {
                self.answered.insert(cursor.stack[depth - 1].call);
                Reply::Value(self.expression(cursor, send.from, value, Some(&result.ty)))
            }
            (Some(value), None) if name.is_none() && !value.is_broken() => {
                let found = operation.map(|it| {
                    Diagnostic::error(
                        Code::TypeMismatch,
                        value.range,
                        format!("`{}` returns nothing", it.name),
                    )
                });
                self.builder.sink.diagnostics.extend(
                    found.map(|it| it.with_help("Remove the label, or declare a result type.")),
                );
                Reply::Unstated
            }
            _ => Reply::Unstated,
        };
        let stem = format!("{} returns {}", operation.map_or("", |it| &it.name), send.label.text);
        let node = self.message_node(send, &stem);
        self.leave(cursor, node, reply, name.filter(|_| result.is_some() || operation.is_none()));
        if let Some(depth) = cursor.depth_of(send.to) {
            self.unwind(cursor, depth);
        }
    }

    /// Whether a lone name in a reply is a value, rather than a name for the result.
    fn means_something(&mut self, cursor: &Cursor, who: Who, name: &Identifier) -> bool {
        let class = self.object_of(who).and_then(|object| self.builder.read(&object).ty.class());
        let is_result_enum = |this: &Self| {
            let operation = cursor.stack.last().and_then(|call| call.operation);
            match operation
                .and_then(|id| this.source.classes.operation(id).result.as_ref())
                .map(|result| &result.ty)
            {
                Some(Type::Enum(id)) => {
                    this.source.classes.class(*id).literals.contains(&name.text)
                }
                _ => false,
            }
        };
        // The test's caller has no use for a name, so there a name can only be meant as a value.
        let is_step = self.source.context.is_some_and(|context| context.operation.is_some())
            && cursor.stack.len() == 1;
        name.text == "self"
            || is_step && name.text != "result"
            || cursor.known.contains_key(&(who, name.text.clone()))
            || class.is_some_and(|class| {
                self.source.classes.property_named(class, &name.text).is_some()
            })
            || is_result_enum(self)
    }

    pub(super) fn deactivate(&mut self, cursor: &mut Cursor, call: TextRange) {
        if let Some(depth) = cursor.stack.iter().position(|activation| activation.call == call) {
            self.unwind(cursor, depth);
        }
    }

    /// Returns from every call beyond the first `depth`.
    pub(super) fn unwind(&mut self, cursor: &mut Cursor, depth: usize) {
        while cursor.stack.len() > depth {
            self.leave(cursor, Node::default(), Reply::Unstated, None);
        }
    }

    fn leave(
        &mut self,
        cursor: &mut Cursor,
        mut node: Node,
        reply: Reply,
        known_as: Option<&Identifier>,
    ) {
        let Some(activation) = cursor.stack.pop() else { return };
        let Activation { call, caller, receiver, destination, .. } = activation;
        if activation.depth < self.depth && node.kind == NodeKind::Message {
            cursor.returned.insert(call);
        }
        cursor
            .known
            .extend(activation.hidden.into_iter().map(|(name, known)| ((receiver, name), known)));
        let operation = activation.operation.map(|id| self.source.classes.operation(id));
        let ty = operation
            .map_or(Some(Type::Error), |operation| Some(operation.result.as_ref()?.ty.clone()));
        let named = known_as.map(|name| Destination::Variable(name.clone()));
        let mut destinations: Vec<_> = [destination]
            .into_iter()
            .chain(named)
            .filter(|it| !matches!(it, Destination::Nowhere))
            .collect();

        let result = match (ty, destinations.first()) {
            (Some(ty), Some(Destination::Variable(name))) => {
                let variable = self.learn(cursor, caller, name, ty);
                destinations.remove(0);
                Some(variable)
            }
            (Some(ty), Some(_)) => {
                Some(self.builder.variable(Name::new_static("result"), Declared::plain(ty)))
            }
            _ => None,
        };
        let is_silent = reply == Reply::Unstated;
        if let Some(operation) = operation {
            let of = (self.cast[receiver].name.text.clone(), operation.id);
            node.effect.push(Action::Return(Return {
                reply,
                result: result.clone(),
                of: Some(of),
            }));
        }
        for (destination, result) in destinations.into_iter().zip(result.iter().cycle()) {
            node.effect.extend(self.store(cursor, caller, destination, self.builder.read(result)));
        }
        cursor.at = self.builder.then(cursor.at, node);
        if is_silent {
            self.silent_returns.push((call, cursor.at));
        }
    }

    pub(super) fn mark_omitted_replies(&mut self) {
        for (call, node) in &self.silent_returns {
            if let (true, Some(Action::Return(silent))) =
                (self.answered.contains(call), self.builder.node_mut(*node).effect.first_mut())
            {
                silent.reply = Reply::Omitted;
            }
        }
    }
}
