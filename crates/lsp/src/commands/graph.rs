use oclave_ide::Topic;
use oclave_model::Diagram;
use serde_json::Value;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::Position;

use super::{Argument, Scope, off_thread};
use crate::analysis::refusal;
use crate::backend::Backend;

#[derive(Clone, Copy, Default, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    #[default]
    Vag,
    CauseEffect,
}

pub(super) async fn graph(backend: &Backend, argument: Argument) -> Result<Value> {
    let drawing = backend.analysis.ask(move |state| {
        let Scope { view, file, selection } = argument.scope(state)?;
        let (db, document) = (view.db, view.document);
        let behaviours =
            oclave_ide::behaviours(db, file, selection.diagram.as_deref()).map_err(refusal)?;
        let cursor = document.text.offset(Position::new(argument.line.unwrap_or(0), u32::MAX));
        let is_above = |diagram: &&Diagram| file == document.file && diagram.offset(db) <= cursor;
        let diagram = *behaviours.iter().rfind(is_above).unwrap_or(&behaviours[0]);
        let verdict = document.inquiries.verdicts.get(&Topic::Diagram(diagram.name(db).clone()));
        let drawing = match argument.kind {
            Kind::Vag => oclave_ide::vag_drawing(db, diagram, verdict),
            Kind::CauseEffect => oclave_ide::cause_effect_drawing(db, diagram, verdict),
        };
        drawing
            .filter(|it| !it.nodes.is_empty())
            .ok_or_else(|| refusal("this diagram has no such graph"))
    });
    let drawing = drawing.await?;
    off_thread(backend, move |_| Ok(oclave_emit::drawing::svg(&drawing).map_err(refusal)?.into()))
        .await
}
