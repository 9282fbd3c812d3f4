//! The queries that turn a diagram into its graph.

use std::sync::Arc;

use oclave_model::ir::ClassId;
use oclave_model::{Code, Db, Diagram, Severity, Sink, SourceFile, TextRange, parsed, scope};
use oclave_syntax::diagram::Body;

use crate::source::Source;
use crate::{Context, ElementId, Handover, Vag, activity, interaction, machine};

/// A behaviour's graph, and everything about it that has a position in the diagram's text.
pub struct Lowered {
    pub vag: Arc<Vag>,
    ranges: Vec<TextRange>,
    pub sink: Sink,
    pub handovers: Vec<Handover>,
    /// The diagram has an error, so its graph may not mean what its author does.
    pub has_errors: bool,
}

impl Lowered {
    pub fn range(&self, element: ElementId) -> TextRange {
        self.ranges[element.0 as usize]
    }
}

/// `None` for a diagram that shows no behaviour.
#[salsa::tracked(no_eq, returns(as_ref))]
pub fn lowered<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Option<Lowered> {
    let mut lowered = lower_alone(db, diagram)?;
    if lowered.vag.graph.node_weights().any(|node| node.is_signal)
        && let Some(whole) = machine::compose(db, diagram.file(db), &lowered.vag)
    {
        lowered.vag = Arc::new(whole);
    }
    Some(lowered)
}

/// The graph of the file's first state machine for a class, by itself, unless that has an error.
pub(crate) fn machine_of(db: &dyn Db, file: SourceFile, class: ClassId) -> Option<&Vag> {
    let is_of_class = |diagram: &Diagram<'_>| {
        oclave_model::context(db, *diagram) == oclave_model::Context::Class(class)
    };
    let mut candidates = oclave_model::diagrams(db, file).iter().copied().filter(is_of_class);
    candidates.find_map(|diagram| lone_machine(db, diagram))
}

#[salsa::tracked(returns(as_ref))]
fn lone_machine<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Option<Vag> {
    let is_machine = matches!(parsed(db, diagram).tree.body, Body::State(_));
    let lowered = is_machine.then(|| lower_alone(db, diagram))??;
    (!lowered.has_errors).then(|| Arc::unwrap_or_clone(lowered.vag))
}

fn lower_alone<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Option<Lowered> {
    // Asked first, so that an edit to a class diagram ends here.
    if !is_behaviour(db, diagram) {
        return None;
    }
    let context = match oclave_model::context(db, diagram) {
        oclave_model::Context::Sketch => None,
        oclave_model::Context::Unresolved => return None,
        oclave_model::Context::Class(class) => Some(Context { class, operation: None }),
        oclave_model::Context::Operation(class, operation) => {
            Some(Context { class, operation: Some(operation) })
        }
    };
    let parsed = parsed(db, diagram);
    let classes = scope(db, diagram.file(db));
    let source = Source { db, diagram, parsed, context, classes: &classes };
    let mut builder = match &parsed.tree.body {
        Body::Sequence(sequence) => interaction::lower_sequence(source, sequence),
        Body::Class(structure) => interaction::lower_communication(source, structure),
        Body::State(states) => machine::lower(source, states),
        Body::Activity(steps) => activity::lower(source, steps),
        Body::UseCase(_) | Body::Other(_) => return None,
    };
    let handovers = std::mem::take(&mut builder.handovers);
    let (vag, ranges, mut sink) = builder.finish();
    sink.diagnostics.extend(crate::unclosed::diagnostics(parsed));
    // Links that are hidden for the layout's sake show that the arrows are not all transitions.
    if context.is_none() && parsed.text.contains("[hidden]") {
        sink.diagnostics.retain(|found| found.code != Code::UnreachableState);
    }
    // Text that lies on several paths is checked on each.
    sink.diagnostics.sort_by_key(|found| (found.range.start(), found.code));
    sink.diagnostics.dedup_by_key(|found| (found.range, found.code));
    sink.references.sort_by_key(|reference| reference.range.start());
    sink.references.dedup();
    let has_errors = sink.diagnostics.iter().any(|found| found.severity == Severity::Error)
        || !parsed.tree.errors.is_empty() && !parsed.is_incomplete;
    Some(Lowered { vag: Arc::new(vag), ranges, sink, handovers, has_errors })
}

#[salsa::tracked(returns(copy))]
fn is_behaviour<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> bool {
    let tree = &parsed(db, diagram).tree;
    match &tree.body {
        Body::Sequence(_) | Body::State(_) | Body::Activity(_) => true,
        Body::Class(structure) => {
            tree.directives_named("context").next().is_some()
                || oclave_model::has_numbered_messages(structure)
        }
        Body::UseCase(_) | Body::Other(_) => false,
    }
}

/// The graph alone. An edit that only moves text leaves it, and all that is computed from it, as it was.
#[salsa::tracked(returns(as_ref))]
pub fn graph_of<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Option<Arc<Vag>> {
    lowered(db, diagram).map(|lowered| lowered.vag.clone())
}
