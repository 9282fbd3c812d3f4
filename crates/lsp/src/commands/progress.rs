//! Tells the editor that a command is at work.

use std::sync::atomic::{AtomicU32, Ordering};

use tokio::sync::oneshot;
use tower_lsp_server::ls_types::ProgressToken;

use crate::backend::Backend;

static SHOWN: AtomicU32 = AtomicU32::new(0);

/// The progress ends when this is dropped, so a cancelled command ends it too.
pub(super) struct Progress {
    _work: oneshot::Sender<()>,
}

/// `offered` is the token that came with the request.
pub(super) fn show(
    backend: &Backend,
    title: &'static str,
    offered: Option<ProgressToken>,
) -> Progress {
    let may_create = backend.analysis.ask(|state| {
        Ok(state.capabilities.window.as_ref().and_then(|it| it.work_done_progress) == Some(true))
    });
    let (client, (work, done)) = (backend.client.clone(), oneshot::channel());
    tokio::spawn(async move {
        let own =
            ProgressToken::String(format!("oclave/{}", SHOWN.fetch_add(1, Ordering::Relaxed)));
        let is_usable = offered.is_some()
            || may_create.await == Ok(true)
                && client.create_work_done_progress(own.clone()).await.is_ok();
        if is_usable {
            let progress = client.progress(offered.unwrap_or(own), title).begin().await;
            let _ = done.await;
            progress.finish().await;
        }
    });
    Progress { _work: work }
}
