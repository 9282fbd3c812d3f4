use oclave_ide::Hint;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{InlayHint, InlayHintParams};

use crate::state::{State, View};

pub(crate) fn inlay_hints(
    state: &mut State,
    parameters: InlayHintParams,
) -> Result<Vec<InlayHint>> {
    let View { db, document, settings } = state.view(&parameters.text_document.uri)?;
    let (wanted, shown) = (document.text.text_range(parameters.range), state.preferences.hints);
    let verdicts = &document.inquiries.verdicts;
    let mut hints = oclave_ide::hints(db, (document.file, wanted), settings.criteria, verdicts);
    hints.retain(|hint| if hint.obligation.is_some() { shown.coverage } else { shown.assumptions });
    let to_protocol = |Hint { offset, label, is_before, obligation }| InlayHint {
        position: document.text.position(offset),
        label: String::into(label),
        kind: None,
        text_edits: None,
        tooltip: Option::map(obligation, String::into),
        padding_left: Some(!is_before),
        padding_right: Some(is_before),
        data: None,
    };
    Ok(hints.into_iter().map(to_protocol).collect())
}
