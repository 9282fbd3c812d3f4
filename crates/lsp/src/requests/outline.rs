#![allow(deprecated, reason = "the protocol's symbols have a deprecated field that must be filled")]

use std::collections::HashSet;

use oclave_ide::{Item, Kind, Match};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use crate::document::Text;
use crate::places::Places;
use crate::state::{State, View};

pub(crate) fn document_symbols(
    state: &mut State,
    parameters: DocumentSymbolParams,
) -> Result<DocumentSymbolResponse> {
    let View { db, document, .. } = state.view(&parameters.text_document.uri)?;
    Ok(DocumentSymbolResponse::Nested(symbols(
        &document.text,
        oclave_ide::outline(db, document.file),
    )))
}

fn symbols(text: &Text, items: &[Item]) -> Vec<DocumentSymbol> {
    let symbol = |item: &Item| DocumentSymbol {
        name: item.name.clone(),
        detail: None,
        kind: symbol_kind(item.kind),
        tags: None,
        deprecated: None,
        range: text.range(item.range),
        selection_range: text.range(item.name_range),
        children: (!item.children.is_empty()).then(|| symbols(text, &item.children)),
    };
    items.iter().map(symbol).collect()
}

pub(crate) fn workspace_symbols(
    state: &mut State,
    parameters: WorkspaceSymbolParams,
) -> Result<WorkspaceSymbolResponse> {
    let roots = state.list_all_projects();
    let (mut symbols, mut seen) = (Vec::new(), HashSet::new());
    for (root, mut files) in roots {
        let db = state.database(&root);
        // One project's folder may hold another's.
        files.retain(|file| seen.insert(file.path(db)));
        let mut places = Places::new(state, db);
        let matches = oclave_ide::find_items(db, &files, &parameters.query).into_iter();
        symbols.extend(matches.filter_map(|Match { item, container, location }| {
            Some(SymbolInformation {
                name: item.name.clone(),
                kind: symbol_kind(item.kind),
                tags: None,
                deprecated: None,
                location: places.location(location)?,
                container_name: container.map(String::from),
            })
        }));
    }
    Ok(WorkspaceSymbolResponse::Flat(symbols))
}

fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Class => SymbolKind::CLASS,
        Kind::Property => SymbolKind::PROPERTY,
        Kind::Operation => SymbolKind::METHOD,
        Kind::Parameter | Kind::Variable | Kind::Keyword => SymbolKind::OBJECT,
        Kind::Literal | Kind::State => SymbolKind::ENUM_MEMBER,
        Kind::Diagram | Kind::File => SymbolKind::MODULE,
        Kind::Test => SymbolKind::FUNCTION,
    }
}

pub(crate) fn folding_ranges(
    state: &mut State,
    parameters: FoldingRangeParams,
) -> Result<Vec<FoldingRange>> {
    let View { db, document, .. } = state.view(&parameters.text_document.uri)?;
    let fold = |range: oclave_model::TextRange| FoldingRange {
        start_line: document.text.line(range.start()),
        end_line: document.text.line(range.end()),
        ..FoldingRange::default()
    };
    Ok(oclave_ide::folds(db, document.file).into_iter().map(fold).collect())
}
