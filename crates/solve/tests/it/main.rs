//! The solver, on models written as text.

mod agreement;
mod effects;
mod ocl;
mod random;
mod search;

use std::sync::Arc;

use itertools::Itertools;
use oclave_eval::{Configuration, Evaluator};
use oclave_model::check::{Environment, check_expression};
use oclave_model::ir::{ClassId, Classes, Expr, Model, Rule};
use oclave_model::{Severity, Sink, file_diagnostics, testing};
use oclave_solve::{Encoder, Fact, Outcome, Posed, Question, Solver, Verdict, Witness};
use oclave_syntax::ocl::{Parsed, parse_expression};

fn model(classes: &str) -> Arc<Model> {
    let (db, file) = testing::single(&format!("@startuml\n{classes}\n@enduml\n"));
    let found = file_diagnostics(&db, file);
    assert!(found.iter().all(|it| it.severity != Severity::Error), "{found:#?}\n{classes}");
    oclave_model::model(&db, file)
}

/// With `self` of that class, if there is one.
fn expression(model: &Model, class: Option<&str>, text: &str) -> Expr {
    let Parsed { tree, errors } = parse_expression(text, 0.into());
    let environment = class.map(|class| Environment::of_class(ClassId::named(class), false));
    let mut sink = Sink::default();
    let expr = check_expression(&tree, &environment.unwrap_or_default(), None, model, &mut sink);
    let is_checked = sink.diagnostics.iter().all(|it| it.severity != Severity::Error);
    assert!(errors.is_empty() && is_checked, "{text}\n{errors:?}\n{:?}", sink.diagnostics);
    expr
}

/// Each condition on the start state is a goal.
struct Conditions<'a> {
    model: &'a Model,
    conditions: Vec<Expr>,
    packs: bool,
}

impl Question for Conditions<'_> {
    fn pose(&self, encoder: &mut Encoder) -> Posed {
        let start = encoder.start();
        let goals = self.conditions.iter().map(|condition| {
            let value = encoder.expression(condition, &[], start, start);
            encoder.is_true(&value)
        });
        Posed { goals: goals.collect(), packs: self.packs, ..Posed::default() }
    }

    fn confirm(&self, witness: &mut Witness) {
        let mut evaluator = Evaluator::new(self.model, &witness.configuration);
        let holds = |&goal: &usize| {
            evaluator.evaluate(&self.conditions[goal], &[]).is_ok_and(|it| it.value.is_true())
        };
        witness.goals.retain(holds);
    }
}

fn solve(model: &Model, solver: &Solver, conditions: &[&str], packs: bool) -> Outcome {
    let conditions = conditions.iter().map(|text| expression(model, None, text)).collect();
    oclave_solve::search(model, solver, &Conditions { model, conditions, packs })
}

/// Each line is `condition => verdict`.
#[track_caller]
fn check(classes: &str, cases: &str) {
    let model = model(classes);
    let cases = cases.lines().map(|line| line.trim().split_once(" => ").unwrap());
    let (conditions, expected): (Vec<_>, Vec<_>) = cases.unzip();
    let outcome = solve(&model, &Solver::in_process(), &conditions, false);
    let actual = outcome.verdicts.iter().map(|verdict| describe(&model, verdict));
    let wrong = conditions
        .iter()
        .zip(expected)
        .zip(actual)
        .filter(|((_, expected), actual)| expected != actual);
    let wrong = wrong.map(|((condition, _), actual)| format!("{condition} => {actual}")).join("\n");
    assert!(wrong.is_empty(), "these differ:\n{wrong}");
}

fn describe(model: &Model, verdict: &Verdict) -> String {
    let name = |fact: &Fact| match *fact {
        Fact::Rule(Rule::Invariant(class, index)) => model.rules(class).invariants[index as usize]
            .name
            .as_deref()
            .unwrap_or("inv")
            .to_owned(),
        Fact::Rule(Rule::Multiplicity(id) | Rule::Range(id)) => model.property(id).name.to_string(),
        other => format!("{other:?}"),
    };
    match verdict {
        Verdict::Met(_) => "met".into(),
        Verdict::Impossible(facts) if facts.is_empty() => "impossible".into(),
        Verdict::Impossible(facts) => {
            format!("impossible by {}", facts.iter().map(name).sorted().join(", "))
        }
        Verdict::OutOfBounds(_) => "out of bounds".into(),
        Verdict::Unknown(reason) => format!("unknown: {reason}"),
    }
}

/// Each object with the values that it has.
fn show(model: &Model, configuration: &Configuration) -> String {
    let objects = configuration.objects().map(|(_, object)| {
        let slots = object.slots.iter().filter(|(_, slot)| !slot.value.elements().is_empty());
        let mut slots = slots.map(|(id, slot)| {
            format!("{} = {}", model.property(*id).name, slot.value.display(model, configuration))
        });
        format!("{}({})", object.name, slots.join(", "))
    });
    objects.collect_vec().join(" ")
}
