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
        handler: fn(&mut State, P) -> Result<T>,
        parameters: P,
    ) -> impl Future<Output = Result<Option<T>>> {
        self.analysis.ask(move |state| handler(state, parameters).map(Some))
    }
}

impl LanguageServer for Backend {
    async fn initialize(&self, parameters: InitializeParams) -> Result<InitializeResult> {
        self.analysis.tell(|state| {
            state.capabilities = parameters.capabilities;
            state.change_folders(&parameters.workspace_folders.unwrap_or_default(), &[]);
            state.configure(&parameters.initialization_options.unwrap_or_default());
        });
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
        self.analysis.tell(|state| {
            state.forget_listings();
            state.reload_all();
        });
    }

    async fn did_change_workspace_folders(&self, parameters: DidChangeWorkspaceFoldersParams) {
        let WorkspaceFoldersChangeEvent { added, removed } = parameters.event;
        self.analysis.tell(move |state| state.change_folders(&added, &removed));
    }

    async fn did_change_configuration(&self, parameters: DidChangeConfigurationParams) {
        self.analysis.tell(move |state| state.configure(&parameters.settings));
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

    async fn completion(&self, parameters: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.answer(requests::completion, parameters).await
    }

    async fn signature_help(
        &self,
        parameters: SignatureHelpParams,
    ) -> Result<Option<SignatureHelp>> {
        self.analysis.ask(|state| requests::signature_help(state, parameters)).await
    }

    async fn hover(&self, parameters: HoverParams) -> Result<Option<Hover>> {
        self.analysis.ask(|state| requests::hover(state, parameters)).await
    }

    async fn goto_definition(
        &self,
        parameters: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.analysis.ask(|state| requests::definition(state, parameters)).await
    }

    async fn references(&self, parameters: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.answer(requests::references, parameters).await
    }

    async fn document_highlight(
        &self,
        parameters: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        self.answer(requests::highlights, parameters).await
    }

    async fn document_link(
        &self,
        parameters: DocumentLinkParams,
    ) -> Result<Option<Vec<DocumentLink>>> {
        self.answer(requests::links, parameters).await
    }

    async fn prepare_rename(
        &self,
        parameters: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.answer(requests::prepare_rename, parameters).await
    }

    async fn rename(&self, parameters: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.answer(requests::rename, parameters).await
    }

    async fn document_symbol(
        &self,
        parameters: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.answer(requests::document_symbols, parameters).await
    }

    async fn symbol(
        &self,
        parameters: WorkspaceSymbolParams,
    ) -> Result<Option<WorkspaceSymbolResponse>> {
        self.answer(requests::workspace_symbols, parameters).await
    }

    async fn folding_range(
        &self,
        parameters: FoldingRangeParams,
    ) -> Result<Option<Vec<FoldingRange>>> {
        self.answer(requests::folding_ranges, parameters).await
    }

    async fn semantic_tokens_full(
        &self,
        parameters: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.answer(requests::all_tokens, parameters).await
    }

    async fn semantic_tokens_range(
        &self,
        parameters: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        self.answer(requests::tokens_in_range, parameters).await
    }

    async fn inlay_hint(&self, parameters: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.answer(requests::inlay_hints, parameters).await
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
