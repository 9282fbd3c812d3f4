//! What an editor keeps in view: gutter marks, the preview and its counterexamples.

use oclave_ide::{Inquiry, Mark, combined};
use oclave_model::{Diagram, diagrams, file_range};
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::Position;

use super::{Argument, Scope, off_thread};
use crate::analysis::refusal;
use crate::backend::Backend;
use crate::state::View;

/// A sketch that nobody tests is just a picture, and is left plain.
fn marks_of<'db>(view: View<'db>, diagram: Diagram<'db>) -> Vec<Mark> {
    let View { db, document, settings } = view;
    let is_tested = oclave_coverage::suite::entries_of(db, diagram).next().is_some();
    if is_tested || oclave_model::is_typed(db, document.file) {
        oclave_ide::marks(db, diagram, settings.criteria, &document.inquiries.verdicts)
    } else {
        Vec::new()
    }
}

fn is_behaviour<'db>(view: View<'db>, diagram: Diagram<'db>) -> bool {
    oclave_ide::behaviours(view.db, view.document.file, Some(diagram.name(view.db))).is_ok()
}

/// The last one that starts on or above the line, or else the first.
fn diagram_at(view: View<'_>, line: Option<u32>) -> Option<Diagram<'_>> {
    let cursor = view.document.text.offset(Position::new(line.unwrap_or(0), u32::MAX));
    let all = diagrams(view.db, view.document.file);
    all.iter().rfind(|diagram| diagram.offset(view.db) <= cursor).or(all.first()).copied()
}

pub(super) async fn marks(backend: &Backend, argument: Argument) -> Result<Value> {
    let marks = backend.analysis.ask(move |state| {
        let view = state.view(&argument.uri)?;
        let mut found = Vec::new();
        for &diagram in diagrams(view.db, view.document.file) {
            let line = |mark: &Mark| {
                view.document.text.line(file_range(view.db, diagram, mark.range).start())
            };
            let marks = marks_of(view, diagram);
            let lines = marks.chunk_by(|one, other| line(one) == line(other));
            found.extend(
                lines
                    .filter_map(combined)
                    .map(|mark| json!({ "line": line(mark), "coverage": mark.coverage })),
            );
        }
        Ok(found.into())
    });
    marks.await
}

pub(super) async fn picture(backend: &Backend, argument: Argument) -> Result<Value> {
    let picture = backend.analysis.ask(move |state| {
        let view = state.view(&argument.uri)?;
        let Some(diagram) = diagram_at(view, argument.line) else { return Ok(Value::Null) };
        let picture = oclave_ide::picture(view.db, diagram, &marks_of(view, diagram));
        let origins: Vec<_> =
            picture.origins.iter().map(|&offset| view.document.text.line(offset)).collect();
        Ok(json!({
            "diagram": diagram.name(view.db),
            "isBehaviour": is_behaviour(view, diagram),
            "lines": picture.lines,
            "origins": origins,
        }))
    });
    picture.await
}

/// Those of the behaviour at the line, or else those of the file's contracts.
pub(super) async fn counterexamples(backend: &Backend, argument: Argument) -> Result<Value> {
    let inquiries = backend.analysis.ask(move |state| {
        let Scope { view, file, selection } = argument.scope(state)?;
        let diagram =
            diagram_at(view, argument.line).ok_or_else(|| refusal("this file has no diagram"))?;
        if is_behaviour(view, diagram) {
            return Ok(Vec::from_iter(Inquiry::about(view.db, diagram, selection.criteria)));
        }
        let all = oclave_ide::inquiries(view.db, file, selection.criteria);
        Ok(all.filter_map(|(_, it)| it).filter(|it| matches!(it, Inquiry::Contract(_))).collect())
    });
    let inquiries = inquiries.await?;
    off_thread(backend, move |solver| {
        Ok(json!(inquiries.iter().flat_map(|it| it.counterexamples(solver)).collect::<Vec<_>>()))
    })
    .await
}
