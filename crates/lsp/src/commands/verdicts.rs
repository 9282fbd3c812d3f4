//! A suite's tests with their verdicts, for a test explorer.

use std::collections::HashMap;

use oclave_coverage::suite::{suite, suite_file};
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::Result;

use super::{Argument, Scope};
use crate::analysis::refusal;
use crate::backend::Backend;
use crate::document::Text;

pub(super) async fn verdicts(backend: &Backend, argument: Argument) -> Result<Value> {
    let tests = backend.analysis.ask(move |state| {
        let Scope { view, file, selection } = argument.scope(state)?;
        let (db, suite_file) = (view.db, suite_file(view.db, file));
        let (text, suite) = (Text::new(suite_file.text(db)), suite(db, suite_file));
        if suite.entries.is_empty() && !suite.errors.is_empty() {
            return Err(refusal("this suite has syntax errors; mend them first"));
        }
        let outcomes = oclave_ide::test_outcomes(db, file, selection.criteria).into_iter();
        let runs: HashMap<_, _> =
            outcomes.map(|it| (it.entry.range.start(), (it.vag, it.run))).collect();
        let describe = |entry: &oclave_coverage::suite::Entry| {
            let mut test = json!({
                "name": entry.name,
                "diagram": entry.diagram,
                "range": text.range(entry.range),
                "verdict": "error",
                "message": format!("the model has no `{}`, or it has errors", entry.diagram),
                "trace": [],
            });
            if let Some((vag, run)) = runs.get(&entry.range.start()) {
                let fault = run.fault.as_ref();
                test["verdict"] = json!(if fault.is_some() { "fail" } else { "pass" });
                test["message"] = json!(fault.map(|it| &it.message));
                test["cause"] = json!(fault.map(|it| text.range(it.range + entry.range.start())));
                test["trace"] = json!(oclave_ide::trace_in_words(vag, &run.trace));
            }
            test
        };
        Ok(suite.entries.iter().map(describe).collect())
    });
    tests.await
}
