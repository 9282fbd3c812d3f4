//! Runs one test on the model, and says what makes it stale.

use itertools::Itertools;
use oclave_eval::run::{Cause, Note, Script, Sent, Step, Trace};
use oclave_eval::{Configuration, Evaluator, Loaded, Slot, Value};
use oclave_model::ir::{Classes, Expr, Model};
use oclave_model::{Code, Diagnostic, Name, Sink, TextRange, TextSize};
use oclave_syntax::suite::parse_suite;

use super::Wording;
use super::read::{Call, Expectation, Expected, Test, read};
use super::write::{self, write_test};
use crate::Judge;

/// Ranges are relative to the test's own text.
#[derive(Debug, Default)]
pub struct TestRun {
    pub name: Name,
    /// Empty if the test could not be started.
    pub trace: Trace,
    /// How many of its first steps only build the configuration.
    pub prefix: usize,
    /// The positions of the obligations that it meets, if it passes.
    pub met: Vec<usize>,
    /// Why it does not pass.
    pub fault: Option<Diagnostic>,
}

/// `text` holds one test, which has no syntax error.
pub fn run_test(text: &str, judge: &Judge<'_>) -> TestRun {
    let Some(written) =
        parse_suite(text, TextSize::new(0)).tree.pop().filter(|test| !test.is_broken)
    else {
        let fault = Diagnostic::error(
            Code::Syntax,
            TextRange::up_to(TextSize::of(text)),
            "this is not a test",
        );
        return TestRun { fault: Some(fault), ..TestRun::default() };
    };
    let mut sink = Sink::default();
    let test = read(&written, judge.player.model, &mut sink);
    let mut run =
        TestRun { name: written.name.text.clone(), prefix: test.prefix, ..TestRun::default() };
    let examiner = Examiner { judge, model: judge.player.model, test: &test, written: &written };
    let outcome = match sink.diagnostics.into_iter().next() {
        Some(misfit) => {
            Err(Diagnostic { fixes: misfit.fixes, ..examiner.stale(misfit.range, &misfit.message) })
        }
        None => examiner.examine(&mut run.trace),
    };
    match outcome {
        Ok(()) => run.met = judge.met(&run.trace),
        Err(fault) => run.fault = Some(fault),
    }
    run
}

struct Examiner<'a> {
    judge: &'a Judge<'a>,
    model: &'a Model,
    test: &'a Test,
    written: &'a oclave_syntax::suite::Test,
}

impl Examiner<'_> {
    fn stale(&self, range: TextRange, reason: &str) -> Diagnostic {
        Diagnostic::warning(Code::StaleTest, range, format!("`{}` no longer fits the model: {reason}", self.written.name.text))
            .with_help("Update the test or remove it, then generate again. If the test is right, mend the model.")
    }

    fn examine(&self, trace: &mut Trace) -> Result<(), Diagnostic> {
        let script = self.script()?;
        *trace = match self.test.refusal {
            Some(_) => self.judge.play_to_refusal(&script),
            None => self.judge.play(&script),
        };
        if let Some((position, failure)) = &trace.failure {
            let range =
                position.map_or(self.written.name.range, |position| self.test.moves[position].0);
            let found = self.stale(range, &failure.message);
            return Err(match failure.cause {
                Cause::Test(_) | Cause::Open | Cause::Limit => found,
                _ => Diagnostic {
                    message: format!(
                        "the model fails in `{}`: {}",
                        self.written.name.text, failure.message
                    ),
                    ..found
                },
            });
        }
        if let Some(range) = self.test.refusal.filter(|_| !trace.steps.iter().any(Step::is_refused))
        {
            return Err(self.stale(
                range,
                match script.moves.is_empty() {
                    true => "the configuration breaks no rule, so it is not refused",
                    false => "the call meets its precondition, so it is not refused",
                },
            ));
        }
        let mut phrases_seen = vec![0; trace.steps.len()];
        for expected in &self.test.expectations {
            if let Some(reason) = self.contradiction(
                expected,
                &trace.steps[expected.step],
                &script.names,
                &mut phrases_seen[expected.step],
            ) {
                return Err(self.with_update(self.stale(expected.range, &reason), expected, trace));
            }
        }
        Ok(())
    }

    fn script(&self) -> Result<Script, Diagnostic> {
        let (model, test, heading) = (self.model, self.test, self.written.name.range);
        let loaded = Configuration::load(model, &test.given)
            .map_err(|limit| self.stale(heading, &limit.to_string()))?;
        if test.refusal.is_none() || !test.moves.is_empty() {
            self.check_start(&loaded)?;
        }
        let has_call =
            test.moves.iter().any(|(_, it)| matches!(it, oclave_eval::run::Move::Call { .. }));
        let context = self.judge.player.vag.context.filter(|_| !has_call);
        let subject =
            context.and_then(|context| loaded.configuration.instances(model, context.class).next());
        Ok(Script {
            subject: subject.map_or(Value::Null, Value::Object),
            configuration: loaded.configuration,
            names: loaded.frame,
            moves: test.moves.iter().map(|(_, it)| it.clone()).collect(),
            inputs: test.inputs.clone(),
            witnesses: test.witnesses.clone(),
            goes_backwards: false,
        })
    }

    fn check_start(&self, loaded: &Loaded) -> Result<(), Diagnostic> {
        let (model, test, heading) = (self.model, self.test, self.written.name.range);
        let range_of = |object: Option<oclave_eval::ObjectId>| {
            let position = loaded
                .frame
                .iter()
                .position(|slot| slot.value.as_object() == object && object.is_some());
            position.map_or(heading, |position| test.objects[position])
        };
        if let Some((object, role, _)) = loaded.overfull.first() {
            return Err(self.stale(
                range_of(Some(*object)),
                &format!("`{}` is given several objects", model.property(*role).name),
            ));
        }
        let violations = self.judge.player.validator.check(&loaded.configuration);
        if let Some(violation) = violations
            .map_err(|unchecked| self.stale(heading, &unchecked.limit.to_string()))?
            .first()
        {
            let reason =
                format!("at the start, {}", violation.message(model, &loaded.configuration));
            return Err(self.stale(range_of(violation.object), &reason));
        }
        Ok(())
    }

    fn contradiction(
        &self,
        expected: &Expected,
        step: &Step,
        names: &[Slot],
        notes_seen: &mut usize,
    ) -> Option<String> {
        let frame: Vec<_> = names.iter().cloned().chain(step.result.clone()).collect();
        let evaluator = || Evaluator::new(self.model, &step.after).after(&step.before);
        let value = |expr: &Expr| {
            evaluator().evaluate(expr, &frame).map_or(Value::Invalid, |slot| slot.value)
        };
        match &expected.what {
            Expectation::Holds(condition) if value(condition).is_true() => None,
            Expectation::Holds(condition) => Some(
                evaluator()
                    .blame(condition, &frame)
                    .map_or_else(|it| it.to_string(), |it| it.to_string()),
            ),
            Expectation::Words(words) => {
                let position = step.notes[*notes_seen..]
                    .iter()
                    .position(|note| matches!(note, Note::Phrase(it) if it == words));
                *notes_seen += position.map_or(0, |position| position + 1);
                position.is_none().then(|| format!("the diagram does not say \"{words}\" here"))
            }
            Expectation::States(states) => {
                let active: Vec<_> = step
                    .states
                    .iter()
                    .map(|&state| &self.judge.player.vag.element(state).label)
                    .collect();
                let is_same = states.iter().sorted().eq(active.iter().copied().sorted());
                (!is_same).then(|| {
                    format!(
                        "the machine is in {}",
                        if active.is_empty() {
                            "no state".into()
                        } else {
                            active.iter().join(" and ")
                        }
                    )
                })
            }
            Expectation::Sends(calls) => {
                let is_same = |call: &Call, sent: &Sent| {
                    self.model.operation(call.operation).name
                        == self.model.operation(sent.operation).name
                        && value(&call.receiver) == sent.receiver.value
                        && call
                            .arguments
                            .iter()
                            .map(value)
                            .eq(sent.arguments.iter().map(|slot| slot.value.clone()))
                };
                let show = |value: &Slot| value.value.display(self.model, &step.after).to_string();
                let shown = step.messages.iter().map(|it| {
                    format!(
                        "{}.{}({})",
                        show(&it.receiver),
                        self.model.operation(it.operation).name,
                        it.arguments.iter().map(show).join(", ")
                    )
                });
                (!is_interleaving(calls, &step.messages, is_same)).then(|| {
                    format!(
                        "it sends {}",
                        if step.messages.is_empty() {
                            "nothing".into()
                        } else {
                            shown.format(", ").to_string()
                        }
                    )
                })
            }
        }
    }

    /// A typed test keeps everything but the clause that fails.
    fn with_update(&self, stale: Diagnostic, expected: &Expected, trace: &Trace) -> Diagnostic {
        let (model, vag) = (self.model, self.judge.player.vag);
        let wording = Wording::new(model, vag, trace, expected.step);
        let (range, text) = match expected.what {
            Expectation::Words(_) => (
                self.written.range,
                write_test(&self.written.name.text, None, model, vag, trace).ok(),
            ),
            Expectation::Holds(_) => (expected.range, write::outcome(&wording)),
            Expectation::States(_) => {
                (expected.range, write::states(vag, &trace.steps[expected.step]))
            }
            Expectation::Sends(_) => (expected.range, write::messages(&wording)),
        };
        match text {
            Some(text) => stale.with_fix("Expect what the model now does", range, text.trim_end()),
            None => stale,
        }
    }
}

/// Messages in no fixed order may stand anywhere among their like, but not beyond one that has a fixed place.
fn is_interleaving(calls: &[Call], sent: &[Sent], is_same: impl Fn(&Call, &Sent) -> bool) -> bool {
    let mut rest = calls;
    calls.len() == sent.len()
        && sent.chunk_by(|one, other| one.is_concurrent && other.is_concurrent).all(|group| {
            let mut unmatched: Vec<_> =
                rest.split_off(..group.len()).unwrap_or_default().iter().collect();
            group.iter().all(|sent| {
                unmatched
                    .iter()
                    .position(|call| is_same(call, sent))
                    .map(|it| unmatched.remove(it))
                    .is_some()
            })
        })
}
