//! What the editor and the command line show, in plain types.

mod diagnostics;
mod format;
mod inconsistency;
mod inquiry;

pub use diagnostics::{all_diagnostics, diagnostics};
pub use format::{format_edits, formatted, replacement};
pub use inconsistency::quote_rule;
pub use inquiry::{Inquiry, Subject, Verdict, Verdicts, inquiries};

/// Starts a thread whose stack holds the deepest model that the parsers accept.
pub fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> std::thread::JoinHandle<T> {
    let builder = std::thread::Builder::new().name(name.into()).stack_size(256 << 20);
    builder.spawn(work).expect("the system has room for a thread")
}

/// "1 test", "2 tests".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
