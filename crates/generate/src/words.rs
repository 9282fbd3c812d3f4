//! Rules and checks in the model's words.

use oclave_eval::run::Cause;
use oclave_model::ir::{Classes, Clause, Model, OperationId, Rule};

pub(crate) fn rule_words(model: &Model, rule: Rule) -> String {
    let of_contract = |kind: &str, operation: OperationId, clause: Option<&Clause>| {
        let text = clause.map(|clause| format!(" `{}`", clause.expr.display(model)));
        format!("the {kind}{} of `{}`", text.unwrap_or_default(), model.operation(operation).name)
    };
    let contract = |operation: OperationId| model.rules(operation.class).contracts.get(&operation);
    match rule {
        Rule::Invariant(class, index) => {
            let clause = &model.rules(class).invariants[index as usize];
            let text = clause
                .name
                .as_ref()
                .map_or_else(|| clause.expr.display(model).to_string(), ToString::to_string);
            format!("the invariant `{text}` of `{}`", model.class(class).name)
        }
        Rule::Multiplicity(id) => {
            let property = model.property(id);
            format!(
                "the multiplicity `{} {}` of `{}`",
                property.declared.multiplicity,
                property.name,
                model.class(id.class).name
            )
        }
        Rule::Range(id) => {
            format!("the range of `{}::{}`", model.class(id.class).name, model.property(id).name)
        }
        Rule::Precondition(id, index) => of_contract(
            "precondition",
            id,
            contract(id).map(|it| &it.preconditions[index as usize]),
        ),
        Rule::Postcondition(id, index) => of_contract(
            "postcondition",
            id,
            contract(id).map(|it| &it.postconditions[index as usize]),
        ),
    }
}

/// What a passing run has to satisfy, for the check that fails with this cause.
pub(crate) fn cause_words(model: &Model, cause: Cause) -> String {
    match (cause, cause.rule()) {
        (Cause::Broken(rule), _) => format!("{} after the step", rule_words(model, rule)),
        (_, Some(rule)) => rule_words(model, rule),
        (Cause::Test(_), _) => "the links and bounds that the diagram takes for granted".into(),
        (Cause::MissingLink, _) => "each message having a receiver".into(),
        (Cause::MissingFlow, _) => "some branch having to apply".into(),
        (Cause::OverlappingGuards, _) => "no two guards holding at once".into(),
        (Cause::Postcondition(_), _) => "a reply having to agree with its operation's body".into(),
        (Cause::Overflow, _) => "the range of an argument or a result".into(),
        _ => "guards and arguments having values".into(),
    }
}
