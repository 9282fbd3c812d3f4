//! The arguments of the commands that work on a file's behaviours and suite.

use std::path::PathBuf;

use oclave_coverage::Criteria;
use oclave_coverage::suite::suite_file;
use oclave_generate::Selection;
use oclave_model::SourceFile;
use oclave_project::Project;

use crate::outcome::{Failure, Outcome};
use crate::workspace::{checked, open_file, require_sound, show};

#[derive(clap::Args)]
pub(crate) struct Behaviours {
    /// A model, or the suite beside it
    file: PathBuf,
    /// Only this diagram, by the name after its @startuml
    #[arg(long, value_name = "NAME")]
    pub(crate) diagram: Option<String>,
}

/// A model with no errors, and none in its suite.
pub(crate) struct Selected {
    pub(crate) project: Project,
    pub(crate) file: SourceFile,
    pub(crate) selection: Selection,
}

impl Behaviours {
    pub(crate) fn open(&self, criteria: Option<Criteria>) -> Outcome<Selected> {
        let (project, named) = open_file(&self.file)?;
        let db = &project.db;
        let no_model = || Failure::Call(format!("{} has no model beside it", self.file.display()));
        let file = oclave_ide::model_file(db, named).ok_or_else(no_model)?;
        require_sound(db, file, oclave_ide::diagnostics)?;
        require_sound(db, suite_file(db, file), oclave_ide::diagnostics)?;
        let criteria = criteria.unwrap_or(project.settings.criteria);
        let diagram = self.diagram.as_deref().map(Into::into);
        Ok(Selected {
            project,
            file,
            selection: Selection { criteria, diagram, ..Selection::default() },
        })
    }
}

impl Selected {
    pub(crate) fn task(&self) -> Outcome<oclave_generate::Task> {
        Ok(oclave_ide::task(&self.project.db, self.file, &self.selection)?)
    }

    /// Says which tests no longer pass, since they cover nothing.
    pub(crate) fn warn_of_stale_tests(&self) {
        let (db, suite) = (&self.project.db, suite_file(&self.project.db, self.file));
        let stale =
            oclave_ide::all_diagnostics(db, suite, self.selection.criteria, &Default::default());
        show(&[checked(db, suite, stale)]);
    }
}
