use std::path::PathBuf;

use oclave_ide::counted;

use crate::outcome::{Failure, Outcome};
use crate::output;
use crate::workspace::Workspace;

/// Indent and space diagrams evenly, and print the files that change
#[derive(clap::Args)]
pub(crate) struct Fmt {
    /// Files, or folders to search
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub(crate) fn run(self) -> Outcome {
        let workspace = Workspace::open(&self.paths)?;
        workspace.require_readable()?;
        let mut changes = Vec::new();
        for (project, file) in workspace.files() {
            let formatted = oclave_ide::formatted(&project.db, file);
            changes.extend(formatted.map(|text| (file.path(&project.db), text)));
        }
        if !self.check {
            oclave_project::write(changes.iter().map(|(path, text)| (*path, text.as_str())))?;
        }
        for (path, _) in &changes {
            output::print(&format!("{}\n", output::shown(path)))?;
        }
        if self.check && !changes.is_empty() {
            let files = counted(changes.len(), "file");
            return Err(Failure::Model(format!("{files} would change; run `oclave fmt`")));
        }
        Ok(())
    }
}
