//! Faults in one operation's contract, with no behaviour around it.

use std::sync::Arc;

use itertools::Itertools;
use oclave_coverage::Measured;
use oclave_eval::run::Cause;
use oclave_flow::{ElementId, Vag, single_call, unroll};
use oclave_model::Code;
use oclave_model::ir::{Classes, Model, OperationId, Rule};
use oclave_solve::{Encoder, Fact, Posed, Runs, Solver, Term, Verdict, search};

use crate::words::rule_words;
use crate::{Fault, Subject};

/// Equal ones get equal answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contracted {
    pub model: Arc<Model>,
    pub operation: OperationId,
    /// Some behaviour calls it, so it need keep the invariants only for those calls.
    pub is_called: bool,
}

impl Contracted {
    pub fn faults(&self, solver: &Solver) -> Vec<Fault> {
        let (model, operation) = (&*self.model, self.operation);
        let Some((_, contract)) = model.contract(operation.class, operation) else {
            return Vec::new();
        };
        let call = |promised| single_call(model, (operation.class, operation), promised);
        if let Some(fault) = self.unsatisfiable(&call(None), solver) {
            return vec![fault];
        }
        let parents = model.class(operation.class).parents.iter();
        let inherited = parents
            .filter_map(|&parent| model.contract(parent, operation))
            .unique_by(|(owner, _)| *owner);
        let mut faults: Vec<_> = inherited
            .flat_map(|(_, promised)| self.faults_in(call(Some(promised)), solver))
            .collect();
        faults.retain(|fault| fault.code == Code::NotSubstitutable && fault.rule.is_none());
        if !self.is_called && !contract.postconditions.is_empty() {
            let alone =
                self.faults_in(call(None), solver).into_iter().filter(|fault| fault.rule.is_some());
            faults.extend(alone.map(|fault| match fault.code {
                Code::PostconditionUnmet => {
                    Fault { code: Code::UnsatisfiableContract, help: HELP, ..fault }
                }
                _ => fault,
            }));
        }
        faults
    }

    fn faults_in(&self, call: Vag, solver: &Solver) -> Vec<Fault> {
        let measured = Measured {
            vag: Arc::new(call),
            obligations: Vec::new(),
            runs: Vec::new(),
            is_covered: Vec::new(),
        };
        Subject { measured: Arc::new(measured), model: self.model.clone() }.faults(solver)
    }

    /// No call at all meets both the precondition and the postcondition.
    fn unsatisfiable(&self, vag: &Vag, solver: &Solver) -> Option<Fault> {
        let unrolled = unroll(vag, 0)?;
        let is_own = |rule: Rule| matches!(rule, Rule::Precondition(..) | Rule::Postcondition(..));
        let question = |encoder: &mut Encoder| {
            let checks = Runs::encode(encoder, (vag, &unrolled), &[]).checks;
            let of_contract =
                checks.iter().filter(|check| !matches!(check.cause, Cause::Broken(_)));
            let facts = of_contract.filter_map(|check| {
                Some((Fact::Rule(check.cause.rule().filter(|&rule| is_own(rule))?), check.holds))
            });
            Posed {
                facts: facts.collect(),
                goals: vec![Term::TRUE],
                is_rough: true,
                ..Posed::default()
            }
        };
        let Verdict::Impossible(conflict) =
            search(&self.model, solver, &question).verdicts.pop()?
        else {
            return None;
        };
        let rules: Vec<_> = conflict
            .iter()
            .filter_map(|fact| if let Fact::Rule(rule) = fact { Some(*rule) } else { None })
            .collect();
        // Without a clause of its own in the conflict, it is the class that has no instance.
        let own = rules.iter().copied().rfind(|&rule| is_own(rule))?;
        let words = rules.iter().map(|&rule| rule_words(&self.model, rule)).join(" and ");
        let message = format!("no call can satisfy {words}");
        Some(Fault {
            code: Code::UnsatisfiableContract,
            element: ElementId::DIAGRAM,
            message,
            help: HELP,
            rule: Some(own),
            counterexample: None,
        })
    }
}

const HELP: &str = "Weaken the contract, or rule the case out with a precondition.";
