//! The open files and their projects.

mod publish;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use oclave_model::{Database, Db, normalize};
use oclave_project::{Project, Settings, root_of};
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{
    ClientCapabilities, DidChangeTextDocumentParams, MessageType, PublishDiagnosticsParams,
    TextDocumentItem, Uri,
};

use crate::analysis::{Notice, refusal};
use crate::document::{Document, Text};
use crate::preferences::Preferences;
use publish::Due;
pub(crate) use workspace::Cursor;

pub(crate) struct State {
    pub(crate) capabilities: ClientCapabilities,
    pub(crate) preferences: Preferences,
    /// The root of each of the editor's folders.
    folders: Vec<PathBuf>,
    /// The roots whose files have all been read.
    listed: BTreeSet<PathBuf>,
    /// By root.
    projects: BTreeMap<PathBuf, Project>,
    documents: BTreeMap<PathBuf, Document>,
    outbox: UnboundedSender<Notice>,
    due: Due,
}

/// An open file in its project.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) document: &'a Document,
    pub(crate) db: &'a Database,
    pub(crate) settings: &'a Settings,
}

impl<'a> View<'a> {
    fn new(document: &'a Document, projects: &'a BTreeMap<PathBuf, Project>) -> Self {
        let Project { db, settings } = &projects[&document.root];
        Self { document, db, settings }
    }
}

/// A buffer that was never saved gets a path in a folder that does not exist.
pub(crate) fn path_of(uri: &Uri) -> PathBuf {
    match uri.to_file_path().filter(|_| uri.scheme().as_str() == "file") {
        Some(path) => normalize(&path),
        None => Path::new("/unsaved:").join(uri.as_str()),
    }
}

impl State {
    pub(crate) fn new(outbox: UnboundedSender<Notice>) -> Self {
        Self {
            capabilities: ClientCapabilities::default(),
            preferences: Preferences::default(),
            folders: Vec::new(),
            listed: BTreeSet::new(),
            projects: BTreeMap::new(),
            documents: BTreeMap::new(),
            outbox,
            due: Due::default(),
        }
    }

    pub(crate) fn view(&self, uri: &Uri) -> Result<View<'_>> {
        let document = self.documents.get(&path_of(uri));
        let document = document.ok_or_else(|| refusal(format!("{} is not open", uri.as_str())))?;
        Ok(View::new(document, &self.projects))
    }

    pub(crate) fn document(&self, path: &Path) -> Option<&Document> {
        self.documents.get(path)
    }

    pub(crate) fn send(&self, notice: Notice) {
        // The receiver goes only when the server ends.
        let _ = self.outbox.send(notice);
    }

    pub(crate) fn configure(&mut self, settings: &serde_json::Value) {
        match Preferences::read(settings) {
            Some(Ok(preferences)) => (self.preferences, self.due) = (preferences, Due::EVERYTHING),
            Some(Err(error)) => self.send(Notice::Message(
                MessageType::ERROR,
                format!("in oclave's settings: {error}"),
            )),
            None => {}
        }
    }

    pub(crate) fn open(&mut self, item: TextDocumentItem) {
        let path = path_of(&item.uri);
        let root = root_of(&path).to_owned();
        let file = self.project(&root).db.set_text(&path, item.text.as_str());
        let TextDocumentItem { uri, version, text, .. } = item;
        let document = Document {
            uri,
            version,
            text: Text::new(&text),
            root,
            file,
            published: None,
            was_slow: false,
            inquiries: Default::default(),
        };
        self.documents.insert(path.clone(), document);
        self.share(&path, &text);
    }

    pub(crate) fn change(&mut self, change: &DidChangeTextDocumentParams) {
        let path = path_of(&change.text_document.uri);
        let Some(document) = self.documents.get_mut(&path) else { return };
        document.version = change.text_document.version;
        change.content_changes.iter().for_each(|change| document.text.apply(change));
        let text = document.text.contents();
        self.share(&path, &text);
    }

    pub(crate) fn close(&mut self, uri: Uri) {
        let path = path_of(&uri);
        self.documents.remove(&path);
        self.drop_unused_projects();
        self.reload(&path);
        self.send(Notice::Diagnostics(PublishDiagnosticsParams::new(uri, Vec::new(), None)));
    }

    /// Gives a file's text to every project that may read it.
    pub(crate) fn share(&mut self, path: &Path, text: &str) {
        for (root, project) in &mut self.projects {
            if may_read(root, &project.settings, path) {
                project.db.set_text(path, text);
            }
        }
        self.due = Due::EVERYTHING;
    }

    /// Reads a file from disk again, unless it is open.
    pub(crate) fn reload(&mut self, path: &Path) {
        if !self.documents.contains_key(path) {
            for (root, project) in &mut self.projects {
                if may_read(root, &project.settings, path) {
                    project.db.reload(path);
                }
            }
            self.due = Due::EVERYTHING;
        }
    }

    /// Catches up with the disk. Not every editor watches files, so this also runs when one is opened or
    /// saved, and before a command.
    pub(crate) fn reload_all(&mut self) {
        for root in self.projects.keys().cloned().collect::<Vec<_>>() {
            let settings = self.settings(&root);
            if settings != self.projects[&root].settings {
                self.start_project(&root, settings);
            }
            let db = &self.projects[&root].db;
            let paths: Vec<_> = db.known_files().iter().map(|it| it.path(db).to_owned()).collect();
            paths.iter().for_each(|path| self.reload(path));
        }
    }

    fn project(&mut self, root: &Path) -> &mut Project {
        if !self.projects.contains_key(root) {
            self.start_project(root, self.settings(root));
        }
        self.projects.get_mut(root).expect("it has been started")
    }

    fn settings(&self, root: &Path) -> Settings {
        Settings::read(root).unwrap_or_else(|error| {
            self.send(Notice::Message(MessageType::ERROR, error.to_string()));
            self.projects.get(root).map(|project| project.settings.clone()).unwrap_or_default()
        })
    }

    fn start_project(&mut self, root: &Path, settings: Settings) {
        let mut project = Project::with_settings(root, settings);
        for (path, document) in &mut self.documents {
            if may_read(root, &project.settings, path) {
                let file = project.db.set_text(path, document.text.contents());
                if document.root == root {
                    document.file = file;
                }
            }
        }
        self.projects.insert(root.to_owned(), project);
        self.listed.remove(root);
        self.due = Due::EVERYTHING;
    }
}

fn may_read(root: &Path, settings: &Settings, path: &Path) -> bool {
    path.starts_with(root) || settings.include_paths.iter().any(|folder| path.starts_with(folder))
}
