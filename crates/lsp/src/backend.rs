//! Passes each message of the protocol to the analysis thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use oclave_solve::Solver;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use crate::analysis::Analysis;
use crate::state::State;
use crate::{capabilities, commands, requests};

pub(crate) struct Backend {
    pub(crate) client: Client,
    pub(crate) analysis: Analysis,
    pub(crate) solver: Solver,
    is_shut_down: Arc<AtomicBool>,
}

impl Backend {
    pub(crate) fn new(client: Client, is_shut_down: Arc<AtomicBool>) -> Self {
        let solver = Solver::with_workers();
        Self {
            analysis: Analysis::start(client.clone(), solver.clone()),
            client,
            solver,
            is_shut_down,
        }
    }

    fn answer<P: Send + 'static, T: Send + 'static>(
        &self,
        handler: fn(&State, P) -> Result<T>,
        parameters: P,
    ) -> impl Future<Output = Result<Option<T>>> {
        self.analysis.ask(move |state| handler(state, parameters).map(Some))
    }
}

impl LanguageServer for Backend {
    async fn initialize(&self, parameters: InitializeParams) -> Result<InitializeResult> {
        self.analysis.tell(|state| state.capabilities = parameters.capabilities);
        Ok(capabilities::offered())
    }

    async fn initialized(&self, _: InitializedParams) {
        let watcher =
            self.analysis.ask(|state| Ok(capabilities::file_watcher(&state.capabilities)));
        if let Ok(Some(watcher)) = watcher.await {
            // Not awaited: an editor that leaves without answering would keep the server alive.
            let client = self.client.clone();
            tokio::spawn(async move { client.register_capability(vec![watcher]).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.is_shut_down.store(true, Ordering::Relaxed);
        Ok(())
    }

    async fn did_open(&self, parameters: DidOpenTextDocumentParams) {
        self.analysis.tell(|state| {
            state.reload_all();
            state.open(parameters.text_document);
        });
    }

    async fn did_change(&self, parameters: DidChangeTextDocumentParams) {
        self.analysis.tell(move |state| state.change(&parameters));
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.analysis.tell(State::reload_all);
    }

    async fn did_close(&self, parameters: DidCloseTextDocumentParams) {
        self.analysis.tell(|state| state.close(parameters.text_document.uri));
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.analysis.tell(State::reload_all);
    }

    async fn code_action(
        &self,
        parameters: CodeActionParams,
    ) -> Result<Option<CodeActionResponse>> {
        self.answer(requests::code_actions, parameters).await
    }

    async fn code_lens(&self, parameters: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.answer(requests::code_lenses, parameters).await
    }

    async fn execute_command(&self, parameters: ExecuteCommandParams) -> Result<Option<LSPAny>> {
        commands::execute(self, parameters).await.map(Some)
    }

    async fn formatting(
        &self,
        parameters: DocumentFormattingParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        self.answer(requests::formatting, parameters).await
    }
}
