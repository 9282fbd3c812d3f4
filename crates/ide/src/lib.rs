//! What the editor and the command line show, in plain types.

mod actions;
mod causes;
mod change;
mod completion;
mod contracts;
mod counterexamples;
mod describe;
mod diagnostics;
mod emission;
mod folding;
mod format;
mod generation;
mod graph;
mod hints;
mod hover;
mod inconsistency;
mod inquiry;
mod items;
mod lenses;
mod links;
mod marks;
mod names;
mod picture;
mod signature;
mod suites;
mod summary;
mod test_runs;
mod text;
mod tokens;
mod trees;

pub use actions::{Action, Selected, code_actions};
pub use causes::cause_effect_drawing;
pub use change::Change;
pub use completion::{Completion, Kind, completions};
pub use counterexamples::{Counterexample, trace_in_words};
pub use diagnostics::{all_diagnostics, diagnostics, on_two_cores};
pub use emission::{EmitOptions, Reader, target_names};
pub use folding::folds;
pub use format::{format_edits, formatted, replacement};
pub use generation::{Declined, Generation, NewFile, task};
pub use graph::{behaviours, vag_drawing};
pub use hints::{Hint, hints};
pub use hover::{Hover, hover};
pub use inconsistency::quote_rule;
pub use inquiry::{Inquiry, Topic, Verdict, Verdicts, inquiries};
pub use items::{Item, Match, find_items, outline};
pub use lenses::{Lens, LensAction, lenses};
pub use links::{Link, links};
pub use marks::{Mark, combined, marks};
pub use names::{definition, highlights, prepare_rename, references, rename};
pub use picture::{Picture, picture};
pub use signature::{SignatureHelp, signature_help};
pub use suites::model_file;
pub use summary::{share, standing_in_words, summary};
pub use test_runs::{TestOutcome, test_outcomes};
pub use tokens::tokens;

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
