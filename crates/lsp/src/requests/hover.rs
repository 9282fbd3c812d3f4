use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind};

use crate::state::{Cursor, State};

pub(crate) fn hover(state: &mut State, parameters: HoverParams) -> Result<Option<Hover>> {
    let at = parameters.text_document_position_params;
    let Cursor { db, file, offset } = state.cursor(&at)?;
    let Some(found) = oclave_ide::hover(db, file, offset) else { return Ok(None) };
    let code = found.lines.join("\n");
    // No text of the model can close a fence that has more backticks than all of it.
    let fence = "`".repeat(3 + code.matches('`').count());
    let content =
        MarkupContent { kind: MarkupKind::Markdown, value: format!("{fence}ocl\n{code}\n{fence}") };
    let range = state.view(&at.text_document.uri)?.document.text.range(found.range);
    Ok(Some(Hover { contents: HoverContents::Markup(content), range: Some(range) }))
}
