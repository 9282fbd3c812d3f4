use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::MessageType;

use super::{Argument, Scope};
use crate::analysis::{Notice, refusal};
use crate::places::Places;
use crate::state::State;

/// More would not fit in a message. The result has them all.
const MOST_SHOWN: usize = 20;

/// Tells the user a test's verdict, or with `shows_path` the elements that it passes.
pub(super) fn report(state: &State, argument: &Argument, shows_path: bool) -> Result<Value> {
    let Scope { view, file, .. } = argument.scope(state)?;
    let name = argument.test.as_ref().ok_or_else(|| refusal("name the `test`"))?;
    let outcomes = oclave_ide::test_outcomes(view.db, file, view.settings.criteria);
    let outcome = outcomes.iter().find(|outcome| outcome.entry.name == *name);
    let outcome = outcome
        .ok_or_else(|| refusal(format!("there is no test `{name}` of a diagram without errors")))?;
    let mut places = Places::new(state, view.db);
    let path = outcome.path(view.db).into_iter();
    let path: Vec<_> =
        path.filter_map(|(place, label)| Some((places.location(place)?, label))).collect();
    let passes = outcome.run.fault.is_none();
    let mut message = outcome.in_words();
    for (place, label) in path.iter().take(if shows_path { MOST_SHOWN } else { 0 }) {
        message += &format!("; line {}: {label}", place.range.start.line + 1);
    }
    let kind = if passes { MessageType::INFO } else { MessageType::WARNING };
    state.send(Notice::Message(kind, message));
    let path: Vec<_> =
        path.iter().map(|(place, label)| json!({ "location": place, "label": label })).collect();
    Ok(json!({ "passes": passes, "message": outcome.in_words(), "path": path }))
}
