//! The database and its inputs.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use salsa::Setter;

#[salsa::db]
pub trait Db: salsa::Database {
    /// The file at `path`, loaded on first use. One path always gives one `SourceFile`, even while
    /// nothing is there, so that the queries that looked for it re-run when it appears.
    fn file(&self, path: &Path) -> SourceFile;

    fn settings(&self) -> Settings;

    /// Every file that was set or looked for, by path. No query may ask, since nothing tracks it.
    fn known_files(&self) -> Vec<SourceFile>;
}

/// Reads the files of one project. This crate never touches the disk.
pub trait Loader: Send + Sync + std::panic::RefUnwindSafe {
    fn load(&self, path: &Path) -> Content;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Text(Arc<str>),
    Missing,
    /// With the reason, in words for the user.
    Unreadable(String),
    /// Outside the project and its include paths, and so left unread.
    Outside,
}

#[salsa::input]
pub struct SourceFile {
    #[returns(deref)]
    pub path: PathBuf,
    pub content: Content,
}

impl std::fmt::Debug for SourceFile {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "SourceFile({:?})", self.0)
    }
}

impl SourceFile {
    /// Empty for a file that could not be read.
    pub fn text(self, db: &dyn Db) -> &str {
        match self.content(db) {
            Content::Text(text) => text,
            _ => "",
        }
    }

    pub fn has_extension(self, db: &dyn Db, extension: &str) -> bool {
        self.path(db).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
    }

    /// The file that `path` names in an include or import of this file: the one beside it, else the
    /// first in the include paths.
    pub fn neighbour(self, db: &dyn Db, path: &str) -> SourceFile {
        let path = path.replace('\\', "/");
        let beside = db.file(&self.path(db).parent().unwrap_or(Path::new("")).join(&path));
        let folders = db.settings().include_paths(db).iter();
        std::iter::once(beside)
            .chain(folders.map(|folder| db.file(&folder.join(&path))))
            .find(|file| !matches!(obstacle(db, *file), Some(Content::Missing | Content::Outside)))
            .unwrap_or(beside)
    }
}

/// Why the file has no text. A query, so that an importer does not depend on the text itself.
#[salsa::tracked]
pub(crate) fn obstacle(db: &dyn Db, file: SourceFile) -> Option<Content> {
    Some(file.content(db)).filter(|content| !matches!(content, Content::Text(_))).cloned()
}

#[salsa::input(singleton)]
pub struct Settings {
    #[returns(deref)]
    pub include_paths: Vec<PathBuf>,
    /// The number that stands for `*` in a multiplicity.
    #[returns(copy)]
    pub many: u32,
}

impl Settings {
    pub const DEFAULT_MANY: u32 = 3;
}

/// A write waits until every clone is dropped, and cancels the queries that run on them.
#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    loader: Arc<dyn Loader>,
    files: Arc<Mutex<FxHashMap<PathBuf, SourceFile>>>,
    executed: Arc<Mutex<Vec<salsa::DatabaseKeyIndex>>>,
}

impl Database {
    pub fn new(loader: Arc<dyn Loader>) -> Self {
        Self::build(loader, salsa::Storage::new(None), Arc::default())
    }

    /// A database that remembers which queries execute, for [`Database::take_executed`].
    pub fn logging(loader: Arc<dyn Loader>) -> Self {
        let executed = Arc::<Mutex<Vec<_>>>::default();
        let log = executed.clone();
        let storage = salsa::Storage::new(Some(Box::new(move |event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                lock(&log).push(database_key);
            }
        })));
        Self::build(loader, storage, executed)
    }

    fn build(
        loader: Arc<dyn Loader>,
        storage: salsa::Storage<Self>,
        executed: Arc<Mutex<Vec<salsa::DatabaseKeyIndex>>>,
    ) -> Self {
        let db = Self { storage, loader, files: Arc::default(), executed };
        let _ = Settings::new(&db, Vec::new(), Settings::DEFAULT_MANY);
        db
    }

    /// The names of the queries that executed since the last call, once for each execution.
    pub fn take_executed(&self) -> Vec<String> {
        let keys = std::mem::take(&mut *lock(&self.executed));
        let name = |key: &salsa::DatabaseKeyIndex| {
            salsa::Database::ingredient_debug_name(self, key.ingredient_index()).into_owned()
        };
        keys.iter().map(name).collect()
    }

    /// Gives a file the editor's text, in place of what the loader has.
    pub fn set_text(&mut self, path: &Path, text: impl Into<Arc<str>>) -> SourceFile {
        self.set_content(path, Content::Text(text.into()))
    }

    /// Asks the loader again, after a file was closed in the editor, or changed, made or deleted on disk.
    pub fn reload(&mut self, path: &Path) -> SourceFile {
        self.set_content(path, self.loader.load(&normalize(path)))
    }

    pub fn set_include_paths(&mut self, paths: Vec<PathBuf>) {
        if self.settings().include_paths(self) != paths {
            self.settings().set_include_paths(self).to(paths);
        }
    }

    pub fn set_many(&mut self, many: u32) {
        if self.settings().many(self) != many {
            self.settings().set_many(self).to(many);
        }
    }

    fn set_content(&mut self, path: &Path, content: Content) -> SourceFile {
        let file = self.file_or(path, |_| content.clone());
        if *file.content(self) != content {
            file.set_content(self).to(content);
        }
        file
    }

    fn file_or(&self, path: &Path, content: impl FnOnce(&Path) -> Content) -> SourceFile {
        *lock(&self.files)
            .entry(normalize(path))
            .or_insert_with_key(|path| SourceFile::new(self, path.clone(), content(path)))
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn known_files(&self) -> Vec<SourceFile> {
        let mut files: Vec<_> = lock(&self.files).values().copied().collect();
        files.sort_by_key(|file| file.path(self));
        files
    }

    fn file(&self, path: &Path) -> SourceFile {
        self.file_or(path, |path| self.loader.load(path))
    }

    fn settings(&self) -> Settings {
        Settings::get(self)
    }
}

/// Cancellation unwinds through queries, and leaves these maps whole.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes `.` and `..` without asking the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}
