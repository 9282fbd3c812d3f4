//! Finding the model files in a folder.

use std::path::{Path, PathBuf};

use crate::FileError;

/// Of the files that oclave reads.
pub const EXTENSIONS: [&str; 9] =
    ["puml", "plantuml", "pu", "iuml", "wsd", "md", "markdown", "ocl", "suite"];

/// The model files under a folder that are neither hidden nor ignored by Git, sorted. Anything but a
/// folder stands for itself.
pub fn model_files(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(path).require_git(false).build() {
        let file = entry.map_err(|error| FileError::new(path, error))?.into_path();
        let extension = file.extension().unwrap_or_default();
        if EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) && file.is_file() {
            files.push(file);
        }
    }
    files.sort();
    Ok(files)
}
