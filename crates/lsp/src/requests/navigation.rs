use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use crate::places::Places;
use crate::state::{State, View};

pub(crate) fn definition(
    state: &mut State,
    parameters: GotoDefinitionParams,
) -> Result<Option<GotoDefinitionResponse>> {
    let at = parameters.text_document_position_params;
    let View { db, document, .. } = state.view(&at.text_document.uri)?;
    let found = oclave_ide::definition(db, document.file, document.text.offset(at.position));
    Ok(found.and_then(|place| Places::new(state, db).location(place)).map(Into::into))
}

pub(crate) fn references(state: &mut State, parameters: ReferenceParams) -> Result<Vec<Location>> {
    let at = parameters.text_document_position;
    let files = state.files(&at.text_document.uri)?;
    let View { db, document, .. } = state.view(&at.text_document.uri)?;
    let mut found =
        oclave_ide::references(db, &files, (document.file, document.text.offset(at.position)));
    found.retain(|(_, is_declaration)| parameters.context.include_declaration || !is_declaration);
    let mut places = Places::new(state, db);
    Ok(found.into_iter().filter_map(|(place, _)| places.location(place)).collect())
}

pub(crate) fn highlights(
    state: &mut State,
    parameters: DocumentHighlightParams,
) -> Result<Vec<DocumentHighlight>> {
    let at = parameters.text_document_position_params;
    let View { db, document, .. } = state.view(&at.text_document.uri)?;
    let found = oclave_ide::highlights(db, document.file, document.text.offset(at.position));
    let highlight = |(range, is_declaration)| DocumentHighlight {
        range: document.text.range(range),
        kind: Some(if is_declaration {
            DocumentHighlightKind::WRITE
        } else {
            DocumentHighlightKind::READ
        }),
    };
    Ok(found.into_iter().map(highlight).collect())
}

pub(crate) fn links(
    state: &mut State,
    parameters: DocumentLinkParams,
) -> Result<Vec<DocumentLink>> {
    let View { db, document, .. } = state.view(&parameters.text_document.uri)?;
    let link = |link: oclave_ide::Link| DocumentLink {
        range: document.text.range(link.range),
        target: Uri::from_file_path(link.target.path(db)),
        tooltip: None,
        data: None,
    };
    Ok(oclave_ide::links(db, document.file).into_iter().map(link).collect())
}
