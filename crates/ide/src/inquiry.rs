//! Questions for the solver. An inquiry is made from the database and then owns all that it needs, and a
//! verdict holds no positions, so it can be shown on a later text.

use std::collections::BTreeMap;
use std::sync::Arc;

use oclave_coverage::suite::write_test;
use oclave_coverage::{Criteria, Status};
use oclave_flow::{ElementId, ElementKind, lowered};
use oclave_generate::{Contracted, Fault, Inconsistency};
use oclave_model::ir::Model;
use oclave_model::{
    Code, Db, Diagnostic, Diagram, Name, SourceFile, diagrams, place, rule_location,
};
use oclave_solve::Solver;

use crate::contracts::{self, Signature};
use crate::diagnostics::is_allowed_at;
use crate::inconsistency;
use crate::lenses::with_lens_criteria;

/// A part of a file that the solver judges by itself.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Classes,
    Contract(Signature),
    Diagram(Name),
}

/// Equal inquiries get equal verdicts.
#[derive(Clone, PartialEq, Eq)]
pub enum Inquiry {
    Consistency(Arc<Model>),
    Contract(Contracted),
    Behaviour(oclave_generate::Subject),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    inconsistencies: Vec<Inconsistency>,
    contract_faults: Vec<Fault>,
    /// Each with the kind and key of its element, by which a later graph knows it.
    faults: Vec<(Fault, ElementKind, Name)>,
    /// By its fault's message, each run that shows one, as the text of a test.
    pub(crate) counterexamples: BTreeMap<String, String>,
    /// Why no test can meet an obligation, by its id.
    pub(crate) obstacles: BTreeMap<Name, Status>,
    pub(crate) is_stale: bool,
}

impl Verdict {
    /// Notes that the next is being computed. Gives whether that changes what lenses say.
    pub fn expire(&mut self) -> bool {
        !self.obstacles.is_empty() && !std::mem::replace(&mut self.is_stale, true)
    }
}

pub type Verdicts = BTreeMap<Topic, Verdict>;

/// Each topic of the file, with no inquiry while it has errors.
pub fn inquiries(
    db: &dyn Db,
    file: SourceFile,
    criteria: Criteria,
) -> impl Iterator<Item = (Topic, Option<Inquiry>)> {
    let classes = oclave_model::is_typed(db, file).then(|| {
        let model = (!oclave_model::has_errors(db, file)).then(|| oclave_model::model(db, file));
        (Topic::Classes, model.map(Inquiry::Consistency))
    });
    let behaviours = diagrams(db, file).iter().map(move |&diagram| {
        (Topic::Diagram(diagram.name(db).clone()), Inquiry::about(db, diagram, criteria))
    });
    let is_sound = matches!(classes, Some((_, Some(_))));
    let contracts =
        is_sound.then_some(file).into_iter().flat_map(move |file| contracts::contracted(db, file));
    let contracts =
        contracts.map(|(signature, it)| (Topic::Contract(signature), Some(Inquiry::Contract(it))));
    classes.into_iter().chain(behaviours).chain(contracts)
}

impl Inquiry {
    pub fn about<'db>(db: &'db dyn Db, diagram: Diagram<'db>, criteria: Criteria) -> Option<Self> {
        oclave_generate::Subject::new(db, diagram, with_lens_criteria(criteria))
            .map(Inquiry::Behaviour)
    }

    /// All that an editor shows.
    pub fn run(&self, solver: &Solver) -> Verdict {
        let (same, other_solver) = (self.clone(), solver.clone());
        let obstacles = crate::spawn("obstacles", move || same.obstacles(&other_solver).obstacles);
        let faults = self.faults(solver);
        Verdict {
            obstacles: obstacles.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            ..faults
        }
    }

    /// Only what gives diagnostics.
    pub fn faults(&self, solver: &Solver) -> Verdict {
        let mut verdict = Verdict::default();
        match self {
            Inquiry::Consistency(model) => {
                verdict.inconsistencies = oclave_generate::inconsistencies(model, solver)
            }
            Inquiry::Contract(contracted) => verdict.contract_faults = contracted.faults(solver),
            Inquiry::Behaviour(subject) => {
                for fault in subject.faults(solver) {
                    let element = subject.vag().element(fault.element);
                    let run = fault.counterexample.as_ref().and_then(|trace| {
                        write_test("run", None, &subject.model, subject.vag(), trace).ok()
                    });
                    verdict.counterexamples.extend(run.map(|run| (fault.message.clone(), run)));
                    verdict.faults.push((fault, element.kind, element.key.clone()));
                }
            }
        }
        verdict
    }

    /// Only what tells an uncovered obligation from one that no test can meet.
    pub fn obstacles(&self, solver: &Solver) -> Verdict {
        let Inquiry::Behaviour(subject) = self else { return Verdict::default() };
        let ids = subject.measured.obligations.iter().map(|obligation| obligation.id.clone());
        let is_obstacle = |status: &Status| {
            !matches!(status, Status::Covered | Status::Uncovered | Status::Justified(_))
        };
        let obstacles =
            ids.zip(subject.assess(solver)).filter(|(_, status)| is_obstacle(status)).collect();
        Verdict { obstacles, ..Verdict::default() }
    }
}

pub(crate) fn solver_diagnostics(
    db: &dyn Db,
    file: SourceFile,
    verdicts: &Verdicts,
) -> Vec<Diagnostic> {
    let inconsistencies =
        verdicts.get(&Topic::Classes).into_iter().flat_map(|it| &it.inconsistencies);
    let mut found: Vec<_> =
        inconsistencies.filter_map(|it| inconsistency::diagnostic(db, file, it)).collect();
    let mut unsatisfiable = Vec::new();
    for (topic, verdict) in verdicts {
        let Topic::Contract(signature) = topic else { continue };
        for fault in &verdict.contract_faults {
            unsatisfiable.extend(fault.rule.filter(|_| fault.code == Code::UnsatisfiableContract));
            found.extend(contracts::diagnostic(db, file, signature, fault));
        }
    }
    if verdicts.values().any(|verdict| !verdict.faults.is_empty()) {
        for &diagram in diagrams(db, file) {
            let verdict = verdicts.get(&Topic::Diagram(diagram.name(db).clone()));
            let faults = verdict.into_iter().flat_map(|verdict| &verdict.faults);
            // Every call of such an operation fails, which is no news.
            let faults = faults
                .filter(|(fault, ..)| fault.rule.is_none_or(|rule| !unsatisfiable.contains(&rule)));
            found.extend(faults.filter_map(|fault| fault_diagnostic(db, diagram, fault)));
        }
    }
    found
}

fn fault_diagnostic<'db>(
    db: &'db dyn Db,
    diagram: Diagram<'db>,
    (fault, kind, key): &(Fault, ElementKind, Name),
) -> Option<Diagnostic> {
    let lowered = lowered(db, diagram)?;
    let find = |accepts: &dyn Fn(ElementId, &Name) -> bool| {
        lowered.vag.elements_of(*kind).find(|(id, element)| accepts(*id, &element.key))
    };
    // An element whose own words are being edited has a new key, but keeps its place.
    let (element, _) = find(&|_, own| own == key).or_else(|| find(&|id, _| id == fault.element))?;
    let rule = fault.rule.and_then(|rule| rule_location(db, diagram.file(db), rule));
    if rule.is_some_and(|rule| is_allowed_at(db, rule, fault.code)) {
        return None;
    }
    let found = Diagnostic::warning(fault.code, lowered.range(element), &fault.message);
    place(db, diagram, &found.with_help(fault.help))
}
