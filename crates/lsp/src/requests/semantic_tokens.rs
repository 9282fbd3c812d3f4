use oclave_ide::Kind;
use oclave_model::{TextRange, TextSize};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use crate::state::{State, View};

const TYPES: [(Kind, SemanticTokenType); 8] = [
    (Kind::Class, SemanticTokenType::CLASS),
    (Kind::Property, SemanticTokenType::PROPERTY),
    (Kind::Operation, SemanticTokenType::METHOD),
    (Kind::Parameter, SemanticTokenType::PARAMETER),
    (Kind::Literal, SemanticTokenType::ENUM_MEMBER),
    (Kind::Variable, SemanticTokenType::VARIABLE),
    (Kind::State, SemanticTokenType::TYPE),
    (Kind::Diagram, SemanticTokenType::NAMESPACE),
];

pub(crate) fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.map(|(_, it)| it).into(),
        token_modifiers: Vec::new(),
    }
}

pub(crate) fn all_tokens(
    state: &mut State,
    parameters: SemanticTokensParams,
) -> Result<SemanticTokensResult> {
    let view = state.view(&parameters.text_document.uri)?;
    Ok(encoded(view, TextRange::up_to(TextSize::of(view.document.file.text(view.db)))).into())
}

pub(crate) fn tokens_in_range(
    state: &mut State,
    parameters: SemanticTokensRangeParams,
) -> Result<SemanticTokensRangeResult> {
    let view = state.view(&parameters.text_document.uri)?;
    Ok(encoded(view, view.document.text.text_range(parameters.range)).into())
}

/// Each token is placed from the one before, so one pass over the text serves them all.
fn encoded(View { db, document, .. }: View<'_>, wanted: TextRange) -> SemanticTokens {
    let (text, types) = (document.file.text(db), TYPES.map(|(kind, _)| kind));
    let units = |text: &str| text.encode_utf16().count() as u32;
    let mut previous = TextSize::new(0);
    let tokens =
        oclave_ide::tokens(db, document.file, wanted).into_iter().filter_map(|(range, kind)| {
            let token_type = types.iter().position(|own| *own == kind)? as u32;
            let gap = &text
                [TextRange::new(std::mem::replace(&mut previous, range.start()), range.start())];
            let bytes = gap.as_bytes();
            let is_break = |at: &usize| {
                bytes[*at] == b'\n' || bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')
            };
            let (delta_line, line_start) =
                (0..bytes.len()).filter(is_break).fold((0, 0), |it, at| (it.0 + 1, at + 1));
            let (delta_start, length) = (units(&gap[line_start..]), units(&text[range]));
            Some(SemanticToken {
                delta_line,
                delta_start,
                length,
                token_type,
                token_modifiers_bitset: 0,
            })
        });
    SemanticTokens { result_id: None, data: tokens.collect() }
}
