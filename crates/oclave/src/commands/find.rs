use std::path::PathBuf;

use oclave_emit::object_diagram::object_diagram;
use oclave_model::check::{Environment, check_expression};
use oclave_model::ir::{Classes, Expr, Type};
use oclave_model::{Db, Diagnostic, Severity, Sink, SourceFile, TextSize, file_diagnostics, scope};
use oclave_project::Project;
use oclave_solve::{Fact, Solver, Verdict};

use crate::outcome::{Failure, Outcome};
use crate::output;
use crate::workspace::{faulty_expression, open_file, require_sound};

/// Print a valid configuration as an object diagram, or the constraints that conflict
#[derive(clap::Args)]
pub(crate) struct Find {
    file: PathBuf,
    /// A condition that the configuration must meet
    #[arg(long, value_name = "OCL", allow_hyphen_values = true)]
    expr: Option<String>,
}

impl Find {
    pub(crate) fn run(self) -> Outcome {
        let (Project { db, .. }, file) = open_file(&self.file)?;
        require_sound(&db, file, file_diagnostics)?;
        let condition = self.expr.as_deref().map(|text| condition(&db, file, text)).transpose()?;
        let model = oclave_model::model(&db, file);
        let found = match oclave_generate::find(&model, &Solver::with_workers(), condition.as_ref())
        {
            Ok(found) => found,
            Err(verdict) => {
                output::print(&format!(
                    "No configuration: {}\n",
                    self.explain(&db, file, &verdict)
                ))?;
                return Err(Failure::Model("found no configuration".into()));
            }
        };
        for (class, verdict) in &found.absent {
            let name = &model.class(*class).name;
            output::say(format!("note: it has no `{name}`: {}", self.explain(&db, file, verdict)));
        }
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        output::print(&object_diagram(&model, &found.configuration, "found", &[&name]).to_string())
    }

    fn explain(&self, db: &dyn Db, file: SourceFile, verdict: &Verdict) -> String {
        let line = |fact: &Fact| match *fact {
            Fact::Rule(rule) => Some(format!("\n  {}", oclave_ide::quote_rule(db, file, rule)?)),
            Fact::Own(_) => Some(format!("\n  `{}` (--expr)", self.expr.as_ref()?)),
        };
        match verdict {
            Verdict::Met(_) => "another configuration has one".into(),
            Verdict::Impossible(facts) => {
                format!(
                    "these conflict at any size:{}",
                    facts.iter().filter_map(line).collect::<String>()
                )
            }
            Verdict::OutOfBounds(bounds) => format!("none within these bounds: {bounds}"),
            Verdict::Unknown(reason) => format!("unknown: {reason}"),
        }
    }
}

fn condition(db: &dyn Db, file: SourceFile, text: &str) -> Outcome<Expr> {
    let parsed = oclave_syntax::ocl::parse_expression(text, TextSize::default());
    let mut sink = Sink::default();
    sink.diagnostics.extend(parsed.errors.iter().map(Diagnostic::from));
    let (environment, classes) = (Environment::default(), scope(db, file));
    let expr =
        check_expression(&parsed.tree, &environment, Some(&Type::Boolean), &classes, &mut sink);
    sink.diagnostics.retain(|found| found.severity == Severity::Error);
    if sink.diagnostics.is_empty() {
        Ok(expr)
    } else {
        Err(faulty_expression(text, sink.diagnostics))
    }
}
