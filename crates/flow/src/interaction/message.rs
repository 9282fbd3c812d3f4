//! What a typed message's label asks for: a call, a reply, an assignment or a creation.

use oclave_model::ir::{Classes, Expr, Place, Type};
use oclave_model::{Code, Diagnostic, TextRange, resolve_class, resolve_property};
use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{self, ActionKind, Binding, Expression, Identifier};

use super::Lowering;
use super::call::Invocation;
use super::cast::Who;
use super::communication::Message;
use super::cursor::{Cursor, Destination, Known};
use super::fork::Order;
use super::receiver::Reach;
use super::script::Send;
use crate::guards::code_words;
use crate::{Action, ElementKind, Node, NodeKind};

impl Lowering<'_> {
    /// A message of a sequence diagram, with any number, guard or iteration of its own.
    pub(super) fn labelled_message(&mut self, mut cursor: Cursor, send: &Send) -> Vec<Cursor> {
        let label = ocl::parse_message(&send.label.text, send.label.range.start());
        if !send.is_reply && self.is_outside(send.to) && !label.errors.is_empty() {
            self.sketch_message(&mut cursor, send);
            return vec![cursor];
        }
        let ocl::Message { prefix, condition, action } = self.parsed(label);
        if let Some(number) = &prefix.number {
            self.order.visit(number);
        }
        self.check_control(&mut cursor, send);
        let reader = self.reader(&cursor, Some(send.from));
        let (repeats, rest) = (prefix.repeats, prefix.rest);
        let message = Message { send: send.clone(), prefix };
        let send = Send { label: message.part(rest), ..send.clone() };
        let mut body = |this: &mut Self, mut cursor: Cursor| {
            this.typed_message(&mut cursor, &send, action.as_ref());
            vec![cursor]
        };
        if condition.is_none() {
            return body(self, cursor);
        }
        self.depth += 1;
        let cursors = if repeats {
            self.repeat(cursor, reader, &message.arm(), &mut body)
        } else {
            let mut arrivals = self.fork(cursor, reader, &[message.arm()], Order::Written);
            let sent = body(self, arrivals.remove(0));
            sent.into_iter().chain(arrivals).collect()
        };
        self.depth -= 1;
        cursors
    }

    pub(super) fn typed_message(
        &mut self,
        cursor: &mut Cursor,
        send: &Send,
        action: Option<&ocl::Action>,
    ) {
        let kind = action.map(|action| &action.kind);
        let value = match kind {
            Some(ActionKind::Expression(value)) => Some(value),
            _ => None,
        };
        let goes_outside = self.is_outside(send.to);
        match kind {
            Some(ActionKind::Throw(name)) => self.refuse_exception(name.range),
            Some(ActionKind::Create { target, class, values }) if !goes_outside => {
                if let Some(class) = class {
                    let class = Text { text: class.to_string().into(), range: class.range() };
                    let class = resolve_class(self.source.classes, &class, &mut self.builder.sink);
                    class.map(|class| self.object_in(send.to, class));
                }
                self.create(cursor, send, target.as_ref(), values);
            }
            _ if send.creates && !goes_outside => self.create_by_call(cursor, send, value),
            _ if goes_outside && !send.is_reply && !self.awaits_result(cursor, send, value) => {
                self.sketch_message(cursor, send)
            }
            None | Some(ActionKind::Expression(_))
                if goes_outside || send.is_reply && !self.is_outside(send.from) =>
            {
                self.reply(cursor, send, value);
            }
            Some(ActionKind::Expression(value)) => self.call_written(cursor, send, None, value),
            Some(ActionKind::Assign { target, value })
                if send.from == send.to && !self.is_own_call(send.from, value) =>
            {
                self.assignment(cursor, send, target, value);
            }
            Some(ActionKind::Assign { target, value }) => {
                self.call_written(cursor, send, Some(target), value)
            }
            Some(ActionKind::Send { signal, arguments, .. }) => {
                self.call(
                    cursor,
                    send,
                    &Invocation { target: None, name: signal, arguments: Some(arguments) },
                );
            }
            None | Some(ActionKind::Create { .. }) => self.refuse_label(cursor, send, send.range),
        }
        cursor.informed.insert(send.to);
    }

    pub(super) fn refuse_exception(&mut self, range: TextRange) {
        let found = Diagnostic::error(Code::Syntax, range, "oclave cannot test exceptions");
        self.report(found.with_help(
            "Model the failure as a result, or as a choice such as `alt \"it times out\"`.",
        ));
    }

    fn refuse_label(&mut self, cursor: &mut Cursor, send: &Send, range: TextRange) {
        let found = Diagnostic::error(Code::Syntax, range, "this message calls no operation");
        self.report(found.with_help("Write `operation(arguments)`, or draw a reply with `-->`."));
        self.open_unknown(cursor, send, None);
    }

    /// Whether a solid arrow to the outside is the result of the step, rather than something to observe.
    fn awaits_result(&self, cursor: &Cursor, send: &Send, value: Option<&Expression>) -> bool {
        let step = cursor
            .stack
            .first()
            .filter(|step| step.receiver == send.from)
            .and_then(|step| step.operation);
        step.is_some_and(|operation| self.source.classes.operation(operation).result.is_some())
            && value.is_some_and(|value| value.as_call().is_none())
    }

    fn is_own_call(&mut self, who: Who, value: &Expression) -> bool {
        let class = self.object_of(who).and_then(|object| self.builder.read(&object).ty.class());
        let call = value.as_call().filter(|call| call.receiver.is_none());
        call.zip(class).is_some_and(|(call, class)| {
            !self.source.classes.operations_named(class, &call.operation.text).is_empty()
        })
    }

    fn call_written(
        &mut self,
        cursor: &mut Cursor,
        send: &Send,
        target: Option<&Expression>,
        value: &Expression,
    ) {
        match (value.as_call().filter(|call| call.receiver.is_none()), value.as_name()) {
            (Some(call), _) => self.call(
                cursor,
                send,
                &Invocation { target, name: call.operation, arguments: Some(call.arguments) },
            ),
            (_, Some(name)) => {
                self.call(cursor, send, &Invocation { target, name, arguments: None })
            }
            _ if value.is_broken() => self.open_unknown(cursor, send, target),
            _ => self.refuse_label(cursor, send, value.range),
        }
    }

    /// A node for the message, which is yet to be added.
    pub(super) fn message_node(&mut self, send: &Send, stem: &str) -> Node {
        let [from, to] = [send.from, send.to]
            .map(|who| &self.cast[who])
            .map(|it| if it.is_outside { &it.words } else { &it.name.text });
        let (arrow, words) =
            (if send.is_reply { "-->" } else { "->" }, code_words(&send.label.text));
        let label =
            format!("{from} {arrow} {to}{}{words}", if words.is_empty() { "" } else { " : " });
        let element = self.builder.element(ElementKind::Message, stem, &label, send.range);
        self.source.tag(&mut self.builder, element, send.statement);
        Node::new(NodeKind::Message, Some(element))
    }

    /// A name that `who` knows or does not have is a variable; anything else must be a property.
    pub(super) fn destination(
        &mut self,
        cursor: &mut Cursor,
        who: Who,
        target: &Expression,
    ) -> Destination {
        let class = self.object_of(who).and_then(|object| self.builder.read(&object).ty.class());
        let is_variable = |name: &&Identifier| {
            matches!(cursor.known.get(&(who, name.text.clone())), Some(Known::Always(_)))
                || class.is_none_or(|class| {
                    self.source.classes.property_named(class, &name.text).is_none()
                })
        };
        if let Some(name) = target.as_name().filter(is_variable) {
            return Destination::Variable(name.clone());
        }
        let written = self.expression(cursor, who, target, None);
        let place = crate::typing::place_of(
            written,
            target.range,
            self.source.classes,
            &mut self.builder.sink,
        );
        place.map_or(Destination::Nowhere, Destination::Property)
    }

    pub(super) fn type_of(&self, destination: &Destination) -> Option<Type> {
        let Destination::Property(Place::Property { property, .. }) = destination else {
            return None;
        };
        Some(self.source.classes.property(*property).declared.ty.clone())
    }

    pub(super) fn store(
        &mut self,
        cursor: &mut Cursor,
        who: Who,
        destination: Destination,
        value: Expr,
    ) -> Option<Action> {
        match destination {
            Destination::Nowhere => None,
            Destination::Variable(name) => {
                let variable = self.learn(cursor, who, &name, value.ty.clone());
                Some(self.builder.assign(&variable, value))
            }
            Destination::Property(place) => Some(Action::Assign(place, value)),
        }
    }

    fn assignment(
        &mut self,
        cursor: &mut Cursor,
        send: &Send,
        target: &Expression,
        value: &Expression,
    ) {
        let destination = self.destination(cursor, send.from, target);
        let value = self.expression(cursor, send.from, value, self.type_of(&destination).as_ref());
        let mut node =
            self.message_node(send, &format!("set {}", &self.source.parsed.text[target.range]));
        node.effect.extend(self.store(cursor, send.from, destination, value));
        cursor.at = self.builder.then(cursor.at, node);
    }

    fn create(
        &mut self,
        cursor: &mut Cursor,
        send: &Send,
        target: Option<&Expression>,
        values: &[Binding],
    ) {
        let class =
            self.object_of(send.to).and_then(|object| self.builder.read(&object).ty.class());
        let Some(class) = class else {
            self.reach(cursor, send.from, send.to, send.range);
            return;
        };
        let (object, classes) = (self.object_in(send.to, class), self.source.classes);
        if !classes.class(class).is_instantiable()
            || send.to == self.subject
            || self.is_outside(send.from)
        {
            let message = match classes.class(class).is_instantiable() {
                true => {
                    "only the object under test and those that it calls can create another".into()
                }
                false => format!(
                    "`{}` is abstract, so it has no instances of its own",
                    classes.class(class).name
                ),
            };
            self.report(Diagnostic::error(Code::TypeMismatch, send.range, message));
        }
        let mut node = self.message_node(send, &format!("create {}", object.name));
        node.effect.push(Action::Create(object.clone(), class));
        for Binding { name, value, .. } in values {
            let name = Text { text: name.text.clone(), range: name.range };
            let property = resolve_property(classes, class, &name, &mut self.builder.sink);
            let value =
                self.expression(cursor, send.from, value, property.map(|it| &it.declared.ty));
            let object = Some(self.builder.read(&object));
            node.effect.extend(
                property
                    .map(|it| Action::Assign(Place::Property { object, property: it.id }, value)),
            );
        }
        self.creations.insert((send.from, send.to));
        cursor.known.remove(&(send.from, object.name.clone()));
        self.bind(cursor, send.to, &object, send.from);
        if let Some(target) =
            target.filter(|it| it.as_name().is_none_or(|name| name.text != object.name))
        {
            let destination = self.destination(cursor, send.from, target);
            node.effect.extend(self.store(
                cursor,
                send.from,
                destination,
                self.builder.read(&object),
            ));
        }
        cursor.at = self.builder.then(cursor.at, node);
        self.open_unknown(cursor, send, None);
    }

    /// `**` or a `create` line, with a label that may call an operation of the new object.
    fn create_by_call(&mut self, cursor: &mut Cursor, send: &Send, value: Option<&Expression>) {
        let call = value.filter(|value| {
            self.is_own_call(send.to, value)
                || value.as_call().is_some_and(|it| !it.arguments.is_empty())
        });
        let depth = cursor.stack.len();
        self.create(cursor, send, None, &[]);
        if let Some(call) = call {
            cursor.stack.truncate(depth);
            self.call_written(cursor, send, None, call);
        }
    }

    pub(super) fn destroy(&mut self, cursor: &mut Cursor, who: Who, range: TextRange) {
        let name = self.cast[who].words.clone();
        if self.is_sketch() {
            return self.remark(cursor, format!("{name} ends").into());
        }
        if self.is_outside(who) {
            return;
        }
        let reach = match self.objects.get(&who).filter(|_| cursor.bound.contains_key(&who)) {
            Some(object) => Some(Reach::Object(object.clone(), None)),
            None => self.reach(cursor, self.reader(cursor, None), who, range),
        };
        let (variable, condition) = match reach {
            Some(Reach::Object(variable, condition)) => (variable, condition),
            Some(Reach::Each(_)) => {
                let found = Diagnostic::error(
                    Code::TypeMismatch,
                    range,
                    "a collection cannot be destroyed",
                );
                return self
                    .report(found.with_help("Destroy each element in a `loop x : collection`."));
            }
            None => return,
        };
        // An object that is destroyed during a call to it ends that call, unless the test made it.
        if let Some(depth) = cursor.depth_of(who).filter(|&depth| depth > 1) {
            self.unwind(cursor, depth - 1);
        }
        let words = format!("destroy {}", variable.name);
        let element = self.builder.element(ElementKind::Message, &words, &words, range);
        let node = Node {
            conditions: Vec::from_iter(condition),
            effect: vec![Action::Destroy(self.builder.read(&variable))],
            ..Node::new(NodeKind::Message, Some(element))
        };
        cursor.at = self.builder.then(cursor.at, node);
    }
}
