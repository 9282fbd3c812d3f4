//! What the server offers, and what it asks of the editor.

use oclave_coverage::Criterion;
use oclave_project::{EXTENSIONS, SETTINGS_FILE};
use serde_json::json;
use tower_lsp_server::ls_types::*;

pub(crate) fn offered() -> InitializeResult {
    let synchronisation = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let criteria: Vec<_> = Criterion::ALL.iter().map(|criterion| criterion.name()).collect();
    let capabilities = ServerCapabilities {
        position_encoding: Some(PositionEncodingKind::UTF16),
        text_document_sync: Some(synchronisation.into()),
        code_action_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: crate::commands::NAMES.map(String::from).into(),
            ..Default::default()
        }),
        experimental: Some(
            json!({ "oclave": { "criteria": criteria, "emit": oclave_ide::target_names() } }),
        ),
        document_formatting_provider: Some(OneOf::Left(true)),
        ..about_names()
    };
    let version = Some(env!("CARGO_PKG_VERSION").into());
    let server_info = Some(ServerInfo { name: "oclave".into(), version });
    InitializeResult { capabilities, server_info, offset_encoding: None }
}

fn about_names() -> ServerCapabilities {
    let each = |letters: &str| Some(letters.chars().map(String::from).collect());
    let work_done_progress_options = WorkDoneProgressOptions::default();
    let tokens = SemanticTokensOptions {
        legend: crate::requests::legend(),
        range: Some(true),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        work_done_progress_options,
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    ServerCapabilities {
        completion_provider: Some(CompletionOptions {
            trigger_characters: each(".>:@"),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: each("(,"),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options,
        }),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options,
        })),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        semantic_tokens_provider: Some(tokens.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            ..Default::default()
        }),
        ..Default::default()
    }
}

/// The request to be told of changes on disk, if the editor takes one.
pub(crate) fn file_watcher(editor: &ClientCapabilities) -> Option<Registration> {
    let watching = editor.workspace.as_ref()?.did_change_watched_files.as_ref()?;
    let patterns = [format!("**/*.{{{}}}", EXTENSIONS.join(",")), format!("**/{SETTINGS_FILE}")];
    let watchers = patterns.map(|pattern| json!({ "globPattern": pattern }));
    watching.dynamic_registration?.then(|| Registration {
        id: "files".into(),
        method: "workspace/didChangeWatchedFiles".into(),
        register_options: Some(json!({ "watchers": watchers })),
    })
}
