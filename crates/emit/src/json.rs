//! Tests and obligations as JSON.

use num_traits::ToPrimitive;
use oclave_eval::run::{Note, Sent, Step};
use oclave_eval::{Configuration, Object, Slot, Value};
use oclave_flow::{Guard, Kind, Stimulus};
use oclave_generate::{Report, Standing, TestCase};
use oclave_model::ir::{Classes, Model, OperationId, PropertyId};
use serde_json::{Value as Json, json};

pub fn json(report: &Report) -> Json {
    json!({
        "tests": report.tests.iter().map(test).collect::<Json>(),
        "obligations": report.obligations.iter().map(obligation).collect::<Json>(),
    })
}

fn obligation(Standing { obligation, diagram, line, status }: &Standing) -> Json {
    let mut out = json!({
        "id": obligation.id,
        "diagram": diagram,
        "criterion": obligation.criterion.name(),
        "line": line,
        "description": obligation.description,
        "status": status.name(),
    });
    if let Some(reason) = status.reason() {
        out["reason"] = reason.into();
    }
    out
}

fn test(case: &TestCase) -> Json {
    let nothing = Configuration::default();
    let start = case.run.trace.configurations().next().unwrap_or(&nothing);
    let values = Values { model: &case.model, configuration: start };
    let object = |(_, object): (_, &Object)| {
        let class = &case.model.class(object.class).name;
        json!({ "name": object.name, "class": class, "values": values.properties(object, |_| true) })
    };
    let steps = |steps: &[Step]| steps.iter().map(|it| step(case, it)).collect::<Json>();
    let (prefix, tested) = case.steps();
    json!({
        "name": case.run.name,
        "diagram": case.vag.name,
        "objects": start.objects().map(object).collect::<Json>(),
        "prefix": steps(prefix),
        "steps": steps(tested),
        "covers": case.covers,
        "requirements": case.requirements(),
        "passes": case.passes(),
    })
}

fn step(case: &TestCase, step: &Step) -> Json {
    let values = Values { model: &case.model, configuration: &step.before };
    let mut out = match (step.stimulus.map(|edge| &case.vag.graph[edge].guard), &step.call) {
        (Some(Guard::Stimulus(Stimulus::Call { operation, .. })), Some((target, arguments))) => {
            json!({
                "target": values.name(target),
                "call": case.model.operation(*operation).name,
                "arguments": values.arguments(*operation, arguments.iter().map(Some)),
            })
        }
        _ if let Some(time) = step.elapsed => json!({ "after": time }),
        (Some(Guard::Stimulus(Stimulus::Words(words))), _) => json!({ "when": words }),
        _ => json!({}),
    };
    if step.after.clock != step.before.clock {
        out["milliseconds"] = (step.after.clock - step.before.clock).into();
    }
    if !step.inputs.is_empty() {
        out["inputs"] = step.inputs.iter().map(|input| values.value(input)).collect();
    }
    let note = |note: &Note| match note {
        Note::Phrase(words) => Some(json!({ "then": words })),
        Note::Assumed(edge) => match &case.vag.graph[*edge].guard {
            Guard::Assumed(assumed) => {
                Some(json!({ "assume": assumed.words, "holds": assumed.sense }))
            }
            _ => None,
        },
    };
    if !step.notes.is_empty() {
        out["notes"] = step.notes.iter().filter_map(note).collect();
    }
    out["expect"] = expectation(case, step);
    out
}

/// Leaves out what the model leaves open.
fn expectation(case: &TestCase, step: &Step) -> Json {
    let values = Values { model: &case.model, configuration: &step.after };
    let mut out = json!({});
    if step.is_refused() {
        out["refused"] = true.into();
        // A configuration that is refused never comes to be.
        if step.stimulus.is_none() {
            return out;
        }
    }
    if let Some(result) = step.result.as_ref().and_then(fixed) {
        out["result"] = values.value(result);
    }
    if !case.vag.is_sketch() {
        let objects = step
            .after
            .objects()
            .map(|(_, it)| (it.name.as_str(), values.properties(it, |slot| !slot.is_open)));
        out["values"] = objects.collect();
        if step.messages.iter().all(|sent| !sent.receiver.is_open) {
            out["messages"] =
                step.messages.iter().map(|sent| values.message(sent, &step.before)).collect();
        }
    }
    if !step.constraints.is_empty() {
        out["constraints"] =
            step.constraints.iter().map(|it| it.display(&*case.model).to_string()).collect();
    }
    if case.vag.kind == Kind::StateMachine {
        out["states"] =
            step.states.iter().map(|&state| case.vag.element(state).label.as_str()).collect();
    }
    out
}

fn fixed(slot: &Slot) -> Option<&Value> {
    (!slot.is_open).then_some(&slot.value)
}

struct Values<'a> {
    model: &'a Model,
    configuration: &'a Configuration,
}

impl Values<'_> {
    fn message(&self, sent: &Sent, before: &Configuration) -> Json {
        // An object that the step destroys has its name only before it.
        let earlier = || Values { configuration: before, ..*self }.name(&sent.receiver.value);
        json!({
            "to": self.name(&sent.receiver.value).or_else(earlier),
            "call": self.model.operation(sent.operation).name,
            "arguments": self.arguments(sent.operation, sent.arguments.iter().map(fixed)),
        })
    }

    fn arguments<'v>(
        &self,
        operation: OperationId,
        values: impl Iterator<Item = Option<&'v Value>>,
    ) -> Json {
        let pairs = self.model.operation(operation).parameters.iter().zip(values);
        pairs
            .filter_map(|(parameter, value)| Some((parameter.name.as_str(), self.value(value?))))
            .collect()
    }

    fn properties(&self, object: &Object, accepts: impl Fn(&Slot) -> bool) -> Json {
        let slots = object.slots.iter().filter(|(_, slot)| accepts(slot));
        slots.map(|(property, slot)| self.field(*property, &slot.value)).collect()
    }

    fn field(&self, property: PropertyId, value: &Value) -> (&str, Json) {
        (&self.model.property(property).name, self.value(value))
    }

    fn name(&self, value: &Value) -> Option<String> {
        Some(self.configuration.object(value.as_object()?)?.name.to_string())
    }

    fn value(&self, value: &Value) -> Json {
        let literal = || value.display(self.model, self.configuration).to_string();
        match value {
            Value::Null => Json::Null,
            Value::Invalid => json!({ "invalid": true }),
            Value::Boolean(truth) => (*truth).into(),
            Value::Integer(number) => (*number).into(),
            Value::BigInteger(number) => number.to_string().parse().unwrap_or_default(),
            // Exact where the number has a decimal form.
            Value::Real(number) => literal().parse().unwrap_or_else(|_| number.to_f64().into()),
            Value::String(text) => text.as_str().into(),
            Value::Enum(class, index) => json!(self.model.class(*class).literals[*index as usize]),
            Value::Object(_) => json!({ "ref": self.name(value) }),
            Value::Data(data) => {
                data.fields.iter().map(|(property, value)| self.field(*property, value)).collect()
            }
            Value::Collection(collection) => {
                collection.items().iter().map(|item| self.value(item)).collect()
            }
            Value::Tuple(parts) => {
                parts.iter().map(|(name, part)| (name.as_str(), self.value(part))).collect()
            }
        }
    }
}
