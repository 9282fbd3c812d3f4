//! The language server.
//!
//! One thread owns the [`state::State`]. Protocol handlers queue work for it before their first `await`,
//! so it sees edits and requests in the order in which the editor sent them.

mod analysis;
mod backend;
mod background;
mod capabilities;
mod commands;
mod diagnostics;
mod document;
mod places;
mod preferences;
mod requests;
mod state;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tower_lsp_server::{LspService, Server};

/// tower-lsp's default of four would let four slow commands hold up every edit.
const CONCURRENT_MESSAGES: usize = 1024;

pub enum Ending {
    AfterShutdown,
    Abrupt,
}

/// Serves standard input and output until the editor leaves.
pub fn serve() -> io::Result<Ending> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let is_shut_down = Arc::new(AtomicBool::new(false));
    runtime.block_on(async {
        let (service, socket) =
            LspService::new(|client| backend::Backend::new(client, is_shut_down.clone()));
        let server = Server::new(tokio::io::stdin(), tokio::io::stdout(), socket);
        server.concurrency_level(CONCURRENT_MESSAGES).serve(service).await;
    });
    // Dropping the runtime would wait for a read of standard input.
    runtime.shutdown_background();
    Ok(if is_shut_down.load(Ordering::Relaxed) { Ending::AfterShutdown } else { Ending::Abrupt })
}
