//! What the editor and the command line show, in plain types.

mod causes;
mod contracts;
mod counterexamples;
mod actions;
mod change;
mod completion;
mod describe;
mod folding;
mod hints;
mod hover;
mod links;
mod names;
mod items;
mod signature;
mod test_runs;
mod text;
mod tokens;
mod trees;
mod diagnostics;
mod emission;
mod format;
mod generation;
mod graph;
mod inconsistency;
mod inquiry;
mod lenses;
mod marks;
mod picture;
mod suites;
mod summary;

pub use causes::{cause_effect_drawing, causes_at};
pub use counterexamples::{Counterexample, trace_in_words};
pub use actions::{Action, Selected, code_actions};
pub use change::Change;
pub use completion::{Completion, Kind, completions};
pub use folding::folds;
pub use hints::{Hint, hints};
pub use hover::{Hover, hover};
pub use links::{Link, links};
pub use names::{definition, highlights, prepare_rename, references, rename};
pub use items::{Item, Match, find_items, outline};
pub use signature::{SignatureHelp, signature_help};
pub use test_runs::{TestOutcome, test_outcomes};
pub use tokens::tokens;
pub use diagnostics::{all_diagnostics, diagnostics};
pub use emission::{EmitOptions, Reader, target_names};
pub use format::{format_edits, formatted, replacement};
pub use generation::{Declined, Generation, NewFile, task};
pub use graph::{behaviours, vag_drawing};
pub use inconsistency::quote_rule;
pub use inquiry::{Inquiry, Topic, Verdict, Verdicts, inquiries};
pub use lenses::{Lens, LensAction, lenses};
pub use marks::{Mark, combined, marks};
pub use picture::{Picture, picture};
pub use suites::model_file;
pub use summary::{share, standing_in_words, summary};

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
