//! Runs that are meant to be refused.

use itertools::Itertools;
use oclave_eval::Slot;
use oclave_eval::run::{Cause, Script, Step, Trace};
use oclave_model::ir::{Classes, Model, Rule};

use crate::population::{is_surely_true, overfilled};
use crate::{Breach, Judge, Way};

impl Judge<'_> {
    /// Like [`Judge::play`], but a last call that breaks its precondition is refused and changes nothing.
    /// Without moves, a configuration that breaks a rule is refused.
    pub fn play_to_refusal(&self, script: &Script) -> Trace {
        if script.moves.is_empty() {
            let start = &script.configuration;
            let violations = self.player.validator.check(start).unwrap_or_default();
            let broken = violations
                .into_iter()
                .map(|it| it.rule)
                .chain(overfilled(self.player.model, start));
            let (before, after, broken) = (start.clone(), start.clone(), broken.unique().collect());
            let steps = vec![Step { before, after, broken, ..Step::default() }];
            return Trace { steps, ..Trace::default() };
        }
        let mut trace = self.play(script);
        if let Some((Some(position), failure)) = &trace.failure
            && let Cause::Test(Some(rule @ Rule::Precondition(..))) = failure.cause
            && position + 1 == script.moves.len()
            && let [.., earlier, last] = &mut trace.steps[..]
        {
            *last = Step {
                stimulus: last.stimulus,
                call: last.call.take(),
                before: last.before.clone(),
                after: last.before.clone(),
                states: earlier.states.clone(),
                broken: vec![rule],
                ..Step::default()
            };
            trace.failure = None;
        }
        trace
    }
}

impl Breach {
    /// The rule, and the multiplicities of the roles that are derived from its role, as those of an
    /// association class are. The user drew them as one.
    pub fn rules(&self, model: &Model) -> Vec<Rule> {
        let Rule::Multiplicity(role) = self.rule else { return vec![self.rule] };
        let derivations = model.rules(role.class).derivations.iter();
        let derived = derivations.filter(|(id, value)| {
            model.property(**id).role.is_some() && value.properties().contains(&role)
        });
        derived.map(|(id, _)| Rule::Multiplicity(*id)).chain([self.rule]).collect()
    }

    pub(crate) fn is_shown(&self, model: &Model, refused: &Step) -> bool {
        let start = &refused.before;
        refused.broken.contains(&self.rule)
            && refused.broken.iter().all(|rule| self.rules(model).contains(rule))
            && match &self.way {
                Way::Having(population) => population.is_in(model, start),
                Way::Overfilling => !overfilled(model, start).is_empty(),
                Way::Calling(condition) => {
                    refused.call.as_ref().is_some_and(|(target, arguments)| {
                        let frame =
                            std::iter::once(target).chain(arguments).cloned().map(Slot::fixed);
                        is_surely_true(condition, &frame.collect_vec(), model, start)
                    })
                }
            }
    }
}
