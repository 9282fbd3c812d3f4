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
        ..Default::default()
    };
    let version = Some(env!("CARGO_PKG_VERSION").into());
    let server_info = Some(ServerInfo { name: "oclave".into(), version });
    InitializeResult { capabilities, server_info, offset_encoding: None }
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
