//! From a test as written to a script and expectations.

use oclave_eval::run::{Move, Operand};
use oclave_model::check::{Environment, Named, check_call, check_expression};
use oclave_model::ir::{Classes, Expr, OperationId, Snapshot, Type};
use oclave_model::{
    Code, Diagnostic, Name, Sink, SnapshotBuilder, TextRange, resolve_class, resolve_property,
};
use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{Expression, Identifier, Path};
use oclave_syntax::suite::{self as tree, ClauseKind, Given};

/// In its expressions, variable `n` is the `n`th given object, and the one after those is the result.
#[derive(Default)]
pub(super) struct Test {
    pub(super) given: Snapshot,
    /// The name of each given object.
    pub(super) objects: Vec<TextRange>,
    pub(super) moves: Vec<(TextRange, Move)>,
    pub(super) inputs: Vec<Operand>,
    pub(super) witnesses: Vec<Operand>,
    pub(super) expectations: Vec<Expected>,
    /// How many of its first steps only build the configuration.
    pub(super) prefix: usize,
    /// Its `then refused`, which is about its last step, or else its configuration.
    pub(super) refusal: Option<TextRange>,
}

pub(super) struct Expected {
    pub(super) range: TextRange,
    /// Of the trace, where step 0 comes before any stimulus.
    pub(super) step: usize,
    pub(super) what: Expectation,
}

pub(super) enum Expectation {
    Holds(Expr),
    Words(Name),
    States(Vec<Name>),
    Sends(Vec<Call>),
}

pub(super) struct Call {
    pub(super) receiver: Expr,
    pub(super) operation: OperationId,
    pub(super) arguments: Vec<Expr>,
}

/// The test's references, and what does not fit the classes, without running it.
pub fn check_test(written: &tree::Test, classes: &dyn Classes) -> Sink {
    let mut sink = Sink::default();
    read(written, classes, &mut sink);
    sink
}

pub(super) fn read(written: &tree::Test, classes: &dyn Classes, sink: &mut Sink) -> Test {
    let givens = || {
        written
            .clauses
            .iter()
            .flat_map(|it| if let ClauseKind::Given(givens) = &it.kind { &givens[..] } else { &[] })
    };
    let mut objects = SnapshotBuilder::new(classes);
    let mut pending = Vec::new();
    for given in givens() {
        if let Given::Object { name, class, values } = given {
            pending.extend(
                objects
                    .add_object(&text_of(name), &path_text(class), sink)
                    .map(|object| (object, values)),
            );
        }
    }
    let result_slot = pending.len() as u32;
    for (object, values) in pending {
        values
            .iter()
            .for_each(|binding| objects.set(object, &text_of(&binding.name), &binding.value, sink));
    }
    let mut reader = Reader {
        classes,
        objects,
        sink,
        test: Test::default(),
        steps: 0,
        result: None,
        result_slot,
    };
    let statics: Vec<_> = givens().filter_map(|given| reader.static_value(given)).collect();
    written.clauses.iter().for_each(|clause| reader.clause(clause));
    let (mut given, objects) = reader.objects.finish();
    given.statics.extend(statics);
    Test { given, objects, ..reader.test }
}

fn text_of(name: &Identifier) -> Text {
    Text { text: name.text.clone(), range: name.range }
}

fn path_text(path: &Path) -> Text {
    Text { text: path.to_string().into(), range: path.range() }
}

struct Reader<'a> {
    classes: &'a dyn Classes,
    objects: SnapshotBuilder<'a>,
    sink: &'a mut Sink,
    test: Test,
    steps: usize,
    /// The type of the latest step's result.
    result: Option<Type>,
    result_slot: u32,
}

impl Reader<'_> {
    fn static_value(&mut self, given: &Given) -> Option<(oclave_model::ir::PropertyId, Expr)> {
        let Given::Static { class, property, value } = given else { return None };
        let class = resolve_class(self.classes, &path_text(class), self.sink)?;
        let found = resolve_property(self.classes, class, &text_of(property), self.sink)?;
        if !found.is_static {
            self.sink.report(Diagnostic::error(
                Code::TypeMismatch,
                property.range,
                format!("`{}` is not static", found.name),
            ));
        }
        Some((found.id, self.expression(value, Some(&found.declared.ty))))
    }

    fn clause(&mut self, clause: &tree::Clause) {
        let range = clause.range;
        match &clause.kind {
            ClauseKind::Given(_) => {}
            ClauseKind::Setup(step) => {
                self.step(step, range);
                self.test.prefix = self.steps;
            }
            ClauseKind::When(step) => self.step(step, range),
            ClauseKind::Assume { words, holds } => self
                .test
                .moves
                .push((range, Move::Assume { words: words.text.clone(), sense: *holds })),
            ClauseKind::Input(tree::Input::Value(value)) => {
                let value = self.expression(value, None);
                self.test.inputs.push(Operand::Written(value));
            }
            ClauseKind::Witness(value) => {
                let value = self.expression(value, None);
                self.test.witnesses.push(Operand::Written(value));
            }
            ClauseKind::Sends(calls) => {
                let calls = calls.iter().filter_map(|call| self.call(call)).collect();
                self.expect(range, Expectation::Sends(calls));
            }
            ClauseKind::Then(tree::Expectation::Holds(condition)) => {
                let condition = self.expression(condition, Some(&Type::Boolean));
                self.expect(range, Expectation::Holds(condition));
            }
            ClauseKind::Then(tree::Expectation::Words(words)) => {
                self.expect(range, Expectation::Words(words.text.clone()))
            }
            ClauseKind::Then(tree::Expectation::States(states)) => {
                self.expect(
                    range,
                    Expectation::States(states.iter().map(|state| state.text.clone()).collect()),
                );
            }
            ClauseKind::Then(tree::Expectation::Refused) => self.test.refusal = Some(range),
            ClauseKind::Input(tree::Input::Throws(_))
            | ClauseKind::Then(tree::Expectation::Throws(_)) => {
                self.refuse(range, "no model throws");
            }
        }
    }

    fn refuse(&mut self, range: TextRange, reason: &str) {
        self.sink.report(Diagnostic::error(Code::TypeMismatch, range, reason));
    }

    fn expect(&mut self, range: TextRange, what: Expectation) {
        self.test.expectations.push(Expected { range, step: self.steps, what });
    }

    fn step(&mut self, step: &tree::Step, range: TextRange) {
        if self.test.refusal.is_some() {
            self.refuse(range, "no step can follow `then refused`");
        }
        self.steps += 1;
        self.result = None;
        match step {
            tree::Step::Words(words) => {
                self.test.moves.push((range, Move::Words(words.text.clone())))
            }
            tree::Step::After { amount, unit } => {
                let factors = [self.expression(amount, Some(&Type::Integer)), Expr::integer(*unit)];
                let time =
                    Expr::builtin(oclave_model::ir::Builtin::Multiply, factors, Type::Integer);
                self.test.moves.push((range, Move::Elapse(Operand::Written(time))));
            }
            tree::Step::Call(call) => {
                let Some(Call { receiver, operation, arguments }) = self.call(call) else { return };
                self.result = self
                    .classes
                    .operation(operation)
                    .result
                    .as_ref()
                    .map(|result| result.ty.clone());
                let arguments = arguments.into_iter().map(Operand::Written).collect();
                self.test.moves.push((
                    range,
                    Move::Call { target: Operand::Written(receiver), operation, arguments },
                ));
            }
        }
    }

    fn call(&mut self, written: &Expression) -> Option<Call> {
        let call = written.as_call().and_then(|call| Some((call, call.receiver?)));
        let receiver = call.map(|(_, receiver)| self.expression(receiver, None));
        let (Some((call, _)), Some(receiver @ Expr { ty: Type::Object(class), .. })) =
            (call, receiver.clone())
        else {
            if receiver.is_none_or(|receiver| receiver.ty != Type::Error) {
                self.refuse(
                    written.range,
                    "this is not a call of the form `object.operation(arguments)`",
                );
            }
            return None;
        };
        let classes = self.classes;
        let checked = self.in_environment(|environment, sink| {
            check_call((class, call.operation, call.arguments), environment, classes, sink)
        });
        checked.map(|(operation, arguments)| Call { receiver, operation, arguments })
    }

    fn expression(&mut self, written: &Expression, expected: Option<&Type>) -> Expr {
        let classes = self.classes;
        self.in_environment(|environment, sink| {
            check_expression(written, environment, expected, classes, sink)
        })
    }

    fn in_environment<T>(&mut self, check: impl FnOnce(&Environment<'_>, &mut Sink) -> T) -> T {
        let result = Vec::from_iter(
            self.result.clone().map(|ty| Named::slot(self.result_slot, "result", ty, None)),
        );
        let fallback = |name: &Identifier, sink: &mut Sink| self.objects.variable(name, sink);
        check(
            &Environment {
                variables: &result,
                allows_pre: true,
                fallback: Some(&fallback),
                ..Environment::default()
            },
            self.sink,
        )
    }
}
