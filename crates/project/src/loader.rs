//! How included and imported files get into the database.

use std::path::{Path, PathBuf};

use oclave_model::{Content, Loader};

/// Reads only inside a project's root and include paths.
pub(crate) struct Disk {
    /// Each folder as written and with its symbolic links resolved.
    folders: Vec<PathBuf>,
}

impl Disk {
    pub(crate) fn new(root: &Path, include_paths: &[PathBuf]) -> Self {
        let written = include_paths.iter().map(PathBuf::as_path).chain([root]);
        let folders = written.flat_map(|folder| [Some(folder.into()), folder.canonicalize().ok()]);
        Self { folders: folders.flatten().collect() }
    }
}

impl Loader for Disk {
    fn load(&self, path: &Path) -> Content {
        let real = path.canonicalize();
        let location = real.as_deref().unwrap_or(path);
        if !self.folders.iter().any(|folder| location.starts_with(folder)) {
            return Content::Outside;
        }
        if path.try_exists().is_ok_and(|exists| !exists) {
            return Content::Missing;
        }
        match crate::read(path) {
            Ok(text) => Content::Text(text.into()),
            Err(error) => Content::Unreadable(error.reason),
        }
    }
}
