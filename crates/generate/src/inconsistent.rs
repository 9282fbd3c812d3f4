//! Classes that can have no instance.

use oclave_model::ir::{ClassId, Model, Rule};
use oclave_solve::{Fact, Solver, Verdict, search};

use crate::find::{Populations, object_classes};

/// Rules that, together, leave no room for an instance of these classes at any size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inconsistency {
    /// In the model's order.
    pub classes: Vec<ClassId>,
    /// None of them can be left out.
    pub conflict: Vec<Rule>,
}

/// One for each cause: a class that fails only because it needs a failing one is left out.
pub fn inconsistencies(model: &Model, solver: &Solver) -> Vec<Inconsistency> {
    let classes = object_classes(model);
    let goals = classes.iter().map(|&class| vec![class]).collect();
    let outcome =
        search(model, solver, &Populations { model, condition: None, goals, is_rough: true });
    let mut found = Vec::<Inconsistency>::new();
    for (class, verdict) in classes.into_iter().zip(outcome.verdicts) {
        let Verdict::Impossible(facts) = verdict else { continue };
        let rule = |fact| if let Fact::Rule(rule) = fact { Some(rule) } else { None };
        let conflict: Vec<_> = facts.into_iter().filter_map(rule).collect();
        match found.iter_mut().find(|other| other.conflict == conflict) {
            Some(other) => other.classes.push(class),
            None => found.push(Inconsistency { classes: vec![class], conflict }),
        }
    }
    let follows_from = |effect: &Inconsistency, cause: &Inconsistency| {
        (1..effect.conflict.len()).contains(&cause.conflict.len())
            && cause.conflict.iter().all(|rule| effect.conflict.contains(rule))
    };
    let causes = found.iter().filter(|it| !found.iter().any(|other| follows_from(it, other)));
    causes.cloned().collect()
}
