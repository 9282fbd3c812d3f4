use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{DocumentFormattingParams, TextEdit};

use crate::state::{State, View};

pub(crate) fn formatting(
    state: &mut State,
    parameters: DocumentFormattingParams,
) -> Result<Vec<TextEdit>> {
    let View { db, document, .. } = state.view(&parameters.text_document.uri)?;
    let edits = oclave_ide::format_edits(db, document.file);
    Ok(edits.into_iter().map(|edit| document.text.edit(edit)).collect())
}
