use std::io;
use std::path::PathBuf;

use oclave_emit::diagnostics::{self, Checked};
use oclave_ide::counted;
use oclave_model::Severity;

use crate::outcome::{Failure, Outcome};
use crate::output::{self, Format};
use crate::workspace::{Workspace, checked};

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
        let files: Vec<_> = workspace
            .files()
            .map(|(project, file)| {
                checked(&project.db, file, oclave_ide::diagnostics(&project.db, file))
            })
            .collect();
        match self.format {
            Format::Text => {
                output::print(&diagnostics::text(&files, output::is_coloured(&io::stdout())))?
            }
            Format::Json => output::print_json(&diagnostics::json(&files))?,
        }
        workspace.require_readable()?;
        self.conclude(&files)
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
