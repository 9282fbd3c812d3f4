//! All the files of a project, open or not, and the editor's folders.

use std::path::{Path, PathBuf};

use oclave_model::{Content, Database, Db, SourceFile, TextSize};
use oclave_project::{model_files, root_of};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{TextDocumentPositionParams, Uri, WorkspaceFolder};

use super::{State, path_of};

/// A position in an open file, with the right to try out edits.
pub(crate) struct Cursor<'a> {
    pub(crate) db: &'a mut Database,
    pub(crate) file: SourceFile,
    pub(crate) offset: TextSize,
}

impl State {
    pub(crate) fn cursor(&mut self, at: &TextDocumentPositionParams) -> Result<Cursor<'_>> {
        let document = self.view(&at.text_document.uri)?.document;
        let (root, file, offset) =
            (document.root.clone(), document.file, document.text.offset(at.position));
        Ok(Cursor { db: &mut self.project(&root).db, file, offset })
    }

    /// The files of an open file's project.
    pub(crate) fn files(&mut self, uri: &Uri) -> Result<Vec<SourceFile>> {
        let root = self.view(uri)?.document.root.clone();
        Ok(self.files_under(&root))
    }

    /// The disk is searched once, and again after [`State::forget_listings`].
    fn files_under(&mut self, root: &Path) -> Vec<SourceFile> {
        self.project(root);
        let db = &self.projects[root].db;
        if self.listed.insert(root.to_owned()) {
            model_files(root).into_iter().flatten().for_each(|path| _ = db.file(&path));
        }
        let mut files = db.known_files();
        files.retain(|it| {
            it.path(db).starts_with(root) && matches!(it.content(db), Content::Text(_))
        });
        files
    }

    pub(crate) fn forget_listings(&mut self) {
        self.listed.clear();
    }

    /// The root of the project of each folder and of each open file, with its files.
    pub(crate) fn list_all_projects(&mut self) -> Vec<(PathBuf, Vec<SourceFile>)> {
        let open = self.documents.values().map(|document| &document.root);
        let roots: std::collections::BTreeSet<_> = open.chain(&self.folders).cloned().collect();
        let files: Vec<_> = roots.iter().map(|root| self.files_under(root)).collect();
        roots.into_iter().zip(files).collect()
    }

    pub(crate) fn database(&self, root: &Path) -> &Database {
        &self.projects[root].db
    }

    pub(crate) fn change_folders(
        &mut self,
        added: &[WorkspaceFolder],
        removed: &[WorkspaceFolder],
    ) {
        let root = |folder: &WorkspaceFolder| -> PathBuf {
            root_of(&path_of(&folder.uri).join(oclave_project::SETTINGS_FILE)).into()
        };
        for folder in removed {
            let position = self.folders.iter().position(|own| *own == root(folder));
            position.into_iter().for_each(|position| _ = self.folders.remove(position));
        }
        self.folders.extend(added.iter().map(root));
        self.drop_unused_projects();
    }

    pub(super) fn drop_unused_projects(&mut self) {
        self.projects.retain(|root, _| {
            self.folders.contains(root) || self.documents.values().any(|it| it.root == *root)
        });
    }
}
