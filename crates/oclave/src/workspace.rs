//! The files that a command names, each in its project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use oclave_emit::diagnostics::Checked;
use oclave_model::{Db, Diagnostic, SourceFile};
use oclave_project::{FileError, Project, absolute, model_files, read, root_of};

use crate::outcome::{Failure, Outcome};
use crate::output;

/// Any number of files and folders.
#[derive(Default)]
pub(crate) struct Workspace {
    projects: BTreeMap<PathBuf, (Project, Vec<SourceFile>)>,
    unreadable: Vec<FileError>,
}

impl Workspace {
    pub(crate) fn open(paths: &[PathBuf]) -> Outcome<Self> {
        let mut files = Vec::new();
        for path in paths {
            files.extend(model_files(&absolute(path)?)?);
        }
        files.sort();
        files.dedup();
        let mut workspace = Self::default();
        for path in files {
            match read(&path) {
                Ok(text) => workspace.add(&path, text)?,
                Err(error) => workspace.unreadable.push(error),
            }
        }
        Ok(workspace)
    }

    fn add(&mut self, path: &Path, text: String) -> Outcome {
        use std::collections::btree_map::Entry;
        let root = root_of(path);
        let (project, files) = match self.projects.entry(root.to_owned()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert((Project::open(root)?, Vec::new())),
        };
        files.push(project.db.set_text(path, text));
        Ok(())
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = (&Project, SourceFile)> {
        let projects = self.projects.values();
        projects.flat_map(|(project, files)| files.iter().map(move |file| (project, *file)))
    }

    /// Fails if a file could not be read. It comes last, so that one such file hides no other's result.
    pub(crate) fn require_readable(&self) -> Outcome {
        let line = |error: &FileError| format!("{}: {}", output::shown(&error.path), error.reason);
        let lines: Vec<_> = self.unreadable.iter().map(line).collect();
        if lines.is_empty() { Ok(()) } else { Err(Failure::Call(lines.join("\nerror: "))) }
    }
}

pub(crate) fn checked(db: &dyn Db, file: SourceFile, diagnostics: Vec<Diagnostic>) -> Checked<'_> {
    Checked { path: output::shown(file.path(db)), text: file.text(db), diagnostics }
}
