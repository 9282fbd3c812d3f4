//! A trace as the text of a test.

use itertools::Itertools;
use oclave_eval::run::{Note, Step, Trace};
use oclave_flow::{Guard, Stimulus, Vag};
use oclave_model::ir::Model;
use oclave_syntax::suite::{quote_name, quote_title, quote_words};

use super::Wording;

/// Lists are broken over lines beyond this.
const WIDTH: usize = 100;
/// Of a clause's text, after its keyword.
const INDENT: &str = "\n        ";

/// Fails, with the reason, if an input is something that a suite cannot name.
pub fn write_test(
    name: &str,
    comment: Option<&str>,
    model: &Model,
    vag: &Vag,
    trace: &Trace,
) -> Result<String, String> {
    let mut lines = Vec::from_iter(
        comment.map(|comment| format!("-- {}", comment.split_whitespace().join(" "))),
    );
    let opening = Wording::new(model, vag, trace, 0);
    lines.extend(clause("given", &opening.given(), ","));
    for step in &trace.steps {
        let wording = opening.at(step);
        lines.extend(
            inputs(&wording, vag, step)
                .ok_or("a step needs an object that the test cannot name")?,
        );
        if step.is_refused() {
            lines.push("then  refused".into());
            break;
        }
        lines.extend(step.notes.iter().filter_map(|note| note_line(vag, note)));
        lines.extend(messages(&wording).filter(|_| !step.messages.is_empty()));
        lines.extend(outcome(&wording).filter(|_| step.stimulus.is_some()));
        lines.extend(states(vag, step));
    }
    let body: String = lines.iter().flat_map(|line| ["  ", line, "\n"]).collect();
    Ok(format!("test {} of {} {{\n{body}}}\n", quote_name(name), quote_title(&vag.name)))
}

/// The stimulus, and the values that the run was given.
fn inputs(wording: &Wording<'_>, vag: &Vag, step: &Step) -> Option<Vec<String>> {
    let mut lines = match step.stimulus.map(|edge| &vag.graph[edge].guard) {
        _ if let Some(time) = step.elapsed => vec![format!("when  after {time} ms")],
        Some(Guard::Stimulus(Stimulus::Words(words))) => {
            vec![format!("when  {}", quote_words(words))]
        }
        Some(_) => vec![format!("when  {}", wording.stimulus()?)],
        None => Vec::new(),
    };
    for (keyword, values) in [("input", &step.inputs), ("witness", &step.witnesses)] {
        for value in values {
            lines.push(format!("{keyword} {}", wording.supplied(value)?));
        }
    }
    Some(lines)
}

fn note_line(vag: &Vag, note: &Note) -> Option<String> {
    match note {
        Note::Phrase(words) => Some(format!("then  {}", quote_words(words))),
        Note::Assumed(edge) => {
            let Guard::Assumed(it) = &vag.graph[*edge].guard else { return None };
            Some(format!("assume {}{}", if it.sense { "" } else { "not " }, quote_words(&it.words)))
        }
    }
}

pub(super) fn messages(wording: &Wording<'_>) -> Option<String> {
    clause("sends", &wording.messages()?, ",").or_else(|| Some("sends nothing".into()))
}

pub(super) fn outcome(wording: &Wording<'_>) -> Option<String> {
    clause("then ", &wording.outcome(), " and")
}

pub(super) fn states(vag: &Vag, step: &Step) -> Option<String> {
    let states = step.states.iter().map(|&state| quote_title(&vag.element(state).label));
    (!step.states.is_empty()).then(|| format!("then  in {}", states.format(", ")))
}

/// On one line if that is short, and otherwise one item to a line.
fn clause(keyword: &str, items: &[String], joint: &str) -> Option<String> {
    let length: usize = items.iter().map(|item| item.len() + joint.len() + 1).sum();
    let gap = if length + INDENT.len() > WIDTH { INDENT } else { " " };
    (!items.is_empty()).then(|| format!("{keyword} {}", items.join(&format!("{joint}{gap}"))))
}
