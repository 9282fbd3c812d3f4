use oclave_ide::{Completion, Kind};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use crate::state::{Cursor, State};

pub(crate) fn completion(
    state: &mut State,
    parameters: CompletionParams,
) -> Result<CompletionResponse> {
    let at = parameters.text_document_position;
    let files = state.files(&at.text_document.uri)?;
    let Cursor { db, file, offset } = state.cursor(&at)?;
    let (range, all) = oclave_ide::completions(db, &files, (file, offset));
    let text = &state.view(&at.text_document.uri)?.document.text;
    let (range, written) = (text.range(range), file.text(state.view(&at.text_document.uri)?.db));
    let rest = written[offset.into()..].trim_start_matches(char::is_alphanumeric);
    let editor = state.capabilities.text_document.as_ref();
    let has_snippets =
        editor.and_then(|it| it.completion.as_ref()?.completion_item.as_ref()?.snippet_support);
    let item = |(rank, offer): (usize, Completion)| {
        let brackets = match &offer.parameters {
            Some(all) if !rest.starts_with('(') && all.is_empty() => "()",
            Some(_) if !rest.starts_with('(') && has_snippets == Some(true) => "($1)",
            _ => "",
        };
        // Editors replace the word before the cursor by themselves, and most offers need no more.
        let is_word = offer.label.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let edit = || TextEdit::new(range, format!("{}{brackets}", offer.label)).into();
        CompletionItem {
            kind: Some(item_kind(offer.kind)),
            detail: (offer.detail.is_some() || offer.parameters.is_some())
                .then(|| offer.signature()),
            sort_text: Some(format!("{rank:05}")),
            insert_text_format: brackets.contains('$').then_some(InsertTextFormat::SNIPPET),
            text_edit: (!is_word || !brackets.is_empty()).then(edit),
            label: offer.label,
            ..CompletionItem::default()
        }
    };
    let items = all.into_iter().enumerate().map(item).collect();
    Ok(CompletionList { is_incomplete: range.start == range.end, items }.into())
}

fn item_kind(kind: Kind) -> CompletionItemKind {
    match kind {
        Kind::Class => CompletionItemKind::CLASS,
        Kind::Property => CompletionItemKind::PROPERTY,
        Kind::Operation | Kind::Test => CompletionItemKind::METHOD,
        Kind::Parameter | Kind::Variable => CompletionItemKind::VARIABLE,
        Kind::Literal | Kind::State => CompletionItemKind::ENUM_MEMBER,
        Kind::Diagram => CompletionItemKind::MODULE,
        Kind::Keyword => CompletionItemKind::KEYWORD,
        Kind::File => CompletionItemKind::FILE,
    }
}

pub(crate) fn signature_help(
    state: &mut State,
    parameters: SignatureHelpParams,
) -> Result<Option<SignatureHelp>> {
    let Cursor { db, file, offset } = state.cursor(&parameters.text_document_position_params)?;
    let Some(help) = oclave_ide::signature_help(db, file, offset) else { return Ok(None) };
    let has_room = |it: &Completion| it.parameters.iter().flatten().count() > help.argument;
    Ok(Some(SignatureHelp {
        active_signature: help.overloads.iter().position(has_room).map(|index| index as u32),
        active_parameter: Some(help.argument as u32),
        signatures: help.overloads.iter().map(signature).collect(),
    }))
}

/// Parameters go by their offsets, since two may read alike.
fn signature(call: &Completion) -> SignatureInformation {
    let units = |text: &str| text.encode_utf16().count() as u32;
    let mut next = units(&call.label) + units("(");
    let parameters = call.parameters.iter().flatten().map(|parameter| {
        let span = [next, next + units(parameter)];
        next = span[1] + units(", ");
        ParameterInformation { label: ParameterLabel::LabelOffsets(span), documentation: None }
    });
    let parameters = Some(parameters.collect());
    SignatureInformation {
        label: call.signature(),
        documentation: None,
        parameters,
        active_parameter: None,
    }
}
