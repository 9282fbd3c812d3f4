use oclave_coverage::Criterion;
use oclave_ide::{Lens, LensAction};
use serde_json::json;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{CodeLens, CodeLensParams, Command, Position, Range};

use crate::commands::{DESCRIBE, GENERATE, RUN_TEST, SHOW_PATH};
use crate::document::Document;
use crate::state::{State, View};

pub(crate) fn code_lenses(state: &mut State, parameters: CodeLensParams) -> Result<Vec<CodeLens>> {
    let View { db, document, settings } = state.view(&parameters.text_document.uri)?;
    let lenses =
        oclave_ide::lenses(db, document.file, settings.criteria, &document.inquiries.verdicts);
    let neighbours = lenses.chunk_by(|one, other| one.offset == other.offset);
    let placed = neighbours.flat_map(|lenses| lenses.iter().zip(0..));
    Ok(placed.map(|(lens, column)| to_protocol(document, lens, column)).collect())
}

/// Neovim orders the lenses of a line by their columns alone.
fn to_protocol(document: &Document, lens: &Lens, column: u32) -> CodeLens {
    let mut argument = json!({ "uri": document.uri, "diagram": lens.diagram });
    match &lens.action {
        LensAction::Generate(Some(criterion)) => argument["criteria"] = json!([criterion.name()]),
        LensAction::GeneratePath(id) => {
            argument["criteria"] = json!([Criterion::Amp.name()]);
            argument["obligations"] = json!([id]);
        }
        LensAction::Run(test) | LensAction::ShowPath(test) => argument["test"] = json!(test),
        LensAction::Describe | LensAction::Generate(None) => {}
    }
    let command = match lens.action {
        LensAction::Describe => DESCRIBE,
        LensAction::Generate(_) | LensAction::GeneratePath(_) => GENERATE,
        LensAction::Run(_) => RUN_TEST,
        LensAction::ShowPath(_) => SHOW_PATH,
    };
    let start = Position::new(document.text.line(lens.offset), column);
    let command = Command::new(lens.title.clone(), command.into(), Some(vec![argument]));
    CodeLens { range: Range::new(start, start), command: Some(command), data: None }
}
