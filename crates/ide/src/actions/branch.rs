//! Adds the branch that a `missing-flow` lacks, as a copy of its neighbour for the user to change.

use oclave_model::{Diagnostic, Edit, TextRange, TextSize, locate_exactly, parsed};
use oclave_syntax::diagram::sequence::{FragmentKind, Sequence, StatementKind};
use oclave_syntax::diagram::structure::Structure;
use oclave_syntax::diagram::{Body, activity, state};
use oclave_syntax::ocl::{GuardKind, parse_guard, split_prefix};

use super::{Offer, Selected};
use crate::Change;
use crate::text::{line_below, lines_above};
use crate::trees::{
    activity_statements, diagram_at, messages, sequence_statements, state_statements, vertex_name,
};

pub(super) fn add_missing(selected: Selected<'_>, found: &Diagnostic) -> Option<Offer> {
    let Selected { db, file, .. } = selected;
    let diagram = diagram_at(db, file, found.range.start())?;
    let parsed = parsed(db, diagram);
    let text = &*parsed.text;
    let lowered = oclave_flow::lowered(db, diagram)?;
    let ranges = (0..lowered.vag.elements.len() as u32).map(oclave_flow::ElementId);
    let mut ranges = ranges.map(|element| lowered.range(element));
    let at = ranges.find(|&it| oclave_model::file_range(db, diagram, it) == found.range)?.start();
    let edits = match &parsed.tree.body {
        Body::Sequence(sequence) => operand(text, sequence, at)?,
        Body::Class(structure) => vec![message(text, structure, at)?],
        Body::State(machine) => vec![transition(text, machine, at)?],
        Body::Activity(steps) => vec![case(text, steps, at)?],
        Body::UseCase(_) | Body::Other(_) => return None,
    };
    let mut change = Change::default();
    for edit in edits {
        change.replace(locate_exactly(db, diagram, edit.range)?, edit.text);
    }
    Some(("Add an `else` branch".into(), change))
}

/// Of the fragments that reply on some paths only, the one at the fault or else the last.
fn operand(text: &str, sequence: &Sequence, at: TextSize) -> Option<Vec<Edit>> {
    let open = sequence_statements(&sequence.statements).filter_map(|statement| {
        let StatementKind::Fragment(fragment) = &statement.kind else { return None };
        let last = fragment.operands.last()?;
        let guard = parse_guard(&last.guard.as_ref()?.text, TextSize::new(0)).tree;
        let is_open = matches!(fragment.kind, FragmentKind::Alt | FragmentKind::Opt)
            && guard.kind != GuardKind::Else
            && !fragment.unclosed;
        let reply = messages(&last.statements).filter(|it| it.is_reply).last()?;
        is_open.then_some((statement.range, fragment.kind, reply))
    });
    let (range, kind, reply) = open.max_by_key(|(range, ..)| range.contains(at))?;
    let value = match reply.label.as_ref()?.as_str() {
        "true" => "false",
        "false" => "true",
        same => same,
    };
    let spelt = |name: &oclave_syntax::diagram::Text| match crate::text::is_identifier(&name.text) {
        true => name.text.to_string(),
        false => format!("\"{}\"", name.text),
    };
    let from = spelt(reply.from.as_ref()?);
    let arrow =
        reply.to.as_ref().map_or(format!("[<-- {from}"), |to| format!("{from} --> {}", spelt(to)));
    let keyword =
        Edit { range: TextRange::at(range.start(), TextSize::of("opt")), text: "alt".into() };
    let branch = lines_above(text, range.end(), &format!("else\n  {arrow} : {value}"));
    Some([branch].into_iter().chain((kind == FragmentKind::Opt).then_some(keyword)).collect())
}

/// The next letter of the same number.
fn message(text: &str, structure: &Structure, at: TextSize) -> Option<Edit> {
    let mut labels = Vec::new();
    for relation in &structure.relations {
        let Some(label) = &relation.label else { continue };
        for part in text[label.range].split("\\n") {
            let range = crate::text::range_of(text, part);
            let prefix = split_prefix(part, range.start());
            labels.extend(prefix.number.clone().map(|number| (relation, range, number, prefix)));
        }
    }
    let stem = |number: &str| number.trim_end_matches(char::is_lowercase).to_owned();
    let own = labels
        .iter()
        .find(|(relation, range, ..)| relation.range.contains(at) && at <= range.end())?;
    let siblings =
        labels.iter().filter(|(_, _, number, _)| stem(&number.text) == stem(&own.2.text));
    let (relation, range, number, prefix) = siblings.max_by_key(|it| it.2.text.clone())?;
    let letter = (number.parts.last()?.letter?..='z').nth(1)?;
    let arrow =
        &text[TextRange::new(relation.range.start(), relation.label.as_ref()?.range.start())];
    let predecessors = text[TextRange::new(range.start(), number.range.start())].trim_start();
    let (number, action) = (stem(&number.text), &text[prefix.rest]);
    let line = format!("{arrow}{predecessors}{number}{letter} [else]: {action}");
    Some(line_below(text, relation.range.end(), &line))
}

/// Back to where the choice was entered from.
fn transition(text: &str, machine: &state::StateMachine, at: TextSize) -> Option<Edit> {
    let transitions = || {
        state_statements(&machine.regions).filter_map(|statement| match &statement.kind {
            state::StatementKind::Transition(transition) => Some((statement.range, transition)),
            _ => None,
        })
    };
    let holder = state_statements(&machine.regions).filter(|it| it.range.contains(at)).last()?;
    let choice = match &holder.kind {
        state::StatementKind::State(state) => &state.name.text,
        state::StatementKind::Transition(transition) => &vertex_name(&transition.from)?.text,
        _ => return None,
    };
    let is_choice = |vertex| vertex_name(vertex).is_some_and(|name| name.text == *choice);
    let (last, _) = transitions().filter(|(_, it)| is_choice(&it.from)).last()?;
    let source =
        transitions().find(|(_, it)| is_choice(&it.to)).and_then(|it| vertex_name(&it.1.from));
    let target = source.map_or("[*]", |name| name.as_str());
    Some(line_below(text, last.end(), &format!("{choice} --> {target} : [else]")))
}

fn case(text: &str, steps: &activity::Activity, at: TextSize) -> Option<Edit> {
    let is_switch =
        |it: &&activity::Statement| matches!(it.kind, activity::StatementKind::Switch { .. });
    let switches = activity_statements(steps).filter(is_switch);
    let switch = switches.filter(|it| it.range.contains(at)).last()?;
    Some(lines_above(text, switch.range.end(), "case (else)"))
}
