//! What a sketched state machine implies: one class, with an operation for each trigger and action.

use oclave_model::TextRange;
use oclave_syntax::diagram::state::{StateKind, StateMachine, StatementKind, Vertex};
use oclave_syntax::markup::plain;
use oclave_syntax::suite::quote_words;
use rustc_hash::FxHashSet;

use super::draft::Draft;
use crate::text::{is_identifier, range_of};
use crate::trees::state_statements;

/// Where a label stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    FromState,
    FromChoice,
    /// From the initial state, a fork or the like, which waits for no trigger.
    FromPseudostate,
    Description,
}

/// Gives the argument of `'@context`.
pub(super) fn read(draft: &mut Draft<'_>, machine: &StateMachine, class: String) -> String {
    draft.class(&class);
    let choices: FxHashSet<_> = state_statements(&machine.regions)
        .filter_map(|statement| match &statement.kind {
            StatementKind::State(state) if state.kind == StateKind::Choice => {
                Some(&state.name.text)
            }
            _ => None,
        })
        .collect();
    for statement in state_statements(&machine.regions) {
        let (label, place) = match &statement.kind {
            StatementKind::Transition(transition) => match &transition.from {
                Vertex::State(name) if choices.contains(&name.text) => {
                    (transition.label.as_ref(), Place::FromChoice)
                }
                Vertex::State(_) => (transition.label.as_ref(), Place::FromState),
                _ => (transition.label.as_ref(), Place::FromPseudostate),
            },
            StatementKind::Description { text, .. } => (Some(text), Place::Description),
            StatementKind::State(state) => (state.description.as_ref(), Place::Description),
            StatementKind::Note(_) => continue,
        };
        let (text, Some(label)) = (draft.text, label) else { continue };
        match place {
            Place::Description => text[label.range]
                .split("\\n")
                .for_each(|line| read_label(draft, &class, line, place)),
            _ => read_label(draft, &class, &text[label.range], place),
        }
    }
    class
}

fn is_one_of(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
}

/// `trigger [guard] / action; action`, where `label` is a slice of the draft's text.
fn read_label(draft: &mut Draft<'_>, class: &str, label: &str, place: Place) {
    let text = draft.text;
    let part = |part: &str| (!part.trim().is_empty()).then(|| range_of(text, part.trim()));
    let is_behaviour = |word: &str| is_one_of(&["entry", "enter", "exit", "do"], word);
    let (cause, actions) = match (label.split_once(':'), label.split_once('/')) {
        (Some(halves), _) if place == Place::Description && is_behaviour(halves.0) => halves,
        (_, Some(halves)) => halves,
        _ if place == Place::Description => return,
        _ => (label, ""),
    };
    let (trigger, rest) = cause.split_once('[').unwrap_or((cause, ""));
    let (guard, remark) = rest.rsplit_once(']').unwrap_or((rest, ""));
    let is_timed =
        trigger.split_once('(').is_some_and(|(word, _)| is_one_of(&["after", "when"], word));
    let is_built_in = is_timed || place == Place::Description && is_behaviour(trigger);
    let mut unmarked = part(remark);
    match (part(trigger).filter(|_| !is_built_in), place) {
        (Some(words), Place::FromChoice) if rest.is_empty() => {
            draft.replace(words, format!("[{}]", quote_words(&plain(trigger.trim()))))
        }
        (Some(words), Place::FromPseudostate) if rest.is_empty() => unmarked = Some(words),
        // A sentence that happens to hold a slash.
        (Some(_), Place::Description)
            if !is_identifier(trigger.split('(').next().unwrap_or(trigger).trim()) =>
        {
            return;
        }
        (Some(trigger), _) => drop(draft.call(None, class, trigger)),
        (None, _) => {}
    }
    if let Some(action) = unmarked.filter(|_| actions.is_empty()) {
        draft.replace(TextRange::empty(action.start()), "/ ".into());
        draft.action(class, action);
    }
    part(guard).into_iter().for_each(|guard| draft.guard(class, guard));
    let actions = actions.split(';').filter(|action| !is_one_of(&["defer"], action));
    actions.filter_map(part).for_each(|action| draft.action(class, action));
}
