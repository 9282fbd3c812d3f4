//! The thread that owns the state, and the queues to and from it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::time::Duration;

use oclave_solve::Solver;
use tokio::sync::{mpsc as async_mpsc, oneshot};
use tower_lsp_server::Client;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::{MessageType, PublishDiagnosticsParams};

use crate::background;
use crate::state::State;

type Job = Box<dyn FnOnce(&mut State) + Send>;

/// How long the editor must be quiet before work that can wait begins.
const PAUSE: Duration = Duration::from_millis(20);
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

/// What the server tells the editor unasked.
pub(crate) enum Notice {
    Diagnostics(PublishDiagnosticsParams),
    Message(MessageType, String),
    RefreshLenses,
    RefreshHints,
}

#[derive(Clone)]
pub(crate) struct Analysis {
    jobs: mpsc::Sender<Job>,
}

impl Analysis {
    pub(crate) fn start(client: Client, solver: Solver) -> Self {
        let (jobs, queue) = mpsc::channel();
        let (outbox, notices) = async_mpsc::unbounded_channel();
        tokio::spawn(deliver(notices, client));
        let analysis = Self { jobs };
        let background = background::start(solver, analysis.clone());
        oclave_ide::spawn("analysis", move || work(State::new(outbox), &queue, &background));
        analysis
    }

    pub(crate) fn tell(&self, job: impl FnOnce(&mut State) + Send + 'static) {
        // The thread outlives every sender.
        let _ = self.jobs.send(Box::new(job));
    }

    /// Queues the question at once, not when the future is first polled.
    pub(crate) fn ask<T, F>(&self, question: F) -> impl Future<Output = Result<T>> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&mut State) -> Result<T> + Send + 'static,
    {
        let (reply, answer) = oneshot::channel();
        self.tell(move |state| {
            // Diagnostics never wait behind a long answer.
            state.publish();
            // A cancelled request has dropped its end.
            if !reply.is_closed() {
                let _ = reply.send(question(state));
            }
        });
        async { answer.await.unwrap_or_else(|_| Err(panicked())) }
    }
}

/// An error that the editor shows to the user.
pub(crate) fn refusal(message: impl ToString) -> Error {
    Error { code: REQUEST_FAILED, message: message.to_string().into(), data: None }
}

pub(crate) fn panicked() -> Error {
    let message = "oclave has a bug here; its log has the details".into();
    Error { code: ErrorCode::InternalError, message, data: None }
}

/// The panic hook has logged a panic by the time this returns `None`.
pub(crate) fn surviving<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

fn work(
    mut state: State,
    queue: &mpsc::Receiver<Job>,
    background: &mpsc::Sender<Vec<background::Job>>,
) {
    let mut next = queue.recv().ok();
    while let Some(first) = next.take() {
        // Keystrokes that have piled up are checked once.
        for job in std::iter::once(first).chain(queue.try_iter()) {
            surviving(|| job(&mut state));
        }
        state.publish();
        next = queue.recv_timeout(PAUSE).ok();
        let mut is_interrupted = || {
            next = next.take().or_else(|| queue.try_recv().ok());
            next.is_some()
        };
        if !is_interrupted() {
            let _ = background.send(state.catch_up(is_interrupted));
        }
        next = next.or_else(|| queue.recv().ok());
    }
}

async fn deliver(mut notices: async_mpsc::UnboundedReceiver<Notice>, client: Client) {
    while let Some(notice) = notices.recv().await {
        match notice {
            Notice::Diagnostics(PublishDiagnosticsParams { uri, diagnostics, version }) => {
                client.publish_diagnostics(uri, diagnostics, version).await;
            }
            Notice::Message(kind, text) => client.show_message(kind, text).await,
            Notice::RefreshHints => {
                let client = client.clone();
                tokio::spawn(async move { client.inlay_hint_refresh().await });
            }
            Notice::RefreshLenses => {
                let client = client.clone();
                tokio::spawn(async move { client.code_lens_refresh().await });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_is_an_error_reply_and_the_next_request_is_answered() {
        let (service, _socket) = tower_lsp_server::LspService::new(|client| {
            crate::backend::Backend::new(client, Default::default())
        });
        let analysis = &service.inner().analysis;
        assert_eq!(analysis.ask::<(), _>(|_| panic!("on purpose")).await, Err(panicked()));
        assert_eq!(analysis.ask(|_| Ok(1)).await, Ok(1));
    }
}
