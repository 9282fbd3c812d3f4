use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{
    PrepareRenameResponse, RenameParams, TextDocumentPositionParams, WorkspaceEdit,
};

use crate::analysis::refusal;
use crate::places::Places;
use crate::state::{Cursor, State, View};

pub(crate) fn prepare_rename(
    state: &mut State,
    at: TextDocumentPositionParams,
) -> Result<PrepareRenameResponse> {
    let View { db, document, .. } = state.view(&at.text_document.uri)?;
    let offset = document.text.offset(at.position);
    let (range, placeholder) =
        oclave_ide::prepare_rename(db, document.file, offset).map_err(refusal)?;
    Ok(PrepareRenameResponse::RangeWithPlaceholder {
        range: document.text.range(range),
        placeholder,
    })
}

pub(crate) fn rename(state: &mut State, parameters: RenameParams) -> Result<WorkspaceEdit> {
    let at = parameters.text_document_position;
    // A file that changed unseen would be missed, or edited at the wrong places.
    state.forget_listings();
    state.reload_all();
    let files = state.files(&at.text_document.uri)?;
    let Cursor { db, file, offset } = state.cursor(&at)?;
    let change =
        oclave_ide::rename(db, &files, (file, offset), &parameters.new_name).map_err(refusal)?;
    let db = state.view(&at.text_document.uri)?.db;
    Places::new(state, db).edit(change).ok_or_else(|| refusal("a file that uses it has no URI"))
}
