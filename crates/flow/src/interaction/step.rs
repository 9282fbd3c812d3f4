//! Messages from outside, which are the steps of a test.

use oclave_model::ir::{Builtin, ClassId, Classes, Expr, Operation, OperationId, Variable};
use oclave_model::{Code, Diagnostic, Symbol, resolve_operation};
use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{Expression, Identifier};

use super::Lowering;
use super::call::Invocation;
use super::cast::Who;
use super::cursor::{Cursor, Known};
use super::receiver::Reach;
use super::script::Send;
use crate::{Blame, Call, Condition, Context, Guard, Node, NodeKind, Origin, Stimulus};

impl Lowering<'_> {
    pub(super) fn call_from_outside(
        &mut self,
        cursor: &mut Cursor,
        send: &Send,
        invocation: &Invocation<'_>,
    ) {
        self.unwind(cursor, 0);
        let is_first = cursor.informed.iter().all(|&who| self.is_outside(who));
        let object = match cursor.bound.get(&send.to) {
            Some(true) => self.object_of(send.to),
            _ => match self.reach(cursor, self.subject, send.to, send.range) {
                Some(Reach::Object(object, condition)) => {
                    cursor.at = self.builder.then(
                        cursor.at,
                        Node { conditions: Vec::from_iter(condition), ..Node::default() },
                    );
                    cursor.bound.insert(send.to, true);
                    Some(object)
                }
                _ => None,
            },
        };
        let class = object.as_ref().and_then(|object| self.builder.read(object).ty.class());
        let operation = class.and_then(|class| self.step_operation(class, invocation, is_first));
        let Some((object, operation)) = object.zip(operation) else {
            return self.open_unknown(cursor, send, invocation.target);
        };
        self.start_step(
            cursor,
            send,
            invocation,
            (object, self.source.classes.operation(operation)),
        );
    }

    fn step_operation(
        &mut self,
        class: ClassId,
        invocation: &Invocation<'_>,
        is_first: bool,
    ) -> Option<OperationId> {
        let (classes, written) =
            (self.source.classes, invocation.arguments.unwrap_or_default().len());
        let name = Text { text: invocation.name.text.clone(), range: invocation.name.range };
        let operation = classes.operation(resolve_operation(
            classes,
            class,
            &name,
            Some(written),
            &mut self.builder.sink,
        )?);
        let context = self
            .source
            .context
            .and_then(|context| context.operation)
            .map(|id| classes.operation(id));
        let (message, help) = match context {
            Some(context) if !is_first => (
                format!(
                    "this diagram is one call of `{}`, so it has no second message from outside",
                    context.name
                ),
                "For a scenario of several steps, name only the class in `'@context`.",
            ),
            Some(context) if context.name != operation.name => (
                format!("the first message must call `{}`, the diagram's context", context.name),
                "Change the message, or the `'@context` line.",
            ),
            _ if written != 0 && written != operation.parameters.len() => (
                format!(
                    "`{}` takes {} arguments, but this gives {written}",
                    operation.name,
                    operation.parameters.len()
                ),
                "Name each parameter, or none.",
            ),
            _ => return Some(operation.id),
        };
        self.report(Diagnostic::error(Code::TypeMismatch, name.range, message).with_help(help));
        None
    }

    /// For a diagram that leaves out the call of its own operation.
    pub(super) fn enter_unseen(&mut self, cursor: &mut Cursor, context: Context, first: &Send) {
        let (Some(operation), Some(object)) = (context.operation, self.object_of(self.subject))
        else {
            let found = Diagnostic::error(
                Code::SequenceNumbering,
                first.range,
                "nothing starts this interaction",
            );
            return self.report(found.with_help(
                "Begin with a message from an actor, or name an operation in `'@context`.",
            ));
        };
        let operation = self.source.classes.operation(operation);
        let context = self
            .source
            .parsed
            .tree
            .directives_named("context")
            .next()
            .map_or(first.range, |line| line.range);
        let label = Text { text: operation.name.clone(), range: context };
        let name = Identifier { text: operation.name.clone(), range: context };
        let send = Send::new(context, Some(&label), Who::EDGE, self.subject);
        self.start_step(
            cursor,
            &send,
            &Invocation { target: None, name: &name, arguments: None },
            (object, operation),
        );
    }

    /// An argument that is a new name is an input; any other fixes the input to its value.
    fn start_step(
        &mut self,
        cursor: &mut Cursor,
        send: &Send,
        invocation: &Invocation<'_>,
        (target, operation): (Variable, &Operation),
    ) {
        let mut node = self.message_node(send, &operation.name);
        let mut inputs = Vec::new();
        let mut aliases = Vec::new();
        for (parameter, index) in operation.parameters.iter().zip(0..) {
            let input = self.builder.variable(parameter.name.clone(), parameter.declared.clone());
            let written = invocation.arguments.and_then(|arguments| arguments.get(index as usize));
            let is_new = |name: &&Identifier| {
                !matches!(cursor.known.get(&(send.from, name.text.clone())), Some(Known::Always(_)))
            };
            if let Some(name) = written.and_then(Expression::as_name).filter(is_new) {
                let symbol = if name.text == parameter.name {
                    Symbol::Parameter(operation.id, index)
                } else {
                    Symbol::Local(name.range)
                };
                self.builder.sink.refer(name.range, symbol);
                self.symbols.insert(input.slot, symbol);
                cursor.known.insert((send.from, name.text.clone()), Known::Always(input.clone()));
                aliases.push((name.text.clone(), input.clone()));
            } else if let Some(written) = written {
                let value =
                    self.expression(cursor, send.from, written, Some(&parameter.declared.ty));
                let words =
                    format!("{} = {}", parameter.name, &self.source.parsed.text[written.range])
                        .into();
                let test = Expr::test(Builtin::Equal, [self.builder.read(&input), value]);
                node.conditions.push(Condition { words, binding: None, test, blame: Blame::Test });
            }
            inputs.push(input);
        }
        cursor.known.extend(
            aliases.into_iter().map(|(name, input)| ((send.to, name), Known::Always(input))),
        );
        let arguments = inputs.iter().map(|input| self.builder.read(input)).collect();
        let receiver = self.builder.read(&target);
        let wait = self.builder.then(cursor.at, Node::new(NodeKind::Wait, None));
        let stimulus = Stimulus::Call { target, operation: operation.id, parameters: inputs };
        cursor.at = self.builder.exit(wait, Guard::Stimulus(stimulus), None);
        let call = Call {
            receiver,
            operation: operation.id,
            arguments,
            parameters: Vec::new(),
            origin: Origin::Test,
        };
        self.enter(cursor, send, invocation.target, (node, call));
    }
}
