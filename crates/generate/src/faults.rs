//! Design faults in a behaviour: valid inputs on which it fails, and branches that no run takes.

use std::cell::RefCell;

use itertools::Itertools;
use oclave_eval::run::{Cause, Failure, Player, Trace};
use oclave_flow::{Action, ElementId, ElementKind, unroll};
use oclave_model::Code;
use oclave_model::ir::{ClassId, Classes, Rule};
use oclave_solve::{Fact, Outcome, Solver, Verdict, script_of, search, witnesses};

use crate::Subject;
use crate::counterexample::circumstances;
use crate::hunt::{Branches, Hunt};
use crate::solve::{ROUNDS, named};
use crate::words::rule_words;

/// The first few are enough to be going on with.
pub(crate) const FAULT_LIMIT: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub code: Code,
    pub element: ElementId,
    pub message: String,
    pub help: &'static str,
    /// The rule that is not met. An `'@allow` on it silences the fault too.
    pub rule: Option<Rule>,
    /// The smallest run that shows it.
    pub counterexample: Option<Trace>,
}

/// One cause gives one diagnostic: a broken rule counts once, wherever it is broken.
pub(crate) type Site = (Cause, Option<ElementId>);

pub(crate) fn site(cause: Cause, element: ElementId) -> Site {
    (cause, Some(element).filter(|_| !matches!(cause, Cause::Broken(_) | Cause::Endless)))
}

impl Subject {
    pub fn faults(&self, solver: &Solver) -> Vec<Fault> {
        let vag = self.vag();
        if vag.is_life() && !vag.is_sketch() {
            return crate::life::faults(self, solver);
        }
        let Some(unrolled) = unroll(vag, ROUNDS).filter(|_| vag.context.is_some()) else {
            return Vec::new();
        };
        let player = Player::new(&self.model, vag);
        let branches: Vec<_> = vag.elements_of(ElementKind::Branch).map(|(id, _)| id).collect();
        let mut faults = match branches.is_empty() {
            true => Vec::new(),
            false => self.dead_guards(
                &branches,
                &search(
                    &self.model,
                    solver,
                    &Branches { player: &player, unrolled: &unrolled, branches: &branches },
                ),
            ),
        };
        let hunt = Hunt { player: &player, unrolled: &unrolled, sites: RefCell::default() };
        for witness in witnesses(&self.model, solver, &hunt).iter().take(FAULT_LIMIT) {
            let trace = player.play(&named(script_of(vag, witness), &player));
            faults.extend(trace.failure.clone().map(|(_, failure)| self.fault(&failure, trace)));
        }
        faults
    }

    /// A branch counts only if some run gets as far as its decision.
    fn dead_guards(&self, branches: &[ElementId], survey: &Outcome) -> Vec<Fault> {
        let vag = self.vag();
        let verdicts = || branches.iter().copied().zip(&survey.verdicts);
        let taken = verdicts().filter(|(_, verdict)| matches!(verdict, Verdict::Met(_)));
        let decided: Vec<_> = taken.filter_map(|(branch, _)| vag.element(branch).parent).collect();
        let dead = |(id, verdict): (ElementId, &Verdict)| {
            let (Verdict::Impossible(conflict), branch) = (verdict, vag.element(id)) else {
                return None;
            };
            branch.parent.filter(|decision| branch.is_drawn && decided.contains(decision))?;
            let rules = conflict
                .iter()
                .filter_map(|fact| if let Fact::Rule(rule) = fact { Some(*rule) } else { None });
            let reason = match rules.map(|rule| rule_words(&self.model, rule)).join(" and ") {
                rules if rules.is_empty() => "what comes before it rules it out".into(),
                rules => format!("it conflicts with {rules}"),
            };
            let message = format!("no run takes the branch where `{}`: {reason}", branch.label);
            Some(Fault {
                code: Code::DeadGuard,
                element: id,
                message,
                help: "Mend the guard, or remove the branch.",
                rule: None,
                counterexample: None,
            })
        };
        verdicts().filter_map(dead).collect()
    }

    /// Whether the message calls an operation whose contract `class` only inherits.
    fn breaks_by_inheritance(&self, class: ClassId, message: ElementId) -> bool {
        let nodes = self.vag().graph.node_weights().filter(|node| node.element == Some(message));
        nodes.flat_map(|node| node.actions()).any(|action| {
            let Action::Call(call) = action else { return false };
            let contract = self
                .model
                .contract(class, call.operation)
                .filter(|_| self.model.is_subclass(class, call.operation.class));
            contract.is_some_and(|(owner, _)| owner.class != class)
        })
    }

    pub(crate) fn fault(&self, failure: &Failure, trace: Trace) -> Fault {
        let (code, help) = match failure.cause {
            Cause::MissingLink => {
                (Code::MissingLink, "Guard the message, or make the link mandatory.")
            }
            Cause::MissingFlow => (
                Code::MissingFlow,
                "Add a branch for this case, or rule it out with a precondition.",
            ),
            Cause::OverlappingGuards => {
                (Code::OverlappingGuards, "Make the guards exclude each other.")
            }
            Cause::Precondition(_) => (
                Code::PreconditionUnmet,
                "Guard the call, or strengthen the caller's precondition.",
            ),
            Cause::Postcondition(_) => {
                (Code::PostconditionUnmet, "Mend the messages under this call, or the contract.")
            }
            Cause::Overflow | Cause::Broken(Rule::Range(_)) => {
                (Code::Overflow, "Guard the change, or use a wider type.")
            }
            Cause::Substitution => (
                Code::NotSubstitutable,
                "Accept at least what the superclass accepts, and promise at least what it promises.",
            ),
            Cause::Broken(Rule::Invariant(class, _))
                if self.breaks_by_inheritance(class, failure.element) =>
            {
                (
                    Code::NotSubstitutable,
                    "Give the subclass a contract that keeps its invariant, or do not inherit the operation.",
                )
            }
            Cause::Endless => (
                Code::EndlessLoop,
                "Give one transition of the loop a trigger, or a guard that ends it.",
            ),
            Cause::Broken(_) => (
                Code::InvariantBroken,
                "Add a guard or a precondition that rules this case out, or relax the rule.",
            ),
            _ => (
                Code::UndefinedValue,
                "Guard against this case, or rule it out with a precondition.",
            ),
        };
        let when = circumstances(&self.model, self.vag(), &trace, failure)
            .map(|words| format!("when {words}, "));
        let message = format!("{}{}", when.unwrap_or_default(), failure.message);
        Fault {
            code,
            element: failure.element,
            message,
            help,
            rule: failure.cause.rule(),
            counterexample: Some(trace),
        }
    }
}
