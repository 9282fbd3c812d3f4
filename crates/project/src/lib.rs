//! A project on disk: its root, settings and files. No crate but this one reads or writes files.

mod loader;
mod settings;
mod text;
mod walk;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oclave_model::{Database, normalize};

pub use settings::Settings;
pub use text::{read, write};
pub use walk::{EXTENSIONS, model_files};

pub const SETTINGS_FILE: &str = "oclave.toml";

/// A file that could not be used, with the reason in words for the user.
#[derive(Debug)]
pub struct FileError {
    pub path: PathBuf,
    pub reason: String,
}

impl FileError {
    fn new(path: &Path, reason: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), reason: reason.to_string() }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.path.display(), self.reason)
    }
}

impl std::error::Error for FileError {}

pub struct Project {
    pub settings: Settings,
    pub db: Database,
}

impl Project {
    /// `root` comes from [`root_of`].
    pub fn open(root: &Path) -> Result<Self, FileError> {
        Ok(Self::with_settings(root, Settings::read(root)?))
    }

    pub fn with_settings(root: &Path, settings: Settings) -> Self {
        let mut db = Database::new(Arc::new(loader::Disk::new(root, &settings.include_paths)));
        db.set_include_paths(settings.include_paths.clone());
        db.set_many(settings.many.get());
        Self { settings, db }
    }
}

/// The nearest folder above `file` with `oclave.toml` or `.git`, else its own. `file` is absolute.
pub fn root_of(file: &Path) -> &Path {
    let is_root =
        |folder: &&Path| [SETTINGS_FILE, ".git"].iter().any(|it| folder.join(it).exists());
    file.ancestors().skip(1).find(is_root).or(file.parent()).unwrap_or(file)
}

/// The one spelling of a path by which the database knows it.
pub fn absolute(path: &Path) -> Result<PathBuf, FileError> {
    Ok(normalize(&std::path::absolute(path).map_err(|error| FileError::new(path, error))?))
}
