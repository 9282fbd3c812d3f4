use std::path::Path;

use oclave_ide::{Generation, NewFile, counted};
use oclave_model::{Content, Db, SourceFile};
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use super::{Argument, Scope, off_thread};
use crate::analysis::refusal;
use crate::backend::Backend;
use crate::document::Text;
use crate::places::creation;
use crate::state::State;

pub(super) async fn generate(backend: &Backend, argument: Argument) -> Result<Value> {
    let asked = argument.clone();
    let (generation, suite_before) =
        backend.analysis.ask(move |state| prepare(state, &asked)).await?;
    let (generated, generation) =
        off_thread(backend, |solver| Ok((generation.run(solver), generation))).await?;
    let statuses = generated.report.obligations.iter().map(|standing| &standing.status);
    let (tests, summary) = (generated.added.clone(), oclave_ide::summary(statuses, "obligation"));
    let changes = backend.analysis.ask(move |state| {
        let scope = argument.scope(state)?;
        let db = scope.view.db;
        if *suite_of(&scope).content(db) != suite_before {
            return Err(refusal(
                "the suite changed while its tests were being made; generate again",
            ));
        }
        let read = |path: &Path| match db.file(path).content(db) {
            Content::Text(text) => Some(text.to_string()),
            _ => None,
        };
        let files = generation.files(&generated, &read).map_err(refusal)?;
        files.into_iter().map(|file| change(state, db, file)).collect()
    });
    let changes: Vec<Change> = changes.await?;
    let uris: Vec<_> = changes.iter().map(|change| change.edit.text_document.uri.clone()).collect();
    if !changes.is_empty() {
        deliver(backend, changes).await?;
    }
    let added = counted(tests.len(), "test");
    backend.client.show_message(MessageType::INFO, format!("Added {added}; {summary}")).await;
    Ok(json!({ "files": uris, "tests": tests }))
}

fn prepare(state: &State, argument: &Argument) -> Result<(Generation, Content)> {
    let scope = argument.scope(state)?;
    if argument.uri.scheme().as_str() != "file" {
        return Err(refusal("save this file first, so that its suite has a place"));
    }
    let mut emit = scope.view.settings.emit.clone();
    emit.target = argument.emit.clone().or(emit.target);
    let generation =
        Generation::new(scope.view.db, scope.file, &scope.selection, emit).map_err(refusal)?;
    Ok((generation, suite_of(&scope).content(scope.view.db).clone()))
}

fn suite_of(scope: &Scope) -> SourceFile {
    oclave_coverage::suite::suite_file(scope.view.db, scope.file)
}

struct Change {
    file: NewFile,
    is_new: bool,
    edit: TextDocumentEdit,
}

/// The edit from what the editor has, or else the disk.
fn change(state: &State, db: &dyn Db, file: NewFile) -> Result<Change> {
    let refused = |reason: &str| refusal(format!("{}: {reason}", file.path.display()));
    let (old, is_new) = match db.file(&file.path).content(db) {
        Content::Text(text) => (&**text, false),
        Content::Missing => ("", true),
        Content::Unreadable(reason) => return Err(refused(reason)),
        Content::Outside => {
            return Err(refused("this is outside the project; use `oclave generate`"));
        }
    };
    let document = state.document(&file.path);
    let uri = document.map(|it| it.uri.clone()).or_else(|| Uri::from_file_path(&file.path));
    let text_document = OptionalVersionedTextDocumentIdentifier {
        uri: uri.ok_or_else(|| refused("this path has no URI"))?,
        version: document.map(|document| document.version),
    };
    let edits = vec![OneOf::Left(Text::new(old).edit(oclave_ide::replacement(old, &file.text)))];
    Ok(Change { file, is_new, edit: TextDocumentEdit { text_document, edits } })
}

async fn deliver(backend: &Backend, changes: Vec<Change>) -> Result<()> {
    let (mut operations, mut files) = (Vec::new(), Vec::new());
    for Change { file, is_new, edit } in changes {
        if is_new {
            operations.push(creation(edit.text_document.uri.clone()));
        }
        operations.push(DocumentChangeOperation::Edit(edit));
        files.push(file);
    }
    let document_changes = Some(DocumentChanges::Operations(operations));
    let response =
        backend.client.apply_edit(WorkspaceEdit { document_changes, ..Default::default() }).await?;
    if !response.applied {
        let reason = response.failure_reason.unwrap_or_else(|| "it gave no reason".into());
        return Err(refusal(format!("the editor did not add the tests: {reason}")));
    }
    // An editor may change a file without opening it, and then tells the server nothing.
    backend.analysis.tell(move |state| {
        for file in files {
            if state.document(&file.path).is_none() {
                state.share(&file.path, &file.text);
            }
        }
    });
    Ok(())
}
