//! Lowers a state diagram, sketched or typed, with UML's run-to-completion semantics.

mod chart;
mod description;
mod lint;
mod lower;
mod normalize;
mod prose;
mod queue;
mod read;
mod shape;
mod sketch;
mod system;
mod timers;
mod typed;

use oclave_syntax::diagram::Text;
use oclave_syntax::diagram::state::StateMachine;

use self::chart::*;
use self::description::Role;
pub(crate) use self::system::compose;
use crate::actions::Actions;
use crate::builder::Builder;
use crate::guards::code_words;
use crate::source::Source;
use crate::vag::{ElementKind, Kind, Node};
use crate::words::one_line;

/// The one difference between a sketch and a typed machine.
trait Labels {
    /// An `entry`, `do` or `exit` behaviour.
    fn behaviour(&mut self, builder: &mut Builder, chart: &mut Chart, text: &Text) -> Vec<Node>;

    /// Fills in the transition's events, guard and effect.
    fn transition(&mut self, builder: &mut Builder, chart: &mut Chart, id: TransitionId);

    /// Called after the last label.
    fn finish(&mut self, _: &mut Builder, _: &mut Chart) {}
}

pub(crate) fn lower(source: Source<'_>, machine: &StateMachine) -> Builder {
    let mut builder = source.builder(Kind::StateMachine);
    let mut labels: Box<dyn Labels> = match source.context {
        Some(context) => {
            Box::new(typed::Typed::new(Actions::new(source, context.class, &mut builder)))
        }
        None => Box::new(sketch::Sketch::default()),
    };
    lower_with(&mut *labels, &mut builder, source, machine);
    builder
}

fn lower_with(
    labels: &mut dyn Labels,
    builder: &mut Builder,
    source: Source,
    machine: &StateMachine,
) {
    let parsed = source.parsed;
    let is_sketch = builder.vag().is_sketch();
    let mut chart = read::chart(machine, &parsed.tree.notes);
    if !parsed.is_incomplete {
        lint::near_misses(&chart, &mut builder.sink);
    }
    chart.tidy();
    read_descriptions(labels, builder, &mut chart);
    for id in chart.transitions_in_flow_order() {
        labels.transition(builder, &mut chart, id);
    }
    labels.finish(builder, &mut chart);
    if is_sketch {
        expect_notes(source, &mut chart);
    }
    add_state_elements(builder, source, &mut chart);
    add_transition_elements(builder, source, &mut chart);
    let mut findings = oclave_model::Sink::default();
    lint::missing_initials(&chart, is_sketch, &mut findings);
    chart.complete();
    if !parsed.is_incomplete {
        builder.sink.diagnostics.extend(findings.diagnostics);
        lint::unreachable_states(&chart, &mut builder.sink);
    }
    shape::describe(&chart, builder.shape_mut());
    lower::lower(builder, &chart);
}

fn read_descriptions(labels: &mut dyn Labels, builder: &mut Builder, chart: &mut Chart) {
    for state in 0..chart.vertices.len() {
        let Vertex { kind: VertexKind::State, descriptions, .. } = &chart.vertices[state] else {
            continue;
        };
        let mut behaviours: Vec<_> =
            descriptions.iter().flat_map(description::behaviours).collect();
        behaviours.sort_by_key(|(role, _)| *role);
        for (role, text) in behaviours {
            if role == Role::Internal {
                let transition = chart.link(state, state);
                (transition.is_internal, transition.range) = (true, text.range);
                transition.text = Some(text);
                continue;
            }
            let nodes = labels.behaviour(builder, chart, &text);
            let Vertex { entry, exit, .. } = &mut chart.vertices[state];
            if role == Role::Exit { exit } else { entry }.extend(nodes);
        }
    }
    chart.index();
}

fn expect_notes(source: Source, chart: &mut Chart) {
    let told = |notes: &[usize]| -> Vec<Node> {
        notes
            .iter()
            .filter_map(|&note| source.note_phrase(note))
            .flat_map(|words| sketch::telling(&words))
            .collect()
    };
    chart.vertices.iter_mut().for_each(|vertex| vertex.entry.extend(told(&vertex.notes)));
    chart
        .transitions
        .iter_mut()
        .for_each(|transition| transition.effect.extend(told(&transition.notes)));
}

fn add_state_elements(builder: &mut Builder, source: Source, chart: &mut Chart) {
    let is_sketch = builder.vag().is_sketch();
    let mut is_connected = vec![false; chart.vertices.len()];
    for transition in chart.transitions.iter().filter(|transition| !transition.is_internal) {
        let ends = chart.lineage(transition.source).chain(chart.lineage(transition.target));
        ends.for_each(|vertex| is_connected[vertex] = true);
    }
    for (id, vertex) in chart.vertices.iter_mut().enumerate() {
        // People use a state that no arrow touches as a box for text.
        let is_box = is_sketch
            && !is_connected[id]
            && vertex.regions.is_empty()
            && (!vertex.descriptions.is_empty() || vertex.region != ROOT);
        if vertex.is_state() && !vertex.name.is_empty() && !is_box {
            let label = if is_sketch { &vertex.words } else { &vertex.name };
            let element = builder.element(ElementKind::State, &vertex.name, label, vertex.range);
            vertex
                .declaration
                .into_iter()
                .for_each(|statement| source.tag(builder, element, statement));
            vertex.element = Some(element);
        }
    }
    for (id, vertex) in chart.vertices.iter().enumerate() {
        let Some(element) = vertex.element else { continue };
        let mut around = chart.lineage(id).skip(1);
        builder.element_mut(element).parent =
            around.find_map(|outer| chart.vertices[outer].element);
    }
}

fn add_transition_elements(builder: &mut Builder, source: Source, chart: &mut Chart) {
    let words_of = if source.context.is_some() { code_words } else { one_line };
    for transition in &mut chart.transitions {
        let (origin, target) =
            (&chart.vertices[transition.source], &chart.vertices[transition.target]);
        let words =
            transition.text.as_ref().map_or_else(String::new, |text| words_of(text.as_str()));
        // Whoever enters the region takes its one plain initial transition.
        if origin.kind == VertexKind::Initial && origin.outgoing.len() == 1 && words.is_empty() {
            continue;
        }
        let trigger = prose::split(&words).map_or(&*words, |parts| parts.trigger);
        let trigger = trigger.split('(').next().unwrap_or_default();
        let [from, to] =
            [origin, target].map(|it| if it.name.is_empty() { &it.words } else { &it.name });
        let (stem, mut label) = match transition.is_internal {
            true => (format!("{from} {trigger}"), origin.words.to_string()),
            false => (
                format!("{from} to {to} {trigger}"),
                format!("{} --> {}", origin.words, target.words),
            ),
        };
        if !words.is_empty() {
            label = format!("{label} : {words}");
        }
        let element = builder.element(ElementKind::Transition, &stem, &label, transition.range);
        source.tag(builder, element, transition.range);
        transition.element = Some(element);
    }
}
