//! From a model to the files that hold its tests.

use std::path::PathBuf;

use oclave_coverage::suite::suite_file;
use oclave_generate::{Generated, Refusal, Selection, Task, TestCase};
use oclave_model::{Content, Db, Name, SourceFile};
use oclave_solve::Solver;

use crate::emission::{Emission, EmitOptions, Reader};

/// Owns all that it needs, so the database is free while it runs.
pub struct Generation {
    task: Task,
    suite: NewFile,
    emission: Option<Emission>,
    /// Of the diagrams that are not selected, which an emitted file holds too.
    other_tests: Vec<TestCase>,
}

/// A file as it should be.
pub struct NewFile {
    pub path: PathBuf,
    pub text: String,
}

/// Why there is nothing to generate or report from, in words for the user.
pub enum Declined {
    /// The model or its suite has errors.
    Errors(String),
    /// What was asked for is not there, or cannot be read.
    Request(String),
}

impl std::fmt::Display for Declined {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Declined::Errors(message) | Declined::Request(message)) = self;
        out.write_str(message)
    }
}

/// The work on a file's suite, unless that cannot be read or something selected has errors.
pub fn task(db: &dyn Db, file: SourceFile, selection: &Selection) -> Result<Task, Declined> {
    let suite = suite_file(db, file);
    let name = suite.path(db).file_name().unwrap_or_default().display();
    match suite.content(db) {
        Content::Unreadable(reason) => return Err(Declined::Request(format!("{name}: {reason}"))),
        Content::Outside => {
            return Err(Declined::Request(format!("{name} leads outside the project")));
        }
        Content::Text(_) | Content::Missing => {}
    }
    Task::new(db, file, selection).map_err(|refusal| match refusal {
        Refusal::NoSuchDiagram(names) => no_such_behaviour(&names),
        Refusal::ModelErrors(diagram) => {
            Declined::Errors(format!("`{diagram}` or its classes have errors; mend them first"))
        }
        Refusal::SuiteErrors => {
            Declined::Errors(format!("{name} has syntax errors; mend them first"))
        }
    })
}

pub(crate) fn no_such_behaviour(names: &[Name]) -> Declined {
    Declined::Request(match names {
        [] => "the file has no sequence, communication, state or activity diagram".into(),
        _ => format!("no behaviour has that name; the file has {}", names.join(", ")),
    })
}

impl Generation {
    pub fn new(
        db: &dyn Db,
        file: SourceFile,
        selection: &Selection,
        emit: EmitOptions,
    ) -> Result<Self, Declined> {
        let (suite, emission) = (suite_file(db, file), Emission::new(file.path(db), emit)?);
        let mut other_tests = Vec::new();
        if let (Some(name), Some(_)) = (&selection.diagram, &emission) {
            other_tests = task(db, file, &Selection { diagram: None, ..selection.clone() })?
                .report(None)
                .tests;
            other_tests.retain(|test| test.vag.name != *name);
        }
        let suite = NewFile { path: suite.path(db).into(), text: suite.text(db).into() };
        Ok(Self { task: task(db, file, selection)?, suite, emission, other_tests })
    }

    pub fn run(&self, solver: &Solver) -> Generated {
        self.task.generate(solver)
    }

    /// The files that must be made or changed: the suite, and what is emitted from it.
    pub fn files(&self, generated: &Generated, read: Reader) -> Result<Vec<NewFile>, Declined> {
        let mut files = Vec::new();
        if !generated.addition.is_empty() {
            files.push(NewFile {
                path: self.suite.path.clone(),
                text: format!("{}{}", self.suite.text, generated.addition),
            });
        }
        if let Some(emission) = &self.emission {
            let mut report = generated.report.clone();
            report.tests.extend_from_slice(&self.other_tests);
            report.tests.sort_by_key(|test| test.line);
            files.extend(emission.files(&report, read)?);
        }
        Ok(files)
    }
}
