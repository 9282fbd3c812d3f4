//! Databases made from strings, for the tests of every crate.

use std::path::{Component, Path};
use std::sync::Arc;

use crate::{Content, Database, Loader, SourceFile};

/// An empty project, whose root is the current folder.
pub struct NoFiles;

impl Loader for NoFiles {
    fn load(&self, path: &Path) -> Content {
        match path.components().next() {
            Some(Component::Normal(_)) => Content::Missing,
            _ => Content::Outside,
        }
    }
}

/// A logging database with these `(path, text)` files, and the first of them.
pub fn project(files: &[(&str, &str)]) -> (Database, SourceFile) {
    let mut db = Database::logging(Arc::new(NoFiles));
    let files: Vec<_> =
        files.iter().map(|(path, text)| db.set_text(Path::new(path), *text)).collect();
    (db, files[0])
}

/// A logging database whose only file is `test.puml`.
pub fn single(text: &str) -> (Database, SourceFile) {
    project(&[("test.puml", text)])
}
