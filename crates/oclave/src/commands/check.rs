use std::collections::HashSet;
use std::io;
use std::path::PathBuf;

use oclave_emit::diagnostics::{self, Checked};
use oclave_ide::{Verdicts, counted};
use oclave_model::{Severity, visible_files};
use oclave_project::Project;
use oclave_solve::Solver;

use crate::outcome::{Failure, Outcome};
use crate::output::{self, Format};
use crate::workspace::{Workspace, checked, errors_in};

/// Report errors and design faults
#[derive(clap::Args)]
pub(crate) struct Check {
    /// Files, or folders to search
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Leave out the diagnostics that need the solver
    #[arg(long)]
    no_solver: bool,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    #[arg(long, default_value = "text")]
    format: Format,
}

impl Check {
    pub(crate) fn run(self) -> Outcome {
        let workspace = Workspace::open(&self.paths)?;
        let files = self.diagnose(&workspace);
        match self.format {
            Format::Text => {
                output::print(&diagnostics::text(&files, output::is_coloured(&io::stdout())))?
            }
            Format::Json => output::print_json(&diagnostics::json(&files))?,
        }
        workspace.require_readable()?;
        self.conclude(&files)
    }

    /// The named files in full, and then the errors of the files that they only import.
    fn diagnose<'a>(&self, workspace: &'a Workspace) -> Vec<Checked<'a>> {
        let solver = Solver::with_workers();
        let mut seen: HashSet<_> =
            workspace.files().map(|(project, file)| file.path(&project.db)).collect();
        let (mut named, mut imported) = (Vec::new(), Vec::new());
        for (Project { db, .. }, file) in workspace.files() {
            let mut verdicts = Verdicts::new();
            if !self.no_solver {
                let inquiries: Vec<_> = oclave_ide::inquiries(db, file).collect();
                verdicts.extend(
                    inquiries
                        .into_iter()
                        .filter_map(|(subject, inquiry)| Some((subject, inquiry?.run(&solver)))),
                );
            }
            named.push(checked(db, file, oclave_ide::all_diagnostics(db, file, &verdicts)));
            let others = visible_files(db, file).iter().filter(|other| seen.insert(other.path(db)));
            imported
                .extend(others.filter_map(|&other| errors_in(db, other, oclave_ide::diagnostics)));
        }
        named.into_iter().chain(imported).collect()
    }

    fn conclude(&self, files: &[Checked]) -> Outcome {
        let all = files.iter().flat_map(|file| &file.diagnostics);
        let count = |severity| all.clone().filter(|found| found.severity == severity).count();
        let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
        let summary = format!(
            "{} and {} in {}",
            counted(errors, "error"),
            counted(warnings, "warning"),
            counted(files.len(), "file")
        );
        if errors > 0 || self.deny_warnings && warnings > 0 {
            return Err(Failure::Model(summary));
        }
        output::say(summary);
        Ok(())
    }
}
