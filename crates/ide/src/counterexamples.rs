//! The runs behind the solver's warnings, for people to look at.

use oclave_emit::object_diagram::object_diagram;
use oclave_eval::run::{Step, Trace};
use oclave_flow::{ElementKind, Vag};
use oclave_generate::Fault;
use oclave_model::ir::Model;
use oclave_solve::Solver;

use crate::Inquiry;

#[derive(serde::Serialize)]
pub struct Counterexample {
    /// As its diagnostic has it.
    pub message: String,
    /// The configuration that the run starts from, as an object diagram.
    pub objects: String,
    /// What the run passes on its way to the fault.
    pub trace: Vec<String>,
}

impl Inquiry {
    /// Solved afresh, since a stored verdict may speak of classes that have changed since.
    pub fn counterexamples(&self, solver: &Solver) -> Vec<Counterexample> {
        let (model, vag, faults) = match self {
            Inquiry::Consistency(_) => return Vec::new(),
            Inquiry::Contract(it) => (&it.model, None, it.faults(solver)),
            Inquiry::Behaviour(it) => (&it.model, Some(it.vag()), it.faults(solver)),
        };
        faults.into_iter().filter_map(|fault| counterexample(model, vag, fault)).collect()
    }
}

fn counterexample(model: &Model, vag: Option<&Vag>, fault: Fault) -> Option<Counterexample> {
    let trace = fault.counterexample?;
    let Step { before, .. } = trace.steps.first()?;
    Some(Counterexample {
        message: fault.message,
        objects: object_diagram(model, before, "counterexample", &[]).to_string(),
        trace: vag.map(|vag| trace_in_words(vag, &trace)).unwrap_or_default(),
    })
}

/// The messages, branches, transitions and states that a run passed.
pub fn trace_in_words(vag: &Vag, trace: &Trace) -> Vec<String> {
    let elements = trace.elements.iter().map(|&element| vag.element(element));
    let words = elements.filter_map(|element| match element.kind {
        ElementKind::Diagram | ElementKind::Decision => None,
        ElementKind::Branch => Some(format!("[{}]", element.label)),
        ElementKind::State => Some(format!("in {}", element.label)),
        _ => Some(element.label.to_string()),
    });
    words.collect()
}
