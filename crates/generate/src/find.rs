//! A valid configuration of a model, or why there is none.

#[cfg(test)]
mod tests;

use oclave_eval::{Configuration, Evaluator, is_data_type};
use oclave_model::ir::{ClassId, Expr, Model};
use oclave_solve::{Encoder, Fact, Posed, Question, Solver, Term, Verdict, Witness, search};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub configuration: Configuration,
    /// The classes with no instance in it. `Verdict::Met` says that another configuration has one.
    pub absent: Vec<(ClassId, Verdict)>,
}

/// Finds a configuration in which `condition` holds, with an instance of as many classes as it can.
/// In a conflict, `Fact::Own` stands for the condition. The error is never `Verdict::Met`.
pub fn find(model: &Model, solver: &Solver, condition: Option<&Expr>) -> Result<Found, Verdict> {
    let classes = object_classes(model);
    let goals = [Vec::new()].into_iter().chain(classes.iter().map(|&class| vec![class]));
    let mut question = Populations { model, condition, goals: goals.collect(), is_rough: false };
    let mut outcome = search(model, solver, &question);
    let verdicts = outcome.verdicts.split_off(1);
    let is_met = |verdict: &Verdict| matches!(verdict, Verdict::Met(_));
    let possible = classes.iter().zip(&verdicts).filter(|(_, verdict)| is_met(verdict));
    let possible: Vec<_> = possible.map(|(&class, _)| class).collect();
    // Classes that take larger bounds turn up in later witnesses, but may well fit in with the others.
    if outcome.witnesses.len() > 1 {
        question.goals = vec![possible];
        outcome.witnesses.extend(search(model, solver, &question).witnesses);
    }
    let has = |configuration: &Configuration, class: ClassId| {
        configuration.objects().any(|(_, object)| object.class == class)
    };
    let configurations = outcome.witnesses.into_iter().map(|witness| witness.configuration);
    let fullest =
        configurations.min_by_key(|it| classes.iter().filter(|&&class| !has(it, class)).count());
    let configuration = fullest.ok_or_else(|| outcome.verdicts.remove(0))?;
    let absent =
        classes.into_iter().zip(verdicts).filter(|(class, _)| !has(&configuration, *class));
    Ok(Found { absent: absent.collect(), configuration })
}

/// The classes whose instances are objects.
pub(crate) fn object_classes(model: &Model) -> Vec<ClassId> {
    let classes = model.classes().filter(|it| it.is_instantiable() && !is_data_type(model, it.id));
    classes.map(|class| class.id).collect()
}

/// Each goal asks for an object of exactly each of its classes.
pub(crate) struct Populations<'a> {
    pub(crate) model: &'a Model,
    pub(crate) condition: Option<&'a Expr>,
    pub(crate) goals: Vec<Vec<ClassId>>,
    pub(crate) is_rough: bool,
}

impl Question for Populations<'_> {
    fn pose(&self, encoder: &mut Encoder) -> Posed {
        let (terms, start) = (encoder.terms, encoder.start());
        let mut goal = |classes: &Vec<ClassId>| -> Term {
            terms.all(classes.iter().map(|&class| encoder.has_own_instance(class, start)))
        };
        let goals = self.goals.iter().map(&mut goal).collect();
        let holds =
            self.condition.map(|condition| encoder.expression(condition, &[], start, start));
        let facts = holds.iter().map(|holds| (Fact::Own(0), encoder.is_true(holds))).collect();
        Posed { facts, goals, packs: true, is_rough: self.is_rough, ..Posed::default() }
    }

    fn confirm(&self, witness: &mut Witness) {
        let mut evaluator = Evaluator::new(self.model, &witness.configuration);
        let holds =
            |condition| evaluator.evaluate(condition, &[]).is_ok_and(|it| it.value.is_true());
        if !self.condition.is_none_or(holds) {
            witness.goals.clear();
        }
    }
}
