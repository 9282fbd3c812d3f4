//! The files that a command names, each in its project.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};

use oclave_emit::diagnostics::{self, Checked};
use oclave_ide::counted;
use oclave_model::{Db, Diagnostic, Severity, SourceFile, visible_files};
use oclave_project::{FileError, Project, absolute, model_files, read, root_of};

use crate::outcome::{Failure, Outcome};
use crate::output;

/// Any number of files and folders.
#[derive(Default)]
pub(crate) struct Workspace {
    /// By root.
    projects: BTreeMap<PathBuf, Project>,
    /// Sorted by path, each with its root.
    files: Vec<(PathBuf, SourceFile)>,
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
        let root = root_of(path);
        let project = match self.projects.entry(root.to_owned()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Project::open(root)?),
        };
        self.files.push((root.to_owned(), project.db.set_text(path, text)));
        Ok(())
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = (&Project, SourceFile)> {
        self.files.iter().map(|(root, file)| (&self.projects[root], *file))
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

/// Finds the diagnostics that stand in a command's way.
type Diagnose = fn(&dyn Db, SourceFile) -> Vec<Diagnostic>;

pub(crate) fn errors_in(db: &dyn Db, file: SourceFile, diagnose: Diagnose) -> Option<Checked<'_>> {
    let mut errors = diagnose(db, file);
    errors.retain(|found| found.severity == Severity::Error);
    (!errors.is_empty()).then(|| checked(db, file, errors))
}

/// One file in its project.
pub(crate) fn open_file(path: &Path) -> Outcome<(Project, SourceFile)> {
    let path = absolute(path)?;
    let text = read(&path)?;
    let mut project = Project::open(root_of(&path))?;
    let file = project.db.set_text(&path, text);
    Ok((project, file))
}

/// Shows the errors of a file and of those that it imports, and fails if there are any.
pub(crate) fn require_sound(db: &dyn Db, file: SourceFile, diagnose: Diagnose) -> Outcome {
    let files = visible_files(db, file).iter().filter_map(|&file| errors_in(db, file, diagnose));
    let files: Vec<_> = files.collect();
    if files.is_empty() { Ok(()) } else { Err(stopped_by(&files)) }
}

/// Shows the errors in the text of `--expr`.
pub(crate) fn faulty_expression(text: &str, diagnostics: Vec<Diagnostic>) -> Failure {
    stopped_by(&[Checked { path: "--expr".into(), text, diagnostics }])
}

/// For diagnostics that are not a command's result.
pub(crate) fn show(files: &[Checked]) {
    let text = diagnostics::text(files, output::is_coloured(&std::io::stderr()));
    text.strip_suffix('\n').into_iter().for_each(output::say);
}

fn stopped_by(files: &[Checked]) -> Failure {
    show(files);
    let count = files.iter().map(|file| file.diagnostics.len()).sum();
    Failure::Model(format!("stopped by {}; no file was changed", counted(count, "error")))
}
