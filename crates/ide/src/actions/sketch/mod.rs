//! Turns a sketch into a typed diagram: prose becomes calls and quoted guards, and classes declare them.

mod draft;
mod machine;
mod sequence;

use heck::ToUpperCamelCase;
use oclave_model::{Context, Edit, context, parsed, scope};
use oclave_syntax::diagram::Body;
use oclave_syntax::diagram::activity::{self, ActionKind, Activity};

use super::declare::new_diagram;
use super::{Offer, Selected};
use crate::Change;
use crate::text::{is_identifier, line_below};
use crate::trees::{activity_statements, diagram_at};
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
        Body::State(machine) => machine::read(&mut draft, machine, owner),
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
