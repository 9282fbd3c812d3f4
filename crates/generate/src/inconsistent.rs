//! Classes that can have no instance.

use std::collections::{BTreeMap, BTreeSet};

use oclave_eval::stored_properties;
use oclave_model::ir::{ClassId, Classes, Model, Rule};
use oclave_solve::{Fact, Solver, Verdict, easily_met, search};

use crate::find::{Populations, object_classes};

/// Rules that, together, leave no room for an instance of these classes at any size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inconsistency {
    pub classes: Vec<ClassId>,
    /// None of them can be left out.
    pub conflict: Vec<Rule>,
}

/// One for each cause: a class that fails only because it needs a failing one is left out.
pub fn inconsistencies(model: &Model, solver: &Solver) -> Vec<Inconsistency> {
    let question = |classes: &[ClassId]| {
        let goals = classes.iter().map(|&class| vec![class]).collect();
        Populations { model, condition: None, goals, is_rough: true }
    };
    let judge = |classes: Vec<ClassId>| {
        let outcome = (!classes.is_empty()).then(|| search(model, solver, &question(&classes)));
        classes.into_iter().zip(outcome.unwrap_or_default().verdicts).collect::<Vec<_>>()
    };
    let classes = object_classes(model);
    let is_met = easily_met(model, solver, &question(&classes));
    let suspects = classes.iter().zip(is_met).filter(|(_, is_met)| !is_met);
    let needs: BTreeMap<_, _> = suspects.map(|(&class, _)| (class, needed(model, class))).collect();
    // One fault can doom hundreds of classes, so those that need another suspect wait for its verdict.
    let waits = |class: &ClassId| {
        needs[class].iter().any(|other| needs.get(other).is_some_and(|it| !it.contains(class)))
    };
    let suspects = classes.iter().copied().filter(|class| needs.contains_key(class));
    let (mut waiting, first): (Vec<_>, Vec<_>) = suspects.partition(waits);
    let mut verdicts = judge(first);
    for (doomed, _) in verdicts.iter().filter(|it| matches!(it.1, Verdict::Impossible(_))) {
        waiting.retain(|class| !needs[class].contains(doomed));
    }
    verdicts.extend(judge(waiting));
    causes(verdicts)
}

/// The class, and the classes without subclasses that its mandatory roles lead to, at any distance.
fn needed(model: &Model, class: ClassId) -> BTreeSet<ClassId> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![class]);
    while let Some(class) = pending.pop() {
        if found.insert(class) {
            let mandatory =
                stored_properties(model, class).filter(|it| it.declared.multiplicity.lower > 0);
            let targets = mandatory.filter_map(|property| property.declared.ty.class());
            pending.extend(targets.filter(|&target| model.class(target).children.is_empty()));
        }
    }
    found
}

fn causes(verdicts: Vec<(ClassId, Verdict)>) -> Vec<Inconsistency> {
    let mut found = Vec::<Inconsistency>::new();
    for (class, verdict) in verdicts {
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
