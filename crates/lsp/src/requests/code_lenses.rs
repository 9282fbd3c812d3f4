use oclave_ide::{Lens, LensAction};
use serde_json::json;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{CodeLens, CodeLensParams, Command, Position, Range};

use crate::commands::{DESCRIBE, GENERATE};
use crate::document::Document;
use crate::state::{State, View};

pub(crate) fn code_lenses(state: &State, parameters: CodeLensParams) -> Result<Vec<CodeLens>> {
    let View { db, document, settings } = state.view(&parameters.text_document.uri)?;
    let lenses =
        oclave_ide::lenses(db, document.file, settings.criteria, &document.inquiries.verdicts);
    Ok(lenses.into_iter().map(|lens| to_protocol(document, lens)).collect())
}

fn to_protocol(document: &Document, lens: Lens) -> CodeLens {
    let mut argument = json!({ "uri": document.uri, "diagram": lens.diagram });
    if let LensAction::Generate(Some(criterion)) = lens.action {
        argument["criteria"] = json!([criterion.name()]);
    }
    let command = if lens.action == LensAction::Describe { DESCRIBE } else { GENERATE };
    let start = Position::new(document.text.line(lens.offset), 0);
    let command = Command::new(lens.title, command.into(), Some(vec![argument]));
    CodeLens { range: Range::new(start, start), command: Some(command), data: None }
}
