use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use oclave_coverage::{Criteria, Status};
use oclave_generate::Generated;
use oclave_ide::{EmitOptions, Generation, NewFile, counted, target_names};
use oclave_project::{absolute, read};
use oclave_solve::Solver;

use crate::outcome::{Failure, Outcome};
use crate::output::{self, Format};
use crate::selection::Behaviours;

/// Add tests for uncovered obligations to the suite beside a model
#[derive(clap::Args)]
pub(crate) struct Generate {
    #[command(flatten)]
    behaviours: Behaviours,
    /// What the tests must cover, such as amp,boundary
    #[arg(long, value_name = "A,B")]
    criteria: Option<Criteria>,
    /// Print the new tests, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Write nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
    /// Also write the suite as runnable tests or as a plan
    #[arg(long, value_name = "TARGET", value_parser = PossibleValuesParser::new(target_names()))]
    emit: Option<String>,
    /// Where emitted files go [default: tests, beside the model]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The code under test [default: the model's name]
    #[arg(long, value_name = "NAME")]
    module: Option<String>,
    #[arg(long, default_value = "text")]
    format: Format,
}

impl Generate {
    pub(crate) fn run(self) -> Outcome {
        let selected = self.behaviours.open(self.criteria)?;
        let emit = self.emit_options(&selected.project.settings.emit)?;
        let generation =
            Generation::new(&selected.project.db, selected.file, &selected.selection, emit)?;
        selected.warn_of_stale_tests();
        let generated = generation.run(&Solver::with_workers());
        let files = generation.files(&generated, &|path| read(path).ok())?;
        // A file that cannot be read was taken for absent, and must not be written over.
        for file in files.iter().filter(|file| file.path.exists()) {
            read(&file.path)?;
        }
        let writes = !self.dry_run && !self.check;
        if writes {
            oclave_project::write(files.iter().map(|file| (&*file.path, &*file.text)))?;
        }
        match self.format {
            Format::Json => output::print_json(&oclave_emit::json(&generated.report))?,
            Format::Text if self.dry_run => output::print(&generated.addition)?,
            Format::Text => output::print(
                &generated.added.iter().map(|name| format!("{name}\n")).collect::<String>(),
            )?,
        }
        narrate(&generated, &files, writes);
        if self.check && !files.is_empty() {
            let files = counted(files.len(), "file");
            return Err(Failure::Model(format!(
                "{files} would change; run this without `--check`"
            )));
        }
        Ok(())
    }

    fn emit_options(&self, settings: &EmitOptions) -> Outcome<EmitOptions> {
        let mut options = settings.clone();
        options.target = self.emit.clone().or(options.target);
        options.out = self.out.as_deref().map(absolute).transpose()?.or(options.out);
        options.module = self.module.clone().or(options.module);
        if options.target.is_none() && (self.out.is_some() || self.module.is_some()) {
            return Err(Failure::Call("`--out` and `--module` need `--emit TARGET`".into()));
        }
        Ok(options)
    }
}

fn narrate(generated: &Generated, files: &[NewFile], writes: bool) {
    let obligations = &generated.report.obligations;
    for standing in
        obligations.iter().filter(|it| !matches!(it.status, Status::Covered | Status::Justified(_)))
    {
        output::say(oclave_ide::standing_in_words(standing));
    }
    let (added, wrote) = if writes { ("Added", "Wrote") } else { ("Would add", "Would write") };
    files.iter().for_each(|file| output::say(format!("{wrote} {}", output::shown(&file.path))));
    let summary = oclave_ide::summary(obligations.iter().map(|it| &it.status), "obligation");
    output::say(format!("{added} {}; {summary}", counted(generated.added.len(), "test")));
}
