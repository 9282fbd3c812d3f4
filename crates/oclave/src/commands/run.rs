use std::collections::HashMap;

use oclave_coverage::suite::{Entry, suite, suite_file};
use oclave_generate::TestCase;
use oclave_ide::{counted, trace_in_words};
use serde::Serialize;

use crate::outcome::{Failure, Outcome};
use crate::output::{self, Format};
use crate::selection::Behaviours;

/// Run the suite on the model, and print verdicts and traces
#[derive(clap::Args)]
pub(crate) struct Run {
    #[command(flatten)]
    behaviours: Behaviours,
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Serialize)]
struct Ran<'a> {
    name: &'a str,
    diagram: &'a str,
    verdict: &'static str,
    /// Why it fails.
    message: Option<&'a str>,
    /// What the run passed in the diagram.
    trace: Vec<String>,
}

impl Run {
    pub(crate) fn run(self) -> Outcome {
        let selected = self.behaviours.open(None)?;
        let (db, report) = (&selected.project.db, selected.task()?.report(None));
        let cases: HashMap<_, _> = report.tests.iter().map(|case| (&case.run.name, case)).collect();
        let entries = suite(db, suite_file(db, selected.file)).entries.iter();
        let entries = entries
            .filter(|it| self.behaviours.diagram.as_ref().is_none_or(|name| it.diagram == name));
        let tests: Vec<_> =
            entries.map(|entry| Ran::new(entry, cases.get(&entry.name).copied())).collect();
        match self.format {
            Format::Text => output::print(&tests.iter().map(Ran::text).collect::<String>())?,
            Format::Json => output::print_json(&serde_json::json!({ "tests": tests }))?,
        }
        let passed = tests.iter().filter(|test| test.message.is_none()).count();
        let summary = format!("{passed} of {} passed", counted(tests.len(), "test"));
        if passed < tests.len() {
            return Err(Failure::Model(summary));
        }
        output::say(if tests.is_empty() {
            "There is no test; `oclave generate` adds some"
        } else {
            &summary
        });
        Ok(())
    }
}

impl<'a> Ran<'a> {
    fn new(entry: &'a Entry, case: Option<&'a TestCase>) -> Self {
        let message = match case {
            Some(case) => case.run.fault.as_ref().map(|fault| fault.message.as_str()),
            None => Some("the model has no behaviour of that name"),
        };
        let verdict = if message.is_none() { "pass" } else { "fail" };
        Self {
            name: &entry.name,
            diagram: &entry.diagram,
            verdict,
            message,
            trace: case.map(|it| trace_in_words(&it.vag, &it.run.trace)).unwrap_or_default(),
        }
    }

    fn text(&self) -> String {
        let lines = self.trace.iter().map(String::as_str).chain(self.message);
        let details: String = lines.map(|line| format!("    {line}\n")).collect();
        format!("{} {} of {}\n{details}", self.verdict, self.name, self.diagram)
    }
}
