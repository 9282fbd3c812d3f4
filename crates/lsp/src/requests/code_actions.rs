use oclave_ide::{Action, Selected};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse,
};

use crate::diagnostics::to_protocol;
use crate::places::Places;
use crate::state::{State, View};

pub(crate) fn code_actions(
    state: &mut State,
    parameters: CodeActionParams,
) -> Result<CodeActionResponse> {
    let files = state.files(&parameters.text_document.uri)?;
    let view @ View { db, document, .. } = state.view(&parameters.text_document.uri)?;
    let (range, verdicts) =
        (document.text.text_range(parameters.range), &document.inquiries.verdicts);
    let selected = Selected { db, files: &files, file: document.file, range, verdicts };
    let is_wanted = |kind: &CodeActionKind| {
        let only = parameters.context.only.as_ref();
        only.is_none_or(|only| only.iter().any(|it| kind.as_str().starts_with(it.as_str())))
    };
    let mut places = Places::new(state, db);
    let actions = oclave_ide::code_actions(selected, &view.diagnostics()).into_iter();
    let actions = actions.filter_map(|Action { title, change, answers }| {
        let kind = if answers.is_some() {
            CodeActionKind::QUICKFIX
        } else {
            CodeActionKind::REFACTOR_REWRITE
        };
        let action = CodeAction {
            title,
            kind: Some(Some(kind).filter(is_wanted)?),
            diagnostics: answers.map(|found| vec![to_protocol(&document.text, &found)]),
            edit: Some(places.edit(change)?),
            ..CodeAction::default()
        };
        Some(action.into())
    });
    Ok(actions.collect())
}
