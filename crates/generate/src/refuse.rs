//! Tests that break one rule and keep the others. The solver finds only valid configurations and calls, so
//! it is asked about a copy of the model in which that rule is changed.

use std::cell::LazyCell;

use oclave_coverage::{Breach, Goal, Judge, Population, Status, Way};
use oclave_eval::run::{Cause, Script};
use oclave_eval::{Configuration, ObjectId, Value};
use oclave_flow::{Guard, PLACE_LIMIT, Stimulus, Unrolled, Vag, unroll};
use oclave_model::ir::{
    Builtin, Classes, Clause, CollectionKind, Expr, ExprKind, Iteration, Literal, Model,
    Multiplicity, OperationId, PropertyId, Rule, Type, Variable,
};
use oclave_solve::{Encoder, Posed, Question, Runs, Solver, Verdict, Witness, script_of, search};

use crate::life::start_conditions;
use crate::populate::{self, obstacle, too_large};
use crate::solve::{ROUNDS, named, out_of_bounds};
use crate::subject::{Findings, Subject};

/// A script to be refused, or an obstacle, for each of `open` that asks for a refusal.
pub(crate) fn cover(subject: &Subject, solver: &Solver, open: &[usize]) -> Findings {
    let (judge, mut findings) = (LazyCell::new(|| subject.judge()), Findings::default());
    for &obligation in open {
        let Goal::Break(breach) = &subject.measured.obligations[obligation].goal else { continue };
        let attempt = Attempt { judge: &judge, solver, obligation };
        match attempt.script(breach) {
            Ok(script) if attempt.is_met_by(&script) => findings.scripts.push(script),
            Ok(_) => {
                let reason = "oclave found no way to break this rule and no other";
                findings.unmet.push((obligation, Status::Unknown(reason.into())));
            }
            Err(status) => findings.unmet.push((obligation, status)),
        }
    }
    findings
}

struct Attempt<'a> {
    judge: &'a Judge<'a>,
    solver: &'a Solver,
    obligation: usize,
}

impl Attempt<'_> {
    fn is_met_by(&self, script: &Script) -> bool {
        self.judge.met(&self.judge.play_to_refusal(script)).contains(&self.obligation)
    }

    fn status(&self, verdict: &Verdict) -> Status {
        obstacle(self.judge.player.model, verdict).unwrap_or(Status::Uncovered)
    }

    fn script(&self, breach: &Breach) -> Result<Script, Status> {
        let model = self.judge.player.model;
        let configuration = match (breach.rule, &breach.way) {
            (Rule::Precondition(operation, _), Way::Calling(condition)) => {
                return self.call(operation, condition);
            }
            (Rule::Multiplicity(role), Way::Overfilling) => self.overfilled(role)?,
            (_, Way::Having(population)) => {
                too_large(population).map_or(Ok(()), Err)?;
                let lifted = breach.rules(model).into_iter().fold(model.clone(), without);
                let found = populate::one(&lifted, self.solver, population);
                found.map_err(|verdict| self.status(&verdict))?
            }
            _ => Configuration::default(),
        };
        Ok(Script { configuration, ..Script::default() })
    }

    /// A first precondition that fails just where the condition holds marks the runs that are wanted.
    fn call(&self, operation: OperationId, condition: &Expr) -> Result<Script, Status> {
        let mut model = self.judge.player.model.clone();
        let contract = model.edit(operation.class).1.contracts.entry(operation).or_default();
        let is_unknown = Expr::test(Builtin::IsUndefined, [condition.clone()]);
        let expr =
            Expr::test(Builtin::Or, [is_unknown, Expr::test(Builtin::Not, [condition.clone()])]);
        contract.preconditions.insert(0, Clause { name: None, expr });
        let too_long =
            || Status::Unknown(format!("its loops written out have more than {PLACE_LIMIT} nodes"));
        let unrolled = unroll(self.judge.player.vag, ROUNDS).ok_or_else(too_long)?;
        let ask = |vag: &Vag| {
            let marker = Rule::Precondition(operation, 0);
            let question = Calling { attempt: self, graph: (vag, &unrolled), marker };
            let mut outcome = search(&model, self.solver, &question);
            outcome.witnesses.pop().ok_or_else(|| match &outcome.verdicts[0] {
                Verdict::OutOfBounds(bounds) => out_of_bounds(bounds, &unrolled),
                Verdict::Impossible(conflict) if conflict.is_empty() => {
                    Status::Infeasible("no call that a test can make breaks this part alone".into())
                }
                verdict => self.status(verdict),
            })
        };
        let vag = self.judge.player.vag;
        let witness = ask(vag).or_else(|_| ask(&with_null_arguments(vag)))?;
        Ok(named(self.up_to_failure(&witness), &self.judge.player))
    }

    fn up_to_failure(&self, witness: &Witness) -> Script {
        let mut script = script_of(self.judge.player.vag, witness);
        if let Some((Some(position), _)) = self.judge.play(&script).failure {
            script.moves.truncate(position + 1);
        }
        script
    }

    /// No encoding has two objects in a role for one. So this finds two owners with a partner each, hands
    /// the second's partner to the first, and removes whatever that leaves invalid.
    fn overfilled(&self, role: PropertyId) -> Result<Configuration, Status> {
        let model = self.judge.player.model;
        let mut found =
            populate::one(model, self.solver, &two_owners(model, role)).map_err(|_| {
                Status::Unknown("oclave found no two objects to put in the role".into())
            })?;
        let partner = |owner: ObjectId| Some((owner, found.get(owner, role)?.value.as_object()?));
        let pairs: Vec<_> = found.instances(model, role.class).filter_map(partner).collect();
        let second = pairs.iter().find(|pair| pair.1 != pairs[0].1);
        let (Some(&(other, partner)), Some(end)) = (second, &model.property(role).role) else {
            return Ok(found);
        };
        let (owner, first) = pairs[0];
        found.set(model, other, role, Value::Null.into());
        if let Some(slot) = found.slot_mut(partner, end.opposite) {
            slot.value = match &slot.value {
                Value::Collection(held) => {
                    Value::collection(held.kind(), [held.items(), &[owner.into()]].concat())
                }
                _ => owner.into(),
            };
        }
        Ok(self.pruned(found, [owner, first, partner]))
    }

    /// Without the objects that break a rule, and those that the `kept` ones can do without.
    fn pruned(&self, found: Configuration, kept: [ObjectId; 3]) -> Configuration {
        let (model, validator) = (self.judge.player.model, &self.judge.player.validator);
        let mended = |mut trial: Configuration| loop {
            let violations = validator.check(&trial).ok()?;
            if violations.is_empty() {
                let mut slots = trial.objects().flat_map(|(_, object)| &object.slots);
                return (!slots.any(|(_, slot)| dangles(&slot.value, &trial)))
                    .then(|| trial.clone());
            }
            let spare = violations.iter().filter_map(|it| it.object).find(|it| !kept.contains(it));
            trial.destroy(model, spare?);
        };
        let spares: Vec<_> =
            found.objects().map(|it| it.0).filter(|it| !kept.contains(it)).collect();
        let start = mended(found.clone()).unwrap_or(found);
        spares.into_iter().fold(start, |best, spare| {
            let mut trial = best.clone();
            trial.destroy(model, spare);
            mended(trial).unwrap_or(best)
        })
    }
}

/// Removing an object takes it out of roles, but not out of attributes.
fn dangles(value: &Value, configuration: &Configuration) -> bool {
    let part = |part: &Value| dangles(part, configuration);
    match value {
        Value::Object(object) => configuration.object(*object).is_none(),
        Value::Collection(items) => items.items().iter().any(part),
        Value::Data(data) => data.fields.iter().any(|it| part(&it.1)),
        Value::Tuple(parts) => parts.iter().any(|it| part(&it.1)),
        _ => false,
    }
}

/// A test passes null for an object only where nothing else breaks the precondition.
fn with_null_arguments(vag: &Vag) -> Vag {
    let mut copy = vag.clone();
    for edge in vag.graph.edge_weights() {
        let Guard::Stimulus(Stimulus::Call { parameters, .. }) = &edge.guard else { continue };
        for parameter in parameters {
            let declared = &mut copy.variables[parameter.slot as usize].declared;
            if declared.passes_null() {
                declared.multiplicity = Multiplicity::OPTIONAL;
            }
        }
    }
    copy
}

/// The model with that invariant or multiplicity lifted.
fn without(mut model: Model, rule: Rule) -> Model {
    match rule {
        Rule::Invariant(class, index) => {
            model.edit(class).1.invariants[index as usize].expr = Expr::boolean(true)
        }
        Rule::Multiplicity(id) => {
            let declared = &mut model.edit(id.class).0.properties[id.index as usize].declared;
            declared.multiplicity =
                if declared.is_collection() { Multiplicity::MANY } else { Multiplicity::OPTIONAL };
        }
        Rule::Range(_) | Rule::Precondition(..) | Rule::Postcondition(..) => {}
    }
    model
}

/// `self.role <> null and Class.allInstances()->exists(role <> null and role <> self.role)`.
fn two_owners(model: &Model, role: PropertyId) -> Population {
    let ty = Type::Object(role.class);
    let variable = Variable { slot: 0, name: "other".into() };
    let [own, other] = [ExprKind::Variable(variable.clone()), ExprKind::Local(variable.clone())]
        .map(|kind| Expr { kind, ty: ty.clone() }.navigate(model.property(role)));
    let differs =
        |one: &Expr, two: &Expr| Expr::test(Builtin::NotEqual, [one.clone(), two.clone()]);
    let null = Expr::literal(Literal::Null, Type::Void);
    let source = Box::new(Expr {
        kind: ExprKind::AllInstances { class: role.class, at_pre: false },
        ty: Type::Collection(CollectionKind::Set, ty.into()),
    });
    let body = Box::new(Expr::test(Builtin::And, [differs(&other, &null), differs(&other, &own)]));
    let kind =
        ExprKind::Iterate { iteration: Iteration::Exists, source, element: variable.name, body };
    let has_other = Expr { kind, ty: Type::Boolean };
    Population::of(role.class, Expr::test(Builtin::And, [differs(&own, &null), has_other]))
}

/// Its one goal is a run whose first failure is the marker, in a call of the test's own.
struct Calling<'a> {
    attempt: &'a Attempt<'a>,
    graph: (&'a Vag, &'a Unrolled),
    marker: Rule,
}

impl Question for Calling<'_> {
    fn pose(&self, encoder: &mut Encoder) -> Posed {
        let runs = Runs::encode(encoder, self.graph, &[]);
        let marked = runs.checks.iter().filter(|it| it.cause == Cause::Test(Some(self.marker)));
        let failures = marked.map(|check| check.fails_first).collect::<Vec<_>>();
        // Past a cut, a run could go on to any call.
        let beyond = (!encoder.is_bounded()).then_some(runs.is_cut);
        let (vag, start) = (self.graph.0, encoder.start());
        let defaults =
            if vag.is_life() { start_conditions(encoder.model, vag) } else { Vec::new() };
        // The first observation is the object under test.
        let subject = Vec::from_iter(runs.observations.first().map(|it| it.value.clone()));
        let holds = |condition| {
            let value = encoder.expression(condition, &subject, start, start);
            encoder.is_true(&value)
        };
        Posed {
            axioms: defaults.iter().map(holds).collect(),
            goals: vec![encoder.terms.any(failures.iter().copied().chain(beyond))],
            preferences: failures,
            observations: runs.observations,
            ..Posed::default()
        }
    }

    fn confirm(&self, witness: &mut Witness) {
        if !self.attempt.is_met_by(&self.attempt.up_to_failure(witness)) {
            witness.goals.clear();
        }
    }
}
