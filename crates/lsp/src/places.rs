//! Places and edits in any file of a project, as the protocol has them.

use std::collections::HashMap;

use oclave_ide::Change;
use oclave_model::{Content, Db, SourceFile};
use tower_lsp_server::ls_types::*;

use crate::document::Text;
use crate::state::State;

pub(crate) struct Places<'a> {
    state: &'a State,
    db: &'a dyn Db,
    files: HashMap<SourceFile, Option<(Uri, Text)>>,
}

impl<'a> Places<'a> {
    pub(crate) fn new(state: &'a State, db: &'a dyn Db) -> Self {
        Self { state, db, files: HashMap::new() }
    }

    pub(crate) fn file(&mut self, file: SourceFile) -> Option<&(Uri, Text)> {
        let path = file.path(self.db);
        let read = || match self.state.document(path) {
            Some(open) => Some((open.uri.clone(), open.text.clone())),
            None => Some((Uri::from_file_path(path)?, Text::new(file.text(self.db)))),
        };
        self.files.entry(file).or_insert_with(read).as_ref()
    }

    pub(crate) fn location(&mut self, place: oclave_model::Location) -> Option<Location> {
        let (uri, text) = self.file(place.file)?;
        Some(Location::new(uri.clone(), text.range(place.range)))
    }

    /// It carries each open file's version, unless the editor takes plain changes only.
    pub(crate) fn edit(&mut self, change: Change) -> Option<WorkspaceEdit> {
        let workspace = self.state.capabilities.workspace.as_ref();
        let has_operations =
            workspace.and_then(|it| it.workspace_edit.as_ref()?.document_changes) == Some(true);
        let (mut plain, mut operations) = (Vec::new(), Vec::new());
        for (file, edits) in change.files {
            let version = self.state.document(file.path(self.db)).map(|open| open.version);
            let is_new = *file.content(self.db) == Content::Missing;
            let (uri, text) = self.file(file)?;
            let edits = edits.into_iter().map(|edit| text.edit(edit));
            if !has_operations {
                plain.push((!is_new).then(|| (uri.clone(), edits.collect()))?);
                continue;
            }
            operations.extend(is_new.then(|| creation(uri.clone())));
            operations.push(DocumentChangeOperation::Edit(TextDocumentEdit {
                text_document: OptionalVersionedTextDocumentIdentifier {
                    uri: uri.clone(),
                    version,
                },
                edits: edits.map(OneOf::Left).collect(),
            }));
        }
        Some(match has_operations {
            true => WorkspaceEdit {
                document_changes: Some(DocumentChanges::Operations(operations)),
                ..WorkspaceEdit::default()
            },
            false => WorkspaceEdit::new(plain.into_iter().collect()),
        })
    }
}

pub(crate) fn creation(uri: Uri) -> DocumentChangeOperation {
    let options = Some(CreateFileOptions { overwrite: None, ignore_if_exists: Some(true) });
    DocumentChangeOperation::Op(ResourceOp::Create(CreateFile {
        uri,
        options,
        annotation_id: None,
    }))
}
