use std::path::PathBuf;

use oclave_eval::Unanswered;
use oclave_model::file_diagnostics;
use oclave_project::{Project, Settings};

use crate::outcome::{Failure, Outcome};
use crate::output;
use crate::workspace::{faulty_expression, open_file, require_sound};

/// Print the value of an OCL expression
#[derive(clap::Args)]
pub(crate) struct Eval {
    /// The model whose classes and objects the expression may name
    file: Option<PathBuf>,
    #[arg(long, value_name = "OCL", allow_hyphen_values = true)]
    expr: String,
    /// The object diagram to use [default: the first]
    #[arg(long, value_name = "NAME", requires = "file")]
    diagram: Option<String>,
}

impl Eval {
    pub(crate) fn run(self) -> Outcome {
        let (Project { db, .. }, file) = match &self.file {
            Some(path) => open_file(path)?,
            None => {
                let mut project =
                    Project::with_settings(&std::env::current_dir()?, Settings::default());
                let file = project.db.set_text("empty.ocl".as_ref(), "");
                (project, file)
            }
        };
        // A violated constraint is no obstacle, since this command is how one looks into it.
        require_sound(&db, file, file_diagnostics)?;
        let answer = oclave_eval::answer(&db, file, self.diagram.as_deref(), &self.expr);
        let answer = answer.map_err(|reason| self.explain(reason))?;
        if answer.is_open {
            output::say("note: OCL or the model allows other values too");
        }
        output::print(&format!("{}\n", answer.literal))
    }

    fn explain(&self, reason: Unanswered) -> Failure {
        match reason {
            Unanswered::Expression(errors) => faulty_expression(&self.expr, errors),
            Unanswered::NoSuchDiagram(names) => Failure::Call(format!(
                "no object diagram has that name; the file has [{}]",
                names.join(", ")
            )),
            Unanswered::Limit(limit) => {
                Failure::Model(format!("the expression has no value: {limit}"))
            }
        }
    }
}
