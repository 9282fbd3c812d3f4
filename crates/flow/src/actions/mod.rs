//! The guards, events and actions of one object's own behaviour: a state machine or an activity.

mod effects;

use std::cell::Cell;

use heck::ToLowerCamelCase;
use oclave_model::check::{Environment, Named, check_expression};
use oclave_model::ir::{ClassId, Classes, Declared, Expr, ExprKind, OperationId, Type, Variable};
use oclave_model::{Code, Diagnostic, Name, Symbol, TextRange, resolve_operation};
use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{self, Declaration, Expression, Identifier};
use rustc_hash::FxHashMap;

use crate::builder::Builder;
use crate::guards::code_words;
use crate::source::Source;
use crate::{Action, Call, Node, NodeKind, Origin, Reply, Return, Stimulus};

pub(crate) struct Actions<'a> {
    source: Source<'a>,
    class: ClassId,
    this: Variable,
    /// The parameters and variables that a label can name.
    pub(crate) names: Vec<Named>,
    /// Whether assigning to a new name declares a variable.
    pub(crate) declares: bool,
    /// Whether calls of other objects come in no fixed order.
    pub(crate) is_concurrent: bool,
    /// Where the arguments of each event arrive.
    inputs: FxHashMap<OperationId, Vec<Variable>>,
    label_reads_clock: Cell<bool>,
}

fn text_of(name: &Identifier) -> Text {
    Text { text: name.text.clone(), range: name.range }
}

pub(crate) fn refuse(
    builder: &mut Builder,
    range: TextRange,
    message: impl Into<String>,
    help: &str,
) {
    builder.sink.report(Diagnostic::error(Code::TypeMismatch, range, message).with_help(help));
}

/// Reports the syntax errors of a label.
pub(crate) fn tree_of<T>(builder: &mut Builder, parsed: ocl::Parsed<T>) -> T {
    builder.sink.diagnostics.extend(parsed.errors.iter().map(Diagnostic::from));
    parsed.tree
}

impl<'a> Actions<'a> {
    /// Declares the object under test, so it must come before any other variable.
    pub(crate) fn new(source: Source<'a>, class: ClassId, builder: &mut Builder) -> Self {
        let name = source.classes.class(class).name.to_lower_camel_case();
        let this = builder.variable(name.into(), Declared::plain(Type::Object(class)));
        Self {
            source,
            class,
            this,
            names: Vec::new(),
            declares: false,
            is_concurrent: false,
            inputs: FxHashMap::default(),
            label_reads_clock: Cell::new(false),
        }
    }

    fn environment(&self) -> Environment<'_> {
        Environment { variables: &self.names, ..Environment::of_class(self.class, false) }
    }

    pub(crate) fn check(
        &self,
        builder: &mut Builder,
        written: &Expression,
        expected: Option<&Type>,
    ) -> Expr {
        let checked = check_expression(
            written,
            &self.environment(),
            expected,
            self.source.classes,
            &mut builder.sink,
        );
        self.label_reads_clock.update(|before| before || reads_clock(&checked));
        checked
    }

    /// Whether a label so far, or the OCL of a class within reach, mentions `now`.
    pub(crate) fn reads_clock(&self) -> bool {
        let Source { db, diagram, .. } = self.source;
        let model = oclave_model::slice(db, diagram.file(db), &[self.class]).model;
        let mut all = model.classes().map(|class| model.rules(class.id));
        self.label_reads_clock.get() || all.any(|rules| rules.expressions().any(reads_clock))
    }

    pub(crate) fn words(&self, range: TextRange) -> Name {
        code_words(&self.source.parsed.text[range]).into()
    }

    pub(crate) fn inputs(&mut self, builder: &mut Builder, operation: OperationId) -> &[Variable] {
        let parameters = self.source.classes.operation(operation).parameters.iter();
        self.inputs.entry(operation).or_insert_with(|| {
            parameters.map(|it| builder.variable(it.name.clone(), it.declared.clone())).collect()
        })
    }

    /// The operation that an event calls, and the names of its arguments: those written, or else the
    /// operation's own.
    pub(crate) fn event(
        &mut self,
        builder: &mut Builder,
        name: &Identifier,
        written: &[Declaration],
    ) -> Option<(OperationId, Vec<Named>)> {
        let classes = self.source.classes;
        let id = resolve_operation(
            classes,
            self.class,
            &text_of(name),
            Some(written.len()),
            &mut builder.sink,
        )?;
        let count = classes.operation(id).parameters.len();
        if !written.is_empty() && written.len() != count {
            let message =
                format!("this names {} parameters, but `{}` has {count}", written.len(), name.text);
            refuse(builder, name.range, message, "Name each parameter, or none.");
            return None;
        }
        let mut names = self.parameters(builder, id);
        for (named, Declaration { name, .. }) in names.iter_mut().zip(written) {
            if named.name != name.text {
                (named.name, named.symbol) = (name.text.clone(), Some(Symbol::Local(name.range)));
            }
            named.symbol.into_iter().for_each(|symbol| builder.sink.refer(name.range, symbol));
        }
        Some((id, names))
    }

    pub(crate) fn parameters(
        &mut self,
        builder: &mut Builder,
        operation: OperationId,
    ) -> Vec<Named> {
        let inputs = self.inputs(builder, operation).iter().zip(0..);
        let named = |(input, index): (&Variable, u32)| Named {
            name: input.name.clone(),
            value: builder.read(input),
            symbol: Some(Symbol::Parameter(operation, index)),
        };
        inputs.map(named).collect()
    }

    /// How a test calls `operation`, and the node that starts that call.
    pub(crate) fn arrival(
        &mut self,
        builder: &mut Builder,
        operation: OperationId,
    ) -> (Stimulus, Node) {
        let parameters = self.inputs(builder, operation).to_vec();
        let arguments = parameters.iter().map(|input| builder.read(input)).collect();
        let receiver = builder.read(&self.this);
        let call =
            Call { receiver, operation, arguments, parameters: Vec::new(), origin: Origin::Test };
        let node = Node { control: vec![Action::Call(call)], ..Node::new(NodeKind::Message, None) };
        (Stimulus::Call { target: self.this.clone(), operation, parameters }, node)
    }

    /// Ends the test's call, whichever it was.
    pub(crate) fn departure(reply: Reply) -> Node {
        Node::performing([Action::Return(Return { reply, result: None, of: None })])
    }
}

fn reads_clock(expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |part| found |= matches!(part.kind, ExprKind::Now));
    found
}
