//! `workspace/executeCommand`. A command takes what it needs from the analysis thread, and then solves on
//! a thread of its own.

mod coverage;
mod generate;
mod graph;
mod progress;
mod test_run;
mod verdicts;
mod views;

use oclave_coverage::Criteria;
use oclave_generate::Selection;
use oclave_model::{Name, SourceFile};
use oclave_solve::Solver;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::oneshot;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{ExecuteCommandParams, Uri};

use crate::analysis::{panicked, refusal};
use crate::backend::Backend;
use crate::background::Interest;
use crate::state::{State, View};

pub(crate) const GENERATE: &str = "oclave.generate";
pub(crate) const DESCRIBE: &str = "oclave.describeCoverage";
const COVERAGE: &str = "oclave.coverage";
const GRAPH: &str = "oclave.graph";
const MARKS: &str = "oclave.marks";
const PICTURE: &str = "oclave.picture";
const COUNTEREXAMPLES: &str = "oclave.counterexamples";
const VERDICTS: &str = "oclave.verdicts";
pub(crate) const NAMES: [&str; 10] = [
    GENERATE,
    DESCRIBE,
    COVERAGE,
    GRAPH,
    MARKS,
    PICTURE,
    COUNTEREXAMPLES,
    VERDICTS,
    RUN_TEST,
    SHOW_PATH,
];
pub(crate) const RUN_TEST: &str = "oclave.runTest";
pub(crate) const SHOW_PATH: &str = "oclave.showPath";

#[derive(Clone, Deserialize)]
struct Argument {
    uri: Uri,
    diagram: Option<Name>,
    criteria: Option<Names>,
    emit: Option<String>,
    /// If there are any, tests are made only for the obligations with these ids.
    #[serde(default)]
    obligations: Vec<Name>,
    test: Option<Name>,
    /// From 0, in place of `diagram`.
    line: Option<u32>,
    #[serde(default)]
    kind: graph::Kind,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "criteria are a list of names")]
enum Names {
    List(Vec<String>),
    WithCommas(String),
}

/// What a command works on.
struct Scope<'a> {
    view: View<'a>,
    /// The model, where the document is its suite.
    file: SourceFile,
    selection: Selection,
}

pub(crate) async fn execute(backend: &Backend, parameters: ExecuteCommandParams) -> Result<Value> {
    let argument = parameters.arguments.into_iter().next().unwrap_or_default();
    let argument: Argument = serde_json::from_value(argument).map_err(|error| {
        Error::invalid_params(format!(
            "{} takes one object with a `uri`: {error}",
            parameters.command
        ))
    })?;
    // Views ask again whenever the server has news, and a reload is news.
    if ![GRAPH, MARKS, PICTURE, VERDICTS].contains(&parameters.command.as_str()) {
        backend.analysis.tell(State::reload_all);
    }
    let title =
        if parameters.command == GENERATE { "Generating tests" } else { "Measuring coverage" };
    let token = parameters.work_done_progress_params.work_done_token;
    let is_long = [GENERATE, DESCRIBE, COVERAGE].contains(&parameters.command.as_str());
    let _progress = is_long.then(|| progress::show(backend, title, token));
    match parameters.command.as_str() {
        command @ (RUN_TEST | SHOW_PATH) => {
            let shows_path = command == SHOW_PATH;
            backend.analysis.ask(move |state| test_run::report(state, &argument, shows_path)).await
        }
        GENERATE => generate::generate(backend, argument).await,
        DESCRIBE => coverage::describe(backend, argument).await,
        COVERAGE => coverage::coverage(backend, argument).await,
        GRAPH => graph::graph(backend, argument).await,
        MARKS => views::marks(backend, argument).await,
        PICTURE => views::picture(backend, argument).await,
        COUNTEREXAMPLES => views::counterexamples(backend, argument).await,
        VERDICTS => verdicts::verdicts(backend, argument).await,
        other => Err(Error::invalid_params(format!("there is no command `{other}`"))),
    }
}

impl Argument {
    fn scope<'a>(&self, state: &'a State) -> Result<Scope<'a>> {
        let view = state.view(&self.uri)?;
        let file = oclave_ide::model_file(view.db, view.document.file);
        let file = file.ok_or_else(|| refusal("this suite has no model beside it"))?;
        let criteria = self.criteria(view.settings.criteria)?;
        let (diagram, obligations) = (self.diagram.clone(), self.obligations.clone());
        let selection = Selection { criteria, diagram, obligations };
        Ok(Scope { view, file, selection })
    }

    fn criteria(&self, default: Criteria) -> Result<Criteria> {
        match &self.criteria {
            Some(Names::List(names)) if !names.is_empty() => {
                names.join(",").parse().map_err(refusal)
            }
            Some(Names::WithCommas(names)) => names.parse().map_err(refusal),
            _ => Ok(default),
        }
    }
}

/// The work is cancelled if the editor cancels the request, which drops this future.
async fn off_thread<T: Send + 'static>(
    backend: &Backend,
    work: impl FnOnce(&Solver) -> Result<T> + Send + 'static,
) -> Result<T> {
    let interest = Interest::default();
    let solver = backend.solver.cancelled_by(interest.0.clone());
    let (reply, answer) = oneshot::channel();
    oclave_ide::spawn("command", move || drop(reply.send(work(&solver))));
    answer.await.unwrap_or_else(|_| Err(panicked()))
}
