use oclave_coverage::Status;
use oclave_generate::Report;
use serde_json::Value;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::MessageType;

use super::{Argument, Scope, off_thread};
use crate::analysis::refusal;
use crate::backend::Backend;

const MOST_NAMED: usize = 8;

async fn report(backend: &Backend, argument: Argument) -> Result<Report> {
    let task = backend.analysis.ask(move |state| {
        let Scope { view, file, selection } = argument.scope(state)?;
        oclave_ide::task(view.db, file, &selection).map_err(refusal)
    });
    let task = task.await?;
    off_thread(backend, move |solver| Ok(task.report(Some(solver)))).await
}

pub(super) async fn coverage(backend: &Backend, argument: Argument) -> Result<Value> {
    Ok(oclave_emit::json(&report(backend, argument).await?))
}

/// Tells the user what is not covered, and why.
pub(super) async fn describe(backend: &Backend, argument: Argument) -> Result<Value> {
    let obligations = report(backend, argument).await?.obligations;
    let mut message = oclave_ide::summary(obligations.iter().map(|it| &it.status), "obligation");
    for standing in obligations.iter().filter(|it| it.status != Status::Covered).take(MOST_NAMED) {
        message += &format!(".\n{}", oclave_ide::standing_in_words(standing));
    }
    backend.client.show_message(MessageType::INFO, message).await;
    Ok(Value::Null)
}
