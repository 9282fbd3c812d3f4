//! Closes a `dataflow-gap` by passing the value along the messages that lead there.

use itertools::Itertools;
use oclave_flow::lowered;
use oclave_model::ir::Classes;
use oclave_model::{Diagnostic, Edit, Symbol, Unit, file_range, locate_exactly, scope};

use super::{Offer, Selected};
use crate::Change;
use crate::names::{Extent, Meaning, identify, search};
use crate::text::{brackets_after, find_word, insertion, line_before};
use crate::trees::diagram_at;

pub(super) fn pass_along(selected: Selected<'_>, gap: &Diagnostic) -> Option<Offer> {
    let Selected { db, file, files, .. } = selected;
    let (diagram, classes) = (diagram_at(db, file, gap.range.start())?, scope(db, file));
    let mut handovers = lowered(db, diagram)?.handovers.iter();
    let handover = handovers.find(|it| file_range(db, diagram, it.range) == gap.range)?;
    let name = handover.name.as_str();
    let parameter = format!("{name} : {}", handover.ty.display(&classes));
    let mut change = Change::default();
    for (_, edit) in &handover.calls {
        change.replace(locate_exactly(db, diagram, edit.range)?, &edit.text);
    }
    let operations = handover.calls.iter().rev().map(|(id, _)| classes.operation(*id));
    let operations = operations.unique_by(|operation| operation.id).collect_vec();
    for operation in &operations {
        let meaning = Meaning::Symbol(Symbol::Operation(operation.id));
        for found in search(db, files, &identify(db, diagram.into(), &meaning)?, Extent::Same) {
            let place = locate_exactly(db, found.unit, found.mention.range)?;
            let text = place.file.text(db);
            let is_signature = found.mention.is_declaration
                || find_word(line_before(text, place.range.start()), "context").next().is_some()
                    && line_before(text, place.range.start()).trim_end().ends_with("::");
            // The diagram's other calls of it need the argument too.
            let is_call = found.unit == Unit::Diagram(diagram);
            let Some(list) = brackets_after(text, place.range.end()) else { continue };
            if is_signature || is_call {
                let item = if is_signature { &parameter } else { name };
                change.add(place.file, appended(text, list, item));
            }
        }
    }
    let has_name =
        |it: &&oclave_model::ir::Operation| it.parameters.iter().any(|it| it.name == name);
    let route = operations.iter().map(|operation| format!("`{}`", operation.name)).join(" and ");
    (!operations.iter().any(has_name)).then(|| (format!("Pass `{name}` along {route}"), change))
}

fn appended(text: &str, list: oclave_model::TextRange, item: &str) -> Edit {
    match text[list].trim_end() {
        "" => insertion(text, list.end(), item),
        items => {
            insertion(text, list.start() + oclave_model::TextSize::of(items), &format!(", {item}"))
        }
    }
}
