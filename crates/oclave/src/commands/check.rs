use std::collections::{HashMap, HashSet};
use std::io;
use std::path::PathBuf;

use oclave_coverage::suite::suite_file;
use oclave_emit::diagnostics::{self, Checked};
use oclave_ide::{Verdicts, all_diagnostics, counted};
use oclave_model::{Severity, is_typed, visible_files};
use oclave_project::Project;
use oclave_solve::Solver;

use crate::outcome::{Failure, Outcome};
use crate::output::{self, Format};
use crate::parallel;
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
        // The process is about to end, and freeing a large model takes a tenth of the time.
        let workspace = &*Box::leak(Box::new(Workspace::open(&self.paths)?));
        let files = self.diagnose(workspace);
        match self.format {
            Format::Text => {
                output::print(&diagnostics::text(&files, output::is_coloured(&io::stdout())))?
            }
            Format::Json => output::print_json(&diagnostics::json(&files))?,
        }
        workspace.require_readable()?;
        self.conclude(&files)
    }

    /// The named files in full, each followed by its suite and the errors of what it imports.
    fn diagnose<'a>(&self, workspace: &'a Workspace) -> Vec<Checked<'a>> {
        let mut verdicts = if self.no_solver { HashMap::new() } else { solve(workspace) };
        let mut seen: HashSet<_> =
            workspace.files().map(|(project, file)| file.path(&project.db)).collect();
        let mut files = Vec::new();
        for (index, (Project { db, settings }, file)) in workspace.files().enumerate() {
            let verdicts = verdicts.remove(&index).unwrap_or_default();
            let all =
                |file| checked(db, file, all_diagnostics(db, file, settings.criteria, &verdicts));
            files.push(oclave_ide::on_two_cores(db, file, || all(file)));
            let suite = Some(suite_file(db, file)).filter(|suite| !suite.text(db).is_empty());
            files.extend(suite.filter(|suite| seen.insert(suite.path(db))).map(all));
            let imported =
                visible_files(db, file).iter().filter(|other| seen.insert(other.path(db)));
            files.extend(
                imported.filter_map(|&other| errors_in(db, other, oclave_ide::diagnostics)),
            );
        }
        files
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

/// By the position of each file.
fn solve(workspace: &Workspace) -> HashMap<usize, Verdicts> {
    let mut work = Vec::new();
    for (index, (Project { db, settings }, file)) in workspace.files().enumerate() {
        if is_typed(db, file) {
            let inquiries = oclave_ide::inquiries(db, file, settings.criteria);
            work.extend(inquiries.filter_map(|(topic, inquiry)| Some((index, topic, inquiry?))));
        }
    }
    let solver = Solver::with_workers();
    let answers = parallel::map(work, move |(index, topic, inquiry)| {
        (*index, topic.clone(), inquiry.faults(&solver))
    });
    let mut verdicts = HashMap::<_, Verdicts>::new();
    for (index, topic, verdict) in answers {
        verdicts.entry(index).or_default().insert(topic, verdict);
    }
    verdicts
}
