use oclave_model::{Diagnostic, Fix};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, WorkspaceEdit,
};

use crate::diagnostics::to_protocol;
use crate::document::Document;
use crate::state::State;

/// The fixes of the diagnostics on the selected lines.
pub(crate) fn code_actions(
    state: &State,
    parameters: CodeActionParams,
) -> Result<CodeActionResponse> {
    let view = state.view(&parameters.text_document.uri)?;
    let (document, selection) = (view.document, parameters.range);
    let is_selected = |found: &&Diagnostic| {
        document.text.line(found.range.start()) <= selection.end.line
            && document.text.line(found.range.end()) >= selection.start.line
    };
    let diagnostics = view.diagnostics();
    let actions = diagnostics.iter().filter(is_selected).flat_map(|found| {
        found.fixes.iter().map(move |fix| quick_fix(document, found, fix).into())
    });
    Ok(actions.collect())
}

fn quick_fix(document: &Document, diagnostic: &Diagnostic, fix: &Fix) -> CodeAction {
    let edits = fix.edits.iter().map(|edit| document.text.edit(edit.clone())).collect();
    CodeAction {
        title: fix.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![to_protocol(&document.text, diagnostic)]),
        edit: Some(WorkspaceEdit::new([(document.uri.clone(), edits)].into())),
        ..CodeAction::default()
    }
}
