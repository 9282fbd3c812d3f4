//! Turns a sketch into a typed diagram: prose becomes calls and quoted guards, and classes declare them.

mod draft;
mod sequence;

use heck::ToUpperCamelCase;
use oclave_model::{Context, Edit, TextRange, context, parsed, scope};
use oclave_syntax::diagram::activity::{self, ActionKind, Activity};
use oclave_syntax::diagram::{Body, state};

use super::declare::new_diagram;
use super::{Offer, Selected};
use crate::Change;
use crate::text::{is_identifier, line_below, range_of};
use crate::trees::{activity_statements, diagram_at, state_statements};
use draft::Draft;

pub(super) fn make_typed(selected: Selected<'_>) -> Option<Offer> {
    let Selected { db, file, range, .. } = selected;
    let diagram = diagram_at(db, file, range.start())?;
    let parsed = parsed(db, diagram);
    // A macro's text cannot be rewritten, and a Markdown fence may have no `@startuml` line.
    let is_plain = parsed.text == *diagram.source(db) && parsed.text.starts_with('@');
    if context(db, diagram) != Context::Sketch || !is_plain || !parsed.tree.errors.is_empty() {
        return None;
    }
    let mut draft = Draft::new(&parsed.text);
    let owner = Some(diagram.name(db).to_upper_camel_case()).filter(|name| is_identifier(name));
    let owner = owner.unwrap_or_else(|| "Subject".into());
    let subject = match &parsed.tree.body {
        Body::Sequence(sequence) => sequence::read(&mut draft, sequence)?,
        Body::State(machine) => read_machine(&mut draft, machine, owner),
        Body::Activity(steps @ Activity::Current(_)) => read_activity(&mut draft, steps, owner),
        _ => return None,
    };
    let (text, offset) = (file.text(db), diagram.offset(db));
    let classes = draft.declarations(&scope(db, file));
    let classes = (!classes.is_empty()).then(|| new_diagram(db, file, offset, &classes));
    let directive = line_below(text, offset, &format!("'@context {subject}"));
    let labels = draft.edits.into_iter().map(|edit| Edit { range: edit.range + offset, ..edit });
    let change = Change::of(file, classes.into_iter().chain([directive]).chain(labels));
    Some(("Turn this sketch into a typed diagram".into(), change))
}

fn read_machine(draft: &mut Draft<'_>, machine: &state::StateMachine, class: String) -> String {
    draft.class(&class);
    for statement in state_statements(&machine.regions) {
        match &statement.kind {
            state::StatementKind::Transition(state::Transition {
                from,
                label: Some(label),
                ..
            }) => read_transition(
                draft,
                &class,
                label.range,
                matches!(from, state::Vertex::Terminal(_)),
            ),
            state::StatementKind::Description { text, .. } if text.text.contains('/') => {
                read_transition(draft, &class, text.range, false)
            }
            _ => {}
        }
    }
    class
}

/// `trigger [guard] / action; action`
fn read_transition(draft: &mut Draft<'_>, class: &str, label: TextRange, is_initial: bool) {
    let text = draft.text;
    let (cause, actions) = text[label].split_once('/').unwrap_or((&text[label], ""));
    let (trigger, guard) = cause.split_once('[').unwrap_or((cause, ""));
    let part = |part: &str| (!part.trim().is_empty()).then(|| range_of(text, part.trim()));
    let is_built_in = |range: &TextRange| {
        let word = text[*range].split('(').next().unwrap_or_default().trim().to_lowercase();
        ["entry", "enter", "exit", "do", "after", "when", "defer"].contains(&word.as_str())
    };
    if let Some(trigger) = part(trigger).filter(|it| !is_built_in(it)) {
        // Nothing triggers the way from the initial state, so its words are an action.
        if is_initial && actions.is_empty() {
            draft.edits.push(Edit { range: TextRange::empty(trigger.start()), text: "/ ".into() });
        }
        draft.call(None, class, trigger);
    }
    part(guard.trim_end().trim_end_matches(']')).into_iter().for_each(|it| draft.guard(class, it));
    let actions = actions.split(';').filter_map(part).filter(|it| !is_built_in(it));
    actions.for_each(|action| draft.action(class, action));
}

fn read_activity(draft: &mut Draft<'_>, steps: &Activity, class: String) -> String {
    use activity::StatementKind::{Action, If, Repeat, While};
    draft.operation(&class, "run", Vec::new());
    for statement in activity_statements(steps) {
        match &statement.kind {
            Action(action) if action.kind == ActionKind::Plain => {
                draft.action(&class, action.label.range)
            }
            If(choice) => {
                let conditions = choice.branches.iter().flat_map(|branch| &branch.condition);
                conditions.for_each(|condition| draft.guard(&class, condition.range));
            }
            While(body) | Repeat(body) => {
                body.condition.iter().for_each(|condition| draft.guard(&class, condition.range))
            }
            _ => {}
        }
    }
    format!("{class}::run")
}
