//! Checks one action and makes its node.

use oclave_model::check::{Named, check_call, check_expression, conforms};
use oclave_model::ir::{
    Builtin, Classes, Declared, Expr, ExprKind, Literal, Operation, Place, Type, Variable,
};
use oclave_model::{Code, Diagnostic, Symbol, TextRange, resolve_class, resolve_property};
use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{self, ActionKind, Binding, Expression, Identifier};

use super::{Actions, reads_clock, refuse, text_of};
use crate::builder::Builder;
use crate::typing::place_of;
use crate::{Action, Blame, Call, Condition, Node, NodeKind, Origin, Reply, Return};

/// A call as written, of which `target` keeps the result.
struct Invocation<'w> {
    target: Option<&'w Expression>,
    receiver: Option<&'w Expression>,
    name: &'w Identifier,
    arguments: &'w [Expression],
}

impl Actions<'_> {
    pub(crate) fn lower(&mut self, builder: &mut Builder, action: &ocl::Action) -> Node {
        let mut node = Node::new(NodeKind::Message, None);
        match &action.kind {
            ActionKind::Send { receiver, signal, arguments } => {
                let call = Invocation {
                    target: None,
                    receiver: receiver.as_ref(),
                    name: signal,
                    arguments,
                };
                self.call(builder, &mut node, &call);
            }
            ActionKind::Expression(value) => match invocation(None, value) {
                Some(call) => self.call(builder, &mut node, &call),
                None if value.is_broken() => {}
                None => {
                    let help = "Write `property := value`, `operation(arguments)` or `send target.signal(arguments)`.";
                    refuse(builder, value.range, "this is not an action", help);
                }
            },
            ActionKind::Assign { target, value } => match invocation(Some(target), value) {
                Some(call) if value.as_name().is_none() && self.is_command(&call) => {
                    self.call(builder, &mut node, &call)
                }
                _ => {
                    let value = |this: &Self, builder: &mut Builder, ty: Option<&Type>| {
                        this.check(builder, value, ty)
                    };
                    node.effect.extend(self.assign(builder, target, value));
                }
            },
            ActionKind::Create { target, class, values } => {
                let class = class
                    .as_ref()
                    .map(|path| Text { text: path.to_string().into(), range: path.range() });
                let Some(class) = class else {
                    refuse(
                        builder,
                        action.range,
                        "this creates no class",
                        "Write `target := create Class(attribute = value)`.",
                    );
                    return node;
                };
                node.effect =
                    self.create(builder, target.as_ref(), &class, values).unwrap_or_default();
            }
            ActionKind::Throw(name) => {
                refuse(
                    builder,
                    name.range,
                    "oclave cannot test exceptions",
                    "Model the failure as a state or a result.",
                );
            }
        }
        node
    }

    /// Whether the call is one that OCL cannot make, or that a test must see.
    fn is_command(&self, call: &Invocation<'_>) -> bool {
        let classes = self.source.classes;
        let class = match call.receiver {
            Some(receiver) => {
                check_expression(
                    receiver,
                    &self.environment(),
                    None,
                    classes,
                    &mut Default::default(),
                )
                .ty
            }
            None => Type::Object(self.class),
        };
        let Type::Object(class) = class else { return false };
        let operations = classes.operations_named(class, &call.name.text);
        operations.iter().any(|it| !it.is_query || classes.class(class).is_external)
    }

    fn call(&mut self, builder: &mut Builder, node: &mut Node, call: &Invocation<'_>) {
        let classes = self.source.classes;
        let receiver =
            call.receiver.map_or(builder.read(&self.this), |it| self.check(builder, it, None));
        let range = call.receiver.map_or(call.name.range, |receiver| receiver.range);
        let Type::Object(class) = receiver.ty else {
            if receiver.ty != Type::Error {
                let message = format!(
                    "this is {}, but only one object can receive a call",
                    receiver.ty.display(classes)
                );
                refuse(builder, range, message, "Pick one, with `->any(…)` or `->first()`.");
            }
            return;
        };
        let written = (class, call.name, call.arguments);
        let Some((operation, arguments)) =
            check_call(written, &self.environment(), classes, &mut builder.sink)
        else {
            return;
        };
        self.label_reads_clock.update(|before| before || arguments.iter().any(reads_clock));
        let is_own = matches!(&receiver.kind, ExprKind::Variable(variable) if variable.slot == self.this.slot);
        let name = if is_own { self.this.name.clone() } else { self.words(range) };
        if !is_own {
            let test =
                Expr::test(Builtin::Not, [Expr::test(Builtin::IsUndefined, [receiver.clone()])]);
            let words = format!("{name} is there").into();
            node.conditions.push(Condition {
                words,
                binding: None,
                test,
                blame: Blame::MissingLink,
            });
        }
        let origin = match () {
            _ if is_own => Origin::Itself,
            _ if self.is_concurrent => Origin::Concurrent,
            _ => Origin::Other,
        };
        let declaration = classes.operation(operation);
        let receiver =
            if declaration.is_static { Expr::literal(Literal::Null, Type::Void) } else { receiver };
        node.control.push(Action::Call(Call {
            receiver,
            operation,
            arguments,
            parameters: Vec::new(),
            origin,
        }));
        let result =
            call.target.and_then(|target| result_variable(builder, declaration, target.range));
        let of = Some((name, operation));
        node.effect.push(Action::Return(Return {
            reply: Reply::Unstated,
            result: result.clone(),
            of,
        }));
        if let Some((target, result)) = call.target.zip(result) {
            let result = builder.read(&result);
            node.effect.extend(self.store(builder, target, result));
        }
    }

    /// Assigns a value that is already checked.
    fn store(&mut self, builder: &mut Builder, target: &Expression, value: Expr) -> Option<Action> {
        self.assign(builder, target, |this, builder, held| {
            let classes = this.source.classes;
            if let Some(held) = held.filter(|held| !conforms(&value.ty, held, classes)) {
                let message = format!(
                    "this holds {}, but is given {}",
                    held.display(classes),
                    value.ty.display(classes)
                );
                builder.sink.report(Diagnostic::error(Code::TypeMismatch, target.range, message));
            }
            value
        })
    }

    /// `value` is told the type that the target holds, unless the assignment declares it.
    fn assign(
        &mut self,
        builder: &mut Builder,
        target: &Expression,
        value: impl FnOnce(&Self, &mut Builder, Option<&Type>) -> Expr,
    ) -> Option<Action> {
        let classes = self.source.classes;
        let is_new = |name: &&Identifier| {
            self.declares
                && self.names.iter().all(|named| named.name != name.text)
                && classes.property_named(self.class, &name.text).is_none()
        };
        if let Some(name) = target.as_name().filter(is_new) {
            let value = value(self, builder, None);
            let variable = builder.variable(name.text.clone(), Declared::plain(value.ty.clone()));
            let symbol = Symbol::Local(name.range);
            builder.sink.refer(name.range, symbol);
            self.names.push(Named {
                name: name.text.clone(),
                value: builder.read(&variable),
                symbol: Some(symbol),
            });
            return Some(builder.assign(&variable, value));
        }
        let written = self.check(builder, target, None);
        let value = value(self, builder, Some(&written.ty));
        match &written.kind {
            ExprKind::Variable(variable) if self.declares && variable.slot != self.this.slot => {
                Some(builder.assign(variable, value))
            }
            _ => Some(Action::Assign(
                place_of(written, target.range, classes, &mut builder.sink)?,
                value,
            )),
        }
    }

    fn create(
        &mut self,
        builder: &mut Builder,
        target: Option<&Expression>,
        name: &Text,
        values: &[Binding],
    ) -> Option<Vec<Action>> {
        let classes = self.source.classes;
        let class = resolve_class(classes, name, &mut builder.sink)?;
        if !classes.class(class).is_instantiable() {
            let message = format!("`{}` is abstract, so it has no instances of its own", name.text);
            refuse(builder, name.range, message, "Create one of its subclasses.");
        }
        let created = builder
            .variable(format!("new{}", name.text).into(), Declared::plain(Type::Object(class)));
        let object = builder.read(&created);
        let mut actions = vec![Action::Create(created, class)];
        for Binding { name, value, .. } in values {
            let property = resolve_property(classes, class, &text_of(name), &mut builder.sink);
            let value = self.check(builder, value, property.map(|it| &it.declared.ty));
            let place = property
                .map(|it| Place::Property { object: Some(object.clone()), property: it.id });
            actions.extend(place.map(|place| Action::Assign(place, value)));
        }
        actions.extend(target.and_then(|target| self.store(builder, target, object)));
        Some(actions)
    }
}

/// A lone name is a call without arguments.
fn invocation<'w>(target: Option<&'w Expression>, value: &'w Expression) -> Option<Invocation<'w>> {
    match value.as_call() {
        Some(call) => Some(Invocation {
            target,
            receiver: call.receiver,
            name: call.operation,
            arguments: call.arguments,
        }),
        None => Some(Invocation { target, receiver: None, name: value.as_name()?, arguments: &[] }),
    }
}

fn result_variable(
    builder: &mut Builder,
    operation: &Operation,
    target: TextRange,
) -> Option<Variable> {
    if operation.result.is_none() {
        let message = format!("`{}` returns nothing", operation.name);
        refuse(builder, target, message, "Leave out the assignment, or declare a result.");
    }
    Some(builder.variable(format!("{}Result", operation.name).into(), operation.result.clone()?))
}
